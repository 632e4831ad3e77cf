/* display.c - the operands of DISPLAY and OCCUR.  report_layout.c lays their reports out, and printer.c
 * prints them. */
#include "config.h"

#include "cards/values.h"
#include "icetool/report_layout.h"
#include "record/key.h"

#define LONGEST_STRING 50
#define ON_SHOWN (ON_NUMBERS | ON_CHARACTERS | ON_STAMP | ON_FORMATTED)

/* ('a'[,'b'[,'c']]), where a heading may leave a line out, or be NONE */
static void take_strings(struct parser *p, struct setting *setting)
{
    const bool is_heading = setting->operand->slot == REPORT_HEADER;
    struct strings *strings = NEW(p->arena, struct strings);
    setting->value = strings;
    parser_enter(p);
    if (!is_heading || parser_peek_symbol(p) || !parser_accept_word(p, "NONE")) {
        do {
            const bool left_out = is_heading && strchr(",;", *p->at);
            strings->items[strings->count++] =
                left_out ? (struct span){ NULL, 0 } : parse_text(p, 0, LONGEST_STRING);
        } while (strings->count < HEADING_LINES && parser_accept(p, ','));
    }
    parser_leave(p);
}

/* The forms are those of OUTFIL's headers, so the whole operand is read as one of their items. */
static void read_clock(struct parser *p, struct setting *setting)
{
    struct clock_value value;
    const struct span text =
        parse_clock(p, &value) && !parser_failed(p) ? clock_bytes(p, &value) : (struct span){ NULL, 0 };
    setting->value = arena_copy(p->arena, &text, sizeof text);
}

static void take_clock(struct parser *p, struct setting *setting)
{
    if (parser_failed(p))
        return;
    p->at -= strlen(setting->operand->name);
    read_clock(p, setting);
}

/* clang-format off */
#define STRING_ROW(name, slot) { name, take_tool_text, slot, 0, LONGEST_STRING }
/* clang-format on */

static const struct operand report_rows[] = {
    FROM_ROW,
    LIST_ROWS,
    ON_ROW,
    UZERO_ROW,
    { "TITLE", take_strings, REPORT_TITLE, .repeats = true },
    { "PAGE", NULL, REPORT_PAGE },
    { "DATE", take_clock, REPORT_DATE, .may_stand_alone = true },
    { "DATENS", take_clock, REPORT_DATE },
    { "YDDD", take_clock, REPORT_DATE },
    { "YDDDNS", take_clock, REPORT_DATE },
    { "TIME", take_clock, REPORT_TIME, .may_stand_alone = true },
    { "TIMENS", take_clock, REPORT_TIME },
    { "TLEFT", NULL, REPORT_TLEFT },
    { "TFIRST", NULL, REPORT_TFIRST },
    { "TBETWEEN", take_tool_count, REPORT_TBETWEEN, 0, 50 },
    { "BLANK", NULL, REPORT_SIGN },
    { "PLUS", NULL, REPORT_SIGN },
    { "HEADER", take_strings, REPORT_HEADER, .repeats = true },
    { "NOHEADER", NULL, REPORT_HEADER },
    { "LINES", take_tool_count, REPORT_LINES, 10, 999 },
    { "INDENT", take_tool_count, REPORT_INDENT, 0, 50 },
    { "BETWEEN", take_tool_count, REPORT_BETWEEN, 0, 50 },
    { "NOCC", NULL, REPORT_NOCC },
    { "WIDTH", take_tool_count, REPORT_WIDTH, 1, LONGEST_LONGLINE },
    { "LONGLINE", NULL, REPORT_LONGLINE },
};
static const struct operand_table report_operands = TOOL_OPERANDS("ICETOOL", report_rows, &vsam_operands);

static const struct operand display_rows[] = {
    STRING_ROW("TOTAL", REPORT_OVERALL + FIGURE_TOTAL),
    STRING_ROW("BTOTAL", REPORT_SECTION + FIGURE_TOTAL),
    STRING_ROW("MAXIMUM", REPORT_OVERALL + FIGURE_MAXIMUM),
    STRING_ROW("BMAXIMUM", REPORT_SECTION + FIGURE_MAXIMUM),
    STRING_ROW("MINIMUM", REPORT_OVERALL + FIGURE_MINIMUM),
    STRING_ROW("BMINIMUM", REPORT_SECTION + FIGURE_MINIMUM),
    STRING_ROW("AVERAGE", REPORT_OVERALL + FIGURE_AVERAGE),
    STRING_ROW("BAVERAGE", REPORT_SECTION + FIGURE_AVERAGE),
    STRING_ROW("COUNT", REPORT_OVERALL + FIGURE_COUNT),
    STRING_ROW("BCOUNT", REPORT_SECTION + FIGURE_COUNT),
    { "EDCOUNT", take_count_formatting, REPORT_OVERALL + FIGURE_EDCOUNT },
    { "EDBCOUNT", take_count_formatting, REPORT_SECTION + FIGURE_EDCOUNT },
    { "BREAK", take_on, REPORT_BREAK },
    STRING_ROW("BTITLE", REPORT_BTITLE),
    { "STATLEFT", NULL, REPORT_STATLEFT },
    LIMIT_ROW,
};

static const struct operand occur_rows[] = {
    { "ALLDUPS", NULL, TOOL_CRITERION },    { "NODUPS", NULL, TOOL_CRITERION },
    COUNT_ROW("HIGHER", TOOL_CRITERION, 0), COUNT_ROW("LOWER", TOOL_CRITERION, 0),
    COUNT_ROW("EQUAL", TOOL_CRITERION, 0),
};

/* z/OS refuses a WIDTH below the usual LRECL.  Such a width does no harm, so only --strict refuses it
 * here. */
static void check_width(struct parser *p, const struct setting *settings)
{
    const struct setting *width = &settings[REPORT_WIDTH];
    const size_t least = p->reading->strict ? report_layout_usual_lrecl(settings) : 1,
                 most = report_layout_longest_lrecl(settings);
    if (given(width) && (width->number < least || width->number > most))
        parser_fail(p, width->place, ICE604A,
                    width->number > most && !given(&settings[REPORT_LONGLINE]) ? "LONGLINE allows more."
                                                                               : NULL,
                    "WIDTH takes a number from %zu to %zu", least, most);
}

static void check_report(struct parser *p, struct operation *operation)
{
    const struct setting *header = &operation->settings[REPORT_HEADER];
    for (struct setting *clock = &operation->settings[REPORT_DATE];
         clock <= &operation->settings[REPORT_TIME]; clock++)
        if (given(clock) && !clock->value)
            read_clock(&(struct parser){ p->reading, p->arena, .at = clock->operand->name, p->diag }, clock);
    check_width(p, operation->settings);
    operand_limit(p, &operation->settings[REPORT_TITLE], TITLE_LINES);
    if (header->value && operand_limit(p, header, SIZE_MAX) != operation->ons.count)
        parser_fail(p, header->place, ICE635A, NULL,
                    "NUMBER OF HEADER KEYWORDS DOES NOT MATCH NUMBER OF ON KEYWORDS");
}

static void check_display(struct parser *p, struct operation *operation)
{
    const struct setting *settings = operation->settings;
    const struct on *on = settings[REPORT_BREAK].value;
    check_report(p, operation);
    for (size_t slot = REPORT_SECTION; slot <= REPORT_SECTION + FIGURE_COUNT; slot++)
        operand_needs(p, &settings[slot], &settings[REPORT_BREAK], "BREAK");
    operand_needs(p, &settings[REPORT_BTITLE], &settings[REPORT_BREAK], "BREAK");
    operand_needs(p, &settings[REPORT_OVERALL + FIGURE_EDCOUNT], &settings[REPORT_OVERALL + FIGURE_COUNT],
                  "COUNT");
    operand_needs(p, &settings[REPORT_SECTION + FIGURE_EDCOUNT], &settings[REPORT_SECTION + FIGURE_COUNT],
                  "BCOUNT");
    if (on) {
        on_restrict(p, on, ON_SHOWN);
        on_restrict_items(p, on, false);
    }
}

static void check_occur(struct parser *p, struct operation *operation)
{
    check_report(p, operation);
    for (size_t i = 0; i < operation->ons.count; i++)
        on_restrict_items(p, operation->ons.items[i], true);
    if (operation_keys(operation).count == 0)
        operand_missing(p, operation->statement.place, "ON - of a field, beside VALCNT");
}

static bool prepare_report(struct operation *operation, const struct keyer *keyer, const struct pick *picks)
{
    struct report_layout *layout = NEW(operation->arena, struct report_layout);
    if (!report_layout_make(layout, operation))
        return false;
    log_message(&operation->messages, ICE643I, "WIDTH OF REPORT IS %04zu BYTES", layout->lrecl);
    operation_define_output(operation, layout->lrecl, layout->has_cc);
    operation->after_sort = printer_create(operation, layout, picks);
    operation->after_sort->keyer = keyer;
    return true;
}

static bool prepare_display(struct operation *operation)
{
    struct scope scope = operation_scope(operation);
    const struct on *on = operation->settings[REPORT_BREAK].value;
    if (!operation_validate(operation, TOLERATES_LIMIT) ||
        (on && !on_validator_admit(operation->validator, &scope, on)))
        return false;
    if (on)
        operation_reads(operation, on->field, false);
    scope.short_rule = SHORT_IS_PADDED; /* for the validator to refuse */
    return prepare_report(
        operation,
        on ? key_compile(&scope, (struct key_fields){ &(struct key_field){ on->field }, 1 }) : NULL, NULL);
}

static bool prepare_occur(struct operation *operation)
{
    const struct keyer *keyer = operation_keyer_alone(operation);
    const struct pick pick = criterion_pick(&operation->settings[TOOL_CRITERION]);
    return keyer && prepare_report(operation, keyer, &pick);
}

const struct tool_operator display_operator = {
    "DISPLAY",
    TOOL_OPERANDS("DISPLAY", display_rows, &report_operands),
    .work = "Print a report of",
    .needs = "FROM LIST ON",
    .most_on = 50,
    .on_kinds = ON_SHOWN | ON_HEX | ON_FLOAT | ON_NUM,
    .bans = BAN_OUTREC | BAN_OUTFIL,
    .check = check_display,
    .prepare = prepare_display,
    .conclude = printer_conclude,
};

const struct tool_operator occur_operator = {
    "OCCUR",
    TOOL_OPERANDS("OCCUR", occur_rows, &report_operands),
    .work = "Print how often each value occurs of",
    .needs = "FROM LIST ON",
    .most_on = 10,
    .on_kinds = ON_SHOWN | ON_HEX | ON_VALCNT,
    .ordering = ORDER_BY_ON,
    .bans = BAN_OUTREC | BAN_OUTFIL,
    .check = check_occur,
    .prepare = prepare_occur,
    .conclude = printer_conclude,
};

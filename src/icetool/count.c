/* count.c - COUNT: a return code from the number of records, and that number as a record. */
#include "config.h"

#include "icetool/column.h"
#include "icetool/operation.h"

enum { VERDICT = TOOL_OWN, ADJUSTMENT, TEXT, EDITING, WIDTH };

static const struct operand rows[] = {
    FROM_ROW,
    USING_ROW,
    LOCALE_ROW,
    { "EMPTY", NULL, TOOL_CRITERION },
    { "NOTEMPTY", NULL, TOOL_CRITERION },
    COUNT_ROW("HIGHER", TOOL_CRITERION, 0),
    COUNT_ROW("LOWER", TOOL_CRITERION, 0),
    COUNT_ROW("EQUAL", TOOL_CRITERION, 0),
    COUNT_ROW("NOTEQUAL", TOOL_CRITERION, 0),
    { "RC4", NULL, VERDICT, 4 },
    { "RC8", NULL, VERDICT, 8 },
    { "RC12", NULL, VERDICT, 12 },
    { "ADD", take_tool_count, ADJUSTMENT, 1, 999 },
    { "SUB", take_tool_count, ADJUSTMENT, 1, 999 },
    DDNAME_ROW("WRITE", TOOL_LIST),
    { "TEXT", take_tool_text, TEXT, 1, 50 },
    { "DIGITS", take_tool_count, EDITING, 1, 15 },
    { "EDCOUNT", take_count_formatting, EDITING },
    { "WIDTH", take_tool_count, WIDTH, 1, MAX_FIXED_LRECL },
};

struct record_counter {
    struct serial serial;
    const struct operation *operation;
    struct column column;
};

static uint64_t adjusted(const struct operation *operation)
{
    const struct setting *adjustment = &operation->settings[ADJUSTMENT];
    const uint64_t count = operation->after_sort->taken;
    return setting_is(adjustment, "SUB") ? size_less(count, adjustment->number) : count + adjustment->number;
}

static bool write_count(struct serial *serial)
{
    const struct record_counter *counter = (const struct record_counter *)serial;
    const struct operation *operation = counter->operation;
    const struct span text = setting_string(&operation->settings[TEXT]);
    if (!operation->made)
        return true;
    uint8_t *record =
        memset(serial_room(serial), counter->column.dialect->charset->blank, operation->made->lrecl);
    memcpy(record, text.data, text.length);
    if (!column_put_number(&counter->column, number_from(adjusted(operation)), record + text.length))
        return diag_at(serial_diag(serial), operation->settings[EDITING].place, ICE645A,
                       "COUNT OF %" PRIu64 " IS TOO LARGE FOR THE DIGITS ALLOWED", adjusted(operation));
    return serial_emit(serial, operation->made->lrecl, 0);
}

static void check(struct parser *p, struct operation *operation)
{
    const struct setting *settings = operation->settings;
    operand_needs(p, &settings[VERDICT], &settings[TOOL_CRITERION],
                  "EMPTY/NOTEMPTY/HIGHER/LOWER/EQUAL/NOTEQUAL");
    for (size_t slot = TEXT; slot <= WIDTH; slot++)
        operand_needs(p, &settings[slot], &settings[TOOL_LIST], "WRITE");
}

/* A criterion has the same answer for all counts above its number, so reading stops there, unless WRITE, SUM,
 * FILSZ or --total needs the rest. */
static bool stop_once_known(struct operation *operation, const struct deck *deck)
{
    const struct setting *settings = operation->settings, *adjustment = &settings[ADJUSTMENT];
    if (given(&settings[TOOL_CRITERION]) && !given(&settings[TOOL_LIST]) &&
        !deck->statements[STATEMENT_SUM] && !given(&deck->options[OPTION_STOPAFT]) &&
        !given(&deck->options[OPTION_FILSZ]) && operation->planner.setup->totals.count == 0)
        operation->planner.request->implied.stopaft =
            settings[TOOL_CRITERION].number + 1 + (setting_is(adjustment, "SUB") ? adjustment->number : 0);
    return true;
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .finish = write_count, .summarises = true };
    const struct setting *settings = operation->settings, *editing = &settings[EDITING];
    const struct on plain = { ON_NUM, .formatting.exact_digits = editing->number };
    const struct on *on =
        editing->value ? editing->value : arena_copy(operation->arena, &plain, sizeof plain);
    struct record_counter *counter = NEW(operation->arena, struct record_counter);
    *counter = (struct record_counter){ { .rules = &rules },
                                        operation,
                                        column_make(on, operation_scope(operation).dialect,
                                                    (struct style){ .compact = editing->value }) };
    operation->after_sort = &counter->serial;
    const size_t length = setting_string(&settings[TEXT]).length + counter->column.width;
    const size_t lrecl = given(&settings[WIDTH]) ? settings[WIDTH].number : length;
    if (length > lrecl)
        return operation_too_wide(operation, length, lrecl);
    if (given(&settings[TOOL_LIST]))
        operation_define_output(operation, lrecl, false);
    return true;
}

static void conclude(struct operation *operation)
{
    const struct setting *criterion = &operation->settings[TOOL_CRITERION],
                         *verdict = &operation->settings[VERDICT];
    const struct pick pick = criterion_pick(criterion);
    const uint64_t count = adjusted(operation);
    const int code = given(verdict) ? (int)verdict->number : 12;
    if (!given(criterion))
        operation_say_count(operation, count);
    if (operation->made)
        log_message(&operation->messages, ICE655I,
                    "COUNT RECORD WRITTEN IN %-8s DATA SET - LENGTH IS %05zu BYTES",
                    operation->planner.request->outputs.items[0], operation->made->lrecl);
    if (!given(criterion))
        return;
    if (pick_admits(pick, count) == setting_is(criterion, "NOTEQUAL")) {
        log_message(&operation->messages, ICE647I, "RECORD COUNT DOES NOT MEET CRITERIA - RC=0 SET");
        return;
    }
    log_message(&operation->messages, code == 4 ? ICE651I : ICE646A,
                "RECORD COUNT MEETS CRITERIA - RC=%0*d SET", code == 4 ? 1 : 2, code);
    operation->return_code = code;
}

const struct tool_operator count_operator = {
    "COUNT",
    TOOL_OPERANDS("COUNT", rows, &vsam_operands),
    .work = "Count the records",
    .needs = "FROM",
    .bans = BAN_OUTFIL,
    .shares = true,
    .ignores_outrec = true,
    .check = check,
    .check_deck = stop_once_known,
    .prepare = prepare,
    .conclude = conclude,
};

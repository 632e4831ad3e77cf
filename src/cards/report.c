/* report.c - headers, trailers and sections. */
#include "config.h"

#include <ctype.h>
#include <fnmatch.h>

#include "cards/grammar.h"
#include "record/numeric.h"

#define COUNT_DIGITS 15
#define BLANK_ZEROS_MASK 10

struct banner_draft {
    struct banner *banner;
    enum banner_kind kind;
};

static const struct statistic_row {
    const char *name;
    enum statistic_kind kind;
    bool running;
    size_t width; /* if it may stand alone */
} statistic_rows[] = {
    { "PAGE", STATISTIC_PAGE, false, 6 },
    { "COUNT", STATISTIC_COUNT, false, 8 },
    { "COUNT15", STATISTIC_COUNT, false, 15 },
    { "SUBCOUNT", STATISTIC_COUNT, true, 8 },
    { "SUBCOUNT15", STATISTIC_COUNT, true, 15 },
    { "TOTAL", STATISTIC_TOTAL },
    { "TOT", STATISTIC_TOTAL },
    { "MIN", STATISTIC_MIN },
    { "MAX", STATISTIC_MAX },
    { "AVG", STATISTIC_AVG },
    { "SUBTOTAL", STATISTIC_TOTAL, true },
    { "SUBTOT", STATISTIC_TOTAL, true },
    { "SUB", STATISTIC_TOTAL, true },
    { "SUBMIN", STATISTIC_MIN, true },
    { "SUBMAX", STATISTIC_MAX, true },
    { "SUBAVG", STATISTIC_AVG, true },
};

/* A total has the digits of its format, and not of its field. */
static size_t total_digits(const struct field *field)
{
    switch (field->format->family) {
    case FAMILY_BINARY:
    case FAMILY_SIGNED_BINARY:
        return field->length <= 4 ? 10 : 20;
    case FAMILY_FLOAT:
    case FAMILY_IEEE:
        return field_digits(field);
    default:
        return field_digits(field) <= COUNT_DIGITS ? COUNT_DIGITS : MAX_DIGITS;
    }
}

/* [+n | -n] [=(edit | to)] */
static struct rendering parse_count(struct parser *p, const struct statistic_row *row,
                                    struct statistic *statistic)
{
    const int sign = row->kind != STATISTIC_COUNT ? 0 : parser_accept(p, '+') ? 1 : -parser_accept(p, '-');
    statistic->adjustment = sign ? sign * (int64_t)parser_number(p, 1, 999) : 0;
    if (parser_accept(p, '=') || *p->at == '(' || sign)
        return parse_enclosed_rendering(p, COUNT_DIGITS);
    const struct pattern pattern =
        mask_pattern(&numbered_masks[BLANK_ZEROS_MASK], row->width, p->reading->charset);
    return rendering_edited(&pattern, 0);
}

/* =(p,m,f[,edit | to]) */
static struct rendering parse_amount(struct parser *p, struct statistic *statistic)
{
    parser_accept(p, '=');
    parser_enter(p);
    const struct field *field = &statistic->field;
    statistic->field = parse_numeric_field(p);
    const struct rendering rendering =
        parse_rendering(p, statistic->kind == STATISTIC_TOTAL ? total_digits(field) : field_digits(field), 0);
    parser_leave(p);
    return rendering;
}

static bool parse_statistic(struct parser *p, struct item *item, const struct banner_draft *draft)
{
    const char *start = p->at;
    const struct statistic_row *row = statistic_rows;
    if (parser_peek_symbol(p))
        return false;
    parser_accept(p, '&');
    while (!parser_accept_word(p, row->name)) {
        if (++row == statistic_rows + COUNT_OF(statistic_rows)) {
            p->at = start;
            return false;
        }
    }
    if (draft->kind == BANNER_HEADER && row->kind != STATISTIC_PAGE)
        parser_fail(p, parser_place(p, start), p->complaint, NULL, "only a trailer can hold %s", row->name);
    if (draft->kind == BANNER_UPDATE &&
        (row->running || (row->kind != STATISTIC_COUNT && row->kind != STATISTIC_TOTAL)))
        parser_fail(p, parser_place(p, start), p->complaint, NULL, "TRLUPD takes only COUNT= and TOTAL=");
    struct statistic statistic = { row->kind, row->running };
    const struct rendering rendering =
        row->width ? parse_count(p, row, &statistic) : parse_amount(p, &statistic);
    if (statistic.field.parsed)
        parser_fail(p, statistic.field.place, p->complaint, NULL, "a trailer cannot use a parsed field");
    item->kind = ITEM_FUNCTION;
    item->function = numeric_figure(p->arena, draft->banner->statistics.count, &rendering);
    *LIST_ADD(p->arena, draft->banner->statistics) = statistic;
    return true;
}

/* statistic | [n]'text' | constant | p,m */
static void parse_banner_item(struct parser *p, struct item *item, void *context)
{
    const struct banner_draft *draft = context;
    const char *start = p->at;
    if (parse_statistic(p, item, draft))
        return;
    if (draft->kind == BANNER_UPDATE)
        parser_fail(p, parser_place(p, start), p->complaint, NULL, "TRLUPD takes only COUNT= and TOTAL=");
    if (p->at[strspn(p->at, "0123456789")] == '\'') {
        item->repeat = isdigit((unsigned char)*p->at) ? parser_number(p, 1, MAX_REPEAT) : 1;
        const char *text = parse_quoted(p);
        item->constant = parser_encode(p, text, parser_place(p, start));
        if (item->constant.length == 0 || item->constant.length > MAX_STRING)
            parser_fail(p, parser_place(p, start), p->complaint, NULL, "a constant has 1 to %d characters",
                        MAX_STRING);
    } else if (!parse_constant_item(p, item)) {
        item->kind = ITEM_FIELD;
        item->field = parse_open_field(p);
        if (item->field.parsed || item->field.length == 0 || format_find(parser_peek_suffix(p).text))
            parser_fail(p, item->field.place, p->complaint, NULL,
                        "a header or trailer takes a field only as p,m, unedited");
    }
}

static const struct banner *parse_banner(struct parser *p, enum banner_kind kind, struct place place)
{
    struct banner *banner = NEW(p->arena, struct banner);
    banner->items = parse_items(p, parse_banner_item, &(struct banner_draft){ banner, kind });
    banner->place = place;
    return banner;
}

void take_banner(struct parser *p, struct setting *setting)
{
    setting->value = parse_banner(p, (enum banner_kind)setting->number, setting->place);
}

/* P | L | nL */
static void parse_skip(struct parser *p, struct section *section)
{
    const bool opened = parser_open(p);
    section->skips_page = parser_accept_word(p, "P");
    if (!section->skips_page) {
        section->skipped_lines = isdigit((unsigned char)*p->at) ? parser_number(p, 0, 255) : 1;
        parser_choice(p, WORDS("L"));
    }
    parser_close(p, opened);
}

/* p,m[,SKIP=s][,HEADER3=(...)[,PAGEHEAD]][,TRAILER3=(...)] */
static struct section parse_section(struct parser *p)
{
    struct section section = { parse_field(p) };
    bool skips = false;
    for (;;) {
        const struct place place = parser_place(p, p->at + (*p->at != 0));
        if (!skips && (skips = parser_accept_suffix(p, "SKIP")))
            parse_skip(p, &section);
        else if (!section.header && parser_accept_suffix(p, "HEADER3"))
            section.header = parse_banner(p, BANNER_HEADER, place);
        else if (!section.trailer && parser_accept_suffix(p, "TRAILER3"))
            section.trailer = parse_banner(p, BANNER_TRAILER, place);
        else if (section.heads_pages || !(section.heads_pages = parser_accept_suffix(p, "PAGEHEAD")))
            break;
    }
    if (section.field.length > MAX_SECTION_FIELD || section.field.parsed)
        parser_fail(p, section.field.place, ICE223A, NULL,
                    "a section's field is at most %d bytes of the record", MAX_SECTION_FIELD);
    if (!fnmatch("@(SKIP|HEADER3|TRAILER3|PAGEHEAD)", parser_peek_suffix(p).text, FNM_EXTMATCH))
        parser_fail(p, section.field.place, ICE223A, NULL,
                    "a section takes each of SKIP=, HEADER3=, PAGEHEAD and TRAILER3= once");
    if (!(skips || section.header || section.trailer))
        parser_liberty(p, section.field.place, ICE223A, "a section without SKIP=, HEADER3= or TRAILER3=");
    return section;
}

void take_sections(struct parser *p, struct setting *setting)
{
    struct sections *sections = NEW(p->arena, struct sections);
    parser_enter(p);
    do {
        const struct section section = parse_section(p);
        *LIST_ADD(p->arena, *sections) = section;
    } while (parser_accept(p, ','));
    parser_leave(p);
    setting->value = sections;
}

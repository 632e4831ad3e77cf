/* field.c - positions, lengths and formats. */
#include "config.h"

#include <ctype.h>

#include "cards/values.h"

static struct field parsed_field(struct parser *p, size_t number, struct place place)
{
    for (size_t i = 0; i < p->parsed.count; i++)
        if (p->parsed.items[i].number == number)
            return (struct field){ .offset = p->parsed.items[i].offset,
                                   .length = p->parsed.items[i].length,
                                   .parsed = true,
                                   .place = place };
    parser_fail(p, place, ICE245A,
                "A parsed field serves its own statement. "
                "That of an IFTHEN clause other than WHEN=INIT serves only that clause.",
                "%%%02zu is not defined here", number);
    return (struct field){ .offset = 0, .length = 1, .parsed = true, .place = place };
}

size_t parse_parsed_number(struct parser *p)
{
    if (strspn(p->at, "0123456789") > 3)
        parser_fail(p, parser_place(p, p->at), p->complaint, NULL,
                    "parsed fields are numbered from %%0 to %%999");
    return parser_number(p, 0, PARSED_FIELDS - 1);
}

/* A number that is not the start of another item, such as 5X, 20: or 2/ */
static bool length_follows(const struct parser *p)
{
    struct parser ahead = *p;
    if (!parser_accept(&ahead, ',') || !parser_at_number(&ahead))
        return false;
    const char *end = ahead.at + size_max(symbol_name_length(ahead.at), strspn(ahead.at, "0123456789"));
    return !isalpha((unsigned char)*end) && *end != ':' && *end != '\'' &&
           !(*end == '/' && strchr(",;)", end[1]));
}

static struct field read_field(struct parser *p, bool may_be_open)
{
    const char *start = p->at;
    const struct symbol *symbol = parser_peek_symbol(p);
    struct field field = { .length = 0 };
    if (symbol && symbol->kind == SYMBOL_PARSED)
        return parsed_field(p, symbol->field.offset, parser_take_symbol(p));
    if (symbol && symbol->kind == SYMBOL_FIELD) {
        field = symbol->field;
        field.place = parser_take_symbol(p);
    } else if (parser_accept(p, '%')) {
        const size_t number = parse_parsed_number(p);
        return parsed_field(p, number, parser_place(p, start));
    } else {
        if (!parser_at_number(p))
            parser_missing(p, "the position of a field");
        field.offset = parser_number(p, 1, p->reach) - 1;
        if (!may_be_open || length_follows(p)) {
            parser_expect(p, ',');
            field.length = parser_number(p, 1, p->reach);
        }
        field.place = parser_place(p, start);
        field.place.definition = symbol ? &symbol->place : NULL;
    }
    if (field_end(&field) > p->reach)
        parser_fail(p, field.place, p->overreach ? p->overreach : p->complaint, NULL,
                    "this field ends at byte %zu, and none may end past %zu", field_end(&field), p->reach);
    return field;
}

struct field parse_field(struct parser *p)
{
    return read_field(p, false);
}

struct field parse_open_field(struct parser *p)
{
    return read_field(p, true);
}

static void refuse_unbuilt(struct parser *p, const struct format *format, struct place place)
{
    if (format && format->unbuilt)
        parser_fail(p, place, SST002A, NULL, "the format %s is not supported", format->name);
}

/* Under --strict, refuses the format NAME, which stands at AT, if DFSORT does not have it. */
static void check_strictly(struct parser *p, struct word name, const char *at)
{
    if (p->reading->strict && format_name_is_foreign(name.text))
        parser_fail(p, statement_place(p->statement, at, at + strlen(name.text)), ICE018A,
                    "It runs without --strict.", "the format %s is not DFSORT's", name.text);
}

/* Whether the format, like ZDF, can only be the target of a conversion. */
static bool is_only_target(const struct format *format)
{
    return format->family == FAMILY_NONE && format->as_number.most == 0 && !format->unbuilt;
}

/* Offers the formats as corrections of NAME.  EQ gets none: it is a comparison after a missing format, and
 * not a misspelt AQ. */
static void offer_formats(struct parser *p, const char *at, struct word name)
{
    for (size_t i = 0; *name.text && strcmp(name.text, "EQ") != 0 && format_name(i); i++)
        parser_offer(p, at, format_name(i));
}

bool parse_any_format_suffix(struct parser *p, struct field *field)
{
    const struct word name = parser_peek_suffix(p);
    const struct format *format = format_find(name.text);
    if (!format)
        offer_formats(p, p->at + 1, name);
    if (!format || is_only_target(format))
        return false;
    field->format = format;
    const char *at = p->at + 1;
    parser_take_suffix(p);
    check_strictly(p, name, at);
    const struct place end = parser_place(p, p->at - 1);
    if (end.card == field->place.card)
        field->place.width = end.column + 1 - field->place.column;
    return true;
}

bool parse_format_suffix(struct parser *p, struct field *field)
{
    const bool typed = parse_any_format_suffix(p, field);
    if (typed)
        refuse_unbuilt(p, field->format, field->place);
    return typed;
}

void parse_field_format(struct parser *p, struct field *field)
{
    if (parse_format_suffix(p, field))
        return;
    p->format_used = true;
    field->format = p->format ? p->format : field->format;
    refuse_unbuilt(p, field->format, field->place);
    if (field->format)
        return;
    const bool misspelt = p->typo.word == p->at + 1 && *p->typo.nearest;
    parser_fail(p, misspelt ? parser_place(p, p->at + 1) : field->place, ICE018A,
                "Write one such as CH, ZD, PD or BI after the length. SORT, MERGE, SUM, "
                "INCLUDE and OMIT also take FORMAT=.",
                "this field has no format, or an unknown one");
    field->format = format_find("CH");
}

void parser_find_format(struct parser *p)
{
    struct parser ahead = *p;
    bool in_literal = false;
    for (int depth = 0; *ahead.at; ahead.at++) {
        const bool starts_operand =
            depth == 0 && !in_literal && (ahead.at == p->at || strchr(",;", ahead.at[-1]));
        if (starts_operand && parser_accept_keyword(&ahead, "FORMAT")) {
            parser_accept(&ahead, '(');
            const struct word name = parser_peek_word(&ahead);
            offer_formats(p, ahead.at, name);
            p->format = format_find(name.text);
            check_strictly(p, name, ahead.at);
            refuse_unbuilt(p, p->format, parser_place(&ahead, ahead.at));
            if (!p->format || is_only_target(p->format))
                parser_fail(p, parser_place(&ahead, ahead.at), ICE018A, NULL, "%s is not a format of fields",
                            name.text);
            return;
        }
        in_literal ^= *ahead.at == '\'';
        depth += in_literal ? 0 : (*ahead.at == '(') - (*ahead.at == ')');
    }
}

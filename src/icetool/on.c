/* on.c - the grammar of ON, BREAK and EDCOUNT. */
#include "config.h"

#include "icetool/on.h"

#include <fnmatch.h>

#include "cards/values.h"
#include "field/edit.h"

#define LONGEST_CHARACTERS 4000
#define LONGEST_HEX 2000
#define LONGEST_AFFIX 10
#define COUNTER_DIGITS 15
#define LONGEST_VALCNT_PATTERN 24

struct span parse_text(struct parser *p, size_t least, size_t most)
{
    const char *start = p->at;
    if (*start != '\'')
        return parse_string(p, least, most).bytes;
    const char *text = parse_quoted(p);
    const struct span bytes = parser_encode(p, text, parser_place(p, start));
    if (bytes.length < least || bytes.length > most)
        parser_fail(p, parser_place(p, start), p->complaint, NULL, "this string takes %zu to %zu characters",
                    least, most);
    return bytes;
}

/* E, L, F or T, and a string.  Each of these gives false if the item is not its kind, or was given before. */
static bool parse_affix(struct parser *p, struct formatting *formatting, const char *word)
{
    struct span *const affixes[] = { &formatting->pattern, &formatting->leading, &formatting->floating,
                                     &formatting->trailing };
    const char *const letters = "ELFT",
                      *found = word[0] && !word[1] && p->at[1] == '\'' ? strchr(letters, word[0]) : NULL;
    if (!found || affixes[found - letters]->data)
        return false;
    const enum message complaint = p->complaint;
    p->at++;
    p->complaint = ICE640A;
    *affixes[found - letters] = parse_text(p, 1, *found == 'E' ? MAX_PATTERN : LONGEST_AFFIX);
    p->complaint = complaint;
    return true;
}

static bool parse_divisor(struct parser *p, struct formatting *formatting)
{
    static const uint64_t divisors[] = { 10,      100,        1000,    10000,   100000,
                                         1000000, 1000000000, 1 << 10, 1 << 20, 1 << 30 };
    if (formatting->divisor || !parser_accept(p, '/'))
        return false;
    formatting->divisor =
        divisors[parser_choice(p, WORDS("D", "C", "K", "DK", "CK", "M", "G", "KB", "MB", "GB"))];
    return true;
}

static bool parse_word_item(struct parser *p, struct formatting *formatting, const char *word)
{
    if (!formatting->mask[0] && fnmatch("@(A[0-5]|[BCDG][1-6]|E[1-4]|F[1-5])", word, FNM_EXTMATCH) == 0)
        memcpy(formatting->mask, word, sizeof formatting->mask);
    else if (!formatting->least_digits && !formatting->exact_digits &&
             fnmatch("[NU]@(0[1-9]|[12][0-9]|3[01])", word, FNM_EXTMATCH) == 0)
        *(word[0] == 'N' ? &formatting->least_digits : &formatting->exact_digits) =
            (size_t)(word[1] - '0') * 10 + (size_t)(word[2] - '0');
    else if (!formatting->leading_zeros && strcmp(word, "LZ") == 0)
        formatting->leading_zeros = true;
    else if (!formatting->no_statistics && strcmp(word, "NOST") == 0)
        formatting->no_statistics = true;
    else
        return false;
    return parser_accept_word(p, word);
}

static bool suits(const struct on *on)
{
    const struct formatting *items = &on->formatting;
    const size_t digits = size_max(items->least_digits, items->exact_digits);
    const bool is_arithmetic = items->divisor || items->no_statistics,
               is_masked = items->mask[0] || items->floating.data;
    if (on->kind & ON_TEXTS)
        return !(is_arithmetic || is_masked || digits || items->pattern.data || items->leading_zeros);
    return !(items->pattern.data && is_masked) &&
           !(on->kind & ON_COUNTERS && (is_arithmetic || digits > COUNTER_DIGITS));
}

static void check_count_pattern(struct parser *p, struct span pattern, struct place place)
{
    size_t nines = 0;
    for (size_t i = 0; i < pattern.length; i++)
        nines += pattern.data[i] == p->reading->charset->from_latin1['9'];
    if (pattern.length > LONGEST_VALCNT_PATTERN)
        parser_fail(p, place, p->complaint, NULL, "a pattern for VALCNT has at most %d characters",
                    LONGEST_VALCNT_PATTERN);
    if (nines > COUNTER_DIGITS)
        parser_liberty(p, place, p->complaint, "more than 15 digits in a pattern for VALCNT");
}

static void parse_formatting(struct parser *p, struct on *on)
{
    const char *start = p->at;
    const struct word word = parser_peek_word(p);
    struct formatting *formatting = &on->formatting;
    on->kind |= ON_FORMATTED;
    if (!parse_affix(p, formatting, word.text) && !parse_divisor(p, formatting) &&
        !parse_word_item(p, formatting, word.text))
        parser_fail(p, parser_place(p, start), ICE640A, NULL,
                    "INVALID FORMATTING ITEM - it is unknown, or the second of its kind");
    if (!suits(on))
        parser_fail(p, parser_place(p, start), ICE640A, NULL,
                    "INVALID FORMATTING ITEM - it does not go with this field or its other items");
    if (on->kind & ON_VALCNT)
        check_count_pattern(p, formatting->pattern, parser_place(p, start));
}

static enum on_kind long_kind(enum family family, size_t length)
{
    if (family == FAMILY_DECIMAL && length <= 32)
        return ON_LONG_DECIMAL;
    if ((family == FAMILY_BINARY || family == FAMILY_SIGNED_BINARY) && length <= 256)
        return ON_LONG_BINARY;
    return family == FAMILY_BINARY && length <= 1500 ? ON_LONGEST_BINARY : ON_NOTHING;
}

static enum on_kind kind_of(const struct field *field)
{
    const struct format *format = field->format;
    if (format->family == FAMILY_CHARACTER)
        return field->length <= LONGEST_CHARACTERS ? ON_CHARACTERS : ON_NOTHING;
    if (format->family == FAMILY_YEAR || format->family == FAMILY_PD0)
        return ON_NOTHING;
    if (!field_is_number(field))
        return long_kind(format->family, field->length);
    return format->stamp                      ? ON_STAMP
           : format_is_real(format)           ? ON_FLOAT
           : format->family == FAMILY_DECIMAL ? ON_DECIMAL
                                              : ON_OTHER_NUMBER;
}

static struct on parse_on_field(struct parser *p)
{
    struct on on = { .field = parse_field(p) };
    struct field *field = &on.field;
    if (parser_accept_suffix(p, "HEX")) {
        field->format = format_find("BI");
        on.kind = field->length <= LONGEST_HEX ? ON_HEX : ON_NOTHING;
        on.name = arena_format(p->arena, "(%zu,%zu,HEX)", field->offset + 1, field->length);
        return on;
    }
    /* Behind a symbol these are masks, and not the formats of those names. */
    if (!field->format || fnmatch("@(D[12]|C[56])", parser_peek_suffix(p).text, FNM_EXTMATCH) != 0)
        parse_field_format(p, field);
    on.kind = kind_of(field);
    on.name = arena_format(p->arena, "(%s)", field_text(field).text);
    return on;
}

/* (VLEN | NUM | VALCNT | p,m,f [,item]...) */
void take_on(struct parser *p, struct setting *setting)
{
    struct on *on = NEW(p->arena, struct on);
    parser_enter(p);
    const struct place place = parser_place(p, p->at);
    /* VLEN reads the RDW's length as FI: it is never negative, and a BI field might be mistaken for text. */
    if (!parser_peek_symbol(p) && parser_accept_word(p, "VLEN"))
        *on = (struct on){ ON_VLEN, { 0, 2, format_find("FI"), .place = place }, .name = "RECORD LENGTH" };
    else if (!parser_peek_symbol(p) && parser_accept_word(p, "NUM"))
        *on = (struct on){ ON_NUM, { .place = place }, .name = "RECORD NUMBER" };
    else if (!parser_peek_symbol(p) && parser_accept_word(p, "VALCNT"))
        *on = (struct on){ ON_VALCNT, { .place = place }, .name = "VALUE COUNT" };
    else
        *on = parse_on_field(p);
    while (parser_accept(p, ','))
        parse_formatting(p, on);
    parser_leave(p);
    setting->value = on;
}

void take_count_formatting(struct parser *p, struct setting *setting)
{
    struct on *on = NEW(p->arena, struct on);
    *on = (struct on){ ON_NUM, { .place = setting->place }, .name = "THE COUNT" };
    parser_enter(p);
    do
        parse_formatting(p, on);
    while (parser_accept(p, ','));
    on_restrict_items(p, on, false);
    parser_leave(p);
    setting->value = on;
}

void on_restrict(struct parser *p, const struct on *on, enum on_kind kinds)
{
    /* In the order of their bits. */
    static const char *const names[] = {
        "PD 1-16, ZD 1-31",
        "BI and FI 1-8, FS 1-32, UFF and SFF 1-44",
        "VLEN",
        "CH 1-4000",
        "HEX 1-2000",
        "the SMF and TOD formats",
        "FL 4 or 8",
        "NUM",
        "VALCNT",
        "longer PD and ZD up to 32",
        "longer BI and FI up to 256",
        "still longer BI up to 1500",
    };
    if (!(on->kind & ~kinds))
        return;
    if ((on->kind & ~kinds) == ON_FORMATTED)
        parser_fail(p, on->field.place, p->complaint, NULL, "only DISPLAY and OCCUR take formatting items");
    const char *advice = "It takes:";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (kinds & 1U << i)
            advice = arena_format(p->arena, "%s %s%s", advice, names[i],
                                  (kinds & ~ON_FORMATTED) >> i > 1 ? "," : ".");
    parser_fail(p, on->field.place, ICE619A, advice,
                "INVALID LENGTH, FORMAT, OR COMBINATION FOR %s OPERATION", p->statement->operation);
}

void on_restrict_items(struct parser *p, const struct on *on, bool is_column)
{
    const struct formatting *items = &on->formatting;
    if (items->divisor || items->no_statistics || (items->least_digits && !is_column))
        parser_fail(p, on->field.place, ICE640A, NULL, "INVALID FORMATTING ITEM - this takes no divisor%s",
                    is_column ? " or NOST" : ", NOST or Ndd");
}

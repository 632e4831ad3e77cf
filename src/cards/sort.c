/* sort.c - SORT, MERGE, SUM and DUPKEYS. */
#include "config.h"

#include <ctype.h>

#include "cards/grammar.h"

#define MAX_KEY_BYTES 4092

/* bytes[.[bits]], in bits */
static size_t parse_bits(struct parser *p, size_t least)
{
    const size_t bytes = parser_number(p, least, MAX_POSITION);
    return 8 * bytes + (parser_accept(p, '.') && isdigit((unsigned char)*p->at) ? parser_number(p, 0, 7) : 0);
}

static struct key_field parse_key_place(struct parser *p)
{
    if (!isdigit((unsigned char)*p->at))
        return (struct key_field){ parse_field(p) };
    const char *start = p->at;
    const size_t first = parse_bits(p, 1) - 8;
    parser_expect(p, ',');
    const size_t end = first + parse_bits(p, 0);
    const struct field field = { .offset = first / 8,
                                 .length = divide_up(end, 8) - first / 8,
                                 .place = parser_place(p, start) };
    if (end == first || field_end(&field) > MAX_POSITION)
        parser_fail(p, field.place, ICE017A, NULL, "a key has a length, and ends at byte %d or before",
                    MAX_POSITION);
    return (struct key_field){ .field = field,
                               .first_bits = (uint8_t)(0xFF00 >> first % 8),
                               .last_bits = (uint8_t)(end % 8 ? 0xFF >> end % 8 : 0) };
}

/* Whether the word after the next is an order, which makes the next one a format. */
static bool order_follows(const struct parser *p)
{
    struct parser ahead = *p;
    parser_take_suffix(&ahead);
    return text_choice(parser_peek_suffix(&ahead).text, WORDS("A", "D", "E")) >= 0;
}

/* p,m[,f],s */
static struct key_field parse_key(struct parser *p)
{
    p->complaint = ICE017A;
    struct key_field key = parse_key_place(p);
    struct field *field = &key.field;
    const struct word next = parser_peek_suffix(p);
    if (strlen(next.text) > 1 && !format_find(next.text) && !parse_format_suffix(p, field))
        parser_fail(p, parser_place(p, p->at + (*p->at != 0)), order_follows(p) ? ICE018A : ICE016A, NULL,
                    "%s is neither a format, nor A or D", next.text);
    parse_field_format(p, field);
    const struct lengths lengths = field->format->as_key;
    if (lengths.most == 0)
        parser_fail(p, field->place, ICE016A, NULL, "a key cannot have the format %s", field->format->name);
    if (!lengths_allow(lengths, field->length))
        parser_fail(p, field->place, ICE017A, NULL, "a %s key has %u %s %u bytes", field->format->name,
                    lengths.least, lengths_link(lengths), lengths.most);
    if ((key.first_bits || key.last_bits) && field->format->family != FAMILY_BINARY)
        parser_fail(p, field->place, ICE017A, NULL, "only a BI key can start or end within a byte");
    p->complaint = ICE016A;
    if (parser_accept_suffix(p, "E"))
        parser_refuse(p, p->at - 1, "a key that an E61 exit edits");
    if (*p->at == ')')
        parser_fail(p, parser_place(p, p->at), ICE016A, NULL, "this key needs its order: add ,A or ,D");
    parser_expect(p, ',');
    key.descending = parser_choice(p, WORDS("A", "D"));
    return key;
}

const struct key_fields *parse_keys(struct parser *p, struct key_field (*rule)(struct parser *p),
                                    size_t most_bytes, enum message message)
{
    struct key_fields *keys = NEW(p->arena, struct key_fields);
    size_t bytes = 0;
    parser_enter(p);
    do {
        const struct key_field key = rule(p);
        *LIST_ADD(p->arena, *keys) = key;
        if ((bytes += key.field.length) > most_bytes)
            parser_fail(p, key.field.place, message, NULL, "with this one the keys have more than %zu bytes",
                        most_bytes);
    } while (parser_accept(p, ','));
    parser_leave(p);
    return keys;
}

/* COPY | (key, ...) */
static void take_keys(struct parser *p, struct setting *setting)
{
    static const struct key_fields none;
    setting->value =
        parser_accept_alone(p, "COPY") ? &none : parse_keys(p, parse_key, MAX_KEY_BYTES, ICE017A);
}

/* FIELDS shares the slot of OPTION COPY, which therefore cancels it. */
void parse_order(struct parser *p, struct draft *draft)
{
    static const struct operand rows[] = { { "FIELDS", take_keys, OPTION_COPY },
                                           IGNORED("FORMAT"),
                                           IGNORED("WORK"),
                                           IGNORED("ORDER"),
                                           IGNORED("FILES") };
    static const struct operand_table table = { "SORT or MERGE", ROWS(rows), .unknown = ICE013A,
                                                .repeated = ICE014A, .more = &sort_options };
    struct setting *fields = &draft->options[LAYER_SORT][OPTION_COPY];
    parser_find_format(p);
    parse_operands(p, &table, draft->options[LAYER_SORT]);
    parser_need(p, given(fields), ICE012A, "FIELDS=");
    if (parser_failed(p))
        return;
    const bool merges = strcasecmp(p->statement->operation, "MERGE") == 0;
    draft->deck->order = (struct order){ *(const struct key_fields *)fields->value, merges };
    fields->number = draft->deck->order.keys.count == 0;
    if (fields->number && p->format)
        parser_liberty(p, fields->place, ICE105A, "FORMAT with FIELDS=COPY");
}

/* NONE | (p,m[,f], ...) as a struct summary.  The row's LEAST is the enum aggregate of the fields. */
static void take_summed(struct parser *p, struct setting *setting)
{
    struct summary *summary = NEW(p->arena, struct summary);
    setting->value = summary;
    if (parser_accept_alone(p, "NONE"))
        return;
    parser_enter(p);
    do {
        struct field field = parse_field(p);
        parse_field_format(p, &field);
        const uint32_t summable = field.format->summable;
        if (!summable)
            parser_fail(p, field.place, ICE018A,
                        "SUM is for numbers in formats such as ZD, PD, BI, FI and FL.",
                        "a %s field cannot be summed", field.format->name);
        if (field.format->family == FAMILY_OVERPUNCH || field.format->family == FAMILY_SEPARATE_SIGN)
            parser_liberty(p, field.place, ICE018A, "the sum of a CLO, CTO, CSL or CST field");
        if (field.length > 31 || !(summable >> field.length & 1))
            parser_fail(p, field.place, ICE109A,
                        field.format->foreign
                            ? "C5, S5, CX and SB take 1 to 8 bytes, C6 1 to 15, and IEEE 4 or 8."
                            : "A display number takes up to 31 bytes, PD up to 16, BI and FI 2, 4 or 8, and "
                              "FL 4, 8 or 16.",
                        "a %s field of %zu bytes cannot be summed", field.format->name, field.length);
        if (format_is_real(field.format) && setting->number != AGGREGATE_SUM)
            parser_fail(p, field.place, SST002A, NULL, "%s of an %s field is not supported",
                        setting->operand->name, field.format->name);
        *LIST_ADD(p->arena, summary->fields) =
            (struct summed_field){ field, (enum aggregate)setting->number };
    } while (parser_accept(p, ','));
    parser_leave(p);
}

enum { SUM_FIELDS = 1, SUM_MIN, SUM_MAX, SUM_AVG, SUM_DUPS, SUM_NODUPS, SUM_DISCARDS, SUM_SLOTS };
enum { DUPS_ALL = 1, DUPS_FIRST, DUPS_LAST };

static struct summary parse_summary(struct parser *p, const struct operand_table *table,
                                    struct setting *settings)
{
    struct summary summary = { .picks = false };
    parser_find_format(p);
    parse_operands(p, table, settings);
    for (size_t slot = SUM_FIELDS; slot <= SUM_AVG; slot++) {
        const struct summary *part = settings[slot].value;
        if (part)
            LIST_EXTEND(p->arena, summary.fields, part->fields);
        operands_exclude(p, &settings[slot], &settings[SUM_DUPS], ICE108A);
        operands_exclude(p, &settings[slot], &settings[SUM_NODUPS], ICE108A);
    }
    summary.discards = given(&settings[SUM_DISCARDS]) ? settings[SUM_DISCARDS].operand->name : NULL;
    return summary;
}

void parse_sum(struct parser *p, struct draft *draft)
{
    static const struct operand rows[] = { { "FIELDS", take_summed, SUM_FIELDS },
                                           { "XSUM", NULL, SUM_DISCARDS },
                                           IGNORED("FORMAT") };
    static const struct operand_table table = { "SUM", ROWS(rows), .unknown = ICE105A, .repeated = ICE108A };
    struct setting settings[SUM_SLOTS] = { { NULL } };
    draft->deck->summary = parse_summary(p, &table, settings);
    parser_need(p, given(&settings[SUM_FIELDS]), ICE012A, "FIELDS=");
    if (draft->deck->summary.fields.count == 0 && p->format)
        parser_liberty(p, settings[SUM_FIELDS].place, ICE105A, "FORMAT with FIELDS=NONE");
    if (given(&settings[SUM_DISCARDS]))
        parser_extension(p, settings[SUM_DISCARDS].place, ICE172A, "XSUM");
}

void parse_dupkeys(struct parser *p, struct draft *draft)
{
    /* name, reader, slot, least, most */
    static const struct operand rows[] = {
        { "FIELDS", take_summed, SUM_FIELDS, AGGREGATE_SUM },
        { "SUM", take_summed, SUM_FIELDS, AGGREGATE_SUM },
        { "MIN", take_summed, SUM_MIN, AGGREGATE_MIN },
        { "MAX", take_summed, SUM_MAX, AGGREGATE_MAX },
        { "AVG", take_summed, SUM_AVG, AGGREGATE_AVG },
        { "ALLDUPS", NULL, SUM_DUPS, DUPS_ALL },
        { "FIRSTDUP", NULL, SUM_DUPS, DUPS_FIRST },
        { "LASTDUP", NULL, SUM_DUPS, DUPS_LAST },
        { "NODUPS", NULL, SUM_NODUPS },
        { "XDUP", NULL, SUM_DISCARDS },
        IGNORED("FORMAT"),
    };
    static const struct operand_table table = { "DUPKEYS", ROWS(rows), .unknown = ICE105A,
                                                .repeated = ICE108A };
    struct setting settings[SUM_SLOTS] = { { NULL } };
    parser_extension(p, p->statement->place, ICE005A, "DUPKEYS");
    struct summary summary = parse_summary(p, &table, settings);
    const uint64_t dups = settings[SUM_DUPS].number;
    const bool singles = given(&settings[SUM_NODUPS]);
    summary.picks = dups || singles;
    summary.pick = (struct pick){ singles ? 1 : 2, dups ? UINT64_MAX : 1,
                                  dups == DUPS_ALL ? UINT64_MAX : dups != DUPS_LAST };
    parser_need(p, summary.picks || summary.fields.count > 0 || given(&settings[SUM_FIELDS]), ICE012A,
                "FIELDS=");
    draft->deck->summary = summary;
}

/* partitioning.c - the key of a partitioning is compiled like that of a sort, so it knows every format and
 * code page. It never refuses a short record: whether that is an error is for the cards to say, in its part.
 */
#include "config.h"

#include "batch/partitioning.h"

#include <stdio.h>
#include <strings.h>
#include <xxhash.h>

#include "cards/grammar.h"

#define COST_PREFIX "cost:"
#define LONGEST_SHOWN 48 /* of a field's bytes */
/* Added to each cost, so that records which cost nothing are still spread. */
#define LEAST_COST 1e-6

struct hashing_keyer {
    struct keyer keyer;
    const struct keyer *inner;
};

static bool encode_hashed(const struct keyer *keyer, const struct record *records, size_t count,
                          struct key_array keys, UNUSED size_t wanted, struct diag *diag)
{
    const struct keyer *inner = ((const struct hashing_keyer *)keyer)->inner;
    if (!inner->encode(inner, records, count, keys, inner->length, diag))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = XXH3_64bits(key_at(keys, i), inner->length);
        memmove(key_at(keys, i) + HASH_LENGTH, key_at(keys, i), inner->length);
        store_be(key_at(keys, i), HASH_LENGTH, hash);
    }
    return true;
}

/* p,m,f[,A], ... */
static bool read_key(struct partitioning *partitioning, const struct setup *setup, const char *text,
                     struct diag *diag)
{
    struct parser p = setup_option_parser(setup, "--key", text, text, diag);
    const bool opened = parser_open(&p);
    do {
        struct field field = parse_field(&p);
        parse_field_format(&p, &field);
        if (!lengths_allow(field.format->as_key, field.length))
            parser_fail(&p, field.place, SST001A, NULL, "this is not a field that SORT could take as a key");
        if (field.format->code_unit) /* its cuts would depend on each machine's ICU */
            parser_fail(&p, field.place, SST002A, "Give it a sort key that has another format.",
                        "a Unicode --key is not supported");
        if (parser_accept_suffix(&p, "D"))
            parser_fail(&p, field.place, SST001A,
                        "Leave it out: the order of the output is the cards' affair.",
                        "the parts' keys always ascend, so this one cannot have D");
        parser_accept_suffix(&p, "A");
        *LIST_ADD(setup->arena, partitioning->key) = (struct key_field){ field };
    } while (parser_accept(&p, ','));
    parser_close(&p, opened);
    if (*p.at)
        parser_expected(&p, "a comma");
    return !parser_failed(&p);
}

/* count | hash | cost:p,m,f */
static bool read_method(struct partitioning *partitioning, const struct scope *scope,
                        const struct setup *setup, const char *text)
{
    partitioning->hashes = strcasecmp(text, "hash") == 0;
    if (strncasecmp(text, COST_PREFIX, strlen(COST_PREFIX)) != 0)
        return partitioning->hashes || strcasecmp(text, "count") == 0 ||
               diag_fail(scope->diag, SST001A, "--by cannot be %s: it takes count, hash or cost:p,m,f", text);
    struct parser p = setup_option_parser(setup, "--by", text, text + strlen(COST_PREFIX), scope->diag);
    partitioning->cost = parse_numeric_field(&p);
    if (*p.at)
        parser_expected(&p, "nothing after the format");
    return !parser_failed(&p) && scope_check_field(scope, &partitioning->cost);
}

bool partitioning_read(struct partitioning *partitioning, const struct plan *plan, const char *key,
                       const char *by, struct diag *diag)
{
    const struct task_plan *task = &plan->task;
    struct arena *arena = plan->setup->arena;
    /* A short record's key is padded as the sort will find it. */
    const struct scope scope = { .arena = arena,
                                 .dialect = &task->dialect,
                                 .diag = diag,
                                 .statement = "--key",
                                 .source = task->source,
                                 .format = task->read,
                                 .short_rule = SHORT_IS_PADDED,
                                 .pad = task->inrec ? task->inrec->pad : 0 };
    if (!read_key(partitioning, plan->setup, key, diag) ||
        !read_method(partitioning, &scope, plan->setup, by) ||
        !(partitioning->keyer = key_compile(&scope, partitioning->key)))
        return false;
    const struct hashing_keyer hashing = { { HASH_LENGTH + partitioning->keyer->length, encode_hashed },
                                           partitioning->keyer };
    if (partitioning->hashes)
        partitioning->keyer = arena_copy(arena, &hashing, sizeof hashing);
    return true;
}

static bool read_number(const struct field *field, const struct dialect *dialect, struct record record,
                        struct number *number)
{
    uint8_t padded[LONGEST_NUMBER];
    return field_read(field, dialect,
                      record_bytes(record, field->offset, field->length, dialect->charset->blank, padded),
                      number);
}

double partitioning_weight(const struct partitioning *partitioning, const struct dialect *dialect,
                           struct record record)
{
    struct number cost;
    if (partitioning->cost.length == 0)
        return 1;
    return LEAST_COST +
           (read_number(&partitioning->cost, dialect, record, &cost) ? (double)cost.magnitude : 0);
}

/* A number, else characters that any terminal has, else hex. */
static struct hex_text field_value_text(const struct field *field, const struct dialect *dialect,
                                        struct record record)
{
    struct hex_text shown = { "" };
    struct number number;
    if (field_is_number(field) && read_number(field, dialect, record, &number)) {
        snprintf(shown.text, sizeof shown.text, "%s", number_text(number_value(number)).text);
        return shown;
    }
    uint8_t padded[LONGEST_SHOWN];
    const size_t length = size_min(field->length, LONGEST_SHOWN);
    const uint8_t *bytes = record_bytes(record, field->offset, length, dialect->charset->blank, padded);
    for (size_t i = 0; i < length; i++) {
        const uint32_t code = dialect->charset->unicode[bytes[i]];
        if (code < ' ' || code > '~')
            return hex_text(bytes, length);
        shown.text[i] = (char)code;
    }
    return shown;
}

struct key_text partitioning_key_text(const struct partitioning *partitioning, const struct dialect *dialect,
                                      struct record record)
{
    struct key_text key = { "" };
    for (size_t i = 0, at = 0; i < partitioning->key.count && at < sizeof key.text; i++)
        at += (size_t)snprintf(key.text + at, sizeof key.text - at, "%s%s", i > 0 ? "," : "",
                               field_value_text(&partitioning->key.items[i].field, dialect, record).text);
    return key;
}

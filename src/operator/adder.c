/* adder.c - totals stay binary until their key ends, and are held to their field's range at each addition. */
#include "config.h"

#include "operator/adder.h"

#include <assert.h>

#include "field/decimal.h"
#include "field/native.h"

#define LONGEST_ADDEND 31

struct addend {
    const struct field *field;
    enum aggregate aggregate;
    enum family family;
    struct field written; /* in the format that gives a total its sign */
    int128 least, most;
};

static struct addend addend_of(const struct summed_field *summed, bool zdprint)
{
    const struct field *field = &summed->field;
    struct addend addend = {
        .field = field, .aggregate = summed->aggregate, .family = field->format->family, .written = *field
    };
    const bool is_zoned = format_is(field->format, "ZD") || format_is(field->format, "CTO");
    addend.family = is_zoned ? FAMILY_DECIMAL : addend.family;
    if (addend.family == FAMILY_DECIMAL || field->format->numeral) {
        addend.most = (int128)power_of_ten(field_digits(field)) - 1;
        addend.least = -addend.most;
    } else if (!format_is_real(field->format)) {
        const bool is_signed = addend.family == FAMILY_SIGNED_BINARY && !field->format->is_unsigned;
        addend.most = ((int128)1 << (8 * field->length - is_signed)) - 1;
        addend.least = is_signed ? -addend.most - 1 : 0;
    }
    if (is_zoned)
        addend.written.format = format_find(zdprint ? "ZDF" : "ZDC");
    return addend;
}

struct adder adder_make(struct arena *arena, const struct sum_plan *plan)
{
    const struct summary *summary = plan->summary;
    struct addend *addends = NEW_ARRAY(arena, struct addend, summary->fields.count);
    for (size_t i = 0; i < summary->fields.count; i++)
        addends[i] = addend_of(&summary->fields.items[i], plan->zdprint);
    return (struct adder){ plan->dialect, addends, summary->fields.count };
}

bool adder_load(const struct adder *adder, struct record record, union sum *values, struct diag *diag)
{
    const struct dialect *dialect = adder->dialect;
    for (size_t i = 0; i < adder->count; i++) {
        const struct field *field = adder->addends[i].field;
        const enum family family = adder->addends[i].family;
        uint8_t padded[LONGEST_ADDEND];
        const uint8_t *bytes =
            record_bytes(record, field->offset, field->length, dialect->charset->blank, padded);
        struct number number;
        if (bytes != padded && family == FAMILY_FLOAT)
            values[i].real = hexfloat_load(bytes, field->length);
        else if (bytes != padded && field_read(field, dialect, bytes, &number) &&
                 (family != FAMILY_DECIMAL || decimal_sign(field, dialect, bytes) >= 0xA))
            values[i].whole = number_value(number);
        else
            return field_bad_value(field, bytes, record_origin(record), diag);
        if (family == FAMILY_IEEE)
            values[i].ieee = ieee_load(bytes, field->length);
    }
    return true;
}

static bool combine(const struct addend *addend, const union sum *sum, union sum *value)
{
    if (addend->family == FAMILY_FLOAT) {
        const struct hexfloat other = value->real;
        value->real = sum->real;
        return hexfloat_add(&value->real, other);
    }
    if (addend->family == FAMILY_IEEE)
        return ieee_add(&value->ieee, sum->ieee, addend->field->length);
    if (addend->aggregate == AGGREGATE_MIN || addend->aggregate == AGGREGATE_MAX) {
        if ((sum->whole < value->whole) == (addend->aggregate == AGGREGATE_MIN))
            value->whole = sum->whole;
        return true;
    }
    return !__builtin_add_overflow(sum->whole, value->whole, &value->whole) &&
           (addend->aggregate == AGGREGATE_AVG ||
            (value->whole >= addend->least && value->whole <= addend->most));
}

bool adder_add(const struct adder *adder, union sum *sums, union sum *values)
{
    for (size_t i = 0; i < adder->count; i++)
        if (!combine(&adder->addends[i], &sums[i], &values[i]))
            return false;
    for (size_t i = 0; i < adder->count; i++)
        sums[i] = values[i];
    return true;
}

void adder_store(const struct adder *adder, const union sum *sums, uint64_t count, uint8_t *record)
{
    assert(count > 0);
    for (size_t i = 0; i < adder->count; i++) {
        const struct addend *addend = &adder->addends[i];
        const struct field *field = &addend->written;
        uint8_t *bytes = record + field->offset;
        if (addend->family == FAMILY_FLOAT) {
            hexfloat_store(sums[i].real, bytes, field->length);
        } else if (addend->family == FAMILY_IEEE) {
            ieee_store(sums[i].ieee, bytes, field->length);
        } else {
            const int128 value = addend->aggregate == AGGREGATE_AVG ? sums[i].whole / count : sums[i].whole;
            field->format->codec->write(field, adder->dialect, number_from(value), bytes);
        }
    }
}

/* A fold also reads a key's only record, which SUM itself never would.  So it notes the signs that it meets
 * in flags of its own, and stops folding at one that the step might have to report.  The sign of a partial
 * total, which SUM itself would never write, goes to those flags too. */
struct adder_fold {
    struct fold_rules rules;
    struct adder adder, quiet;
    struct dialect dialect; /* the quiet adder's */
    struct runtime_flags flags;
    size_t shortest; /* of the records that have all the fields */
};

static size_t load_values(const struct fold_rules *rules, const struct record *records, size_t count,
                          void *values)
{
    const struct adder_fold *fold = (const struct adder_fold *)rules;
    struct diag unused;
    size_t i = 0;
    unused.message = NO_MESSAGE;
    for (union sum *to = values; i < count && record_length(records[i]) >= fold->shortest &&
                                 adder_load(&fold->quiet, records[i], to, &unused);
         i++)
        to += fold->quiet.count;
    return fold->flags.ascii_sign_read && fold->dialect.zoned_sign == ZONED_SIGN_UNSTATED ? 0 : i;
}

static bool add_values(const struct fold_rules *rules, void *totals, void *values)
{
    return adder_add(&((const struct adder_fold *)rules)->adder, totals, values);
}

static void store_totals(const struct fold_rules *rules, const void *totals, uint8_t *record)
{
    adder_store(&((const struct adder_fold *)rules)->adder, totals, 1, record);
}

static void store_partial_totals(const struct fold_rules *rules, const void *totals, uint8_t *record)
{
    adder_store(&((const struct adder_fold *)rules)->quiet, totals, 1, record);
}

/* A minimum or a maximum stays, since to meet it again changes nothing. */
static void clear_totals(const struct fold_rules *rules, uint8_t *record)
{
    const struct adder *adder = &((const struct adder_fold *)rules)->quiet;
    for (const struct addend *addend = adder->addends; addend < adder->addends + adder->count; addend++) {
        const struct field *field = &addend->written;
        if (addend->aggregate == AGGREGATE_SUM)
            field->format->codec->write(field, adder->dialect, number_from(0), record + field->offset);
    }
}

/* An average needs the count of its records, and a floating-point total may hold more digits than its field.
 */
const struct fold_rules *adder_fold_rules(struct arena *arena, const struct sum_plan *plan)
{
    const struct adder adder = adder_make(arena, plan);
    for (size_t i = 0; i < adder.count; i++)
        if (adder.addends[i].family == FAMILY_FLOAT || adder.addends[i].family == FAMILY_IEEE ||
            adder.addends[i].aggregate == AGGREGATE_AVG)
            return NULL;
    if (adder.count == 0 || plan->summary->discards || plan->summary->picks)
        return NULL;
    struct adder_fold *fold = NEW(arena, struct adder_fold);
    *fold = (struct adder_fold){
        .rules = { .size = adder.count * sizeof(union sum),
                   .load = load_values,
                   .add = add_values,
                   .store = store_totals,
                   .store_partial = store_partial_totals,
                   .clear = clear_totals },
        .adder = adder,
        .quiet = adder,
        .dialect = *plan->dialect,
        .shortest = plan->reach.end,
    };
    fold->dialect.flags = &fold->flags;
    fold->quiet.dialect = &fold->dialect;
    return &fold->rules;
}

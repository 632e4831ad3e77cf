/* test.c - searches, bit masks and class tests.  comparison.c has the comparisons. */
#include "config.h"

#include "record/test.h"

#include "field/collator.h"
#include "field/decimal.h"

static uint64_t run_each(const struct test *test, const struct record *records, uint64_t wanted)
{
    uint64_t passed = 0;
    for (; wanted; wanted &= wanted - 1) {
        const int index = __builtin_ctzll(wanted);
        passed |= (uint64_t)((test->outcome(test, records[index]) & test->outcomes) != 0) << index;
    }
    return passed;
}

static enum outcome truth(bool holds)
{
    return holds ? OUTCOME_EQUAL : OUTCOME_ABOVE;
}

static ALWAYS_INLINE const uint8_t *field_bytes(const struct test *test, struct record record,
                                                uint8_t *padded)
{
    return record_bytes(record, test->left.field.offset, test->left.field.length, test->pad, padded);
}

/* The shorter of the two is looked for in the longer. */
static enum outcome substring(const struct test *test, struct record record)
{
    uint8_t padded[MAX_POSITION];
    const struct span field = { field_bytes(test, record, padded), test->left.field.length },
                      constant = test->constant;
    return truth(field.length >= constant.length
                     ? memmem(field.data, field.length, constant.data, constant.length)
                     : memmem(constant.data, constant.length, field.data, field.length));
}

static enum outcome masked(const struct test *test, struct record record)
{
    uint8_t padded[MAX_COMPARED];
    const uint8_t *bytes = field_bytes(test, record, padded), *mask = test->constant.data;
    unsigned on = 0, off = 0;
    for (size_t i = 0; i < test->left.field.length; i++) {
        on |= bytes[i] & mask[i];
        off |= ~bytes[i] & mask[i];
    }
    return !on ? OUTCOME_BELOW : off ? OUTCOME_EQUAL : OUTCOME_ABOVE;
}

static enum outcome numeric(const struct test *test, struct record record)
{
    uint8_t padded[MAX_COMPARED];
    return truth(decimal_is_numeric(&test->left.field, test->dialect, field_bytes(test, record, padded)));
}

static enum outcome in_set(const struct test *test, struct record record)
{
    uint8_t padded[MAX_COMPARED];
    const uint8_t *bytes = field_bytes(test, record, padded);
    size_t at = 0;
    while (at < test->left.field.length && in_character_set(test->set, test->dialect->charset, bytes[at]))
        at++;
    return truth(at == test->left.field.length);
}

/* Tests &MULTIINDD, which is blank without MULTIIN.  A record that came from no input was inserted by an
 * exit. */
static enum outcome by_input(const struct test *test, struct record record)
{
    static const struct input_number blank = { { 0x40, 0x40 } }, inserted = { { 0xC5, 0xE7 } }; /* EX */
    const uint64_t origin = record_origin(record);
    const struct input_number *number = !test->input_numbers ? &blank
                                        : origin == 0        ? &inserted
                                                             : &test->input_numbers[origin_dataset(origin)];
    return outcome_of(memcmp(number->characters, test->constant.data, sizeof number->characters));
}

static bool compile_input(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct charset *charset = scope->dialect->charset;
    const size_t length = sizeof(struct input_number);
    uint8_t *constant = constant_fit(scope->arena, cond->constant.bytes, length, charset->blank);
    translate(constant, constant, length, charset->to_ebcdic);
    test->constant = (struct span){ constant, length };
    test->input_numbers = scope->input_numbers;
    test->outcome = by_input;
    return true;
}

static bool compile_search(struct test *test, const struct scope *scope, const struct cond *cond)
{
    if (cond->field.format->family != FAMILY_SUBSTRING)
        return comparison_refuse(scope, cond, "A regular expression needs the format SS.");
    if (!(cond->constant.kind & CONSTANT_STRING) ||
        (cond->outcomes != OUTCOME_EQUAL && cond->outcomes != OUTCOME_UNEQUAL))
        return comparison_refuse(scope, cond, "SS takes EQ, NE or RE, and C'text' or X'hex'.");
    test->constant = cond->constant.bytes;
    test->outcome = substring;
    return cond->kind != COND_REGEX || (test->regex = regex_compile(scope, cond));
}

/* What a short record lacks is zeros, which do not collate.  The right side is a field, or else the constant.
 */
static enum outcome collated(const struct test *test, struct record record)
{
    uint8_t padded[2][MAX_UNICODE_FIELD];
    const struct field *a = &test->left.field, *b = &test->right.field;
    const struct span left = { record_bytes(record, a->offset, a->length, 0, padded[0]), a->length };
    const struct span right =
        b->length == 0 ? test->constant
                       : (struct span){ record_bytes(record, b->offset, b->length, 0, padded[1]), b->length };
    return outcome_of(collator_compare(test->dialect->collator, a->format, left, b->format, right));
}

static bool compile_unicode(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct format *format = cond->field.format;
    const struct constant *constant = &cond->constant;
    const bool is_text = constant->kind == CONSTANT_UNICODE;
    if (cond->kind == COND_FIELD
            ? cond->other.format != format
            : cond->kind != COND_CONSTANT || !(is_text || (constant->kind == CONSTANT_HEX &&
                                                           constant->bytes.length % format->code_unit == 0)))
        return comparison_refuse(
            scope, cond,
            "Compare it with a field of its own format, with U'text', or with whole characters as X'hex'.");
    test->right.field = cond->kind == COND_FIELD
                            ? cond->other
                            : (struct field){ .format = is_text ? format_find("UTF8") : format };
    test->constant = constant->bytes;
    test->outcome = collated;
    return collator_open(scope->dialect->collator, &cond->field, scope->diag) &&
           collator_open(scope->dialect->collator, &test->right.field, scope->diag);
}

static bool compile_mask(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct constant *mask = &cond->constant;
    if (cond->field.format->family != FAMILY_BINARY || !(mask->kind & (CONSTANT_HEX | CONSTANT_BITS)))
        return comparison_refuse(scope, cond, "A bit test needs a BI field and a mask, X'hex' or B'bits'.");
    if (mask->kind == CONSTANT_BITS && !all_bytes_are(mask->tested, mask->bytes.length, 0xFF))
        return diag_at(scope->diag, mask->place, ICE113A, "COMPARISON FIELD ERROR - a mask has no dots");
    test->constant.data = constant_fit(scope->arena, mask->bytes, cond->field.length, 0);
    test->outcome = masked;
    return true;
}

static bool compile_class(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct format *format = cond->field.format;
    const bool decimal = format->family == FAMILY_DECIMAL;
    const bool suits =
        cond->kind == COND_SET ? format->family == FAMILY_BINARY : decimal || format_is(format, "FS");
    if (!suits || (cond->outcomes != OUTCOME_EQUAL && cond->outcomes != OUTCOME_UNEQUAL))
        return comparison_refuse(
            scope, cond,
            "NUM goes with FS, ZD and PD, and UC, LC, MC, UN, LN and MN with BI; all take EQ or NE.");
    test->set = cond->set;
    test->outcome = decimal ? numeric : in_set;
    return true;
}

static bool check_field(const struct scope *scope, const struct cond *cond, const struct field *field)
{
    const struct lengths lengths =
        cond->kind == COND_NUMERIC ? (struct lengths){ 1, MAX_COMPARED } : field->format->in_condition;
    if (field->format->in_condition.most == 0)
        return diag_at(scope->diag, field->place, ICE114A,
                       "INVALID COMPARISON - %s fields cannot be compared", field->format->name);
    if (!lengths_allow(lengths, field->length))
        return diag_at(scope->diag, field->place, ICE221A,
                       "INVALID FIELD OR CONSTANT IN %s CONDITION - a %s field has %u %s %u bytes here",
                       scope->statement, field->format->name, lengths.least, lengths_link(lengths),
                       lengths.most);
    return scope_check_field(scope, field);
}

bool test_compile(struct test *test, const struct scope *scope, const struct cond *cond)
{
    *test = (struct test){ run_each, .outcomes = cond->outcomes, scope->dialect, scope->pad,
                           .left.field = cond->field };
    if (cond->kind == COND_INPUT)
        return compile_input(test, scope, cond);
    if (!check_field(scope, cond, &cond->field) ||
        (cond->kind == COND_FIELD && !check_field(scope, cond, &cond->other)))
        return false;
    if (cond->field.format->code_unit)
        return compile_unicode(test, scope, cond);
    if (cond->kind == COND_NUMERIC || cond->kind == COND_SET)
        return compile_class(test, scope, cond);
    if (cond->kind == COND_MASK)
        return compile_mask(test, scope, cond);
    if (cond->kind == COND_REGEX ||
        (cond->kind == COND_CONSTANT && cond->field.format->family == FAMILY_SUBSTRING))
        return compile_search(test, scope, cond);
    return comparison_compile(test, scope, cond);
}

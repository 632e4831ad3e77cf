/* comparison.c - a field against a constant or another field.
 *
 * Both sides become keys of one length, as a sort would make them, so there is one comparison for all formats
 * and a bad digit never stops it.  A constant is fitted to its field, never the field to the constant. */
#include "config.h"

#include "field/decimal.h"
#include "field/native.h"
#include "record/contents.h"
#include "record/test.h"

/* The constants that each family takes. */
static const unsigned constants_for[FAMILY_YEAR + 1] = {
    [FAMILY_CHARACTER] = CONSTANT_STRING,
    [FAMILY_ALTERNATE] = CONSTANT_STRING,
    [FAMILY_ASCII_ORDER] = CONSTANT_STRING,
    [FAMILY_BINARY] = CONSTANT_STRING | CONSTANT_BITS | CONSTANT_DECIMAL,
    [FAMILY_SIGNED_BINARY] = CONSTANT_DECIMAL,
    [FAMILY_IEEE] = CONSTANT_DECIMAL,
    [FAMILY_DECIMAL] = CONSTANT_DECIMAL,
    [FAMILY_SEPARATE_SIGN] = CONSTANT_DECIMAL,
    [FAMILY_OVERPUNCH] = CONSTANT_DECIMAL,
    [FAMILY_ASCII_SIGN] = CONSTANT_DECIMAL,
    [FAMILY_PD0] = CONSTANT_HEX,
    [FAMILY_YEAR] = CONSTANT_YEAR,
};

/* Collates each byte of KEY by what the copybook says it holds.  The fill past the field's end counts as
 * characters. */
static void collate_by_contents(const struct test *test, const struct comparand *side, uint8_t *key)
{
    for (size_t i = 0; i < test->length; i++) {
        const uint8_t content = i < side->field.length ? side->contents[i] : CONTENT_TEXT;
        if (content == CONTENT_TEXT || content == CONTENT_SIGN)
            key[i] = content_collation(content, test->dialect)[key[i]];
    }
}

static void make_key(const struct test *test, const struct comparand *side, struct record record,
                     uint8_t *key)
{
    const struct field *field = &side->field;
    uint8_t padded[MAX_COMPARED];
    const uint8_t *bytes = record_bytes(record, field->offset, field->length, test->pad, padded);
    if (!side->as_characters) {
        field->format->codec->key(field, test->dialect, bytes, key, test->length);
        return;
    }
    copy_short(key, bytes, field->length);
    memset(key + field->length, side->fill, test->length - field->length);
    if (side->contents)
        collate_by_contents(test, side, key);
    else if (side->collation)
        translate(key, key, test->length, side->collation);
}

static enum outcome against_field(const struct test *test, struct record record)
{
    uint8_t left[MAX_COMPARED], right[MAX_COMPARED];
    make_key(test, &test->left, record, left);
    make_key(test, &test->right, record, right);
    return outcome_of(memcmp(left, right, test->length));
}

static enum outcome against_constant(const struct test *test, struct record record)
{
    uint8_t key[MAX_COMPARED];
    make_key(test, &test->left, record, key);
    for (size_t i = 0; test->tested && i < test->length; i++)
        key[i] &= test->tested[i];
    return outcome_of(memcmp(key, test->constant.data, test->length));
}

static bool passes_slowly(const struct test *test, struct record record)
{
    return against_constant(test, record) & test->outcomes &&
           (!test->also || passes_slowly(test->also, record));
}

/* The commonest test by far: plain bytes against a constant.  Their first eight nearly always decide it, and
 * as one number any of the six operators is a test of whether that lies in a range. */
static ALWAYS_INLINE bool lies_inside(const struct test *test, struct window window, struct record record)
{
    if (UNLIKELY(record_length(record) < window.offset + 8))
        return passes_slowly(test, record) != window.outside;
    const uint64_t head = load_be64(record.data + window.offset) & window.mask;
    if (UNLIKELY(head == window.undecided))
        return passes_slowly(test, record) != window.outside;
    return head - window.least <= window.span;
}

static uint64_t run_plain_bytes(const struct test *test, const struct record *records, uint64_t wanted)
{
    const struct window window = test->window;
    uint64_t inside = 0;
    if (wanted == UINT64_MAX) {
#pragma GCC unroll 8
        for (int index = 63; index >= 0; index--)
            inside = 2 * inside + lies_inside(test, window, records[index]);
    } else {
        for (uint64_t rest = wanted; rest; rest &= rest - 1)
            inside |= (rest & -rest) * lies_inside(test, window, records[__builtin_ctzll(rest)]);
    }
    return window.outside ? wanted & ~inside : inside;
}

/* Places the window so that it ends where a short field does.  Its eight bytes then lie within the record
 * even if the field is at the record's end. */
static void plan_plain_bytes(struct test *test)
{
    const size_t length = size_min(test->length, 8), end = test->left.field.offset + length;
    const unsigned shift = 8 * (unsigned)size_less(8, end), outcomes = test->outcomes;
    const uint64_t constant = load_be(test->constant.data, length) << shift;
    const bool outside = !(outcomes & OUTCOME_EQUAL);
    const unsigned inside = outside ? ~outcomes : outcomes;
    const uint64_t least = inside & OUTCOME_BELOW ? 0 : constant,
                   most = inside & OUTCOME_ABOVE ? UINT64_MAX : constant;
    const uint64_t mask = UINT64_MAX >> 8 * (8 - length) << shift;
    test->window = (struct window){ .offset = size_less(end, 8),
                                    .mask = mask,
                                    .least = least,
                                    .span = most - least,
                                    .outside = outside,
                                    .undecided = test->length >= 8 ? constant : ~mask };
    test->run = run_plain_bytes;
}

/* Gives the numbers that satisfy WINDOW as one range from *LEAST to *MOST.  False if they are not one
 * range. */
static bool range_of(struct window window, uint64_t *least, uint64_t *most)
{
    const uint64_t end = window.least + window.span;
    *least = !window.outside ? window.least : window.least == 0 ? end + 1 : 0;
    *most = !window.outside ? end : window.least == 0 ? UINT64_MAX : window.least - 1;
    return !window.outside || (window.least == 0) != (end == UINT64_MAX);
}

bool comparison_absorb(struct test *test, const struct test *other)
{
    uint64_t least, most, other_least, other_most;
    if (test->run != run_plain_bytes || other->run != run_plain_bytes || test->also || test->length >= 8 ||
        test->window.offset != other->window.offset || test->window.mask != other->window.mask ||
        !range_of(test->window, &least, &most) || !range_of(other->window, &other_least, &other_most) ||
        size_max(least, other_least) > size_min(most, other_most))
        return false;
    test->window.least = size_max(least, other_least);
    test->window.span = size_min(most, other_most) - test->window.least;
    test->window.outside = false;
    test->also = other;
    return true;
}

bool comparison_is_plain(const struct test *test)
{
    return test->run == run_plain_bytes;
}

const uint8_t *comparison_key(const struct test *test, struct record record, uint8_t *scratch)
{
    if (comparison_is_plain(test))
        return record_bytes(record, test->left.field.offset, test->length, test->pad, scratch);
    make_key(test, &test->left, record, scratch);
    return scratch;
}

bool comparison_shares_key(const struct test *test, const struct test *other)
{
    const struct comparand *a = &test->left, *b = &other->left;
    if (test->outcome != against_constant || test->tested || test->run != other->run ||
        test->pad != other->pad || a->field.offset != b->field.offset || a->field.length != b->field.length)
        return false;
    return comparison_is_plain(test) ||
           (a->field.format == b->field.format && a->as_characters == b->as_characters &&
            a->collation == b->collation &&
            (a->contents && b->contents ? memcmp(a->contents, b->contents, a->field.length) == 0
                                        : a->contents == b->contents));
}

bool comparison_refuse(const struct scope *scope, const struct cond *cond, const char *advice)
{
    diag_at(scope->diag, cond->place, ICE114A, "INVALID COMPARISON - a %s field cannot be tested in this way",
            cond->field.format->name);
    return diag_advise(scope->diag, "%s", advice);
}

static bool out_of_limits(const struct scope *scope, struct place place, const char *reason)
{
    return diag_at(scope->diag, place, ICE221A, "INVALID FIELD OR CONSTANT IN %s CONDITION - %s",
                   scope->statement, reason);
}

static struct comparand characters(const struct field *field, const struct format *format,
                                   const struct dialect *dialect)
{
    const uint8_t fill = field->format->family == FAMILY_BINARY ? 0 : dialect->charset->blank;
    return (struct comparand){ *field, true, format_collation(format, dialect), .fill = fill };
}

bool comparison_orders(const struct test *test)
{
    return test->outcomes != OUTCOME_EQUAL && test->outcomes != OUTCOME_UNEQUAL;
}

static bool map_side(const struct test *test, const struct scope *scope, struct comparand *side)
{
    return !comparison_orders(test) || !contents_apply(scope, &side->field) ||
           (side->contents = contents_of(scope, &side->field));
}

static bool compile_fields(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct field *a = &cond->field, *b = &cond->other;
    const enum family first = a->format->family, second = b->format->family;
    const bool mixed = (first == FAMILY_BINARY && second == FAMILY_CHARACTER) ||
                       (first == FAMILY_CHARACTER && second == FAMILY_BINARY);
    if ((first != second && !mixed) || first == FAMILY_SUBSTRING)
        return comparison_refuse(scope, cond,
                                 "Only like formats compare: CH with BI, ZD with PD, and FS, UFF, SFF, "
                                 "CSL and CST with each other.");
    if (first == FAMILY_YEAR && year_other_digits(a) != year_other_digits(b))
        return out_of_limits(scope, cond->place, "the two dates have different numbers of digits");
    test->outcome = against_field;
    if (mixed || !a->format->codec ||
        (first == FAMILY_BINARY && (scope->format.text || scope->format.contents) && a->length == b->length &&
         (!scope->format.variable || size_min(a->offset, b->offset) >= RDW_LENGTH))) {
        const struct format *format = first == FAMILY_BINARY ? a->format : b->format;
        test->left = characters(a, format, scope->dialect);
        test->right = characters(b, format, scope->dialect);
        test->length = size_max(a->length, b->length);
        return map_side(test, scope, &test->left) && map_side(test, scope, &test->right);
    }
    test->right.field = *b;
    test->length = size_max(a->format->codec->key_length(a), b->format->codec->key_length(b));
    return true;
}

/* Under ALTSEQ and for AC, a hex constant is taken to be ranks already.  Under --collate it is bytes of the
 * data, and is collated as they are. */
static bool compile_string(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct dialect *dialect = scope->dialect;
    const struct constant *constant = &cond->constant;
    const bool is_text = constant->kind == CONSTANT_CHARACTERS;
    struct comparand *left = &test->left;
    *left = characters(&cond->field, cond->field.format, dialect);
    const bool only_collates = left->collation == dialect->charset->ebcdic_ranks;
    if (!map_side(test, scope, left))
        return false;
    if (only_collates && !left->contents &&
        (!comparison_orders(test) || (!is_text && cond->field.format->family == FAMILY_BINARY)))
        left->collation = NULL;

    test->length = cond->field.length;
    uint8_t *key =
        constant_fit(scope->arena, constant->bytes, test->length, is_text ? dialect->charset->blank : 0);
    if (left->contents && !is_text)
        collate_by_contents(test, left, key);
    else if (left->collation && (is_text || only_collates))
        translate(key, key, test->length, left->collation);
    else if (left->collation == dialect->alternate && dialect->collate_ebcdic)
        translate(key, key, test->length, dialect->charset->ebcdic_ranks);
    test->constant = (struct span){ key, test->length };
    if (constant->kind == CONSTANT_BITS)
        test->tested = constant_fit(scope->arena, (struct span){ constant->tested, constant->bytes.length },
                                    test->length, 0xFF);
    else if (!left->collation)
        plan_plain_bytes(test);
    return true;
}

static bool binary_constant(const struct scope *scope, const struct cond *cond, uint8_t *key, size_t length)
{
    const struct constant *constant = &cond->constant;
    const bool is_signed = cond->field.format->family == FAMILY_SIGNED_BINARY;
    const int128 value = number_value(constant->number);
    if (constant->bytes.length > MAX_DIGITS || value < (is_signed ? INT64_MIN : 0) ||
        value > (is_signed ? (int128)INT64_MAX : (int128)UINT64_MAX))
        return out_of_limits(scope, constant->place,
                             is_signed ? "FI takes -2^63 to 2^63-1" : "BI takes 0 to 2^64-1");
    store_be(key, length, (uint64_t)value);
    if (value < 0)
        memset(key, 0xFF, size_less(length, 8));
    key[0] ^= is_signed ? 0x80 : 0;
    return true;
}

static bool year_constant(const struct scope *scope, const struct cond *cond, uint8_t *key)
{
    const struct date_digits *date = &cond->constant.date;
    if (date->count == 0 && !cond->field.format->date.indicators)
        return comparison_refuse(scope, cond, "Y'LOW', Y'BLANKS' and Y'HIGH' go only with Y2T, Y2W and Y2S.");
    if (date->count > 0 && date->count - date->year_digits != year_other_digits(&cond->field))
        return out_of_limits(scope, cond->place,
                             "the field and the constant have different numbers of digits");
    year_key(date, scope->dialect, key);
    return true;
}

static bool compile_value(struct test *test, const struct scope *scope, const struct cond *cond)
{
    const struct field *field = &cond->field;
    const struct codec *codec = field->format->codec;
    test->length = codec->key_length(field);
    uint8_t *key = constant_fit(scope->arena, cond->constant.bytes, test->length, 0);
    test->constant = (struct span){ key, test->length };
    switch (field->format->family) {
    case FAMILY_PD0:
        return true;
    case FAMILY_IEEE:
        ieee_key((double)number_value(cond->constant.number), key);
        return true;
    case FAMILY_YEAR:
        return year_constant(scope, cond, key);
    case FAMILY_BINARY:
        if (!binary_constant(scope, cond, key, test->length))
            return false;
        plan_plain_bytes(test);
        return true;
    case FAMILY_SIGNED_BINARY:
        return binary_constant(scope, cond, key, test->length);
    default:
        break;
    }
    const struct span digits = cond->constant.bytes;
    const size_t cut = size_less(digits.length, codec->digits(field));
    decimal_key(scope->dialect, (struct span){ digits.data + cut, digits.length - cut },
                cond->constant.number.negative, key, test->length);
    return true;
}

bool comparison_compile(struct test *test, const struct scope *scope, const struct cond *cond)
{
    if (cond->kind == COND_FIELD)
        return compile_fields(test, scope, cond);
    const enum family family = cond->field.format->family;
    const enum constant_kind kind = cond->constant.kind;
    if (!(constants_for[family] & kind))
        return comparison_refuse(scope, cond,
                                 constants_for[family] == CONSTANT_DECIMAL
                                     ? "Write a number without quotes, or compare the field as CH."
                                 : family == FAMILY_YEAR ? "Write a date as Y'yymmdd'."
                                 : family == FAMILY_PD0
                                     ? "Write its digits as X'1234'."
                                     : "Write C'text' or X'hex', or give the field a numeric format.");
    if (kind == CONSTANT_BITS && comparison_orders(test))
        return comparison_refuse(scope, cond, "A bit constant takes only EQ and NE.");
    test->outcome = against_constant;
    if (family == FAMILY_PD0 || (kind & (CONSTANT_DECIMAL | CONSTANT_YEAR)))
        return compile_value(test, scope, cond);
    return compile_string(test, scope, cond);
}

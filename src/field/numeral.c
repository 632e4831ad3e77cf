/* numeral.c - numbers written in characters: free form, or with a floating, separate or leading sign.
 * These are rare as keys, so one codec serves them all, guided by the style in their rows. */
#include "config.h"

#include "field/codecs.h"
#include "field/decimal.h"

#define LONGEST_NUMERAL 256

struct numeral {
    uint8_t digits[LONGEST_NUMERAL];
    size_t count;
    bool negative;
};

/* AUF and ASF hold ASCII whatever the rest of the record does. */
static void scan_free_form(const struct field *field, const struct charset *charset, const uint8_t *bytes,
                           struct numeral *numeral)
{
    const enum numeral_style style = field->format->numeral;
    for (size_t i = 0; i < field->length; i++) {
        const uint8_t character = style & NUMERAL_ASCII ? bytes[i] : charset->to_latin1[bytes[i]];
        if (character >= '0' && character <= '9')
            numeral->digits[numeral->count++] = (uint8_t)(character - '0');
        numeral->negative |= (style & NUMERAL_SIGN_ANYWHERE) && (character == '-' || character == ')');
    }
}

static void scan_floating_sign(const struct field *field, const struct charset *charset, const uint8_t *bytes,
                               struct numeral *numeral)
{
    size_t first = field->length;
    while (first > 0 && (uint8_t)(charset->to_latin1[bytes[first - 1]] - '0') <= 9)
        first--;
    numeral->negative = first > 0 && charset->to_latin1[bytes[first - 1]] == '-';
    for (size_t i = first; i < field->length; i++)
        numeral->digits[numeral->count++] = bytes[i] & 0xF;
}

/* IBM calls ASL and AST both ASCII data and EBCDIC data, so they take the minus of either. */
static void scan_fixed_sign(const struct field *field, const struct dialect *dialect, const uint8_t *bytes,
                            struct numeral *numeral)
{
    const enum numeral_style style = field->format->numeral;
    const size_t sign = style & NUMERAL_SIGN_LAST ? field->length - 1 : 0;
    numeral->negative =
        dialect->charset->to_latin1[bytes[sign]] == '-' || ((style & NUMERAL_ASCII) && bytes[sign] == '-');
    if (style & NUMERAL_OVERPUNCH) {
        const unsigned first = signed_digit(dialect, bytes[sign]);
        numeral->negative = nibble_is_minus(first >> 4);
        numeral->digits[numeral->count++] = first & 0xF;
    }
    for (size_t i = 0; i < field->length; i++)
        if (i != sign)
            numeral->digits[numeral->count++] = dialect->charset->to_ebcdic[bytes[i]] & 0xF;
}

static void scan(const struct field *field, const struct dialect *dialect, const uint8_t *bytes,
                 struct numeral *numeral)
{
    numeral->count = 0;
    numeral->negative = false;
    if (field->format->numeral & NUMERAL_FREE_FORM)
        scan_free_form(field, dialect->charset, bytes, numeral);
    else if (field->format->numeral & NUMERAL_SIGN_FLOATS)
        scan_floating_sign(field, dialect->charset, bytes, numeral);
    else
        scan_fixed_sign(field, dialect, bytes, numeral);
}

static size_t numeral_digits(const struct field *field)
{
    const enum numeral_style style = field->format->numeral;
    const bool separate = (style & (NUMERAL_SIGN_FIRST | NUMERAL_SIGN_LAST)) && !(style & NUMERAL_OVERPUNCH);
    return field->length - separate;
}

static void numeral_key(const struct field *field, const struct dialect *dialect, const uint8_t *bytes,
                        uint8_t *key, size_t length)
{
    struct numeral numeral;
    scan(field, dialect, bytes, &numeral);
    decimal_key(dialect, (struct span){ numeral.digits, numeral.count }, numeral.negative, key, length);
}

static bool numeral_read(const struct field *field, const struct dialect *dialect, const uint8_t *bytes,
                         struct number *number)
{
    struct numeral numeral;
    scan(field, dialect, bytes, &numeral);
    uint128 magnitude = 0;
    for (size_t i = size_less(numeral.count, MAX_DIGITS); i < numeral.count; i++)
        magnitude = magnitude * 10 + numeral.digits[i];
    *number = signed_number(dialect, magnitude, numeral.negative);
    return true;
}

/* Unlike a free-form field, such a field can have a bad digit or sign. */
static bool fixed_sign_read(const struct field *field, const struct dialect *dialect, const uint8_t *bytes,
                            struct number *number)
{
    struct numeral numeral;
    scan(field, dialect, bytes, &numeral);
    const size_t at = field->format->numeral & NUMERAL_SIGN_LAST ? field->length - 1 : 0;
    const uint8_t sign = dialect->charset->to_latin1[bytes[at]];
    bool valid = (field->format->numeral & NUMERAL_OVERPUNCH) ? signed_digit(dialect, bytes[at]) >= 0xA0
                                                              : sign == '+' || sign == '-' || sign == ' ';
    for (size_t i = 0; i < numeral.count; i++)
        valid &= numeral.digits[i] <= 9;
    return numeral_read(field, dialect, bytes, number) && valid;
}

static void fixed_sign_write(const struct field *field, const struct dialect *dialect, struct number number,
                             uint8_t *bytes)
{
    const enum numeral_style style = field->format->numeral;
    const size_t count = numeral_digits(field);
    uint8_t *digits = style & NUMERAL_SIGN_LAST ? bytes : bytes + field->length - count;
    number_digits(number.magnitude, digits, count);
    const struct number first = { digits[0], number.negative };
    for (size_t i = 0; i < count; i++)
        digits[i] = dialect_byte(dialect, (char)('0' + digits[i]));
    if (style & NUMERAL_OVERPUNCH)
        codec_zoned_c.write(&(struct field){ .length = 1 }, dialect, first, bytes);
    else
        bytes[style & NUMERAL_SIGN_LAST ? count : 0] = dialect_byte(dialect, number.negative ? '-' : '+');
}

static void floating_sign_write(const struct field *field, const struct dialect *dialect,
                                struct number number, uint8_t *bytes)
{
    size_t first = field->length;
    do
        bytes[--first] = dialect_byte(dialect, (char)('0' + number.magnitude % 10));
    while ((number.magnitude /= 10) > 0 && first > 0);
    memset(bytes, dialect->charset->blank, first);
    if (number.negative && first > 0)
        bytes[first - 1] = dialect_byte(dialect, '-');
}

static size_t floating_sign_length(size_t digits)
{
    return digits + 1;
}

const struct codec codec_numeral = {
    .digits = numeral_digits, .key_length = decimal_key_length, .key = numeral_key, .read = numeral_read
};
const struct codec codec_fixed_sign = { .digits = numeral_digits,
                                        .key_length = decimal_key_length,
                                        .key = numeral_key,
                                        .read = fixed_sign_read,
                                        .write = fixed_sign_write };
const struct codec codec_floating_sign = { .digits = numeral_digits,
                                           .key_length = decimal_key_length,
                                           .key = numeral_key,
                                           .read = numeral_read,
                                           .write = floating_sign_write,
                                           .length_for = floating_sign_length };

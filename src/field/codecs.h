/* codecs.h - the codecs that the table of formats names. */
#ifndef SORTSTEP_FIELD_CODECS_H
#define SORTSTEP_FIELD_CODECS_H

#include "field/format.h"

/* decimal.c */
extern const struct codec codec_zoned, codec_zoned_c, codec_packed, codec_packed_f, codec_pd0, codec_signless;
/* numeral.c */
extern const struct codec codec_numeral, codec_fixed_sign, codec_floating_sign;
/* binary.c */
extern const struct codec codec_unsigned, codec_signed, codec_float;
size_t binary_length(size_t digits);
size_t float_digits(const struct field *field);
/* native.c */
extern const struct codec codec_native, codec_ieee;
/* collator.c */
extern const struct codec codec_unicode;
/* stamp.c */
extern const struct codec codec_smf_date, codec_smf_time, codec_tod, codec_extended_tod;
/* year.c */
extern const struct codec codec_year;

/* A decimal key is a sign byte, then digits in nibbles, aligned on the right. */
size_t decimal_key_length(const struct field *field);

/* Completes a decimal key whose digits are in place.  Negative ones are complemented, to order them. */
static inline void decimal_key_sign(const struct dialect *dialect, bool negative, uint8_t *key, size_t length)
{
    if (negative && !dialect->szero)
        negative = !all_bytes_are(key + 1, length - 1, 0);
    key[0] = 1;
    if (negative) {
        key[0] = 0;
        complement(key + 1, length - 1);
    }
}

static inline struct number signed_number(const struct dialect *dialect, uint128 magnitude, bool negative)
{
    return (struct number){ magnitude, negative && (dialect->szero || magnitude > 0) };
}

/* Of the sign nibbles, 1 3 5 7 9 B and D are minus. */
static inline bool nibble_is_minus(unsigned nibble)
{
    return 0x2AAAU >> nibble & 1;
}

/* The EBCDIC sign and digit of a zoned number's signed byte. */
static inline uint8_t signed_digit(const struct dialect *dialect, uint8_t byte)
{
    if (UNLIKELY(dialect->signed_digit[byte] != dialect->charset->to_ebcdic[byte]))
        flag_raise(&dialect->flags->ascii_sign_read);
    return dialect->signed_digit[byte];
}

#endif

/* number.c - decimal digits of 128-bit values.  A 128-bit division is a library call, which most values are
 * too small to need. */
#include "config.h"

#include "field/number.h"

#include "base/bytes.h"

#define PIECE 100000000 /* eight digits */

uint128 power_of_ten(size_t exponent)
{
    uint128 power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* A byte for each digit of VALUE, the highest first.  Its halves, and then its quarters, are divided at once:
 * 10486 / 2^20 serves for 1/100, and 103 / 2^10 for 1/10. */
static uint64_t eight_digits(uint64_t value)
{
    const uint64_t fours = value / 10000 << 32 | value % 10000;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007F0000007F);
    const uint64_t pairs = hundreds << 16 | (fours - 100 * hundreds);
    const uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000F000F000F000F);
    return tens << 8 | (pairs - 10 * tens);
}

void number_digits(uint128 magnitude, uint8_t *digits, size_t count)
{
    while (count > 0) {
        const bool wide = magnitude > UINT64_MAX;
        const uint64_t piece =
            eight_digits(wide ? (uint64_t)(magnitude % PIECE) : (uint64_t)magnitude % PIECE);
        const size_t taken = size_min(count, sizeof piece);
        magnitude = wide ? magnitude / PIECE : (uint64_t)magnitude / PIECE;
        count -= taken;
        if (taken == sizeof piece)
            memcpy(digits + count, &(uint64_t){ htobe64(piece) }, sizeof piece);
        else
            store_be(digits + count, taken, piece);
    }
}

struct number_text number_text(int128 value)
{
    struct number_text out = { "-" };
    uint8_t digits[sizeof out.text - 2];
    number_digits(number_from(value).magnitude, digits, sizeof digits);
    size_t first = 0;
    while (first + 1 < sizeof digits && digits[first] == 0)
        first++;
    for (char *to = out.text + (value < 0); first < sizeof digits; first++)
        *to++ = (char)('0' + digits[first]);
    return out;
}

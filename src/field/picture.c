/* picture.c - dates and times from their parts. */
#include "config.h"

#include "field/picture.h"

static size_t part_digits(char part)
{
    static const uint8_t digits[128] = { ['4'] = 4, ['Y'] = 2, ['M'] = 2, ['D'] = 2, ['J'] = 3, ['Q'] = 1,
                                         ['h'] = 2, ['i'] = 2, ['m'] = 2, ['s'] = 2, ['c'] = 2, ['u'] = 6 };
    return digits[part & 0x7F];
}

static int32_t part_value(char part, const struct civil *civil)
{
    switch (part) {
    case '4':
    case 'Y':
        return civil->year;
    case 'M':
    case 'Q':
        return civil->month;
    case 'D':
        return civil->day;
    case 'J':
        return civil->day_of_year;
    case 'h':
        return civil->hour;
    case 'i':
        return (civil->hour + 11) % 12 + 1;
    case 'm':
        return civil->minute;
    case 's':
        return civil->second;
    case 'c':
        return civil->microsecond / 10000;
    default:
        return civil->microsecond;
    }
}

struct picture picture_of(const char *parts)
{
    struct picture picture = { .separated = false };
    memcpy(picture.parts, parts, strlen(parts) + 1);
    return picture;
}

size_t picture_digits(const char *parts)
{
    size_t digits = 0;
    for (; *parts; parts++)
        digits += part_digits(*parts);
    return digits;
}

uint64_t picture_value(const char *parts, const struct civil *civil)
{
    uint64_t value = 0;
    for (; *parts; parts++) {
        const uint64_t scale = (uint64_t)power_of_ten(part_digits(*parts));
        value = value * scale + (uint64_t)part_value(*parts, civil) % scale;
    }
    return value;
}

static bool is_packed(const struct picture *picture)
{
    return picture->storage > DATE_ZONED;
}

size_t picture_length(const struct picture *picture)
{
    size_t length = picture_digits(picture->parts);
    if (is_packed(picture))
        return length / 2 + (picture->storage != DATE_NIBBLES);
    for (const char *part = picture->parts; *part; part++)
        length += *part == '/' ? picture->separated : *part == 'p' ? 2 : part_digits(*part) == 0;
    return length;
}

static void write_packed(const struct picture *picture, uint64_t value, uint8_t *out)
{
    const bool has_sign = picture->storage != DATE_NIBBLES;
    uint64_t nibbles = has_sign ? 0xC : 0;
    for (unsigned shift = has_sign ? 4 : 0; value > 0; value /= 10, shift += 4)
        nibbles |= value % 10 << shift;
    store_be(out, picture_length(picture), nibbles);
}

/* Without CIVIL, the digits are all FILL. */
static void write_characters(const struct picture *picture, const struct charset *charset,
                             const struct civil *civil, uint8_t fill, uint8_t *out)
{
    for (const char *part = picture->parts; *part; part++) {
        const size_t digits = part_digits(*part);
        if (digits > 0) {
            int32_t value = civil ? part_value(*part, civil) : 0;
            for (size_t i = digits; i-- > 0; value /= 10)
                out[i] = civil ? charset->from_latin1['0' + value % 10] : fill;
            out += digits;
        } else if (*part == 'p') {
            *out++ = charset->from_latin1[civil && civil->hour >= 12 ? 'p' : 'a'];
            *out++ = charset->from_latin1['m'];
        } else if (*part != '/' || picture->separated) {
            *out++ = *part == '/' ? picture->separator : charset->from_latin1[(uint8_t)*part];
        }
    }
}

void picture_write(const struct picture *picture, const struct charset *charset, const struct civil *civil,
                   uint8_t *out)
{
    if (is_packed(picture))
        write_packed(picture, picture_value(picture->parts, civil), out);
    else
        write_characters(picture, charset, civil, 0, out);
}

bool picture_fill(const struct picture *picture, const struct charset *charset, uint8_t byte, uint8_t *out)
{
    const uint8_t digit = (uint8_t)(charset->to_latin1[byte] - '0');
    if (!is_packed(picture))
        write_characters(picture, charset, NULL, byte, out);
    else if (digit <= 9)
        write_packed(picture, (uint64_t)power_of_ten(picture_digits(picture->parts)) / 9 * digit, out);
    return !is_packed(picture) || digit <= 9;
}

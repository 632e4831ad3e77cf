/* causes.c - each test asks whether one mishap would explain all of a field's change. */
#include "config.h"

#include "compare/causes.h"

#include <ctype.h>

#define LONGEST_STAMP 32

/* A field as both records have it.  Of a stretch, only the part that differs. */
struct field_change {
    const struct record_change *change;
    const struct compared_field *item;
    struct byte_range extent;
};

static const struct charset *charset_of(const struct field_change *c, enum side_name side)
{
    return &c->change->terms->sides[side].setup->charset;
}

/* -1 past the record's end. */
static int byte_at(const struct field_change *c, enum side_name side, size_t at)
{
    return at < c->change->data[side].length ? c->change->data[side].data[at] : -1;
}

static int character_at(const struct field_change *c, enum side_name side, size_t at)
{
    return byte_at(c, side, at) < 0 ? -1 : (int)charset_of(c, side)->unicode[byte_at(c, side, at)];
}

typedef bool byte_test(const struct field_change *c, size_t at);

static bool explains_each_byte(const struct field_change *c, byte_test *test)
{
    for (size_t at = c->extent.offset; at < c->extent.offset + c->extent.length; at++)
        if (change_touches_byte(c->change, c->item, at) && !test(c, at))
            return false;
    return true;
}

static bool is_filling(const struct field_change *c, enum side_name side, size_t at)
{
    return character_at(c, side, at) == ' ' || byte_at(c, side, at) <= 0;
}

static bool both_fill(const struct field_change *c, size_t at)
{
    return is_filling(c, SIDE_OLD, at) && is_filling(c, SIDE_NEW, at);
}

static bool is_same_byte(const struct field_change *c, size_t at)
{
    return byte_at(c, SIDE_OLD, at) == byte_at(c, SIDE_NEW, at);
}

static bool is_same_character(const struct field_change *c, size_t at)
{
    return character_at(c, SIDE_OLD, at) == character_at(c, SIDE_NEW, at);
}

/* As a zoned digit and its sign: 0xC1 for plus one.  -1 if it is none. */
static int signed_digit_at(const struct field_change *c, enum side_name side, size_t at)
{
    const int byte = byte_at(c, side, at);
    const int code = byte < 0 ? 0 : c->change->terms->sides[side].task->dialect.signed_digit[byte];
    return (code & 0xF) > 9                       ? -1
           : code >> 4 == 0xD || code >> 4 == 0xC ? code
           : code >> 4 == 0xF                     ? code - 0x30
                                                  : -1;
}

/* In text that no layout describes: 12J against 12q. */
static bool is_respelled_digit(const struct field_change *c, size_t at)
{
    return at > 0 && character_at(c, SIDE_OLD, at - 1) >= '0' && character_at(c, SIDE_OLD, at - 1) <= '9' &&
           signed_digit_at(c, SIDE_OLD, at) >= 0 &&
           signed_digit_at(c, SIDE_OLD, at) == signed_digit_at(c, SIDE_NEW, at);
}

static bool differs_in_sign(const struct field_change *c)
{
    struct number numbers[SIDES];
    if (c->item->storage == STORAGE_TEXT)
        return explains_each_byte(c, is_respelled_digit);
    for (size_t side = 0; side < SIDES; side++)
        if (!compared_field_read(&c->change->terms->sides[side], c->item, c->change->data[side],
                                 &numbers[side]))
            return false;
    return numbers[SIDE_OLD].magnitude == numbers[SIDE_NEW].magnitude;
}

/* Beyond ASCII, or one of those that the EBCDIC code pages put in different places. */
static bool is_national(int character)
{
    return character >= 0xA0 || (character > 0 && character < 0x80 && strchr("!#$@[\\]^`{|}~", character));
}

static bool either_is_national(const struct field_change *c, size_t at)
{
    const int old = character_at(c, SIDE_OLD, at), new = character_at(c, SIDE_NEW, at);
    return old >= 0xA0 || new >= 0xA0 || (is_national(old) && is_national(new));
}

/* Whether the change starts with a national letter that NEW has in UTF-8.  That takes two bytes, and shifts
 * all that follows it. */
static bool starts_with_utf8(const struct field_change *c)
{
    const size_t at = c->extent.offset;
    return character_at(c, SIDE_OLD, at) >= 0xA0 && !charset_of(c, SIDE_NEW)->ebcdic &&
           byte_at(c, SIDE_NEW, at) >= 0xC2 && byte_at(c, SIDE_NEW, at + 1) >> 6 == 2;
}

static bool is_day(unsigned month, unsigned day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

static bool is_year(unsigned year)
{
    return year >= 1970 && year < 2100;
}

/* The digits of the date that TEXT starts with, in any usual order; or 0.  A time may follow. */
static uint32_t read_date(const char *text)
{
    uint32_t value = 0;
    size_t count = 0;
    for (; *text && count < 8; text++)
        if (isdigit((unsigned char)*text) && ++count)
            value = value * 10 + (uint32_t)(*text - '0');
    const unsigned high = value / 10000, middle = value / 100 % 100, low = value % 100;
    const bool is_date =
        count == 8 ? (is_year(high) && is_day(middle, low)) ||
                         (is_year(value % 10000) &&
                          (is_day(high / 100, high % 100) || is_day(high % 100, high / 100)))
        : count == 7 ? is_year(value / 1000) && value % 1000 - 1 < 366
                     : count == 6 && (is_day(middle, low) || is_day(high, middle) || is_day(middle, high));
    return is_date ? value : 0;
}

static bool is_in_stamp(int character)
{
    return character > 0 && character < 0x80 && strchr("0123456789-/.:", character);
}

/* The date that is written around the change, or that the field holds as a number; or 0. */
static uint32_t date_of(const struct field_change *c, enum side_name side)
{
    struct number number;
    if (c->item->storage != STORAGE_TEXT)
        return (!c->item->item || c->item->item->shape.scale == 0) &&
                       compared_field_read(&c->change->terms->sides[side], c->item, c->change->data[side],
                                           &number)
                   ? read_date(number_text(number_value(number)).text)
                   : 0;
    char text[LONGEST_STAMP + 1] = "";
    size_t first = c->extent.offset;
    while (first > c->item->field.offset && c->extent.offset - first < 9 &&
           is_in_stamp(character_at(c, side, first - 1)))
        first--;
    /* Other digits may run into it from the left. */
    for (; first <= c->extent.offset && c->extent.offset + c->extent.length - first <= LONGEST_STAMP;
         first++) {
        size_t length = 0;
        for (; length < LONGEST_STAMP && first + length < field_end(&c->item->field) &&
               is_in_stamp(character_at(c, side, first + length));
             length++)
            text[length] = (char)character_at(c, side, first + length);
        text[length] = '\0';
        const uint32_t date = read_date(text);
        if (date >= 1000000 ||
            (date && (first == c->item->field.offset || !is_in_stamp(character_at(c, side, first - 1)))))
            return date;
    }
    return 0;
}

/* The date of a run changes in the same way in every record, so each pair of dates has to equal the field's
 * first pair. */
static bool differs_in_run_date(struct cause_tally *tally, const struct field_change *c)
{
    const uint32_t dates[SIDES] = { date_of(c, SIDE_OLD), date_of(c, SIDE_NEW) };
    if (!dates[SIDE_OLD] || !dates[SIDE_NEW])
        return false;
    if (!tally->dates[SIDE_OLD])
        memcpy(tally->dates, dates, sizeof dates);
    return memcmp(tally->dates, dates, sizeof dates) == 0;
}

static enum field_cause cause_of(struct cause_tally *tally, const struct field_change *c)
{
    const bool is_text = c->item->storage <= STORAGE_ZONED, translates = !c->change->terms->same_code_page;
    if (explains_each_byte(c, both_fill) && c->item->storage == STORAGE_TEXT)
        return CAUSE_PADDING;
    if (translates && explains_each_byte(c, is_text ? is_same_byte : is_same_character))
        return is_text ? CAUSE_NOT_TRANSLATED : CAUSE_TRANSLATED;
    if (differs_in_sign(c))
        return CAUSE_SIGN;
    if (c->item->storage == STORAGE_TEXT &&
        (starts_with_utf8(c) || explains_each_byte(c, either_is_national)))
        return CAUSE_NATIONAL;
    return differs_in_run_date(tally, c) ? CAUSE_RUN_DATE : CAUSE_UNKNOWN;
}

void causes_examine(struct cause_tally *tally, const struct record_change *change, struct changed_part part)
{
    if (tally->examined == MOST_EXAMINED)
        return;
    tally->examined++;
    tally->counts[cause_of(tally, &(struct field_change){ change, part.item, part.extent })]++;
}

enum field_cause causes_verdict(const struct cause_tally *tally)
{
    enum field_cause cause = CAUSE_PADDING;
    while (cause < CAUSE_UNKNOWN && 2 * tally->counts[cause] <= tally->examined)
        cause++;
    return cause;
}

/* 1 if the two collations order these bytes of the images differently, 0 if alike, and -1 if they are equal.
 */
static int collations_disagree(const struct charset *charset, struct span old, struct span new)
{
    for (size_t i = 0; i < size_min(old.length, new.length); i++)
        if (old.data[i] != new.data[i])
            return (charset->to_ebcdic[old.data[i]] < charset->to_ebcdic[new.data[i]]) !=
                   (charset->to_latin1[old.data[i]] < charset->to_latin1[new.data[i]]);
    return -1;
}

static bool shows_collation(const struct terms *terms, const struct image images[SIDES])
{
    const struct charset *charset = &terms->sides[SIDE_OLD].setup->charset;
    for (const struct compared_field *key = terms->keys.items; key < LIST_END(terms->keys); key++) {
        const int disagree = collations_disagree(charset, compared_field_bytes(key, images[SIDE_OLD].bytes),
                                                 compared_field_bytes(key, images[SIDE_NEW].bytes));
        if (disagree >= 0)
            return disagree && key->storage == STORAGE_TEXT;
    }
    return terms->keys.count == 0 &&
           collations_disagree(charset, images[SIDE_OLD].bytes, images[SIDE_NEW].bytes) > 0;
}

static bool resembles_as_ebcdic(const struct charset *ascii, struct span suspect, struct span other)
{
    size_t as_it_is = 0, translated = 0;
    for (size_t i = 0; i < size_min(suspect.length, other.length); i++) {
        as_it_is += suspect.data[i] == other.data[i];
        translated += ascii->from_ebcdic[suspect.data[i]] == other.data[i];
    }
    return translated > 2 * as_it_is && 4 * translated > size_min(suspect.length, other.length);
}

void causes_examine_neighbours(struct file_hints *hints, const struct terms *terms,
                               const struct image images[SIDES])
{
    const struct charset *charset = &terms->sides[SIDE_OLD].setup->charset;
    hints->collation |= shows_collation(terms, images);
    for (size_t side = 0; hints->examined == 0 && terms->same_code_page && !charset->ebcdic && side < SIDES;
         side++)
        hints->is_ebcdic[side] = resembles_as_ebcdic(charset, images[side].bytes, images[!side].bytes);
    hints->examined++;
}

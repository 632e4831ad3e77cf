/* test_bytes.c - the inline helpers of bytes.h, finder.h, record.h and utf8.h. */
#include "config.h"

#include "base/finder.h"
#include "base/record.h"
#include "base/utf8.h"
#include "unit.h"

TEST(short_copies_move_exactly_their_length)
{
    const uint8_t from[] = "abcdefghijklmnopqrstuvwxyz";
    for (size_t length = 0; length < sizeof from; length++) {
        uint8_t to[sizeof from] = { 0 };
        copy_short(to, from, length);
        ck_assert_mem_eq(to, from, length);
        ck_assert(all_bytes_are(to + length, sizeof to - length, 0));
    }
}

TEST(trimming_stops_at_the_last_other_byte)
{
    uint8_t line[30];
    memset(line, ' ', sizeof line);
    ck_assert_uint_eq(trimmed_length(line, sizeof line, ' '), 0);
    for (size_t at = 0; at < sizeof line; at += 2) {
        line[at] = 'x';
        ck_assert_uint_eq(trimmed_length(line, sizeof line, ' '), at + 1);
    }
}

TEST(a_finder_gives_every_place_of_its_byte)
{
    struct dice dice = { 1 };
    for (size_t length = 0; length < 400; length++) {
        uint8_t *bytes = arena_alloc(arena, length);
        const size_t greatest = (size_t)1 << length % 8;
        for (size_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)(0xFF - dice_between(&dice, 0, greatest));
        struct finder finder = { bytes, bytes + length, 0xFF };
        for (size_t i = 0; i < length; i++)
            if (bytes[i] == 0xFF)
                ck_assert_ptr_eq(finder_next(&finder), bytes + i);
        ck_assert_ptr_null(finder_next(&finder));
    }
}

TEST(numbers_are_stored_big_endian)
{
    uint8_t bytes[10];
    store_be(bytes, sizeof bytes, UINT64_C(0x0102030405060708));
    ck_assert_mem_eq(bytes, "\0\0\1\2\3\4\5\6\7\10", sizeof bytes);
    ck_assert_uint_eq(load_be(bytes + 2, 3), 0x010203);
    rdw_store(bytes, 0x1234);
    ck_assert_mem_eq(bytes, "\x12\x34\0\0", RDW_LENGTH);
}

TEST(a_tag_holds_the_greatest_origin_and_length)
{
    const uint64_t number = (UINT64_C(1) << ORIGIN_NUMBER_BITS) - 1;
    const struct record record =
        record_make(NULL, MAX_RECORD_LENGTH, origin_make(MAX_INPUT_DATASETS - 1, number));
    ck_assert_uint_eq(record_length(record), MAX_RECORD_LENGTH);
    ck_assert_uint_eq(origin_dataset(record_origin(record)), MAX_INPUT_DATASETS - 1);
    ck_assert_uint_eq(origin_number(record_origin(record)), number);
}

TEST(a_field_past_the_end_is_padded)
{
    const struct record record = record_make((const uint8_t *)"ABCD", 4, 0);
    uint8_t scratch[3];
    ck_assert_mem_eq(record_bytes(record, 1, 3, '.', scratch), "BCD", 3);
    ck_assert_mem_eq(record_bytes(record, 3, 3, '.', scratch), "D..", 3);
    ck_assert_mem_eq(record_bytes(record, 9, 3, '.', scratch), "...", 3);
}

static const struct {
    const char *text;
    uint32_t first;
    size_t characters;
} texts[] = {
    { "A", 'A', 1 },
    { "\xC3\xA9z", 0xE9, 2 },
    { "\xE2\x82\xAC", 0x20AC, 1 },
    { "\xF0\x9F\x98\x80", 0x1F600, 1 },
    { "\xE9z", UTF8_INVALID, 2 },    /* Latin-1 */
    { "\xE2\x82", UTF8_INVALID, 2 }, /* cut short */
};

TEST_ROWS(utf8_is_read_by_characters, COUNT_OF(texts))
{
    const char *text = texts[row].text;
    ck_assert_uint_eq(utf8_length(text), texts[row].characters);
    ck_assert_uint_eq(utf8_next(&text), texts[row].first);
}

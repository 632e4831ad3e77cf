/* test_key_prefix.c - the levels of prefixes order keys as their bytes do, with PEXT or without. */
#include "config.h"

#include "engine/key_prefix.h"
#include "keys.h"

#define KEYS 200
#define LEAST_INDEX_BITS 8

static struct key_prefix *observed(struct arena *arena, struct key_array keys, bool portable)
{
    struct key_prefix *key_prefix = key_prefix_create(arena, keys.stride, portable);
    key_prefix_observe(key_prefix, keys, KEYS / 2);
    key_prefix_observe(key_prefix, (struct key_array){ key_at(keys, KEYS / 2), keys.stride }, KEYS / 2);
    return key_prefix;
}

static struct key_array sample(struct arena *arena, struct dice *dice, enum shape shape, size_t key_length)
{
    const struct key_spec spec = { shape, KEYS, key_length, key_length + 8, key_length + 8 };
    return keys_of(arena, keys_generate(arena, dice, spec), key_length);
}

static int order_by_levels(const struct key_prefix *key_prefix, size_t levels, unsigned index_bits,
                           size_t first)
{
    uint64_t pair[] = { first, first + 1 };
    for (size_t level = 0; level < levels; level++) {
        key_prefix_load(key_prefix, level, pair, 2);
        if (pair[0] >> index_bits != pair[1] >> index_bits)
            return pair[0] < pair[1] ? -1 : 1;
    }
    return 0;
}

TEST_ROWS(levels_order_as_the_keys_do, SHAPES)
{
    struct dice dice = { row };
    for (size_t key_length = 1; key_length <= 300; key_length += 1 + key_length / 16) {
        const struct key_array keys = sample(arena, &dice, (enum shape)row, key_length);
        const unsigned index_bits = (unsigned)dice_between(&dice, LEAST_INDEX_BITS, 32);
        struct key_prefix *key_prefix = observed(arena, keys, key_length % 2);
        const size_t levels = key_prefix_settle(key_prefix, keys, index_bits);
        for (size_t i = 0; i + 1 < KEYS; i++) {
            const int order = memcmp(key_at(keys, i), key_at(keys, i + 1), key_length);
            EXPECT(order_by_levels(key_prefix, levels, index_bits, i) == (order > 0) - (order < 0),
                   "keys %zu and %zu, of %zu bytes", i, i + 1, key_length);
        }
    }
}

TEST(portable_and_fastest_agree_on_any_mask)
{
    struct dice dice = { 1 };
    for (size_t key_length = 1; key_length <= 100; key_length++) {
        const struct key_array keys = sample(arena, &dice, SHAPE_RANDOM, key_length);
        for (size_t at = 0; at < key_length; at++) {
            const uint8_t mask = (uint8_t)dice_word(&dice);
            for (size_t i = 0; i < KEYS; i++)
                key_at(keys, i)[at] &= mask;
        }
        uint64_t *fast = keys_indexes(arena, KEYS), *plain = keys_indexes(arena, KEYS);
        struct key_prefix *fastest = observed(arena, keys, false), *portable = observed(arena, keys, true);
        const size_t levels = key_prefix_settle(fastest, keys, LEAST_INDEX_BITS);
        ck_assert_uint_eq(key_prefix_settle(portable, keys, LEAST_INDEX_BITS), levels);
        for (size_t level = 0; level < levels; level++) {
            key_prefix_load(fastest, level, fast, KEYS);
            key_prefix_load(portable, level, plain, KEYS);
            EXPECT(memcmp(fast, plain, KEYS * sizeof *fast) == 0, "level %zu of %zu bytes", level,
                   key_length);
        }
    }
}

static const struct {
    enum shape shape;
    size_t key_length, levels;
} level_counts[] = {
    { SHAPE_EQUAL, 50, 0 },  { SHAPE_LAST_BYTE, 300, 1 }, { SHAPE_DIGITS, 21, 1 },
    { SHAPE_DIGITS, 24, 2 }, { SHAPE_RANDOM, 7, 1 },      { SHAPE_RANDOM, 8, 2 },
};

TEST_ROWS(only_varying_bits_take_room, COUNT_OF(level_counts))
{
    const size_t key_length = level_counts[row].key_length;
    const struct key_array keys = sample(arena, &(struct dice){ row }, level_counts[row].shape, key_length);
    struct key_prefix *key_prefix = observed(arena, keys, false);
    ck_assert_uint_eq(key_prefix_settle(key_prefix, keys, LEAST_INDEX_BITS), level_counts[row].levels);
    key_prefix_forget(key_prefix);
    ck_assert_uint_eq(key_prefix_settle(key_prefix, keys, LEAST_INDEX_BITS), 0);
}

/* test_round.c - a round, and so the radix sort, against a naive stable sort. */
#include "config.h"

#include "engine/round.h"
#include "keys.h"

static const struct {
    size_t count, key_length;
} sizes[] = { { 0, 4 },     { 1, 4 },      { 25, 1 },    { 255, 2 },   { 256, 5 },
              { 40000, 3 }, { 20000, 10 }, { 9000, 27 }, { 300, 4092 } };

static void expect_sorted(struct arena *arena, size_t row, bool dedups)
{
    const size_t count = sizes[row / SHAPES].count, key_length = sizes[row / SHAPES].key_length;
    const struct key_spec spec = { .shape = row % SHAPES,
                                   .count = count,
                                   .key_length = key_length,
                                   .shortest = key_length,
                                   .longest = key_length + 3 };
    const struct records records = keys_generate(arena, &(struct dice){ row }, spec);
    const struct keyer keyer = keys_keyer(key_length);
    struct round *round = round_create(arena, &keyer);
    const size_t size = round_memory(&keyer, count);
    round_open(round, (struct region){ arena_alloc(arena, size), size }, count);
    round_add(round, records.items, count / 3);
    round_add(round, records.items + count / 3, count - count / 3);
    const struct sorted_round sorted = round_sort(round, dedups);

    const struct records got = { NEW_ARRAY(arena, struct record, count), sorted.count };
    for (size_t i = 0; i < sorted.count; i++) {
        got.items[i] = sorted_record(&sorted, i);
        EXPECT(memcmp(sorted_key(&sorted, i), got.items[i].data, key_length) == 0, "key %zu", i);
    }
    const struct records expected = keys_sorted(arena, records, key_length);
    records_expect(got, dedups ? keys_firsts(arena, expected, key_length) : expected, true);
    ck_assert_uint_eq(sorted.count + sorted.dropped, count);
}

TEST_ROWS(sorts_stably, COUNT_OF(sizes) * SHAPES)
{
    expect_sorted(arena, row, false);
}

TEST_ROWS(dedup_leaves_the_first_of_each_key, COUNT_OF(sizes) * SHAPES)
{
    expect_sorted(arena, row, true);
}

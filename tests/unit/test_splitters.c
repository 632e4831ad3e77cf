/* test_splitters.c - ranges follow the order of keys, even of keys that are nothing like the sample. */
#include "config.h"

#include "engine/splitters.h"
#include "keys.h"

#define SAMPLES_PER_PART 16

static struct key_array sorted_keys(struct arena *arena, struct records records, size_t key_length)
{
    return keys_of(arena, keys_sorted(arena, records, key_length), key_length);
}

static struct records generate(struct arena *arena, struct dice *dice, size_t shape, size_t count,
                               size_t key_length)
{
    return keys_generate(arena, dice,
                         (struct key_spec){ .shape = (enum shape)shape,
                                            .count = count,
                                            .key_length = key_length,
                                            .shortest = key_length,
                                            .longest = key_length });
}

static struct splitters *choose(struct arena *arena, struct records sample, size_t key_length,
                                size_t *range_count)
{
    const size_t parts = sample.count / SAMPLES_PER_PART, size = splitters_memory(key_length, parts);
    const struct sorted_round round = { .entries = keys_indexes(arena, sample.count),
                                        .count = sample.count,
                                        .index_mask = UINT64_MAX,
                                        .keys = sorted_keys(arena, sample, key_length) };
    struct splitters *splitters =
        splitters_take(&(struct region){ arena_alloc(arena, size), size }, key_length, parts);
    *range_count = splitters_choose(splitters, round, parts);
    ck_assert_uint_lt(*range_count, splitters_most_ranges(parts));
    return splitters;
}

/* The keys are those of the sample, those with one byte changed, and those of another shape. */
TEST_ROWS(ranges_never_contradict_the_keys, 4 * SHAPES)
{
    static const size_t part_counts[] = { 2, 5, 100, MOST_PARTS };
    struct dice dice = { row };
    const size_t count = part_counts[row / SHAPES] * SAMPLES_PER_PART;
    for (size_t length = 1; length < 50; length += dice_between(&dice, 1, 4 + count / 512)) {
        const struct records sample = generate(arena, &dice, row % SHAPES, count, length);
        const struct records others = generate(arena, &dice, dice_word(&dice) % SHAPES, count, length);
        struct records all = { NEW_ARRAY(arena, struct record, 3 * count), 0 };
        uint8_t *changed = arena_copy(arena, sample.items[0].data, count * length);
        for (size_t i = 0; i < count; i++, changed += length) {
            changed[dice_between(&dice, 0, length - 1)] ^= (uint8_t)(1U << dice_between(&dice, 0, 7));
            all.items[all.count++] = sample.items[i];
            all.items[all.count++] = others.items[i];
            all.items[all.count++] = record_make(changed, length, 0);
        }
        size_t range_count;
        const struct splitters *splitters = choose(arena, sample, length, &range_count);
        const struct key_array keys = sorted_keys(arena, all, length);
        uint16_t *ranges = NEW_ARRAY(arena, uint16_t, all.count);
        splitters_classify(splitters, keys, all.count, ranges);
        for (size_t i = 1; i < all.count; i++) {
            uint16_t alone;
            splitters_classify(splitters, (struct key_array){ key_at(keys, i), length }, 1, &alone);
            const bool same_key = memcmp(key_at(keys, i - 1), key_at(keys, i), length) == 0;
            EXPECT(alone == ranges[i] && alone < range_count &&
                       (same_key ? ranges[i - 1] == alone
                                 : ranges[i - 1] + splitters_is_single_key(splitters, alone) <= alone),
                   "key %zu of %zu bytes", i, length);
        }
    }
}

TEST_ROWS(only_a_single_key_takes_much_of_the_sample, SHAPES)
{
    enum { COUNT = 64 * SAMPLES_PER_PART, LENGTH = 20 };
    const struct records sample = generate(arena, &(struct dice){ row }, row, COUNT, LENGTH);
    size_t range_count, sizes[COUNT] = { 0 };
    uint16_t ranges[COUNT];
    const struct splitters *splitters = choose(arena, sample, LENGTH, &range_count);
    splitters_classify(splitters, keys_of(arena, sample, LENGTH), COUNT, ranges);
    for (size_t i = 0; i < COUNT; i++)
        EXPECT(++sizes[ranges[i]] <= 2 * SAMPLES_PER_PART || splitters_is_single_key(splitters, ranges[i]),
               "range %u", ranges[i]);
}

static const struct {
    enum shape shape;
    size_t least, most;
} depths[] = {
    { SHAPE_RANDOM, 2, 4 }, { SHAPE_DIGITS, 12, 15 }, { SHAPE_HEAVY, 30, 30 }, { SHAPE_LAST_BYTE, 30, 30 }
};

TEST_ROWS(splitters_go_no_deeper_than_the_keys_need, COUNT_OF(depths))
{
    size_t range_count;
    const struct records sample = generate(arena, &(struct dice){ row }, depths[row].shape, 1024, 30);
    const size_t depth = splitters_depth(choose(arena, sample, 30, &range_count));
    EXPECT(depth >= depths[row].least && depth <= depths[row].most, "%zu bytes", depth);
}

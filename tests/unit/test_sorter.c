/* test_sorter.c - the whole engine against a naive stable sort, on any lanes and in any memory. */
#include "config.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "engine/sorter.h"
#include "keys.h"

#define AMPLE (32 * MIB)
#define MOST_DIRECTORIES 3

static const unsigned lane_counts[] = { 1, 2, 8 };

struct trial {
    struct key_spec keys;
    struct batch_limits limits;
    size_t memory; /* beyond the least */
    size_t directories;
    enum compression compression;
    bool origins;
    bool dedups;
    const struct fold_rules *fold_rules;
    size_t (*free_memory)(void);
    struct keyer keyer; /* by default, that of keys.h */

    struct work_directory work[MOST_DIRECTORIES];
    struct sorter_totals totals;
    struct diag diag;
};

static struct sorter *create(struct arena *arena, struct trial *trial, const struct work_space *space,
                             size_t merge_inputs)
{
    if (!trial->keyer.encode)
        trial->keyer = keys_keyer(trial->keys.key_length);
    const struct sorter_spec spec = { .keyer = &trial->keyer,
                                      .limits = trial->limits,
                                      .longest = trial->keys.longest,
                                      .usual = (trial->keys.shortest + trial->keys.longest) / 2,
                                      .space = space,
                                      .merge_inputs = merge_inputs,
                                      .progress = NEW(arena, struct progress),
                                      .may_dedup = trial->dedups,
                                      .fold_rules = trial->fold_rules };
    struct sorter *sorter = sorter_create(arena, &spec);
    sorter_give_memory(sorter, arena, sorter_least_memory(sorter) + trial->memory);
    return sorter;
}

/* A sum of the last four bytes of fixed records. */
struct test_sum {
    struct fold_rules rules;
    size_t offset;
    int32_t most;         /* beyond which a total overflows */
    uint64_t bad_origins; /* the multiples of this cannot be added */
};

static size_t load_values(const struct fold_rules *rules, const struct record *records, size_t count,
                          void *values)
{
    const struct test_sum *sum = (const struct test_sum *)rules;
    size_t i = 0;
    for (; i < count && record_origin(records[i]) % sum->bad_origins != 0; i++)
        memcpy((int32_t *)values + i, records[i].data + sum->offset, sizeof(int32_t));
    return i;
}

static bool add_values(const struct fold_rules *rules, void *totals, void *values)
{
    const int32_t total = *(int32_t *)totals + *(int32_t *)values;
    if (abs(total) > ((const struct test_sum *)rules)->most)
        return false;
    *(int32_t *)totals = total;
    return true;
}

static void store_totals(const struct fold_rules *rules, const void *totals, uint8_t *record)
{
    memcpy(record + ((const struct test_sum *)rules)->offset, totals, sizeof(int32_t));
}

/* What a step would make of SORTED, after the sort: the first of each key, or sums from left to right. */
static struct records finished(struct arena *arena, const struct trial *trial, struct records sorted)
{
    const struct fold_rules *rules = trial->fold_rules;
    if (!rules)
        return trial->dedups ? keys_firsts(arena, sorted, trial->keys.key_length) : sorted;
    struct records sums = keys_stored(arena, sorted);
    sums.count = 0;
    for (size_t i = 0; i < sorted.count; i++) {
        const struct record next = sums.items[i], *open = &sums.items[size_less(sums.count, 1)];
        int32_t total, value;
        if (i > 0 && memcmp(open->data, next.data, trial->keys.key_length) == 0 &&
            load_values(rules, open, 1, &total) && load_values(rules, &next, 1, &value) &&
            add_values(rules, &total, &value))
            store_totals(rules, &total, (uint8_t *)open->data);
        else
            sums.items[sums.count++] = next;
    }
    return sums;
}

/* False if the sorter failed.  A wrong result fails the test. */
static bool sort(struct arena *parent, struct dice *dice, struct trial *trial)
{
    static const char *const paths[MOST_DIRECTORIES] = { "a", "b", "c" };
    for (size_t i = 0; i < MOST_DIRECTORIES; i++) {
        trial->work[i] = (struct work_directory){ "SORTWK", paths[i] };
        mkdir(paths[i], 0700);
    }
    struct arena *arena = arena_child(parent);
    const struct work_space space = { .directories = trial->work,
                                      .count = trial->directories,
                                      .compression = trial->compression,
                                      .origins = trial->origins,
                                      .free_memory = trial->free_memory };
    const struct records input = keys_generate(arena, dice, trial->keys);
    for (size_t i = 0; trial->fold_rules && i < input.count; i++)
        store_totals(trial->fold_rules, &(int32_t){ (int32_t)dice_between(dice, 0, 200) - 100 },
                     (uint8_t *)input.items[i].data);
    struct sorter *sorter = create(arena, trial, &space, 0);
    struct worker *worker = pool_start(arena, trial->limits.lanes);
    struct stream *source = records_stream(arena, input, &trial->limits);
    struct records output;
    const bool sorted =
        stream_drain(source, sorter_sink(sorter), worker, trial->limits.lanes, &trial->diag) &&
        sorter_finish(sorter, worker, &trial->diag) &&
        records_collect(arena, sorter_stream(sorter), worker, &trial->limits, &output, &trial->diag);
    trial->totals = sorter_totals(sorter);
    if (sorted) {
        const struct records expected = keys_sorted(arena, input, trial->keys.key_length);
        records_expect(finished(arena, trial, output), finished(arena, trial, expected), trial->origins);
        ck_assert_uint_eq(output.count + trial->totals.dropped, input.count);
        ck_assert_uint_eq(trial->totals.records, input.count);
    }
    for (size_t i = 0; i < MOST_DIRECTORIES; i++)
        ck_assert_str_eq(list_directory(arena, paths[i]), "");
    arena_destroy(arena);
    return sorted;
}

static struct trial random_trial(struct dice *dice, size_t row, size_t bytes)
{
    struct trial trial = { .keys.shape = row % SHAPES };
    trial.keys.key_length = dice_between(dice, 1, dice_word(dice) % 2 ? 20 : 300);
    trial.keys.longest = trial.keys.key_length + dice_between(dice, 4, 100);
    trial.keys.shortest = dice_word(dice) % 2 ? trial.keys.longest : 0;
    trial.keys.count = bytes / (trial.keys.longest + 40);
    trial.limits.lanes = lane_counts[row / SHAPES % COUNT_OF(lane_counts)];
    trial.limits.bytes = dice_between(dice, 1 * KIB, 32 * KIB);
    trial.limits.records = dice_between(dice, 20, 500);
    trial.directories = dice_between(dice, 1, MOST_DIRECTORIES);
    trial.compression = (enum compression)dice_between(dice, COMPRESS_AUTO, COMPRESS_NONE);
    trial.origins = dice_word(dice) % 2;
    return trial;
}

TEST_ROWS(sorts_in_memory, COUNT_OF(lane_counts) * SHAPES)
{
    struct dice dice = { row };
    struct trial trial = random_trial(&dice, row, 1 * MIB);
    trial.memory = AMPLE;
    EXPECT_OK(sort(arena, &dice, &trial), &trial.diag);
    ck_assert_uint_eq(trial.totals.runs, 0);
}

TEST_ROWS(sorts_through_work_files, COUNT_OF(lane_counts) * SHAPES)
{
    struct dice dice = { 100 + row };
    struct trial trial = random_trial(&dice, row, 4 * MIB);
    trial.memory = row % 2 * dice_between(&dice, 0, 300 * KIB);
    EXPECT_OK(sort(arena, &dice, &trial), &trial.diag);
    ck_assert_uint_ge(trial.totals.runs, 2);
    for (size_t i = 0; i < trial.directories; i++)
        ck_assert_uint_gt(trial.work[i].bytes, 0);
}

/* Enough memory for the records, but so little that rounds are small and ranges are divided more than once.
 */
TEST_ROWS(divides_ranges_that_the_sample_did_not_foresee, COUNT_OF(lane_counts) * SHAPES)
{
    struct dice dice = { 300 + row };
    struct trial trial = { .keys = { .shape = row % SHAPES,
                                     .count = 6000,
                                     .key_length = 400,
                                     .shortest = row % 2 ? 400 : 0,
                                     .longest = 404 },
                           .limits = { lane_counts[row / SHAPES], 8 * KIB, 64 },
                           .memory = 4 * MIB,
                           .directories = 1,
                           .origins = true };
    EXPECT_OK(sort(arena, &dice, &trial), &trial.diag);
    ck_assert_uint_eq(trial.totals.runs, 0);
}

TEST_ROWS(dedup_leaves_the_first_of_each_key, COUNT_OF(lane_counts) * SHAPES)
{
    struct dice dice = { 400 + row };
    struct trial trial = random_trial(&dice, row, 2 * MIB);
    trial.dedups = true;
    trial.memory = row % 3 == 0 ? AMPLE : row % 3 == 1 ? 200 * KIB : 0;
    EXPECT_OK(sort(arena, &dice, &trial), &trial.diag);
}

static const struct {
    enum shape shape;
    int32_t most;
    uint64_t bad_origins;
    bool folds_all;
} sums[] = {
    { SHAPE_LAST_BYTE, INT32_MAX, UINT64_MAX, true }, { SHAPE_EQUAL, INT32_MAX, UINT64_MAX, true },
    { SHAPE_LAST_BYTE, 900, UINT64_MAX, false },      { SHAPE_EQUAL, 2000, UINT64_MAX, false },
    { SHAPE_LAST_BYTE, INT32_MAX, 7001, false },      { SHAPE_HEAVY, INT32_MAX, UINT64_MAX, false },
};

/* The records are twice the memory, so a sort that does not spill has folded them. */
TEST_ROWS(folding_gives_the_sums_from_left_to_right, COUNT_OF(lane_counts) * COUNT_OF(sums))
{
    const size_t which = row % COUNT_OF(sums);
    const struct test_sum sum = {
        .rules = { .size = sizeof(int32_t), .load = load_values, .add = add_values, .store = store_totals },
        .offset = 96,
        .most = sums[which].most,
        .bad_origins = sums[which].bad_origins
    };
    struct trial trial = { .keys = { .shape = sums[which].shape,
                                     .count = 40000,
                                     .key_length = 9,
                                     .shortest = 100,
                                     .longest = 100 },
                           .limits = { lane_counts[row / COUNT_OF(sums)], 1 * KIB + row * 100, 300 },
                           .memory = 400 * KIB,
                           .directories = 1,
                           .origins = true,
                           .fold_rules = &sum.rules };
    EXPECT_OK(sort(arena, &(struct dice){ row }, &trial), &trial.diag);
    ck_assert_uint_gt(trial.totals.dropped, 0);
    ck_assert_int_eq(trial.totals.runs == 0, sums[which].folds_all);
}

static size_t little_is_free(void)
{
    return 1 * MIB;
}

static size_t much_is_free(void)
{
    return 100 * AMPLE;
}

TEST_ROWS(spills_when_the_machine_runs_short, 2)
{
    struct trial trial = {
        .keys = { .shape = SHAPE_RANDOM, .count = 6000, .key_length = 8, .shortest = 4000, .longest = 4000 },
        .limits = { 2, 64 * KIB, 100 },
        .memory = 2 * AMPLE,
        .directories = 1,
        .free_memory = row ? little_is_free : much_is_free
    };
    EXPECT_OK(sort(arena, &(struct dice){ row }, &trial), &trial.diag);
    ck_assert_int_eq(trial.totals.runs > 0, row);
}

TEST_ROWS(least_memory_takes_several_passes, COUNT_OF(lane_counts))
{
    struct trial trial = { { SHAPE_LATE_TIES, 60000, 200, 204, 204 },
                           { lane_counts[row], 8 * KIB, 64 },
                           .directories = 2,
                           .compression = row % 2 ? COMPRESS_ZSTD : COMPRESS_NONE,
                           .origins = true };
    EXPECT_OK(sort(arena, &(struct dice){ row }, &trial), &trial.diag);
    ck_assert_uint_ge(trial.totals.merge_passes, 3);
}

TEST(every_key_length_and_small_count)
{
    struct dice dice = { 1 };
    for (size_t length = 1; length <= 300; length++) {
        struct trial trial = { { length % SHAPES, length - 1, length, length, length },
                               { 1 + length % 2, 4 * KIB, 50 },
                               .directories = 1,
                               .origins = true };
        EXPECT_OK(sort(arena, &dice, &trial), &trial.diag);
    }
}

static const struct key_spec extremes[] = {
    { SHAPE_RANDOM, 0, 10, 10, 10 },
    { SHAPE_RANDOM, 30000, 4, 0, 0 },
    { SHAPE_RANDOM, 30000, 1, 0, 1 },
    { SHAPE_HEAVY, 150, 10, MAX_RECORD_LENGTH, MAX_RECORD_LENGTH },
    { SHAPE_LATE_TIES, 300, 4092, 0, MAX_RECORD_LENGTH },
};

TEST_ROWS(extreme_lengths_in_least_memory, COUNT_OF(extremes) * COUNT_OF(lane_counts))
{
    struct trial trial = { extremes[row % COUNT_OF(extremes)],
                           { lane_counts[row / COUNT_OF(extremes)], 16 * KIB, 200 },
                           .directories = 2,
                           .origins = row % 2 };
    EXPECT_OK(sort(arena, &(struct dice){ row }, &trial), &trial.diag);
}

static bool refuse_every_9000th(const struct keyer *keyer, const struct record *records, size_t count,
                                struct key_array keys, size_t wanted, struct diag *diag)
{
    for (size_t i = 0; i < count; i++)
        if (record_origin(records[i]) % 9000 == 0)
            return diag_record(diag, record_origin(records[i]), ICE218A, "refused");
    return keys_keyer(keyer->length).encode(keyer, records, count, keys, wanted, diag);
}

TEST_ROWS(the_first_bad_key_is_reported, COUNT_OF(lane_counts))
{
    struct trial trial = { { SHAPE_RANDOM, 30000, 8, 40, 40 },
                           { lane_counts[row], 4 * KIB, 100 },
                           .directories = 1,
                           .keyer = { 8, refuse_every_9000th } };
    ck_assert(!sort(arena, &(struct dice){ row }, &trial));
    EXPECT_DIAG(&trial.diag, ICE218A, "refused");
    ck_assert_uint_eq(trial.diag.origin, 9000);
}

/* The data is 4 MB: the lower limit is met while loading, the higher one in a merge pass. */
TEST_ROWS(a_full_disk_ends_the_sort, 2 * COUNT_OF(lane_counts))
{
    struct trial trial = { { SHAPE_RANDOM, 20000, 200, 200, 200 },
                           { lane_counts[row / 2], 8 * KIB, 64 },
                           .directories = 1 };
    limit_file_size(row % 2 ? 5 * MIB : 1 * MIB);
    ck_assert(!sort(arena, &(struct dice){ row }, &trial));
    EXPECT_DIAG(&trial.diag, ICE046A, "SORTWK (a)");
    ck_assert_uint_eq(trial.totals.merge_passes, row % 2);
}

/* Cuts ALL into COUNT sorted parts, in place.  The second is empty. */
static struct merge_input *cut_up(struct arena *arena, const struct trial *trial, struct records all,
                                  size_t count)
{
    struct merge_input *inputs = NEW_ARRAY(arena, struct merge_input, count);
    const struct batch_limits limits = { 1, trial->limits.bytes, trial->limits.records };
    for (size_t i = 0, begin = 0; i < count; i++) {
        const size_t end = i == 1 && count > 2 ? begin : all.count * (i + 1) / count;
        const struct records part = { all.items + begin, end - begin };
        memcpy(part.items, keys_sorted(arena, part, trial->keys.key_length).items,
               part.count * sizeof *part.items);
        inputs[i] =
            (struct merge_input){ records_stream(arena, part, &limits), arena_format(arena, "IN%zu", i) };
        begin = end;
    }
    return inputs;
}

static bool merge(struct arena *arena, struct trial *trial, const struct merge_input *inputs, size_t count,
                  struct records *output)
{
    struct sorter *sorter = create(arena, trial, NULL, count);
    sorter_merge(sorter, inputs);
    return records_collect(arena, sorter_stream(sorter), pool_start(arena, trial->limits.lanes),
                           &trial->limits, output, &trial->diag);
}

TEST_ROWS(merges_with_ties_to_the_earlier_input, COUNT_OF(lane_counts) * SHAPES)
{
    static const size_t input_counts[] = { 1, 2, 3, 16, 100 };
    struct dice dice = { 200 + row };
    struct trial trial = random_trial(&dice, row, 2 * MIB);
    trial.memory = row % 4 ? 0 : AMPLE;
    const size_t count = input_counts[row % COUNT_OF(input_counts)];
    const struct records all = keys_generate(arena, &dice, trial.keys);
    struct records output;
    EXPECT_OK(merge(arena, &trial, cut_up(arena, &trial, all, count), count, &output), &trial.diag);
    records_expect(output, keys_sorted(arena, all, trial.keys.key_length), true);
}

/* A window holds 39 of these records and a batch 7, so the swap crosses both kinds of boundary. */
TEST_ROWS(a_merge_finds_disorder_anywhere, COUNT_OF(lane_counts))
{
    enum { PART = 90 };
    for (size_t at = PART + 1; at < 2 * PART; at += 1 + row) {
        struct arena *scratch = arena_child(arena);
        struct trial trial = { { SHAPE_RANDOM, 2 * PART, 4 + 6 * row, 400, 400 },
                               { lane_counts[row], 8 * KIB, 7 } };
        const struct records all = keys_generate(scratch, &(struct dice){ at }, trial.keys);
        const struct merge_input *inputs = cut_up(scratch, &trial, all, 2);
        const struct record lower = all.items[at - 1];
        all.items[at - 1] = all.items[at];
        all.items[at] = lower;
        struct records output;
        ck_assert(!merge(scratch, &trial, inputs, 2, &output));
        EXPECT_DIAG(&trial.diag, ICE068A, "IN1");
        ck_assert_uint_eq(trial.diag.origin, record_origin(lower));
        arena_destroy(scratch);
    }
}

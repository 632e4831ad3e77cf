/* sorter.c - the external sort.
 *
 * Records are distributed among key ranges in one region of memory (ranges.h).  A lane books their room in
 * the gate, which keeps the order, and copies outside it.  When a batch does not fit, its lane spills the
 * region as a run while the others, who are waiting for the gate, help.  If that never happens the records
 * are gathered from memory.  Otherwise the region is cut up to merge the runs.
 *
 * Records that a checkpoint already holds are only counted and hashed. */
#include "config.h"

#include "engine/sorter.h"

#include "engine/cascade.h"
#include "engine/ranges.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FOLD_SHARE 8 /* folding takes at most one part in so many of the spare memory */
/* A sort that grows looks at the machine's free memory after this much, or an eighth of what it has. */
#define LEAST_BETWEEN_LOOKS (16 * MIB)

struct sorter {
    struct sink sink;
    struct sorter_spec spec;
    struct keys *keys; /* for each worker */
    struct gather *gather;
    struct ranges *ranges; /* this and the runs are NULL in a merge */
    struct runs *runs;
    struct fold *fold; /* or NULL */
    struct region region;

    /* With a checkpoint. */
    uint8_t **hashed; /* for each lane, room for a record with its tag and key */
    struct gate numbering;
    struct milestone resumed; /* the records that need no sorting */

    struct gate gate; /* guards the rest while the sorter is loaded */
    size_t longest;
    struct sorter_totals totals;
    uint64_t hash; /* of the records so far, for the checkpoint */
    size_t next_look;
};

static bool spill(struct sorter *sorter, struct worker *worker, struct diag *diag)
{
    if (ranges_are_empty(sorter->ranges))
        return true;
    struct round_maker *maker = ranges_finish(sorter->ranges, worker, diag);
    if (!maker ||
        !runs_write(sorter->runs, gather_start(sorter->gather, maker, (struct gather_options){ NULL }),
                    worker, diag) ||
        !runs_secure(sorter->runs, sorter->totals.records, sorter->hash, diag))
        return false;
    sorter->totals.runs++;
    ranges_clear(sorter->ranges);
    return true;
}

static struct merge_spec merge_spec(const struct sorter *sorter, size_t longest, size_t usual)
{
    return (struct merge_spec){ .keyer = sorter->spec.keyer,
                                .keys = sorter->keys,
                                .longest = longest,
                                .usual = usual,
                                .workers = sorter->spec.limits.lanes };
}

/* Room for the biggest batch, and to merge enough runs to make headway, however short the records. */
static size_t least_region(const struct sorter *sorter)
{
    const struct merge_spec merge = merge_spec(sorter, sorter->spec.longest, 0);
    return size_max(ranges_least_memory(sorter->ranges), cascade_memory(sorter->runs, &merge, 4));
}

/* In the gate.  The default bound is half of the memory that was free when the step began, but other steps
 * may have taken the same half.  So a sort stops growing once it holds as much as is still free, which for a
 * step that is alone is that same bound. */
static void heed_free_memory(struct sorter *sorter)
{
    size_t (*const free_memory)(void) = sorter->spec.space->free_memory;
    const size_t used = ranges_memory_used(sorter->ranges);
    if (!free_memory || used < sorter->next_look)
        return;
    sorter->next_look = used + size_max(used / 8, LEAST_BETWEEN_LOOKS);
    if (used >= free_memory())
        sorter->region.size = ranges_shrink(sorter->ranges, size_max(used, least_region(sorter)));
}

/* Some of a batch's records, as the totals and the checkpoint see them. */
struct batch_summary {
    size_t count, bytes, longest;
    uint64_t hash;
};

/* Released checkpoints fix this sum: each record's tag, key and bytes, seeded with its number from 0. */
static bool hash_records(const struct sorter *sorter, struct lane *lane, const struct record *records,
                         uint64_t first, struct batch_summary *summary)
{
    const struct keyer *keyer = sorter->spec.keyer;
    uint8_t *const item = sorter->hashed[lane->index], *const key = item + ITEM_TAG_SIZE;
    const struct keys *keys = &sorter->keys[lane->worker->index];
    for (size_t done = 0, count; done < summary->count; done += count) {
        if ((count = keys_encode(keys, records + done, summary->count - done, &lane->diag)) == 0)
            return false;
        for (size_t i = 0; i < count; i++) {
            const struct record record = records[done + i];
            memcpy(item, &record.tag, ITEM_TAG_SIZE);
            copy_short(key, key_at(keys->array, i), keyer->length);
            memcpy(key + keyer->length, record.data, record_length(record));
            summary->hash += XXH3_64bits_withSeed(item, item_size(keyer->length + record_length(record)),
                                                  first + done + i);
        }
    }
    return true;
}

static struct batch_summary summarize(const struct record *records, size_t count)
{
    struct batch_summary summary = { .count = count };
    for (size_t i = 0; i < count; i++) {
        summary.bytes += record_length(records[i]);
        summary.longest = size_max(summary.longest, record_length(records[i]));
    }
    return summary;
}

/* In the gate. */
static void add_to_totals(struct sorter *sorter, struct batch_summary summary)
{
    sorter->totals.records += summary.count;
    sorter->totals.bytes += summary.bytes;
    sorter->longest = size_max(sorter->longest, summary.longest);
    sorter->hash += summary.hash;
}

static bool load(struct sorter *sorter, struct lane *lane, const struct batch *batch,
                 struct batch_summary summary)
{
    struct ranges *ranges = sorter->ranges;
    if (!ranges_classify(ranges, lane, batch) || !gate_enter(&sorter->gate, lane))
        return false;
    heed_free_memory(sorter);
    if (!ranges_can_take(ranges, lane) &&
        !(ranges_await_copies(ranges, lane) && spill(sorter, lane->worker, &lane->diag)))
        return false;
    if (!ranges_book(ranges, lane, batch))
        return false;
    add_to_totals(sorter, summary);
    gate_leave(&sorter->gate, lane, batch->last);
    ranges_copy(ranges, lane, batch);
    return true;
}

static bool load_batch(struct sink *sink, struct lane *lane, const struct batch *batch)
{
    return load((struct sorter *)sink, lane, batch, summarize(batch->records, batch->count));
}

static bool not_its_records(struct diag *diag)
{
    diag_fail(diag, SST015A, "the checkpoint holds other records than the sort is given now");
    diag_because(diag, CAUSE_STALE_CHECKPOINT);
    return diag_advise(diag, "It has been dropped: run the step again.");
}

/* Passes over records that the checkpoint holds. */
static bool skip(struct sorter *sorter, struct lane *lane, struct batch_summary summary)
{
    if (!gate_enter(&sorter->gate, lane))
        return false;
    add_to_totals(sorter, summary);
    return sorter->totals.records < sorter->resumed.records || sorter->hash == sorter->resumed.hash ||
           not_its_records(&lane->diag);
}

static bool load_batch_for_checkpoint(struct sink *sink, struct lane *lane, const struct batch *batch)
{
    struct sorter *sorter = (struct sorter *)sink;
    uint64_t first;
    if (!gate_count(&sorter->numbering, lane, batch->last, batch->count, &first))
        return false;
    const size_t known = size_min(size_less(sorter->resumed.records, first), batch->count);
    const struct batch rest = { .records = batch->records + known,
                                .count = batch->count - known,
                                .last = batch->last,
                                .final = batch->final };
    struct batch_summary old = summarize(batch->records, known), fresh = summarize(rest.records, rest.count);
    return hash_records(sorter, lane, batch->records, first, &old) &&
           hash_records(sorter, lane, rest.records, first + known, &fresh) &&
           (known == 0 || skip(sorter, lane, old)) && load(sorter, lane, &rest, fresh);
}

static size_t usual_length(const struct sorter *sorter)
{
    return (size_t)(sorter->totals.bytes / size_max(sorter->totals.records, 1));
}

/* About as many as are left after dedup. */
static uint64_t bytes_held(const struct sorter *sorter)
{
    return sorter->totals.bytes - gather_dropped(sorter->gather) * usual_length(sorter);
}

static void begin_phase(const struct sorter *sorter, enum phase phase)
{
    if (!sorter->spec.is_side)
        progress_begin(sorter->spec.progress, phase, bytes_held(sorter));
}

static struct round_maker *merge_runs(struct sorter *sorter, struct worker *worker, struct diag *diag)
{
    const struct cascade cascade = {
        .spec = merge_spec(sorter, sorter->longest, usual_length(sorter)),
        .runs = sorter->runs,
        .gather = sorter->gather,
        .region = sorter->region,
        .progress = sorter->spec.is_side ? NULL : sorter->spec.progress,
        .bytes = bytes_held(sorter),
    };
    return cascade_run(&cascade, worker, &sorter->totals.merge_passes, diag);
}

static void start_gather(const struct sorter *sorter, struct round_maker *maker, struct progress *progress)
{
    const struct sorter_spec *spec = &sorter->spec;
    gather_start(sorter->gather, maker,
                 (struct gather_options){ .progress = progress,
                                          .with_keys = spec->shows_keys,
                                          .as_lines = spec->gives_lines,
                                          .on_one_lane = spec->is_side });
}

bool sorter_finish(struct sorter *sorter, struct worker *worker, struct diag *diag)
{
    if (sorter->totals.records < sorter->resumed.records)
        return not_its_records(diag);
    begin_phase(sorter, PHASE_SORTING);
    struct round_maker *maker = sorter->totals.runs == 0      ? ranges_finish(sorter->ranges, worker, diag)
                                : spill(sorter, worker, diag) ? merge_runs(sorter, worker, diag)
                                                              : NULL;
    if (!maker)
        return false;
    start_gather(sorter, maker, sorter->spec.progress);
    begin_phase(sorter, PHASE_WRITING);
    return true;
}

void sorter_merge(struct sorter *sorter, const struct merge_input *inputs)
{
    const struct merge_spec spec = merge_spec(sorter, sorter->spec.longest, sorter->spec.usual);
    start_gather(sorter, merger_open(sorter->region, &spec, inputs, sorter->spec.merge_inputs), NULL);
}

static void prepare_for_checkpoint(struct sorter *sorter, struct arena *arena)
{
    const struct sorter_spec *spec = &sorter->spec;
    sorter->sink.put = load_batch_for_checkpoint;
    sorter->resumed = checkpoint_reached(spec->space->checkpoint);
    sorter->totals.runs = runs_count(sorter->runs);
    sorter->hashed = NEW_ARRAY(arena, uint8_t *, spec->limits.lanes);
    for (unsigned i = 0; i < spec->limits.lanes; i++)
        sorter->hashed[i] = arena_alloc(arena, item_size(spec->keyer->length + spec->longest) + CACHE_LINE);
}

struct sorter *sorter_create(struct arena *arena, const struct sorter_spec *spec)
{
    const bool has_checkpoint = spec->space && spec->space->checkpoint;
    /* A rerun would not know how many records the runs of a checkpoint had lost. */
    const bool dedups = spec->may_dedup && !has_checkpoint;
    struct sorter *sorter = NEW(arena, struct sorter);
    *sorter =
        (struct sorter){ .sink = { load_batch },
                         .spec = *spec,
                         .keys = NEW_ARRAY(arena, struct keys, spec->limits.lanes),
                         .gather = gather_create(arena, spec->keyer, &spec->limits, spec->longest, dedups),
                         .next_look = LEAST_BETWEEN_LOOKS };
    for (unsigned i = 0; i < spec->limits.lanes; i++)
        sorter->keys[i] = keys_create(arena, spec->keyer);
    if (!spec->space)
        return sorter;
    sorter->ranges = ranges_create(arena, spec->keyer, &spec->limits, spec->longest);
    sorter->runs = runs_create(arena, spec->space, &spec->limits, spec->longest);
    if (has_checkpoint)
        prepare_for_checkpoint(sorter, arena);
    else if (dedups || spec->fold_rules)
        sorter->fold = fold_create(arena, spec->keyer, spec->fold_rules, &spec->limits, &sorter->sink);
    return sorter;
}

static size_t hidden_memory(const struct sorter *sorter)
{
    return sorter->runs ? runs_hidden_memory(sorter->runs) : 0;
}

size_t sorter_least_memory(const struct sorter *sorter)
{
    const struct merge_spec merge = merge_spec(sorter, sorter->spec.longest, sorter->spec.usual);
    return sorter->runs ? hidden_memory(sorter) + least_region(sorter)
                        : merger_least_memory(&merge, sorter->spec.merge_inputs);
}

void sorter_give_memory(struct sorter *sorter, struct arena *arena, size_t size)
{
    assert(size >= sorter_least_memory(sorter));
    size_t usable = size - hidden_memory(sorter);
    if (sorter->fold) {
        const uint64_t expected = sorter->spec.space->expected_bytes;
        usable -= fold_give_memory(sorter->fold, arena, (size - sorter_least_memory(sorter)) / FOLD_SHARE,
                                   expected > 0 ? expected / size_max(sorter->spec.usual, 1) + KIB : SIZE_MAX,
                                   sorter->spec.usual);
    }
    sorter->region = (struct region){ arena_alloc(arena, usable), usable };
    if (sorter->ranges)
        ranges_open(sorter->ranges, sorter->region, sorter->spec.space->expected_bytes);
}

struct sink *sorter_sink(struct sorter *sorter)
{
    return sorter->fold ? fold_sink(sorter->fold) : &sorter->sink;
}

struct stream *sorter_stream(struct sorter *sorter)
{
    return gather_stream(sorter->gather);
}

struct sorter_totals sorter_totals(const struct sorter *sorter)
{
    struct sorter_totals totals = sorter->totals;
    const struct fold_totals folded = sorter->fold ? fold_totals(sorter->fold) : (struct fold_totals){ 0 };
    totals.records += folded.records;
    totals.bytes += folded.bytes;
    totals.dropped = folded.records + gather_dropped(sorter->gather);
    return totals;
}

/* gather.c - hands out the rounds as chunks of records that lie end to end, or as lines.
 *
 * An output of the same form is then written straight from there.  The lane that has sorted a round copies
 * its records at once, while they are in its cache, to what is left of the round's memory.  If little follows
 * the sort, the same lane also writes them all, while the others sort.  That matters where processors share
 * no cache: taking turns at the chunks of each round made the output half as slow again.  If much follows the
 * sort, the other lanes find their slots still taken, and help.  Records that did not fit the round's memory
 * are copied by the lane that claims them. */
#include "config.h"

#include "engine/gather.h"

#define MOST_COPIED_CHUNKS 32
#define PREFETCH_DISTANCE 32
#define PREFETCH_BYTES ((size_t)320) /* the processor follows a longer record by itself */

struct round_slot {
    struct round *round;
    uint64_t number; /* of its round, from 1; 0 while the slot is free */
    bool sorted, final;
    size_t lent; /* the number of its chunks that lanes still carry */

    /* What no lane has claimed: chunks that have been copied, and then records that have not. */
    const struct batch *copied;
    size_t copied_count;
    struct sorted_round rest;
};

/* A lane's place in the chunk that it has claimed. */
struct gather_cursor {
    struct round_slot *from;
    const struct batch *copied; /* the whole chunk, or NULL */
    struct sorted_round rest;
    bool final;
    struct record_buffer buffer;
};

/* The rounds that one lane has begun. */
struct begun_rounds {
    struct gather *gather;
    size_t first_slot;
};

struct gather {
    struct stream stream;
    struct batch_limits limits;
    size_t key_length, longest;
    bool dedups;
    struct gather_cursor *cursors;
    struct round_maker *maker;
    struct gather_options options;
    _Atomic uint64_t dropped;
    _Atomic uint64_t changes; /* counts events that a waiting lane cares about */

    pthread_mutex_t lock; /* guards the rest */
    struct round_slot *slots;
    uint64_t begun, claimed; /* counts of rounds */
    uint64_t next_chunk;
    bool beginning, ended;
};

static void announce(struct gather *gather, const struct lane *lane)
{
    atomic_fetch_add(&gather->changes, 1);
    pool_wake(lane->worker->pool);
}

static size_t kept_key_length(const struct gather *gather)
{
    return gather->options.with_keys ? gather->key_length : 0;
}

/* The bytes between one record and the next. */
static size_t spacing(const struct gather *gather)
{
    return kept_key_length(gather) + gather->options.as_lines;
}

/* Prefetches into the second-level cache, which can wait for more lines at once than the first level. */
static ALWAYS_INLINE void prefetch_record(const uint8_t *data, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch(data + at, 0, 2);
    __builtin_prefetch(data + size - 1, 0, 2);
}

/* Moves records off the front of ROUND into the empty BUFFER, until that is full.  They are looked up first,
 * in a loop whose cache misses overlap. */
static struct batch copy_records(const struct gather *gather, struct sorted_round *round,
                                 struct record_buffer buffer)
{
    const struct sorted_round sorted = *round;
    const size_t left = size_min(sorted.count, buffer.most_records), lead = kept_key_length(gather);
    const bool as_lines = gather->options.as_lines;
    const size_t size = size_min(sorted.usual_length, PREFETCH_BYTES);
    for (size_t i = 0; i < left; i++)
        buffer.records[i] = sorted_record(&sorted, i);
    while (buffer.count < left && !record_buffer_full(&buffer)) {
        if (buffer.count + PREFETCH_DISTANCE < left)
            prefetch_record(buffer.records[buffer.count + PREFETCH_DISTANCE].data, size);
        const struct record record = buffer.records[buffer.count];
        if (lead > 0)
            copy_short(record_buffer_end(&buffer), sorted_key(&sorted, buffer.count), lead);
        buffer.used += lead;
        memcpy(record_buffer_end(&buffer), record.data, record_length(record));
        record_buffer_add(&buffer, record_length(record), record_origin(record));
        if (as_lines)
            buffer.bytes[buffer.used++] = '\n';
    }
    round->entries += buffer.count;
    round->count -= buffer.count;
    return (struct batch){ .records = buffer.records, .count = buffer.count };
}

static size_t batch_size(const struct gather *gather, struct batch batch)
{
    if (batch.count == 0)
        return 0;
    const struct record last = batch.records[batch.count - 1];
    return (size_t)(last.data - batch.records->data) + record_length(last) + spacing(gather);
}

/* The records in the next chunk of ROUND.  That aims a little below the limit, since a chunk that needs two
 * batches holds up the other lanes. */
static size_t chunk_count(const struct gather *gather, const struct sorted_round *round)
{
    const size_t fitting = gather->limits.bytes / 16 * 15 / (round->usual_length + spacing(gather));
    const size_t chunks = divide_up(round->count, size_clamp(fitting, 1, gather->limits.records));
    return divide_up(round->count, size_max(chunks, 1));
}

/* Copies as many chunks as the round's memory has room for. */
static void copy_chunks(const struct gather *gather, struct round_slot *slot)
{
    struct region room = slot->rest.unused;
    const size_t most_bytes = region_cost(gather->limits.bytes + spacing(gather) + gather->longest);
    slot->copied_count = 0;
    if (room.size < MOST_COPIED_CHUNKS * sizeof(struct batch))
        return;
    struct batch *chunks = region_take(&room, MOST_COPIED_CHUNKS * sizeof *chunks);
    slot->copied = chunks;
    while (slot->rest.count > 0 && slot->copied_count < MOST_COPIED_CHUNKS) {
        const size_t count = chunk_count(gather, &slot->rest);
        if (region_cost(count * sizeof(struct record)) + most_bytes > room.size)
            return;
        struct record *records = region_take(&room, count * sizeof *records);
        const struct record_buffer buffer = {
            .records = records, .most_records = count, .bytes = room.start, .most_bytes = gather->limits.bytes
        };
        chunks[slot->copied_count] = copy_records(gather, &slot->rest, buffer);
        region_take(&room, batch_size(gather, chunks[slot->copied_count++]));
    }
}

static void sort_round(void *context, size_t index, UNUSED struct worker *worker)
{
    const struct begun_rounds *rounds = context;
    struct gather *gather = rounds->gather;
    struct round_slot *slot = &gather->slots[rounds->first_slot + index];
    gather->maker->fill(gather->maker, rounds->first_slot + index, slot->round);
    slot->rest = round_sort(slot->round, gather->dedups);
    gather->dropped += slot->rest.dropped;
    if (gather->options.progress)
        progress_add(gather->options.progress, slot->rest.dropped * slot->rest.usual_length);
    copy_chunks(gather, slot);
}

/* The slot of that round, or NULL if it is done with or has not begun. */
static struct round_slot *slot_of(const struct gather *gather, uint64_t number)
{
    for (struct round_slot *slot = gather->slots; slot < gather->slots + gather->maker->slots; slot++)
        if (slot->number == number)
            return slot;
    return NULL;
}

static bool can_begin(const struct gather *gather, size_t slot)
{
    const size_t slots = gather->maker->slots;
    return !gather->beginning && !gather->ended && slot < slots && gather->slots[slot].number == 0 &&
           (gather->begun < slots || !slot_of(gather, gather->begun + 1 - slots));
}

/* Called and left with the lock held. */
static bool begin_round(struct gather *gather, struct lane *lane, size_t slot)
{
    bool final;
    gather->beginning = true;
    pthread_mutex_unlock(&gather->lock);
    const bool begun = gather->maker->begin(gather->maker, slot, lane->worker, &final, &lane->diag);
    pthread_mutex_lock(&gather->lock);
    if (!begun) {
        lane->chunk = 0; /* so that every other lane is abandoned */
        return false;
    }
    gather->slots[slot] =
        (struct round_slot){ .round = gather->slots[slot].round, .number = ++gather->begun, .final = final };
    gather->ended = final;
    gather->beginning = false;
    announce(gather, lane);
    return true;
}

/* Called and left with the lock held.  A lane that is alone uses all the slots. */
static bool prepare_rounds(struct gather *gather, struct lane *lane, size_t slot)
{
    struct begun_rounds rounds = { gather, slot };
    size_t count = 0;
    do
        if (!begin_round(gather, lane, rounds.first_slot + count++))
            return false;
    while (gather->options.on_one_lane && can_begin(gather, rounds.first_slot + count));
    pthread_mutex_unlock(&gather->lock);
    pool_for(lane->worker, count, sort_round, &rounds);
    pthread_mutex_lock(&gather->lock);
    for (size_t i = 0; i < count; i++)
        gather->slots[rounds.first_slot + i].sorted = true;
    announce(gather, lane);
    return true;
}

static void cut_chunk(struct gather *gather, struct round_slot *slot, struct gather_cursor *cursor)
{
    cursor->from = slot;
    cursor->copied = NULL;
    if (slot->copied_count > 0) {
        cursor->copied = slot->copied++;
        slot->copied_count--;
    } else {
        cursor->rest = slot->rest;
        cursor->rest.count = chunk_count(gather, &slot->rest);
        slot->rest.entries += cursor->rest.count;
        slot->rest.count -= cursor->rest.count;
    }
    const bool ends_round = slot->copied_count == 0 && slot->rest.count == 0;
    cursor->final = slot->final && ends_round;
    gather->claimed += ends_round;
    slot->lent++;
}

static void return_chunk(struct gather *gather, const struct lane *lane, struct gather_cursor *cursor)
{
    struct round_slot *slot = cursor->from;
    cursor->from = NULL;
    if (slot && --slot->lent == 0 && slot->number <= gather->claimed) {
        slot->number = 0;
        announce(gather, lane);
    }
}

static bool belongs_to(const struct gather *gather, const struct round_slot *slot, const struct lane *lane)
{
    return gather->options.on_one_lane ||
           (size_t)(slot - gather->slots) % gather->limits.lanes == lane->index;
}

static bool claim_chunk(struct gather *gather, struct lane *lane, struct gather_cursor *cursor)
{
    pthread_mutex_lock(&gather->lock);
    return_chunk(gather, lane, cursor);
    lane->chunk = NO_CHUNK;
    for (bool going = true; going && !cursor->from && !lane_abandoned(lane);) {
        struct round_slot *oldest = slot_of(gather, gather->claimed + 1);
        const size_t free_slot = lane->index + (can_begin(gather, lane->index) ? 0 : gather->limits.lanes);
        if (!(oldest && belongs_to(gather, oldest, lane)) && can_begin(gather, free_slot)) {
            going = prepare_rounds(gather, lane, free_slot);
        } else if (oldest && oldest->sorted) {
            cut_chunk(gather, oldest, cursor);
            lane->chunk = gather->next_chunk++;
        } else if (!oldest && gather->ended) {
            going = false;
        } else {
            const uint64_t seen = atomic_load(&gather->changes);
            pthread_mutex_unlock(&gather->lock);
            going = lane_await(lane, &gather->changes, seen + 1);
            pthread_mutex_lock(&gather->lock);
        }
    }
    pthread_mutex_unlock(&gather->lock);
    return cursor->from != NULL;
}

static bool gather_next(struct stream *stream, struct lane *lane, struct batch *batch)
{
    struct gather *gather = (struct gather *)stream;
    struct gather_cursor *cursor = &gather->cursors[lane->index];
    if (cursor->rest.count == 0 && !claim_chunk(gather, lane, cursor))
        return false;
    *batch = cursor->copied ? *cursor->copied : copy_records(gather, &cursor->rest, cursor->buffer);
    batch->last = cursor->rest.count == 0;
    batch->final = batch->last && cursor->final;
    if (gather->options.progress)
        progress_add(gather->options.progress, batch_size(gather, *batch) - batch->count * spacing(gather));
    return true;
}

struct gather *gather_create(struct arena *arena, const struct keyer *keyer,
                             const struct batch_limits *limits, size_t longest, bool dedups)
{
    struct gather *gather = NEW(arena, struct gather);
    *gather =
        (struct gather){ .stream = { gather_next },
                         .limits = *limits,
                         .key_length = keyer->length,
                         .longest = longest,
                         .dedups = dedups,
                         .cursors = NEW_ARRAY(arena, struct gather_cursor, limits->lanes),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .slots = NEW_ARRAY(arena, struct round_slot, gather_most_slots(limits->lanes)) };
    for (unsigned i = 0; i < limits->lanes; i++)
        gather->cursors[i].buffer = record_buffer_create(arena, limits, keyer->length + longest + 1);
    for (size_t i = 0; i < gather_most_slots(limits->lanes); i++)
        gather->slots[i].round = round_create(arena, keyer);
    return gather;
}

struct stream *gather_start(struct gather *gather, struct round_maker *maker, struct gather_options options)
{
    gather->maker = maker;
    gather->options = options;
    gather->begun = gather->claimed = gather->next_chunk = 0;
    gather->beginning = gather->ended = false;
    for (size_t i = 0; i < maker->slots; i++)
        gather->slots[i].number = 0;
    for (unsigned i = 0; i < gather->limits.lanes; i++)
        gather->cursors[i] = (struct gather_cursor){ .buffer = gather->cursors[i].buffer };
    return &gather->stream;
}

uint64_t gather_dropped(const struct gather *gather)
{
    return gather->dropped;
}

struct stream *gather_stream(struct gather *gather)
{
    return &gather->stream;
}

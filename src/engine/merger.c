/* merger.c - merging by rounds.
 *
 * Each input has a window on its next records.  A round tops up all the windows, in parallel, and finds the
 * one that ends lowest:
 *
 *     input 0   2 5 7 | 9 12         No record still unread can come before the last of that window, so
 *     input 1   1 5 6 8 |            everything up to there is safe to put out.  Those heads are laid end to
 *     input 2   3 | 8 8 11           end, in input order, and sorted stably as one round.
 *
 * A tree of losers would cost more with every doubling of the inputs, run on one thread and compare whole
 * keys.  This costs the same for any number of inputs and uses every thread.  It never seeks, so pipes merge
 * as fast as files, and a heavy key is divided like any other.
 *
 * A window's records lie in a ring, which has one share of bytes for each slot.  Those that wait span at most
 * a share, so a top-up overwrites only the records of rounds that are done with. */
#include "config.h"

#include "engine/merger.h"

/* The bytes of records that a round aims at. */
#define ROUND_BYTES (1 * MIB)
#define LEAST_SHARE (16 * KIB)
/* A round is topped up while others are sorted and written.  More slots would only crowd the cache. */
#define MOST_SLOTS 4

struct merge_window {
    struct merge_input input;
    struct flow flow;
    struct lane lane;
    struct backlog backlog;
    uint8_t *ring;
    size_t head; /* where in the ring the next record goes */
    size_t span; /* the bytes behind the head that waiting records take, with any skipped at the ring's end */
    struct record *waiting;
    size_t count;
    uint8_t *last_key; /* of the last record that entered the window; zeros at first */
    bool ended;        /* all of the input has entered the window */
};

struct merge_slot {
    struct record *records;
    size_t count;
    struct region memory;
};

struct merger {
    struct round_maker maker;
    struct merge_spec spec;
    struct merge_window *windows;
    size_t count;
    size_t share, most_waiting; /* the bounds on the bytes and the records that wait in one window */
    struct merge_slot slots[MOST_SLOTS];
};

/* Copies to TO as many of COUNT records as lie close behind one another, as those of a block do, and fit in
 * ROOM bytes.  The first does.  Returns their number. */
static size_t copy_stretch(const struct record *records, size_t count, uint8_t *to, size_t room,
                           struct record *copies)
{
    const uintptr_t start = (uintptr_t)records->data;
    size_t size = 0, taken = 0;
    for (; taken < count; taken++) {
        const struct record record = records[taken];
        const size_t offset = (uintptr_t)record.data - start;
        if (offset - size > ITEM_TAG_SIZE || offset + record_length(record) > room)
            break;
        copies[taken] = (struct record){ to + offset, record.tag };
        size = offset + record_length(record);
    }
    memcpy(to, records->data, size);
    return taken;
}

/* Copies as many of the backlog's records as there is room for, and returns their number.  A spare byte
 * behind each stretch keeps even an empty record before the head. */
static size_t admit(const struct merger *merger, struct merge_window *window)
{
    const struct batch *batch = &window->backlog.rest;
    const size_t ring_size = merger->maker.slots * merger->share;
    const size_t most = size_min(batch->count, merger->most_waiting - window->count);
    struct record *waiting = window->waiting + window->count;
    size_t count = 0;
    while (count < most) {
        const size_t least = record_length(batch->records[count]) + 1;
        const bool wraps = window->head + least > ring_size;
        const size_t head = wraps ? 0 : window->head,
                     span = window->span + (wraps ? ring_size - window->head : 0);
        if (span + least > merger->share)
            break;
        count += copy_stretch(batch->records + count, most - count, window->ring + head,
                              size_min(merger->share - span, ring_size - head) - 1, waiting + count);
        window->head =
            (size_t)(waiting[count - 1].data - window->ring) + record_length(waiting[count - 1]) + 1;
        window->span = span + window->head - head;
    }
    return count;
}

static bool in_order(const uint8_t *key, const uint8_t *next, size_t length)
{
    if (length >= 8 && load_be64(key) != load_be64(next))
        return load_be64(key) < load_be64(next);
    return memcmp(key, next, length) <= 0;
}

bool merge_input_out_of_order(const struct merge_input *input, uint64_t origin, struct diag *diag)
{
    diag_record(diag, origin, ICE068A, "OUT OF SEQUENCE %s", input->name);
    return diag_advise(diag,
                       "This record's key belongs before that of the one ahead of it. "
                       "Sort the input first, on the same keys and with the same --charset and --collate.");
}

/* Notes the last key of RECORDS, which have just entered the window.  Unless the input is a run, all are
 * checked. */
static bool follow_keys(struct merge_window *window, const struct keys *keys, const struct record *records,
                        size_t count)
{
    const size_t length = keys->keyer->length;
    for (size_t done = window->input.name ? 0 : size_less(count, 1), portion; done < count; done += portion) {
        if ((portion = keys_encode(keys, records + done, count - done, &window->lane.diag)) == 0)
            return false;
        const uint8_t *previous = window->last_key;
        for (size_t i = 0; window->input.name && i < portion; previous = key_at(keys->array, i++))
            if (!in_order(previous, key_at(keys->array, i), length))
                return merge_input_out_of_order(&window->input, record_origin(records[done + i]),
                                                &window->lane.diag);
        memcpy(window->last_key, key_at(keys->array, portion - 1), length);
    }
    return true;
}

static void top_up(void *context, size_t index, struct worker *worker)
{
    const struct merger *merger = context;
    struct merge_window *window = &merger->windows[index];
    window->lane.worker = worker;
    while (!window->ended && backlog_fill(&window->backlog, window->input.stream, &window->lane)) {
        const struct batch taken = backlog_take(&window->backlog, admit(merger, window));
        if (!follow_keys(window, &merger->spec.keys[worker->index], taken.records, taken.count))
            return;
        window->count += taken.count;
        window->ended = taken.final;
        if (window->backlog.held)
            return;
    }
}

/* Of the windows that have more to come, the first that ends lowest.  NULL if there is none. */
static const struct merge_window *lowest_window(const struct merger *merger)
{
    const struct merge_window *lowest = NULL;
    for (const struct merge_window *window = merger->windows; window < merger->windows + merger->count;
         window++)
        if (!window->ended &&
            (!lowest || memcmp(window->last_key, lowest->last_key, merger->spec.keyer->length) < 0))
            lowest = window;
    return lowest;
}

/* How many waiting records have keys below BOUND, or not above it if TIES count.  The first is tried first,
 * since of inputs that follow one another, all but one have none. */
static size_t count_up_to(const struct merge_window *window, const struct keys *keys, const uint8_t *bound,
                          bool ties)
{
    size_t low = 0, high = window->count;
    for (size_t middle = 0; low < high; middle = low + (high - low) / 2) {
        keyer_encode_again(keys->keyer, &window->waiting[middle], 1, keys->array.first);
        const int order = memcmp(keys->array.first, bound, keys->keyer->length);
        if (order < 0 || (order == 0 && ties))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Moves the first COUNT waiting records to SLOT. */
static void release(const struct merger *merger, struct merge_window *window, size_t count,
                    struct merge_slot *slot)
{
    if (count == 0)
        return;
    memcpy(slot->records + slot->count, window->waiting, count * sizeof *window->waiting);
    slot->count += count;
    window->count -= count;
    memmove(window->waiting, window->waiting + count, window->count * sizeof *window->waiting);
    window->span = 0;
    if (window->count > 0) {
        const size_t first = (size_t)(window->waiting[0].data - window->ring);
        window->span =
            window->head + (first < window->head ? 0 : merger->maker.slots * merger->share) - first;
    }
}

static bool begin_round(struct round_maker *maker, size_t slot, struct worker *worker, bool *final,
                        struct diag *diag)
{
    struct merger *merger = (struct merger *)maker;
    pool_for(worker, merger->count, top_up, merger);
    for (size_t i = 0; i < merger->count; i++) {
        if (diag_failed(&merger->windows[i].lane.diag)) {
            *diag = merger->windows[i].lane.diag;
            return false;
        }
    }

    const struct merge_window *lowest = lowest_window(merger);
    const struct keys *keys = &merger->spec.keys[worker->index];
    merger->slots[slot].count = 0;
    for (struct merge_window *window = merger->windows; window < merger->windows + merger->count; window++)
        release(merger, window,
                lowest ? count_up_to(window, keys, lowest->last_key, window <= lowest) : window->count,
                &merger->slots[slot]);
    *final = !lowest;
    return true;
}

static void fill_round(struct round_maker *maker, size_t index, struct round *round)
{
    const struct merge_slot *slot = &((const struct merger *)maker)->slots[index];
    round_open(round, slot->memory, slot->count);
    round_add(round, slot->records, slot->count);
}

static size_t slots_for(const struct merge_spec *spec)
{
    return size_min(gather_most_slots(spec->workers), MOST_SLOTS);
}

/* Twice the longest record, so that one always fits an empty window, even where the ring wraps. */
static size_t least_share(const struct merge_spec *spec)
{
    return size_max(2 * item_size(spec->longest), LEAST_SHARE);
}

/* Short records are held to fewer bytes than a share, since their keys and entries take room too. */
static size_t most_waiting(const struct merge_spec *spec, size_t share)
{
    return share / size_max(item_size(spec->usual), round_memory_per_record(spec->keyer)) + 1;
}

/* For a round, and for the gather's copy of as much of it as a cache holds. */
static size_t slot_memory(const struct merge_spec *spec, size_t count, size_t share)
{
    const size_t records = count * most_waiting(spec, share);
    return round_memory(spec->keyer, records) + region_cost(share > least_share(spec) ? 2 * ROUND_BYTES : 0);
}

static size_t memory_for(const struct merge_spec *spec, size_t count, size_t share)
{
    const size_t slots = slots_for(spec), waiting = most_waiting(spec, share);
    const size_t window = region_cost(sizeof(struct merge_window)) + region_cost(slots * share) +
                          region_cost(waiting * sizeof(struct record)) + region_cost(spec->keyer->length);
    const size_t slot =
        region_cost(count * waiting * sizeof(struct record)) + slot_memory(spec, count, share);
    return region_cost(sizeof(struct merger)) + count * window + slots * slot;
}

size_t merger_least_memory(const struct merge_spec *spec, size_t count)
{
    return memory_for(spec, count, least_share(spec));
}

struct round_maker *merger_open(struct region region, const struct merge_spec *spec,
                                const struct merge_input *inputs, size_t count)
{
    size_t share = size_max(ROUND_BYTES / count, least_share(spec));
    while (share > least_share(spec) && memory_for(spec, count, share) > region.size)
        share = size_max(share / 8 * 7, least_share(spec));

    struct merger *merger = region_take(&region, sizeof *merger);
    *merger = (struct merger){ .maker = { slots_for(spec), begin_round, fill_round },
                               .spec = *spec,
                               .count = count,
                               .share = share,
                               .most_waiting = most_waiting(spec, share) };
    for (struct merge_slot *slot = merger->slots; slot < merger->slots + merger->maker.slots; slot++) {
        slot->records = region_take(&region, count * merger->most_waiting * sizeof(struct record));
        slot->memory.size = slot_memory(spec, count, share);
        slot->memory.start = region_take(&region, slot->memory.size);
    }
    merger->windows = region_take(&region, count * sizeof(struct merge_window));
    for (size_t i = 0; i < count; i++) {
        struct merge_window *window = &merger->windows[i];
        *window = (struct merge_window){ .input = inputs[i],
                                         .flow = FLOW_INITIALIZER,
                                         .lane = { .flow = &window->flow } };
        window->ring = region_take(&region, merger->maker.slots * share);
        window->waiting = region_take(&region, merger->most_waiting * sizeof(struct record));
        window->last_key = memset(region_take(&region, spec->keyer->length), 0, spec->keyer->length);
    }
    return &merger->maker;
}

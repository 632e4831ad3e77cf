/* matcher.c - the first two steps of matcher.h. */
#include "config.h"

#include "compare/matcher.h"

#include "compare/pairing.h"
#include "compare/view.h"
#include "compare/waiting.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The room for the waiting records of each file.  It holds 60,000 tied records of 100 bytes. */
#define MOST_WAITING_BYTES (8 * MIB)
/* Records are hashed so many at a time, because the processor can overlap hashes that are made in a row. */
#define HASHED_AHEAD 32
#define MATCHER_LANES 2 /* more would only wait at the gate */
#define PILE_WEIGHT 30  /* percent of the memory for sorting, for the strays of each side */

/* Room to hash one side's records on one thread. */
struct hasher {
    struct imager *imager;
    uint8_t *key;
    uint64_t *hashes, *keys; /* only OLD has the latter */
};

/* One file, as it is being read. */
struct reading_side {
    struct key_cursor cursor;
    const struct hasher *hasher; /* which has the records from number FIRST_HASHED up to END_HASHED */
    uint64_t first_hashed, end_hashed;
    struct waiting waiting;
    struct pile *strays; /* those that have waited in vain, by hash */
};

struct matcher {
    struct sink sink;
    const struct terms *terms;
    struct findings *findings;
    struct stream *old_file;
    unsigned lanes;
    struct hasher hashers[MATCHER_LANES], new_hasher;
    atomic_bool needed_hashes; /* for the latest batch, and so probably for the next */

    struct gate gate; /* guards the rest */
    struct lane lane;
    struct lane reading; /* on a pool of one, or each gate of NEW's reader would wake the other's threads */
    struct reading_side sides[SIDES];
    uint64_t mismatches;
    struct pairing *pairing;
    struct order_tracker *order;
};

static struct hasher hasher_create(const struct pile_site *site, const struct terms *terms,
                                   enum side_name side)
{
    return (struct hasher){ .imager = imager_create(site->arena, terms, side),
                            .key = arena_alloc(site->arena, terms_key_length(terms) + CACHE_LINE),
                            .hashes = NEW_ARRAY(site->arena, uint64_t, site->limits.records),
                            .keys = side == SIDE_OLD ? NEW_ARRAY(site->arena, uint64_t, site->limits.records)
                                                     : NULL };
}

unsigned matcher_lanes(const struct terms *terms, unsigned threads)
{
    return view_varies(&terms->sides[SIDE_OLD]) ? 1 : (unsigned)size_min(threads, MATCHER_LANES);
}

static bool match_batch(struct sink *sink, struct lane *lane, const struct batch *batch);

struct matcher *matcher_create(struct pile_site *site, struct findings *findings,
                               struct stream *const files[SIDES], size_t memory)
{
    const struct terms *terms = findings->terms;
    const size_t longest = RDW_LENGTH + terms->longest;
    struct matcher *matcher = NEW(site->arena, struct matcher);
    *matcher = (struct matcher){ .sink = { match_batch },
                                 .terms = terms,
                                 .findings = findings,
                                 .old_file = files[SIDE_OLD],
                                 .lanes = matcher_lanes(terms, site->limits.lanes),
                                 .new_hasher = hasher_create(site, terms, SIDE_NEW),
                                 .reading.worker = pool_start(site->arena, 1),
                                 .order = order_create(site) };
    for (size_t i = 0; i < matcher->lanes; i++)
        matcher->hashers[i] = hasher_create(site, terms, SIDE_OLD);
    matcher->pairing = pairing_create(site, findings, matcher->order);
    for (enum side_name name = SIDE_OLD; name < SIDES; name++) {
        struct reading_side *side = &matcher->sides[name];
        key_cursor_open(&side->cursor, site->arena, files[name], NULL);
        side->hasher = name == SIDE_OLD ? matcher->hashers : &matcher->new_hasher;
        side->waiting =
            waiting_create(site->arena, size_clamp(memory / 32, 4 * longest + KIB, MOST_WAITING_BYTES));
        side->strays = pile_create(site, sizeof(uint64_t), longest, PILE_WEIGHT);
    }
    return matcher;
}

static uint64_t image_hash(struct image image)
{
    return XXH3_64bits(image.bytes.data, image.bytes.length) + image.foreign;
}

/* With no key, only equal records may change places unnoticed. */
static uint64_t key_hash(const struct hasher *hasher, struct image image)
{
    const struct terms *terms = hasher->imager->terms;
    image_key(terms, image, hasher->key);
    return terms->keyer ? order_key(hasher->key, terms->keyer->length)
                        : order_key(image.bytes.data, image.bytes.length);
}

static bool hash_records(const struct hasher *hasher, const struct record *records, size_t count,
                         struct diag *diag)
{
    for (size_t i = 0; i < count; i++) {
        struct image image;
        if (!image_make(hasher->imager, records[i], &image, diag))
            return false;
        hasher->hashes[i] = image_hash(image);
        if (hasher->keys)
            hasher->keys[i] = key_hash(hasher, image);
    }
    return true;
}

static struct image image_of(const struct matcher *matcher, enum side_name side, struct record record)
{
    return image_remake(matcher->sides[side].hasher->imager, record);
}

static bool are_same_bytes(const struct terms *terms, struct record old, struct record new)
{
    const struct span a = side_data(&terms->sides[SIDE_OLD], old),
                      b = side_data(&terms->sides[SIDE_NEW], new);
    return terms->same_code_page && a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
}

/* Counts the two records if they are equal. */
static bool count_if_equal(const struct matcher *matcher, struct record old, struct record new)
{
    if (are_same_bytes(matcher->terms, old, new))
        matcher->findings->equal++;
    else if (images_equal(image_of(matcher, SIDE_OLD, old), image_of(matcher, SIDE_NEW, new)))
        findings_add_equal(matcher->findings, (const struct record[]){ old, new });
    else
        return false;
    return true;
}

static bool note_pair(struct matcher *matcher, struct record old, struct record new, uint64_t key)
{
    return order_note(matcher->order, record_origin(old), record_origin(new), 1, key, &matcher->lane);
}

/* Step 1. */

/* OLD's batches are brought by match_batch. */
static bool pass(struct matcher *matcher, struct reading_side *side, size_t count)
{
    side->cursor.index += count;
    return !key_cursor_at_end(&side->cursor) || side == &matcher->sides[SIDE_OLD] ||
           key_cursor_fill(&side->cursor, &matcher->reading);
}

static uint64_t number_at(const struct reading_side *side)
{
    return key_cursor_passed(&side->cursor) + 1;
}

/* The records from both cursors on that are the very same bytes. */
static size_t count_same(const struct matcher *matcher)
{
    const struct key_cursor *old = &matcher->sides[SIDE_OLD].cursor, *new = &matcher->sides[SIDE_NEW].cursor;
    const size_t most = size_min(old->portion.count - old->index, new->portion.count - new->index);
    size_t count = 0;
    while (count < most && are_same_bytes(matcher->terms, old->portion.records[old->index + count],
                                          new->portion.records[new->index + count]))
        count++;
    return count;
}

static bool pass_same(struct matcher *matcher, size_t count)
{
    struct reading_side *old = &matcher->sides[SIDE_OLD], *new = &matcher->sides[SIDE_NEW];
    const struct record *records = old->cursor.portion.records + old->cursor.index;
    uint64_t key = key_hash(old->hasher, image_of(matcher, SIDE_OLD, records[0]));
    for (size_t i = count - 1; i > 0 && key != SEVERAL_KEYS; i--)
        if (key_hash(old->hasher, image_of(matcher, SIDE_OLD, records[i])) != key)
            key = SEVERAL_KEYS;
    matcher->findings->equal += count;
    return order_note(matcher->order, number_at(old), number_at(new), count, key, &matcher->lane) &&
           pass(matcher, old, count) && pass(matcher, new, count);
}

static bool is_hashed(const struct reading_side *side)
{
    return number_at(side) < side->end_hashed;
}

static bool hash_ahead(struct matcher *matcher, enum side_name name)
{
    struct reading_side *side = &matcher->sides[name];
    const struct key_cursor *cursor = &side->cursor;
    const size_t count = size_min(cursor->portion.count - cursor->index, HASHED_AHEAD);
    if (count == 0)
        return true;
    if (!hash_records(side->hasher, cursor->portion.records + cursor->index, count, &matcher->lane.diag))
        return false;
    side->first_hashed = number_at(side);
    side->end_hashed = side->first_hashed + count;
    return true;
}

/* The record at the cursor, with its number as its origin. */
static ALWAYS_INLINE struct record head_of(const struct reading_side *side)
{
    const struct record record = key_cursor_record(&side->cursor);
    return record_make(record.data, record_length(record), number_at(side));
}

static ALWAYS_INLINE uint64_t head_hash(const struct reading_side *side)
{
    return side->hasher->hashes[number_at(side) - side->first_hashed];
}

static ALWAYS_INLINE uint64_t head_key(const struct reading_side *side)
{
    return side->hasher->keys ? side->hasher->keys[number_at(side) - side->first_hashed] : 0;
}

static bool give_up_on_oldest(struct matcher *matcher, struct reading_side *side)
{
    struct waiter *oldest = waiting_oldest(&side->waiting);
    store_be(pile_key(side->strays), sizeof oldest->hash, oldest->hash);
    const bool added = pile_add(side->strays, oldest->record, &matcher->lane);
    waiting_remove(&side->waiting, oldest);
    return added;
}

static bool make_wait(struct matcher *matcher, struct reading_side *side)
{
    if (key_cursor_at_end(&side->cursor))
        return true;
    while (!waiting_add(&side->waiting, head_of(side), head_hash(side), head_key(side)))
        if (!give_up_on_oldest(matcher, side))
            return false;
    return pass(matcher, side, 1);
}

/* A side that finds its record waiting moves on alone, which brings the two back into step. */
static bool match_heads(struct matcher *matcher)
{
    struct reading_side *old = &matcher->sides[SIDE_OLD], *new = &matcher->sides[SIDE_NEW];
    const bool has_old = !key_cursor_at_end(&old->cursor), has_new = !key_cursor_at_end(&new->cursor);
    if (has_old && has_new && head_hash(old) == head_hash(new) &&
        count_if_equal(matcher, head_of(old), head_of(new)))
        return note_pair(matcher, head_of(old), head_of(new), head_key(old)) && pass(matcher, old, 1) &&
               pass(matcher, new, 1);

    struct waiter *waiter = has_old ? waiting_find(&new->waiting, head_hash(old)) : NULL;
    if (waiter && count_if_equal(matcher, head_of(old), waiter->record)) {
        waiting_remove(&new->waiting, waiter);
        return note_pair(matcher, head_of(old), waiter->record, head_key(old)) && pass(matcher, old, 1);
    }
    waiter = has_new ? waiting_find(&old->waiting, head_hash(new)) : NULL;
    if (waiter && count_if_equal(matcher, waiter->record, head_of(new))) {
        waiting_remove(&old->waiting, waiter);
        return note_pair(matcher, waiter->record, head_of(new), waiter->key) && pass(matcher, new, 1);
    }

    if (has_old && has_new && causes_want_neighbours(&matcher->findings->hints))
        causes_examine_neighbours(&matcher->findings->hints, matcher->terms,
                                  (const struct image[]){ image_of(matcher, SIDE_OLD, head_of(old)),
                                                          image_of(matcher, SIDE_NEW, head_of(new)) });
    return make_wait(matcher, old) && make_wait(matcher, new);
}

/* Bytes are quicker to compare than to hash, so that is tried first where there are no hashes yet. */
static bool match_next(struct matcher *matcher)
{
    const bool hashed[SIDES] = { is_hashed(&matcher->sides[SIDE_OLD]), is_hashed(&matcher->sides[SIDE_NEW]) };
    const size_t same = hashed[SIDE_OLD] && hashed[SIDE_NEW] ? 0 : count_same(matcher);
    if (same > 0)
        return pass_same(matcher, same);
    matcher->mismatches++;
    return (hashed[SIDE_OLD] || hash_ahead(matcher, SIDE_OLD)) &&
           (hashed[SIDE_NEW] || hash_ahead(matcher, SIDE_NEW)) && match_heads(matcher);
}

/* In the gate. */
static bool match_along(struct matcher *matcher, const struct batch *batch)
{
    const struct key_cursor *old = &matcher->sides[SIDE_OLD].cursor;
    struct key_cursor *new = &matcher->sides[SIDE_NEW].cursor;
    bool going = key_cursor_fill(new, &matcher->reading);
    matcher->mismatches = 0;
    while (going && (!key_cursor_at_end(old) || (batch->final && !key_cursor_at_end(new))))
        going = match_next(matcher);
    matcher->needed_hashes = 4 * matcher->mismatches > batch->count;
    return going;
}

/* One lane reads and hashes a batch of OLD, while the other matches the batch before it with NEW. */
static bool match_batch(struct sink *sink, struct lane *lane, const struct batch *batch)
{
    struct matcher *matcher = (struct matcher *)sink;
    struct reading_side *old = &matcher->sides[SIDE_OLD];
    const struct hasher *hasher = &matcher->hashers[lane->index];
    /* A record that has no image fails later, if it needs one. */
    const bool hashed =
        matcher->needed_hashes && hash_records(hasher, batch->records, batch->count, &lane->diag);
    lane->diag.message = NO_MESSAGE;
    if (!gate_enter(&matcher->gate, lane))
        return false;
    old->hasher = hasher;
    old->first_hashed = old->cursor.taken + 1;
    old->end_hashed = hashed ? old->first_hashed + batch->count : 0;
    old->cursor.portion = *batch;
    old->cursor.index = 0;
    old->cursor.taken += batch->count;
    matcher->lane.worker = lane->worker;
    if (!match_along(matcher, batch)) {
        lane->diag = diag_failed(&matcher->reading.diag) ? matcher->reading.diag : matcher->lane.diag;
        return false;
    }
    gate_leave(&matcher->gate, lane, batch->last);
    return true;
}

static bool read_side_by_side(struct matcher *matcher, struct worker *worker)
{
    struct diag diag;
    bool going = stream_drain(matcher->old_file, &matcher->sink, worker, matcher->lanes, &diag);
    order_end_reading(matcher->order);
    matcher->lane.diag = diag;
    matcher->lane.worker = worker;
    for (enum side_name name = SIDE_OLD; name < SIDES; name++) {
        struct reading_side *side = &matcher->sides[name];
        matcher->findings->records[name] = key_cursor_passed(&side->cursor);
        while (going && !waiting_is_empty(&side->waiting))
            going = give_up_on_oldest(matcher, side);
    }
    return going;
}

/* Step 2.  Should two different records have one hash, the first is left over, and a match may be missed. */

static bool match_next_stray(struct matcher *matcher)
{
    struct pile *const piles[SIDES] = { matcher->sides[SIDE_OLD].strays, matcher->sides[SIDE_NEW].strays };
    struct lane *lane = &matcher->lane;
    const int order = key_cursor_order(&piles[SIDE_OLD]->cursor, &piles[SIDE_NEW]->cursor, sizeof(uint64_t));
    const enum side_name side = order > 0 ? SIDE_NEW : SIDE_OLD;
    const struct record record = pile_record(piles[side]);
    const bool equal = order == 0 && count_if_equal(matcher, record, pile_record(piles[SIDE_NEW]));
    const struct image image = image_of(matcher, side, record);
    if (equal)
        return note_pair(matcher, record, pile_record(piles[SIDE_NEW]),
                         key_hash(matcher->sides[side].hasher, image)) &&
               key_cursor_advance(&piles[SIDE_OLD]->cursor, lane) &&
               key_cursor_advance(&piles[SIDE_NEW]->cursor, lane);
    return pairing_add(matcher->pairing, side, record, image, lane) &&
           key_cursor_advance(&piles[side]->cursor, lane);
}

static bool match_strays(struct matcher *matcher)
{
    struct pile *old = matcher->sides[SIDE_OLD].strays, *new = matcher->sides[SIDE_NEW].strays;
    bool going = pile_sort(old, &matcher->lane) && pile_sort(new, &matcher->lane);
    while (going && !(key_cursor_at_end(&old->cursor) && key_cursor_at_end(&new->cursor)))
        going = match_next_stray(matcher);
    return going;
}

bool matcher_run(struct matcher *matcher, struct worker *worker, struct diag *diag)
{
    struct order_verdict *order = &matcher->findings->order;
    if (!read_side_by_side(matcher, worker) || !match_strays(matcher) ||
        !pairing_run(matcher->pairing, &matcher->lane) ||
        !order_judge(matcher->order, order, &matcher->lane)) {
        *diag = matcher->lane.diag;
        return false;
    }
    if (!matcher->terms->keyer && order->kind == ORDER_TIES)
        order->kind = ORDER_SAME;
    return true;
}

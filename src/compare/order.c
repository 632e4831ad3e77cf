/* order.c - matches are sorted by their place in OLD, and their places in NEW must then ascend.
 *
 * To keep that sort small they are first gathered into blocks.  The matches of one key make a block, however
 * they are shuffled.  Blocks with no holes that touch on both sides make one block, since any other record
 * lies wholly before or behind it.  So two files that differ only in their ties are a single block. */
#include "config.h"

#include "compare/order.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define PILE_WEIGHT 10 /* percent of the memory for sorting */

struct match_block {
    uint64_t first[SIDES], last[SIDES];
    uint64_t count, key;
};

struct order_tracker {
    struct pile *pile;
    struct match_block open;   /* of the latest key; it may still grow */
    struct match_block closed; /* the one before, which it may yet join */
    bool shuffled, scattered;
};

uint64_t order_key(const uint8_t *key, size_t length)
{
    return XXH3_64bits(key, length) | 1;
}

struct order_tracker *order_create(struct pile_site *site)
{
    struct order_tracker *tracker = NEW(site->arena, struct order_tracker);
    tracker->pile = pile_create(site, sizeof(uint64_t), sizeof(struct match_block), PILE_WEIGHT);
    return tracker;
}

static ALWAYS_INLINE void extend(struct match_block *block, const struct match_block *more)
{
    for (size_t side = 0; side < SIDES; side++) {
        block->first[side] = more->first[side] < block->first[side] ? more->first[side] : block->first[side];
        block->last[side] = more->last[side] > block->last[side] ? more->last[side] : block->last[side];
    }
    block->count += more->count;
    block->key = block->key == more->key ? block->key : SEVERAL_KEYS;
}

static bool joins(const struct match_block *a, const struct match_block *b)
{
    for (size_t side = 0; side < SIDES; side++)
        if (a->first[side] + a->count != b->first[side] || a->last[side] + 1 != b->first[side] ||
            b->first[side] + b->count != b->last[side] + 1)
            return false;
    return a->count > 0;
}

static bool store(const struct order_tracker *tracker, const struct match_block *block, struct lane *lane)
{
    store_be(pile_key(tracker->pile), sizeof(uint64_t), block->first[SIDE_OLD]);
    return block->count == 0 ||
           pile_add(tracker->pile, record_make((const uint8_t *)block, sizeof *block, 0), lane);
}

static bool close_block(struct order_tracker *tracker, struct lane *lane)
{
    if (joins(&tracker->closed, &tracker->open)) {
        extend(&tracker->closed, &tracker->open);
        return true;
    }
    const bool stored = store(tracker, &tracker->closed, lane);
    tracker->closed = tracker->open;
    return stored;
}

static bool overtakes(const struct match_block *block, const uint64_t reached[SIDES])
{
    return block->first[SIDE_OLD] < reached[SIDE_OLD] || block->first[SIDE_NEW] < reached[SIDE_NEW];
}

void order_end_reading(struct order_tracker *tracker)
{
    tracker->scattered = true;
}

bool order_note(struct order_tracker *tracker, uint64_t old, uint64_t new, uint64_t count, uint64_t key,
                struct lane *lane)
{
    const struct match_block block = {
        .first = { old, new }, .last = { old + count - 1, new + count - 1 }, .count = count, .key = key
    };
    if (!tracker->scattered && key != SEVERAL_KEYS && key == tracker->open.key) {
        tracker->shuffled |= overtakes(&block, tracker->open.last);
        if (tracker->shuffled) { /* until then, a record in a hole would look like a tie out of order */
            extend(&tracker->open, &block);
            return true;
        }
    }
    const bool closed = close_block(tracker, lane);
    tracker->open = block;
    return closed;
}

/* How far the blocks so far reach: those since the last change of key, and those before it. */
struct order_scan {
    uint64_t key, by_key[SIDES], before_key[SIDES];
};

static enum order_kind scan_block(struct order_scan *scan, const struct match_block *block)
{
    if (block->key == SEVERAL_KEYS || block->key != scan->key)
        memcpy(scan->before_key, scan->by_key, sizeof scan->by_key);
    const enum order_kind kind = overtakes(block, scan->before_key) ? ORDER_OTHER
                                 : overtakes(block, scan->by_key)   ? ORDER_TIES
                                                                    : ORDER_SAME;
    scan->key = block->key;
    for (size_t side = 0; side < SIDES; side++)
        scan->by_key[side] = block->last[side] > scan->by_key[side] ? block->last[side] : scan->by_key[side];
    return kind;
}

bool order_judge(struct order_tracker *tracker, struct order_verdict *verdict, struct lane *lane)
{
    struct pile *pile = tracker->pile;
    struct order_scan scan = { SEVERAL_KEYS };
    *verdict = (struct order_verdict){ tracker->shuffled ? ORDER_TIES : ORDER_SAME };
    if (!close_block(tracker, lane) || !store(tracker, &tracker->closed, lane) || !pile_sort(pile, lane))
        return false;
    while (!key_cursor_at_end(&pile->cursor) && verdict->kind != ORDER_OTHER) {
        struct match_block block;
        memcpy(&block, pile_record(pile).data, sizeof block);
        const enum order_kind kind = scan_block(&scan, &block);
        if (kind > verdict->kind)
            *verdict = (struct order_verdict){ kind, { block.first[SIDE_OLD], block.first[SIDE_NEW] } };
        if (!key_cursor_advance(&pile->cursor, lane))
            return false;
    }
    return true;
}

/* pile.h - records that are put aside one at a time, each with a key, and come back sorted by the engine.
 *
 * Calls: pile_create, and shares_give; pile_key and pile_add for each record; pile_sort; then use the
 * cursor. */
#ifndef SORTSTEP_OPERATOR_PILE_H
#define SORTSTEP_OPERATOR_PILE_H

#include "engine/key_cursor.h"
#include "operator/wiring.h"

struct pile {
    struct keyer keyer;
    struct sorter *sorter;
    struct record_buffer buffer;
    struct flow flow;
    uint64_t chunks;
    struct key_cursor cursor;
};

/* What piles that are filled side by side share. */
struct pile_site {
    struct arena *arena;
    struct batch_limits limits;
    const struct work_space *space;
    struct progress *progress;
    struct memory_shares shares;
};

/* WEIGHT is that of its share of the site's memory. */
struct pile *pile_create(struct pile_site *site, size_t key_length, size_t longest, unsigned weight);

/* Where the next record's key is to be written. */
static inline uint8_t *pile_key(const struct pile *pile)
{
    return record_buffer_end(&pile->buffer);
}

/* These put a failure in LANE's diag.  Equal keys keep their order. */
bool pile_add(struct pile *pile, struct record record, struct lane *lane);
bool pile_sort(struct pile *pile, struct lane *lane);
/* In place of pile_sort: hands SINK the sorted records, each behind its key. */
bool pile_drain(struct pile *pile, struct sink *sink, struct lane *lane);

/* The record at the cursor, as it was added. */
static inline struct record pile_record(const struct pile *pile)
{
    const struct record stored = key_cursor_record(&pile->cursor);
    return record_make(stored.data + pile->keyer.length, record_length(stored) - pile->keyer.length,
                       record_origin(stored));
}

#endif

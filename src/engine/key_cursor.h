/* key_cursor.h - a place in a stream, with the key of the record there: what a merge join is made of.
 *
 * The stream is pulled on a lane of the cursor's own, which borrows the thread of whoever moves it. */
#ifndef SORTSTEP_ENGINE_KEY_CURSOR_H
#define SORTSTEP_ENGINE_KEY_CURSOR_H

#include "base/stream.h"
#include "engine/item.h"

struct key_cursor {
    struct stream *stream;
    struct flow flow;
    struct lane lane;
    struct backlog backlog;
    struct batch portion; /* the records whose keys are in KEYS */
    struct keys keys;
    size_t index;        /* in PORTION */
    const char *checked; /* the stream's name, if its order is to be checked */
    uint8_t *last_key;   /* of the portion before */
    uint64_t taken;      /* from the stream, with all of PORTION */
};

/* STREAM may be set later.  KEYER may be NULL where no keys are wanted. */
void key_cursor_open(struct key_cursor *cursor, struct arena *arena, struct stream *stream,
                     const struct keyer *keyer);

/* Makes sure that the cursor is at a record, unless the stream has no more.  A failure is in LANE's diag. */
bool key_cursor_fill(struct key_cursor *cursor, struct lane *lane);

static inline bool key_cursor_at_end(const struct key_cursor *cursor)
{
    return cursor->index == cursor->portion.count;
}

/* The records that it has moved past. */
static inline uint64_t key_cursor_passed(const struct key_cursor *cursor)
{
    return cursor->taken - (cursor->portion.count - cursor->index);
}

static inline struct record key_cursor_record(const struct key_cursor *cursor)
{
    return cursor->portion.records[cursor->index];
}

static inline const uint8_t *key_cursor_key(const struct key_cursor *cursor)
{
    return key_at(cursor->keys.array, cursor->index);
}

static inline bool key_cursor_has_key(const struct key_cursor *cursor, const uint8_t *key, size_t length)
{
    return !key_cursor_at_end(cursor) && same_bytes(key_cursor_key(cursor), key, length);
}

static inline bool key_cursor_advance(struct key_cursor *cursor, struct lane *lane)
{
    cursor->index++;
    return !key_cursor_at_end(cursor) || key_cursor_fill(cursor, lane);
}

/* Like memcmp, on the first LENGTH bytes of their keys.  One of the two may be at its end, and so comes last.
 */
static inline int key_cursor_order(const struct key_cursor *a, const struct key_cursor *b, size_t length)
{
    return key_cursor_at_end(a)   ? 1
           : key_cursor_at_end(b) ? -1
                                  : memcmp(key_cursor_key(a), key_cursor_key(b), length);
}

#endif

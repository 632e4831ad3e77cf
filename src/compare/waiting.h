/* waiting.h - the latest records of one file that the other has not shown yet, by the hashes of their images.
 * It has a fixed size, and the oldest make room for the newest. */
#ifndef SORTSTEP_COMPARE_WAITING_H
#define SORTSTEP_COMPARE_WAITING_H

#include "base/record.h"

struct waiter {
    struct record record;
    uint64_t hash, key; /* KEY is the hash of its key, for order.h */
    uint64_t older;     /* the serial number of the one before it in its bucket; 0 for none */
    bool gone;
};

/* Waiters have serial numbers from 1, and lie in a ring, as their bytes do. */
struct waiting {
    struct waiter *ring;
    uint64_t *buckets;
    size_t ring_mask, bucket_mask;
    uint64_t oldest, next;
    uint64_t first; /* the one that has the ring's first place */
    uint8_t *bytes;
    size_t size, end;
};

/* SIZE is the bytes for records, and must be twice the longest or more.  It takes up to half as much again.
 */
struct waiting waiting_create(struct arena *arena, size_t size);

static inline bool waiting_is_empty(const struct waiting *waiting)
{
    return waiting->oldest == waiting->next;
}

static inline struct waiter *waiting_at(const struct waiting *waiting, uint64_t serial)
{
    return &waiting->ring[(serial - waiting->first) & waiting->ring_mask];
}

/* The one that has waited longest.  There must be one. */
static inline struct waiter *waiting_oldest(const struct waiting *waiting)
{
    return waiting_at(waiting, waiting->oldest);
}

/* False if there is no room until the oldest has been removed. */
bool waiting_add(struct waiting *waiting, struct record record, uint64_t hash, uint64_t key);
/* The newest with that HASH, or NULL. */
struct waiter *waiting_find(struct waiting *waiting, uint64_t hash);
/* WAITER may still be read until the next is added. */
void waiting_remove(struct waiting *waiting, struct waiter *waiter);

#endif

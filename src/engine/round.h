/* round.h - as many records as one thread can sort in its cache.
 *
 * All sorting is done in rounds.  The records of a sort in memory are cut into them by key range (ranges.h),
 * and those of a merge by taking the heads of its inputs (merger.h).  Keys and entries exist only for a
 * round.
 *
 * Calls: round_open; round_add until it has all its records; round_sort. */
#ifndef SORTSTEP_ENGINE_ROUND_H
#define SORTSTEP_ENGINE_ROUND_H

#include "engine/item.h"

/* All that it points to is lent until the round is opened again. */
struct sorted_round {
    const uint64_t *entries; /* see key_prefix.h */
    size_t count;
    uint64_t index_mask;
    const struct record *records; /* these and their keys are as they were added */
    struct key_array keys;
    size_t dropped;       /* by dedup; they are not in COUNT */
    size_t usual_length;  /* of a record; at least 1 */
    struct region unused; /* of the round's memory */
};

static ALWAYS_INLINE struct record sorted_record(const struct sorted_round *round, size_t rank)
{
    return round->records[round->entries[rank] & round->index_mask];
}

static ALWAYS_INLINE const uint8_t *sorted_key(const struct sorted_round *round, size_t rank)
{
    return key_at(round->keys, round->entries[rank] & round->index_mask);
}

struct round;

struct round *round_create(struct arena *arena, const struct keyer *keyer);

/* The memory that a round needs for each record, and for COUNT of them in all. */
size_t round_memory_per_record(const struct keyer *keyer);
size_t round_memory(const struct keyer *keyer, size_t count);

/* Starts a round of COUNT records in MEMORY, which holds at least their round_memory. */
void round_open(struct round *round, struct region memory, size_t count);
/* The bytes of RECORDS stay where they are.  The keyer has accepted each of them before. */
void round_add(struct round *round, const struct record *records, size_t count);
/* Equal keys keep the order in which they were added.  With DEDUPS only the first of them is kept. */
struct sorted_round round_sort(struct round *round, bool dedups);

#endif

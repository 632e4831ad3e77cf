/* fold.h - makes one record of each key's records before they are sorted, for a step that only wants their
 * first or their totals.
 *
 * Memory then follows the number of keys, not that of records.  Folding is only ever a short cut: it stops
 * for good when keys are too many, or when a record cannot be added.  Whatever follows the sort finishes the
 * job, and reports any overflow or bad value just as if nothing had been folded. */
#ifndef SORTSTEP_ENGINE_FOLD_H
#define SORTSTEP_ENGINE_FOLD_H

#include "base/stream.h"
#include "engine/item.h"

/* The first member of whatever totals the records of a key.  They are added in their order, from the first
 * on. */
struct fold_rules {
    size_t size; /* of a record's values, and of a key's totals, which have the same form */
    /* Reads the VALUES of RECORDS, up to the first that cannot be added.  Returns their number. */
    size_t (*load)(const struct fold_rules *rules, const struct record *records, size_t count, void *values);
    /* May use VALUES up.  False, with TOTALS as they were, if they would overflow. */
    bool (*add)(const struct fold_rules *rules, void *totals, void *values);
    /* Writes the totals of two or more records into the first of them. */
    void (*store)(const struct fold_rules *rules, const void *totals, uint8_t *record);

    /* Both NULL, unless storing totals leaves a trace that only a key's last totals may leave.  When folding
     * stops early, a key's record is then passed on twice: after STORE_PARTIAL, which leaves none, and after
     * CLEAR, which makes it add nothing.  So the operator after the sort stores the last totals. */
    void (*store_partial)(const struct fold_rules *rules, const void *totals, uint8_t *record);
    void (*clear)(const struct fold_rules *rules, uint8_t *record);
};

struct fold;

/* Without RULES, the first record of a key stays as it is.  What is left goes to NEXT, where the records of
 * each key keep their order. */
struct fold *fold_create(struct arena *arena, const struct keyer *keyer, const struct fold_rules *rules,
                         const struct batch_limits *limits, struct sink *next);
/* Takes at most SIZE bytes, for at most MOST_KEYS records of about USUAL_LENGTH, and returns how many it
 * took. */
size_t fold_give_memory(struct fold *fold, struct arena *arena, size_t size, size_t most_keys,
                        size_t usual_length);

struct sink *fold_sink(struct fold *fold);

/* Of the records that have been folded into others. */
struct fold_totals {
    uint64_t records, bytes;
};
struct fold_totals fold_totals(const struct fold *fold);

#endif

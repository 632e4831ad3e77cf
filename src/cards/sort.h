/* sort.h - SORT, MERGE, INCLUDE, OMIT, SUM and DUPKEYS, as they were given. */
#ifndef SORTSTEP_CARDS_SORT_H
#define SORTSTEP_CARDS_SORT_H

#include "record/cond.h"
#include "record/key.h"

struct order {
    struct key_fields keys; /* none for FIELDS=COPY */
    bool merges;
};

struct inclusion {
    const struct cond *cond; /* NULL if there is none */
    bool omits;
};

enum aggregate { AGGREGATE_SUM, AGGREGATE_MIN, AGGREGATE_MAX, AGGREGATE_AVG };

struct summed_field {
    struct field field;
    enum aggregate aggregate;
};

/* Which records of a key are kept.  A key with fewer than LEAST or more than MOST records keeps none.  Any
 * other keeps its first FIRST records, or its last one. */
struct pick {
    uint64_t least, most;
    uint64_t first; /* 0 for the last */
};

/* Whether a key with COUNT records keeps any. */
static inline bool pick_admits(struct pick pick, uint64_t count)
{
    return count >= pick.least && count <= pick.most;
}

static inline bool pick_is_every_first(struct pick pick)
{
    return pick.first == 1 && pick.least <= 1 && pick.most == UINT64_MAX;
}

struct summary {
    LIST(struct summed_field) fields;
    bool picks; /* in place of summing */
    struct pick pick;
    const char *discards; /* XSUM or XDUP, which ends the ddname for the records that are dropped; or NULL */
};

#endif

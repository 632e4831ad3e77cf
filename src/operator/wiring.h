/* wiring.h - what operators are opened with.  They take all their memory then, so that the arena's size tells
 * whether the step fits its bound. */
#ifndef SORTSTEP_OPERATOR_WIRING_H
#define SORTSTEP_OPERATOR_WIRING_H

#include "engine/sorter.h"
#include "operator/inputs.h"

/* The most that an operator writes for one record: the longest there is, with a control character and
 * VLTRAIL. */
#define WIDEST_RECORD (MAX_RECORD_LENGTH + 64)

#define LEAST_BATCH (16 * KIB)
#define SHORTEST_USUAL_RECORD 32 /* a batch has room for as many records as it would hold of these */

/* A lane serves the groups one after another, so a thousand of them share one buffer for each use. */
enum buffer_use {
    BUFFER_OWN,
    BUFFER_SELECTED,
    BUFFER_SHAPED,
    BUFFER_VARIED,
    BUFFER_DEALT,
    BUFFER_RECODED,
    BUFFER_FRAMED,
    BUFFER_SPELT,
    BUFFER_USES
};

/* What the operators of a task have met, for its listing. */
struct task_flags {
    atomic_bool stopped, overflowed, met_short;
    uint64_t accepted; /* so far, as STOPAFT counts; its gate guards this */
    size_t last_shown; /* how many records E15 had taken of the batch in which STOPAFT ended */
};

/* The figures of ICE227I. */
struct group_counts {
    _Atomic uint64_t selected;
    uint64_t report_records;
};

struct wiring {
    struct arena *arena;
    struct batch_limits limits;
    const struct work_space *space;
    struct progress *progress;
    const struct inputs *inputs;
    struct writer *writers;      /* for the plan's outputs, in order */
    struct group_counts *groups; /* for its groups */
    struct op *discards;         /* the router of the records that are turned away, or NULL */
    struct task_flags *flags;
    struct host *host; /* of the task's exits, or NULL */

    /* What the operators that one lane runs in turn have in common. */
    struct lent {
        struct record_buffer *buffers[BUFFER_USES];
        uint8_t **workspaces;
        size_t workspace_size;
    } lent;
};

/* For operators that run beside those of WIRING, and so share no buffer with them. */
struct wiring wiring_apart(const struct wiring *wiring, unsigned lanes);
/* Each of these two gives an array with an item for each lane. */
struct record_buffer *wiring_buffers(struct wiring *wiring, enum buffer_use use);
uint8_t **wiring_workspaces(struct wiring *wiring, size_t size);
/* Room to select from one batch. */
uint64_t *wiring_selection(const struct wiring *wiring);

/* The memory that a process uses with ARENA and so many threads. */
size_t memory_in_use(const struct arena *arena, unsigned threads);

/* Sorters that divide what memory is left.  Each gets the least that it needs, and of the rest a part in
 * proportion to its weight. */
struct memory_shares {
    LIST(struct memory_share) list;
    size_t least; /* for all of them */
    double weight;
};

void shares_add(struct memory_shares *shares, struct arena *arena, struct sorter *sorter, uint64_t weight);
/* They get SIZE together, or their least if that is more. */
void shares_give(const struct memory_shares *shares, struct arena *arena, size_t size);

#endif

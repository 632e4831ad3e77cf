/* sorter.h - the engine as a step sees it: records in, records in key order out, within a bound on memory.
 *
 * Calls: sorter_create, sorter_give_memory; then either drain the input into sorter_sink and call
 * sorter_finish, or call sorter_merge; then pull from the sorter's stream.  Equal keys keep their input
 * order, so dedup leaves the first. */
#ifndef SORTSTEP_ENGINE_SORTER_H
#define SORTSTEP_ENGINE_SORTER_H

#include "base/progress.h"
#include "engine/fold.h"
#include "engine/merger.h"
#include "engine/runs.h"

struct sorter_spec {
    const struct keyer *keyer;
    struct batch_limits limits;
    size_t longest, usual;          /* record lengths; USUAL need only be a guess */
    const struct work_space *space; /* NULL for a merge */
    size_t merge_inputs;            /* 0 for a sort */
    struct progress *progress;
    /* Whether it feeds a join, which then reports the progress, and reads on one lane. */
    bool is_side;
    bool shows_keys;  /* each record that comes out lies behind its key: see item_key */
    bool gives_lines; /* a line feed follows each, so that a text output need not copy them */
    bool may_dedup;   /* it may drop any record but the first of a key, rather than fetch or spill it */
    const struct fold_rules *fold_rules; /* by which it may add records to the first of their key, or NULL */
};

struct sorter_totals {
    uint64_t records, bytes; /* put into a sort */
    uint64_t dropped;        /* by dedup or folding, so far */
    size_t runs, merge_passes;
};

struct sorter;

struct sorter *sorter_create(struct arena *arena, const struct sorter_spec *spec);
/* The least that sorter_give_memory accepts. */
size_t sorter_least_memory(const struct sorter *sorter);
void sorter_give_memory(struct sorter *sorter, struct arena *arena, size_t size);

struct sink *sorter_sink(struct sorter *sorter);
bool sorter_finish(struct sorter *sorter, struct worker *worker, struct diag *diag);
void sorter_merge(struct sorter *sorter, const struct merge_input *inputs);

/* It may be wired up at once, but not pulled before sorter_finish or sorter_merge. */
struct stream *sorter_stream(struct sorter *sorter);
struct sorter_totals sorter_totals(const struct sorter *sorter);

#endif

/* task.h - a task's operators, opened and joined to their source: its inputs, or a join of two subtasks.
 *
 * Calls: task_wire; task_add_shares; task_start, which does the sorting; drain or pull its pipeline;
 * task_finish. */
#ifndef SORTSTEP_STEP_TASK_H
#define SORTSTEP_STEP_TASK_H

#include "operator/pipeline.h"
#include "plan/plan.h"

/* Whoever wires a task fills in the first group. */
struct task {
    const struct task_plan *plan;
    size_t first_input;
    struct checkpoint *const *checkpoints; /* its own, and then its subtasks'; each may be NULL */
    struct host *const *hosts;             /* likewise */
    bool is_fed;                           /* by another step's reader */

    const struct inputs *inputs;
    struct task_flags flags;
    struct op *first, *last, *sort; /* SORT is NULL for a copy */
    struct op **merged;             /* the first operator of each input of a merge, or NULL */
    struct task *subtasks;          /* or NULL */
    struct pipeline loading;        /* up to the sort; without a source for a merge or a copy */
    struct pipeline pipeline;       /* the rest */

    struct merge_input *merge_inputs;
    unsigned lanes;
    struct progress *progress;
    struct diag diag; /* of a subtask that failed to start */
};

void task_wire(struct task *task, struct wiring wiring);
/* Adds the sorters of the task and its subtasks, which must get their memory before it starts. */
void task_add_shares(const struct task *task, struct memory_shares *shares, struct arena *arena);
bool task_start(struct task *task, struct worker *worker, struct diag *diag);
/* Call this once the records have flowed.  It declares the duplicates that the sorters dropped. */
void task_finish(const struct task *task);
/* The totals of the task's own sorter.  They are all zero for a copy, which has none. */
struct sorter_totals task_sorter_totals(const struct task *task);

#endif

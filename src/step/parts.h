/* parts.h - a step, as the files of this folder share it. */
#ifndef SORTSTEP_STEP_PARTS_H
#define SORTSTEP_STEP_PARTS_H

#include "operator/writer.h"
#include "step/step.h"
#include "step/task.h"

struct step {
    struct arena *arena;
    const struct plan *plan;
    struct log *log;
    struct diag diag;

    struct inputs inputs;
    struct writer *writers;
    size_t writer_count;
    struct work_space space;
    struct checkpoint *checkpoints[1 + JOIN_FILES];
    struct host *hosts[1 + JOIN_FILES];

    struct worker *worker; /* NULL until it is wired */
    struct batch_limits limits;
    const char *fewer_threads;
    struct task task;
    struct op *discards;
    struct group_counts *groups;
};

/* step.c */
/* As step_open, for a step that is to be fed what LEADER reads, and so takes its files, limits and threads.
 */
struct step *step_open_beside(struct arena *arena, const struct plan *plan, struct log *log,
                              const struct step *leader);
size_t step_memory(const struct step *step);

/* hosts.c.  An exit's files are closed, and its process has gone, before any output appears. */
bool hosts_start(struct step *step);
bool hosts_finish(struct step *step);

/* resume.c: --checkpoint */
/* Opens the step's checkpoints, once its inputs and its work space are open. */
bool resume_open(struct step *step);
/* Removes them, once its outputs have appeared. */
void resume_finish(const struct step *step);

/* audit.c */
struct counts task_counts(const struct task *task);
/* Fails unless FIRST, those after it and their branches all balance. */
bool audit_operators(const struct op *first, struct diag *diag);
/* Whether the outputs of a step whose records have flowed may appear.  Fills in the counts either way. */
bool audit(struct step *step, struct step_result *result);

/* result.c */
void result_add_resources(const struct step *step, struct step_result *result);
/* Also logs their control totals. */
void result_add_files(const struct step *step, struct step_result *result);

/* outcome.c */
void outcome_log(const struct step *step, struct step_result *result);

#endif

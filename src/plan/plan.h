/* plan.h - one step, checked and compiled.  It is read-only once made, and knows nothing of threads or
 * memory.
 *
 * planner.h makes one from a request, in two passes.  The first compiles each statement against the
 * attributes of the DDs, and finds every error that needs no data.  The second, operators.c, lists in order
 * the operators that carry those statements out.  step/ runs the lists, and reads no statement. */
#ifndef SORTSTEP_PLAN_PLAN_H
#define SORTSTEP_PLAN_PLAN_H

#include "host/host.h"
#include "operator/assumption.h"
#include "operator/group.h"
#include "operator/joiner.h"
#include "operator/summer.h"
#include "plan/request.h"

enum technique { TECHNIQUE_COPY, TECHNIQUE_SORT, TECHNIQUE_MERGE };

/* The main task, or the subtask that orders one file of a join. */
struct task_plan {
    struct deck deck;
    struct dialect dialect;
    enum technique technique;
    LIST(struct dataset) inputs; /* a concatenation, or the inputs of a merge; none after a join */
    const char *source;          /* their name in messages */
    struct join_plan *join;
    const struct input_number *input_numbers; /* one for each under MULTIIN, or NULL */
    struct record_format read, made;          /* before and after INREC */
    struct recfm recfm;
    size_t heading; /* records */
    struct total_fields totals;
    uint64_t skiprec, stopaft;   /* 0 if there is none */
    const struct filter *filter; /* this and the next two may be NULL */
    const struct program *inrec;
    const struct keyer *keyer;
    struct key_fields keys; /* as the cards state them; none for a copy */
    struct sum_plan sum;
    struct hosted_exit exits[EXIT_POINTS];
    bool interleaves; /* the inputs of its merge share one INREC: see operator/interleaver.h */
    struct assumptions assumptions;
    bool wants_firsts; /* all but the first record of each key are only counted */
    const struct fold_rules
        *fold_rules; /* by which the sort may fold a key's records for the caller's operator, or NULL */

    bool drops_incomplete; /* spanned records */
    enum verdict if_incomplete;
    struct expected_count {
        bool stated;
        bool after_selection; /* FILSZ counts the records to be sorted, and SIZE those of the input */
        uint64_t records;
        struct place place;
    } expected;
    bool reads_plainly;      /* no statement changes how its input is cut into records */
    bool needs_vsam_records; /* NVSAMEMT */

    struct op_plans ops;
    struct op_plans *merged; /* for each input of a merge, what comes before OPS */
};

struct join_plan {
    const struct join_statements *statements;
    struct task_plan tasks[JOIN_FILES];
    const char *listings[JOIN_FILES]; /* JNFnJMSG */
    struct join_moves moves;
    bool whole;          /* there is no REFORMAT: an unpaired record passes as it is */
    size_t heading_from; /* the file whose heading the outputs get; JOIN_FILES if both are joined */
    uint8_t fill;
    struct record_format format;
};

struct plan {
    struct setup *setup;
    struct step_request request;
    struct task_plan task;
    LIST(const struct task_plan *) tasks; /* that one, and then any of its join */
    const struct program *outrec;         /* or NULL */
    LIST(struct group_plan) groups;
    LIST(struct framer *) outputs; /* those of all the groups, in order */
    LIST(struct work_directory) work_directories;
    struct runtime_flags *flags;
    struct process exit_process; /* the environment and the standard output of any exits */
    int return_code;             /* 4 if PAD or TRUNC has already asked for that */

    struct op_plans discards; /* the router for the groups that take them, if there are any */
    bool needs_origins;       /* an operator after the sort can find fault with a record */
    size_t mainsize;          /* or 0 */
    const char *listing;      /* its ddname */
    bool lists_errors_only;
};

static inline bool task_has_exits(const struct task_plan *task)
{
    return task->exits[EXIT_E15].name || task->exits[EXIT_E35].name;
}

/* A hash of the task's statements, which a checkpoint holds. */
uint64_t plan_fingerprint(const struct task_plan *task, uint64_t seed);

/* Where its sorts write their runs: in its work directories, or else in the default one. */
struct work_space plan_work_space(const struct plan *plan, struct arena *arena);

#endif

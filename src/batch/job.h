/* job.h - what one batch command has in hand.
 * A function of this folder that gives false has filled in the job's diag, or else has logged its errors. */
#ifndef SORTSTEP_BATCH_JOB_H
#define SORTSTEP_BATCH_JOB_H

#include "batch/batch.h"
#include "batch/partitioning.h"
#include "batch/table.h"
#include "step/listing.h"

struct batch_job {
    const struct batch_request *request;
    struct execution *execution;
    struct arena *arena;
    struct log *log;
    struct listing listing;
    struct diag diag;

    struct control_table table;
    struct dds dds;   /* the step's */
    struct plan plan; /* the step as one process would run it; outputs that are not bound are DUMMY */
    bool has_outputs;
    const char *unbound; /* the name of an output that is not bound, or NULL */
    struct partitioning partitioning;
    struct dataset piece, result;    /* the attributes of what a split and a run write */
    bool parts_reformat;             /* so PIECE and RESULT differ */
    const struct unit_state *slices; /* their states, for a command that has found them all complete */
};

/* The path of a file in the batch's directory. */
PRINTF_LIKE(2) const char *job_path(const struct batch_job *job, const char *format, ...);

/* Plans the step from the table's options and the job's DDs, with LOG for the planner's messages.  CARDS
 * gets the statements. */
bool job_plan(struct batch_job *job, struct source *cards, struct log *log);

/* Reads the table, and plans the step that it records. */
bool job_open(struct batch_job *job);

/* Describes an input that cannot be read twice.  Returns false. */
bool job_refuse_input(struct batch_job *job, const struct dd *dd);

/* Refuses an input that is not as the plan found it.  If it MAY_BE_GONE, one that is missing will do. */
bool job_check_inputs(struct batch_job *job, bool may_be_gone);

/* Makes an output of its plan DUMMY. */
void job_drop_output(struct batch_job *job, struct framer *output);
/* Refuses a step of which some outputs are bound and others not. */
bool job_check_outputs(struct batch_job *job);

/* Logs the entries of FROM that have at least that severity. */
void job_relay(struct batch_job *job, const struct log *from, enum severity least);

/* For a hook of a step's request: moves the job's diag to DIAG, and returns false. */
bool job_refuse(struct batch_job *job, struct diag *diag);
/* Logs the diag, if it holds an error, and clears it.  Returns 16. */
int job_fail(struct batch_job *job);

/* What one batch command borrows from another, once the job is open. */

/* Refuses a request whose COMMAND, or lack of one, does not go with the cards. */
bool run_check_request(struct batch_job *job);

/* Prints the status, for which the job needs only its table. */
bool status_print(struct batch_job *job);

/* Gives the return code. */
int reconcile_job(struct batch_job *job);

#endif

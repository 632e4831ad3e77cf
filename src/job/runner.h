/* runner.h - runs a job, as an initiator of z/OS does.
 *
 * prepare.c first refuses whatever is plainly wrong, and run.c locks all the job's data sets.  For each step
 * it then calls allocate_step, the program and dispose_step, and after the last, dispose_job.  A built-in
 * program runs in this process, and any other through external.c.  A script of --dry-run makes the same
 * calls, with a process for each step. */
#ifndef SORTSTEP_JOB_RUNNER_H
#define SORTSTEP_JOB_RUNNER_H

#include "dataset/entry.h"
#include "job/attributes.h"
#include "job/run.h"

/* A DD statement, or one generation of the group that it names, with its file. */
struct allotment {
    const struct job_dd *coded;
    struct dd dd;
    const char *home; /* a data set's path in the catalog.  A new one may be elsewhere until its step ends */
    bool is_new;
    struct sphere sphere; /* if it is a path */
};

/* A new data set that no step has kept yet. */
struct passed_dataset {
    const char *path;
    bool kept_after_abend;
};

struct runner {
    struct arena *arena;
    struct arena *lifetime; /* of its directories, which go before its locks do */
    const struct job_request *request;
    const struct options *options;
    const struct job *job;
    struct log *log;
    struct resolver resolver;
    const char *nursery; /* a hidden directory of the catalog for new data sets, once one needs it */
    size_t scratch_files;

    LIST(struct passed_dataset) passed; /* these four and the catalog's groups are a script's state */
    int highest;
    bool abended;         /* a step has, or a JCL error has ended the job */
    struct texts endings; /* a line for each step that has run, in a script */

    const struct job_step *step; /* the rest is about the one that is running */
    size_t number;
    LIST(struct allotment) allotments;
    const char *charset; /* its code page, if anything states one */
    enum failure failure;
    bool unfinished; /* it has not failed, but has left work out: see struct execution */
    bool died;       /* it is a program of the user's, and the abend is its own */
    struct diag diag;
};

/* A failure here is what z/OS calls a JCL error. */
bool allocate_step(struct runner *runner);
/* Also prints the step's SYSOUT data. */
bool dispose_step(struct runner *runner);
/* What happens to data sets at the end of the job. */
bool dispose_job(struct runner *runner);

/* A program that is not built in.  False unless it has given a return CODE. */
bool run_external(struct runner *runner, int *code);

/* The file in which a script's steps hand on the state of their job. */
bool state_load(struct runner *runner);
bool state_save(struct runner *runner);

/* A path that nothing has yet, and that goes with the job. */
const char *runner_scratch(struct runner *runner);
/* The lines of in-stream data, in such a file. */
const char *runner_write_lines(struct runner *runner, const struct source *data);
/* Copies the records of FROM, and of those that follow it, to TO. */
bool runner_copy(struct runner *runner, const struct dd *from, const struct dd *to);
/* Prints the file at PATH as the step's SYSOUT data of that NAME. */
bool runner_spool(struct runner *runner, const char *name, const char *path);

/* What the names of a job's directories start with, among the work files and in the catalog. */
#define SCRATCH_PREFIX "sortstep-job-"
#define NURSERY_PREFIX "." SCRATCH_PREFIX

#endif

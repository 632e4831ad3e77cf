/* run.h - runs a job, or prints a shell script that does the same. */
#ifndef SORTSTEP_JOB_RUN_H
#define SORTSTEP_JOB_RUN_H

#include "check/check.h"
#include "jcl/job.h"
#include "step/execution.h"

struct job_request {
    const char *path;
    struct job_site site;
    const char *job; /* the one of its file to run, or NULL for all */
    const char *from;
    struct texts steps;
    const char *programs, *spool; /* directories, or NULL */
    enum filedata program_filedata;
    bool indexed_ksds; /* for an executable too */

    bool dry_run;
    const char *self;     /* for a script: the path of this program, */
    struct texts options; /* and the options that its steps get */
    const char *state;    /* from a script: its directory, */
    const char *turn;     /* and NUMBER:NAME of a step, or "end" or "stop" after the last */
};

/* Their request is a job_request.  Each step of the job is one operation. */
program_main job_run_main, job_script_main, job_turn_main;

/* Logs, in the step's own log, why it cannot run. */
void job_check_step(const struct job_request *request, struct job_step *step);
/* The jobs of REQUEST with their steps selected, or NULL if LOG has been told why they cannot run. */
const struct job *job_prepare(struct arena *arena, const struct job_request *request,
                              const struct options *options, struct log *log);
/* A program in the directory of --programs.  An executable is taken before a module. */
struct program_file {
    const char *path; /* NULL if there is neither */
    bool is_module;
};

struct program_file job_find_program(const struct job_request *request, const struct job_step *step);

/* How a built-in program is run. */
struct built_in {
    program_main *main;
    struct review (*check)(struct arena *arena, const struct options *options, struct dds *dds,
                           bool assumes_dds);
    const char *statements, *messages; /* ddnames */
    const char *parm;                  /* if not NULL, in place of the step's own */
    int failure; /* its return code where MAIN has failed with 16; 0 if 16 is no failure */
};
const struct built_in *built_in_of(enum program_kind program);
/* The options for PROGRAM in STEP.  Also adds to DDS what keeps it from reading standard input. */
struct options built_in_prepare(const struct built_in *program, const struct job_step *step,
                                const struct options *options, struct dds *dds);

#endif

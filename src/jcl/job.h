/* job.h - a job as a plain list of steps, with procedures, symbols, overrides and referbacks resolved.
 *
 * statement.h gathers the cards into statements, operands.h replaces their symbols and divides them into
 * parameters, and converter.h walks through them and expands procedures.  A step's DDs stay drafts (draft.h)
 * until the whole job has been read, because a later statement may override them.
 *
 * The model knows no catalog, so that running a job, printing it as a script and checking it start from the
 * same thing.  Each step keeps its own errors: one that is not going to run does not hold up the others. */
#ifndef SORTSTEP_JCL_JOB_H
#define SORTSTEP_JCL_JOB_H

#include "base/clock.h"
#include "dataset/dd.h"
#include "dataset/dsname.h"
#include "jcl/condition.h"

enum job_dd_kind { JOB_DD_DUMMY, JOB_DD_DATASET, JOB_DD_INSTREAM, JOB_DD_SYSOUT };
enum disposition { DISPOSE_KEEP, DISPOSE_PASS, DISPOSE_DELETE };

struct job_dd {
    const char *name; /* the members of a concatenation follow each other, under one name */
    struct place place;
    enum job_dd_kind kind;
    struct dsname dsname;
    struct dsname model; /* whose attributes it takes, where its own are silent */
    enum disp status;
    enum disposition normal, abnormal;
    bool abnormal_coded;    /* ABNORMAL was stated, and is not a default */
    const char *attributes; /* as DD parameters, each behind a comma */
    struct source data;     /* in-stream */
};

enum program_kind {
    PROGRAM_OTHER,
    PROGRAM_SORT,
    PROGRAM_ICETOOL,
    PROGRAM_GENER,
    PROGRAM_IDCAMS,
    PROGRAM_NOTHING,
    PROGRAM_STUB /* not even its DDs are allocated */
};

struct job_step {
    const char *name; /* STEP, or STEP.PROCSTEP and so on; #3 stands for a name that was left out */
    size_t call;      /* the first step of the job's own EXEC statement that it came from */
    struct place place;
    const char *program_name; /* empty if the step could not be read */
    enum program_kind program;
    const char *parm;                  /* or NULL */
    const struct condition *condition; /* whether it runs: IF, COND and abends; NULL always holds */
    LIST(struct job_dd) dds;
    bool selected;
    struct place unresolved; /* of a reference into a procedure that was not found, if it has one */
    struct log log;          /* what is wrong with its JCL */
};

struct job {
    const char *name;
    const char *restart; /* RESTART=, or NULL */
    LIST(struct job_step) steps;
    struct log log;       /* what is wrong outside any step */
    struct texts missing; /* the names of procedures and members that were not found */
    struct job *next;     /* in its file, or NULL */
};

/* What a job takes from its surroundings. */
struct job_site {
    const char *catalog; /* for JCLLIB; may be NULL */
    struct texts proclibs;
    struct texts symbols; /* NAME=VALUE; a SET statement does not change these */
    struct texts stubs;   /* programs and procedures that are to do nothing */
    const char *user;
    struct moment now;
};

/* The first job of a file.  Never fails: the errors are in the logs. */
struct job *job_read(struct arena *arena, const char *path, const struct job_site *site);

/* Selects the steps from FROM on, if it is not NULL, that NAMES holds, if it is not empty.  What the others
 * would have added to a generation group is taken to be there.  Fails into the job's log. */
bool job_select(struct job *job, const char *from, struct texts names);

/* Whether NAME is that of STEP, or of an EXEC statement that called its procedure. */
bool job_step_is_named(const struct job_step *step, const char *name);

/* The first DD of that name, or NULL. */
const struct job_dd *job_find_dd(const struct job_step *step, const char *name);
/* Whether DD holds control statements for the step's program. */
bool job_dd_holds_cards(const struct job_step *step, const struct job_dd *dd);
/* The LRECL of in-stream data: 80, unless a line or the LRECL that was CODED is longer. */
size_t job_dd_card_length(const struct job_dd *dd, size_t coded);

/* NAME, NAME(MEMBER), NAME(+1) or &&NAME.  No name that this accepts can lead out of a directory. */
bool dsname_read(struct arena *arena, const char *text, struct dsname *dsname);

#endif

/* request.h - the one way to ask for a step.
 *
 * PGM=SORT, an ICETOOL operator, a REPRO and a part of a batch each fill in a request.  plan_request
 * (planner.h) makes it a plan, and step_run (step/step.h) runs that and gives a step_result.  A member that
 * does not apply is 0 or NULL. */
#ifndef SORTSTEP_PLAN_REQUEST_H
#define SORTSTEP_PLAN_REQUEST_H

#include "operator/group.h"
#include "plan/setup.h"

struct plan;
struct planner;
struct step_result;

/* Statements that the caller implies.  They hold where the cards are silent. */
struct implied {
    const struct order *order; /* without keys, it is a copy */
    uint64_t skiprec, stopaft;
    struct inclusion inclusion;
    bool keeps_firsts;  /* SUM FIELDS=NONE */
    bool unsigned_zero; /* NOSZERO */
    char record_type;   /* F or V */
    const struct outfil *outfil;
    const char *prefix; /* of the ddnames, in place of SORT */
    bool ignores_outrec;
};

/* A field that is read after a task's own statements: by REFORMAT, or by an ICETOOL operator. */
struct outside_field {
    struct field field;
    bool has_columns; /* other bytes are laid behind it, so its width counts as well as its value */
};

struct outside_fields {
    struct outside_field *items;
    size_t count;
};

/* What an excerpt takes from the whole step.  With none of these it is a plain copy. */
enum takes {
    TAKES_TASK = 1 << 0,  /* everything from INCLUDE to SUM */
    TAKES_MERGE = 1 << 1, /* a merge, by its keys, of what its task has made */
    TAKES_OUTREC = 1 << 2,
    TAKES_GROUPS = 1 << 3, /* its outputs, in place of those below */
    TAKES_TOTALS = 1 << 4,
    TAKES_ASSUMPTIONS = 1 << 5, /* for one that reads the step's own input */
};

/* A piece of a step that has been planned, between other files than its own. */
struct excerpt {
    const struct plan *whole;
    enum takes takes;
    const struct keyer *keyer; /* by which it sorts, if it takes no order from the whole */
    size_t heading;
    LIST(struct dataset) inputs;
    LIST(struct framer) outputs;
    const struct partition *partition; /* among the outputs */
    bool reformats;                    /* so the fields of --total are not in the outputs */
};

struct step_request {
    /* What the step is to do: its cards and what is implied, or else an excerpt. */
    const struct source *cards;
    struct implied implied;
    const struct excerpt *excerpt;

    /* In place of the usual ddnames.  Several outputs act as one OUTFIL. */
    struct texts inputs, outputs;
    const char *discards; /* the output for what the last of AFTER_SORT turns away */
    bool from_program;    /* there is no SORTIN, SORTOUT or PARM to fall back on */

    /* The caller's own operators: before INREC, and before OUTREC.  PREPARE may still set these. */
    struct op_plans before_sort, after_sort;
    const struct record_format *made; /* by AFTER_SORT, if they change it */
    struct outside_fields fields;     /* that AFTER_SORT reads */
    struct recfm recfm;               /* of a report, whose DD has no say in this or in its LRECL */

    /* The first two give false with the planner's diag filled in, or with an error logged.  CHECK sees the
     * cards before anything is implied.  PREPARE is called once the input side is planned.  APPROVE has the
     * last word on a step that has gone well, before its outputs appear. */
    bool (*check)(void *context, struct planner *planner);
    bool (*prepare)(void *context, struct planner *planner);
    bool (*approve)(void *context, const struct step_result *result, struct diag *diag);
    void *context;

    size_t number;              /* among the steps of its program, which tells their checkpoints apart */
    enum line_end line_end;     /* of its text outputs, in place of its inputs' */
    const char *framing_advice; /* for an input that is not framed as its attributes say */
    bool digests;               /* the result is to have one for each output */
    bool unlisted_counts;       /* the caller lists counts and totals of its own, in place of the step's */
    bool scratch;               /* its outputs need not survive a crash */
};

#endif

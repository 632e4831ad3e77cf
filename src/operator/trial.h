/* trial.h - whether a rival reading of the cards and data would change what becomes of a record.
 *
 * Rather than reason about what a shifted field or a translated constant does to PARSE, IFTHEN and the rest,
 * a trial takes the record through the task's statements twice, once in each reading, and compares what
 * decides the result: the filters' verdicts, the keys and the outputs.  So a difference that a later
 * statement undoes is no doubt.  Each record starts afresh, with no sequence numbers and no open group, so
 * a filter that tests those drops no record, and a clause that does is tried both ways. */
#ifndef SORTSTEP_OPERATOR_TRIAL_H
#define SORTSTEP_OPERATOR_TRIAL_H

#include "base/narrow.h"
#include "record/program.h"

enum side { SIDE_OURS, SIDE_RIVAL, SIDES };

enum trial_step_kind {
    TRIAL_FILTER,
    TRIAL_TEST, /* a condition that drops no record */
    TRIAL_PROGRAM,
    TRIAL_ORDER,   /* a key that only orders records, so it may end at another character */
    TRIAL_VALUE,   /* a field that has to hold the same, but for trailing blanks */
    TRIAL_COLUMNS, /* one that others are laid behind, so its width counts too */
    TRIAL_OUTPUT,
    TRIAL_DIFFERS, /* for any record that gets this far */
    TRIAL_GROUP,   /* starts again from where the first of these did */
};

struct trial_step {
    enum trial_step_kind kind;
    const struct filter *filters[SIDES];
    const struct program *programs[SIDES];
    struct field field;
    const uint8_t *ranks[SIDES]; /* of a key's bytes, or NULL */
    uint64_t first, last;        /* the numbers of the records that a group takes */
    bool saves;                  /* a group takes only what no earlier one has */
    bool is_sure;                /* a record that passes this group is sure not to reach SAVE */
    struct place place;          /* to blame */
};

/* A further run of the steps, in which one of them has other programs. */
struct trial_detour {
    size_t step;
    const struct program *programs[SIDES];
};

struct trial {
    LIST(struct trial_step) steps;
    LIST(struct trial_detour) detours;
    struct record_format format;
    const struct alphabet *alphabet; /* if the rival counts characters; or NULL */
    size_t reach;                    /* a record that is ASCII this far need not be tried; 0 if all must be */
};

struct trial_bench;

/* One thread's room for TRIAL. */
struct trial_bench *trial_bench_create(struct arena *arena, const struct trial *trial);

/* The step at which the readings part, or NULL.  NUMBER counts the task's records from 1. */
const struct trial_step *trial_run(struct trial_bench *bench, struct record record, uint64_t number);

#endif

/* uses.h - every field that a task's statements read, and how. */
#ifndef SORTSTEP_PLAN_USES_H
#define SORTSTEP_PLAN_USES_H

#include "plan/planner.h"

/* The records that a statement sees: what PROGRAM makes of those BEFORE.  NULL is the records as they are
 * read. */
struct view {
    const struct program *program;
    const struct view *before;
};

enum use_kind {
    USE_BYTES,      /* it is moved, or tested in a way that no code page changes */
    USE_CHARACTERS, /* a test or a function takes it as text */
    USE_NUMBER,     /* in its format */
    USE_KEY,
    USE_TRANSLATION, /* between EBCDIC and ASCII */
    USE_MIXING,      /* characters of the step's own are put among the data, or sought in it; no field */
    USE_WRITING,     /* of a packed or binary number, to this field of its view */
};

struct use {
    enum use_kind kind;
    struct field field;
    const struct view *view;
    bool after_filter;
    const struct cond *test;               /* that reads it, or NULL */
    struct span sought;                    /* the characters that a test or FINDREP looks for */
    const struct key_field *key;           /* of USE_KEY */
    const struct translation *translation; /* of USE_TRANSLATION */
};

struct uses {
    LIST(struct use) list;
    const struct view **written; /* what each of the plan's groups writes, for the main task */
};

/* TASK is the planner's main task, or one of its join. */
struct uses uses_find(const struct planner *planner, const struct task_plan *task);

/* Where the byte at OFFSET of VIEW lay as it was read, or NO_SOURCE. */
size_t view_source(const struct view *view, size_t offset);

/* Whether USE takes its field for a packed or binary number. */
bool use_is_binary(const struct use *use);

/* Whether the field is a key, or is tested for its order against hex or another field. */
bool use_orders(const struct use *use);

/* Whether --collate ebcdic then ranks it as characters, on the word of its format alone. */
bool use_collates_text(const struct use *use, const struct dialect *dialect);

/* Whether the outputs get other records than the task's, as they do from an ICETOOL operator that prints. */
bool caller_remakes(const struct planner *planner);

/* The first use of a Unicode format, which says that positions count bytes; or NULL. */
const struct use *unicode_use(struct uses uses);

/* The fields that something behind TASK reads: a join's REFORMAT, or an ICETOOL operator. */
struct outside_fields task_outside_fields(const struct planner *planner, const struct task_plan *task);

/* The headers and trailers of OUTFIL, with that of its IFTRAIL. */
struct banners {
    const struct banner **items;
    size_t count;
};
struct banners outfil_banners(struct arena *arena, const struct outfil *outfil);

#endif

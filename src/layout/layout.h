/* layout.h - a copybook's tree, compiled into a flat list of steps that find the fields of a record.
 *
 * Tables are unrolled, so each occurrence of an item has a step, with the offset that it has when all tables
 * are full.  A walk jumps over the occurrences and views that its record lacks, and moves later fields up.
 *
 *     struct layout_walk walk;
 *     layout_start(&walk, layout, record, diag);
 *     for (const struct layout_step *step; (step = layout_next(&walk));)
 *         value_text(layout->reader, step->item, layout_bytes(&walk, step), text);
 *     return !diag_failed(diag);
 */
#ifndef SORTSTEP_LAYOUT_LAYOUT_H
#define SORTSTEP_LAYOUT_LAYOUT_H

#include "copybook/copybook.h"
#include "layout/value.h"
#include "record/filter.h"

#define MAX_COUNTERS 255 /* that have no fixed position */

/* --when NAME=COND: the records that have the view which ITEM lies in.  ALL takes those that no other does.
 */
struct layout_when {
    const struct cobol_entry *item;
    const struct cond *cond;
    struct place place;
};

struct layout_whens {
    struct layout_when *items;
    size_t count;
};

enum layout_purpose {
    LAYOUT_FOR_FIELDS,  /* the elementary items that have names */
    LAYOUT_FOR_NESTING, /* those, and where groups and tables open and close */
    LAYOUT_FOR_BYTES,   /* FILLER too; views that agree are one field */
};

struct layout_request {
    const struct copybook *copybook;
    struct layout_whens whens;
    enum layout_purpose purpose;
    bool lenient; /* a walk never fails: it takes the first view, and a count that is not valid as the most */
    bool signs_are_text; /* for bytes: a signed digit is converted as any character is */
};

enum layout_action {
    STEP_FIELD,
    STEP_OPEN_GROUP,
    STEP_CLOSE_GROUP,
    STEP_OPEN_TABLE,
    STEP_CLOSE_TABLE,
    STEP_COUNTER, /* a walk deals with this and the rest by itself */
    STEP_OCCURRENCE,
    STEP_CHOICE,
    STEP_JUMP,
    STEP_END,
};

struct layout_choice {
    const struct cobol_entry *first, *second; /* two of the views, for messages */
    LIST(struct layout_branch) branches;
    size_t otherwise; /* the step for a record that no branch takes, or 0 if that is in doubt */
    size_t agreed;    /* the same for one that several take */
};

struct layout_branch {
    const struct filter *filter;
    const struct cobol_entry *view;
    size_t target;
};

struct layout_step {
    enum layout_action action;
    const struct cobol_entry *item;
    size_t offset, length; /* with the RDW */
    const char *name;      /* of a field: its label and subscripts, as in CELL_2_3 */
    size_t column;         /* of a field: how many fields have steps before it */
    const uint8_t *roles;  /* of each byte of a field, for bytes */
    bool is_element;       /* a field or group is an occurrence of its own table */

    size_t target;
    size_t slot; /* where a walk keeps how far a counter has moved; slot 0 is for those that cannot */
    const struct layout_choice *choice;
    const struct layout_occurrence *occurrence;
};

struct layout_occurrence {
    const struct cobol_entry *counter;
    size_t counter_offset;
    size_t index, depth; /* from 0; DEPTH counts the tables around this one */
};

struct layout {
    LIST(struct layout_step) steps;
    size_t columns;
    size_t start, end; /* the bytes that the copybook describes */
    const struct value_reader *reader;
    bool lenient, ragged;
    bool ends_by_count; /* a record has its own length, and what lies past its counts would be left out */
    const struct layout_choice *guess; /* one that only leniency has settled, or NULL */
};

/* SCOPE is that of the records.  NULL if it has filled in the scope's diag. */
const struct layout *layout_compile(const struct layout_request *request, const struct scope *scope);

struct layout_walk {
    const struct layout *layout;
    const struct layout_step *at;
    struct record record;
    size_t moved; /* how far the fields from here on lie before their offsets */
    struct diag *diag;
    uint16_t counts[MAX_DIMENSIONS], slots[MAX_COUNTERS + 1];
};

static inline void layout_start(struct layout_walk *walk, const struct layout *layout, struct record record,
                                struct diag *diag)
{
    walk->layout = layout;
    walk->at = layout->steps.items;
    walk->record = record;
    walk->moved = walk->slots[0] = 0;
    walk->diag = diag;
}

/* For layout_next: carries out the step that the walk is at.  False at the end. */
bool layout_steer(struct layout_walk *walk);

/* NULL at the end of the record.  The diag is then filled in if the record is in doubt, has a count that is
 * not valid, or holds data past the end of the copybook. */
static inline const struct layout_step *layout_next(struct layout_walk *walk)
{
    while (walk->at->action >= STEP_COUNTER)
        if (!layout_steer(walk))
            return NULL;
    return walk->at++;
}

/* Once a walk has ended: what lies past the copybook's end, unless that is only blanks or low-values. */
struct span layout_rest(const struct layout_walk *walk);

/* As many of the LENGTH bytes from OFFSET as the RECORD has. */
static inline struct span record_part(struct record record, size_t offset, size_t length)
{
    offset = size_min(offset, record_length(record));
    return (struct span){ record.data + offset, size_min(length, record_length(record) - offset) };
}

/* Those of the field that the walk gave last.  A short record may have fewer, or none. */
static inline struct span layout_bytes(const struct layout_walk *walk, const struct layout_step *step)
{
    return record_part(walk->record, step->offset - walk->moved, step->length);
}

#endif

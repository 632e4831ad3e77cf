/* findings.h - what a comparison has found: counts, the first differences, and hints at their causes. */
#ifndef SORTSTEP_COMPARE_FINDINGS_H
#define SORTSTEP_COMPARE_FINDINGS_H

#include "compare/causes.h"
#include "compare/order.h"

/* A record that has changed, or one that only one file has.  A record's origin is its number. */
struct difference {
    struct record records[SIDES]; /* the data of one may be NULL */
    uint8_t *room;
    uint64_t twin; /* of a single record, the first other one in its file with the same bytes; or 0 */
};

struct field_tally {
    uint64_t records;
    uint64_t counted_in; /* the changed record that it last counted, so that a table counts once */
    struct cause_tally causes;
};

struct findings {
    const struct terms *terms;
    struct imager *imagers[SIDES];
    uint64_t records[SIDES], equal, changed, only[SIDES];
    uint64_t respelled; /* of those that are equal, the ones with a sign spelled otherwise */
    const char *first_respelled;
    struct order_verdict order;
    struct file_hints hints;
    struct field_tally *tallies; /* for each of the terms' tallied names */
    bool *changed_bytes;         /* within stretches */
    struct difference *listed;   /* the earliest, in order */
    size_t listed_count;
};

struct findings *findings_create(struct arena *arena, const struct terms *terms);
void findings_add_equal(struct findings *findings, const struct record pair[SIDES]);
void findings_add_changed(struct findings *findings, const struct record pair[SIDES]);
void findings_add_single(struct findings *findings, enum side_name side, struct record record);

/* The values are the command's exit statuses. */
enum likeness { LIKENESS_SAME = 0, LIKENESS_EQUIVALENT = 4, LIKENESS_DIFFERENT = 8 };
enum likeness findings_likeness(const struct findings *findings);

#endif

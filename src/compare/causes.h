/* causes.h - the patterns by which the usual mishaps of a migration show themselves. */
#ifndef SORTSTEP_COMPARE_CAUSES_H
#define SORTSTEP_COMPARE_CAUSES_H

#include "compare/change.h"

#define MOST_EXAMINED 4096 /* records, for any one pattern */

enum field_cause {
    CAUSE_PADDING,
    CAUSE_NOT_TRANSLATED, /* the bytes are the same, though the code pages are not */
    CAUSE_TRANSLATED,     /* a packed or binary field has been treated as text */
    CAUSE_SIGN,
    CAUSE_NATIONAL,
    CAUSE_RUN_DATE,
    CAUSE_UNKNOWN
};

/* Of one field, over the first few thousand records in which it differs. */
struct cause_tally {
    uint32_t examined, counts[CAUSE_UNKNOWN + 1];
    uint32_t dates[SIDES]; /* their digits, in the first record with two dates */
};

void causes_examine(struct cause_tally *tally, const struct record_change *change, struct changed_part part);
/* The cause that explains more than half of the examined changes, or else CAUSE_UNKNOWN. */
enum field_cause causes_verdict(const struct cause_tally *tally);

/* What shows in records that stand at the same place in the two files, and are not equal. */
struct file_hints {
    uint32_t examined;
    bool collation;        /* EBCDIC and ASCII disagree on which of two comes first */
    bool is_ebcdic[SIDES]; /* the side is taken for ASCII, but only as EBCDIC does it resemble the other */
};

static inline bool causes_want_neighbours(const struct file_hints *hints)
{
    return hints->examined < MOST_EXAMINED;
}

void causes_examine_neighbours(struct file_hints *hints, const struct terms *terms,
                               const struct image images[SIDES]);

#endif

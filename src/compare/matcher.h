/* matcher.h - matches the records of two files, in one pass over each and within a bound on memory.
 *
 *  1. Both files are read side by side.  A record that the other file has at the same place, or near it, is
 * done with (waiting.h).  That is nearly all of them, even if the ties are in another order.
 *  2. The rest are sorted by a hash of their values, and those that both files have are done with too.
 *  3. What is left differs.  It is sorted by key, and paired (pairing.h).
 *  4. The places of all the matches tell whether the order is the same (order.h).
 *
 * Which two of several equal records are matched changes no count, so the result of the first step is as good
 * as that of a sort. */
#ifndef SORTSTEP_COMPARE_MATCHER_H
#define SORTSTEP_COMPARE_MATCHER_H

#include "compare/findings.h"

struct matcher;

/* How many of the THREADS read OLD.  NEW is always read by one. */
unsigned matcher_lanes(const struct terms *terms, unsigned threads);

/* MEMORY is the bound on the whole comparison, of which it takes a part now.  The caller then gives the
 * SITE's piles theirs. */
struct matcher *matcher_create(struct pile_site *site, struct findings *findings,
                               struct stream *const files[SIDES], size_t memory);

/* Fills in the findings. */
bool matcher_run(struct matcher *matcher, struct worker *worker, struct diag *diag);

#endif

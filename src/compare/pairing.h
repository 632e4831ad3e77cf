/* pairing.h - decides which of the records that have no equal are changed forms of each other.
 *
 * Two records can be a pair if they have the same key or, with no key, if they lie between the same equal
 * records, as the lines of a hunk of diff do.  Among several, the most alike are paired first. */
#ifndef SORTSTEP_COMPARE_PAIRING_H
#define SORTSTEP_COMPARE_PAIRING_H

#include "compare/findings.h"

struct pairing;

struct pairing *pairing_create(struct pile_site *site, struct findings *findings,
                               struct order_tracker *order);

bool pairing_add(struct pairing *pairing, enum side_name side, struct record record, struct image image,
                 struct lane *lane);
/* Adds every record to the findings, as changed or as single. */
bool pairing_run(struct pairing *pairing, struct lane *lane);

#endif

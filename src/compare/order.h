/* order.h - whether the records that both files have come in the same order.
 *
 * Calls: order_note for every match, with order_end_reading in between; order_judge. */
#ifndef SORTSTEP_COMPARE_ORDER_H
#define SORTSTEP_COMPARE_ORDER_H

#include "compare/terms.h"
#include "operator/pile.h"

enum order_kind { ORDER_SAME, ORDER_TIES, ORDER_OTHER };

struct order_verdict {
    enum order_kind kind;
    uint64_t
        moved[SIDES]; /* for ORDER_OTHER, the numbers of the first record of OLD that NEW has too early */
};

#define SEVERAL_KEYS 0

/* A hash of a key, which is never that. */
uint64_t order_key(const uint8_t *key, size_t length);

struct order_tracker;

struct order_tracker *order_create(struct pile_site *site);

/* COUNT records match, from the numbers OLD and NEW on.  KEY is the one that they all have, or SEVERAL_KEYS.
 */
bool order_note(struct order_tracker *tracker, uint64_t old, uint64_t new, uint64_t count, uint64_t key,
                struct lane *lane);
/* The matches so far were noted as the files were read, and so lay near each other.  The rest may lie
 * anywhere. */
void order_end_reading(struct order_tracker *tracker);
bool order_judge(struct order_tracker *tracker, struct order_verdict *verdict, struct lane *lane);

#endif

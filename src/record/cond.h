/* cond.h - a logical expression as the cards state it.  filter.h makes it runnable. */
#ifndef SORTSTEP_RECORD_COND_H
#define SORTSTEP_RECORD_COND_H

#include "base/arena.h"
#include "record/constant.h"

enum cond_kind {
    COND_ALL,
    COND_NONE,
    COND_AND,
    COND_OR,
    COND_FIELD,    /* FIELD against OTHER */
    COND_CONSTANT, /* FIELD against CONSTANT, a search if the format is SS */
    COND_REGEX,
    COND_MASK,
    COND_NUMERIC,
    COND_SET,
    COND_INPUT, /* &MULTIINDD against CONSTANT; its FIELD has no bytes */
};

/* A test has one of three outcomes, and an operator is the set of those that satisfy it.  A mask gives BELOW
 * if none of its bits is on and ABOVE if all are; a test that is true or false gives EQUAL or ABOVE. */
enum outcome { OUTCOME_BELOW = 1 << 0, OUTCOME_EQUAL = 1 << 1, OUTCOME_ABOVE = 1 << 2 };
#define OUTCOME_UNEQUAL (OUTCOME_BELOW | OUTCOME_ABOVE)

/* For an ORDER as memcmp gives it. */
static ALWAYS_INLINE enum outcome outcome_of(int order)
{
    return (enum outcome)(1 << ((order > 0) + (order >= 0)));
}

struct cond {
    enum cond_kind kind;
    LIST(struct cond *) terms; /* of AND and OR */
    struct field field, other;
    struct constant constant;
    unsigned outcomes;
    unsigned set;
    bool takes_hex; /* the regular expression is that of REH */
    struct place place;
};

#endif

/* operators.h - an ICETOOL operator is a table of operands, and a few functions that turn those into implied
 * statements and a serial operator. */
#ifndef SORTSTEP_ICETOOL_OPERATORS_H
#define SORTSTEP_ICETOOL_OPERATORS_H

#include "cards/deck.h"
#include "icetool/operands.h"

struct operation;

enum mode { MODE_STOP, MODE_CONTINUE, MODE_SCAN };

/* Sets of statements that xxxxCNTL and DFSPARM may not hold. */
enum ban {
    BAN_OUTREC = 1 << 0,
    BAN_OUTFIL = 1 << 1,
    BAN_SUM = 1 << 2,
    BAN_STOPAFT = 1 << 3,
    BAN_SELECTION = 1 << 4, /* INCLUDE, OMIT and SKIPREC */
};

enum ordering {
    ORDER_COPY,   /* unless xxxxCNTL says otherwise */
    ORDER_BY_ON,  /* likewise */
    ORDER_STATED, /* by xxxxCNTL */
};

struct tool_operator {
    const char *name;
    struct operand_table operands;
    const char *work;  /* for a check, in words; NULL where the plan says it all */
    const char *needs; /* required operands, separated by blanks; A/B is either */
    size_t most_on;
    enum on_kind on_kinds;
    enum ordering ordering;
    enum ban bans;
    bool joins;          /* it takes JKFROM */
    bool shares;         /* it may share a pass over its input with its neighbours */
    bool ignores_outrec; /* it writes no records, so an OUTREC in a shared xxxxCNTL is ignored */

    /* Each may be NULL.  CHECK looks at the operands together, and CHECK_DECK at xxxxCNTL.  PREPARE makes the
     * rules for the records once the input is planned.  Those two give false with the planner's diag filled
     * in. CONCLUDE logs the results. */
    void (*check)(struct parser *p, struct operation *operation);
    bool (*check_deck)(struct operation *operation, const struct deck *deck);
    bool (*prepare)(struct operation *operation);
    void (*conclude)(struct operation *operation);
};

extern const struct tool_operator copy_operator, count_operator, datasort_operator, defaults_operator,
    display_operator, merge_operator, mode_operator, occur_operator, range_operator, resize_operator,
    select_operator, sort_operator, splice_operator, stats_operator, subset_operator, unique_operator,
    verify_operator;

/* All of those, and then NULL. */
extern const struct tool_operator *const operators[];

/* Fills in the operation's kind, settings and ON fields from its statement. */
bool operator_parse(struct operation *operation, const struct reading *reading, struct diag *diag);

/* advice.c: these say what to do about the error in DIAG. */
void advise_on_operator(const char *word, struct diag *diag);
void advise_on_operand(const struct operation *operation, struct diag *diag);

#endif

/* operation.h - one statement of TOOLIN, as it is read, planned and run.
 *
 * On z/OS, ICETOOL calls DFSORT with cards and an exit of its own for each statement.  Here each becomes a
 * request for a step (call.c), and a serial operator takes the place of the exit.  operators.h describes each
 * verb by a table and a few functions, and icetool.c runs the statements in turn.
 *
 * Calls: operation_read; operation_plan; step_open and step_flow; operation_close.  The first that gives the
 * operation a return code is the last to be called.  An operation ends with its arena. */
#ifndef SORTSTEP_ICETOOL_OPERATION_H
#define SORTSTEP_ICETOOL_OPERATION_H

#include <inttypes.h>

#include "icetool/on_validator.h"
#include "icetool/operators.h"
#include "icetool/toolin.h"
#include "operator/serial.h"
#include "plan/planner.h"
#include "step/step.h"

struct operation {
    struct arena *arena;
    const struct tool_operator *kind; /* NULL for a word that is no operator */
    struct statement statement;
    struct setting settings[TOOL_SLOTS];
    LIST(struct on *) ons;
    struct doubtful_constants doubtful;

    unsigned number; /* among the run's calls of the sort, for whoever plans it to fill in */
    struct planner planner;
    struct serial *before_sort, *after_sort; /* what its operator does with the records, or NULL */
    struct step_result result;               /* once it is closed */
    const struct record_format *made;        /* by AFTER_SORT, if that changes the records' format */
    struct on_validator *validator;          /* of its ON fields, or NULL */

    struct log echo;                    /* of its cards */
    struct log messages, sort_messages; /* for TOOLMSG, and for DFSMSG */
    int return_code;
};

/* Reads TOOLIN's next statement, in an arena of its own, and checks it as MODE SCAN does.  Its logs are
 * in LOG_ARENA, or in its own if that is NULL. */
struct operation *operation_read(struct toolin *toolin, struct setup *setup, struct arena *log_arena);

/* The ddnames of its FROM, TO, DISCARD or LIST. */
struct texts operation_ddnames(const struct operation *operation, enum tool_slot slot);
/* xxxxCNTL, or NULL. */
const char *operation_cards_name(const struct operation *operation);
const struct dd *operation_cards(const struct operation *operation, const struct setup *setup);

/* The messages for TOOLMSG that several operators end with. */
void operation_say_count(struct operation *operation, uint64_t count);
void operation_say_chosen(struct operation *operation, uint64_t count);
void operation_say_printed(struct operation *operation);

/* call.c: false once it has logged an error. */
bool operation_plan(struct operation *operation, struct setup *setup);
/* After the step has flowed, or failed to. */
void operation_close(struct operation *operation, struct step *step);

/* True for every operator but DEFAULTS and MODE. */
static inline bool operation_calls_sort(const struct operation *operation)
{
    return given(&operation->settings[TOOL_FROM]);
}

/* prepare.c: for an operator's PREPARE.  A failure is in the planner's diag. */
struct scope operation_scope(struct operation *operation);
struct key_fields operation_keys(const struct operation *operation);
/* Tells the plan of a FIELD that the operator reads. */
void operation_reads(struct operation *operation, struct field field, bool has_columns);
/* Checks the ON fields, and makes their validator. */
bool operation_validate(struct operation *operation, enum tolerance tolerance);
/* The same, and then their keyer; or NULL. */
const struct keyer *operation_keyer(struct operation *operation);
/* The same for an operator that reads only its ON fields, so that only those are sorted.  The sort may then
 * fold equal records, which the operator counts as all that they stand for. */
const struct keyer *operation_keyer_alone(struct operation *operation);
/* Gives the operator's one output these attributes, whatever its DD says. */
void operation_define_output(struct operation *operation, size_t lrecl, bool has_cc);
bool operation_too_wide(struct operation *operation, size_t length, size_t most);

#endif

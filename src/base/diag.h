/* diag.h - one error, described where it is understood and returned to whoever can print it.
 * A diag is a plain value that needs no allocation, so a worker can fill one in and hand it over. */
#ifndef SORTSTEP_BASE_DIAG_H
#define SORTSTEP_BASE_DIAG_H

#include <stdarg.h>

#include "base/compiler.h"

enum message {
    NO_MESSAGE,
#define MESSAGE(id, failure) id,
#include "base/messages.def"
#undef MESSAGE
};

/* How an error ends a step of a job.  Of several, the latest in this list counts. */
enum failure {
    FAILURE_NONE,
    FAILURE_RETURNS,     /* with a return code, as on z/OS.  All the rest are abends to COND and IF */
    FAILURE_REFUSED,     /* z/OS would have run it: a limit of ours, or a doubt about the data */
    FAILURE_UNSUPPORTED, /* the same, but plain from the cards alone */
    FAILURE_ABEND,       /* z/OS would have abended too; those below name the code */
    FAILURE_S0C7,
    FAILURE_S806,
    FAILURE_SB37,
    FAILURE_S222
};

const char *message_id(enum message message);
/* Such as "S0C7", or NULL. */
const char *failure_abend_code(enum failure failure);

/* Which signs on a card may start a variable that a job scheduler should have replaced: none, only %%, or
 * also a single & or %. */
enum variable_marks { MARKS_NONE, MARKS_PLAIN, MARKS_AMPERSAND };

/* One line of control statements. */
struct card {
    const char *source; /* its DD, and file if it has one */
    const char *text;
    size_t line;
    enum variable_marks marks;
};

/* A stretch of a card.  Columns count characters from 1. */
struct place {
    const struct card *card; /* NULL: nowhere */
    uint32_t column, width;
    const struct place *definition; /* of the symbol that stands there, if one does */
};

/* The causes of an error that some caller acts on.  None acts on a message's number. */
enum cause {
    CAUSE_OTHER,
    CAUSE_OVERLAP,   /* a column of BUILD lies within the items before it */
    CAUSE_COMMAND,   /* an IDCAMS command has failed as it would on z/OS */
    CAUSE_SYMBOL,    /* a JCL symbol is not defined */
    CAUSE_SYNTAX,    /* the text of a statement fits no rule */
    CAUSE_FORMAT,    /* a field has no format, or an unknown one */
    CAUSE_OPERATOR,  /* ICETOOL itself refuses a step, and not the sort that it calls */
    CAUSE_NO_EFFECT, /* no error, but a notice that a card is ignored */
    CAUSE_CLOSED_OUTPUT,
    CAUSE_STALE_CHECKPOINT,
    CAUSE_DAMAGE,
    CAUSE_LIMIT,
    CAUSE_FRAMING
};

struct diag {
    enum message message; /* NO_MESSAGE until something has failed */
    enum failure failure; /* that of the message, unless the code that met the error changes it */
    enum cause cause;
    struct place place; /* the card at fault, if any */
    uint64_t origin;    /* the record at fault, if any: see record.h */
    char text[640];     /* the object and the reason, on one line */
    char advice[320];   /* what to do; may be empty */
};

/* All of these return false, so that a caller can end with `return diag_fail(...)`. */
PRINTF_LIKE(3) bool diag_fail(struct diag *diag, enum message message, const char *format, ...);
PRINTF_LIKE(4)
bool diag_at(struct diag *diag, struct place place, enum message message, const char *format, ...);
PRINTF_LIKE(4)
bool diag_record(struct diag *diag, uint64_t origin, enum message message, const char *format, ...);
__attribute__((format(printf, 3, 0))) bool diag_vfail(struct diag *diag, enum message message,
                                                      const char *format, va_list arguments);
PRINTF_LIKE(2) bool diag_advise(struct diag *diag, const char *format, ...);

/* Passes an error on, with words before its text that say where it arose.  They replace its card and record.
 */
PRINTF_LIKE(2) bool diag_prefix(struct diag *diag, const char *format, ...);

static inline bool diag_because(struct diag *diag, enum cause cause)
{
    diag->cause = cause;
    return false;
}

static inline bool diag_failed(const struct diag *diag)
{
    return diag->message != NO_MESSAGE;
}

/* Bytes as a card would write them, X'0A1B'; long ones are cut short. */
struct hex_text {
    char text[80];
};
struct hex_text hex_text(const uint8_t *bytes, size_t length);

#endif

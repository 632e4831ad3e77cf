/* log.h - a step's listing: its messages in order, kept for printing and for the report.
 * Only the step's own thread writes to a log. */
#ifndef SORTSTEP_BASE_LOG_H
#define SORTSTEP_BASE_LOG_H

#include "base/arena.h"
#include "base/diag.h"

enum severity { SEVERITY_INFORMATION, SEVERITY_WARNING, SEVERITY_ERROR };

struct log_entry {
    enum message message; /* NO_MESSAGE for a line that stands alone, such as the echo of a card */
    enum severity severity;
    const char *text;   /* one line, without the number */
    const char *detail; /* whole lines to print below it: the card, the caret, the advice */
    enum failure failure;
    enum cause cause;
};

struct log {
    struct arena *arena;
    LIST(struct log_entry) entries;
    size_t printed; /* how many entries log_take has given out */
    size_t errors;
    bool unheard;                   /* an error has said that standard output was closed */
    const struct diag *first_error; /* the first that was logged here, without its place; or NULL */
};

PRINTF_LIKE(3) void log_message(struct log *log, enum message message, const char *format, ...);
/* Returns false, like the diag that it records. */
bool log_diag(struct log *log, const struct diag *diag);
/* Adds the entries of FROM, which need not outlive LOG. */
void log_append(struct log *log, const struct log *from);
/* The same for one of them. */
void log_append_entry(struct log *log, const struct log *from, const struct log_entry *entry);
/* The text of the entries of at least this severity that have not been given out yet. */
const char *log_take(struct log *log, enum severity least, bool coloured);

#endif

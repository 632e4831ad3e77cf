/* source.h - a data set of control statements, cut into cards; and errors and warnings about those. */
#ifndef SORTSTEP_CARDS_SOURCE_H
#define SORTSTEP_CARDS_SOURCE_H

#include "base/bytes.h"
#include "base/log.h"

#define CARD_COLUMNS 80
#define MAX_SOURCE_SIZE (4 * MIB)
#define MAX_SOURCE_LINES 100000
#define MAX_ERRORS 100 /* after which a source is read no further */

struct source {
    LIST(const struct card *) cards;
    bool free_form; /* from the command line, where columns mean nothing */
    size_t size;    /* of the texts that were added */
};

/* Adds the lines of TEXT, which messages call NAME.  Fails on what is plainly not UTF-8 text, and past a
 * limit. */
bool source_add(struct source *source, struct arena *arena, const char *name, struct span text,
                struct diag *diag);

/* The stretch of CARD from START to END. */
struct place card_place(const struct card *card, const char *start, const char *end);

/* These describe an error at PLACE, unless DIAG holds one already.  A reader can therefore go on after an
 * error, and look at DIAG when it has finished.  ADVICE may be NULL. */
PRINTF_LIKE(5)
void complain(struct diag *diag, struct place place, enum message message, const char *advice,
              const char *format, ...);
__attribute__((format(printf, 5, 0))) void vcomplain(struct diag *diag, struct place place,
                                                     enum message message, const char *advice,
                                                     const char *format, va_list arguments);
/* Logs a warning of the same shape. */
PRINTF_LIKE(5)
void warn_at(struct log *log, struct place place, enum message message, const char *advice,
             const char *format, ...);

#endif

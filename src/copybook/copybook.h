/* copybook.h - a COBOL record layout as a tree of items, and as SYMNAMES statements.
 *
 * margins.c finds the text in each line, tokens.c cuts it into words, and entry.c reads those as entries.  A
 * copybook seldom says which source form it has, so forms.c tries each.  library.c follows COPY, storage.c
 * gives each item its position and format, and copybook.c names it.  The symbols are SYMNAMES cards, so that
 * they mean just what a user's own would. */
#ifndef SORTSTEP_COPYBOOK_COPYBOOK_H
#define SORTSTEP_COPYBOOK_COPYBOOK_H

#include "cards/parser.h"
#include "copybook/entry.h"

struct copybook {
    struct entry_list entries, outermost; /* all of them, and the items that lie in no group */
    bool copies;                          /* some come from other files */
    struct source symnames;         /* each card has the name and line of the entry that it stands for */
    LIST(const uint8_t *) contents; /* for each card, those of its field; or NULL */
    struct field record;            /* it covers all the entries */
};

/* SOURCE is the text of the file at PATH.  With VARIABLE, positions allow for an RDW. */
bool copybook_read(struct copybook *copybook, struct arena *arena, const struct source *source,
                   const char *path, bool variable, enum cobol_compiler compiler, struct diag *diag);

/* The item that has that label or symbol, in either case; or NULL. */
const struct cobol_entry *copybook_find(const struct copybook *copybook, struct arena *arena,
                                        const char *name);

/* Adds its symbols, and logs any that is wrong. */
void copybook_define(const struct copybook *copybook, struct symbols *symbols, const struct reading *reading,
                     struct log *log);

/* Advises the label that NAME may be a slip for, if there is one. */
void copybook_suggest(const struct copybook *copybook, const char *name, struct diag *diag);

#endif

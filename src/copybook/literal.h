/* literal.h - COBOL literals and figurative constants, written as SYMNAMES has them. */
#ifndef SORTSTEP_COPYBOOK_LITERAL_H
#define SORTSTEP_COPYBOOK_LITERAL_H

#include "copybook/entry.h"

/* What ITEM holds when its value is LITERAL, which ALL may repeat.  NULL if no constant can say that. */
const char *literal_constant(struct arena *arena, const struct cobol_entry *item, const struct token *literal,
                             bool repeats);

#endif

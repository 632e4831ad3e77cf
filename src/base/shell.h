/* shell.h - users' text in a shell script, where it has to stay text. */
#ifndef SORTSTEP_BASE_SHELL_H
#define SORTSTEP_BASE_SHELL_H

#include "base/arena.h"

/* TEXT as one word, in quotes only if it needs them. */
const char *shell_word(struct arena *arena, const char *text);

#endif

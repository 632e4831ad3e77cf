/* text.h - what every language that we read needs of strings: case, prefixes, numbers and lists. */
#ifndef SORTSTEP_BASE_TEXT_H
#define SORTSTEP_BASE_TEXT_H

#include "base/arena.h"

/* Copies of TEXT: its first LENGTH bytes in upper case, and all of it in lower case. */
char *text_upper(struct arena *arena, const char *text, size_t length);
char *text_lower(struct arena *arena, const char *text);

bool text_starts(const char *text, const char *prefix);

/* Whether it holds nothing but blanks and tabs. */
bool text_is_blank(const char *text);

/* Its length without trailing blanks. */
size_t text_trimmed_length(const char *text);

/* Reads the digits that TEXT starts with, and gives what follows them.  NULL if there are none, or if their
 * value is above MOST. */
const char *text_number(const char *text, uint64_t most, uint64_t *number);
/* Whether all of TEXT is such a number. */
bool text_is_number(const char *text, uint64_t most, uint64_t *number);

/* Adds a text that is formatted as by printf. */
#define TEXTS_ADD(arena, texts, ...) (*LIST_ADD(arena, texts) = arena_format(arena, __VA_ARGS__))

/* In the order of their bytes. */
void texts_sort(struct texts texts);

/* All of PIECES, each followed by END. */
char *text_join(struct arena *arena, struct texts pieces, const char *end);

/* The index of TEXT, in either case, among WORDS, which end with NULL; or -1. */
int text_choice(const char *text, const char *const *words);
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* TEXT as one word of a shell script, in quotes only if it needs them. */
const char *shell_word(struct arena *arena, const char *text);

#endif

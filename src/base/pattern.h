/* pattern.h - fnmatch with FNM_EXTMATCH, for text of any length.
 *
 * glibc recurses once for each character that *(...) or +(...) takes, and tries every way to share a run
 * among several of them.  So it is shown only a short text. */
#ifndef SORTSTEP_BASE_PATTERN_H
#define SORTSTEP_BASE_PATTERN_H

#include <stdbool.h>

/* Only the start of LINE counts, in which a run of blanks is one blank.  FLAGS are those of fnmatch. */
bool pattern_fits_line(const char *pattern, const char *line, int flags);

/* A word of more than 64 bytes fits no pattern. */
bool pattern_fits_word(const char *pattern, const char *word);

#endif

/* pattern.c - the bounds on what fnmatch sees. */
#include "config.h"

#include "base/pattern.h"

#include <fnmatch.h>
#include <string.h>

#define LINE_START 80
#define LONGEST_WORD 64

bool pattern_fits_line(const char *pattern, const char *line, int flags)
{
    char start[LINE_START + 1] = "";
    for (size_t length = 0; *line && length < LINE_START; line += *line == ' ' ? strspn(line, " ") : 1)
        start[length++] = *line;
    return fnmatch(pattern, start, FNM_EXTMATCH | flags) == 0;
}

bool pattern_fits_word(const char *pattern, const char *word)
{
    return strlen(word) <= LONGEST_WORD && fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

/* text.c - only ASCII letters have a case here, since the program never sets a locale. */
#include "config.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/bytes.h"

char *text_upper(struct arena *arena, const char *text, size_t length)
{
    char *upper = arena_text(arena, text, length);
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

char *text_lower(struct arena *arena, const char *text)
{
    char *lower = arena_text(arena, text, strlen(text));
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_is_blank(const char *text)
{
    return text[strspn(text, " \t")] == 0;
}

size_t text_trimmed_length(const char *text)
{
    return trimmed_length((const uint8_t *)text, strlen(text), ' ');
}

int text_choice(const char *text, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i;
    return -1;
}

const char *text_number(const char *text, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 && *number <= most ? end : NULL;
}

bool text_is_number(const char *text, uint64_t most, uint64_t *number)
{
    const char *end = text_number(text, most, number);
    return end && !*end;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void texts_sort(struct texts texts)
{
    if (texts.count > 0)
        qsort(texts.items, texts.count, sizeof *texts.items, compare_texts);
}

char *text_join(struct arena *arena, struct texts pieces, const char *end)
{
    size_t size = 1;
    for (size_t i = 0; i < pieces.count; i++)
        size += strlen(pieces.items[i]) + strlen(end);
    char *text = arena_alloc(arena, size), *at = text;
    for (size_t i = 0; i < pieces.count; i++)
        at = stpcpy(stpcpy(at, pieces.items[i]), end);
    return text;
}

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_"
#define APOSTROPHE "'\\''"

/* A shell takes everything between apostrophes literally, so only an apostrophe needs escaping. */
const char *shell_word(struct arena *arena, const char *text)
{
    if (*text && !text[strspn(text, PLAIN)])
        return text;
    char *word = arena_alloc(arena, strlen(APOSTROPHE) * strlen(text) + sizeof "''"), *end = word;
    *end++ = '\'';
    for (; *text; text++)
        end = *text == '\'' ? stpcpy(end, APOSTROPHE) : mempcpy(end, text, 1);
    *end = '\'';
    return word;
}

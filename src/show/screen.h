/* screen.h - what the two ways of showing records share.  Both print to standard output and allocate nothing
 * as they do, so that an operator can call them. */
#ifndef SORTSTEP_SHOW_SCREEN_H
#define SORTSTEP_SHOW_SCREEN_H

#include <stdio.h>

#include "base/record.h"

struct show_screen {
    size_t width;
    bool colour, hex;
};

/* Records that are laid out together, so that their columns line up. */
struct show_page {
    const struct record *records;
    size_t count;
    uint64_t passed; /* the records of the file that come before the one whose origin has the number 1 */
};

static inline uint64_t page_number(const struct show_page *page, size_t index)
{
    return page->passed + origin_number(record_origin(page->records[index]));
}

enum ink { INK_PLAIN, INK_HEADING, INK_FAINT, INK_NUMBER, INK_BAD };

/* Prints LENGTH bytes of TEXT. */
void screen_put(const struct show_screen *screen, enum ink ink, const char *text, size_t length);
PRINTF_LIKE(3) void screen_format(const struct show_screen *screen, enum ink ink, const char *format, ...);
void screen_repeat(const struct show_screen *screen, enum ink ink, char character, size_t count);

/* The columns that a visible character takes on a terminal, and that TEXT does. */
size_t character_columns(uint32_t code);
size_t text_columns(const char *text);
/* The end of the longest start of TEXT that takes at most so many COLUMNS. */
const char *text_fitting(const char *text, size_t columns);

/* 1,234,567 */
struct grouped {
    char text[48];
};

struct grouped grouped(uint64_t number);
/* The same for COUNT digits, which are at most 36. */
struct grouped grouped_digits(const char *digits, size_t count);

#endif

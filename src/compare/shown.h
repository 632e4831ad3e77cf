/* shown.h - fields and records as a person reads them.  All are UTF-8 that is safe to print. */
#ifndef SORTSTEP_COMPARE_SHOWN_H
#define SORTSTEP_COMPARE_SHOWN_H

#include "compare/view.h"

/* The RANGE of DATA in apostrophes, or in hex if it is no text.  Dots stand for what does not fit in WIDTH
 * columns, which always show the byte at FOCUS. */
const char *shown_text(const struct compared_side *side, struct span data, struct byte_range range,
                       size_t focus, size_t width);
const char *shown_hex(const struct compared_side *side, struct span data, struct byte_range range,
                      size_t focus, size_t width);
/* Whether DATA has a byte AT, and that shows as a character. */
bool shown_is_plain(const struct compared_side *side, struct span data, size_t at);

/* As a number if the field holds one, and else as text or in hex. */
const char *shown_field(const struct compared_side *side, const struct compared_field *item, struct span data,
                        size_t focus, size_t width);

/* The start of a record: its fields in turn if there is a layout, or else its text. */
const char *shown_record(const struct compared_side *side, struct record record, size_t width);

#endif

/* change.h - two records that are matched but not equal, and which of their fields and bytes differ. */
#ifndef SORTSTEP_COMPARE_CHANGE_H
#define SORTSTEP_COMPARE_CHANGE_H

#include "compare/image.h"
#include "compare/view.h"

struct record_change {
    const struct terms *terms;
    const struct imager *newer;
    struct span data[SIDES];
    struct image images[SIDES];
    const struct field_view *view; /* that of OLD's record */
};

/* The result lasts until the imagers or OLD's view are used again. */
struct record_change change_make(struct imager *const imagers[SIDES], const struct record pair[SIDES]);

bool change_touches_byte(const struct record_change *change, const struct compared_field *item, size_t at);

/* A field that differs, or in a stretch a run of bytes that do. */
struct changed_part {
    const struct compared_field *item; /* NULL before the first */
    struct byte_range extent;          /* from the first byte that differs to the last */
};

/* Moves PART on to the next.  False if there is none. */
bool change_next_part(const struct record_change *change, struct changed_part *part);

#endif

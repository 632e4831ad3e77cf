/* view.h - which fields a record has.  Those of the layout, if there is one; else the keys, and stretches
 * between. */
#ifndef SORTSTEP_COMPARE_VIEW_H
#define SORTSTEP_COMPARE_VIEW_H

#include "compare/terms.h"

/* Adds the names that differences are tallied under to TERMS, if they are not there.  SCOPE is that of the
 * side's records.  NULL on failure. */
struct viewer *viewer_create(struct terms *terms, const struct compared_side *side,
                             const struct scope *scope);

/* Whether the side's fields depend on the record.  If not, threads may share the side. */
bool view_varies(const struct compared_side *side);
/* The fields of RECORD, which last until the next call for that side.  NULL and an error if the layout cannot
 * tell which they are. */
const struct field_view *view_of(const struct compared_side *side, struct record record, struct diag *diag);
/* For a record that view_of has accepted before. */
const struct field_view *view_again(const struct compared_side *side, struct record record);

/* What a field of that format is, with no name yet. */
struct compared_field compared_field_make(struct field field);
struct compared_field compared_field_of_item(const struct cobol_entry *item, size_t offset);
/* False unless DATA has the whole field, and that is a valid number. */
bool compared_field_read(const struct compared_side *side, const struct compared_field *item,
                         struct span data, struct number *number);

static inline struct byte_range compared_field_range(const struct compared_field *item)
{
    return (struct byte_range){ item->field.offset, item->field.length };
}

/* As much of the field as DATA has. */
static inline struct span compared_field_bytes(const struct compared_field *item, struct span data)
{
    const size_t offset = size_min(item->field.offset, data.length);
    return (struct span){ data.data + offset, size_min(item->field.length, data.length - offset) };
}

#endif

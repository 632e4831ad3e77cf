/* change.c - compares the two records' images, so bytes that are ignored or only spelled otherwise do not
 * count as changed. */
#include "config.h"

#include "compare/change.h"

/* Two changed runs with fewer equal bytes than this between them are usually one number or word, and are
 * shown as one. */
#define GAP_BETWEEN_RUNS 4

struct record_change change_make(struct imager *const imagers[SIDES], const struct record pair[SIDES])
{
    const struct terms *terms = imagers[SIDE_OLD]->terms;
    struct record_change change = { .terms = terms, .newer = imagers[SIDE_NEW] };
    for (size_t side = 0; side < SIDES; side++) {
        change.data[side] = side_data(&terms->sides[side], pair[side]);
        change.images[side] = image_remake(imagers[side], pair[side]);
    }
    change.view = view_again(&terms->sides[SIDE_OLD], pair[SIDE_OLD]);
    return change;
}

/* -1 past the record's end, unless that reads as blanks. */
static int image_byte(const struct record_change *change, enum side_name side, size_t at)
{
    const struct span bytes = change->images[side].bytes;
    return at < bytes.length      ? bytes.data[at]
           : change->terms->trims ? change->terms->sides[SIDE_OLD].setup->charset.blank
                                  : -1;
}

bool change_touches_byte(const struct record_change *change, const struct compared_field *item, size_t at)
{
    const struct span new = change->data[SIDE_NEW];
    return image_byte(change, SIDE_OLD, at) != image_byte(change, SIDE_NEW, at) ||
           (change->images[SIDE_NEW].foreign && item->storage <= STORAGE_ZONED && !item->ignored &&
            at < new.length &&imager_is_foreign(change->newer, new.data[at]) &&
            !terms_ignore_byte(change->terms, at));
}

static bool may_touch(const struct record_change *change, const struct compared_field *item)
{
    const struct span old = compared_field_bytes(item, change->images[SIDE_OLD].bytes),
                      new = compared_field_bytes(item, change->images[SIDE_NEW].bytes);
    return old.length != new.length || memcmp(old.data, new.data, old.length) != 0 ||
           change->images[SIDE_NEW].foreign;
}

static struct byte_range extent_from(const struct record_change *change, const struct compared_field *item,
                                     size_t first)
{
    const size_t limit = size_min(field_end(&item->field),
                                  size_max(change->data[SIDE_OLD].length, change->data[SIDE_NEW].length));
    while (first < limit && !change_touches_byte(change, item, first))
        first++;
    size_t end = first;
    for (size_t at = first; at < limit && (!item->is_stretch || at - end < GAP_BETWEEN_RUNS); at++)
        end = change_touches_byte(change, item, at) ? at + 1 : end;
    return (struct byte_range){ first, end - first };
}

bool change_next_part(const struct record_change *change, struct changed_part *part)
{
    const struct field_view *view = change->view;
    const size_t done = part->item ? part->extent.offset + part->extent.length : 0;
    for (const struct compared_field *item = part->item ? part->item : view->fields;
         item < view->fields + view->count; item++) {
        if (!may_touch(change, item))
            continue;
        *part = (struct changed_part){ item, extent_from(change, item, size_max(done, item->field.offset)) };
        if (part->extent.length > 0)
            return true;
    }
    return false;
}

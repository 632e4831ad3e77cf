/* views.c - a date that is redefined as year, month and day leaves nothing in doubt, and needs no --when. */
#include "config.h"

#include "layout/views.h"

#define BIT(role) (1U << (role))

/* Whether ENTRY describes the bytes of the sibling before it. */
static bool overlays(const struct cobol_entry *entry)
{
    return entry->redefines || entry_is_record(entry);
}

struct views views_first(struct arena *arena, struct entry_list siblings)
{
    struct views views = { .all = { siblings.items, 0 }, .offset = siblings.items[0]->field.offset };
    do {
        struct cobol_entry *view = siblings.items[views.all.count++];
        views.length = size_max(views.length, entry_extent(view));
        if (view->name || view->type != COBOL_TEXT)
            *LIST_ADD(arena, views.described) = view;
    } while (views.all.count < siblings.count && overlays(siblings.items[views.all.count]));
    if (views.described.count == 0)
        views.described = (struct entry_list){ siblings.items, 1 };
    return views;
}

struct entry_list views_of_records(struct arena *arena, struct entry_list outermost)
{
    struct cobol_entry *group = NEW(arena, struct cobol_entry);
    struct entry_list records = { NULL, 0 };
    *group = (struct cobol_entry){ .level = 1,
                                   .place = outermost.items[0]->place,
                                   .children = { outermost.items, 0 } };
    for (size_t i = 0; i < outermost.count; i++) {
        struct cobol_entry *entry = outermost.items[i];
        if (!entry_is_record(entry)) {
            group->children.count++;
            group->field.length = size_max(group->field.length, entry->field.offset + entry_extent(entry));
            group->shrinks |= entry->shrinks;
        }
        if (entry_is_record(entry) || i == 0)
            *LIST_ADD(arena, records) = entry_is_record(entry) ? entry : group;
    }
    return records;
}

bool view_holds(const struct cobol_entry *view, const struct cobol_entry *item)
{
    while (item != view && item->parent)
        item = item->parent;
    return item == view ||
           (view->children.count > 0 && !view->children.items[0]->parent && !entry_is_record(item));
}

const struct cobol_entry *view_around(struct entry_list records, const struct cobol_entry *item)
{
    for (size_t i = 0; i < records.count; i++) {
        const struct cobol_entry *entry = records.items[i];
        if (!view_holds(entry, item))
            continue;
        const struct cobol_entry *inner = view_around(entry->children, item);
        const bool shares =
            (i > 0 && overlays(entry)) || (i + 1 < records.count && overlays(records.items[i + 1]));
        return inner || !shares ? inner : entry;
    }
    return NULL;
}

/* Adds to SETS, which start where ENTRY does, each role that it gives a byte. */
static void paint(struct arena *arena, const struct cobol_entry *entry, uint8_t *sets)
{
    const size_t length = entry->field.length;
    uint8_t *own = arena_alloc(arena, length);
    for (size_t i = 0; entry->type != COBOL_GROUP && i < length; i++)
        own[i] = (uint8_t)BIT(item_role(entry, i));
    for (struct entry_list rest = entry->children; rest.count > 0;) {
        const struct views views = views_first(arena, rest);
        for (size_t i = 0; i < views.described.count; i++)
            paint(arena, views.described.items[i], own + views.offset - entry->field.offset);
        rest = (struct entry_list){ rest.items + views.all.count, rest.count - views.all.count };
    }
    for (size_t i = 0; i < entry_extent(entry); i++)
        sets[i] |= own[i % length];
}

const uint8_t *views_agreed_roles(struct arena *arena, const struct views *views, bool signs_are_text)
{
    const unsigned text =
        BIT(BYTE_TEXT) | BIT(BYTE_DIGIT) | BIT(BYTE_SIGN) | (signs_are_text ? BIT(BYTE_SIGNED_DIGIT) : 0);
    const unsigned binary = BIT(BYTE_PACKED) | BIT(BYTE_PACKED_LAST) | BIT(BYTE_BINARY);
    uint8_t *roles = arena_alloc(arena, views->length);
    bool shrinks = false;
    for (size_t i = 0; i < views->described.count; i++) {
        paint(arena, views->described.items[i], roles);
        shrinks |= views->described.items[i]->shrinks;
    }
    /* Behind a table of varying length any byte may lie anywhere, and so may the items after the views. */
    if (shrinks && !entry_is_record(views->all.items[0]))
        return NULL;
    for (size_t i = 0; i < views->length; i++) {
        const unsigned set = roles[i];
        if (!(set & ~text))
            roles[i] = BYTE_TEXT;
        else if (!shrinks && (set == BIT(BYTE_SIGNED_DIGIT) || !(set & ~binary)))
            roles[i] = set & binary ? BYTE_BINARY : BYTE_SIGNED_DIGIT;
        else
            return NULL;
    }
    return roles;
}

/* Whether VIEW is one field that is shown as its characters are. */
static bool is_plain(const struct cobol_entry *view)
{
    return view->type == COBOL_TEXT ||
           (view->type == COBOL_ZONED && !view->shape.is_signed && view->shape.scale == 0);
}

bool views_agree_on_fields(struct arena *arena, const struct views *views)
{
    const struct cobol_entry *first = views->described.items[0];
    bool others_plain = true, covered = true;
    for (size_t i = 1; i < views->described.count; i++) {
        const struct cobol_entry *other = views->described.items[i];
        others_plain &= first->type == COBOL_GROUP ? is_plain(other) : other->type == COBOL_TEXT;
        covered &= entry_extent(other) <= entry_extent(first);
    }
    return covered && (others_plain || (is_plain(first) && !first->occurs)) &&
           views_agreed_roles(arena, views, true);
}

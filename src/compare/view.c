/* view.c - a layout's fields are prepared once.  Only where they depend on the record, by --when or DEPENDING
 * ON, is a view put together for each. */
#include "config.h"

#include "compare/view.h"

#include "layout/views.h"

struct compared_fields {
    struct compared_field *items;
    size_t count;
};

struct viewer {
    const struct terms *terms;
    const struct layout *layout;     /* NULL unless the view varies */
    struct compared_fields *columns; /* what each of its fields is compared as */
    struct compared_field stretch;   /* for the bytes that no field has */
    struct field_view view;
};

struct compared_field compared_field_make(struct field field)
{
    const struct format *format = field.format;
    const bool is_packed = format_is(format, "PD");
    const bool is_binary =
        format &&
        (format->family == FAMILY_BINARY || format->family == FAMILY_SIGNED_BINARY ||
         format->family == FAMILY_FLOAT || format->family == FAMILY_PD0 || format->date.storage > DATE_ZONED);
    return (struct compared_field){ .field = field,
                                    .storage = is_packed                 ? STORAGE_PACKED
                                               : is_binary               ? STORAGE_BINARY
                                               : format_is(format, "ZD") ? STORAGE_ZONED
                                                                         : STORAGE_TEXT,
                                    .sign_at = field_end(&field) - 1 };
}

struct compared_field compared_field_of_item(const struct cobol_entry *item, size_t offset)
{
    const bool has_signed_digit = item->type == COBOL_ZONED && !item->separate_sign;
    return (struct compared_field){
        .name = item->label,
        .field = { .offset = offset,
                   .length = item->field.length,
                   .format = item->field.format,
                   .place = item->place },
        .item = item->type == COBOL_GROUP ? NULL : item,
        .storage = has_signed_digit                                                ? STORAGE_ZONED
                   : item->type == COBOL_PACKED                                    ? STORAGE_PACKED
                   : item->type == COBOL_GROUP || item_role(item, 0) < BYTE_PACKED ? STORAGE_TEXT
                                                                                   : STORAGE_BINARY,
        .sign_at = offset + (has_signed_digit && item->sign == SIGN_LEADING ? 0 : item->field.length - 1),
    };
}

bool compared_field_read(const struct compared_side *side, const struct compared_field *item,
                         struct span data, struct number *number)
{
    const struct span bytes = compared_field_bytes(item, data);
    if (bytes.length < item->field.length)
        return false;
    if (!item->item)
        return item->storage != STORAGE_TEXT && item->field.format && field_is_number(&item->field) &&
               field_read(&item->field, &side->task->dialect, bytes.data, number);
    /* A sort may leave a sign on a field whose picture has none. */
    struct cobol_entry as_signed = *item->item;
    as_signed.shape.is_signed |= item->storage == STORAGE_ZONED;
    return as_signed.type >= COBOL_ZONED && as_signed.type != COBOL_FLOAT &&
           value_number(side->reader, &as_signed, bytes, number);
}

static void add_to_view(struct field_view *view, const struct compared_field *item, size_t moved)
{
    struct compared_field *added = &view->fields[view->count++];
    *added = *item;
    added->field.offset -= moved;
    added->sign_at -= moved;
    if (item->ignored || item->storage == STORAGE_ZONED || item->storage == STORAGE_PACKED)
        view->special[view->special_count++] = added;
}

static size_t view_end(const struct field_view *view)
{
    return view->count > 0 ? field_end(&view->fields[view->count - 1].field) : 0;
}

/* Covers the bytes up to END. */
static void add_stretch(struct viewer *viewer, size_t end)
{
    viewer->stretch.field.offset = view_end(&viewer->view);
    viewer->stretch.field.length = size_less(end, viewer->stretch.field.offset);
    if (viewer->stretch.field.length > 0)
        add_to_view(&viewer->view, &viewer->stretch, 0);
}

static bool walk(struct viewer *viewer, const struct layout *layout, struct record record, struct diag *diag)
{
    struct layout_walk walk;
    viewer->view.count = viewer->view.special_count = 0;
    layout_start(&walk, layout, record, diag);
    for (const struct layout_step *step; (step = layout_next(&walk));) {
        const struct compared_fields column = viewer->columns[step->column];
        add_stretch(viewer, column.items[0].field.offset - walk.moved);
        for (size_t i = 0; i < column.count; i++)
            add_to_view(&viewer->view, &column.items[i], walk.moved);
    }
    add_stretch(viewer, viewer->terms->longest);
    return !diag_failed(diag);
}

bool view_varies(const struct compared_side *side)
{
    return side->viewer->layout != NULL;
}

const struct field_view *view_of(const struct compared_side *side, struct record record, struct diag *diag)
{
    struct viewer *viewer = side->viewer;
    return !viewer->layout || walk(viewer, viewer->layout, record, diag) ? &viewer->view : NULL;
}

const struct field_view *view_again(const struct compared_side *side, struct record record)
{
    struct diag unused;
    unused.message = NO_MESSAGE;
    view_of(side, record, &unused);
    return &side->viewer->view;
}

static size_t tally_named(struct terms *terms, const char *name)
{
    for (size_t i = terms->tallied.count; i-- > 0;)
        if (strcmp(terms->tallied.items[i], name) == 0)
            return i;
    *LIST_ADD(terms->arena, terms->tallied) = name;
    return terms->tallied.count - 1;
}

static void make_room(struct viewer *viewer, struct arena *arena, size_t fields)
{
    viewer->view.fields = NEW_ARRAY(arena, struct compared_field, 2 * fields + 1);
    viewer->view.special = NEW_ARRAY(arena, const struct compared_field *, fields);
}

/* Of keys that overlap, the first serves. */
static void view_keys(struct terms *terms, struct viewer *viewer)
{
    make_room(viewer, terms->arena, terms->keys.count);
    for (const struct compared_field *next = terms->keys.items; next;) {
        next = NULL;
        for (const struct compared_field *key = terms->keys.items; key < LIST_END(terms->keys); key++)
            if (key->storage != STORAGE_TEXT && key->field.offset >= view_end(&viewer->view) &&
                (!next || key->field.offset < next->field.offset))
                next = key;
        if (next) {
            struct compared_field item = *next;
            item.tally = tally_named(terms, item.name);
            add_stretch(viewer, item.field.offset);
            add_to_view(&viewer->view, &item, 0);
        }
    }
    add_stretch(viewer, terms->longest);
}

static bool has_own_roles(const struct layout_step *step)
{
    bool own = step->item->type != COBOL_GROUP && step->length == step->item->field.length;
    for (size_t i = 0; own && i < step->length; i++)
        own = step->roles[i] == item_role(step->item, i);
    return own;
}

static bool is_text_role(uint8_t role)
{
    return role < BYTE_PACKED;
}

/* Bytes that several views share are runs of characters and of other bytes, with no value of their own.  So
 * is a field of a view that is only a GUESS, lest a difference in another view's text be taken for a sign. */
static struct compared_fields fields_of_step(struct arena *arena, const struct compared_side *side,
                                             const struct layout_step *step, bool guess)
{
    struct compared_fields fields = { NULL, 0 };
    const size_t offset = step->offset - side->prefix;
    if (has_own_roles(step)) {
        struct compared_field *item = LIST_ADD(arena, fields);
        *item = compared_field_of_item(step->item, offset);
        item->storage = !guess                           ? item->storage
                        : item->storage <= STORAGE_ZONED ? STORAGE_TEXT
                                                         : STORAGE_BINARY;
        return fields;
    }
    for (size_t at = 0, end = 0; at < step->length; at = end) {
        while (end < step->length && is_text_role(step->roles[end]) == is_text_role(step->roles[at]))
            end++;
        *LIST_ADD(arena, fields) =
            (struct compared_field){ .field = { offset + at, end - at },
                                     .storage =
                                         is_text_role(step->roles[at]) ? STORAGE_TEXT : STORAGE_BINARY };
    }
    return fields;
}

/* The items that --ignore names, in the side's own copy of the copybook. */
static struct entry_list ignored_items(const struct terms *terms, const struct compared_side *side)
{
    struct entry_list items = { NULL, 0 };
    const struct entry_list all = side->setup->copybook.entries,
                            old = terms->sides[SIDE_OLD].setup->copybook.entries;
    for (size_t i = 0; i < all.count; i++)
        for (size_t j = 0; j < terms->ignored_items.count; j++)
            if (old.items[i] == terms->ignored_items.items[j])
                *LIST_ADD(terms->arena, items) = all.items[i];
    return items;
}

static bool check_ignored(const struct layout *layout, struct entry_list ignored, struct diag *diag)
{
    for (size_t i = 0; i < ignored.count; i++) {
        const struct layout_step *step = layout->steps.items;
        while (step < LIST_END(layout->steps) &&
               !(step->action == STEP_FIELD && view_holds(ignored.items[i], step->item)))
            step++;
        if (step < LIST_END(layout->steps))
            continue;
        diag_at(diag, ignored.items[i]->place, SST045A, "--ignore: nothing says which records have %s",
                ignored.items[i]->label);
        return diag_advise(
            diag, "Say so with --when, or ignore those bytes in every record, as in --ignore %zu,%zu.",
            layout->start + ignored.items[i]->field.offset + 1, ignored.items[i]->field.length);
    }
    return true;
}

/* In one code page, bytes can be compared whatever view they have.  So a doubt stops the comparison only if
 * something is to be translated, or if the user has spoken of views. */
static bool view_layout(struct terms *terms, const struct compared_side *side, struct viewer *viewer,
                        const struct scope *scope)
{
    struct arena *arena = terms->arena;
    const struct copybook *copybook = &side->setup->copybook;
    const struct entry_list records = views_of_records(arena, copybook->outermost),
                            ignored = ignored_items(terms, side);
    struct layout_request request = { .copybook = copybook,
                                      .whens = side->setup->whens,
                                      .purpose = LAYOUT_FOR_BYTES,
                                      .lenient = terms->same_code_page && side->setup->whens.count == 0,
                                      .signs_are_text = true };
    for (size_t i = 0; i < ignored.count; i++)
        request.lenient &= !view_around(records, ignored.items[i]);
    const struct layout *layout = layout_compile(&request, scope);
    if (!layout || !check_ignored(layout, ignored, scope->diag))
        return false;
    size_t count = 0;
    viewer->columns = NEW_ARRAY(arena, struct compared_fields, layout->columns);
    for (const struct layout_step *step = layout->steps.items; step < LIST_END(layout->steps); step++) {
        if (step->action == STEP_OCCURRENCE ||
            (step->action == STEP_CHOICE && step->choice->branches.count > 0))
            viewer->layout = layout;
        if (step->action != STEP_FIELD)
            continue;
        const struct compared_fields column = viewer->columns[step->column] =
            fields_of_step(arena, side, step, layout->guess && view_around(records, step->item));
        for (struct compared_field *item = column.items; item < LIST_END(column); item++, count++) {
            item->name = step->name;
            item->tally = tally_named(terms, item_label(step->item));
            for (size_t i = 0; i < ignored.count; i++)
                item->ignored |= view_holds(ignored.items[i], step->item);
        }
    }
    make_room(viewer, arena, count);
    return viewer->layout || walk(viewer, layout, record_make((const uint8_t *)"", 0, 0), scope->diag);
}

struct viewer *viewer_create(struct terms *terms, const struct compared_side *side, const struct scope *scope)
{
    struct viewer *viewer = NEW(terms->arena, struct viewer);
    viewer->terms = terms;
    viewer->stretch = (struct compared_field){ .name = terms->has_layout ? "(other bytes)" : "(bytes)",
                                               .is_stretch = true };
    viewer->stretch.tally = tally_named(terms, viewer->stretch.name);
    if (terms->has_layout)
        return view_layout(terms, side, viewer, scope) ? viewer : NULL;
    view_keys(terms, viewer);
    return viewer;
}

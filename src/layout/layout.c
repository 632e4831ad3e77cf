/* layout.c - the tree is walked once for each occurrence of its tables, which a record's length bounds.
 *
 * Every target of a jump is a step that the walk deals with by itself, or follows one.  So fields whose steps
 * are adjacent are found together or not at all. */
#include "config.h"

#include "layout/layout.h"

#include "layout/views.h"

/* An item that a DEPENDING ON names, as it was last met. */
struct odo_counter {
    const struct cobol_entry *table, *item;
    size_t offset, slot;
    bool in_sight; /* every walk that gets here has passed it */
};

struct layout_compiler {
    const struct layout_request *request;
    struct scope scope;
    struct layout *layout;
    struct entry_list records;
    LIST(struct odo_counter) counters;
    const struct cobol_entry **when_views; /* for each --when */
    const struct filter **when_filters;
    bool succeeded;
};

/* Where the items in hand lie. */
struct position {
    size_t displacement; /* from their first occurrence's offset */
    const char *subscripts;
    size_t depth;
    const struct cobol_entry *table; /* the outermost around them, or NULL */
};

static size_t next_index(const struct layout_compiler *c)
{
    return c->layout->steps.count;
}

static struct layout_step *add_step(const struct layout_compiler *c, enum layout_action action,
                                    const struct cobol_entry *item, struct position at)
{
    struct layout_step *step = LIST_ADD(c->scope.arena, c->layout->steps);
    *step = (struct layout_step){ .action = action, .item = item, .target = next_index(c) };
    if (item) {
        step->offset = item->field.offset + at.displacement;
        step->length = item->field.length;
        step->is_element = item->occurs > 0;
    }
    return step;
}

/* A step that does nothing, and that others can jump to. */
static size_t add_landing(const struct layout_compiler *c)
{
    add_step(c, STEP_JUMP, NULL, (struct position){ 0 });
    return next_index(c) - 1;
}

static struct layout_step *add_field(const struct layout_compiler *c, const struct cobol_entry *item,
                                     struct position at)
{
    struct layout_step *step = add_step(c, STEP_FIELD, item, at);
    step->name = arena_format(c->scope.arena, "%s%s", item_label(item), at.subscripts);
    step->column = c->layout->columns++;
    return step;
}

static bool has_fields(const struct cobol_entry *item)
{
    bool found = item->type != COBOL_GROUP && item->name;
    for (size_t i = 0; i < item->children.count && !found; i++)
        found = has_fields(item->children.items[i]);
    return found;
}

static bool add_elementary(struct layout_compiler *c, const struct cobol_entry *item, struct position at)
{
    const bool for_bytes = c->request->purpose == LAYOUT_FOR_BYTES;
    if (item->type == COBOL_DOUBLE_BYTE && !c->request->lenient && (item->name || for_bytes) &&
        !c->scope.dialect->charset->multibyte) {
        diag_at(c->scope.diag, item->place, SST009A,
                "this item is double-byte text, but the input's code page has none");
        return diag_advise(c->scope.diag, "Name its page, as in CHARSET=IBM-939 or CHARSET=SHIFT_JIS.");
    }
    for (struct odo_counter *counter = c->counters.items; counter < LIST_END(c->counters); counter++) {
        if (counter->item != item || counter->slot == 0)
            continue;
        counter->offset = item->field.offset + at.displacement;
        counter->in_sight = true;
        add_step(c, STEP_COUNTER, item, at)->slot = counter->slot;
    }
    if (!item->name && !for_bytes)
        return true;
    struct layout_step *step = add_field(c, item, at);
    uint8_t *roles = for_bytes ? arena_alloc(c->scope.arena, step->length) : NULL;
    for (size_t i = 0; roles && i < step->length; i++)
        roles[i] = (uint8_t)item_role(item, i);
    step->roles = roles;
    return true;
}

/* What follows PART, which not every record has, cannot rely on the counters within it. */
static void lose_sight(const struct layout_compiler *c, const struct cobol_entry *part)
{
    for (struct odo_counter *counter = c->counters.items; counter < LIST_END(c->counters); counter++)
        counter->in_sight &= counter->slot == 0 || !view_holds(part, counter->item);
}

static bool add_siblings(struct layout_compiler *c, struct entry_list siblings, struct position at);

static bool add_occurrence(struct layout_compiler *c, const struct cobol_entry *item, struct position at)
{
    if (item->type != COBOL_GROUP)
        return add_elementary(c, item, at);
    const bool nests = c->request->purpose == LAYOUT_FOR_NESTING && has_fields(item) &&
                       (item->occurs || (item->name && item->level != 1));
    if (nests)
        add_step(c, STEP_OPEN_GROUP, item, at);
    if (!add_siblings(c, item->children, at))
        return false;
    if (nests)
        add_step(c, STEP_CLOSE_GROUP, item, at);
    return true;
}

static const struct odo_counter *counter_of(const struct layout_compiler *c, const struct cobol_entry *table)
{
    const struct odo_counter *counter = c->counters.items;
    while (counter->table != table)
        counter++;
    if (counter->in_sight)
        return counter;
    diag_at(c->scope.diag, table->depending.items[0]->place, SST002A,
            "a count that comes after its table, or lies in another table or view, is not supported");
    return NULL;
}

static bool add_table(struct layout_compiler *c, const struct cobol_entry *table, struct position at)
{
    const bool nests = c->request->purpose == LAYOUT_FOR_NESTING && has_fields(table);
    const struct odo_counter *counter = NULL;
    if (table->depending.count > 0 && !(counter = counter_of(c, table)))
        return false;
    if (nests)
        add_step(c, STEP_OPEN_TABLE, table, at);
    const size_t first = next_index(c);
    for (size_t i = 0; i < table->occurs; i++) {
        const struct position own = { .displacement = at.displacement + i * table->field.length,
                                      .subscripts =
                                          arena_format(c->scope.arena, "%s_%zu", at.subscripts, i + 1),
                                      .depth = at.depth + 1,
                                      .table = at.table ? at.table : table };
        if (counter) {
            const struct layout_occurrence occurrence = {
                .counter = counter->item, .counter_offset = counter->offset, .index = i, .depth = at.depth
            };
            struct layout_step *step = add_step(c, STEP_OCCURRENCE, table, own);
            step->occurrence = arena_copy(c->scope.arena, &occurrence, sizeof occurrence);
            step->slot = counter->slot;
        }
        if (!add_occurrence(c, table, own))
            return false;
    }
    const size_t end = counter ? add_landing(c) : first;
    for (size_t i = first; i < end; i++) {
        struct layout_step *step = &c->layout->steps.items[i];
        step->target = step->action == STEP_OCCURRENCE && step->item == table ? end : step->target;
    }
    if (nests)
        add_step(c, STEP_CLOSE_TABLE, table, at);
    lose_sight(c, table);
    return true;
}

static bool add_item(struct layout_compiler *c, const struct cobol_entry *item, struct position at)
{
    return (item->occurs ? add_table : add_occurrence)(c, item, at);
}

static bool reads_table(const struct cond *cond, size_t start, size_t end)
{
    bool reads = (cond->field.offset < end && field_end(&cond->field) > start) ||
                 (cond->other.offset < end && field_end(&cond->other) > start);
    for (size_t i = 0; i < cond->terms.count && !reads; i++)
        reads = reads_table(cond->terms.items[i], start, end);
    return reads;
}

/* Gives VIEW, whose steps would come next, its branches: those of its own --when, or else of any within it.
 */
static bool add_branches(const struct layout_compiler *c, struct layout_choice *choice,
                         const struct cobol_entry *view, struct position at)
{
    const struct layout_whens whens = c->request->whens;
    bool has_own = false;
    for (size_t i = 0; i < whens.count; i++)
        has_own |= c->when_views[i] == view;
    for (size_t i = 0; i < whens.count; i++) {
        const struct layout_when *when = &whens.items[i];
        const size_t start = at.table ? c->layout->start + at.table->field.offset : 0;
        if (has_own ? c->when_views[i] != view : !view_holds(view, when->item))
            continue;
        if (at.table && reads_table(when->cond, start, start + entry_extent(at.table)))
            return diag_at(c->scope.diag, when->place, SST002A,
                           "a condition on the table that %s lies in is not supported", when->item->label);
        if (when->cond->kind != COND_ALL)
            *LIST_ADD(c->scope.arena, choice->branches) =
                (struct layout_branch){ c->when_filters[i], view, next_index(c) };
        else if (!choice->otherwise || choice->otherwise == next_index(c))
            choice->otherwise = next_index(c);
        else
            return diag_at(c->scope.diag, when->place, SST045A,
                           "another view of these bytes has --when ALL already");
    }
    return true;
}

static bool refuse_doubt(const struct layout_compiler *c, const struct layout_choice *choice)
{
    const char *first = item_label(choice->first), *second = item_label(choice->second);
    diag_at(c->scope.diag, choice->second->place, SST045A,
            "%s and %s describe the same bytes in different ways", first, second);
    return diag_advise(
        c->scope.diag,
        "Say which records have each, as in --when \"NAME=(1,1,CH,EQ,C'A')\", or --when NAME=ALL. "
        "A FILLER goes by the name of any item in it.");
}

/* The steps for a record that no --when takes, if the views agree.  Otherwise it adds none. */
static bool add_agreed(struct layout_compiler *c, const struct views *views, struct layout_choice *choice,
                       struct position at)
{
    struct arena *arena = c->scope.arena;
    const bool for_bytes = c->request->purpose == LAYOUT_FOR_BYTES;
    const uint8_t *roles = for_bytes ? views_agreed_roles(arena, views, c->request->signs_are_text) : NULL;
    const bool agree = for_bytes ? roles != NULL : views_agree_on_fields(arena, views);
    if (!agree && !c->request->lenient)
        return true;
    choice->agreed = next_index(c);
    if (choice->otherwise)
        return true;
    choice->otherwise = next_index(c);
    if (!agree && !c->layout->guess && choice->branches.count == 0)
        c->layout->guess = choice;
    if (roles) {
        struct layout_step *step = add_field(c, choice->first, at);
        step->roles = roles;
        step->length = views->length;
        return true;
    }
    for (const struct layout_branch *branch = choice->branches.items; branch < LIST_END(choice->branches);
         branch++)
        choice->otherwise = branch->view == choice->first ? branch->target : choice->otherwise;
    return choice->otherwise < next_index(c) || add_item(c, choice->first, at);
}

static bool add_choice(struct layout_compiler *c, const struct views *views, struct position at)
{
    struct layout_choice *choice = NEW(c->scope.arena, struct layout_choice);
    LIST(size_t) exits = { NULL, 0 };
    choice->first = views->described.items[0];
    choice->second = views->described.items[1];
    add_step(c, STEP_CHOICE, NULL, at)->choice = choice;
    for (size_t i = 0; i < views->described.count; i++) {
        const struct cobol_entry *view = views->described.items[i];
        const size_t branches = choice->branches.count;
        if (!add_branches(c, choice, view, at))
            return false;
        if (choice->branches.count == branches && choice->otherwise != next_index(c))
            continue;
        if (!add_item(c, view, at))
            return false;
        lose_sight(c, view);
        *LIST_ADD(c->scope.arena, exits) = add_landing(c);
    }
    if (!add_agreed(c, views, choice, at))
        return false;
    if (exits.count > 0)
        lose_sight(c, choice->first);
    const size_t end = add_landing(c);
    for (size_t i = 0; i < exits.count; i++)
        c->layout->steps.items[exits.items[i]].target = end + 1;
    return choice->otherwise || choice->branches.count > 0 || refuse_doubt(c, choice);
}

static bool add_siblings(struct layout_compiler *c, struct entry_list siblings, struct position at)
{
    while (siblings.count > 0) {
        const struct views views = views_first(c->scope.arena, siblings);
        if (!(views.described.count > 1 ? add_choice(c, &views, at)
                                        : add_item(c, views.described.items[0], at)))
            return false;
        siblings = (struct entry_list){ siblings.items + views.all.count, siblings.count - views.all.count };
    }
    return true;
}

/* Of the items that the table at INDEX may depend on, the nearest before it, or else the first after it. */
static const struct cobol_entry *find_counter(struct entry_list entries, size_t index)
{
    const struct cobol_entry *table = entries.items[index], *found = NULL;
    for (size_t i = 0; i < entries.count && !(found && i >= index); i++) {
        const struct cobol_entry *entry = entries.items[i];
        bool fits = entry->name && strcmp(entry->name, table->depending.items[0]->text) == 0;
        for (size_t q = 1; fits && q < table->depending.count; q++)
            fits = entry_lies_in(entry, table->depending.items[q]->text);
        found = fits ? entry : found;
    }
    return found;
}

static bool find_counters(struct layout_compiler *c)
{
    const struct entry_list entries = c->request->copybook->entries;
    for (size_t i = 0, slots = 0; i < entries.count; i++) {
        const struct cobol_entry *table = entries.items[i], *item;
        if (table->depending.count == 0)
            continue;
        const struct token *name = table->depending.items[0];
        if (!(item = find_counter(entries, i)) || item->type < COBOL_ZONED || item->type == COBOL_FLOAT ||
            item->shape.scale) {
            diag_at(c->scope.diag, name->place, SST041A, "the record has no whole number named %s",
                    name->text);
            return diag_advise(c->scope.diag, "If the table is always full, take DEPENDING ON out.");
        }
        bool moves = item->shifts;
        for (const struct cobol_entry *around = item; around; around = around->parent)
            moves |= around->occurs > 0;
        if ((slots += moves) > MAX_COUNTERS)
            return diag_at(c->scope.diag, name->place, SST013A, "at most %d counts may lack a fixed position",
                           MAX_COUNTERS);
        *LIST_ADD(c->scope.arena, c->counters) =
            (struct odo_counter){ .table = table,
                                  .item = item,
                                  .offset = c->layout->start + item->field.offset,
                                  .slot = moves ? slots : 0,
                                  .in_sight = !moves };
    }
    return true;
}

static bool compile_whens(struct layout_compiler *c)
{
    const struct layout_whens whens = c->request->whens;
    c->when_views = NEW_ARRAY(c->scope.arena, const struct cobol_entry *, whens.count);
    c->when_filters = NEW_ARRAY(c->scope.arena, const struct filter *, whens.count);
    for (size_t i = 0; i < whens.count; i++) {
        if (!(c->when_views[i] = view_around(c->records, whens.items[i].item)))
            return diag_at(c->scope.diag, whens.items[i].place, SST045A,
                           "%s is the only view of its bytes, so every record has it",
                           whens.items[i].item->label);
        if (!(c->when_filters[i] = filter_compile(&c->scope, whens.items[i].cond, false)))
            return false;
    }
    return true;
}

static void compile(void *context)
{
    struct layout_compiler *c = context;
    const struct position start = { .displacement = c->layout->start, .subscripts = "" };
    c->records = views_of_records(c->scope.arena, c->request->copybook->outermost);
    c->succeeded = compile_whens(c) && find_counters(c) && add_siblings(c, c->records, start);
    add_step(c, STEP_END, NULL, start);
}

const struct layout *layout_compile(const struct layout_request *request, const struct scope *scope)
{
    const struct field *record = &request->copybook->record;
    struct layout_compiler c = { .request = request,
                                 .scope = *scope,
                                 .layout = NEW(scope->arena, struct layout) };
    *c.layout = (struct layout){ .start = record->offset,
                                 .end = field_end(record),
                                 .reader = value_reader_create(scope->arena, scope->dialect),
                                 .lenient = request->lenient,
                                 .ragged = scope->format.ragged || scope->format.text,
                                 .ends_by_count = request->purpose != LAYOUT_FOR_BYTES &&
                                                  (scope->format.variable || scope->format.ragged) };
    c.scope.statement = "--when";
    c.scope.short_rule = SHORT_IS_PADDED;
    c.scope.pad = 0;
    if (!arena_within_budget(scope->arena, compile, &c))
        diag_fail(scope->diag, SST013A, "the copybook takes more than %zu MiB to prepare", PLAN_BUDGET / MIB);
    return c.succeeded ? c.layout : NULL;
}

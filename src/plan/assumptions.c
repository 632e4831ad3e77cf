/* assumptions.c - an assumption is listed where a statement depends on it, and no option, DD or label states
 * it. */
#include "config.h"

#include "field/collator.h"
#include "plan/parts.h"

/* More fields than this add no evidence of a code page, and more bytes hardly ever decide an order. */
#define MOST_PAGE_FIELDS 32
#define MOST_FOLLOWED_BYTES 256

struct assumption_lister {
    struct planner *planner;
    struct task_plan *task;
    size_t page_fields;
};

/* What the DDs of a task's inputs say.  Joined records have those of both files. */
struct declarations {
    bool page, framing; /* every input states it */
    bool page_or_own;   /* the same, but for files that the step itself has written */
    bool plain_text;    /* some input is lines, with no code page or encoding of its own */
};

static void read_declarations(const struct task_plan *task, struct declarations *stated)
{
    for (size_t file = 0; task->join && file < JOIN_FILES; file++)
        read_declarations(&task->join->tasks[file], stated);
    for (const struct dataset *input = task->inputs.items; input < LIST_END(task->inputs); input++) {
        stated->page &= input->dd->charset || input->encoding;
        stated->page_or_own &= input->dd->charset || input->encoding || input->dd->written;
        stated->framing &= !input->filedata_implied || input->filedata != FILEDATA_TEXT;
        stated->plain_text |= input->filedata == FILEDATA_TEXT && !input->encoding && !input->dd->charset;
    }
}

static struct assumption *add(struct assumption_lister *lister, enum assumption_kind kind, struct field field,
                              bool after_filter)
{
    struct assumptions *all = &lister->task->assumptions;
    for (struct assumption *old = all->list.items; old < LIST_END(all->list); old++)
        if (old->kind == kind && old->field.offset == field.offset && old->field.length == field.length)
            return old;
    lister->page_fields += kind == ASSUMES_OWN_PAGE;
    struct assumption *added = LIST_ADD(lister->planner->arena, all->list);
    *added = (struct assumption){ kind, field, after_filter };
    return added;
}

static struct field whole_record(const struct assumption_lister *lister, struct place place)
{
    return (struct field){ lister->task->read.variable ? RDW_LENGTH : 0, .place = place };
}

static void add_stretch(struct assumption_lister *lister, enum assumption_kind kind, const struct use *use,
                        struct field stretch, const bool *garbled)
{
    struct assumption *assumption = add(lister, kind, stretch, use->after_filter);
    assumption->garbled = garbled;
    if (assumption->sought.length == 0)
        assumption->sought = use->sought;
}

/* Adds each stretch of the input that the field of USE comes from. */
static void add_sources(struct assumption_lister *lister, enum assumption_kind kind, const struct use *use,
                        const bool *garbled)
{
    const size_t data = lister->task->read.variable ? RDW_LENGTH : 0;
    const size_t length = size_min(use->field.length ? use->field.length : SIZE_MAX, MOST_FOLLOWED_BYTES);
    struct field stretch = use->field;
    if (!use->view && stretch.offset >= data && (garbled || stretch.length <= length)) {
        add_stretch(lister, kind, use, stretch, garbled);
        return;
    }
    stretch.length = 0;
    for (size_t i = 0; i <= length; i++) {
        const size_t source = i < length ? view_source(use->view, use->field.offset + i) : NO_SOURCE;
        if (stretch.length > 0 && source != field_end(&stretch)) {
            add_stretch(lister, kind, use, stretch, garbled);
            stretch.length = 0;
        }
        if (source != NO_SOURCE && source >= data && stretch.length++ == 0)
            stretch.offset = source;
    }
}

/* ASL, UTF8, TRAN=ATOE and their like read another code page on purpose. */
static bool expects_foreign_data(const struct use *use)
{
    const enum family family = use->field.format ? use->field.format->family : FAMILY_NONE;
    return use->kind == USE_TRANSLATION || family == FAMILY_ASCII_SIGN || family == FAMILY_UNICODE;
}

static void list_page(struct assumption_lister *lister, struct uses uses)
{
    const struct options *options = lister->planner->setup->options;
    bool is_mixed = false;
    for (const struct use *use = uses.list.items; use < LIST_END(uses.list); use++)
        is_mixed |= expects_foreign_data(use);
    if (is_mixed && lister->task->dialect.charset->ebcdic)
        return;
    for (const struct use *use = uses.list.items; use < LIST_END(uses.list); use++) {
        const bool ranks =
            use_orders(use) &&
            (use->field.format->family == FAMILY_ASCII_ORDER ||
             (options->collate_ebcdic && (!use->field.format->codec || (use->key && use->key->is_text))));
        const bool is_numeral = (use->kind == USE_NUMBER || use->kind == USE_KEY) &&
                                !format_sorts_as_bytes(use->field.format) && !use_is_binary(use) &&
                                !format_is(use->field.format, "PD");
        if (use->kind == USE_MIXING && !is_mixed)
            add(lister, ASSUMES_OWN_PAGE, whole_record(lister, use->field.place), false);
        else if ((use->kind == USE_CHARACTERS || ranks || is_numeral) && !expects_foreign_data(use) &&
                 lister->page_fields < MOST_PAGE_FIELDS)
            add_sources(lister, ASSUMES_OWN_PAGE, use, NULL);
    }
}

/* The bytes for which TRANSLATION gives another letter than the step's own page would; or NULL if there are
 * none. IBM-037 has a Y with an accent where IBM-1047 has a bracket, and z/OS data mixes those two pages
 * freely. */
static const bool *garbled_letters(struct arena *arena, const struct translation *translation,
                                   const struct charset *charset)
{
    bool *garbled = NEW_ARRAY(arena, bool, 256), any = false;
    for (size_t byte = 0; charset->ebcdic && !charset->multibyte && byte < 256; byte++) {
        const uint8_t made = translation->table[byte];
        const bool to_ascii = translation->name[0] == 'E';
        const uint32_t meant = to_ascii ? charset->unicode[byte] : (uint32_t)byte,
                       got = to_ascii ? made : charset->unicode[made];
        any |= garbled[byte] = meant != got && meant >= 0xC0 && meant != 0xDD;
    }
    return any ? garbled : NULL;
}

static void list_fields(struct assumption_lister *lister, struct uses uses, struct declarations stated)
{
    const struct task_plan *task = lister->task;
    const bool guesses = task->dialect.collate_ebcdic && !task->read.contents && !task->made.text;
    for (const struct use *use = uses.list.items; use < LIST_END(uses.list); use++) {
        const bool *garbled = use->translation ? garbled_letters(lister->planner->arena, use->translation,
                                                                 task->dialect.charset)
                                               : NULL;
        if (garbled)
            add_sources(lister, ASSUMES_COMMON_LETTERS, use, garbled);
        if (use->translation && use->translation->name[0] == 'E' &&
            !(stated.page && task->dialect.charset->ebcdic))
            add_sources(lister, ASSUMES_EBCDIC, use, NULL);
        if (!stated.framing && !task->join && use_is_binary(use) && use->kind != USE_BYTES)
            add_sources(lister, ASSUMES_INSIDE_LINE, use, NULL);
        if (guesses && use_collates_text(use, &task->dialect) && !task->read.text)
            add_sources(lister, ASSUMES_TEXT_KEY, use, NULL);
        else if (guesses && use->key && !use->key->is_text && use->field.format->family == FAMILY_BINARY &&
                 !(use->key->first_bits | use->key->last_bits))
            add_sources(lister, ASSUMES_BINARY_KEY, use, NULL);
    }
}

static void add_trial(struct assumption_lister *lister, enum assumption_kind kind, const struct trial *trial)
{
    if (trial)
        add(lister, kind, whole_record(lister, (struct place){ NULL }), false)->trial = trial;
}

static bool seeks_wide_constant(struct uses uses)
{
    for (const struct use *use = uses.list.items; use < LIST_END(uses.list); use++)
        if (!is_ascii(use->sought))
            return true;
    return false;
}

static void list_text(struct assumption_lister *lister, struct uses uses)
{
    struct planner *planner = lister->planner;
    const struct task_plan *task = lister->task;
    const struct constant *wide = task_doubtful_constant(planner, task, CONSTANT_CHARACTERS);
    if (wide && task->dialect.charset->utf8 && !task->join) {
        add(lister, ASSUMES_UTF8, whole_record(lister, wide->place), false);
        if (seeks_wide_constant(uses))
            add(lister, ASSUMES_COMPOSED, whole_record(lister, wide->place), false);
    }
    if (plan_has_encoding(planner->plan) && !task->join)
        add(lister, ASSUMES_NO_UTF8, whole_record(lister, (struct place){ NULL }), !wide);
    else if (task->read.text && !plan_has_encoding(planner->plan) && !unicode_use(uses))
        add_trial(lister, ASSUMES_EVEN_COLUMNS, rival_counting_characters(planner, task));
}

/* Whether the data's code page needs checking.  An ASCII page that --charset names is believed, but a page
 * that one DD names says little about another DD's file. */
static bool doubts_page(const struct setup *setup, struct declarations stated)
{
    return setup->options->charset ? !stated.page && setup->charset.ebcdic
           : setup->charset_name   ? !stated.page_or_own
                                   : !stated.page;
}

/* The keys of a join are compared as bytes, so they would match nothing in a file of another page. */
static void list_join_keys(struct assumption_lister *lister, struct uses uses)
{
    const struct task_plan *sides = lister->planner->plan->task.join->tasks;
    struct declarations other = { .page = true };
    read_declarations(&sides[lister->task == sides], &other);
    for (const struct use *use = uses.list.items; other.page && use < LIST_END(uses.list); use++)
        if (use->kind == USE_KEY)
            add_sources(lister, ASSUMES_OWN_PAGE, use, NULL);
}

static bool plan_task_assumptions(struct planner *planner, struct task_plan *task)
{
    const struct setup *setup = planner->setup;
    const struct uses uses = uses_find(planner, task);
    struct declarations stated = { .page = true, .framing = true, .page_or_own = true };
    struct assumption_lister lister = { planner, task };
    if (!doubt_constants(planner, task, uses) || !doubt_encodings(planner, task, uses) ||
        !doubt_collation(planner, task, uses))
        return false;
    if (collator_version(task->dialect.collator))
        log_message(planner->log, SST204I, "UNICODE FIELDS COLLATE BY %s",
                    collator_version(task->dialect.collator));
    read_declarations(task, &stated);
    task->assumptions = (struct assumptions){ .dialect = &task->dialect,
                                              .format = task->read,
                                              .filter = task->filter,
                                              .stopaft = task->stopaft ? task->stopaft : UINT64_MAX,
                                              .is_joined = task->join != NULL };
    if (doubts_page(setup, stated) && !task->read.text) {
        list_page(&lister, uses);
        if (task != &planner->plan->task)
            list_join_keys(&lister, uses);
    }
    for (size_t file = 0; task->join && lister.page_fields > 0 && file < JOIN_FILES; file++) {
        struct assumption_lister side = { planner, &task->join->tasks[file] };
        struct declarations own = { .page = true, .page_or_own = true };
        read_declarations(side.task, &own);
        if (doubts_page(setup, own) && !side.task->read.text)
            add(&side, ASSUMES_OWN_PAGE, whole_record(&side, task->assumptions.list.items[0].field.place),
                false);
    }
    list_fields(&lister, uses, stated);
    if (stated.plain_text && !setup->charset_name)
        list_text(&lister, uses);
    add_trial(&lister, ASSUMES_HEX_BYTES, rival_translating_hex(planner, task));
    return true;
}

bool plan_assumptions(struct planner *planner)
{
    struct task_plan *task = &planner->plan->task;
    for (size_t file = 0; task->join && file < JOIN_FILES; file++)
        if (!plan_task_assumptions(planner, &task->join->tasks[file]))
            return false;
    return doubt_ddnames(planner) && plan_task_assumptions(planner, task);
}

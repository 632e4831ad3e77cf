/* uses.c - walks the statements in the order in which records meet them. */
#include "config.h"

#include "plan/uses.h"

struct walk {
    struct arena *arena;
    struct uses uses;
    const struct view *view;
    bool after_filter;
};

static struct use *note(struct walk *walk, enum use_kind kind, struct field field)
{
    struct use *use = LIST_ADD(walk->arena, walk->uses.list);
    *use = (struct use){ .kind = field.parsed ? USE_MIXING : kind,
                         .field = field,
                         .view = walk->view,
                         .after_filter = walk->after_filter };
    return use;
}

static void note_mixing(struct walk *walk, struct place place)
{
    note(walk, USE_MIXING, (struct field){ .place = place });
}

static void note_value(struct walk *walk, const struct field *field)
{
    if (field->length > 0)
        note(walk, field->format && field->format->codec ? USE_NUMBER : USE_CHARACTERS, *field);
}

static void walk_cond(struct walk *walk, const struct cond *cond)
{
    for (size_t i = 0; cond && i < cond->terms.count; i++)
        walk_cond(walk, cond->terms.items[i]);
    if (!cond || !cond->field.format || cond->kind == COND_INPUT)
        return;
    const bool is_text = cond->constant.kind == CONSTANT_CHARACTERS || cond->kind == COND_SET ||
                         cond->field.format->family == FAMILY_ASCII_ORDER;
    const bool is_number =
        cond->constant.kind == CONSTANT_DECIMAL || !format_sorts_as_bytes(cond->field.format);
    const enum use_kind kind = is_text ? USE_CHARACTERS : is_number ? USE_NUMBER : USE_BYTES;
    struct use *use = note(walk, kind, cond->field);
    use->test = cond;
    if (cond->constant.kind == CONSTANT_CHARACTERS)
        use->sought = cond->constant.bytes;
    if (cond->kind == COND_FIELD)
        note(walk, kind, cond->other)->test = cond;
    if (cond->kind == COND_FIELD && cond->field.length != cond->other.length && !cond->field.format->codec)
        note_mixing(walk, cond->place);
}

/* X'40', X'00' and their like may be meant for any data. */
static bool is_text_constant(struct span constant, const struct charset *charset)
{
    for (size_t i = 0; i < constant.length; i++) {
        const uint8_t c = charset->to_latin1[constant.data[i]];
        if (c >= ' ' && c <= '~' && c != '@')
            return true;
    }
    return false;
}

static void walk_items(struct walk *walk, struct items items, const struct charset *charset)
{
    for (const struct item *item = items.items; item < LIST_END(items); item++) {
        const struct translation *translation = item->translation;
        if (item->function ? !item->function->writes_binary : is_text_constant(item->constant, charset))
            note_mixing(walk, item->place);
        for (size_t i = 0; item->function && i < item->function->reads.count; i++)
            note_value(walk, &item->function->reads.items[i]);
        if (translation && translation->recodes)
            note(walk, USE_TRANSLATION, item->field)->translation = translation;
        else if (translation && translation->grows > 1)
            note_mixing(walk, item->place);
        else if (item->kind == ITEM_FIELD)
            note(walk,
                 translation && (translation->table || translation->shrinks > 1) ? USE_CHARACTERS : USE_BYTES,
                 item->field);
    }
}

static void look_through(struct walk *walk, const struct program *program, const struct view *before)
{
    walk->view = arena_copy(walk->arena, &(struct view){ program, before }, sizeof(struct view));
}

/* Notes what CLAUSE writes besides its fields: blanks in the gaps, and packed or binary numbers. */
static void note_written(struct walk *walk, const struct clause *clause)
{
    size_t end = 0;
    for (const struct item *item = clause->items.items; item < LIST_END(clause->items); item++) {
        const size_t offset = item_offset(item, end);
        if (clause->action == ACTION_BUILD && item->column > end + 1)
            note_mixing(walk, item->place);
        end = item->kind == ITEM_NEW_LINE ? 0 : offset + item_width(item);
        if (item->function && item->function->writes_binary)
            note(walk, USE_WRITING, (struct field){ offset, end - offset, .place = item->place });
    }
}

/* A clause sees what the WHEN=INIT clauses before it have made. */
static void walk_reformat(struct walk *walk, const struct reformat *reformat, const struct program *program)
{
    const struct view *before = walk->view;
    if (!reformat || !program)
        return;
    if (program->in_place
            ? program->in.variable && !program->refuses_short
            : program->out.lrecl != program->in.lrecl || reformat->ifthen || program->in.variable)
        note_mixing(walk, reformat->place); /* blanks pad its records */
    for (size_t i = 0; i < reformat->clauses.count; i++) {
        const struct clause *clause = &reformat->clauses.items[i];
        walk_cond(walk, clause->cond);
        walk_cond(walk, clause->end);
        for (size_t j = 0; clause->findrep && j < clause->findrep->replacements.count; j++) {
            const struct span in = clause->findrep->replacements.items[j].in;
            note(walk, is_text_constant(in, program->dialect->charset) ? USE_MIXING : USE_BYTES,
                 (struct field){ .place = clause->findrep->place })
                ->sought = in;
        }
        walk_items(walk, clause->items, program->dialect->charset);
        if (clause->when != WHEN_INIT && clause->when != WHEN_GROUP)
            continue;
        struct program *head = arena_copy(walk->arena, program, sizeof *program);
        head->count = i + 1;
        look_through(walk, head, before);
    }
    look_through(walk, program, before);
    for (const struct clause *clause = reformat->clauses.items; clause < LIST_END(reformat->clauses);
         clause++)
        if (clause + 1 == LIST_END(reformat->clauses) || (clause->when > WHEN_GROUP && !clause->hit_next))
            note_written(walk, clause);
}

struct banners outfil_banners(struct arena *arena, const struct outfil *outfil)
{
    const struct sections *sections = outfil->settings[OUTFIL_SECTIONS].value;
    const struct iftrail *iftrail = outfil->settings[OUTFIL_IFTRAIL].value;
    struct banners all = { NULL, 0 }, given = all;
    for (size_t slot = OUTFIL_HEADER1; slot <= OUTFIL_TRAILER1; slot++)
        *LIST_ADD(arena, all) = outfil->settings[slot].value;
    *LIST_ADD(arena, all) = iftrail ? iftrail->update : NULL;
    for (size_t i = 0; sections && i < sections->count; i++) {
        *LIST_ADD(arena, all) = sections->items[i].header;
        *LIST_ADD(arena, all) = sections->items[i].trailer;
    }
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i])
            *LIST_ADD(arena, given) = all.items[i];
    return given;
}

static void walk_group(struct walk *walk, const struct group_plan *group, const struct charset *charset)
{
    const struct outfil *outfil = group->outfil;
    const struct iftrail *iftrail = outfil->settings[OUTFIL_IFTRAIL].value;
    const struct banners banners = outfil_banners(walk->arena, outfil);
    walk_cond(walk, outfil->inclusion.cond);
    walk_cond(walk, iftrail ? iftrail->cond : NULL);
    for (size_t i = 0; i < banners.count; i++) {
        walk_items(walk, banners.items[i]->items, charset);
        for (size_t j = 0; j < banners.items[i]->statistics.count; j++)
            note_value(walk, &banners.items[i]->statistics.items[j].field);
    }
    if (is_text_constant(setting_string(&outfil->settings[OUTFIL_VLTRIM]), charset) ||
        is_text_constant(setting_string(&outfil->settings[OUTFIL_VLTRAIL]), charset))
        note_mixing(walk, outfil->place);
    walk_reformat(walk, outfil->reformat, group->program);
    for (const struct framer *output = group->outputs.items; output < LIST_END(group->outputs); output++) {
        const struct record_format *format = &output->dataset->format;
        if (group->report || output->conversion || output->dataset->filedata == FILEDATA_TEXT ||
            (!format->variable && format->lrecl > group->out.lrecl))
            note_mixing(walk, outfil->place);
    }
}

bool caller_remakes(const struct planner *planner)
{
    const struct plan *plan = planner->plan;
    return planner->request->made &&
           (planner->request->recfm.text[0] || plan->groups.count == 0 ||
            (plan->outrec ? plan->outrec->in : plan->groups.items[0].in).lrecl != plan->task.made.lrecl);
}

struct outside_fields task_outside_fields(const struct planner *planner, const struct task_plan *task)
{
    const struct join_plan *join = planner->plan->task.join;
    struct outside_fields fields = { NULL, 0 };
    if (task == &planner->plan->task)
        return planner->request->fields;
    const struct joined_field *joined = join->statements->fields.items,
                              *end = LIST_END(join->statements->fields);
    for (; joined < end; joined++)
        if (joined->file == (size_t)(task - join->tasks))
            *LIST_ADD(planner->arena, fields) = (struct outside_field){ joined->field, joined + 1 < end };
    return fields;
}

static void walk_outputs(struct walk *walk, const struct planner *planner)
{
    const struct plan *plan = planner->plan;
    const struct view *made = walk->view;
    walk_reformat(walk, plan->task.deck.outrec, plan->outrec);
    const struct view *offered = walk->view;
    if (plan->task.exits[EXIT_E35].name) /* which may make anything of the records */
        return;
    walk->uses.written = NEW_ARRAY(walk->arena, const struct view *, plan->groups.count);
    for (size_t i = 0; i < plan->groups.count; i++) {
        walk->view = plan->groups.items[i].takes_discards ? made : offered;
        walk_group(walk, &plan->groups.items[i], plan->task.dialect.charset);
        walk->uses.written[i] = walk->view;
    }
}

/* Whether the join adds characters of its own: the indicator, or the fill of a missing record. */
static bool join_adds_characters(const struct join_plan *join)
{
    const struct join_statements *statements = join->statements;
    bool adds = (statements->keeps_unpaired[0] || statements->keeps_unpaired[1]) &&
                is_text_constant((struct span){ &join->fill, 1 }, join->tasks[0].dialect.charset);
    for (size_t i = 0; i < statements->fields.count; i++)
        adds |= statements->fields.items[i].file == JOIN_FILES;
    return adds && !join->whole;
}

struct uses uses_find(const struct planner *planner, const struct task_plan *task)
{
    const struct join_plan *join = planner->plan->task.join;
    const struct key_fields keys = task->keys;
    const struct outside_fields outside = task_outside_fields(planner, task);
    struct walk walk = { planner->arena };
    for (size_t i = 0; i < task->totals.count; i++)
        note_value(&walk, &task->totals.items[i].field);
    walk_cond(&walk, task->deck.inclusion.cond);
    walk.after_filter = true;
    walk_reformat(&walk, task->deck.inrec, task->inrec);
    for (size_t i = 0; i < keys.count; i++)
        note(&walk, USE_KEY, keys.items[i].field)->key = &keys.items[i];
    for (size_t i = 0; task->sum.summary && i < task->sum.summary->fields.count; i++)
        note_value(&walk, &task->sum.summary->fields.items[i].field);
    for (size_t i = 0; i < outside.count; i++) {
        const struct field *field = &outside.items[i].field;
        note(&walk,
             task == &planner->plan->task && field->format && !format_sorts_as_bytes(field->format)
                 ? USE_NUMBER
                 : USE_BYTES,
             *field);
    }
    if (task != &planner->plan->task) {
        if (join_adds_characters(join))
            note_mixing(&walk, (struct place){ NULL });
    } else if (!caller_remakes(planner)) {
        walk_outputs(&walk, planner);
    } else if (planner->request->recfm.text[0]) {
        note_mixing(&walk, (struct place){ NULL });
    }
    return walk.uses;
}

size_t view_source(const struct view *view, size_t offset)
{
    for (; view && offset != NO_SOURCE; view = view->before)
        offset = program_source(view->program, offset);
    return offset;
}

bool use_is_binary(const struct use *use)
{
    const struct format *format = use->field.format;
    if (use->kind == USE_WRITING || !format || use->field.parsed)
        return use->kind == USE_WRITING;
    if (use->test && use->test->kind == COND_NUMERIC) /* which only asks whether it is */
        return false;
    if (format->family == FAMILY_BINARY)
        return use->kind == USE_NUMBER && use->field.length > 1;
    return format->stamp || format->date.storage > DATE_ZONED || format->family == FAMILY_PD0 ||
           (format->codec && format->codec->writes_binary);
}

bool use_orders(const struct use *use)
{
    const struct cond *test = use->test;
    if (!test)
        return use->key != NULL;
    return (test->kind == COND_FIELD ||
            (test->kind == COND_CONSTANT && test->constant.kind == CONSTANT_HEX)) &&
           test->outcomes != OUTCOME_EQUAL && test->outcomes != OUTCOME_UNEQUAL;
}

bool use_collates_text(const struct use *use, const struct dialect *dialect)
{
    return use_orders(use) && !use->field.parsed && dialect->collate_ebcdic &&
           ((use->key && use->key->is_text) ||
            (use->field.format->family == FAMILY_CHARACTER && !dialect->chalt));
}

const struct use *unicode_use(struct uses uses)
{
    for (const struct use *use = uses.list.items; use < LIST_END(uses.list); use++)
        if (use->kind != USE_BYTES && use->field.format && use->field.format->code_unit)
            return use;
    return NULL;
}

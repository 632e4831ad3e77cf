/* rival.c - plans a trial (operator/trial.h) of a task against a rival reading of its cards and data.  Where
 * constants are in doubt, the cards are read and compiled a second time.  Elsewhere the rival runs the task's
 * own filters and programs, on its own version of each record. */
#include "config.h"

#include "cards/hex.h"
#include "plan/parts.h"

struct rival {
    struct planner *planner;
    const struct task_plan *task;
    enum constant_kind doubted;
    struct trial *trial;
    const struct deck *deck, *main_deck; /* as the rival reads them */
    struct scope scope;                  /* of its records, after the steps so far */
    const struct view *history;          /* from the first program that has a state on; or NULL */
    bool recompiles, reformatted;
};

static const struct constant *find_doubtful(const struct deck *deck, enum constant_kind kind,
                                            const struct place *statement)
{
    for (const struct doubtful_constant *found = deck->doubtful.items; found < LIST_END(deck->doubtful);
         found++)
        if (found->constant.kind == kind && (!statement || found->statement.card == statement->card))
            return &found->constant;
    return NULL;
}

const struct constant *task_doubtful_constant(const struct planner *planner, const struct task_plan *task,
                                              enum constant_kind kind)
{
    const struct constant *own = find_doubtful(&task->deck, kind, NULL);
    return own ? own : find_doubtful(&planner->plan->task.deck, kind, NULL);
}

/* Adds a step that blames PLACE, or the hex constant itself if that is what is in doubt. */
static struct trial_step *add_step(struct rival *rival, enum trial_step_kind kind, struct place place)
{
    const struct statement *altseq = rival->task->deck.statements[STATEMENT_ALTSEQ];
    const struct constant *hex = find_doubtful(&rival->task->deck, CONSTANT_HEX, &place);
    struct trial_step *step = LIST_ADD(rival->scope.arena, rival->trial->steps);
    if (!hex && !altseq)
        hex = task_doubtful_constant(rival->planner, rival->task, CONSTANT_HEX);
    if (rival->doubted == CONSTANT_HEX)
        place = hex ? hex->place : altseq ? altseq->place : place;
    *step = (struct trial_step){ kind, .place = place };
    return step;
}

static bool strings_differ(struct span a, struct span b)
{
    return a.length != b.length || (a.length > 0 && memcmp(a.data, b.data, a.length) != 0);
}

static bool is_made(const struct view *view, const struct field *field)
{
    for (size_t offset = field->offset; view && offset < field_end(field); offset++)
        if (view_source(view, offset) == NO_SOURCE)
            return true;
    return false;
}

/* Whether COND may test a sequence number or what PUSH wrote.  A trial cannot tell its verdict. */
static bool tests_history(const struct view *history, const struct cond *cond)
{
    bool tests = cond && (is_made(history, &cond->field) || is_made(history, &cond->other));
    for (size_t i = 0; cond && i < cond->terms.count; i++)
        tests |= tests_history(history, cond->terms.items[i]);
    return tests;
}

static bool constants_differ(const struct view *history, const struct cond *ours, const struct cond *theirs)
{
    bool differ = ours && is_made(history, &ours->field) &&
                  strings_differ(ours->constant.bytes, theirs->constant.bytes);
    for (size_t i = 0; ours && i < ours->terms.count; i++)
        differ |= constants_differ(history, ours->terms.items[i], theirs->terms.items[i]);
    return differ;
}

static void add_filter(struct rival *rival, enum trial_step_kind kind, const struct filter *ours,
                       struct inclusion theirs, struct place place)
{
    struct scope scope = rival->scope;
    if (!ours)
        return;
    scope.format.lrecl = MAX_RECORD_LENGTH;
    const struct filter *filter =
        rival->recompiles ? filter_compile(&scope, theirs.cond, theirs.omits) : ours;
    struct trial_step *step = add_step(rival, filter ? kind : TRIAL_DIFFERS, place);
    step->filters[SIDE_OURS] = ours;
    step->filters[SIDE_RIVAL] = filter;
}

static void add_field(struct rival *rival, enum trial_step_kind kind, struct field field)
{
    const bool starts_in_place = field.offset <= (rival->scope.format.variable ? RDW_LENGTH : 0);
    if (!field.parsed &&
        (rival->reformatted || (rival->trial->alphabet && !(kind == TRIAL_ORDER && starts_in_place))))
        add_step(rival, kind, field.place)->field = field;
}

/* A trial sees one record at a time, so WHEN=GROUP never takes effect in it.  This compares the clause's key,
 * END and what PUSH reads or writes instead. */
static void add_group_clause(struct rival *rival, const struct clause *ours, const struct clause *theirs)
{
    struct scope scope = rival->scope;
    size_t end = 0;
    scope.format.lrecl = MAX_RECORD_LENGTH;
    if (ours->key.length > 0)
        add_field(rival, TRIAL_VALUE, ours->key);
    if (ours->end)
        add_filter(rival, TRIAL_TEST, filter_compile(&scope, ours->end, false),
                   (struct inclusion){ theirs->end }, ours->place);
    for (const struct item *item = ours->items.items; item < LIST_END(ours->items); item++) {
        end = item_offset(item, end) + item_width(item);
        if (rival->trial->alphabet)
            add_field(rival, TRIAL_COLUMNS, (struct field){ 0, end, .place = item->place });
        else if (item->field.length > 0)
            add_field(rival, TRIAL_VALUE, item->field);
    }
}

static const struct view *add_history(const struct rival *rival, const struct program *program)
{
    const struct view view = { program, rival->history };
    return rival->history || program->state_size > 0 ? arena_copy(rival->scope.arena, &view, sizeof view)
                                                     : NULL;
}

/* What is left of COND if its tests of history pass; NULL if it then holds for any record. */
static struct cond *without_history(struct arena *arena, const struct view *history, const struct cond *cond)
{
    if (!tests_history(history, cond))
        return arena_copy(arena, cond, sizeof *cond);
    struct cond *rest = arena_copy(arena, &(struct cond){ cond->kind }, sizeof *rest);
    for (size_t i = 0; i < cond->terms.count; i++) {
        struct cond *term = without_history(arena, history, cond->terms.items[i]);
        if (term)
            *LIST_ADD(arena, rest->terms) = term;
        else if (cond->kind == COND_OR)
            return NULL;
    }
    return rest->terms.count > 0 ? rest : NULL;
}

/* A trial cannot tell which records pass a clause that tests SEQNUM or a PUSH.  So STEP, which is the latest,
 * gets a detour for each such clause, in which that one passes, and another in which none does. */
static void add_detours(struct rival *rival, struct trial_step step,
                        const struct reformat *const stated[SIDES])
{
    struct arena *arena = rival->scope.arena;
    struct program head = *step.programs[SIDE_OURS];
    const size_t count = head.count, index = rival->trial->steps.count - 1;
    const struct clause *ours = stated[SIDE_OURS]->clauses.items;
    for (head.count = 0; head.count < count && ours[head.count].when <= WHEN_GROUP;)
        head.count++;
    const struct view *history = add_history(rival, &head);
    bool *unsure = NEW_ARRAY(arena, bool, count), any = false;
    for (size_t i = head.count; i < count; i++)
        any |= unsure[i] = tests_history(history, ours[i].cond);
    for (size_t i = 0; any && i <= count; i++) {
        struct trial_detour detour = { index };
        if (i < count && !unsure[i])
            continue;
        if (i < count && rival->doubted == CONSTANT_HEX &&
            constants_differ(history, ours[i].cond, stated[SIDE_RIVAL]->clauses.items[i].cond))
            add_step(rival, TRIAL_DIFFERS, stated[SIDE_OURS]->place);
        for (enum side side = SIDE_OURS; side < SIDES; side++)
            detour.programs[side] = program_without(
                &rival->scope, step.programs[side], unsure, i,
                i < count ? without_history(arena, history, stated[side]->clauses.items[i].cond) : NULL);
        if (detour.programs[SIDE_OURS] && detour.programs[SIDE_RIVAL])
            *LIST_ADD(arena, rival->trial->detours) = detour;
    }
}

/* Each record of a trial may open a group.  So STEP also gets a detour for a record that comes after the
 * group's end, and keeps the bytes that PUSH would cover. */
static void add_ungrouped_detour(struct rival *rival, struct trial_step step, const struct reformat *stated)
{
    struct trial_detour detour = { rival->trial->steps.count - 1 };
    bool *ends = NEW_ARRAY(rival->scope.arena, bool, stated->clauses.count), any = false;
    for (size_t i = 0; i < stated->clauses.count; i++)
        any |= ends[i] = stated->clauses.items[i].key.length > 0 &&
                         (stated->clauses.items[i].records > 0 || stated->clauses.items[i].end);
    for (enum side side = SIDE_OURS; any && side < SIDES; side++)
        detour.programs[side] = program_without(&rival->scope, step.programs[side], ends, SIZE_MAX, NULL);
    if (any)
        *LIST_ADD(rival->scope.arena, rival->trial->detours) = detour;
}

static void add_program(struct rival *rival, const struct program *ours, const struct reformat *stated,
                        const struct reformat *theirs, struct place place)
{
    struct scope scope = rival->scope;
    if (!ours || !stated)
        return;
    for (size_t i = 0; i < stated->clauses.count; i++)
        if (stated->clauses.items[i].when == WHEN_GROUP)
            add_group_clause(rival, &stated->clauses.items[i], &theirs->clauses.items[i]);
    scope.short_rule = ours->refuses_short ? SHORT_FAILS : SHORT_IS_PADDED;
    scope.pad = ours->pad;
    const struct program *program =
        rival->recompiles ? program_compile(&scope, theirs, ours->in.variable && !ours->out.variable) : ours;
    struct trial_step *step = add_step(rival, program ? TRIAL_PROGRAM : TRIAL_DIFFERS, place);
    step->programs[SIDE_OURS] = ours;
    step->programs[SIDE_RIVAL] = program;
    if (program)
        add_ungrouped_detour(rival, *step, stated);
    if (program && (rival->trial->alphabet || find_doubtful(&rival->task->deck, CONSTANT_HEX, &place)))
        add_detours(rival, *step, (const struct reformat *[]){ stated, theirs });
    rival->history = add_history(rival, ours);
    rival->scope.format = (program ? program : ours)->out;
    rival->reformatted = true;
}

static void add_keys(struct rival *rival)
{
    const struct task_plan *task = rival->task;
    const bool only_orders = task == &rival->planner->plan->task && !task->sum.summary;
    for (const struct key_field *key = task->keys.items; key < LIST_END(task->keys); key++) {
        const struct format *format = key->field.format;
        const uint8_t *ours = format_collation(format, &task->dialect),
                      *theirs = format_collation(format, rival->scope.dialect);
        const bool reranks = rival->trial->alphabet ? ours == task->dialect.charset->ebcdic_ranks
                                                    : ours && memcmp(ours, theirs, 256) != 0;
        if (!reranks || !format_sorts_as_bytes(format)) {
            add_field(rival, only_orders && format_sorts_as_bytes(format) ? TRIAL_ORDER : TRIAL_VALUE,
                      key->field);
            continue;
        }
        struct trial_step *step = add_step(rival, TRIAL_VALUE, key->field.place);
        step->field = key->field;
        step->ranks[SIDE_OURS] = ours;
        step->ranks[SIDE_RIVAL] = theirs;
    }
}

/* A wider constant matters only to a later item that has a column. */
static void add_banner(struct rival *rival, const struct banner *ours, const struct banner *theirs)
{
    bool shifted = false;
    for (size_t i = 0; i < ours->items.count; i++) {
        const struct item *item = &ours->items.items[i], *other = &theirs->items.items[i];
        const bool differs =
            strings_differ(item->constant, other->constant) || item_width(item) != item_width(other);
        if (rival->trial->alphabet ? shifted && item->column : differs)
            add_step(rival, TRIAL_DIFFERS, item->place);
        shifted = item->kind != ITEM_NEW_LINE && (shifted || differs);
        if (item->kind == ITEM_FIELD)
            add_field(rival, i + 1 < ours->items.count ? TRIAL_COLUMNS : TRIAL_VALUE, item->field);
    }
    for (size_t i = 0; i < ours->statistics.count; i++)
        if (ours->statistics.items[i].field.length > 0)
            add_field(rival, TRIAL_VALUE, ours->statistics.items[i].field);
}

static void add_report(struct rival *rival, const struct group_plan *group, const struct outfil *theirs)
{
    static const enum outfil_slot strings[] = { OUTFIL_VLFILL, OUTFIL_VLTRIM, OUTFIL_VLTRAIL };
    const struct outfil *ours = group->outfil;
    const struct sections *sections = ours->settings[OUTFIL_SECTIONS].value;
    const struct iftrail *iftrail = theirs->settings[OUTFIL_IFTRAIL].value;
    const struct banners own = outfil_banners(rival->scope.arena, ours),
                         other = outfil_banners(rival->scope.arena, theirs);
    if (iftrail)
        add_filter(rival, TRIAL_TEST, group->iftrail->filter, (struct inclusion){ iftrail->cond },
                   ours->place);
    for (size_t i = 0; i < own.count; i++)
        add_banner(rival, own.items[i], other.items[i]);
    for (size_t i = 0; sections && i < sections->count; i++)
        add_field(rival, TRIAL_VALUE, sections->items[i].field);
    for (size_t i = 0; !rival->trial->alphabet && i < COUNT_OF(strings); i++)
        if (strings_differ(setting_string(&ours->settings[strings[i]]),
                           setting_string(&theirs->settings[strings[i]])))
            add_step(rival, TRIAL_DIFFERS, ours->place);
}

/* STARTREC and ENDREC can be followed only where records keep their numbers. */
static void add_group(struct rival rival, const struct group_plan *group)
{
    const struct task_plan *task = rival.task;
    const struct outfil *ours = group->outfil, *theirs = ours;
    const struct setting *settings = ours->settings;
    for (size_t i = 0; i < task->deck.outfils.count; i++)
        theirs = task->deck.outfils.items[i] == ours ? rival.deck->outfils.items[i] : theirs;
    const bool in_order =
        task->technique == TECHNIQUE_COPY && !task->filter && !rival.planner->request->from_program;
    const bool unsure = tests_history(rival.history, ours->inclusion.cond);
    struct trial_step *start = add_step(&rival, TRIAL_GROUP, ours->place);
    start->first = in_order ? settings[OUTFIL_STARTREC].number : 0;
    start->last = in_order && given(&settings[OUTFIL_ENDREC]) ? settings[OUTFIL_ENDREC].number : UINT64_MAX;
    start->saves = ours->saves;
    start->is_sure = group->is_outfil && !ours->saves && !unsure &&
                     (in_order || !given(&settings[OUTFIL_STARTREC])) &&
                     (in_order || !given(&settings[OUTFIL_ENDREC])) && !given(&settings[OUTFIL_SAMPLE]) &&
                     !given(&settings[OUTFIL_ACCEPT]);
    if (rival.doubted == CONSTANT_HEX &&
        constants_differ(rival.history, ours->inclusion.cond, theirs->inclusion.cond))
        add_step(&rival, TRIAL_DIFFERS, ours->place);
    add_filter(&rival, unsure ? TRIAL_TEST : TRIAL_FILTER, group->filter, theirs->inclusion, ours->place);
    add_report(&rival, group, theirs);
    if (given(&settings[OUTFIL_NODETAIL]))
        return;
    add_program(&rival, group->program, ours->reformat, theirs->reformat, ours->place);
    if (rival.reformatted)
        add_step(&rival, TRIAL_OUTPUT, ours->place);
    for (const struct framer *output = group->outputs.items; output < LIST_END(group->outputs); output++)
        if (output->dataset->format.lrecl < group->out.lrecl && !output->dataset->format.variable)
            add_field(&rival, TRIAL_VALUE, (struct field){ 0, output->dataset->format.lrecl });
}

static struct place place_of(const struct rival *rival, enum statement_kind kind)
{
    const struct statement *statement = rival->task->deck.statements[kind];
    return statement ? statement->place : (struct place){ NULL };
}

static void add_outputs(struct rival *rival)
{
    const struct plan *plan = rival->planner->plan;
    add_program(rival, plan->outrec, rival->task->deck.outrec, rival->deck->outrec,
                place_of(rival, STATEMENT_OUTREC));
    if (plan->task.exits[EXIT_E35].name) {
        if (rival->reformatted)
            add_step(rival, TRIAL_OUTPUT, (struct place){ NULL });
        return;
    }
    for (int saves = 0; saves <= 1; saves++)
        for (const struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++)
            if (group->outfil->saves == saves)
                add_group(*rival, group);
}

static void add_task(struct rival *rival)
{
    const struct task_plan *task = rival->task, *main = &rival->planner->plan->task;
    const struct outside_fields outside = task_outside_fields(rival->planner, task);
    const struct joinkeys *joinkeys =
        task == main ? NULL : rival->main_deck->join.files[task - main->join->tasks];
    const bool inherits = joinkeys && !task->deck.statements[STATEMENT_INCLUDE];
    if (task->join && strings_differ(task->deck.join.fill, rival->deck->join.fill) &&
        (task->deck.join.keeps_unpaired[0] || task->deck.join.keeps_unpaired[1]))
        add_step(rival, TRIAL_DIFFERS, place_of(rival, STATEMENT_REFORMAT));
    for (size_t i = 0; i < task->totals.count; i++)
        add_field(rival, TRIAL_VALUE, task->totals.items[i].field);
    add_filter(rival, TRIAL_FILTER, task->filter, inherits ? joinkeys->inclusion : rival->deck->inclusion,
               inherits ? joinkeys->place : place_of(rival, STATEMENT_INCLUDE));
    add_program(rival, task->inrec, task->deck.inrec, rival->deck->inrec, place_of(rival, STATEMENT_INREC));
    add_keys(rival);
    for (size_t i = 0; task->sum.summary && i < task->sum.summary->fields.count; i++)
        add_field(rival, TRIAL_VALUE, task->sum.summary->fields.items[i].field);
    for (size_t i = 0; i < outside.count; i++)
        add_field(rival, outside.items[i].has_columns ? TRIAL_COLUMNS : TRIAL_VALUE, outside.items[i].field);
    if (task == main && !caller_remakes(rival->planner))
        add_outputs(rival);
    else if (rival->reformatted && (task == main ? outside.count == 0 : main->join->whole))
        add_step(rival, TRIAL_OUTPUT, (struct place){ NULL });
}

/* Cards that the rival cannot read are taken as they stand, and so are statements that a caller implied. */
static const struct deck *reread(const struct deck *deck, const struct reading *reading)
{
    struct deck *other = NEW(reading->arena, struct deck);
    struct log unused = { reading->arena };
    for (size_t i = 0; i < deck->sources.count; i++)
        if (!deck_read(other, reading, &deck->sources.items[i].source, deck->sources.items[i].role, &unused))
            return deck;
    if (!other->inclusion.cond)
        other->inclusion = deck->inclusion;
    for (size_t i = other->outfils.count; i < deck->outfils.count; i++)
        *LIST_ADD(reading->arena, other->outfils) = deck->outfils.items[i];
    return other;
}

static const struct trial *plan_trial(struct rival rival, struct reading reading,
                                      const struct dialect *dialect)
{
    const struct task_plan *task = rival.task, *main = &rival.planner->plan->task;
    struct diag unused;
    reading.arena = rival.planner->arena;
    rival.trial = NEW(reading.arena, struct trial);
    *rival.trial = (struct trial){ .format = task->read, .alphabet = reading.narrows };
    rival.deck = rival.recompiles ? reread(&task->deck, &reading) : &task->deck;
    rival.main_deck = task == main       ? rival.deck
                      : rival.recompiles ? reread(&main->deck, &reading)
                                         : &main->deck;
    rival.scope = planner_scope(rival.planner, task, "");
    rival.scope.dialect = dialect;
    rival.scope.diag = &unused;
    rival.scope.format = task->read;
    add_task(&rival);

    struct trial *trial = rival.trial;
    bool all = !trial->alphabet;
    for (const struct trial_step *step = trial->steps.items; step < LIST_END(trial->steps); step++) {
        const bool is_field =
            step->kind >= TRIAL_ORDER && step->kind <= TRIAL_COLUMNS && step->field.length > 0;
        if (step->kind != TRIAL_GROUP)
            trial->reach = size_max(trial->reach, is_field ? field_end(&step->field) : MAX_RECORD_LENGTH);
        all |= step->kind == TRIAL_DIFFERS || (step->kind == TRIAL_PROGRAM && rival.recompiles &&
                                               find_doubtful(&task->deck, CONSTANT_CHARACTERS, &step->place));
    }
    if (trial->reach == 0)
        return NULL;
    trial->reach = all ? 0 : trial->reach;
    return trial;
}

const struct trial *rival_counting_characters(struct planner *planner, const struct task_plan *task)
{
    struct reading reading = planner->setup->reading;
    struct alphabet *alphabet = NEW(planner->arena, struct alphabet);
    const struct deck *decks[] = { &task->deck, &planner->plan->task.deck };
    for (size_t i = 0; i < COUNT_OF(decks); i++)
        for (const struct doubtful_constant *found = decks[i]->doubtful.items;
             found < LIST_END(decks[i]->doubtful); found++)
            if (found->constant.kind == CONSTANT_CHARACTERS && reading.charset->utf8)
                alphabet_add(alphabet, planner->arena, found->constant.bytes);
    alphabet->keeps_latin1 = task->dialect.collate_ebcdic;
    reading.narrows = alphabet;
    return plan_trial(
        (struct rival){ planner, task, CONSTANT_CHARACTERS, .recompiles = alphabet->codes.count > 0 },
        reading, &task->dialect);
}

const struct trial *rival_translating_hex(struct planner *planner, const struct task_plan *task)
{
    struct reading reading = planner->setup->reading;
    const bool has_altseq = altseq_is_ebcdic(task->deck.altseq, reading.charset);
    if (reading.hex_constants != HEX_CONSTANTS_UNSTATED ||
        !(has_altseq || task_doubtful_constant(planner, task, CONSTANT_HEX)))
        return NULL;
    struct dialect *dialect = arena_copy(planner->arena, &task->dialect, sizeof *dialect);
    dialect->hex_constants = has_altseq ? HEX_CONSTANTS_EBCDIC : HEX_CONSTANTS_BYTES;
    dialect->flags = NEW(planner->arena, struct runtime_flags);
    dialect_finish(dialect);
    reading.hex_constants = HEX_CONSTANTS_EBCDIC;
    return plan_trial((struct rival){ planner, task, CONSTANT_HEX, .recompiles = true }, reading, dialect);
}

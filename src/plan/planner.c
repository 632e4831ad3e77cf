/* planner.c - reads a step's statements in order of precedence, and decides what kind of step it is. */
#include "config.h"

#include <fnmatch.h>

#include "plan/parts.h"
#include "plan/sources.h"

#define MERGE_INPUTS 100

bool planner_note(struct planner *planner)
{
    if (diag_failed(&planner->diag))
        log_diag(planner->log, &planner->diag);
    planner->diag.message = NO_MESSAGE;
    return planner->log->errors == planner->errors_before;
}

static const char *option_name(const struct planner *planner, enum option_slot slot, const char *otherwise)
{
    const struct setting *option = &planner->plan->task.deck.options[slot];
    return given(option) ? option->value : otherwise;
}

const char *planner_ddname(const struct planner *planner, const char *suffix)
{
    const struct step_request *request = planner->request;
    const char *prefix =
        request->from_program ? request->implied.prefix : option_name(planner, OPTION_SORTDD, NULL);
    return arena_format(planner->arena, "%s%s", prefix ? prefix : "SORT", suffix);
}

const char *planner_sortout_name(const struct planner *planner)
{
    const struct texts outputs = planner->request->outputs;
    return outputs.count == 1 ? outputs.items[0]
                              : option_name(planner, OPTION_SORTOUT, planner_ddname(planner, "OUT"));
}

const char *planner_files_name(const struct planner *planner, const char *suffix)
{
    return strcmp(suffix, "OUT") == 0
               ? planner_sortout_name(planner)
               : arena_format(planner->arena, "%s%s", planner_ddname(planner, "OF"), suffix);
}

bool planner_lacks_dd(const struct dds *dds, const char *name, struct place place, struct diag *diag)
{
    diag_at(diag, place, ICE056A, "%s NOT DEFINED", name);
    return dds_advise_missing(dds, name, diag);
}

bool planner_is_filter(const struct planner *planner)
{
    return planner->setup->options->cards.count > 0 && !planner->request->from_program;
}

struct dd *planner_need_dd(struct planner *planner, const char *name, struct place place)
{
    struct dds *dds = planner->setup->dds;
    const bool meant_merge =
        strcmp(name, "SORTIN") == 0 && (dds_find(dds, "SORTIN01") || dds_find(dds, "SORTIN1"));
    const bool is_stream =
        planner_is_filter(planner) && !meant_merge && fnmatch("SORT@(IN|OUT)", name, FNM_EXTMATCH) == 0;
    if ((is_stream || planner->setup->assumes_dds) && !dds_find(dds, name)) {
        if (!dds_have_room(dds, &planner->diag))
            return NULL;
        setup_assume_dd(planner->setup, name, is_stream ? "-" : "");
    }
    struct dd *dd = dds_use(dds, name);
    if (!dd)
        planner_lacks_dd(dds, name, place, &planner->diag);
    if (!dd && meant_merge)
        diag_advise(&planner->diag, "Only a MERGE with keys reads SORTINnn. To sort or copy several files, "
                                    "bind SORTIN once for each.");
    return dd;
}

void planner_add_work(struct planner *planner, const char *prefix)
{
    const struct dds *dds = planner->setup->dds;
    const char *pattern = arena_format(planner->arena, "%sWK??", prefix);
    for (size_t i = 0; i < dds->all.count; i++) {
        struct dd *dd = dds->all.items[i];
        if (fnmatch(pattern, dd->name, 0) != 0)
            continue;
        dd->used = true;
        if (!dd_is_dummy(dd))
            *LIST_ADD(planner->arena, planner->plan->work_directories) =
                (struct work_directory){ dd->name, dd->path, 0 };
    }
}

struct work_space plan_work_space(const struct plan *plan, struct arena *arena)
{
    const struct options *options = plan->setup->options;
    const struct work_directory usual = { "the default work directory", options->default_work_dir, 0 };
    const struct work_directory *first = plan->work_directories.count ? plan->work_directories.items : &usual;
    const size_t count = size_max(plan->work_directories.count, 1);
    return (struct work_space){ .directories = arena_copy(arena, first, count * sizeof *first),
                                .count = count,
                                .compression = options->compression,
                                .origins = plan->needs_origins,
                                .cache_allowance = options->free_memory };
}

struct scope planner_scope(struct planner *planner, const struct task_plan *task, const char *statement)
{
    return (struct scope){ .arena = planner->arena,
                           .dialect = &task->dialect,
                           .diag = &planner->diag,
                           .statement = statement,
                           .source = task->inrec                  ? "INREC"
                                     : task->exits[EXIT_E15].name ? "E15"
                                                                  : task->source,
                           .format = task->made,
                           .short_rule = SHORT_FAILS };
}

static void echo(struct log *log, const struct source *source)
{
    if (source->cards.count > 0 && !source->free_form)
        log_message(log, ICE000I, "- CONTROL STATEMENTS FROM %s -", source->cards.items[0]->source);
    for (size_t i = 0; i < source->cards.count && !source->free_form; i++)
        log_message(log, NO_MESSAGE, "          %s", source->cards.items[i]->text);
}

static bool read_cards(struct planner *planner)
{
    static const struct source none;
    const struct source *cards = planner->request->cards ? planner->request->cards : &none;
    struct setup *setup = planner->setup;
    struct plan *plan = planner->plan;
    struct deck *deck = &plan->task.deck;
    struct reading reading = setup->reading;
    struct log findings = { planner->log->arena };
    reading.arena = planner->arena;
    deck_read(deck, &reading, &setup->dfsparm, SOURCE_DFSPARM, &findings);
    if (!planner->request->from_program)
        deck_read_parm(deck, &reading, setup->parm, &findings);
    deck_read(deck, &reading, cards, SOURCE_SYSIN, &findings);
    if (option_on(&deck->options[OPTION_LIST], true)) {
        echo(planner->log, &setup->dfsparm);
        echo(planner->log, cards);
    }
    log_append(planner->log, &findings);
    plan->mainsize = deck->options[OPTION_MAINSIZE].number;
    plan->listing = option_name(planner, OPTION_MSGDDN, plan->listing);
    plan->lists_errors_only = deck->options[OPTION_MSGPRT].number != MSGPRT_ALL;
    return planner_note(planner);
}

static void imply(struct deck *deck, enum option_slot slot, uint64_t number)
{
    static const struct operand implied = { .name = "implied" };
    deck->options[slot] = (struct setting){ .operand = &implied, .number = number };
}

/* A SORT or MERGE statement sets OPTION_COPY too, if only to off. */
static void add_implied(struct planner *planner)
{
    const struct implied *implied = &planner->request->implied;
    struct deck *deck = &planner->plan->task.deck;
    if (implied->order && !given(&deck->options[OPTION_COPY])) {
        deck->order = *implied->order;
        imply(deck, OPTION_COPY, deck->order.keys.count == 0);
    }
    if (implied->skiprec)
        imply(deck, OPTION_SKIPREC, implied->skiprec);
    if (implied->stopaft)
        imply(deck, OPTION_STOPAFT, implied->stopaft);
    if (implied->unsigned_zero)
        imply(deck, OPTION_SZERO, false);
    if (implied->outfil)
        *LIST_ADD(planner->arena, deck->outfils) = implied->outfil;
    deck->inclusion = deck->inclusion.cond ? deck->inclusion : implied->inclusion;
    deck->outrec = implied->ignores_outrec ? NULL : deck->outrec;
    if (!deck->record.type)
        deck->record.type = implied->record_type;
}

/* SORTIN00 to SORTIN99, where SORTINn is SORTIN0n; or the same with another STEM than IN. */
static struct texts numbered_inputs(struct planner *planner, const char *stem)
{
    struct texts names = { NULL, 0 };
    const char *prefix = planner_ddname(planner, stem);
    for (int number = 0; number < MERGE_INPUTS; number++) {
        const char *name = arena_format(planner->arena, "%s%02d", prefix, number);
        if (!dds_find(planner->setup->dds, name))
            name = arena_format(planner->arena, "%s%d", prefix, number);
        if (dds_find(planner->setup->dds, name))
            *LIST_ADD(planner->arena, names) = name;
    }
    if (names.count == 0)
        *LIST_ADD(planner->arena, names) = arena_format(planner->arena, "%s01", prefix);
    return names;
}

static struct texts input_names(struct planner *planner)
{
    const struct task_plan *task = &planner->plan->task;
    const struct names *listed = task->deck.options[OPTION_MERGEIN].value;
    struct texts names = planner->request->inputs;
    if (names.count > 0)
        return names;
    if (task->technique != TECHNIQUE_MERGE)
        *LIST_ADD(planner->arena, names) = option_name(planner, OPTION_SORTIN, planner_ddname(planner, "IN"));
    else if (!listed)
        return numbered_inputs(planner, "IN");
    else
        for (size_t i = 0; i < listed->count; i++)
            *LIST_ADD(planner->arena, names) = listed->items[i].text;
    return names;
}

static bool plan_inputs(struct planner *planner)
{
    const struct task_plan *task = &planner->plan->task;
    if (given(&task->deck.options[OPTION_MULTIIN]) && task->technique != TECHNIQUE_MERGE &&
        !planner->request->from_program)
        return plan_multiin(planner, numbered_inputs(planner, "MI"));
    const struct texts names = input_names(planner);
    for (size_t i = 0; i < names.count; i++) {
        if (plan_absent_input(planner, names.items[i]))
            plan_input(planner, &planner->plan->task, names.items[i], (struct place){ NULL });
        planner_note(planner);
    }
    return planner_note(planner);
}

/* ICETOOL's inputs differ in their records, so there a total applies only to those that have its field. */
static void plan_totals(struct planner *planner)
{
    struct task_plan *task = &planner->plan->task;
    const struct total_fields all = planner->setup->totals;
    struct scope scope = planner_scope(planner, task, "--total");
    scope.source = task->source;
    scope.format = task->read;
    for (const struct total_field *total = all.items; total < LIST_END(all); total++) {
        if (task->read.variable && total->field.offset < RDW_LENGTH)
            diag_at(scope.diag, total->field.place, SST001A,
                    "the data of a variable record starts at position 5");
        else if (scope_check_field(&scope, &total->field))
            *LIST_ADD(planner->arena, task->totals) = *total;
        if (planner->request->from_program)
            planner->diag.message = NO_MESSAGE;
        planner_note(planner);
    }
}

static bool choose_technique(struct planner *planner)
{
    static const char *const names[] = { "COPY ", "SORT ", "MERGE" };
    struct task_plan *task = &planner->plan->task;
    const struct deck *deck = &task->deck;
    const bool copies = option_on(&deck->options[OPTION_COPY], false);
    if (!copies && deck->order.keys.count == 0) {
        diag_fail(&planner->diag, ICE010A, "NO SORT OR MERGE CONTROL STATEMENT");
        return diag_advise(&planner->diag,
                           "Add SORT FIELDS=(...), or OPTION COPY to keep the input's order.");
    }
    task->technique = copies ? TECHNIQUE_COPY : deck->order.merges ? TECHNIQUE_MERGE : TECHNIQUE_SORT;
    task->keys = copies ? (struct key_fields){ NULL, 0 } : deck->order.keys;
    log_message(planner->log, ICE143I, "BLOCKSET     %s TECHNIQUE SELECTED", names[task->technique]);
    return true;
}

static bool plan_input_side(struct planner *planner)
{
    struct plan *plan = planner->plan;
    struct task_plan *task = &plan->task;
    const struct options *options = planner->setup->options;
    const struct statement *const *statements = task->deck.statements;
    const bool joins =
        statements[STATEMENT_JOINKEYS] || statements[STATEMENT_JOIN] || statements[STATEMENT_REFORMAT];
    plan_dialect(planner, task);
    task->heading = options->header;
    planner_add_work(planner, planner_ddname(planner, ""));
    for (size_t i = 0; i < options->work_dirs.count; i++)
        *LIST_ADD(planner->arena, plan->work_directories) =
            (struct work_directory){ "--work-dir", options->work_dirs.items[i], 0 };
    if (!choose_technique(planner) || !(joins ? plan_join(planner) : plan_inputs(planner)))
        return planner_note(planner);

    log_message(planner->log, ICE201I, "RECORD TYPE IS %s",
                task->read.variable ? "V - DATA STARTS IN POSITION 5" : "F - DATA STARTS IN POSITION 1");
    if (!joins && !task->read.open)
        log_message(planner->log, ICE088I, "%s, INPUT LRECL = %zu, TYPE = %s", task->source, task->read.lrecl,
                    task->recfm.text);
    plan_totals(planner);
    plan_task(planner, task);
    return planner_note(planner);
}

static bool is_variable_build(const struct program *program)
{
    return program && program->in_place && program->in.variable && program->out.variable;
}

/* DFSORT wants successive BUILDs of variable records to agree on ending with the rest of the record.
 * Breaking that rule does no harm here, so only --strict enforces it. */
static void check_open_end(struct planner *planner, const struct program *earlier,
                           const struct program *later, const char *statement, struct place place)
{
    if (planner->setup->options->strict && is_variable_build(earlier) && is_variable_build(later) &&
        earlier->open_ended != later->open_ended)
        diag_at(&planner->diag, place, ICE126A,
                "INCONSISTENT REFORMATTING FOR %s - REASON CODE 03 - this BUILD and the one before it must "
                "both end with the rest of the record, or neither",
                statement);
    planner_note(planner);
}

static void list_outputs(struct planner *planner)
{
    struct plan *plan = planner->plan;
    for (const struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++)
        for (size_t i = 0; i < group->outputs.count; i++)
            *LIST_ADD(planner->arena, plan->outputs) = &group->outputs.items[i];
}

static bool plan_output_side(struct planner *planner)
{
    const struct record_format *made = planner->request->made;
    struct plan *plan = planner->plan;
    const struct deck *deck = &plan->task.deck;
    struct scope scope = planner_scope(planner, &plan->task, "OUTREC");
    scope.format = made ? *made : scope.format;
    if (deck->outrec) {
        if (deck->outrec_converts) {
            scope.short_rule = SHORT_IS_PADDED;
            scope.pad = planner->setup->charset.blank;
        }
        if (!(plan->outrec = program_compile(&scope, deck->outrec, deck->outrec_converts)))
            return planner_note(planner);
        check_open_end(planner, plan->task.inrec, plan->outrec, "OUTREC", deck->outrec->place);
        scope.source = "OUTREC";
        scope.format = plan->outrec->out;
    }
    if (!plan_e35(planner, &scope))
        return planner_note(planner);
    plan_groups(planner, scope, made || plan->task.inrec || plan->outrec || task_has_exits(&plan->task));
    list_outputs(planner);
    const struct program *earlier = is_variable_build(plan->outrec) ? plan->outrec : plan->task.inrec;
    for (const struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++)
        if (group->program)
            check_open_end(planner, earlier, group->program, "OUTFIL", group->outfil->place);
    if (planner_note(planner))
        plan_exit_files(planner);
    if (planner_note(planner))
        plan_assumptions(planner);
    return planner_note(planner);
}

static bool call_hook(struct planner *planner, bool (*hook)(void *context, struct planner *planner))
{
    return !hook || hook(planner->request->context, planner);
}

static void plan_statements(void *context)
{
    struct planner *planner = context;
    if (!read_cards(planner) || !call_hook(planner, planner->request->check))
        return;
    add_implied(planner);
    if (plan_input_side(planner) && call_hook(planner, planner->request->prepare))
        plan_output_side(planner);
}

bool plan_request(struct planner *planner, const struct step_request *request)
{
    struct plan *plan = planner->plan = NEW(planner->arena, struct plan);
    *plan = (struct plan){ .setup = planner->setup,
                           .request = *request,
                           .flags = NEW(planner->arena, struct runtime_flags),
                           .listing = "SYSOUT" };
    *LIST_ADD(planner->arena, plan->tasks) = &plan->task;
    planner->request = &plan->request;
    planner->errors_before = planner->log->errors;
    if (request->excerpt) {
        plan_excerpt(planner);
        list_outputs(planner);
    } else if (!arena_within_budget(planner->arena, plan_statements, planner)) {
        diag_fail(&planner->diag, SST013A, "the statements take more than %zu MiB to prepare",
                  PLAN_BUDGET / MIB);
        diag_advise(&planner->diag, "Divide the step. A long list of values can be a file for JOINKEYS.");
    }
    if (!planner_note(planner))
        return false;
    plan_operators(planner);
    return true;
}

bool plan_sort(struct planner *planner)
{
    struct source *cards = NEW(planner->arena, struct source);
    return setup_read_statements(planner->setup, "SYSIN", cards, &planner->diag)
               ? plan_request(planner, &(struct step_request){ .cards = cards })
               : planner_note(planner);
}

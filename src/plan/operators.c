/* operators.c - lists a plan's operators, in the order in which a record meets them:
 *
 *     [join] -> [SKIPREC and E15] -> inspector -> intake -> [the caller's] -> INREC -> sort or merge
 *            -> SUM or DUPKEYS -> [the caller's] -> OUTREC -> E35 -> router
 *            -> for each group: report or BUILD -> FTOV -> fan-out -> for each output: writer
 *
 * One that would do nothing is left out.  Each input of a merge has its own intake, and its own INREC unless
 * that has state.  The subtask of a join ends after SUM. */
#include "config.h"

#include "operator/adder.h"
#include "operator/conversion.h"
#include "operator/duplicates.h"
#include "operator/exit.h"
#include "operator/inspector.h"
#include "operator/intake.h"
#include "operator/kinds.h"
#include "operator/partitioner.h"
#include "operator/pipeline.h"
#include "operator/reformatter.h"
#include "operator/sort.h"
#include "operator/writer.h"
#include "plan/parts.h"

#define USUAL_RECORD_LENGTH 100

/* A list that is being made. */
struct op_list {
    struct arena *arena;
    struct op_plans ops;
};

static struct op_plan *add(struct op_list *list, const char *name, const struct op_kind *kind,
                           const void *spec)
{
    struct op_plan *op = LIST_ADD(list->arena, list->ops);
    *op = (struct op_plan){ .name = name, .kind = kind, .spec = spec, .deletion = DELETION_OMITTED };
    return op;
}

/* The same for a spec that will not last. */
#define ADD_COPY(list, name, kind, spec)                                                                     \
    add(list, name, kind, arena_copy((list)->arena, &(spec), sizeof(spec)))

static void add_reformatter(struct op_list *list, const char *name, struct reformatter_spec spec)
{
    if (spec.program || spec.copies > 1)
        ADD_COPY(list, name, &reformatter_kind, spec)->longest = spec.program ? spec.program->out.lrecl : 0;
}

/* INPUT counts among those of the task, whose first is FIRST_INPUT among those of the step. */
static void add_intake(struct op_list *list, const struct task_plan *task, size_t first_input, size_t input)
{
    struct intake_spec spec = { .reads = !task->join,
                                .input = first_input + input,
                                .heading =
                                    !task->join && task->inputs.items[input].continues ? 0 : task->heading,
                                .totals_join = task->join && task->totals.count > 0,
                                .lrecl = task->read.lrecl,
                                .skiprec = task->skiprec,
                                .stopaft = task->stopaft,
                                .filter = task->filter };
    if (task->exits[EXIT_E15].name) { /* it comes between SKIPREC and INCLUDE */
        struct intake_spec before = spec;
        const struct exit_spec exit = { EXIT_E15, spec.stopaft };
        before.filter = NULL;
        before.stopaft = 0;
        before.stops_later = spec.stopaft > 0;
        ADD_COPY(list, "intake", &intake_kind, before);
        ADD_COPY(list, "E15", &exit_kind, exit);
        spec = (struct intake_spec){ .stopaft = spec.stopaft, .filter = spec.filter };
    }
    const struct inspector_spec inspector = { &task->assumptions, spec.heading + spec.skiprec };
    if (task->assumptions.list.count > 0)
        ADD_COPY(list, "inspector", &inspector_kind, inspector);
    ADD_COPY(list, "intake", &intake_kind, spec);
}

static void add_joiner(struct op_list *list, const struct join_plan *join)
{
    const struct join_statements *statements = join->statements;
    struct joiner_spec spec = { .drops_pairs = statements->drops_pairs,
                                .moves = join->moves,
                                .heading = join->tasks[0].heading,
                                .heading_from = join->heading_from,
                                .second_input = join->tasks[0].inputs.count,
                                .fill = join->fill,
                                .format = join->format,
                                .dialect = &join->tasks[0].dialect };
    for (size_t i = 0; i < JOIN_FILES; i++)
        spec.files[i] = (struct join_file){ .name = join->tasks[i].source,
                                            .format = join->tasks[i].made,
                                            .keyer = join->tasks[i].keyer,
                                            .checks_order = statements->files[i]->sorted &&
                                                            !statements->files[i]->unchecked,
                                            .keeps_unpaired = statements->keeps_unpaired[i] };
    ADD_COPY(list, "JOINKEYS", &joiner_kind, spec);
}

/* The sort, or the merge, and what becomes of equal keys. */
static void add_ordering(struct op_list *list, const struct task_plan *task, bool is_subtask)
{
    const struct summary *summary = task->sum.summary;
    const bool merges = task->technique == TECHNIQUE_MERGE, varies = task->made.variable || task->made.ragged;
    struct sum_plan sum = task->sum;
    sum.dialect = &task->dialect;
    sum.format = task->made;
    sum.key_length = task->keyer->length;
    const struct sorter_spec spec = {
        .keyer = task->keyer,
        .longest = task->made.lrecl,
        .usual = varies ? size_min(task->made.lrecl, USUAL_RECORD_LENGTH) : task->made.lrecl,
        .merge_inputs = task->interleaves ? 1
                        : merges          ? task->inputs.count
                                          : 0,
        .is_side = is_subtask,
        .shows_keys = summary && !summary->picks,
        .gives_lines = task->made.text && task->made.ragged && !summary,
        .may_dedup = task->wants_firsts,
        .fold_rules = summary ? adder_fold_rules(list->arena, &sum) : task->fold_rules
    };
    ADD_COPY(list, merges ? "MERGE" : "SORT", &sort_kind, spec)->deletion =
        summary ? DELETION_SUMMED : DELETION_OMITTED;
    if (!summary)
        return;
    if (summary->picks)
        *LIST_ADD(list->arena, list->ops) =
            serial_plan("DUPKEYS", duplicates_create(list->arena, summary->pick, task->keyer));
    else
        ADD_COPY(list, "SUM", &summer_kind, sum);
    list->ops.items[list->ops.count - 1].deletion = DELETION_SUMMED;
}

/* From the task's source to the end of SUM.  OWN are the caller's operators before INREC. */
static struct op_list list_task(struct arena *arena, struct task_plan *task, size_t first_input,
                                const struct op_plans *own)
{
    const struct reformatter_spec inrec = { task->inrec, 1, BUFFER_OWN };
    struct op_list list = { arena };
    if (task->join)
        add_joiner(&list, task->join);
    if (task->technique == TECHNIQUE_MERGE) {
        task->merged = NEW_ARRAY(arena, struct op_plans, task->inputs.count);
        for (size_t i = 0; i < task->inputs.count; i++) {
            struct op_list merged = { arena };
            add_intake(&merged, task, first_input, i);
            if (!task->interleaves)
                add_reformatter(&merged, "INREC", inrec);
            *LIST_ADD(arena, merged.ops) = collector_plan;
            task->merged[i] = merged.ops;
        }
    } else {
        add_intake(&list, task, first_input, 0);
        if (own)
            LIST_EXTEND(arena, list.ops, *own);
        add_reformatter(&list, "INREC", inrec);
    }
    if (task->technique != TECHNIQUE_COPY)
        add_ordering(&list, task, !own);
    return list;
}

static struct op_plans list_output(struct arena *arena, const struct framer *output, size_t index)
{
    struct op_list list = { arena };
    if (output->conversion && output->conversion->recoder)
        add(&list, "conversion", &recoder_kind, output->conversion->recoder);
    ADD_COPY(&list, output->dataset->dd->name, &writer_kind, index);
    return list.ops;
}

/* FIRST_OUTPUT is the index of its first among those of the step. */
static struct op_plans list_group(struct arena *arena, const struct group_plan *group, size_t first_output)
{
    struct op_list list = { arena };
    if (group->report)
        add(&list, "OUTFIL report", &reporter_kind, group);
    else
        add_reformatter(
            &list, "OUTFIL BUILD",
            (struct reformatter_spec){ group->program, size_max(group->repeat, 1), BUFFER_SHAPED });
    if (group->varies)
        add(&list, "FTOV", &ftov_kind, group);
    if (group->outputs.count == 1 && !group->partition) {
        const struct op_plans output = list_output(arena, group->outputs.items, first_output);
        LIST_EXTEND(arena, list.ops, output);
        return list.ops;
    }
    struct op_plan *fanout = group->partition ? add(&list, "partitioner", &partitioner_kind, group->partition)
                             : group->share   ? add(&list, "SPLIT", &split_kind, group)
                                              : add(&list, "FNAMES", &broadcast_kind, NULL);
    for (size_t i = 0; i < group->outputs.count; i++)
        *LIST_ADD(arena, fanout->branches) = list_output(arena, &group->outputs.items[i], first_output + i);
    return list.ops;
}

/* For the groups that take DISCARDS, or for the others.  SAVE comes last, to take what the others leave. */
static struct op_plan list_router(struct arena *arena, const struct plan *plan, bool discards)
{
    const struct group_plan **groups = NEW_ARRAY(arena, const struct group_plan *, plan->groups.count);
    struct op_plan router = { .name = "router", .kind = &router_kind, .spec = groups };
    for (int saving = false; saving <= true; saving++) {
        size_t outputs = 0;
        for (struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++) {
            group->index = (size_t)(group - plan->groups.items);
            if (group->takes_discards == discards && group->saves == saving) {
                groups[router.branches.count] = group;
                *LIST_ADD(arena, router.branches) = list_group(arena, group, outputs);
            }
            outputs += group->outputs.count;
        }
    }
    return router;
}

static bool needs_origins(const struct plan *plan)
{
    const struct task_plan *task = &plan->task;
    bool needs = task->join || plan->outrec || plan->request.after_sort.count > 0 || task->made.variable ||
                 task->sum.reach.end > 0 || task_has_exits(task);
    for (const struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++) {
        needs |= group->program || group->report || group->iftrail || group->varies ||
                 filter_has_regex(group->filter);
        for (size_t i = 0; i < group->outputs.count; i++)
            needs |= group->outputs.items[i].conversion ||
                     (group->outputs.items[i].dataset->filedata == FILEDATA_TEXT &&
                      (task->inrec || !task->made.text || group->outputs.items[i].dataset->encoding));
    }
    return needs;
}

void plan_operators(struct planner *planner)
{
    struct arena *arena = planner->arena;
    struct plan *plan = planner->plan;
    struct join_plan *join = plan->task.join;
    for (size_t i = 0; join && i < JOIN_FILES; i++) {
        struct op_list subtask = list_task(arena, &join->tasks[i], i ? join->tasks[0].inputs.count : 0, NULL);
        *LIST_ADD(arena, subtask.ops) = collector_plan;
        join->tasks[i].ops = subtask.ops;
    }

    struct op_list list = list_task(arena, &plan->task, 0, &plan->request.before_sort);
    LIST_EXTEND(arena, list.ops, plan->request.after_sort);
    const struct op_plan discards = list_router(arena, plan, true);
    if (discards.branches.count > 0) {
        *LIST_ADD(arena, plan->discards) = discards;
        list.ops.items[list.ops.count - 1].discards = true;
    }
    add_reformatter(&list, "OUTREC", (struct reformatter_spec){ plan->outrec, 1, BUFFER_OWN });
    static const struct exit_spec e35 = { EXIT_E35 };
    if (plan->task.exits[EXIT_E35].name)
        add(&list, "E35", &exit_kind, &e35);
    *LIST_ADD(arena, list.ops) = list_router(arena, plan, false);
    plan->task.ops = list.ops;
    plan->needs_origins = needs_origins(plan);
}

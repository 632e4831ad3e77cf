/* task.c - wires a task, and loads its sorters. */
#include "config.h"

#include "step/task.h"

#include <assert.h>

#include "access/reader.h"
#include "operator/interleaver.h"
#include "operator/sort.h"

#define UNKNOWN_SIZE ((uint64_t)1 << 30)

static struct stream *open_reader(const struct task *task, const struct wiring *wiring, size_t first,
                                  size_t count)
{
    return reader_create(wiring->arena, task->inputs->files + task->first_input + first, count,
                         &wiring->limits, wiring->progress);
}

static struct stream *wire_join(struct task *task, const struct wiring *wiring)
{
    const struct task_plan *plans = task->plan->join->tasks;
    struct stream *files[JOIN_FILES];
    task->subtasks = NEW_ARRAY(wiring->arena, struct task, JOIN_FILES);
    for (size_t i = 0; i < JOIN_FILES; i++) {
        struct task *subtask = &task->subtasks[i];
        *subtask = (struct task){ .plan = &plans[i],
                                  .first_input = i ? plans[0].inputs.count : 0,
                                  .checkpoints = task->checkpoints + 1 + i,
                                  .hosts = task->hosts + 1 + i };
        task_wire(subtask,
                  wiring_apart(wiring, plans[i].technique == TECHNIQUE_SORT ? wiring->limits.lanes : 1));
        files[i] = pipeline_pull(subtask->pipeline, wiring, task->first);
    }
    return joiner_stream(task->first, files);
}

static void wire_merge(struct task *task, const struct wiring *wiring)
{
    const struct task_plan *plan = task->plan;
    task->merged = NEW_ARRAY(wiring->arena, struct op *, plan->inputs.count);
    task->merge_inputs = NEW_ARRAY(wiring->arena, struct merge_input, plan->inputs.count);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        struct wiring apart = wiring_apart(wiring, 1);
        task->merged[i] = ops_open(&apart, plan->merged[i], NULL);
        const struct pipeline input = { open_reader(task, &apart, i, 1), NULL, task->merged[i] };
        task->merge_inputs[i] =
            (struct merge_input){ pipeline_pull(input, &apart, task->sort), plan->inputs.items[i].dd->name };
    }
    if (plan->interleaves) {
        struct wiring apart = wiring_apart(wiring, 1);
        task->merge_inputs[0].stream =
            interleaver_create(&apart, plan->inrec, plan->keyer, task->merge_inputs, plan->inputs.count);
    }
}

void task_wire(struct task *task, struct wiring wiring)
{
    const struct task_plan *plan = task->plan;
    struct work_space *space = arena_copy(wiring.arena, wiring.space, sizeof *space);
    space->checkpoint = task->checkpoints[0];
    wiring.space = space;
    wiring.flags = &task->flags;
    wiring.host = task->hosts[0];
    task->inputs = wiring.inputs;
    task->lanes = wiring.limits.lanes;
    task->progress = wiring.progress;
    task->first = ops_open(&wiring, plan->ops, NULL);
    assert(task->first);
    for (struct op *op = task->first; op; op = op->next) {
        task->sort = op->plan->kind == &sort_kind ? op : task->sort;
        task->last = op;
    }

    if (plan->join)
        task->pipeline = (struct pipeline){ wire_join(task, &wiring), task->first, task->first->next };
    else if (plan->merged)
        wire_merge(task, &wiring);
    else if (!task->is_fed)
        task->pipeline =
            (struct pipeline){ open_reader(task, &wiring, 0, plan->inputs.count), NULL, task->first };
    if (task->sort) {
        task->loading = task->pipeline;
        task->pipeline =
            (struct pipeline){ sorter_stream(sort_engine(task->sort)), task->sort, task->sort->next };
    }
}

struct sorter_totals task_sorter_totals(const struct task *task)
{
    return task->sort ? sorter_totals(sort_engine(task->sort)) : (struct sorter_totals){ 0 };
}

/* The bytes in the task's inputs, or in those of its subtasks; 0 if that is not known. */
static uint64_t input_size(const struct task *task)
{
    return inputs_size(task->inputs, task->first_input,
                       task->subtasks ? task->inputs->count : task->plan->inputs.count);
}

/* A sorter's share is in proportion to the bytes that it will probably get. */
void task_add_shares(const struct task *task, struct memory_shares *shares, struct arena *arena)
{
    const uint64_t size = input_size(task);
    if (task->sort)
        shares_add(shares, arena, sort_engine(task->sort), size ? size : UNKNOWN_SIZE);
    for (size_t i = 0; task->subtasks && i < JOIN_FILES; i++)
        task_add_shares(&task->subtasks[i], shares, arena);
}

static void start_subtask(void *context, size_t file, struct worker *worker)
{
    struct task *subtask = &((struct task *)context)[file];
    task_start(subtask, worker, &subtask->diag);
}

static bool start_subtasks(const struct task *task, struct worker *worker, struct diag *diag)
{
    uint64_t bytes = 0; /* that the join has yet to get */
    pool_for(worker, JOIN_FILES, start_subtask, task->subtasks);
    for (const struct task *subtask = task->subtasks; subtask < task->subtasks + JOIN_FILES; subtask++) {
        *diag = subtask->diag;
        if (diag_failed(diag))
            return false;
        bytes += subtask->sort ? task_sorter_totals(subtask).bytes : input_size(subtask);
    }
    progress_begin(task->progress, PHASE_JOINING, bytes);
    return true;
}

bool task_start(struct task *task, struct worker *worker, struct diag *diag)
{
    if (task->subtasks && !start_subtasks(task, worker, diag))
        return false;
    if (task->merge_inputs)
        sorter_merge(sort_engine(task->sort), task->merge_inputs);
    return !task->loading.source || (pipeline_drain(task->loading, worker, task->lanes, diag) &&
                                     sorter_finish(sort_engine(task->sort), worker, diag));
}

void task_finish(const struct task *task)
{
    if (task->sort)
        sort_declare(task->sort);
    for (size_t i = 0; task->subtasks && i < JOIN_FILES; i++)
        task_finish(&task->subtasks[i]);
}

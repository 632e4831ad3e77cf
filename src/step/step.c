/* step.c - opens a step's files, wires it with the largest batches that its memory allows, and closes it. */
#include "config.h"

#include "step/parts.h"

#include "dataset/versions.h"
#include "operator/conversion.h"
#include "os/file.h"

/* A batch and what is made of it stay within a second-level cache. */
#define BEST_BATCH (256 * KIB)
#define LARGEST_BATCH (4 * MIB)
/* Every batch passes the gate of each output, however few records it has for that. */
#define BATCH_PER_OUTPUT (4 * KIB)

static struct control_totals totals_for(const struct plan *plan, const struct dataset *dataset,
                                        struct total_fields fields)
{
    return (struct control_totals){ .dataset = dataset,
                                    .dialect = &plan->task.dialect,
                                    .fields = fields,
                                    .hashes = plan->setup->options->hashes };
}

static bool open_task_inputs(struct step *step, const struct task_plan *task)
{
    struct inputs *inputs = &step->inputs;
    for (const struct dataset *dataset = task->inputs.items; dataset < LIST_END(task->inputs); dataset++) {
        const size_t index = inputs->count++;
        inputs->files[index] = (struct input){ dataset, index, task->drops_incomplete };
        inputs->files[index].advice = step->plan->request.framing_advice;
        inputs->totals[index] = totals_for(step->plan, dataset, task->totals);
        inputs->totals[index].prefix = dataset->format.variable && !dataset->fitted_length ? RDW_LENGTH : 0;
        control_totals_start(&inputs->totals[index], step->arena);
        if (!input_open(&inputs->files[index], step->arena, &step->diag))
            return false;
        versions_note(step->plan->setup->dds, dataset->dd, &inputs->files[index].at_start);
    }
    return true;
}

/* The fields of --total are those of the joined records, which no file holds. */
static struct control_totals *start_joined_totals(const struct step *step)
{
    static const struct dd joined = { "JOINED", "" };
    const struct task_plan *task = &step->plan->task;
    struct dataset *dataset = NEW(step->arena, struct dataset);
    struct control_totals *totals = NEW(step->arena, struct control_totals);
    *dataset = (struct dataset){ .dd = &joined, .format = task->read };
    *totals = totals_for(step->plan, dataset, task->totals);
    totals->prefix = task->read.variable ? RDW_LENGTH : 0;
    control_totals_start(totals, step->arena);
    return totals;
}

static bool open_inputs(struct step *step)
{
    const struct task_plan *task = &step->plan->task, *sides = task->join ? task->join->tasks : NULL;
    const size_t count = sides ? sides[0].inputs.count + sides[1].inputs.count : task->inputs.count;
    step->inputs = (struct inputs){ .files = NEW_ARRAY(step->arena, struct input, count),
                                    .totals = NEW_ARRAY(step->arena, struct control_totals, count),
                                    .headings = NEW_ARRAY(step->arena, struct record_buffer, count + 1),
                                    .heading_format = sides && task->join->heading_from < JOIN_FILES
                                                          ? sides[task->join->heading_from].read
                                                          : task->read };
    if (sides && task->totals.count > 0)
        step->inputs.joined = start_joined_totals(step);
    if (count > MAX_INPUT_DATASETS)
        return diag_fail(&step->diag, SST013A, "a step reads at most %d data sets", MAX_INPUT_DATASETS);
    return sides ? open_task_inputs(step, &sides[0]) && open_task_inputs(step, &sides[1])
                 : open_task_inputs(step, task);
}

/* An eighth of the step's memory goes to the alternate keys of its indexed outputs. */
static bool open_loader(struct step *step, struct writer *writer, bool durable)
{
    const struct plan *plan = step->plan;
    const struct dialect *dialect = &plan->task.dialect;
    const struct loader_spec spec = { .dataset = writer->framer->dataset,
                                      .output = writer->output,
                                      .dds = plan->setup->dds,
                                      .ranks =
                                          dialect->collate_ebcdic ? dialect->charset->ebcdic_ranks : NULL,
                                      .memory = step_memory(step) / 8 / plan->outputs.count,
                                      .durable = durable };
    return spec.dataset->filedata != FILEDATA_INDEXED || dd_is_dummy(spec.dataset->dd) ||
           (writer->loader = loader_open(step->arena, &spec, &step->diag));
}

static bool open_output(struct step *step, const struct group_plan *group, const struct framer *framer)
{
    const struct plan *plan = step->plan;
    const struct dataset *dataset = framer->dataset;
    const struct record_format *read = &plan->task.read;
    const bool keeps_fields = group->keeps_format && dataset->format.variable == read->variable &&
                              (read->variable || dataset->format.lrecl >= read->lrecl);
    struct writer *writer = &step->writers[step->writer_count];
    const bool durable = !plan->setup->options->no_sync && !plan->request.scratch;
    *writer = (struct writer){ .framer = framer,
                               .inputs = &step->inputs,
                               .line_end = plan->request.line_end,
                               .totals = totals_for(plan, dataset,
                                                    keeps_fields ? plan->task.totals
                                                                 : (struct total_fields){ NULL, 0 }),
                               .output = output_open(step->arena, dataset->dd, durable, &step->diag),
                               .digest = plan->request.digests ? digest_create(step->arena) : NULL };
    if (framer->conversion && framer->conversion->recoder)
        writer->totals.dialect = &framer->conversion->dialect;
    if (!writer->output || !open_loader(step, writer, durable))
        return false;
    for (const struct writer *other = step->writers; other < writer; other++)
        if (!writer_check_apart(other, writer, &step->diag))
            return false;
    step->writer_count++;
    plan->setup->options->progress->shares_screen |= output_may_be_seen(writer->output);
    return writer_open(writer, step->arena, plan->setup->dds, durable, &step->diag);
}

static bool open_outputs(struct step *step)
{
    const struct group_plan *groups = step->plan->groups.items, *end = LIST_END(step->plan->groups);
    const size_t count = step->plan->outputs.count;
    step->writers = NEW_ARRAY(step->arena, struct writer, count);
    for (const struct group_plan *group = groups; group < end; group++)
        for (size_t i = 0; i < group->outputs.count; i++)
            if (!open_output(step, group, &group->outputs.items[i]))
                return false;
    /* Several outputs are compressed side by side on the lanes. */
    size_t compressed = 0;
    for (size_t i = 0; i < count; i++)
        compressed += dd_is_compressed(step->writers[i].framer->dataset->dd);
    for (size_t i = 0; i < count; i++)
        step->writers[i].has_workers = compressed == 1;
    return true;
}

/* A directory that was named is tried now, so that a step cannot pass its tests on small data and fail at
 * night. */
static bool open_work_space(struct step *step)
{
    const struct plan *plan = step->plan;
    const struct options *options = plan->setup->options;
    step->space = plan_work_space(plan, step->arena);
    step->space.expected_bytes = inputs_size(&step->inputs, 0, step->inputs.count);
    step->space.free_memory = options->memory ? NULL : options->free_memory_now;
    const bool sorts = plan->task.technique == TECHNIQUE_SORT || plan->task.join;
    for (size_t i = 0; sorts && i < plan->work_directories.count; i++) {
        const struct work_directory *named = &plan->work_directories.items[i];
        int fd;
        if (!file_create_work(named->name, named->path, &fd, &step->diag))
            return false;
        file_close(&fd);
    }
    return true;
}

static void wire(struct step *step, struct arena *arena)
{
    const struct plan *plan = step->plan;
    struct wiring wiring = { .arena = arena,
                             .limits = step->limits,
                             .space = &step->space,
                             .progress = plan->setup->options->progress,
                             .inputs = &step->inputs,
                             .writers = step->writers,
                             .groups = step->groups };
    step->discards = wiring.discards = ops_open(&wiring, plan->discards, NULL);
    step->task = (struct task){ .plan = &plan->task,
                                .checkpoints = step->checkpoints,
                                .hosts = step->hosts,
                                .is_fed = step->task.is_fed };
    task_wire(&step->task, wiring);
}

size_t step_memory(const struct step *step)
{
    return options_memory(step->plan->setup->options, step->plan->mainsize);
}

/* Makes the step need less memory, or gives false if it cannot.  Lanes beyond two are given up before batches
 * get small: many lanes with small batches spend their time at gates, and their buffers shorten a sort's
 * runs. */
static bool slow_down(struct step *step)
{
    struct batch_limits *limits = &step->limits;
    const size_t least_batch = limits->lanes > 2 ? BEST_BATCH / 2 : limits->lanes * LEAST_BATCH;
    if (limits->bytes > least_batch) {
        limits->bytes /= 2;
        return true;
    }
    if (limits->lanes == 1)
        return false;
    limits->lanes = (unsigned)divide_up(limits->lanes, 2);
    step->fewer_threads = "memory";
    return true;
}

static bool wire_within_memory(struct step *step)
{
    const size_t bound = step_memory(step);
    for (;;) {
        struct arena *arena = arena_child(step->arena);
        step->limits.records = step->limits.bytes / SHORTEST_USUAL_RECORD;
        wire(step, arena);
        struct memory_shares shares = { 0 };
        task_add_shares(&step->task, &shares, arena);
        const size_t used = memory_in_use(step->plan->setup->arena, step->limits.lanes), least = shares.least;
        /* A sort does better with long runs than with big batches. */
        const bool leaves_enough =
            least == 0 || step->limits.bytes <= 2 * LEAST_BATCH || arena_size(arena) + least <= bound / 4;
        if (used + least <= bound && leaves_enough) {
            shares_give(&shares, arena, bound - used);
            return true;
        }
        if (step->task.is_fed || !slow_down(step)) {
            diag_fail(&step->diag, ICE039A, "INSUFFICIENT MAIN STORAGE - this step has %zuK", bound / KIB);
            return diag_advise(&step->diag, "Give it at least --memory %zuM.", divide_up(used + least, MIB));
        }
        arena_destroy(arena);
    }
}

static void start_threads(struct step *step)
{
    const unsigned offered = step->plan->setup->options->threads;
    /* A copy waits for its exit most of the time.  With a thread on each of two processors as well, an empty
     * exit cost 56 ns a record in place of 33. */
    const unsigned threads =
        offered - (offered > 1 && step->hosts[0] && step->plan->task.technique == TECHNIQUE_COPY &&
                   !step->plan->task.join);
    size_t bytes = BEST_BATCH;
    while (bytes < size_min(step->writer_count * BATCH_PER_OUTPUT, LARGEST_BATCH))
        bytes *= 2;
    const uint64_t batches = divide_up(step->space.expected_bytes, bytes);
    step->limits =
        (struct batch_limits){ batches > 0 && batches < threads ? (unsigned)batches : threads, bytes };
    step->fewer_threads = step->limits.lanes < threads ? "small input"
                          : threads < offered          ? "one is left to the exit"
                                                       : NULL;
    if (!wire_within_memory(step))
        return;
    step->worker = pool_start(step->arena, step->limits.lanes);
    if (pool_size(step->worker->pool) < step->limits.lanes)
        step->fewer_threads = "no more threads could be started";
}

struct step *step_open_beside(struct arena *arena, const struct plan *plan, struct log *log,
                              const struct step *leader)
{
    struct step *step = NEW(arena, struct step);
    *step = (struct step){ .arena = arena,
                           .plan = plan,
                           .log = log,
                           .task.is_fed = leader != NULL,
                           .groups = NEW_ARRAY(arena, struct group_counts, plan->groups.count) };
    if (!open_inputs(step) || !open_work_space(step) || !resume_open(step) || !open_outputs(step) ||
        !hosts_start(step))
        return step;
    if (!leader) {
        start_threads(step);
        return step;
    }
    step->inputs.files = leader->inputs.files;
    step->limits = leader->limits;
    step->worker = wire_within_memory(step) ? leader->worker : NULL;
    return step;
}

struct step *step_open(struct arena *arena, const struct plan *plan, struct log *log)
{
    return step_open_beside(arena, plan, log, NULL);
}

/* Ends the progress bar of a step that is abandoned, and so never closed. */
static void end_progress(void *progress)
{
    progress_begin(progress, PHASE_IDLE, 0);
}

bool step_flow(struct step *step)
{
    static const enum phase phases[] = {
        [TECHNIQUE_COPY] = PHASE_COPYING, [TECHNIQUE_SORT] = PHASE_READING, [TECHNIQUE_MERGE] = PHASE_MERGING
    };
    const struct task_plan *task = &step->plan->task;
    struct progress *progress = step->plan->setup->options->progress;
    if (diag_failed(&step->diag))
        return false;
    arena_defer(step->arena, end_progress, progress);
    progress_begin(progress, task->join ? PHASE_READING : phases[task->technique],
                   step->space.expected_bytes);
    if (!task_start(&step->task, step->worker, &step->diag) ||
        !pipeline_drain(step->task.pipeline, step->worker, step->limits.lanes, &step->diag))
        return false;
    task_finish(&step->task);
    return hosts_finish(step);
}

static bool commit(struct step *step, const struct step_result *result)
{
    const struct step_request *request = &step->plan->request;
    if (request->approve && !request->approve(request->context, result, &step->diag))
        return false;
    progress_begin(step->plan->setup->options->progress, PHASE_FLUSHING, 0);
    return writers_commit(step->writers, step->writer_count, step->arena, step->plan->setup->dds,
                          &step->diag);
}

struct step_result step_close(struct step *step)
{
    struct step_result result = { step->plan->return_code };
    const size_t errors = step->log->errors;
    if (step->worker)
        result_add_resources(step, &result);
    if (step->worker && audit(step, &result))
        outcome_log(step, &result);
    result_add_files(step, &result);
    if (diag_failed(&step->diag) || (step->log->errors == errors && !commit(step, &result)))
        inputs_log_error(&step->inputs, &step->diag, step->log);
    progress_begin(step->plan->setup->options->progress, PHASE_IDLE, 0);
    step->plan->setup->options->progress->shares_screen = false;
    if (step->log->errors > errors)
        result.return_code = 16;
    else
        resume_finish(step);
    return result;
}

struct step_result step_run(struct arena *arena, const struct plan *plan, struct log *log,
                            struct listing *listing)
{
    for (;;) {
        struct arena *attempt = arena_child(arena);
        struct step *step = step_open(attempt, plan, log);
        if (listing)
            listing_flush(listing);
        if (step_flow(step) || !step_retries(step))
            return step_close(step);
        arena_destroy(attempt);
    }
}

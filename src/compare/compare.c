/* compare.c - opens the two files, and fits the matcher into the memory that it may have. */
#include "config.h"

#include "compare/compare.h"

#include "access/reader.h"
#include "compare/matcher.h"
#include "compare/repeats.h"
#include "compare/verdict.h"
#include "step/listing.h"

/* A batch of each file stays in the second-level cache. */
#define BEST_BATCH (128 * KIB)

struct comparison {
    struct arena *arena;
    const struct options *options;
    const struct terms *terms;
    struct inputs inputs;       /* OLD's, and then NEW's */
    struct inputs sides[SIDES]; /* the two parts of those */
    struct work_space space;
    struct batch_limits limits;
    struct findings *findings;
    struct arena *wired; /* holds the matcher */
    struct matcher *matcher;
    struct diag diag;
};

static bool open_inputs(struct comparison *c)
{
    const struct compared_side *sides = c->terms->sides;
    const size_t count = sides[SIDE_OLD].task->inputs.count + sides[SIDE_NEW].task->inputs.count;
    if (count > MAX_INPUT_DATASETS)
        return diag_fail(&c->diag, SST013A, "a comparison reads at most %d data sets", MAX_INPUT_DATASETS);
    c->inputs.files = NEW_ARRAY(c->arena, struct input, count);
    for (size_t side = 0; side < SIDES; side++) {
        const struct task_plan *task = sides[side].task;
        c->sides[side] = (struct inputs){ c->inputs.files + c->inputs.count, .count = task->inputs.count };
        for (size_t i = 0; i < task->inputs.count; i++) {
            c->sides[side].files[i] = (struct input){ &task->inputs.items[i], c->inputs.count++ };
            if (!input_open(&c->sides[side].files[i], c->arena, &c->diag))
                return false;
        }
    }
    return true;
}

static struct stream *open_reader(const struct comparison *c, struct arena *arena, enum side_name side)
{
    struct batch_limits limits = c->limits;
    limits.lanes = side == SIDE_OLD ? matcher_lanes(c->terms, limits.lanes) : 1;
    return reader_create(arena, c->sides[side].files, c->sides[side].count, &limits, c->options->progress);
}

/* Fewer threads come first, since only the sorts use them, and then smaller batches. */
static bool wire_within_memory(struct comparison *c)
{
    const size_t bound = options_memory(c->options, 0);
    for (c->limits = (struct batch_limits){ c->options->threads, BEST_BATCH };;) {
        c->wired = arena_child(c->arena);
        c->limits.records = c->limits.bytes / SHORTEST_USUAL_RECORD;
        struct stream *const files[SIDES] = { open_reader(c, c->wired, SIDE_OLD),
                                              open_reader(c, c->wired, SIDE_NEW) };
        struct pile_site site = {
            .arena = c->wired, .limits = c->limits, .space = &c->space, .progress = c->options->progress
        };
        c->matcher = matcher_create(&site, c->findings, files, bound);
        const size_t used = memory_in_use(c->arena, c->limits.lanes), least = used + site.shares.least;
        const bool is_slowest = c->limits.lanes == 1 && c->limits.bytes == LEAST_BATCH;
        if (least <= (is_slowest ? bound : bound / 2)) {
            shares_give(&site.shares, c->wired, bound - used);
            return true;
        }
        if (is_slowest) {
            diag_fail(&c->diag, ICE039A, "INSUFFICIENT MAIN STORAGE - this comparison has %zuK", bound / KIB);
            return diag_advise(&c->diag, "Give it at least --memory %zuM.",
                               divide_up(least + least / 8, MIB));
        }
        arena_destroy(c->wired);
        c->limits.bytes /= c->limits.lanes == 1 ? 2 : 1;
        c->limits.lanes = (c->limits.lanes + 1) / 2;
    }
}

/* 0 if it is not known, as for a pipe. */
static uint64_t size_of(const struct comparison *c, enum side_name side)
{
    const struct inputs *inputs = &c->sides[side];
    uint64_t size = 0;
    for (const struct input *input = inputs->files; input < inputs->files + inputs->count; input++) {
        if (!input->seekable)
            return 0;
        size += input->size;
    }
    return size;
}

static bool look_for_repeats(struct comparison *c, enum side_name side)
{
    if (size_of(c, side) == 0 || !repeats_are_possible(c->findings, side))
        return true;
    struct arena *arena = arena_child(c->arena);
    struct lane lane = { .worker = pool_start(arena, 1) };
    struct key_cursor file;
    key_cursor_open(&file, arena, open_reader(c, arena, side), NULL);
    progress_begin(c->options->progress, PHASE_READING, size_of(c, side));
    const bool read = repeats_find(c->findings, side, &file, &lane);
    c->diag = lane.diag;
    arena_destroy(arena);
    return read;
}

static bool compare(struct comparison *c)
{
    c->findings = findings_create(c->arena, c->terms);
    c->space = plan_work_space(c->terms->sides[SIDE_OLD].plan, c->arena);
    c->space.origins = true;
    if (!open_inputs(c) || !wire_within_memory(c))
        return false;
    const uint64_t old_size = size_of(c, SIDE_OLD), new_size = size_of(c, SIDE_NEW);
    struct worker *worker = pool_start(c->arena, c->limits.lanes);
    progress_begin(c->options->progress, PHASE_READING, old_size && new_size ? old_size + new_size : 0);
    bool compared = matcher_run(c->matcher, worker, &c->diag);
    arena_destroy(c->wired);
    compared = compared && look_for_repeats(c, SIDE_OLD) && look_for_repeats(c, SIDE_NEW);
    progress_begin(c->options->progress, PHASE_IDLE, 0);
    return compared && inputs_check_unchanged(&c->inputs, &c->diag);
}

void compare_main(struct execution *execution)
{
    struct log *log = execution->log;
    struct comparison c = { .arena = execution->arena,
                            .options = execution->options,
                            .terms = terms_settle(execution->arena, execution->options, execution->dds,
                                                  execution->request, log) };
    if (c.terms)
        dds_warn_unused(execution->dds, log);
    const bool compared = c.terms && compare(&c);
    if (c.terms && !compared)
        inputs_log_error(&c.inputs, &c.diag, log);
    listing_print(c.options->console, log, SEVERITY_WARNING);
    execution->return_code = compared ? (int)findings_likeness(c.findings) : 16;
    if (!compared)
        return;
    verdict_print(c.findings, ((const struct compare_request *)execution->request)->coloured);
    execution->details = json_held(log->arena, json_pack("{so}", "compare", verdict_json(c.findings)));
}

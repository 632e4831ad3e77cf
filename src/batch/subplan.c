/* subplan.c - asks for an excerpt of the step. */
#include "config.h"

#include "batch/subplan.h"
#include "plan/planner.h"

#include <inttypes.h>

struct subplan *subplan_make(struct batch_job *job, struct arena *arena)
{
    struct subplan *subplan = NEW(arena, struct subplan);
    *subplan = (struct subplan){
        .job = job,
        .arena = arena,
        .excerpt = { &job->plan, TAKES_TOTALS },
        .request = { .excerpt = &subplan->excerpt, .line_end = job->table.line_end, .digests = true },
        .log = { job->log->arena }
    };
    return subplan;
}

static struct dataset renamed(struct arena *arena, struct dataset dataset, const char *name, const char *path)
{
    struct dd *dd = arena_copy(arena, dataset.dd, sizeof *dd);
    dd->name = name;
    dd->path = path;
    dataset.dd = dd;
    return dataset;
}

struct dataset *subplan_add_input(struct subplan *subplan, const struct dataset *model, const char *name,
                                  const char *path)
{
    struct dataset *input = LIST_ADD(subplan->arena, subplan->excerpt.inputs);
    *input = renamed(subplan->arena, *model, name, path);
    return input;
}

struct dataset *subplan_add_output(struct subplan *subplan, const struct dataset *model, const char *name,
                                   const char *path)
{
    struct dataset *output = NEW(subplan->arena, struct dataset);
    *output = renamed(subplan->arena, *model, name, path);
    *LIST_ADD(subplan->arena, subplan->excerpt.outputs) =
        (struct framer){ output, model->format, subplan->job->plan.setup->charset.blank };
    return output;
}

/* Where a stretch starts, the number of its first record is not known, so messages count from there. */
void subplan_add_stretch(struct subplan *subplan, struct stretch stretch)
{
    const struct batch_job *job = subplan->job;
    subplan->excerpt.takes |= TAKES_ASSUMPTIONS;
    for (uint64_t i = 0, start = 0; i < job->table.inputs.count; start += job->table.inputs.items[i++].size) {
        const struct dataset *file = &job->plan.task.inputs.items[i];
        const uint64_t size = job->table.inputs.items[i].size;
        const struct stretch own = { size_less(stretch.first, start),
                                     size_min(size_less(stretch.end, start), size) };
        if (own.first >= own.end)
            continue;
        const char *name =
            own.first > 0 ? arena_format(subplan->arena, "%s after byte %" PRIu64, file->dd->name, own.first)
                          : file->dd->name;
        struct dataset *input = subplan_add_input(subplan, file, name, file->dd->path);
        input->continues = own.first > 0;
        if (own.end - own.first < size)
            input->stretch = own;
    }
}

int subplan_run(struct subplan *subplan, enum severity least)
{
    struct batch_job *job = subplan->job;
    struct planner planner = { job->plan.setup, subplan->arena, &subplan->log };
    if (subplan->excerpt.inputs.count == 0)
        subplan_add_input(subplan, &job->piece, job->plan.task.source, "DUMMY");
    listing_flush(&job->listing);
    plan_request(&planner, &subplan->request);
    subplan->result = step_run(subplan->arena, planner.plan, &subplan->log, NULL);
    job_relay(job, &subplan->log, least);
    *LIST_ADD(job->log->arena, job->execution->operations) =
        (struct operation_result){ NULL, subplan->result };
    return subplan->result.return_code;
}

void subplan_seal_outputs(const struct subplan *subplan, struct unit_state *unit)
{
    const struct file_results outputs = subplan->result.outputs;
    for (struct file_result *file = outputs.items; file < LIST_END(outputs); file++) {
        struct seal *seal = LIST_ADD(subplan->job->arena, unit->written);
        *seal = seal_make(file->path, file->bytes, file->digest);
        seal->sums = sums_of_files(subplan->job->arena, (struct file_results){ file, 1 });
    }
}

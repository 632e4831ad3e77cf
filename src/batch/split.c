/* split.c - sortstep batch split: a copy of one slice, with a partition on its one group. */
#include "config.h"

#include "batch/perform.h"
#include "batch/subplan.h"
#include "os/directory.h"

static bool add_outputs(struct subplan *subplan, const struct unit_state *unit)
{
    struct batch_job *job = subplan->job;
    for (size_t i = 0; i < slice_files(job, unit->number); i++) {
        const bool is_heading = i == job->table.parts; /* no key is routed to it */
        const char *directory = job_path(job, "part-%04zu", i + 1);
        if (!is_heading && !file_check(directory_create(directory), "create", directory, &job->diag))
            return false;
        subplan_add_output(subplan, &job->piece,
                           is_heading ? "the heading" : arena_format(subplan->arena, "part %zu", i + 1),
                           unit_file(job, unit, i))
            ->continues = !is_heading;
    }
    return true;
}

static bool inputs_held_still(void *context, UNUSED const struct step_result *result, struct diag *diag)
{
    return job_check_inputs(context, false) || job_refuse(context, diag);
}

static int split_slice(struct batch_job *job, struct unit_state *unit, struct arena *arena)
{
    const struct control_table *table = &job->table;
    const struct keyer *keyer = job->partitioning.keyer;
    const struct partition partition = { keyer, table->cuts.data, table->cuts.length / keyer->length };
    struct subplan *subplan = subplan_make(job, arena);
    subplan->request.approve = inputs_held_still;
    subplan->request.context = job;
    subplan->excerpt.partition = &partition;
    subplan->excerpt.heading = unit->number == 1 ? table->options.header : 0;
    subplan_add_stretch(subplan,
                        (struct stretch){ table->bounds[unit->number - 1], table->bounds[unit->number] });
    if (!job_check_inputs(job, false) || !add_outputs(subplan, unit))
        return job_fail(job);
    /* Only errors: a total's warning would come once for each part. */
    const int code = subplan_run(subplan, SEVERITY_ERROR);
    unit->read = sums_of_files(job->arena, subplan->result.inputs);
    if (code <= 4)
        subplan_seal_outputs(subplan, unit);
    return code;
}

int batch_split(struct batch_job *job)
{
    return job_open(job) ? units_perform(job, UNIT_SLICE, split_slice) : job_fail(job);
}

/* resume.c - --checkpoint.  A fingerprint of the cards and the input files rejects a stale checkpoint
 * cheaply.  The sorter's hash of the records then proves that the input is the same. */
#include "config.h"

#include "step/parts.h"

#include <inttypes.h>
#include <xxhash.h>

#include "os/path.h"

#define STALE "the input or the cards have changed since the checkpoint in %s, so the sort starts again"

static uint64_t mix(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static uint64_t fingerprint(const struct step *step, const struct task_plan *task)
{
    uint64_t hash = plan_fingerprint(task, step->space.origins);
    for (size_t i = 0; i < step->inputs.count; i++) {
        const struct path_status status = path_status(step->inputs.files[i].dataset->dd->path);
        hash = mix(hash, arena_format(step->arena, "%" PRIu64 " %" PRId64, status.size, status.modified));
    }
    return hash;
}

static bool check_inputs(struct step *step)
{
    for (const struct input *input = step->inputs.files; input < step->inputs.files + step->inputs.count;
         input++) {
        const struct dd *dd = input->dataset->dd;
        if (!dd->temporary && path_is_special(dd->path))
            return diag_fail(&step->diag, SST001A,
                             "--checkpoint needs input that can be read again, and %s (%s) is not a file",
                             dd->name, dd->path);
    }
    return true;
}

static bool open_one(struct step *step, const struct task_plan *task, size_t index)
{
    const struct options *options = step->plan->setup->options;
    if (task->technique != TECHNIQUE_SORT)
        return true;
    const char *name =
        arena_format(step->arena, "%08" PRIx32 "-%zu-%zu",
                     (uint32_t)mix(0, options->name ? options->name : ""), step->plan->request.number, index);
    const struct checkpoint *checkpoint = step->checkpoints[index] =
        checkpoint_open(step->arena, options->checkpoint, name, fingerprint(step, task), &step->diag);
    if (checkpoint && checkpoint->was_stale)
        log_message(step->log, SST105W, STALE, options->checkpoint);
    else if (checkpoint && checkpoint->found.count > 0)
        log_message(step->log, SST203I, "RESUMING FROM THE CHECKPOINT IN %s - RUNS: %zu, RECORDS: %" PRIu64,
                    options->checkpoint, checkpoint->found.count, checkpoint_reached(checkpoint).records);
    return checkpoint != NULL;
}

bool resume_open(struct step *step)
{
    const struct task_plan *task = &step->plan->task;
    const char *directory = step->plan->setup->options->checkpoint;
    if (!directory || (task->technique != TECHNIQUE_SORT && !task->join))
        return true;
    step->space.directories[0] = (struct work_directory){ "--checkpoint", directory, 0 };
    step->space.count = 1;
    bool opened = check_inputs(step);
    for (size_t i = 0; opened && i < step->plan->tasks.count; i++)
        opened = open_one(step, step->plan->tasks.items[i], i);
    return opened;
}

void resume_finish(const struct step *step)
{
    for (size_t i = 0; i < COUNT_OF(step->checkpoints); i++)
        if (step->checkpoints[i])
            checkpoint_remove(step->checkpoints[i]);
}

bool step_retries(struct step *step)
{
    const bool differs = step->diag.cause == CAUSE_STALE_CHECKPOINT;
    bool retries = false;
    if (!differs && step->diag.cause != CAUSE_DAMAGE)
        return false;
    for (size_t i = 0; i < COUNT_OF(step->checkpoints); i++)
        retries |= checkpoint_reached(step->checkpoints[i]).records > 0;
    /* What has gone down a pipe cannot be taken back. */
    for (size_t i = 0; i < step->writer_count; i++)
        retries &= !output_is_direct(step->writers[i].output) || writer_size(&step->writers[i]) == 0;
    resume_finish(step);
    if (retries)
        log_message(step->log, SST105W,
                    differs ? STALE : "the checkpoint in %s is damaged, so the sort starts again",
                    step->space.directories->path);
    return retries;
}

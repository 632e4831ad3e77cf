/* slurm.c - a job's script and logs lie in the batch's directory, under slurm/.
 *
 * A job waits for the one before it to end, not to succeed.  After a killed task, one that waited for success
 * would stay in the queue for ever; this way it runs, finds what is missing, and says so. */
#include "config.h"

#include "batch/slurm.h"

#include "base/text.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process.h"

const char slurm_task_number[] = "\"$SLURM_ARRAY_TASK_ID\"";

/* Such as 1-4,7. */
static const char *array_text(struct arena *arena, struct unit_numbers numbers)
{
    const char *text = "";
    for (size_t first = 0, last; first < numbers.count; first = last + 1) {
        for (last = first; last + 1 < numbers.count && numbers.items[last + 1] == numbers.items[last] + 1;)
            last++;
        text = arena_format(arena, "%s%s%zu", text, *text ? "," : "", numbers.items[first]);
        text = last > first ? arena_format(arena, "%s-%zu", text, numbers.items[last]) : text;
    }
    return text;
}

static const char *script_text(struct arena *arena, const char *const *words)
{
    const char *text = arena_format(arena, "#!/bin/sh\ncd %s || exit 16\nexec",
                                    shell_word(arena, path_absolute(arena, ".")));
    for (; *words; words++)
        text = arena_format(arena, "%s %s", text,
                            *words == slurm_task_number ? *words : shell_word(arena, *words));
    return arena_format(arena, "%s\n", text);
}

/* The user's options may rename the job and its logs; the later of two options wins. */
static const char *const *sbatch_line(const struct batch_job *job, const struct slurm_job *slurm,
                                      const char *directory, const char *script)
{
    struct arena *arena = job->arena;
    const struct texts own = job->request->sbatch_options;
    struct texts words = { NULL, 0 };
    *LIST_ADD(arena, words) = "sbatch";
    TEXTS_ADD(arena, words, "--job-name=sortstep-%s", slurm->name);
    TEXTS_ADD(arena, words, "--chdir=%s", directory);
    TEXTS_ADD(arena, words, "--output=%s-%s.log", slurm->name, slurm->array.count > 0 ? "%A-%a" : "%j");
    LIST_EXTEND(arena, words, own);
    if (slurm->array.count > 0)
        TEXTS_ADD(arena, words, "--array=%s", array_text(arena, slurm->array));
    if (slurm->cluster) /* a job can depend only on one in its own cluster */
        TEXTS_ADD(arena, words, "--clusters=%s", slurm->cluster);
    if (slurm->after)
        TEXTS_ADD(arena, words, "--dependency=afterany:%s", slurm->after);
    *LIST_ADD(arena, words) = "--parsable";
    *LIST_ADD(arena, words) = script;
    *LIST_ADD(arena, words) = NULL;
    return words.items;
}

static bool call_sbatch(struct batch_job *job, struct slurm_job *slurm, const char *directory,
                        const char *script)
{
    const char *scratch = "";
    struct process_end end = { false };
    struct span reply = { (const uint8_t *)"", 0 };
    int error = directory_create_temporary(job->arena, directory, &scratch);
    const struct process sbatch = { .arguments = sbatch_line(job, slurm, directory, script),
                                    .input = "/dev/null",
                                    .output = arena_format(job->arena, "%s/reply", scratch) };
    if (error || (error = process_run(&sbatch, &end)) ||
        (error = file_read_whole(job->arena, sbatch.output, 64 * KIB, &reply))) {
        diag_fail(&job->diag, SST406A, "cannot run sbatch: %s", strerror(error));
        return diag_advise(&job->diag,
                           "Submit from a machine that has Slurm's commands, or leave out --slurm.");
    }
    /* The reply is ID, or ID;CLUSTER. */
    const char *text = (const char *)reply.data, *rest = text + strspn(text, "0123456789");
    slurm->id = arena_text(job->arena, text, (size_t)(rest - text));
    if (*rest == ';')
        slurm->cluster = arena_text(job->arena, rest + 1, strcspn(rest + 1, " \r\n"));
    slurm->status = end.number;
    if (*slurm->id && !end.signalled)
        return true;
    diag_fail(&job->diag, SST406A, "sbatch did not take the %s job", slurm->name);
    return diag_advise(&job->diag,
                       "Mend what it says above and submit again: no task that is complete runs twice.");
}

bool slurm_submit(struct batch_job *job, struct slurm_job *slurm)
{
    const char *directory = path_absolute(job->arena, job_path(job, "slurm"));
    const char *script = arena_format(job->arena, "%s/%s.sh", directory, slurm->name);
    if (!file_check(directory_create(directory), "create", directory, &job->diag) ||
        !text_write(job->arena, script, script_text(job->arena, slurm->words), false, &job->diag) ||
        !call_sbatch(job, slurm, directory, script))
        return false;
    log_message(job->log, SST475I, "%s is Slurm job %s%s%s", slurm->name, slurm->id,
                slurm->array.count > 0 ? ", with the tasks " : "", array_text(job->arena, slurm->array));
    listing_flush(&job->listing);
    return true;
}

/* run.c - sortstep batch run: the cards or a COMMAND, on what the slices have for one part. */
#include "config.h"

#include "batch/job.h"

#include "batch/perform.h"
#include "batch/subplan.h"
#include "dataset/label.h"
#include "os/directory.h"
#include "os/process.h"

struct part_reading {
    struct batch_job *job;
    struct unit_state *part;
};

static bool read_what_was_split(void *context, const struct step_result *result, struct diag *diag)
{
    const struct part_reading *reading = context;
    struct batch_job *job = reading->job;
    struct unit_state *part = reading->part;
    const struct sums expected = states_part_sums(job, job->slices, part->number);
    part->read = sums_of_files(job->arena, result->inputs);
    const char *difference = sums_difference(job->arena, &part->read, &expected, job->plan.task.totals);
    return !difference || diag_fail(diag, SST405A, "part %zu did not read what was split for it: %s",
                                    part->number, difference);
}

/* Runs SUBPLAN on the part's files, in the order of their slices, which is that of the input. */
static int run_subplan(struct subplan *subplan, struct unit_state *unit, enum severity least)
{
    struct batch_job *job = subplan->job;
    struct part_reading reading = { job, unit };
    const char *name = arena_format(subplan->arena, "part %zu", unit->number);
    for (const struct unit_state *slice = job->slices; slice < job->slices + job->table.slices; slice++) {
        if (!unit_check_file(job, slice, unit->number - 1))
            return job_fail(job);
        subplan_add_input(subplan, &job->piece, name, unit_file(job, slice, unit->number - 1));
    }
    subplan->request.approve = read_what_was_split;
    subplan->request.context = &reading;
    return subplan_run(subplan, least);
}

static int run_cards(struct batch_job *job, struct unit_state *unit, struct arena *arena)
{
    struct subplan *subplan = subplan_make(job, arena);
    subplan->excerpt.takes |= TAKES_TASK | (job->partitioning.finish == FINISH_MERGE ? 0 : TAKES_OUTREC);
    subplan->excerpt.reformats = job->parts_reformat;
    subplan_add_output(subplan, &job->result, "result", unit_file(job, unit, 0));
    if (!job->parts_reformat)
        subplan->excerpt.outputs.items->from = job->plan.task.made;
    const int code = run_subplan(subplan, unit, SEVERITY_INFORMATION);
    if (code > 4)
        return code;
    subplan_seal_outputs(subplan, unit);
    unit->omitted = subplan->result.counts.omitted;
    unit->summed = subplan->result.counts.summed;
    unit->ascii_sign_read = job->plan.flags->ascii_sign_read;
    unit->zoned_sign_written = job->plan.flags->zoned_sign_written;
    return code;
}

/* The files of one attempt, in a directory of their own, so that nothing a killed attempt left can become the
 * result. */
struct command_attempt {
    struct arena *arena;
    const char *part, *input, *output;
};

static bool prepare_attempt(struct batch_job *job, struct command_attempt *attempt)
{
    struct arena *arena = attempt->arena;
    struct texts stale;
    const char *directory = "";
    int error = directory_list(arena, attempt->part, "sortstep-??????", &stale);
    for (size_t i = 0; i < stale.count; i++)
        path_remove(arena_format(arena, "%s/%s", attempt->part, stale.items[i]));
    if (error || (error = directory_create_temporary(arena, path_absolute(arena, attempt->part), &directory)))
        return file_check(error, "work in", attempt->part, &job->diag);
    attempt->input = arena_format(arena, "%s/SORTIN", directory);
    attempt->output = arena_format(arena, "%s/SORTOUT", directory);
    return true;
}

/* Copies the part's files into one, which the command may change or remove. */
static int stage_input(struct batch_job *job, struct unit_state *unit, const struct command_attempt *attempt)
{
    struct arena *arena = arena_child(attempt->arena);
    struct subplan *subplan = subplan_make(job, arena);
    subplan->request.scratch = true;
    subplan_add_output(subplan, &job->piece, "DD_SORTIN", attempt->input);
    const int code = run_subplan(subplan, unit, SEVERITY_ERROR);
    arena_destroy(arena);
    return code;
}

static int call_command(struct batch_job *job, const struct unit_state *unit,
                        const struct command_attempt *attempt)
{
    struct arena *arena = attempt->arena;
    const struct dataset *piece = &job->piece;
    const struct dd label = { .recfm = piece->recfm,
                              .lrecl = piece->format.open ? 0 : piece->format.lrecl,
                              .filedata = piece->filedata,
                              .charset = job->plan.setup->charset_name,
                              .encoding = piece->dd->encoding };
    const char *settings[] = { arena_format(arena, "DD_SORTIN=%s", attempt->input),
                               arena_format(arena, "DCB_SORTIN=%s", label_parameters(arena, &label)),
                               arena_format(arena, "DD_SORTOUT=%s", attempt->output),
                               arena_format(arena, "SORTSTEP_PART=%zu", unit->number) };
    const struct texts command = job->request->command;
    const char **words = NEW_ARRAY(arena, const char *, command.count + 1);
    memcpy(words, command.items, command.count * sizeof *words);
    struct process_end end;
    /* The command runs outside the terminal's process group, where reading the keyboard would stop it. */
    const struct process process = { .arguments = words,
                                     .environment = process_environment(
                                         arena, (struct texts){ settings, COUNT_OF(settings) }),
                                     .input = job->execution->options->console.typing ? "/dev/null" : NULL };
    const int error = process_watch(&process, &(struct process_listener){ NULL }, &end);
    if (error) {
        diag_fail(&job->diag, SST406A, "part %zu: cannot run %s: %s", unit->number, *words, strerror(error));
        return job_fail(job);
    }
    if (end.signalled || (end.number != 0 && end.number != 4))
        log_message(job->log, SST406A, "part %zu: %s %s %d", unit->number, *words,
                    end.signalled ? "was ended by signal" : "ended with", end.number);
    return end.signalled ? 128 + end.number : end.number;
}

/* Keeps the command's output as the part's result.  Its attributes are not known until reconcile, so only its
 * bytes are sealed. */
static bool adopt_output(struct batch_job *job, struct unit_state *unit,
                         const struct command_attempt *attempt)
{
    const char *result = unit_file(job, unit, 0);
    const bool durable = !job->table.options.no_sync;
    if (!path_exists(attempt->output)) {
        if (unit->read.records > 0)
            log_message(job->log, SST452W, "part %zu: the command made no file at DD_SORTOUT", unit->number);
        return true;
    }
    struct digest *digest = digest_create(attempt->arena);
    struct stat status = { 0 };
    int error = path_stat(attempt->output, &status);
    error = error ? error : digest_add_file(digest, attempt->arena, attempt->output);
    error = error || !durable ? error : path_flush(attempt->output);
    error = error ? error : path_rename(attempt->output, result);
    error = error || !durable ? error : path_flush(attempt->part);
    *LIST_ADD(job->arena, unit->written) = seal_make(result, (uint64_t)status.st_size, digest_value(digest));
    return !error || diag_fail(&job->diag, ICE061A, "I/O ERROR - cannot keep the command's output as %s: %s",
                               result, strerror(error));
}

static int run_command(struct batch_job *job, struct unit_state *unit, struct arena *arena)
{
    struct command_attempt attempt = { arena, job_path(job, "part-%04zu", unit->number) };
    unit->by_command = true;
    if (!prepare_attempt(job, &attempt) || stage_input(job, unit, &attempt) != 0)
        return job_fail(job);
    const int code = call_command(job, unit, &attempt);
    return (code != 0 && code != 4) || adopt_output(job, unit, &attempt) ? code : job_fail(job);
}

bool run_check_request(struct batch_job *job)
{
    const bool has_command = job->request->command.count > 0;
    if (!has_command && !job->table.has_cards) {
        diag_fail(&job->diag, SST001A, "the batch was planned without cards, so its parts need a COMMAND");
        return diag_advise(&job->diag, "Add -- and the program to run.");
    }
    if (!has_command || !(job->plan.task.inrec || job->plan.outrec))
        return true;
    diag_fail(&job->diag, SST001A, "a COMMAND cannot stand in for cards that have INREC or OUTREC");
    return diag_advise(&job->diag, "Plan the batch without cards.");
}

int batch_run(struct batch_job *job)
{
    if (!job_open(job) || !run_check_request(job) || !(job->slices = states_read(job, UNIT_SLICE, true)))
        return job_fail(job);
    return units_perform(job, UNIT_PART, job->request->command.count > 0 ? run_command : run_cards);
}

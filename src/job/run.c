/* run.c - a job's steps in turn, and the table at its end.  The job's own messages go to standard error. */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/signals.h"
#include "idcams/copy.h"
#include "idcams/idcams.h"
#include "job/runner.h"
#include "os/directory.h"
#include "step/listing.h"

/* A step's row in the table. */
struct step_row {
    const char *ending;
    struct step_result result;
    bool counted;
};

/* Repeats the step's first error in the job's log, so that nobody has to look for it in the spool.  A
 * terminal has shown it already, so there it goes only to the report. */
static void repeat_first_error(struct runner *runner, const struct log *log)
{
    struct log *own = runner->log;
    const bool shown = runner->options->console.watched && own->printed == own->entries.count;
    for (struct log_entry *entry = log->entries.items; entry < LIST_END(log->entries); entry++)
        if (entry->severity == SEVERITY_ERROR) {
            log_append_entry(own, log, entry);
            own->printed += shown;
            return;
        }
}

/* A new data set is reported under the name that it is about to get. */
static void name_outputs(const struct runner *runner, struct file_results outputs)
{
    for (struct file_result *output = outputs.items; output < LIST_END(outputs); output++)
        for (const struct allotment *a = runner->allotments.items; a < LIST_END(runner->allotments); a++)
            output->path = output->path && strcmp(output->path, a->dd.path) == 0 ? a->home : output->path;
}

static int run_built_in(struct runner *runner, const struct built_in *program, struct step_row *row)
{
    struct dds dds = { runner->arena };
    for (size_t i = 0; i < runner->allotments.count; i++) {
        const struct dd *dd = &runner->allotments.items[i].dd;
        *dds_add(&dds, dd->name, dd->path) = *dd;
    }
    struct options options = built_in_prepare(program, runner->step, runner->options, &dds);
    options.name = runner->job->name;
    struct log log = { runner->arena };
    struct execution execution = { .arena = runner->arena,
                                   .options = &options,
                                   .dds = &dds,
                                   .log = &log,
                                   .request = runner->resolver.catalog.directory };
    execute(program->main, &execution);

    const bool failed = program->failure && execution.return_code == 16;
    runner->failure = failed && !execution.failure ? FAILURE_RETURNS : execution.failure;
    runner->unfinished = execution.unfinished;
    row->result = execution_result(&execution);
    row->counted = execution.operations.count > 0;
    name_outputs(runner, row->result.outputs);
    if (execution.return_code != 0 && dds_find(&dds, program->messages))
        repeat_first_error(runner, &log);
    const char *abend = failure_abend_code(runner->failure);
    if (runner->failure >= FAILURE_ABEND)
        log_message(runner->log, SST307A, "ABEND%s%s IN STEP %s", abend ? " " : "", abend ? abend : "",
                    runner->step->name);
    else if (runner->failure > FAILURE_RETURNS)
        log_message(runner->log, SST307A, "STEP %s WAS REFUSED, WHICH COUNTS AS AN ABEND",
                    runner->step->name);
    return failed ? program->failure : execution.return_code;
}

/* False if the job cannot go on. */
static bool run_step(struct runner *runner, struct step_end *outcome, struct step_row *row)
{
    const struct job_step *step = runner->step;
    const struct built_in *program = built_in_of(step->program);
    runner->failure = FAILURE_NONE;
    runner->died = runner->unfinished = false;
    row->ending = "JCL ERROR";
    if (!allocate_step(runner))
        return log_diag(runner->log, &runner->diag);
    int code = 0;
    if (program) {
        code = run_built_in(runner, program, row);
    } else if (step->program == PROGRAM_OTHER && !run_external(runner, &code)) {
        runner->failure = runner->diag.failure > FAILURE_RETURNS ? runner->diag.failure : FAILURE_REFUSED;
        log_diag(runner->log, &runner->diag);
    }
    /* A built-in program that got to its end has replaced its outputs, and a signal cannot take that back. */
    if (!signals_check(&runner->diag) && !(program && !runner->failure && code <= 4))
        runner->failure = FAILURE_S222;
    *outcome = (struct step_end){ runner->failure > FAILURE_RETURNS ? ABENDED : RETURNED, code };
    row->ending = outcome->ending == ABENDED ? "ABEND" : arena_format(runner->arena, "%d", code);
    return (dispose_step(runner) && signals_check(&runner->diag)) || log_diag(runner->log, &runner->diag);
}

/* Runs the runner's step, and adds its result to the job's.  False if the job cannot go on. */
static bool take_turn(struct runner *runner, struct execution *execution, struct step_end *outcome,
                      struct step_row *row)
{
    const struct job_step *step = runner->step;
    log_message(runner->log, SST351I, "STEP %s: PGM=%s", step->name, step->program_name);
    listing_show(runner->log, runner->options);
    const bool going = run_step(runner, outcome, row), returned = going && outcome->ending == RETURNED;
    const int code = row->result.return_code = returned ? outcome->code : 16;
    row->result.balanced |= !row->counted;
    runner->abended |= !returned;
    runner->highest = code > runner->highest ? code : runner->highest;
    *LIST_ADD(runner->arena, execution->operations) =
        (struct operation_result){ step->name, row->result, .line = step->place.card->line };
    return going;
}

static void end_job(struct runner *runner)
{
    if (!dispose_job(runner) && !log_diag(runner->log, &runner->diag) && runner->highest < 16)
        runner->highest = 16;
}

static void print_table(struct runner *runner, const struct step_row *rows)
{
    const struct job *job = runner->job;
    int width = (int)strlen("STEP");
    for (size_t i = 0; i < job->steps.count; i++)
        width = (int)size_max((size_t)width, strlen(job->steps.items[i].name));
    log_message(runner->log, NO_MESSAGE, "%-*s  %-8s  %9s  %12s  %12s", width, "STEP", "PROGRAM", "CODE",
                "RECORDS IN", "RECORDS OUT");
    for (size_t i = 0; i < job->steps.count; i++) {
        const struct counts counts = rows[i].result.counts;
        log_message(runner->log, NO_MESSAGE, "%-*s  %-8s  %9s%s", width, job->steps.items[i].name,
                    job->steps.items[i].program_name, rows[i].ending,
                    rows[i].counted
                        ? arena_format(runner->arena, "  %12" PRIu64 "  %12" PRIu64, counts.in, counts.out)
                        : "");
    }
}

static int run_steps(struct runner *runner, struct execution *execution)
{
    const struct job *job = runner->job;
    struct step_end *outcomes = NEW_ARRAY(runner->arena, struct step_end, job->steps.count);
    struct step_row *rows = NEW_ARRAY(runner->arena, struct step_row, job->steps.count);
    bool going = true;
    for (size_t i = 0; i < job->steps.count; i++) {
        const struct job_step *step = runner->step = &job->steps.items[i];
        runner->number++;
        rows[i].ending = !step->selected ? "SKIPPED" : !going ? "NOT RUN" : "BYPASSED";
        if (step->selected && going && condition_holds(step->condition, outcomes))
            going = take_turn(runner, execution, &outcomes[i], &rows[i]);
    }
    end_job(runner);
    print_table(runner, rows);
    log_message(runner->log, SST353I, "%s ENDED - HIGHEST RETURN CODE %d", job->name, runner->highest);
    return runner->highest;
}

static bool make_spool(const char *directory, struct diag *diag)
{
    const int error = directory ? directory_create(directory) : 0;
    return !error || diag_fail(diag, SST003A, "--spool: cannot create %s: %s", directory, strerror(error));
}

static void lock_step(const struct runner *runner, const struct job_step *step)
{
    struct locks *locks = runner->options->locks;
    const struct catalog *catalog = &runner->resolver.catalog;
    for (const struct job_dd *dd = step->dds.items; dd < LIST_END(step->dds); dd++) {
        const struct ams_command *commands;
        if (dd->kind == JOB_DD_DATASET && !dd->dsname.temporary) {
            const bool shared = dd->status == DISP_SHR && dd->normal != DISPOSE_DELETE;
            idcams_lock_path(locks, catalog, catalog_path(catalog, dd->dsname.name), shared);
        }
        if (step->program == PROGRAM_IDCAMS && job_dd_holds_cards(step, dd) &&
            ams_read(runner->arena, &dd->data, &commands, &(struct log){ runner->arena }))
            idcams_add_locks(locks, catalog, commands);
    }
}

/* As z/OS does, a job takes all its data sets before its first step, and holds them to its end. */
static bool start_job(struct runner *runner, struct execution *execution)
{
    const struct job *job = runner->job =
        job_prepare(runner->arena, runner->request, runner->options, runner->log);
    for (; job; job = job->next)
        for (const struct job_step *step = job->steps.items; step < LIST_END(job->steps); step++)
            if (step->selected && step->program != PROGRAM_STUB)
                lock_step(runner, step);
    if (!runner->job || !execution_take_locks(execution))
        return false;
    directory_sweep(runner->arena, runner->resolver.catalog.directory, NURSERY_PREFIX);
    return make_spool(runner->request->spool, &runner->diag) || log_diag(runner->log, &runner->diag);
}

static struct runner runner_for(struct execution *execution)
{
    const struct job_request *request = execution->request;
    struct log *log = execution->log;
    execution->return_code = 16;
    return (struct runner){ .arena = log->arena,
                            .lifetime = execution->arena,
                            .request = request,
                            .options = execution->options,
                            .log = log,
                            .resolver.catalog = { .arena = log->arena,
                                                  .directory = request->site.catalog,
                                                  .temporaries = request->state,
                                                  .log = log,
                                                  .durable = !execution->options->no_sync } };
}

/* Each job of a file has its own temporaries and its own view of the groups.  Their steps are numbered on, so
 * that two jobs of one name do not share files in the spool. */
static int run_job(struct runner runner, struct execution *execution)
{
    const char *parent = copy_scratch_parent(runner.options);
    runner.lifetime = arena_child(runner.lifetime);
    directory_sweep(runner.arena, parent, SCRATCH_PREFIX);
    const int error =
        directory_create_swept(runner.lifetime, parent, SCRATCH_PREFIX, &runner.resolver.catalog.temporaries);
    if (error)
        log_message(runner.log, SST006A, "cannot use %s as a work directory: %s", parent, strerror(error));
    const int code = error ? 16 : run_steps(&runner, execution);
    arena_destroy(runner.lifetime);
    return code;
}

void job_run_main(struct execution *execution)
{
    struct runner runner = runner_for(execution);
    if (start_job(&runner, execution)) {
        int highest = 0;
        do {
            const int code = run_job(runner, execution);
            highest = code > highest ? code : highest;
            runner.number += runner.job->steps.count;
        } while ((runner.job = runner.job->next) && signals_check(&runner.diag));
        execution->return_code = highest;
    }
    listing_show(runner.log, runner.options);
}

/* Gives 0 if the job can go on, which is all that the script asks.  The step's return code goes to the state
 * file. */
static int run_script_step(struct runner *runner, struct execution *execution, const char *name)
{
    struct step_end outcome = { NOT_RUN };
    struct step_row row = { NULL };
    if (!start_job(runner, execution))
        return 16;
    struct job_step *step = runner->job->steps.items;
    step->name = name;
    step->parm = runner->options->parm;
    runner->step = step;
    const bool going = take_turn(runner, execution, &outcome, &row);
    log_message(runner->log, SST354I, "STEP %s ENDED: %s", name, row.ending);
    TEXTS_ADD(runner->arena, runner->endings, "step %zu %s", runner->number, going ? row.ending : "ABEND");
    return (state_save(runner) || log_diag(runner->log, &runner->diag)) && going ? 0 : 16;
}

static int end_script(struct runner *runner, struct execution *execution, bool stopped)
{
    for (size_t i = 0; i < runner->resolver.catalog.groups.count; i++)
        locks_add(runner->options->locks,
                  (struct lock){ LOCK_FILE, runner->resolver.catalog.groups.items[i].base, true });
    runner->abended |= stopped;
    if (execution_take_locks(execution))
        end_job(runner);
    else
        stopped = true;
    return stopped && runner->highest < 16 ? 16 : runner->highest;
}

void job_turn_main(struct execution *execution)
{
    struct runner runner = runner_for(execution);
    char *name;
    runner.number = strtoul(runner.request->turn, &name, 10);
    if (state_load(&runner) || log_diag(runner.log, &runner.diag))
        execution->return_code = *name == ':' ? run_script_step(&runner, execution, name + 1)
                                              : end_script(&runner, execution, strcmp(name, "stop") == 0);
    listing_show(runner.log, runner.options);
}

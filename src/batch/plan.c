/* plan.c - sortstep batch plan.  Nothing is written until the cards and the input have proved fit. */
#include "config.h"

#include "batch/job.h"

#include <errno.h>

#include "batch/subplan.h"
#include "dataset/label.h"
#include "os/directory.h"
#include "os/file.h"

/* A plan may be replaced, as when its balance was poor, until one of its units has started. */
static bool check_directory(struct batch_job *job)
{
    const char *directory = job->request->directory;
    struct texts states;
    int error = directory_list(job->arena, directory, "slice-[0-9]*.json", &states);
    if (!error && states.count == 0)
        error = directory_list(job->arena, directory, "part-[0-9]*.json", &states);
    if (error && !file_error_is_absence(error))
        return file_check(error, "read", directory, &job->diag);
    if (states.count == 0)
        return true;
    diag_fail(&job->diag, SST407A, "%s holds a batch that has begun", directory);
    return diag_advise(
        &job->diag,
        "sortstep batch submit finishes it. For a new one, remove the directory or name another.");
}

/* The job gets copies of the DDs.  Planning resolves relative generations, but the table must record an
 * output's as it was given, for reconcile to resolve. */
static void copy_dds(struct batch_job *job)
{
    const struct dds *given = job->execution->dds;
    for (size_t i = 0; i < given->all.count; i++)
        for (const struct dd *dd = given->all.items[i]; dd; dd = dd->next) {
            struct dd *copy = dds_add(&job->dds, dd->name, dd->path);
            *copy = *dd;
            copy->next = NULL;
        }
    /* Someone at a terminal who has named no cards means a COMMAND. */
    if (!dds_find(given, "SYSIN") && !job->table.options.cards_dir && job->execution->options->console.typing)
        dds_add(&job->dds, "SYSIN", "DUMMY")->used = true;
}

static bool record_input(struct batch_job *job, const struct dd *dd)
{
    const struct path_status status = path_status(dd->path);
    if (!status.exists)
        return diag_fail(&job->diag, SST003A, "%s: cannot open %s: %s", dd->name, dd->path, strerror(errno));
    if (!status.is_regular)
        return job_refuse_input(job, dd);
    *LIST_ADD(job->arena, job->table.inputs) =
        (struct recorded_dd){ .name = dd->name,
                              .path = path_absolute(job->arena, dd->path),
                              .parameters = label_parameters(job->arena, dd),
                              .size = status.size,
                              .modified = status.modified };
    return true;
}

/* Whether DD is neither the input nor cards, and so is an output or a work directory. */
static bool is_other(const struct batch_job *job, const struct dd *dd)
{
    bool other = dd->used && (dd_names_file(dd) || dd_is_dummy(dd)) &&
                 strcmp(dd->name, job->plan.task.source) != 0 && strcmp(dd->name, "SYSOUT") != 0;
    for (enum card_file file = 0; file < CARD_FILES; file++)
        other &= strcmp(dd->name, card_file_names[file]) != 0;
    return other;
}

/* Paths are recorded as absolute, since the units may start in any directory. */
static bool record_paths(struct batch_job *job)
{
    const struct dds *given = job->execution->dds;
    struct options *options = &job->table.options;
    for (size_t i = 0; i < job->plan.task.inputs.count; i++)
        if (!record_input(job, job->plan.task.inputs.items[i].dd))
            return false;
    for (size_t i = 0; i < given->all.count; i++) {
        const struct dd *dd = given->all.items[i];
        if (is_other(job, dds_find(&job->dds, dd->name)))
            *LIST_ADD(job->arena, job->table.others) =
                (struct recorded_dd){ dd->name,
                                      dd_is_dummy(dd) ? dd->path : path_absolute(job->arena, dd->path),
                                      dd->parameters ? dd->parameters : "" };
    }
    const struct texts work_dirs = options->work_dirs;
    options->work_dirs = (struct texts){ NULL, 0 };
    for (size_t i = 0; i < work_dirs.count; i++)
        *LIST_ADD(job->arena, options->work_dirs) = path_absolute(job->arena, work_dirs.items[i]);
    options->charset = job->plan.setup->charset_name;
    return true;
}

static bool survey(struct batch_job *job)
{
    struct arena *arena = arena_child(job->arena);
    struct subplan *subplan = subplan_make(job, arena);
    uint64_t bytes;
    job->table.options.hashes = false;
    const bool surveyed = survey_slices(subplan, &bytes) && survey_keys(subplan, bytes);
    arena_destroy(arena);
    return surveyed && job_check_inputs(job, false);
}

int batch_plan(struct batch_job *job)
{
    static const char *const finishes[] = { "concatenate them", "concatenate them, the last first",
                                            "merge them" };
    const struct batch_request *request = job->request;
    struct control_table *table = &job->table;
    struct source cards[CARD_FILES] = { { .free_form = false } };
    table->key = request->key;
    table->by = request->by ? request->by : "count";
    table->parts = request->parts;
    table->slices = size_max(request->slices, 1);
    copy_dds(job);
    if (!check_directory(job) || !job_plan(job, &cards[CARDS_SYSIN], job->log) || !record_paths(job))
        return job_fail(job);
    if (job->plan.setup->copybook.copies) {
        diag_fail(&job->diag, SST002A, "a batch keeps one file for --layout, so COPY in it is not supported");
        return job_fail(job);
    }
    dds_warn_unused(&job->dds, job->log);
    cards[CARDS_SYMNAMES] = job->plan.setup->symnames;
    cards[CARDS_DFSPARM] = job->plan.setup->dfsparm;
    cards[CARDS_LAYOUT] = job->plan.setup->layout;
    if (!survey(job) || !table_write(table, job->arena, request->directory, cards, &job->diag))
        return job_fail(job);
    log_message(job->log, SST470I, "the batch is planned in %zu parts; reconcile will %s", table->parts,
                finishes[job->partitioning.finish]);
    listing_flush(&job->listing);
    return table->options.quiet || status_print(job) ? 0 : job_fail(job);
}

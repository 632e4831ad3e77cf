/* reconcile.c - sortstep batch reconcile: the proof that nothing was lost, and the last subplan.
 *
 * The proof is a chain.  What a slice read is what it wrote; what the slices wrote for a part is what the
 * part read; that is what the part wrote, less what its cards dropped; and that is what the last subplan
 * reads. All but the last link need only the states, so they are checked before any output is begun. */
#include "config.h"

#include "batch/job.h"

#include "batch/delivery.h"
#include "batch/subplan.h"

#define SLOW_FACTOR 1.5
/* Less than this over the mean is the noise of starting processes. */
#define SLOW_SECONDS 1.0

struct reconciliation {
    struct batch_job *job;
    const struct unit_state *parts;
    struct total_fields totals;
    struct sums input, results;
    uint64_t omitted, summed;
    bool by_command; /* any part */
    struct deliveries *deliveries;
};

static bool check_sums(const struct reconciliation *r, const struct unit_state *unit, const char *claim,
                       const struct sums *found, const struct sums *expected)
{
    const char *difference = sums_difference(r->job->arena, found, expected, r->totals);
    if (!difference)
        return true;
    diag_fail(&r->job->diag, SST405A, "%s %zu %s: %s", unit_kind_names[unit->kind], unit->number, claim,
              difference);
    return unit_advise_again(r->job, unit);
}

static void check_files(struct batch_job *job, const struct unit_state *unit)
{
    for (size_t i = 0; i < unit->written.count; i++)
        if (!unit_check_file(job, unit, i))
            job_fail(job);
}

static bool check_slice(struct reconciliation *r, const struct unit_state *slice)
{
    struct sums written = { 0 };
    for (size_t i = 0; i < slice->written.count; i++)
        sums_add(&written, r->job->arena, &slice->written.items[i].sums);
    sums_add(&r->input, r->job->arena, &slice->read);
    check_files(r->job, slice);
    return check_sums(r, slice, "did not write what it read", &written, &slice->read);
}

static bool check_part(struct reconciliation *r, const struct unit_state *part)
{
    struct batch_job *job = r->job;
    const struct sums split = states_part_sums(job, job->slices, part->number);
    check_files(job, part);
    r->omitted += part->omitted;
    r->summed += part->summed;
    r->by_command |= part->by_command;
    if (part->ascii_sign_read)
        flag_raise(&job->plan.flags->ascii_sign_read);
    if (part->zoned_sign_written)
        flag_raise(&job->plan.flags->zoned_sign_written);
    if (!check_sums(r, part, "did not read what was split for it", &part->read, &split))
        return false;
    if (part->written.count == 0 && part->read.records > 0 && job->has_outputs) {
        diag_fail(&job->diag, SST403A, "part %zu has no result: its command made no file at DD_SORTOUT",
                  part->number);
        return unit_advise_again(job, part);
    }
    if (part->by_command)
        return true;
    const struct sums *result = &part->written.items->sums;
    const bool only_orders = !job->parts_reformat && part->omitted + part->summed == 0;
    const struct sums left = { part->read.records - part->omitted - part->summed, result->hash };
    return check_sums(r, part, "did not write what its cards left", result,
                      only_orders ? &part->read : &left);
}

/* Logs all that is wrong, not just the first. */
static bool check_states(struct reconciliation *r)
{
    struct batch_job *job = r->job;
    const size_t errors = job->log->errors;
    if (!(job->slices = states_read(job, UNIT_SLICE, true)) ||
        !(r->parts = states_read(job, UNIT_PART, true)))
        return false;
    if (!job_check_inputs(job, true))
        job_fail(job);
    for (size_t i = 0; i < job->table.slices; i++)
        if (!check_slice(r, &job->slices[i]))
            job_fail(job);
    for (size_t i = 0; i < job->table.parts; i++)
        if (!check_part(r, &r->parts[i]))
            job_fail(job);
    return job->log->errors == errors;
}

/* The part whose result is input INDEX of the last subplan, not counting the heading. */
static const struct unit_state *part_at(const struct reconciliation *r, size_t index)
{
    const bool backwards = r->job->partitioning.finish == FINISH_CONCATENATE_BACKWARDS;
    return &r->parts[backwards ? r->job->table.parts - 1 - index : index];
}

/* A COMMAND may add, drop and change records, so only the amounts that the user named must come through. */
static bool check_results(struct reconciliation *r, struct file_results inputs)
{
    struct batch_job *job = r->job;
    struct file_result *results = inputs.items + (job->plan.task.heading > 0);
    r->results = sums_of_files(job->arena, inputs);
    for (size_t i = 0; i < job->table.parts; i++) {
        const struct unit_state *part = part_at(r, i);
        const struct sums read = sums_of_files(job->arena, (struct file_results){ &results[i], 1 });
        struct sums amounts = part->read;
        amounts.records = read.records;
        amounts.hash = read.hash;
        if (part->by_command
                ? part->written.count > 0 &&
                      !check_sums(r, part, "has a command that changed an amount", &read, &amounts)
                : !check_sums(r, part, "has a result that is not what it wrote", &read,
                              &part->written.items->sums))
            return false;
    }
    return true;
}

static bool approve(void *context, const struct step_result *result, struct diag *diag)
{
    struct reconciliation *r = context;
    int code = result->return_code;
    for (size_t i = 0; i < r->job->table.parts; i++)
        code |= r->parts[i].return_code;
    return (check_results(r, result->inputs) || job_refuse(r->job, diag)) &&
           deliveries_announce(r->deliveries, result->outputs, code, diag);
}

static struct subplan *last_subplan(struct reconciliation *r)
{
    struct batch_job *job = r->job;
    struct subplan *subplan = subplan_make(job, job->arena);
    subplan->request.approve = approve;
    subplan->request.context = r;
    subplan->request.unlisted_counts = true;
    if (r->by_command)
        subplan->request.framing_advice =
            "If the command's records differ from the input's, give SORTOUT their attributes.";
    subplan->excerpt.takes = TAKES_GROUPS | (job->parts_reformat ? 0 : TAKES_TOTALS) |
                             (job->partitioning.finish == FINISH_MERGE ? TAKES_MERGE | TAKES_OUTREC : 0);
    if ((subplan->excerpt.heading = job->plan.task.heading) > 0)
        subplan_add_input(subplan, &job->piece, "the heading", unit_file(job, job->slices, job->table.parts))
            ->continues = false;
    for (size_t i = 0; i < job->table.parts; i++) {
        const struct unit_state *part = part_at(r, i);
        subplan_add_input(subplan, &job->result,
                          arena_format(job->arena, "the result of part %zu", part->number),
                          part->written.count > 0 ? unit_file(job, part, 0) : "DUMMY");
    }
    return subplan;
}

/* This and the next give 4 if they have warned. */
static int review_codes(struct batch_job *job, const struct unit_state *units)
{
    int code = 0;
    for (const struct unit_state *unit = units; unit < units + unit_count(job, units->kind); unit++) {
        if (unit->return_code != 0)
            log_message(job->log, SST453W, "%s %zu ended with %d", unit_kind_names[unit->kind], unit->number,
                        unit->return_code);
        code |= unit->return_code;
    }
    return code;
}

static int review_times(const struct reconciliation *r)
{
    const size_t count = r->job->table.parts;
    const struct unit_state *slowest = r->parts;
    double mean = 0;
    for (const struct unit_state *part = r->parts; part < r->parts + count; part++) {
        mean += part->elapsed / (double)count;
        slowest = part->elapsed > slowest->elapsed ? part : slowest;
    }
    if (slowest->elapsed <= SLOW_FACTOR * mean || slowest->elapsed < mean + SLOW_SECONDS)
        return 0;
    struct diag warning;
    diag_fail(&warning, SST451W, "part %zu took %.1f seconds, which is %.1f times the mean", slowest->number,
              slowest->elapsed, slowest->elapsed / mean);
    diag_advise(&warning, "If sortstep batch status shows even counts, plan the next batch --by cost.");
    log_diag(r->job->log, &warning);
    return 4;
}

/* The listing and the report give the counts of the whole batch, as the one step would have. */
static void log_batch_counts(const struct reconciliation *r, const struct subplan *subplan)
{
    struct batch_job *job = r->job;
    struct step_result result = subplan->result;
    const uint64_t out = result.counts.out, left = r->input.records - r->omitted - r->summed;
    result.counts = (struct counts){ .in = r->input.records,
                                     .omitted = r->omitted + size_less(left, out),
                                     .summed = r->summed,
                                     .inserted = size_less(out, left),
                                     .out = out };
    job->execution->operations.items[job->execution->operations.count - 1].result = result;
    log_message(job->log, SST473I, "INPUT   : %s", sums_text(job->arena, &r->input, r->totals));
    log_message(job->log, SST473I, "RESULTS : %s", sums_text(job->arena, &r->results, r->totals));
    step_log_counts(job->log, result.counts);
    for (size_t i = 0; i < subplan->log.entries.count; i++)
        if (subplan->log.entries.items[i].severity == SEVERITY_INFORMATION)
            log_append_entry(job->log, &subplan->log, &subplan->log.entries.items[i]);
}

static int failure(struct batch_job *job)
{
    job_fail(job);
    return 8;
}

/* The execution has locked only the DDs on its own command line.  This locks the outputs that `plan`
 * recorded. */
static bool lock_recorded_outputs(struct batch_job *job)
{
    struct dds recorded = { job->arena };
    for (size_t i = 0; i < job->table.others.count; i++)
        if (!dds_find(job->execution->dds, job->table.others.items[i].name))
            *LIST_ADD(job->arena, recorded.all) = dds_find(&job->dds, job->table.others.items[i].name);
    locks_add_dds(job->execution->options->locks, &recorded);
    return execution_take_locks(job->execution);
}

int reconcile_job(struct batch_job *job)
{
    struct reconciliation r = { job, .totals = job->plan.task.totals };
    if (!check_states(&r) || !lock_recorded_outputs(job) || !(r.deliveries = deliveries_read(job, r.parts)) ||
        !deliveries_leave_out(r.deliveries))
        return failure(job);
    struct subplan *subplan = last_subplan(&r);
    int code = subplan_run(subplan, SEVERITY_WARNING);
    if (code > 4)
        return failure(job);
    job->execution->return_code = code;
    job->execution->settled = true;
    deliveries_confirm(r.deliveries);
    log_batch_counts(&r, subplan);
    log_message(job->log, SST474I, "the batch is reconciled: its %zu parts are %s%s", job->table.parts,
                job->partitioning.finish == FINISH_MERGE ? "merged" : "concatenated",
                job->has_outputs ? "" : ", but no output is bound");
    code |= review_codes(job, job->slices);
    code |= review_codes(job, r.parts);
    return code | review_times(&r);
}

int batch_reconcile(struct batch_job *job)
{
    if (!job_open(job))
        return job->diag.cause == CAUSE_DAMAGE ? failure(job) : job_fail(job);
    return job_check_outputs(job) ? reconcile_job(job) : job_fail(job);
}

/* outcome.c - the messages at the end of a step, in DFSORT's order.  Some of them raise its return code. */
#include "config.h"

#include "step/parts.h"

#include <inttypes.h>

#include "step/listing.h"

/* A message whose number and return code depend on OVFLO, NULLOUT or their like. */
struct notice {
    enum message usual, under_rc16;
    const char *text;
};

static void judge(const struct step *step, struct step_result *result, enum verdict verdict,
                  struct notice notice)
{
    const int code = verdict_code(verdict);
    log_message(step->log, verdict == VERDICT_RC16 ? notice.under_rc16 : notice.usual, "%s - RC=%d",
                notice.text, code);
    result->return_code = code > result->return_code ? code : result->return_code;
}

void step_log_counts(struct log *log, struct counts counts)
{
    log_message(log, ICE055I, "INSERT %" PRIu64 ", DELETE %" PRIu64, counts.inserted, counts_deleted(counts));
    log_message(log, ICE054I, "RECORDS - IN: %" PRIu64 ", OUT: %" PRIu64, counts.in, counts.out);
}

static void log_sums(const struct step *step, struct step_result *result, const struct task *task)
{
    if (task->flags.overflowed)
        judge(step, result, task->plan->sum.overflow,
              (struct notice){ ICE152I, ICE195A, "OVERFLOW DURING SUMMATION" });
    if (task->flags.met_short)
        log_message(step->log, ICE203I, "ONE OR MORE RECORDS HAD SHORT SUM FIELDS");
}

/* Logs incomplete spanned records.  One past the end of STOPAFT does not count, though it may have been read
 * ahead. */
static void log_incomplete(const struct step *step, struct step_result *result, const struct task *task)
{
    const struct inputs *inputs = task->inputs;
    bool dropped = false;
    for (size_t i = task->first_input; i < task->first_input + task->plan->inputs.count; i++)
        dropped |= inputs->files[i].incomplete > 0 &&
                   inputs->files[i].incomplete <= inputs->totals[i].records + !task->flags.stopped;
    if (dropped)
        judge(step, result, task->plan->if_incomplete,
              (struct notice){ ICE197I, ICE204A,
                               "ONE OR MORE INCOMPLETE SPANNED RECORDS DETECTED AND ELIMINATED" });
}

static void log_empty_vsam(const struct step *step, const struct task *task)
{
    const struct inputs *inputs = &step->inputs;
    for (size_t i = task->first_input; i < task->first_input + task->plan->inputs.count; i++) {
        const struct dataset *dataset = inputs->files[i].dataset;
        if (filedata_is_vsam(dataset->filedata) && inputs->files[i].ended && inputs->totals[i].records == 0 &&
            !task->flags.stopped && task->plan->needs_vsam_records)
            log_message(step->log, ICE078A,
                        "VSAM OPEN ERROR (160) %s - %s has no records, and NVSAMEMT is in effect",
                        dataset->dd->name, dataset->dd->path);
    }
}

/* A subtask has a listing of its own, in which every record is deleted: the main task inserts them. */
static void log_join(const struct step *step, struct step_result *result)
{
    for (size_t file = 0; file < JOIN_FILES; file++) {
        const struct task *side = &step->task.subtasks[file];
        const char *name = step->plan->task.join->listings[file];
        const uint64_t read = task_counts(side).in;
        log_incomplete(step, result, side);
        log_empty_vsam(step, side);
        log_sums(step, result, side);
        log_message(step->log, SST202I,
                    "F%zu: %" PRIu64 " RECORDS READ FROM %s, %" PRIu64 " PASSED TO THE JOIN", file + 1, read,
                    side->plan->source, (uint64_t)side->last->in);
        if (!dds_find(step->plan->setup->dds, name))
            continue;
        struct log own = { step->arena };
        log_message(&own, ICE417I, "THIS IS THE JOINKEYS F%zu SUBTASK FOR %s", file + 1, side->plan->source);
        log_message(&own, ICE091I, "OUTPUT LRECL = %zu, TYPE = %c", side->plan->made.lrecl,
                    side->plan->made.variable ? 'V' : 'F');
        step_log_counts(&own, (struct counts){ .in = read, .omitted = read });
        log_message(&own, ICE052I, "END OF DFSORT");
        listing_write(step->plan->setup, name, &own, step->log);
    }
    log_message(step->log, ICE421I, "JOINED RECORDS: COUNT=%" PRIu64, task_counts(&step->task).in);
}

/* Returns whether one of its WRITERS got no data. */
static bool log_group(const struct step *step, const struct group_plan *plan, const struct writer *writers)
{
    const struct group_counts *group = &step->groups[plan->index];
    const uint64_t offered = plan->takes_discards ? step->discards->in : step->task.last->in;
    const bool deals = plan->share || (plan->report && !plan->report->has_detail);
    bool empty = false;
    for (const struct writer *writer = writers; writer < writers + plan->outputs.count; writer++) {
        const char *name = writer->framer->dataset->dd->name;
        const uint64_t out = writer->totals.records - writer->totals.heading,
                       data = out - group->report_records;
        empty |= data == 0;
        if (!plan->is_outfil && !plan->takes_discards)
            continue;
        log_message(step->log, ICE227I, "%-8s : DELETED = %" PRIu64 ", REPORT = %" PRIu64 ", DATA = %" PRIu64,
                    name, size_less(offered, deals ? data : group->selected), group->report_records, data);
        log_message(step->log, ICE228I, "%-8s : TOTAL IN = %" PRIu64 ", TOTAL OUT = %" PRIu64, name, offered,
                    out);
    }
    return empty;
}

static void log_groups(const struct step *step, struct step_result *result)
{
    const struct plan *plan = step->plan;
    bool outfil_empty = false;
    enum verdict verdict = VERDICT_RC0;
    const struct writer *writers = step->writers;
    for (const struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups);
         writers += group++->outputs.count) {
        if (!log_group(step, group, writers))
            continue;
        if (!group->is_outfil && !group->takes_discards)
            judge(step, result, group->if_empty,
                  (struct notice){ ICE173I, ICE206A, "NO RECORDS FOR THE SORTOUT DATA SET" });
        outfil_empty |= group->is_outfil;
        verdict = group->is_outfil && group->if_empty > verdict ? group->if_empty : verdict;
    }
    if (outfil_empty)
        judge(step, result, verdict,
              (struct notice){ ICE174I, ICE209A, "NO DATA RECORDS FOR AN OUTFIL DATA SET" });
}

void outcome_log(const struct step *step, struct step_result *result)
{
    const struct task *task = &step->task;
    const bool sorts = task->plan->technique == TECHNIQUE_SORT;
    if (task->subtasks)
        log_join(step, result);
    log_incomplete(step, result, task);
    log_empty_vsam(step, task);
    log_sums(step, result, task);
    if (step->plan->flags->invalid_date)
        log_message(step->log, ICE288I,
                    "INPUT OR OUTPUT DATE VALUE OUT OF RANGE FOR DATE CONVERSION OR DATE ARITHMETIC");
    if (sorts && result->runs == 0)
        log_message(step->log, ICE080I, "IN MAIN STORAGE SORT");
    else if (result->runs > 0)
        log_message(step->log, SST201I, "WORK FILES - RUNS: %zu, MERGE PASSES: %zu", result->runs,
                    result->merge_passes);
    if (!step->plan->request.unlisted_counts)
        step_log_counts(step->log, result->counts);
    log_groups(step, result);
    if (sorts) {
        const struct sorter_totals totals = task_sorter_totals(task);
        const struct record_format *read = &task->plan->read;
        log_message(step->log, ICE134I, "NUMBER OF BYTES SORTED: %" PRIu64,
                    read->variable || read->open ? totals.bytes : totals.records * read->lrecl);
    }
}

/* audit.c - whether a step's outputs may appear: every operator has to balance, and a few more things to
 * hold. */
#include "config.h"

#include <inttypes.h>

#include "operator/inspector.h"
#include "operator/intake.h"
#include "step/parts.h"

/* Adds the counts of the operators from OP on.  The last only hands the records over, and so is left out. */
static void add_counts(struct counts *counts, const struct op *op)
{
    uint64_t accepted = 0; /* by the last intake: there is one on each side of E15 */
    if (op->plan->kind == &inspector_kind)
        op = op->next;
    counts->in += op->plan->kind == &intake_kind ? op->in : 0;
    for (; op->next; op = op->next) {
        accepted = op->plan->kind == &intake_kind ? op->out : accepted;
        counts->inserted += op->inserted;
        counts->skipped += op->deleted[DELETION_SKIPPED];
        counts->omitted += op->deleted[DELETION_OMITTED];
        counts->summed += op->deleted[DELETION_SUMMED];
    }
    counts->accepted += accepted;
}

struct counts task_counts(const struct task *task)
{
    struct counts counts = { .out = task->last->in };
    for (size_t i = 0; task->merged && i < task->plan->inputs.count; i++)
        add_counts(&counts, task->merged[i]);
    add_counts(&counts, task->subtasks ? task->first->next : task->first);
    return counts;
}

bool audit_operators(const struct op *first, struct diag *diag)
{
    for (const struct op *op = first; op; op = op->next) {
        if (!op_balances(op)) {
            diag_fail(diag, ICE025A,
                      "RECORD COUNT OFF AT %s - IN: %" PRIu64 ", INSERT %" PRIu64 ", DELETE %" PRIu64
                      ", OUT: %" PRIu64,
                      op->plan->name, (uint64_t)op->in, (uint64_t)op->inserted, op_deleted(op),
                      (uint64_t)op->out);
            return diag_advise(diag,
                               "This is a fault in sortstep or in the machine. No output has been changed.");
        }
        for (size_t i = 0; i < op->plan->branches.count; i++)
            if (!audit_operators(op->branches[i], diag))
                return false;
    }
    return true;
}

/* A join that STOPAFT has ended leaves records in its subtasks, and in itself. */
static bool audit_task(const struct task *task, struct diag *diag)
{
    const bool cut_short = task->subtasks && task->flags.stopped;
    for (size_t i = 0; task->subtasks && !cut_short && i < JOIN_FILES; i++)
        if (!audit_task(&task->subtasks[i], diag))
            return false;
    for (size_t i = 0; task->merged && i < task->plan->inputs.count; i++)
        if (!audit_operators(task->merged[i], diag))
            return false;
    return audit_operators(cut_short ? task->first->next : task->first, diag);
}

static bool check_expected(const struct expected_count *expected, struct counts counts, struct diag *diag)
{
    const uint64_t count = expected->after_selection ? counts.accepted : counts.in;
    if (!expected->stated || count == expected->records)
        return true;
    diag_at(diag, expected->place, ICE047A, "RECORD COUNT OFF, SPECIFIED %" PRIu64 ", RECEIVED %" PRIu64,
            expected->records, count);
    return diag_advise(diag, "An estimate has an E before it.");
}

static bool check_amounts(const struct control_totals *totals, size_t count, struct diag *diag)
{
    for (const struct control_totals *end = totals + count; totals < end; totals++)
        for (size_t i = 0; i < totals->fields.count; i++)
            if (!statistics_check(&totals->amounts[i], totals->fields.items[i].field.place, diag))
                return false;
    return true;
}

/* As DFSORT lists them: the main task of a join reads nothing, but inserts each joined record.  The heading
 * that the outputs get has not been skipped. */
static struct counts as_listed(const struct step *step, struct counts counts)
{
    const size_t heading = inputs_heading(&step->inputs).count;
    counts.skipped = size_less(counts.skipped, step->task.subtasks ? 0 : heading);
    counts.out += heading;
    if (step->task.subtasks) {
        counts.inserted += counts.in + heading;
        counts.in = 0;
    }
    return counts;
}

bool audit(struct step *step, struct step_result *result)
{
    const struct task *task = &step->task;
    struct diag *diag = &step->diag;
    const struct counts counts = task_counts(task);
    result->counts = as_listed(step, counts);
    result->balanced = !diag_failed(diag) && audit_task(task, diag) && audit_operators(step->discards, diag);
    return result->balanced && inputs_check_unchanged(&step->inputs, diag) &&
           inputs_check_headings(&step->inputs, diag) &&
           check_expected(&task->plan->expected, counts, diag) &&
           check_amounts(step->inputs.totals, step->inputs.count, diag) &&
           (!step->inputs.joined || check_amounts(step->inputs.joined, 1, diag)) &&
           dialect_check_signs(&task->plan->dialect, diag);
}

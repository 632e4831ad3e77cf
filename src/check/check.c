/* check.c - plans a step, and keeps of its listing what the reader has to act on. */
#include "config.h"

#include "check/check.h"

#include "plan/sources.h"

struct review check_conclude(const struct plan *plan, struct log *log)
{
    struct review review = { .code = log->errors > 0 ? CHECK_ERRORS : CHECK_CLEAN,
                             .findings = { .arena = log->arena, .errors = log->errors },
                             .plan = log->errors > 0 ? NULL : plan };
    if (review.plan)
        migration_review(plan, log);
    for (size_t i = 0; i < log->entries.count; i++) {
        const struct log_entry *entry = &log->entries.items[i];
        if (entry->severity > SEVERITY_INFORMATION || entry->cause == CAUSE_NO_EFFECT)
            *LIST_ADD(log->arena, review.findings.entries) = *entry;
        if (entry->severity == SEVERITY_WARNING && review.code == CHECK_CLEAN)
            review.code = CHECK_WARNINGS;
    }
    return review;
}

static bool is_bound(const struct dd *dd)
{
    return *dd->path && !(dd->unknown && strcmp(dd->path, "-") == 0);
}

static bool binds_input(const struct task_plan *task)
{
    if (task->join)
        return binds_input(&task->join->tasks[0]) || binds_input(&task->join->tasks[1]);
    return is_bound(task->inputs.items[0].dd) && !task->inputs.items[0].dd->written;
}

void check_note_bindings(struct bindings *bindings, const struct plan *plan)
{
    bindings->input |= binds_input(&plan->task);
    for (size_t i = 0; i < plan->outputs.count; i++)
        bindings->output |= is_bound(plan->outputs.items[i]->dataset->dd);
}

/* A user who binds both an input and an output is asking whether that very command will run, so a missing DD
 * is then an error. */
void check_dds(const struct dds *dds, struct bindings bindings, struct log *log)
{
    struct diag diag;
    for (size_t i = 0; bindings.input && bindings.output && i < dds->all.count; i++)
        if (!*dds->all.items[i]->path &&
            !planner_lacks_dd(dds, dds->all.items[i]->name, (struct place){ NULL }, &diag))
            log_diag(log, &diag);
    dds_use(dds, "SYMNOUT");
    dds_warn_unused(dds, log);
}

struct setup *check_open(const struct options *options, struct dds *dds, const char *name,
                         struct source *cards, struct log *log)
{
    struct diag diag;
    struct setup *setup = setup_open(log->arena, options, dds, log);
    return setup && (setup_read_statements(setup, name, cards, &diag) || log_diag(log, &diag)) ? setup : NULL;
}

struct review check_step(struct arena *arena, const struct options *options, struct dds *dds,
                         bool assumes_dds, program_planner *plan_program)
{
    struct log log = { arena };
    struct planner planner = { setup_open(arena, options, dds, &log), arena, &log };
    if (!planner.setup)
        return check_conclude(NULL, &log);
    planner.setup->assumes_dds = assumes_dds;
    if (plan_program(&planner)) {
        struct bindings bindings = { false, false };
        dds_use(dds, planner.plan->listing);
        check_note_bindings(&bindings, planner.plan);
        check_dds(dds, bindings, &log);
    }
    return check_conclude(planner.plan, &log);
}

struct review check_sort(struct arena *arena, const struct options *options, struct dds *dds,
                         bool assumes_dds)
{
    return check_step(arena, options, dds, assumes_dds, plan_sort);
}

/* hosts.c - the processes in which a step's exits run: one for each task that has any, since the subtasks of
 * a join run at the same time. */
#include "config.h"

#include "step/parts.h"

bool hosts_start(struct step *step)
{
    for (size_t i = 0; i < step->plan->tasks.count; i++) {
        const struct task_plan *task = step->plan->tasks.items[i];
        if (task_has_exits(task) &&
            !(step->hosts[i] = host_start(step->arena, task->exits, step->plan->exit_process, &step->diag)))
            return false;
    }
    return true;
}

bool hosts_finish(struct step *step)
{
    for (size_t i = 0; i < COUNT_OF(step->hosts); i++) {
        if (step->hosts[i] && !host_finish(step->hosts[i], &step->diag))
            return false;
        for (enum exit_point point = EXIT_E15; step->hosts[i] && point < EXIT_POINTS; point++)
            if (host_counts(step->hosts[i], point).forgiven)
                log_message(step->log, ICE192I, "INVALID RETURN CODE FROM EXIT %s WAS ACCEPTED",
                            exit_point_name(point));
    }
    return true;
}

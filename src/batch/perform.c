/* perform.c - claim a unit, note that it runs, do its work, and note how that went. */
#include "config.h"

#include "batch/perform.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/signals.h"
#include "os/directory.h"

#define CLAIM_POLL_MICROSECONDS 100000

/* Does UNIT, whose claim this process holds. */
static int attempt(struct batch_job *job, unit_work *work, struct unit_state *unit, struct arena *arena)
{
    const char *name = unit_kind_names[unit->kind];
    /* Opening the directory makes an NFS client forget that the state was missing when it last looked. */
    directory_list(arena, job->request->directory, "", &(struct texts){ NULL, 0 });
    if (!state_read(job, unit))
        return job_fail(job);
    if (unit->status == UNIT_COMPLETE) {
        log_message(job->log, SST471I, "%s %zu is complete already", name, unit->number);
        return 0;
    }
    *unit = (struct unit_state){ .kind = unit->kind,
                                 .number = unit->number,
                                 .status = UNIT_RUNNING,
                                 .attempts = unit->attempts + 1,
                                 .return_code = NO_RETURN_CODE,
                                 .started = time(NULL) };
    if (!state_write(job, unit, arena))
        return job_fail(job);

    const double start = clock_seconds();
    const int code = unit->return_code = work(job, unit, arena);
    unit->elapsed = clock_seconds() - start;
    unit->status = code == 0 || code == 4 ? UNIT_COMPLETE : UNIT_FAILED;
    if (!state_write(job, unit, arena))
        return job_fail(job);
    if (unit->status == UNIT_FAILED)
        return code < 8 ? 8 : code;
    log_message(job->log, SST471I, "%s %zu is complete: it read %" PRIu64 " records in %.1f seconds", name,
                unit->number, unit->read.records, unit->elapsed);
    return code;
}

/* NO_RETURN_CODE if another process has the unit. */
static int try_unit(struct batch_job *job, unit_work *work, struct unit_state *unit)
{
    struct arena *arena = arena_child(job->arena);
    bool taken;
    const int code = !unit_claim(job, unit, arena, &taken) ? job_fail(job)
                     : taken                               ? attempt(job, work, unit, arena)
                                                           : NO_RETURN_CODE;
    arena_destroy(arena);
    return code;
}

/* A unit that another process holds is passed over and tried again, so any number of processes share the
 * work. */
int units_perform(struct batch_job *job, enum unit_kind kind, unit_work *work)
{
    const size_t count = unit_count(job, kind), only = job->request->number;
    if (only > count) {
        diag_fail(&job->diag, SST001A, "there is no %s %zu: the batch has %zu", unit_kind_names[kind], only,
                  count);
        return job_fail(job);
    }
    bool *done = NEW_ARRAY(job->arena, bool, count + 1), said = false;
    int highest = 0;
    for (size_t busy = 1; busy > 0;) {
        busy = 0;
        for (size_t number = only ? only : 1; number <= (only ? only : count); number++) {
            if (!signals_check(&job->diag))
                return job_fail(job);
            const int code = done[number] ? 0 : try_unit(job, work, &(struct unit_state){ kind, number });
            done[number] = code != NO_RETURN_CODE;
            busy = done[number] ? busy : number;
            highest = code > highest ? code : highest;
            listing_flush(&job->listing);
        }
        if (busy > 0 && !said)
            log_message(job->log, SST472I, "waiting for %s %zu, which another process has in hand",
                        unit_kind_names[kind], busy);
        said = true;
        if (busy > 0)
            usleep(CLAIM_POLL_MICROSECONDS);
    }
    return highest;
}

/* state.c - a unit's state file and its claim. */
#include "config.h"

#include "batch/state.h"

#include <errno.h>

#include "os/claim.h"

#define CLAIMS_FILE "claims"

const char *const unit_kind_names[UNIT_KINDS] = { "slice", "part" };
const char *const unit_status_names[UNIT_STATUSES] = { "pending", "running", "complete", "failed" };

size_t unit_count(const struct batch_job *job, enum unit_kind kind)
{
    return kind == UNIT_SLICE ? job->table.slices : job->table.parts;
}

size_t slice_files(const struct batch_job *job, size_t number)
{
    return job->table.parts + (number == 1 && job->table.options.header > 0);
}

static const char *state_path(const struct batch_job *job, const struct unit_state *unit)
{
    return job_path(job, "%s-%04zu.json", unit_kind_names[unit->kind], unit->number);
}

static uint64_t claim_number(const struct unit_state *unit)
{
    return unit->number * UNIT_KINDS + unit->kind;
}

const char *unit_file(const struct batch_job *job, const struct unit_state *unit, size_t index)
{
    return unit->kind == UNIT_PART     ? job_path(job, "part-%04zu/result.dat", unit->number)
           : index == job->table.parts ? job_path(job, "heading.dat")
                                       : job_path(job, "part-%04zu/slice-%04zu.dat", index + 1, unit->number);
}

bool unit_advise_again(struct batch_job *job, const struct unit_state *unit)
{
    return diag_advise(&job->diag, "To have that %s done again, remove %s and submit the batch.",
                       unit_kind_names[unit->kind], state_path(job, unit));
}

bool unit_check_file(struct batch_job *job, const struct unit_state *unit, size_t index)
{
    const char *path = unit_file(job, unit, index);
    const char *breach = seal_breach(&unit->written.items[index], job->arena, path);
    if (!breach)
        return true;
    diag_fail(&job->diag, SST404A, "%s, which %s %zu made, %s", path, unit_kind_names[unit->kind],
              unit->number, breach);
    return unit_advise_again(job, unit);
}

bool state_write(struct batch_job *job, const struct unit_state *unit, struct arena *arena)
{
    json_t *written = json_array(), *json = json_pack("{si}", "schema", BATCH_SCHEMA);
    for (size_t i = 0; i < unit->written.count; i++)
        json_append(&written, seal_json(&unit->written.items[i]));
    json_merge(&json, json_pack("{ss ss si si sI sf so so sI sI sb sb sb}", "plan", job->table.identity,
                                "status", unit_status_names[unit->status], "attempts", unit->attempts,
                                "return_code", unit->return_code, "started", (json_int_t)unit->started,
                                "elapsed_seconds", unit->elapsed, "read", sums_json(&unit->read), "written",
                                written, "omitted", (json_int_t)unit->omitted, "summed",
                                (json_int_t)unit->summed, "by_command", unit->by_command, "ascii_sign_read",
                                unit->ascii_sign_read, "zoned_sign_written", unit->zoned_sign_written));
    return document_write(arena, state_path(job, unit), json, !job->table.options.no_sync, &job->diag);
}

static bool unpack_state(const struct batch_job *job, struct unit_state *unit, json_t *json)
{
    const char *plan, *status;
    json_t *read, *written;
    if (json_unpack(json, "{ss ss si si sI sF so so sI sI sb sb sb}", "plan", &plan, "status", &status,
                    "attempts", &unit->attempts, "return_code", &unit->return_code, "started", &unit->started,
                    "elapsed_seconds", &unit->elapsed, "read", &read, "written", &written, "omitted",
                    &unit->omitted, "summed", &unit->summed, "by_command", &unit->by_command,
                    "ascii_sign_read", &unit->ascii_sign_read, "zoned_sign_written",
                    &unit->zoned_sign_written) != 0)
        return false;
    while (unit->status < UNIT_FAILED && strcmp(status, unit_status_names[unit->status]) != 0)
        unit->status++;
    bool whole = strcmp(plan, job->table.identity) == 0 && sums_read(&unit->read, job->arena, read);
    for (size_t i = 0; whole && i < json_array_size(written); i++)
        whole = seal_read(LIST_ADD(job->arena, unit->written), job->arena, json_array_get(written, i));
    const size_t files = unit->kind == UNIT_SLICE ? slice_files(job, unit->number) : !unit->by_command;
    return whole && (unit->status != UNIT_COMPLETE || unit->written.count >= files);
}

bool state_read(struct batch_job *job, struct unit_state *unit)
{
    struct arena *scope = arena_child(job->arena);
    const char *path = state_path(job, unit);
    json_t *json;
    *unit = (struct unit_state){ unit->kind, unit->number, .return_code = NO_RETURN_CODE };
    const bool read = document_read(scope, path, &json, &job->diag) &&
                      (!json || unpack_state(job, unit, json) ||
                       diag_fail(&job->diag, SST404A, "%s is damaged, or belongs to another plan", path));
    arena_destroy(scope);
    return read || unit_advise_again(job, unit);
}

/* The unit may end, or start again, between a look at its state and one at its claim. */
static bool state_observe(struct batch_job *job, struct unit_state *unit)
{
    for (int seen = 0; state_read(job, unit); seen = unit->attempts) {
        if (unit->status != UNIT_RUNNING)
            return true;
        if (claim_is_held(job_path(job, CLAIMS_FILE), claim_number(unit))) {
            unit->elapsed = (double)(time(NULL) - unit->started);
            return true;
        }
        if (unit->attempts == seen) {
            unit->status = UNIT_FAILED;
            return true;
        }
    }
    return false;
}

static void log_incomplete(struct batch_job *job, const struct unit_state *unit)
{
    const char *name = unit_kind_names[unit->kind];
    diag_fail(&job->diag, SST403A, "%s %zu is not complete: it %s", name, unit->number,
              unit->status == UNIT_PENDING   ? "has not been started"
              : unit->status == UNIT_RUNNING ? "is still running"
              : unit->return_code == NO_RETURN_CODE
                  ? "was killed"
                  : arena_format(job->arena, "failed with %d", unit->return_code));
    if (unit->status != UNIT_RUNNING)
        diag_advise(&job->diag, "sortstep batch %s %s does what remains.",
                    unit->kind == UNIT_SLICE ? "split" : "run", job->request->directory);
    job_fail(job);
}

struct unit_state *states_read(struct batch_job *job, enum unit_kind kind, bool must_be_complete)
{
    struct unit_state *units = NEW_ARRAY(job->arena, struct unit_state, unit_count(job, kind));
    const size_t errors = job->log->errors;
    for (size_t i = 0; i < unit_count(job, kind); i++) {
        units[i] = (struct unit_state){ kind, i + 1 };
        if (!state_observe(job, &units[i]))
            return NULL;
        if (must_be_complete && units[i].status != UNIT_COMPLETE)
            log_incomplete(job, &units[i]);
    }
    return job->log->errors == errors ? units : NULL;
}

struct sums states_part_sums(const struct batch_job *job, const struct unit_state *slices, size_t number)
{
    struct sums all = { 0 };
    for (size_t i = 0; i < job->table.slices; i++)
        sums_add(&all, job->arena, &slices[i].written.items[number - 1].sums);
    return all;
}

bool unit_claim(struct batch_job *job, const struct unit_state *unit, struct arena *arena, bool *taken)
{
    const char *claims = arena_format(arena, "%s/" CLAIMS_FILE, job->request->directory);
    const int error = claim_take(arena, claims, claim_number(unit));
    *taken = !error;
    return error == EAGAIN || file_check(error, "lock", claims, &job->diag);
}

/* delivery.c - the list of deliveries is written as delivering.json before the outputs are committed, and
 * renamed to delivered.json afterwards.  If a kill comes in between, the outputs' own bytes show which were
 * delivered. */
#include "config.h"

#include "batch/delivery.h"

#include <errno.h>
#include <inttypes.h>
#include <xxhash.h>

#include "base/utf8.h"
#include "os/append.h"
#include "os/digest.h"
#include "os/directory.h"

struct delivery {
    const char *binding; /* see binding_of */
    const char *path;
    const char *results; /* a digest of the parts' results */
    json_int_t offset, bytes;
    const char *digest; /* of those bytes */
    int return_code;
};

struct deliveries {
    struct batch_job *job;
    const char *results;
    const char *announced, *confirmed; /* the paths of the list */
    LIST(struct delivery) made;
};

static const char *hex(struct arena *arena, uint64_t number)
{
    return arena_format(arena, "%016" PRIx64, number);
}

/* A path need not be UTF-8, as JSON has to be, so each of its bytes is stored as a character. */
static const char *widen(struct arena *arena, const char *path)
{
    char *text = arena_alloc(arena, 2 * strlen(path) + 1), *end = text;
    while (*path)
        end = utf8_put(end, (uint8_t)*path++);
    return text;
}

static const char *narrow(struct arena *arena, const char *text)
{
    char *path = arena_alloc(arena, strlen(text) + 1), *end = path;
    while (*text)
        *end++ = (char)utf8_next(&text);
    return path;
}

/* Whether writing it again would add to what is there, or be refused, and not replace it. */
static bool accumulates(const struct dd *dd)
{
    return dd->disp == DISP_MOD || dd->disp == DISP_NEW || dd->relative;
}

/* A hash of the DD's name, path and parameters, by which a later run knows the same output. */
static const char *binding_of(struct arena *arena, const struct dd *dd)
{
    const char *text = arena_format(arena, "%s=%s,%s", dd->name,
                                    path_absolute(arena, dd->relative ? dd->relative : dd->path),
                                    accumulates(dd)  ? "DISP=MOD"
                                    : dd->parameters ? dd->parameters
                                                     : "");
    return hex(arena, XXH3_64bits(text, strlen(text)));
}

static void note(struct deliveries *deliveries, struct delivery delivery)
{
    size_t i = 0;
    while (i < deliveries->made.count && strcmp(deliveries->made.items[i].binding, delivery.binding) != 0)
        i++;
    *(i < deliveries->made.count ? &deliveries->made.items[i]
                                 : LIST_ADD(deliveries->job->arena, deliveries->made)) = delivery;
}

static bool find_arrival(struct batch_job *job, const struct delivery *delivery, bool *arrived)
{
    struct digest *digest = digest_create(job->arena);
    if (!append_recover(job->arena, "reconcile", delivery->path, &job->diag))
        return false;
    const int error = digest_add_stretch(digest, job->arena, delivery->path, (uint64_t)delivery->offset,
                                         (uint64_t)delivery->bytes);
    *arrived = !error && strcmp(hex(job->arena, digest_value(digest)), delivery->digest) == 0;
    return error == ENOENT || file_check(error, "read", delivery->path, &job->diag);
}

static bool read_list(struct deliveries *deliveries, const char *path)
{
    struct batch_job *job = deliveries->job;
    json_t *json;
    if (!document_read(job->arena, path, &json, &job->diag))
        return false;
    const json_t *list = json_object_get(json, "deliveries");
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct delivery delivery;
        bool arrived = true;
        if (json_unpack(json_array_get(list, i), "{ss ss ss sI sI ss si}", "binding", &delivery.binding,
                        "path", &delivery.path, "results", &delivery.results, "offset", &delivery.offset,
                        "bytes", &delivery.bytes, "digest", &delivery.digest, "return_code",
                        &delivery.return_code) != 0)
            return diag_fail(&job->diag, SST404A, "%s is damaged", path);
        delivery.path = narrow(job->arena, delivery.path);
        if (path == deliveries->announced && !find_arrival(job, &delivery, &arrived))
            return false;
        if (arrived)
            note(deliveries, delivery);
    }
    return true;
}

struct deliveries *deliveries_read(struct batch_job *job, const struct unit_state *parts)
{
    struct digest *results = digest_create(job->arena);
    for (const struct unit_state *part = parts; part < parts + job->table.parts; part++)
        if (part->written.count > 0)
            digest_add(results, &part->written.items->digest, sizeof part->written.items->digest);
    struct deliveries *deliveries = NEW(job->arena, struct deliveries);
    *deliveries = (struct deliveries){ .job = job,
                                       .results = hex(job->arena, digest_value(results)),
                                       .announced = job_path(job, "delivering.json"),
                                       .confirmed = job_path(job, "delivered.json") };
    return read_list(deliveries, deliveries->confirmed) && read_list(deliveries, deliveries->announced)
               ? deliveries
               : NULL;
}

/* Whether the file at PATH still has the delivery: it has been neither removed nor cut back to its old
 * length. */
static bool still_stands(const struct delivery *delivery, const char *path)
{
    const struct path_status status = path_status(path);
    return status.exists && (delivery->bytes == 0 || status.size != (uint64_t)delivery->offset);
}

static const struct delivery *find(const struct deliveries *deliveries, const struct dd *dd)
{
    const char *binding = binding_of(deliveries->job->arena, dd);
    for (const struct delivery *delivery = deliveries->made.items; delivery < LIST_END(deliveries->made);
         delivery++)
        if (strcmp(delivery->binding, binding) == 0)
            return still_stands(delivery, dd->relative ? delivery->path : dd->path) ? delivery : NULL;
    return NULL;
}

bool deliveries_are_complete(const struct deliveries *deliveries, int *return_code)
{
    struct batch_job *job = deliveries->job;
    for (size_t i = 0; i < job->plan.outputs.count; i++) {
        const struct dd *dd = job->plan.outputs.items[i]->dataset->dd;
        const struct delivery *delivery = find(deliveries, dd);
        if (delivery && strcmp(delivery->results, deliveries->results) == 0)
            *return_code = delivery->return_code;
        else if (!dd_is_dummy(dd))
            return false;
    }
    if (job->has_outputs)
        log_message(job->log, SST476I,
                    "the batch is finished and its outputs have its results, so nothing was changed");
    return job->has_outputs;
}

static bool leave_out(struct deliveries *deliveries, struct framer *output)
{
    struct batch_job *job = deliveries->job;
    const struct dd *dd = output->dataset->dd;
    const struct delivery *delivery = accumulates(dd) ? find(deliveries, dd) : NULL;
    if (!delivery)
        return true;
    if (strcmp(delivery->results, deliveries->results) != 0) {
        diag_fail(&job->diag, SST404A,
                  "%s: %s has results of this batch already, but a part has made others since", dd->name,
                  delivery->path);
        return diag_advise(&job->diag, "Take the earlier ones out, remove %s, and submit the batch again.",
                           deliveries->confirmed);
    }
    log_message(job->log, SST476I, "%s: %s has the results already, and does not get them again", dd->name,
                delivery->path);
    job_drop_output(job, output);
    return true;
}

bool deliveries_leave_out(struct deliveries *deliveries)
{
    const struct plan *plan = &deliveries->job->plan;
    for (size_t i = 0; i < plan->outputs.count; i++)
        if (!leave_out(deliveries, plan->outputs.items[i]))
            return false;
    return true;
}

bool deliveries_announce(struct deliveries *deliveries, struct file_results outputs, int return_code,
                         struct diag *diag)
{
    struct arena *arena = deliveries->job->arena;
    for (const struct file_result *file = outputs.items; file < LIST_END(outputs); file++) {
        const struct dd *dd = file->binding;
        if (dd_names_file(dd) && !file->direct)
            note(deliveries, (struct delivery){ .binding = binding_of(arena, dd),
                                                .path = path_absolute(arena, dd->path),
                                                .results = deliveries->results,
                                                .offset = (json_int_t)file->old_bytes,
                                                .bytes = (json_int_t)file->bytes,
                                                .digest = hex(arena, file->digest),
                                                .return_code = return_code });
    }
    if (deliveries->made.count == 0)
        return true;
    struct texts paths = { NULL }; /* made first, since a refusal of memory would leak the list */
    for (size_t i = 0; i < deliveries->made.count; i++)
        *LIST_ADD(arena, paths) = widen(arena, deliveries->made.items[i].path);
    json_t *list = json_array();
    for (const struct delivery *delivery = deliveries->made.items; delivery < LIST_END(deliveries->made);
         delivery++)
        json_append(&list, json_pack("{ss ss ss sI sI ss si}", "binding", delivery->binding, "path",
                                     paths.items[delivery - deliveries->made.items], "results",
                                     delivery->results, "offset", delivery->offset, "bytes", delivery->bytes,
                                     "digest", delivery->digest, "return_code", delivery->return_code));
    return document_write(arena, deliveries->announced,
                          json_pack("{si so}", "schema", BATCH_SCHEMA, "deliveries", list),
                          !deliveries->job->table.options.no_sync, diag);
}

/* If the rename fails, the next reader looks at the outputs, as it would after a kill. */
void deliveries_confirm(const struct deliveries *deliveries)
{
    path_rename(deliveries->announced, deliveries->confirmed);
}

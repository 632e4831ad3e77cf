/* repro.c - REPRO is a copy step.  Into a KSDS that keeps its records, it is a copy to a work file and then a
 * merge.  Either is judged before its output appears, so a command that fails has changed nothing. */
#include "config.h"

#include "idcams/repro.h"

#include <inttypes.h>

#include "dataset/transfer.h"
#include "idcams/copy.h"
#include "idcams/index.h"

/* A DD may say DISP=SHR for a cluster, or nothing.  As VSAM would, this lock lets in one writer at a time and
 * keeps out no reader. */
static bool await_other_writers(const struct reproduction *r)
{
    struct locks *locks = locks_create(r->arena, &r->idcams->execution->options->locking, NULL, NULL);
    const struct lock lock = { .kind = LOCK_FILE,
                               .name = entry_path(r->arena, r->to->path),
                               .optional = true };
    if (dd_is_stored(r->to))
        locks_add(locks, lock);
    return locks_take(locks, r->diag);
}

static bool has_index(const struct catalog_entry *entry)
{
    for (size_t i = 0; i < entry->associations.count; i++)
        if (!entry->associations.items[i].is_path)
            return true;
    return false;
}

/* For a cluster that holds records already. */
static bool check_loaded_output(const struct reproduction *r)
{
    const struct catalog_entry *entry = &r->target.entry;
    const char *name = r->to_name;
    if (r->repro->reuse && (entry->noreuse || has_index(entry))) {
        diag_fail(r->diag, SST311A, "REUSE cannot empty %s, which %s", name,
                  entry->noreuse ? "was not defined with REUSE" : "has an alternate index");
        return diag_advise(r->diag,
                           "Leave REUSE out to add to its records, or delete it and define it again.");
    }
    if (r->repro->reuse || entry->kind != ENTRY_RRDS)
        return true;
    if (r->in.numbered)
        return diag_fail(r->diag, SST002A, "merging the slots of an RRDS with those of %s is not supported",
                         name);
    diag_fail(r->diag, SST311A, "%s is NUMBERED, so it must be empty to be loaded", name);
    return diag_advise(r->diag, "Add REUSE, or delete it and define it again.");
}

/* *KEEPS tells whether the records that it has are to stay. */
static bool open_output(struct reproduction *r, bool *keeps)
{
    struct holding *holding = &r->target;
    if (!(r->to = idcams_find_file(r->idcams, &r->repro->to, false)))
        return false;
    if (r->to->next)
        return diag_fail(r->diag, SST002A, "a concatenation as the output %s is not supported", r->to->name);
    /* A path leads to its base, which is what the lock is for and which may change during the wait. */
    if (!idcams_examine(r->idcams, arena_copy(r->arena, r->to, sizeof *r->to), holding))
        return false;
    if (holding->sphere.index) {
        diag_fail(r->diag, SST002A, "writing through the alternate index %s is not supported",
                  holding->sphere.index->name);
        return diag_advise(r->diag, "Write to its base cluster, %s.",
                           catalog_name(&r->idcams->catalog, holding->path));
    }
    r->to->path = holding->sphere.base ? holding->sphere.base : r->to->path;
    r->to_name = catalog_name(&r->idcams->catalog, r->to->path);
    if (!await_other_writers(r) || !idcams_examine(r->idcams, r->to, holding))
        return false;
    if (dd_is_dummy(r->to)) /* it takes any record */
        *r->to = (struct dd){ r->to->name, r->to->path };
    r->to_cluster = holding->type == AMS_VSAM || r->to->key.length > 0;
    *keeps = r->to_cluster ? holding->status.size > 0 && !r->repro->reuse : r->to->disp == DISP_MOD;
    return !r->to_cluster || holding->status.size == 0 || check_loaded_output(r);
}

static bool copy_records(struct reproduction *r, const struct dd *to, enum disp disp,
                         struct step_result *result)
{
    struct dd output = *to;
    output.disp = disp;
    return extract_copy(&r->in, &output, screen_prepare, r, result);
}

static bool describe_duplicates(const struct reproduction *r, uint64_t count, bool fails, struct diag *diag)
{
    diag_fail(diag, fails ? SST311A : SST343W, "%s has the keys of %" PRIu64 " of the records already, so %s",
              r->to_name, count, fails ? "nothing was changed" : "those were left out");
    return diag_advise(diag, "Add REPLACE if they are to take the place of the old ones.");
}

static bool approve_merge(void *context, const struct step_result *result, struct diag *diag)
{
    const struct reproduction *r = context;
    const uint64_t duplicates = result->counts.summed;
    return r->repro->replace || r->screen->errors + duplicates < r->repro->error_limit ||
           describe_duplicates(r, duplicates, true, diag);
}

/* A merge keeps the first of equal keys, so under REPLACE the new records are its first input. */
static bool merge_records(struct reproduction *r, struct step_result *result)
{
    const struct options *options = r->idcams->execution->options;
    struct dd loaded = *r->to;
    if (!(loaded.path = copy_scratch(r->arena, options, "records", r->diag)) ||
        !copy_records(r, &loaded, 0, result))
        return false;

    struct key_field key = { field_of_key(r->to, r->to->key) };
    const struct order order = { { &key, 1 }, .merges = true };
    struct copy merge = {
        .arena = r->idcams->execution->log->arena,
        .options = options,
        .request = { .implied = { &order, .keeps_firsts = true }, .approve = approve_merge, .context = r }
    };
    copy_bind(&merge, "SORTIN01", r->repro->replace ? &loaded : r->to);
    copy_bind(&merge, "SORTIN02", r->repro->replace ? r->to : &loaded);
    copy_bind(&merge, "SORTOUT", r->to);
    const bool merged = copy_run(&merge, r->diag);
    result->outputs = merge.result.outputs;
    if (merged && !r->repro->replace) {
        result->counts.summed = merge.result.counts.summed;
        result->counts.out -= result->counts.summed;
    }
    return merged;
}

static bool write_records(struct reproduction *r, bool keeps, struct step_result *result)
{
    return keeps && r->to->key.length ? merge_records(r, result)
                                      : copy_records(r, r->to, keeps ? DISP_MOD : 0, result);
}

static bool is_unique_index(const struct association *a)
{
    return a->unique && a->built;
}

/* z/OS leaves out a record that repeats a unique alternate key.  Which one that is depends on the order of
 * arrival, so such a cluster is written as a work file first, and the command is refused if a key repeats. */
static bool write_checked_records(struct reproduction *r, bool keeps, struct step_result *result)
{
    const struct options *options = r->idcams->execution->options;
    const struct association *first = r->target.entry.associations.items,
                             *end = LIST_END(r->target.entry.associations);
    while (first < end && !is_unique_index(first))
        first++;
    if (first == end)
        return write_records(r, keeps, result);

    const struct dd cluster = { r->to->name,
                                arena_format(r->idcams->execution->log->arena, "%s", r->to->path) };
    if (!(r->to->path = copy_scratch(r->arena, options, "cluster", r->diag)))
        return false;
    r->to->disp = 0;
    if ((keeps && !transfer_file(r->arena, cluster.path, r->to, false, r->diag)) ||
        !write_records(r, keeps, result))
        return false;
    for (const struct association *index = first; index < end; index++) {
        uint64_t repeats = 0;
        if (is_unique_index(index) &&
            !index_sort(r->arena, options, r->to, index, "DUMMY", &repeats, r->diag))
            return false;
        if (repeats > 0) {
            diag_fail(r->diag, SST002A,
                      "records would repeat a key of %s, and leaving them out is not supported", index->name);
            return diag_advise(r->diag, "Remove them from the input, or ALTER the index to NONUNIQUEKEY.");
        }
    }
    for (size_t i = 0; i < result->outputs.count; i++)
        result->outputs.items[i].path = cluster.path;
    return transfer_file(r->arena, r->to->path, &cluster, !options->no_sync, r->diag);
}

/* Reports the records that were left out by a command that has written its output. */
static void report_shortfall(const struct reproduction *r, struct counts counts)
{
    const struct screen *screen = r->screen;
    if (screen->errors > 0) {
        const struct dd *dd = r->in.from;
        const uint64_t origin = screen->first_error.origin;
        for (size_t i = 0; i < origin_dataset(origin); i++)
            dd = dd->next;
        diag_fail(r->diag, SST343W,
                  "records left out: %" PRIu64 "; the first is record %" PRIu64 " of %s: %s", screen->errors,
                  origin_number(origin),
                  dd == r->in.from ? r->in.name : catalog_name(&r->idcams->catalog, dd->path),
                  screen->first_error.text);
        diag_advise(r->diag, "%s", screen->first_error.advice);
        idcams_report(r->idcams, CODE_BYPASSED);
    }
    if (counts.summed > 0) {
        describe_duplicates(r, counts.summed, false, r->diag);
        idcams_report(r->idcams, CODE_BYPASSED);
    }
    /* Jobs test for an empty data set with COUNT(1). */
    if (r->repro->from.count != UINT64_MAX && r->repro->from.count > 0 && counts.out == 0 &&
        r->idcams->code == 0) {
        diag_fail(r->diag, SST343W, "COUNT found no record to copy");
        idcams_report(r->idcams, CODE_WARNED);
    }
}

void idcams_repro(struct idcams *idcams, const struct ams_repro *repro)
{
    struct execution *execution = idcams->execution;
    struct reproduction r = { .idcams = idcams,
                              .arena = idcams->arena,
                              .repro = repro,
                              .diag = &idcams->diag,
                              .screen = &(struct screen){ .errors = 0 } };
    struct step_result result = { .balanced = false };
    bool keeps = false;
    if (extract_open(&r.in, idcams, &repro->from) && open_output(&r, &keeps) &&
        write_checked_records(&r, keeps, &result)) {
        report_shortfall(&r, result.counts);
    } else {
        idcams_report(idcams, CODE_FAILED);
        result = (struct step_result){ .counts = { result.counts.in }, .inputs = result.inputs };
    }
    result.return_code = idcams->code;
    *LIST_ADD(execution->log->arena, execution->operations) = (struct operation_result){ "REPRO", result };
    log_message(execution->log, IDC0005I, "NUMBER OF RECORDS PROCESSED WAS %" PRIu64, result.counts.out);
}

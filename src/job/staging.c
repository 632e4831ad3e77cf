/* staging.c - a program gets a staged file wherever the data set itself would not do:
 *
 *     a concatenation     is copied to one file
 *     DISP=MOD            starts empty and is appended afterwards, since OPEN OUTPUT truncates
 *     variable records    are put in the program's framing
 *     a cluster           is a copy, so that an abend leaves it as it was; it may be an indexed file
 *
 * The catalog keeps a cluster as a flat file, which every other step reads at full speed. */
#include "config.h"

#include "job/staging.h"

#include "access/indexed.h"
#include "dataset/output.h"
#include "dataset/transfer.h"
#include "dataset/versions.h"
#include "idcams/copy.h"
#include "idcams/shape.h"
#include "job/carriage.h"
#include "os/digest.h"
#include "os/path.h"
#include "os/watch.h"

#define DDNAME_LENGTH 8

struct staging {
    const struct allotment *allotment;
    struct dd staged;
    bool appends, is_cluster;
    bool converts;       /* its records are copied, and not its bytes */
    uint64_t digest;     /* as the program got it: a clock may be too coarse to show an update */
    struct watch *watch; /* on an empty file that stands for a data set with records; or NULL */
};

static bool take_digest(struct runner *runner, const struct dd *dd, uint64_t *value)
{
    struct arena *scope = arena_child(runner->arena);
    struct digest *digest = digest_create(scope);
    const int error = digest_add_file(digest, scope, dd->path);
    *value = digest_value(digest);
    arena_destroy(scope);
    return !error ||
           diag_fail(&runner->diag, SST003A, "%s: cannot read %s: %s", dd->name, dd->path, strerror(error));
}

/* On z/OS a program's nth alternate key is the path of the DD that has the cluster's ddname with n at its
 * end. */
static const struct allotment *alternate_dd(const struct runner *runner, const struct allotment *cluster,
                                            size_t number)
{
    const char *digits = arena_format(runner->arena, "%zu", number);
    const char *name = arena_format(runner->arena, "%.*s%s", (int)(DDNAME_LENGTH - strlen(digits)),
                                    cluster->dd.name, digits);
    for (const struct allotment *a = runner->allotments.items; a < LIST_END(runner->allotments); a++)
        if (strcmp(a->dd.name, name) == 0 && a->sphere.index && strcmp(a->sphere.base, cluster->dd.path) == 0)
            return a;
    return NULL;
}

static bool is_alternate_dd(const struct runner *runner, const struct allotment *path)
{
    for (const struct allotment *a = runner->allotments.items; a < LIST_END(runner->allotments); a++)
        for (size_t number = 1; alternate_dd(runner, a, number); number++)
            if (alternate_dd(runner, a, number) == path)
                return true;
    return false;
}

static struct record_key key_of(const struct association *index)
{
    return (struct record_key){ index->key.length, index->key.offset, !index->unique };
}

/* The alternate keys that the step's DDs name.  A job that names none gets all that are built, in the order
 * of their definition. */
static struct record_keys alternate_keys(const struct runner *runner, const struct allotment *cluster,
                                         const struct catalog_entry *entry)
{
    struct record_keys named = { NULL }, built = { NULL };
    for (const struct allotment *a; (a = alternate_dd(runner, cluster, named.count + 1));)
        *LIST_ADD(runner->arena, named) = key_of(a->sphere.index);
    for (const struct association *a = entry->associations.items; a < LIST_END(entry->associations); a++)
        if (!a->is_path && a->built)
            *LIST_ADD(runner->arena, built) = key_of(a);
    return named.count > 0 ? named : built.count > 0 ? built : cluster->dd.alternates;
}

/* Settles whether the data set is a cluster, and the organization in which the program gets it. */
static bool organize(const struct stagings *stagings, struct staging *staging)
{
    struct runner *runner = stagings->runner;
    const struct allotment *allotment = staging->allotment;
    const struct association *index = allotment->sphere.index;
    struct dd *staged = &staging->staged;
    struct catalog_entry entry = { ENTRY_NONE };
    if (allotment->coded->kind != JOB_DD_DATASET || allotment->is_new ||
        filedata_is_vsam(allotment->dd.filedata))
        return true;
    if (!catalog_read_entry(&runner->resolver.catalog, allotment->dd.path, &entry, &runner->diag))
        return false;
    staging->is_cluster = index || staged->key.length || entry.kind == ENTRY_ESDS || entry.kind == ENTRY_RRDS;
    if (!stagings->indexed ||
        (index ? is_alternate_dd(runner, allotment) : !staged->key.length && entry.kind != ENTRY_RRDS))
        return true;
    if (index && !index->unique) {
        diag_at(&runner->diag, allotment->coded->place, SST002A,
                "%s: a path with repeated keys is not supported as a program's file", staged->name);
        return diag_advise(
            &runner->diag,
            "Give the program the base cluster, and the path under the same ddname with a 1 at its end.");
    }
    staged->key = index ? key_of(index) : staged->key;
    staged->alternates = index ? (struct record_keys){ NULL } : alternate_keys(runner, allotment, &entry);
    staged->filedata = staged->key.length ? FILEDATA_INDEXED : FILEDATA_RELATIVE;
    staged->encoding = NULL;
    staging->converts = true;
    staging->appends = false;
    return true;
}

/* Two DDs that name one cluster get one file, so that neither's updates are lost. */
static const struct staging *find_cluster(const struct stagings *stagings, const char *path)
{
    for (size_t i = 0; i < stagings->all.count; i++)
        if (stagings->all.items[i]->is_cluster && !stagings->all.items[i]->appends &&
            strcmp(stagings->all.items[i]->allotment->dd.path, path) == 0)
            return stagings->all.items[i];
    return NULL;
}

static const char *concatenate(struct runner *runner, struct allotment *first, struct allotment *last,
                               struct dd staged)
{
    staged.key.length = 0;
    for (struct allotment *part = first; part < last; part++) {
        part->dd.next = &part[1].dd;
        staged.lrecl =
            is_variable(&staged) && staged.lrecl ? size_max(staged.lrecl, part[1].dd.lrecl) : staged.lrecl;
    }
    return runner_copy(runner, &first->dd, &staged) ? staged.path : NULL;
}

static bool fill(struct stagings *stagings, struct staging *staging)
{
    struct runner *runner = stagings->runner;
    const struct dd *dd = &staging->allotment->dd;
    stagings->read.arena = runner->arena;
    if (staging->appends)
        return transfer_text(runner->arena, "", &staging->staged, false, &runner->diag);
    versions_note_file(&stagings->read, dd);
    return staging->converts
               ? runner_copy(runner, dd, &staging->staged)
               : transfer_file(runner->arena, dd->path, &staging->staged, false, &runner->diag) &&
                     catalog_write_label(&runner->resolver.catalog, &staging->staged, &runner->diag);
}

static bool cannot_watch(struct runner *runner, const struct staging *staging, int error)
{
    diag_fail(&runner->diag, SST003A, "%s: cannot watch %s: %s", staging->staged.name, staging->staged.path,
              strerror(error));
    return diag_advise(&runner->diag, "Raise the limits in /proc/sys/fs/inotify.");
}

static bool watch_for_readers(struct stagings *stagings, struct staging *staging)
{
    if (!staging->appends || path_status(staging->allotment->dd.path).size == 0)
        return true;
    staging->watch = NEW(stagings->watches, struct watch);
    const int error = watch_start(staging->watch, stagings->watches, staging->staged.path);
    return !error || cannot_watch(stagings->runner, staging, error);
}

const char *staging_add(struct stagings *stagings, struct allotment *first, struct allotment *last)
{
    struct runner *runner = stagings->runner;
    const enum filedata own = runner->request->program_filedata;
    struct dd *dd = &first->dd;
    const bool variable = is_variable(dd) && dd->filedata != FILEDATA_TEXT && !filedata_is_vsam(dd->filedata);
    if (dd_is_dummy(dd))
        return NO_FILE;
    if (variable && !dd->filedata && (first->is_new || first->coded->kind == JOB_DD_SYSOUT))
        dd->filedata = own;
    /* A DISP=MOD data set that is to be deleted can only be meant for reading. */
    struct staging staging = { .allotment = first,
                               .staged = *dd,
                               .appends = dd->disp == DISP_MOD && !first->is_new &&
                                          first->coded->normal != DISPOSE_DELETE &&
                                          !filedata_is_vsam(dd->filedata),
                               .converts = variable && dd->filedata != own };
    staging.staged.path = runner_scratch(runner);
    staging.staged.disp = 0;
    staging.staged.filedata = variable ? own : dd->filedata;
    if (first != last)
        return concatenate(runner, first, last, staging.staged);
    const struct staging *twin = find_cluster(stagings, dd->path);
    if (twin)
        return twin->staged.path;
    if (!organize(stagings, &staging))
        return NULL;
    if (!staging.appends && !staging.converts && !staging.is_cluster)
        return dd->path;
    if (!fill(stagings, &staging) || !take_digest(runner, &staging.staged, &staging.digest) ||
        !watch_for_readers(stagings, &staging))
        return NULL;
    *LIST_ADD(runner->arena, stagings->all) = arena_copy(runner->arena, &staging, sizeof staging);
    return staging.staged.path;
}

/* Refuses an RRDS with an empty slot.  A flat file has no such slots, so the records behind it would change
 * their numbers. */
static bool check_slots(struct runner *runner, const struct dd *staged, uint64_t records)
{
    const size_t slot = sizeof(size_t) + data_room(staged);
    return path_status(staged->path).size <= records * slot ||
           diag_fail(&runner->diag, SST002A, "%s: an RRDS with empty slots is not supported", staged->name);
}

/* Copies the records to TO in the data set's own form.  An indexed file is in the order of its keys' bytes.
 */
static bool unload(struct runner *runner, const struct dd *staged, const struct dd *to)
{
    struct key_field key = { field_of_key(to, to->key) };
    const struct order order = { .keys = { &key, 1 } };
    const bool indexed =
        staged->key.length && indexed_is_at(staged->path); /* an executable may have made it so */
    struct copy copy = { .arena = runner->arena,
                         .options = runner->options,
                         .request.implied.order =
                             indexed && runner->options->collate_ebcdic ? &order : NULL };
    struct dd *from = copy_bind(&copy, "SORTIN", staged), *flat = copy_bind(&copy, "SORTOUT", to);
    from->filedata = indexed ? FILEDATA_INDEXED : from->filedata;
    from->is_cluster = true;
    from->key.length = 0;
    from->alternates.count = 0;
    flat->disp = to->disp;
    flat->filedata = to->filedata ? to->filedata : FILEDATA_BINARY;
    if (!copy_run(&copy, &runner->diag))
        return diag_prefix(&runner->diag, "%s: what the program wrote cannot be stored: ", staged->name);
    return staged->filedata != FILEDATA_RELATIVE || check_slots(runner, staged, copy.result.counts.out);
}

/* The records of a KSDS are always copied, since that checks the order of their keys. */
static bool is_unloaded(const struct staging *staging)
{
    return staging->converts || staging->staged.key.length;
}

static bool append(struct runner *runner, const struct staging *staging)
{
    const struct dd *to = &staging->allotment->dd;
    return is_unloaded(staging) ? unload(runner, &staging->staged, to)
                                : transfer_file(runner->arena, staging->staged.path, to,
                                                runner->resolver.catalog.durable, &runner->diag);
}

/* An output that holds the new contents of the data set, and is ready to be committed; or NULL. */
static struct output *prepare_replacement(const struct stagings *stagings, const struct staging *staging,
                                          struct arena *scope)
{
    struct runner *runner = stagings->runner;
    struct dd flat = staging->allotment->dd;
    const struct dd home = { flat.name, flat.path };
    const bool copies = is_unloaded(staging);
    flat.path = copies ? runner_scratch(runner) : staging->staged.path;
    flat.disp = 0;
    if (copies && !unload(runner, &staging->staged, &flat))
        return NULL;
    struct output *output = output_open(scope, arena_copy(scope, &home, sizeof home),
                                        runner->resolver.catalog.durable, &runner->diag);
    if (!output)
        return NULL;
    output_guard(output, &stagings->read);
    return transfer_into(scope, flat.path, output, &runner->diag) ? output : NULL;
}

static bool refuse_update(struct runner *runner, const struct allotment *path)
{
    diag_at(&runner->diag, path->coded->place, SST002A, "%s: writing through the path %s is not supported",
            path->dd.name, path->sphere.named->name);
    return diag_advise(&runner->diag, "No cluster has changed. Write to the base cluster.");
}

/* Fails if the program has read the empty stand-in for a DISP=MOD data set, since on z/OS it would have got
 * the old records. */
static bool check_unread(struct runner *runner, const struct staging *staging)
{
    bool was_read = false;
    const int error = staging->watch ? watch_had_reader(staging->watch, &was_read) : 0;
    if (!was_read)
        return !error || cannot_watch(runner, staging, error);
    diag_at(&runner->diag, staging->allotment->coded->place, SST002A,
            "%s: the program opened it for input, which is not supported under DISP=MOD",
            staging->staged.name);
    return diag_advise(
        &runner->diag,
        "It saw no records, and nothing was added. Code DISP=OLD or SHR on a DD that it reads.");
}

static bool return_all(const struct stagings *stagings, struct arena *scope)
{
    struct runner *runner = stagings->runner;
    LIST(struct output *) replacements = { NULL };
    LIST(const struct staging *) appends = { NULL };
    for (size_t i = 0; i < stagings->all.count; i++) {
        const struct staging *staging = stagings->all.items[i];
        uint64_t digest;
        if (!check_unread(runner, staging) || !take_digest(runner, &staging->staged, &digest))
            return false;
        if (digest == staging->digest)
            continue;
        if (staging->allotment->sphere.index)
            return refuse_update(runner, staging->allotment);
        if (!staging->is_cluster && !carriage_restore(runner->arena, &staging->staged, false, &runner->diag))
            return false;
        if (staging->appends)
            *LIST_ADD(scope, appends) = staging;
        else if (!(*LIST_ADD(scope, replacements) = prepare_replacement(stagings, staging, scope)))
            return false;
    }
    for (size_t i = 0; i < appends.count; i++)
        if (!append(runner, appends.items[i]))
            return false;
    return outputs_commit(replacements.items, replacements.count, &runner->diag);
}

bool stagings_return(struct stagings *stagings)
{
    struct arena *scope = arena_child(stagings->runner->arena);
    const bool returned = return_all(stagings, scope);
    arena_destroy(scope);
    return returned;
}

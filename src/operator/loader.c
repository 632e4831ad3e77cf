/* loader.c - records arrive in the order of their primary key, and go straight into its tree.  Their
 * alternate keys arrive in no order, and adding each as it came would touch a page at random, or walk all its
 * duplicates as GnuCOBOL does.  So each alternate key has a pile of entries,
 *
 *     | the alternate key | the primary key |
 *
 * and at the end those trees are loaded in order too, each by a thread of its own. */
#include "config.h"

#include "operator/loader.h"

#include <inttypes.h>

#include "access/btree.h"
#include "access/indexed.h"
#include "access/input.h"
#include "base/signals.h"
#include "dataset/versions.h"
#include "operator/pile.h"
#include "os/path.h"

/* Batches of entries are small, since each alternate key has buffers of its own. */
#define ENTRY_BATCH_BYTES (32 * KIB)
#define ENTRY_BATCH_RECORDS 1024

struct alternate {
    struct sink sink;    /* of its sorted entries */
    const struct dd *dd; /* of the records */
    struct record_key key;
    struct output *output;
    const char *staged;
    struct btree *tree;

    struct pile *entries;
    struct lane lane; /* fills the pile, on whichever thread is in the gate */

    uint8_t last[MAX_KSDS_KEY];
    uint32_t repeats; /* of LAST */
};

struct loader {
    const struct dataset *dataset;
    const uint8_t *ranks; /* of bytes, under --collate ebcdic; or NULL */
    size_t reach;         /* the last byte of any key */
    const char *staged;
    struct btree *tree;
    struct btree *old; /* whose records are kept, or NULL */
    struct input old_file;
    struct alternate *alternates;
    struct work_space space;
    size_t memory;

    uint64_t count, size;
    uint8_t last[MAX_KSDS_KEY];
    bool bytes_fell, ranks_fell;
};

/* The file of an alternate key. */

static bool add_entry(struct alternate *alternate, struct lane *lane, const uint8_t *record)
{
    const struct record_key own = alternate->key, primary = alternate->dd->key;
    memcpy(pile_key(alternate->entries), record + own.offset, own.length);
    alternate->lane.worker = lane->worker;
    if (pile_add(alternate->entries, record_make(record + primary.offset, primary.length, 0),
                 &alternate->lane))
        return true;
    lane->diag = alternate->lane.diag;
    return false;
}

static bool alternate_repeats(const struct alternate *alternate, struct diag *diag)
{
    const struct record_key key = alternate->key;
    diag_fail(diag, ICE077A,
              "VSAM OUTPUT ERROR L (8) %s - two records have %s as their alternate key (%zu,%zu)",
              alternate->dd->name, hex_text(alternate->last, key.length).text, key.length, key.offset);
    return diag_advise(diag, "If the program has that key WITH DUPLICATES, write (%zu,%zu,DUP).", key.length,
                       key.offset);
}

/* Where a key may repeat, GnuCOBOL follows the primary key with the number of that repeat, from 1. */
static bool load_entries(struct sink *sink, struct lane *lane, const struct batch *batch)
{
    struct alternate *alternate = (struct alternate *)sink;
    const size_t length = alternate->key.length, primary = alternate->dd->key.length;
    uint8_t data[MAX_KSDS_KEY + sizeof alternate->repeats];
    for (size_t i = 0; i < batch->count; i++) {
        const uint8_t *entry = batch->records[i].data;
        alternate->repeats = memcmp(entry, alternate->last, length) == 0 ? alternate->repeats + 1 : 1;
        memcpy(alternate->last, entry, length);
        memcpy(mempcpy(data, entry + length, primary), &alternate->repeats, sizeof alternate->repeats);
        const struct btree_pair pair = {
            { entry, length }, { data, primary + (alternate->key.duplicates ? sizeof alternate->repeats : 0) }
        };
        if (!btree_put(alternate->tree, pair, &lane->diag))
            return !diag_failed(&lane->diag) && alternate_repeats(alternate, &lane->diag);
    }
    return signals_check(&lane->diag);
}

static void load_alternate(void *context, size_t index, struct worker *worker)
{
    struct alternate *alternate = &((struct loader *)context)->alternates[index];
    struct diag *diag = &alternate->lane.diag;
    alternate->lane.worker = worker;
    if (btree_start(alternate->tree, alternate->staged, alternate->key.duplicates, diag) &&
        pile_drain(alternate->entries, &alternate->sink, &alternate->lane))
        btree_finish(alternate->tree, diag);
}

/* The file of records. */

static struct span primary_key(const struct loader *loader, const uint8_t *record)
{
    const struct record_key key = loader->dataset->dd->key;
    return (struct span){ record + key.offset, key.length };
}

static bool store(struct loader *loader, struct lane *lane, struct span record)
{
    const struct dd *dd = loader->dataset->dd;
    const struct span key = primary_key(loader, record.data);
    if (!btree_put(loader->tree, (struct btree_pair){ key, record }, &lane->diag)) {
        if (diag_failed(&lane->diag))
            return false;
        diag_fail(&lane->diag, ICE077A,
                  "VSAM OUTPUT ERROR L (8) %s - %s has the key of record %" PRIu64 ", %s", dd->name, dd->path,
                  loader->count, hex_text(key.data, key.length).text);
        return diag_advise(&lane->diag, "NORESET and DISP=MOD add records, and replace none.");
    }
    for (size_t i = 0; i < dd->alternates.count; i++)
        if (!add_entry(&loader->alternates[i], lane, record.data))
            return false;
    return true;
}

static bool keep_old_records(struct loader *loader, struct lane *lane)
{
    const struct dd *dd = loader->dataset->dd;
    if (!btree_open(loader->old, loader->old_file.fd, &lane->diag))
        return false;
    for (struct btree_pair pair; btree_next(loader->old, &pair, &lane->diag);) {
        if (pair.data.length < loader->reach || pair.key.length != dd->key.length ||
            memcmp(pair.key.data, primary_key(loader, pair.data.data).data, pair.key.length) != 0) {
            diag_fail(&lane->diag, ICE043A,
                      "INVALID DATA SET ATTRIBUTES: %s KEYS - the records that %s holds have other keys",
                      dd->name, dd->path);
            return diag_advise(&lane->diag, "Give %s the keys that its file has.", dd->name);
        }
        if (!store(loader, lane, pair.data) || !signals_check(&lane->diag))
            return false;
    }
    return !diag_failed(&lane->diag);
}

/* Under --collate ebcdic a key of characters ascends by its ranks, and a packed one by its bytes. */
static bool key_ascends(struct loader *loader, struct span key)
{
    size_t at = 0;
    while (at < key.length && key.data[at] == loader->last[at])
        at++;
    if (at == key.length)
        return false;
    const uint8_t now = key.data[at], before = loader->last[at];
    loader->bytes_fell |= now < before;
    loader->ranks_fell |= !loader->ranks || loader->ranks[now] < loader->ranks[before];
    return !loader->bytes_fell || !loader->ranks_fell;
}

static bool check_record(struct loader *loader, struct span record, struct diag *diag)
{
    const struct dd *dd = loader->dataset->dd;
    loader->count++;
    if (record.length < loader->reach)
        return diag_fail(diag, ICE077A,
                         "VSAM OUTPUT ERROR L (108) %s - record %" PRIu64
                         " has %zu bytes, but a key ends at byte %zu",
                         dd->name, loader->count, record.length, loader->reach);
    const struct span key = primary_key(loader, record.data);
    if (loader->count > 1 && !key_ascends(loader, key)) {
        diag_fail(diag, ICE077A,
                  "VSAM OUTPUT ERROR L (12) %s - the key of record %" PRIu64
                  ", %s, is not above the one before",
                  dd->name, loader->count, hex_text(key.data, key.length).text);
        return diag_advise(
            diag, "Sort on that key, and drop duplicates: SORT FIELDS=(%zu,%zu,BI,A), SUM FIELDS=NONE.",
            dd->key.offset + 1 + (loader->dataset->format.variable ? RDW_LENGTH : 0), key.length);
    }
    memcpy(loader->last, key.data, key.length);
    return true;
}

bool loader_begin(struct loader *loader, struct lane *lane)
{
    return btree_start(loader->tree, loader->staged, false, &lane->diag) &&
           (!loader->old || keep_old_records(loader, lane));
}

bool loader_put(struct loader *loader, struct lane *lane, const struct record *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct span record = { records[i].data, record_length(records[i]) };
        if (!check_record(loader, record, &lane->diag) || !store(loader, lane, record))
            return false;
    }
    return true;
}

bool loader_end(struct loader *loader, struct lane *lane)
{
    const size_t count = loader->dataset->dd->alternates.count;
    if (!btree_finish(loader->tree, &lane->diag))
        return false;
    loader->size = path_status(loader->staged).size;
    pool_for(lane->worker, count, load_alternate, loader);
    for (size_t i = 0; i < count && !diag_failed(&lane->diag); i++)
        lane->diag = loader->alternates[i].lane.diag;
    return !diag_failed(&lane->diag);
}

/* Opening and wiring. */

static const char *path_to_load(struct output *output, const char *name, const char *path, struct diag *diag)
{
    const char *staged = output_staged_path(output);
    if (!staged)
        diag_fail(diag, SST002A, "%s: FILEDATA=INDEXED is not supported for %s, which is not a regular file",
                  name, path);
    return staged;
}

static bool open_alternate(struct alternate *alternate, struct arena *arena, const char *path, bool durable,
                           struct diag *diag)
{
    const struct dd file = { alternate->dd->name, path };
    return (alternate->output = output_open(arena, arena_copy(arena, &file, sizeof file), durable, diag)) &&
           (alternate->staged = path_to_load(alternate->output, file.name, path, diag)) &&
           (alternate->tree = btree_create(arena, file.name, path, diag));
}

/* Noting its version makes the commit fail if anyone changes the file meanwhile. */
static bool open_old(struct loader *loader, struct arena *arena, struct dds *dds, struct diag *diag)
{
    const struct dd *dd = loader->dataset->dd;
    loader->old_file.dataset = loader->dataset;
    if (!input_open(&loader->old_file, arena, diag))
        return false;
    versions_note(dds, dd, &loader->old_file.at_start);
    return (loader->old = btree_create(arena, dd->name, dd->path, diag)) != NULL;
}

struct loader *loader_open(struct arena *arena, const struct loader_spec *spec, struct diag *diag)
{
    const struct dd *dd = spec->dataset->dd;
    struct loader *loader = NEW(arena, struct loader);
    *loader = (struct loader){ .dataset = spec->dataset,
                               .ranks = spec->ranks,
                               .memory = spec->memory,
                               .reach = dd_keys_reach(dd),
                               .staged = path_to_load(spec->output, dd->name, dd->path, diag),
                               .alternates = NEW_ARRAY(arena, struct alternate, dd->alternates.count) };
    if (!loader->staged || !(loader->tree = btree_create(arena, dd->name, dd->path, diag)) ||
        (dd->keeps_records && !open_old(loader, arena, spec->dds, diag)))
        return NULL;
    for (size_t i = 0; i < dd->alternates.count; i++) {
        struct alternate *alternate = &loader->alternates[i];
        *alternate = (struct alternate){ .sink = { load_entries }, .dd = dd, .key = dd->alternates.items[i] };
        if (!open_alternate(alternate, arena, indexed_alternate_path(arena, dd->path, i + 1), spec->durable,
                            diag))
            return NULL;
    }
    return loader;
}

struct output *loader_alternate(const struct loader *loader, size_t index)
{
    return loader->alternates[index].output;
}

void loader_wire(struct loader *loader, const struct wiring *wiring)
{
    const struct dd *dd = loader->dataset->dd;
    const struct batch_limits limits = { wiring->limits.lanes,
                                         size_min(wiring->limits.bytes, ENTRY_BATCH_BYTES),
                                         size_min(wiring->limits.records, ENTRY_BATCH_RECORDS) };
    loader->space = *wiring->space;
    loader->space.expected_bytes = 0;
    loader->space.origins = false;
    struct pile_site site = { .arena = wiring->arena,
                              .limits = limits,
                              .space = &loader->space,
                              .progress = NEW(wiring->arena, struct progress) };
    for (size_t i = 0; i < dd->alternates.count; i++)
        loader->alternates[i].entries =
            pile_create(&site, loader->alternates[i].key.length, dd->key.length, 1);
    shares_give(&site.shares, wiring->arena, loader->memory);
}

uint64_t loader_size(const struct loader *loader)
{
    return loader->size;
}

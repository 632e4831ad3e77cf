/* listcat.c - LISTCAT.  Jobs run it mostly for its code, which is 4 if a name is not in the catalog. */
#include "config.h"

#include <inttypes.h>

#include "dataset/label.h"
#include "idcams/holding.h"
#include "idcams/idcams.h"
#include "idcams/shape.h"

#define INDENT "     "

struct entry_lister {
    struct idcams *idcams;
    const struct ams_listcat *listcat;
    struct log *log;
    size_t listed;
};

static void list_key(struct log *log, struct record_key key)
{
    log_message(log, NO_MESSAGE, INDENT "KEYLEN %zu  RKP %zu", key.length, key.offset);
}

static void list_association(struct log *log, const struct catalog *catalog, const struct sphere *sphere)
{
    const struct association *own = sphere->named;
    log_message(log, NO_MESSAGE, INDENT "CLUSTER %s", catalog_name(catalog, sphere->base));
    if (own->through)
        log_message(log, NO_MESSAGE, INDENT "AIX %s", own->through);
    if (own->is_path)
        return;
    list_key(log, own->key);
    log_message(log, NO_MESSAGE, INDENT "%sUNIQUEKEY  %s", own->unique ? "" : "NON",
                own->built ? "BUILT" : "EMPTY");
}

static void list_cluster(struct log *log, const struct catalog_entry *entry, const struct dd *label)
{
    log_message(log, NO_MESSAGE, INDENT "%s  %sREUSE",
                entry->kind == ENTRY_ESDS   ? "NONINDEXED"
                : entry->kind == ENTRY_RRDS ? "NUMBERED"
                                            : "INDEXED",
                entry->noreuse ? "NO" : "");
    if (label->key.length)
        list_key(log, label->key);
    for (const struct association *a = entry->associations.items; a < LIST_END(entry->associations); a++)
        log_message(log, NO_MESSAGE, INDENT "%s %s", a->is_path ? "PATH" : "AIX", a->name);
}

static bool list_file(const struct entry_lister *lister, const struct holding *holding)
{
    struct log *log = lister->log;
    struct dd label;
    if (!label_read(lister->idcams->catalog.arena, holding->path, &label, &lister->idcams->diag))
        return false;
    if (holding->type == AMS_VSAM)
        list_cluster(log, &holding->entry, &label);
    if (label.lrecl)
        log_message(log, NO_MESSAGE, INDENT "RECFM %s  LRECL %zu",
                    label.recfm.text[0] ? label.recfm.text : "FB", label.lrecl);
    if (!holding->status.is_regular)
        return true;
    log_message(log, NO_MESSAGE, INDENT "BYTES %" PRIu64, holding->status.size);
    if (label.lrecl && !is_variable(&label) && label.filedata <= FILEDATA_BINARY)
        log_message(log, NO_MESSAGE, INDENT "REC-TOTAL %" PRIu64, holding->status.size / label.lrecl);
    return true;
}

static bool list_holding(struct entry_lister *lister, const struct holding *holding)
{
    static const char *const titles[] = { [AMS_NONVSAM] = "NONVSAM -------",
                                          [AMS_VSAM] = "CLUSTER -------",
                                          [AMS_GDG] = "GDG BASE ------",
                                          [AMS_AIX] = "AIX -----------",
                                          [AMS_PATH] = "PATH ----------" };
    const struct catalog *catalog = &lister->idcams->catalog;
    const struct catalog_entry *entry = &holding->entry;
    struct log *log = lister->log;
    if (!(holding->type & lister->listcat->types))
        return true;
    lister->listed++;
    log_message(log, NO_MESSAGE, "%s %s", titles[holding->type], catalog_name(catalog, holding->path));
    if (!lister->listcat->all)
        return true;
    if (entry->expires)
        log_message(log, NO_MESSAGE, INDENT "EXPIRATION %04" PRIu64 ".%03" PRIu64, entry->expires / 1000,
                    entry->expires % 1000);
    if (holding->sphere.base)
        list_association(log, catalog, &holding->sphere);
    else if (entry->kind == ENTRY_GROUP)
        log_message(log, NO_MESSAGE, INDENT "LIMIT %" PRIu64 "  %sSCRATCH  %sEMPTY", entry->limit,
                    entry->scratch ? "" : "NO", entry->empty ? "" : "NO");
    return !holding->status.exists || list_file(lister, holding);
}

static bool list_matches(struct entry_lister *lister, const char *pattern)
{
    struct holdings matches = { NULL };
    if (!holdings_match(&lister->idcams->catalog, pattern, AMS_ANY_TYPE, &matches, &lister->idcams->diag))
        return false;
    for (struct holding *match = matches.items; match < LIST_END(matches); match++)
        if (!holding_find(&lister->idcams->catalog, match->path, AMS_VSAM, match, &lister->idcams->diag) ||
            !list_holding(lister, match))
            return false;
    return true;
}

/* A component is listed as its cluster, and a group with its generations, the oldest first. */
static bool list_named(struct entry_lister *lister, const char *name)
{
    const struct catalog *catalog = &lister->idcams->catalog;
    struct diag *diag = &lister->idcams->diag;
    const char *owner = holding_component_of(catalog->arena, name);
    struct holding holding;
    struct generations group = { NULL };
    if (!holding_named(catalog, name, &holding, diag))
        return false;
    if (!holding.type && owner)
        return holding_named(catalog, owner, &holding, diag) &&
               (!(holding.type & (AMS_VSAM | AMS_AIX)) || list_holding(lister, &holding));
    if (!list_holding(lister, &holding) ||
        (holding.type == AMS_GDG && !generations_list(catalog->arena, holding.path, &group, diag)))
        return false;
    for (size_t i = 0; i < group.paths.count; i++)
        if (!holding_find(catalog, group.paths.items[i], AMS_VSAM, &holding, diag) ||
            !list_holding(lister, &holding))
            return false;
    return true;
}

static bool list_names(struct entry_lister *lister)
{
    const struct texts *names = &lister->listcat->names;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        lister->listed = 0;
        if (!(ams_is_pattern(name) ? list_matches : list_named)(lister, name))
            return false;
        if (lister->listed == 0) {
            diag_fail(&lister->idcams->diag, SST343W, "the catalog has no entry %s%s", name,
                      lister->listcat->types == AMS_ANY_TYPE ? "" : " of that type");
            idcams_report(lister->idcams, CODE_WARNED);
        }
    }
    return true;
}

void idcams_listcat(struct idcams *idcams, const struct ams_listcat *listcat)
{
    struct listing *listing = idcams_open_listing(idcams, listcat->ddname);
    if (!listing || !list_names(&(struct entry_lister){ idcams, listcat, listing->log }) ||
        !idcams_close_listing(idcams, listing))
        idcams_report(idcams, CODE_FAILED);
}

/* delete.c - DELETE.  An entry that it may not delete gives code 8, and it goes on to the next. */
#include "config.h"

#include <inttypes.h>

#include "base/signals.h"
#include "idcams/holding.h"
#include "idcams/idcams.h"

static bool remove_file(struct idcams *idcams, const struct ams_delete *delete, const char *path)
{
    return signals_check(&idcams->diag) &&
           (!delete->noscratch || catalog_uncatalog(&idcams->catalog, path, &idcams->diag)) &&
           catalog_delete(&idcams->catalog, path, &idcams->diag);
}

/* The oldest generation goes first, so that if this is cut short (0) is still the newest. */
static bool delete_group(struct idcams *idcams, const struct ams_delete *delete, const struct holding *group)
{
    struct catalog *catalog = &idcams->catalog;
    const char *name = catalog_name(catalog, group->path);
    struct generations generations;
    if (!generations_list(catalog->arena, group->path, &generations, &idcams->diag))
        return false;
    if (generations.paths.count > 0 && !delete->force)
        return diag_fail(&idcams->diag, SST343W, "%s has generations, so deleting it needs FORCE", name);
    for (size_t i = 0; i < generations.paths.count; i++)
        if (!remove_file(idcams, delete, generations.paths.items[i]))
            return false;
    if (!catalog_delete(catalog, group->path, &idcams->diag))
        return false;
    log_message(catalog->log, SST352I, "%s DELETED", name);
    return true;
}

/* Removes the entries of the alternate indexes and paths in GONE.  If this is cut short, those left are
 * ignored, since their base no longer lists them. */
static bool remove_associations(struct idcams *idcams, const struct catalog_entry *gone)
{
    const struct catalog *catalog = &idcams->catalog;
    for (size_t i = 0; i < gone->associations.count; i++) {
        const char *name = gone->associations.items[i].name;
        struct holding own;
        if (!holding_named(catalog, name, &own, &idcams->diag) ||
            (!own.type && !catalog_delete(catalog, own.path, &idcams->diag)))
            return false;
        if (!own.type)
            log_message(catalog->log, SST352I, "%s DELETED", name);
    }
    return true;
}

/* An alternate index takes its paths with it. */
static bool delete_association(struct idcams *idcams, const struct sphere *sphere)
{
    struct catalog_entry kept = sphere->entry, gone = { ENTRY_NONE };
    kept.associations = gone.associations;
    for (size_t i = 0; i < sphere->entry.associations.count; i++) {
        const struct association *a = &sphere->entry.associations.items[i];
        const bool goes = a == sphere->named || (a->through && strcmp(a->through, sphere->named->name) == 0);
        *LIST_ADD(idcams->catalog.arena, (goes ? &gone : &kept)->associations) = *a;
    }
    return catalog_write_entry(&idcams->catalog, sphere->base, &kept, &idcams->diag) &&
           remove_associations(idcams, &gone);
}

static bool delete_holding(struct idcams *idcams, const struct ams_delete *delete,
                           const struct holding *holding)
{
    const uint64_t expires = holding->entry.expires;
    if (!delete->purge && expires > idcams_date(idcams, 0))
        return diag_fail(&idcams->diag, SST343W, "%s is retained %s, so deleting it needs PURGE",
                         catalog_name(&idcams->catalog, holding->path),
                         expires == NEVER_EXPIRES
                             ? "for ever"
                             : arena_format(idcams->catalog.arena, "until day %" PRIu64 " of %" PRIu64,
                                            expires % 1000, expires / 1000));
    if (holding->sphere.base)
        return delete_association(idcams, &holding->sphere);
    return holding->type == AMS_GDG
               ? delete_group(idcams, delete, holding)
               : remove_file(idcams, delete, holding->path) && remove_associations(idcams, &holding->entry);
}

/* z/OS deletes a member from the library that FILE leads to.  For a data set, FILE only names its volume. */
static bool check_file(struct idcams *idcams, const char *ddname, const struct holding *library)
{
    const struct dd *dd = dds_use(idcams->execution->dds, ddname);
    if (!dd)
        return diag_fail(&idcams->diag, SST343W, "FILE names the DD %s, which is not defined", ddname);
    return path_is_same(dd->path, library->path) ||
           path_is_same(path_parent(idcams->catalog.arena, dd->path), library->path) ||
           diag_fail(&idcams->diag, SST002A, "FILE(%s) is %s, and a library other than %s is not supported",
                     ddname, dd->path, library->path);
}

static bool delete_members(struct idcams *idcams, const struct ams_delete *delete,
                           const struct dsname *dsname, const struct holding *library)
{
    struct arena *arena = idcams->catalog.arena;
    struct texts paths = { NULL };
    if ((delete->ddname && !check_file(idcams, delete->ddname, library)) ||
        !holding_members(arena, library, dsname->member, &paths, &idcams->diag))
        return false;
    for (size_t i = 0; i < paths.count; i++)
        if (!remove_file(idcams, delete, paths.items[i]))
            return false;
    const bool all = library->status.is_directory && strcmp(dsname->member, "*") == 0;
    return paths.count > 0 || all ||
           diag_fail(&idcams->diag, SST343W, "%s is not in the catalog", dsname_text(arena, dsname));
}

static bool delete_named(struct idcams *idcams, const struct ams_delete *delete, const struct dsname *dsname)
{
    struct catalog *catalog = &idcams->catalog;
    struct diag *diag = &idcams->diag;
    struct holding holding;
    if (!holding_find(catalog, catalog_path(catalog, dsname->name), delete->types, &holding, diag))
        return false;
    /* What a killed command left of a cluster would pass to the next data set of its name. */
    if (!holding.type && holding.entry.kind && !catalog_delete(catalog, holding.path, diag))
        return false;
    if (!holding.type)
        return diag_fail(diag, SST343W, "%s is not in the catalog", dsname->name);
    if (holding.type & delete->types)
        return dsname->member ? delete_members(idcams, delete, dsname, &holding)
                              : delete_holding(idcams, delete, &holding);
    diag_fail(diag, SST343W, "%s is not of the type that this command deletes", dsname->name);
    return delete->types == AMS_VSAM && holding.type == AMS_NONVSAM &&
           diag_advise(diag, "If it stands for a KSDS, add KEYS=(length,offset) to its .dcb file.");
}

/* A match that has appeared since the step began has no lock yet.  Any may go during the wait for one, or
 * together with an earlier match. */
static bool delete_matches(struct idcams *idcams, const struct ams_delete *delete, const char *pattern)
{
    struct catalog *catalog = &idcams->catalog;
    struct holdings matches = { NULL };
    if (!holdings_match(catalog, pattern, delete->types, &matches, &idcams->diag))
        return false;
    for (size_t i = 0; i < matches.count && idcams->code < CODE_SEVERE; i++) {
        struct holding *match = &matches.items[i];
        if (!idcams_lock(idcams, match->path) ||
            !holding_find(catalog, match->path, delete->types, match, &idcams->diag) ||
            (match->type & delete->types && !delete_holding(idcams, delete, match)))
            idcams_report(idcams, CODE_BYPASSED);
    }
    return matches.count > 0 ||
           diag_fail(&idcams->diag, SST343W, "nothing that this command deletes matches %s", pattern);
}

void idcams_delete(struct idcams *idcams, const struct ams_delete *delete)
{
    if (delete->mask && delete->names.count > 1) {
        diag_fail(&idcams->diag, SST343W, "MASK takes one name, so nothing was deleted");
        idcams_report(idcams, CODE_BYPASSED);
        return;
    }
    for (size_t i = 0; i < delete->names.count && idcams->code < CODE_SEVERE; i++) {
        const struct dsname *dsname = &delete->names.items[i];
        if (!(ams_is_pattern(dsname->name) ? delete_matches(idcams, delete, dsname->name)
                                           : delete_named(idcams, delete, dsname)))
            idcams_report(idcams, CODE_BYPASSED);
    }
}

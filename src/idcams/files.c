/* files.c - a command names a file by its DD, or by its name in the catalog. */
#include "config.h"

#include "idcams/files.h"

#include "dataset/label.h"

/* As in a job, a member has the attributes of its library where it has none of its own. */
static struct dd *find_dataset(struct idcams *idcams, const struct dsname *dsname, bool is_input)
{
    struct arena *arena = idcams->arena;
    struct catalog *catalog = &idcams->catalog;
    struct holding holding;
    struct dd *dd = NEW(arena, struct dd), library = { NULL };
    *dd = (struct dd){ dsname->name, catalog_locate(catalog, dsname, &idcams->diag) };
    if (!holding_find(catalog, catalog_path(catalog, dsname->name), 0, &holding, &idcams->diag))
        return NULL;
    if (holding.type == AMS_GDG) {
        diag_fail(&idcams->diag, is_input ? SST002A : SST311A,
                  "%s is a group, and naming one here is not supported", dsname->name);
        diag_advise(&idcams->diag, "Name it, or its generation, on a DD.");
        return NULL;
    }
    if (!holding.type || (is_input && dsname->member && !path_exists(dd->path))) {
        diag_fail(&idcams->diag, SST311A, "%s is not in the catalog", dsname_text(arena, dsname));
        return NULL;
    }
    if (!label_complete(arena, dd, &idcams->diag) ||
        (dsname->member && !label_read(arena, holding.path, &library, &idcams->diag)))
        return NULL;
    label_apply(dd, &library);
    return dd;
}

struct dd *idcams_find_file(struct idcams *idcams, const struct ams_file *file, bool is_input)
{
    if (!file->ddname)
        return find_dataset(idcams, &file->dsname, is_input);
    struct dd *first = NULL, **link = &first;
    for (const struct dd *dd = dds_use(idcams->execution->dds, file->ddname); dd; dd = dd->next) {
        *link = arena_copy(idcams->arena, dd, sizeof *dd);
        link = &(*link)->next;
    }
    if (!first) {
        diag_fail(&idcams->diag, SST311A, "the DD %s is not defined", file->ddname);
        dds_advise_missing(idcams->execution->dds, file->ddname, &idcams->diag);
    }
    return first;
}

/* The label of a cluster overrules the DD, which a job may have filled in before this
 * step deleted the cluster and defined it anew. */
bool idcams_examine(struct idcams *idcams, struct dd *dd, struct holding *holding)
{
    struct dd label = { NULL };
    *holding = (struct holding){ 0 };
    if (dd_names_file(dd) && !holding_find(&idcams->catalog, dd->path, AMS_VSAM, holding, &idcams->diag))
        return false;
    const struct sphere sphere = holding->sphere;
    if (sphere.base) {
        dd->path = sphere.base;
        if (!holding_find(&idcams->catalog, dd->path, AMS_VSAM, holding, &idcams->diag))
            return false;
        holding->sphere = sphere;
    }
    if (dd_names_file(dd) && !label_read(idcams->arena, dd->path, &label, &idcams->diag))
        return false;
    if (holding->type == AMS_VSAM && label.lrecl) {
        dd->recfm = label.recfm;
        dd->lrecl = label.lrecl;
        dd->key = label.key;
    }
    label_apply(dd, &label);
    return true;
}

/* Refuses an empty cluster, as z/OS does one that was never loaded.  A flat file cannot tell a cluster like
 * that from one that has lost its last record. */
bool idcams_check_loaded(struct idcams *idcams, const struct holding *holding)
{
    return holding->type != AMS_VSAM || !holding->status.is_regular || holding->status.size > 0 ||
           diag_fail(&idcams->diag, SST311A,
                     "the cluster %s has no records, so it cannot be opened for input",
                     catalog_name(&idcams->catalog, holding->path));
}

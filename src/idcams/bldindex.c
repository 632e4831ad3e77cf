/* bldindex.c - BLDINDEX has nothing to build.  It checks what z/OS would, and notes that the index may be
 * read. */
#include "config.h"

#include <inttypes.h>

#include "idcams/files.h"
#include "idcams/index.h"

/* Gives the DD of FILE, or NULL. */
static struct dd *examine(struct idcams *idcams, const struct ams_file *file, struct holding *holding)
{
    struct dd *dd = idcams_find_file(idcams, file, true);
    return dd && idcams_examine(idcams, dd, holding) ? dd : NULL;
}

static bool build(struct idcams *idcams, const struct dd *base, const struct ams_file *file)
{
    struct diag *diag = &idcams->diag;
    struct holding holding;
    const struct dd *dd = examine(idcams, file, &holding);
    uint64_t repeats = 0;
    if (!dd)
        return false;
    struct association *index = holding.sphere.index;
    if (!index || !path_is_same(dd->path, base->path))
        return diag_fail(diag, SST311A, "%s is not an alternate index of %s",
                         file->ddname ? file->ddname : file->dsname.name,
                         catalog_name(&idcams->catalog, base->path));
    index->built = true;
    if ((index->unique &&
         !index_sort(idcams->arena, idcams->execution->options, base, index, "DUMMY", &repeats, diag)) ||
        !catalog_write_entry(&idcams->catalog, dd->path, &holding.sphere.entry, diag))
        return false;
    log_message(idcams->catalog.log, SST352I, "%s BUILT", index->name);
    if (repeats > 0) {
        diag_fail(diag, SST343W, "%s has UNIQUEKEY, but %" PRIu64 " of the records repeat a key", index->name,
                  repeats);
        diag_advise(diag, "It cannot be read until they are gone, or it is altered to NONUNIQUEKEY.");
        idcams_report(idcams, CODE_WARNED);
    }
    return true;
}

void idcams_bldindex(struct idcams *idcams, const struct ams_bldindex *bldindex)
{
    struct holding holding;
    const struct dd *base = examine(idcams, &bldindex->base, &holding);
    if (!base || !idcams_check_loaded(idcams, &holding)) {
        idcams_report(idcams, CODE_FAILED);
        return;
    }
    for (size_t i = 0; i < bldindex->indexes.count && idcams->code < CODE_SEVERE; i++)
        if (!build(idcams, base, &bldindex->indexes.items[i]))
            idcams_report(idcams, CODE_FAILED);
}

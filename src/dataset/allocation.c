/* allocation.c - generations are all settled before anything is written, so that (0) and (+1) mean the same
 * to every operator of an ICETOOL run. */
#include "config.h"

#include "dataset/dd.h"

#include "dataset/generation.h"
#include "os/directory.h"
#include "os/file.h"

static bool allocate_generation(struct arena *arena, struct dd *dd, struct diag *diag)
{
    const char *base, *path;
    int relative;
    struct generations group;
    if (!generation_parse(arena, dd->path, &base, &relative))
        return true;
    const struct path_status literal = path_status(dd->path);
    if (literal.exists && literal.size != UNKNOWN_SIZE)
        return true;
    if (!generations_list(arena, base, &group, diag) ||
        !(path = generations_find(arena, &group, relative, diag)))
        return diag_prefix(diag, "%s: ", dd->name);
    dd->relative = dd->path;
    dd->path = path;
    /* Another step may be making the same generation, and neither is to replace the other's. */
    if (relative > 0 && !dd->disp)
        dd->disp = DISP_NEW;
    return true;
}

static void allocate_temporary(struct arena *arena, struct dd *dd, const char *work_directory)
{
    if (dd->temporary || !dd_is_temp(dd))
        return;
    dd->temporary = NEW(arena, struct temporary);
    *dd->temporary = (struct temporary){ work_directory, .fd = -1 };
    file_close_with(arena, &dd->temporary->fd);
}

bool dds_allocate(struct dds *dds, const char *work_directory, struct diag *diag)
{
    bool allocated = true;
    for (size_t i = 0; i < dds->all.count; i++) {
        for (struct dd *dd = dds->all.items[i]; dd; dd = dd->next) {
            struct diag later; /* go on after an error, since the DD for messages has to be allocated too */
            allocate_temporary(dds->arena, dd, work_directory);
            allocated &= allocate_generation(dds->arena, dd, allocated ? diag : &later);
        }
    }
    return allocated;
}

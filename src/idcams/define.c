/* define.c - DEFINE commits all its files together, and the one that makes the name exist comes last. */
#include "config.h"

#include "dataset/label.h"
#include "dataset/transfer.h"
#include "idcams/holding.h"
#include "idcams/idcams.h"
#include "idcams/shape.h"

struct new_file {
    const char *path, *text;
};

static bool create(struct idcams *idcams, const struct new_file *files, size_t count)
{
    struct output **outputs = NEW_ARRAY(idcams->arena, struct output *, count);
    for (size_t i = 0; i < count; i++) {
        const struct dd dd = { "DEFINE", files[i].path };
        if (!(outputs[i] =
                  transfer_stage(idcams->arena, files[i].text, &dd, idcams->catalog.durable, &idcams->diag)))
            return false;
    }
    return outputs_commit(outputs, count, &idcams->diag);
}

static bool define_dataset(struct idcams *idcams, const char *path, const struct ams_define *define)
{
    struct arena *arena = idcams->arena;
    struct catalog_entry entry = define->entry;
    const bool varies = define->average != define->longest;
    entry.expires = idcams_expiry(idcams, define->retention);
    const struct dd label = { .recfm = varies ? (struct recfm){ "VB" } : (struct recfm){ "FB" },
                              .lrecl = define->longest + (varies ? RDW_LENGTH : 0),
                              .key = { define->key_length, define->key_offset } };
    const struct new_file files[] = { { entry_path(arena, path), entry_text(arena, &entry) },
                                      { label_path(arena, path), label_text(arena, &label) },
                                      { path, "" } };
    return create(idcams, files, entry.kind == ENTRY_GROUP ? 1 : COUNT_OF(files));
}

static bool check_key(struct idcams *idcams, const struct holding *base, struct record_key key)
{
    struct dd label;
    const char *name = catalog_name(&idcams->catalog, base->path);
    if (base->entry.kind == ENTRY_RRDS)
        return diag_fail(&idcams->diag, SST311A, "%s is NUMBERED, so it can have no alternate index", name);
    return label_read(idcams->catalog.arena, base->path, &label, &idcams->diag) &&
           (key.offset + key.length <= data_room(&label) ||
            diag_fail(&idcams->diag, SST311A, "the key ends past the %zu bytes of a record of %s",
                      data_room(&label), name));
}

static bool define_association(struct idcams *idcams, const char *path, const struct ams_define *define)
{
    struct arena *arena = idcams->arena;
    const struct catalog *catalog = &idcams->catalog;
    struct diag *diag = &idcams->diag;
    struct association association = define->association;
    struct holding base;
    if (!holding_named(catalog, define->related, &base, diag))
        return false;
    if (association.is_path && base.type == AMS_AIX) {
        association.through = define->related;
        if (!idcams_lock(idcams, base.path) ||
            !holding_find(catalog, base.sphere.base, AMS_VSAM, &base, diag))
            return false;
    }
    if (base.type != AMS_VSAM)
        return diag_fail(diag, SST311A, "%s is not %s", define->related,
                         !base.type            ? "in the catalog"
                         : association.is_path ? "a cluster or an alternate index"
                                               : "a cluster");
    if (!association.is_path && !check_key(idcams, &base, association.key))
        return false;
    struct catalog_entry *entry = &base.entry;
    if (entry->associations.count == MAX_ASSOCIATIONS)
        return diag_fail(diag, SST013A, "a cluster has at most %d alternate indexes and paths",
                         MAX_ASSOCIATIONS);
    entry->kind = entry->kind == ENTRY_ESDS || entry->kind == ENTRY_RRDS ? entry->kind : ENTRY_KSDS;
    /* The base lists it already if an ALTER of the base's name was killed. */
    struct association *listed = entry_association(entry, define->name);
    *(listed ? listed : LIST_ADD(catalog->arena, entry->associations)) = association;
    const struct catalog_entry own = { .kind = ENTRY_ASSOCIATION, .base = catalog_name(catalog, base.path) };
    const struct new_file files[] = { { entry_path(arena, path), entry_text(arena, &own) },
                                      { entry_path(arena, base.path), entry_text(arena, entry) } };
    return create(idcams, files, COUNT_OF(files));
}

static bool define_entry(struct idcams *idcams, const struct ams_define *define)
{
    const enum entry_kind kind = define->entry.kind;
    struct holding old;
    if (!holding_named(&idcams->catalog, define->name, &old, &idcams->diag))
        return false;
    /* Generations that were copied here have no group until it is defined. */
    const bool adopts = kind == ENTRY_GROUP && old.type == AMS_GDG && old.entry.kind != ENTRY_GROUP;
    if (old.type && !adopts)
        return diag_fail(&idcams->diag, SST311A, "%s is in the catalog already", define->name);
    return (kind == ENTRY_ASSOCIATION ? define_association : define_dataset)(idcams, old.path, define);
}

void idcams_define(struct idcams *idcams, const struct ams_define *define)
{
    if (define_entry(idcams, define))
        log_message(idcams->catalog.log, SST352I, "%s DEFINED", define->name);
    else
        idcams_report(idcams, CODE_FAILED);
}

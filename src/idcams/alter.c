/* alter.c - ALTER.  An entry that it may not alter gives code 8. */
#include "config.h"

#include "base/signals.h"
#include "dataset/transfer.h"
#include "idcams/holding.h"
#include "idcams/idcams.h"
#include "os/directory.h"

static void turn(bool *setting, enum ams_switch to)
{
    *setting = to == SWITCH_LEFT ? *setting : to == SWITCH_ON;
}

/* An index has no records to retain or to reuse, so for one only UNIQUEKEY counts. */
static bool change_attributes(struct idcams *idcams, const struct ams_alter *alter, struct holding *holding)
{
    const struct catalog *catalog = &idcams->catalog;
    struct diag *diag = &idcams->diag;
    const char *name = catalog_name(catalog, holding->path);
    const unsigned suited = (alter->limit || alter->scratch || alter->empty ? AMS_GDG : AMS_ANY_TYPE) &
                            (alter->reuse ? AMS_VSAM | AMS_AIX : AMS_ANY_TYPE) &
                            (alter->unique ? AMS_AIX : AMS_ANY_TYPE);
    if (!(holding->type & suited))
        return diag_fail(diag, SST343W, "%s is not of a type that has these attributes", name);
    if (holding->sphere.base) {
        turn(&holding->sphere.named->unique, alter->unique);
        return !alter->unique ||
               catalog_write_entry(catalog, holding->sphere.base, &holding->sphere.entry, diag);
    }
    if (suited == AMS_ANY_TYPE && !alter->retention.given)
        return true;
    struct catalog_entry *entry = &holding->entry;
    if (holding->type == AMS_NONVSAM)
        return !idcams_expiry(idcams, alter->retention) ||
               diag_fail(diag, SST002A, "TO and FOR are not supported for %s, which is a plain data set",
                         name);
    if (holding->type == AMS_GDG && entry->kind != ENTRY_GROUP) {
        diag_fail(diag, SST002A, "%s was never defined, and to alter such a group is not supported", name);
        return diag_advise(diag, "Give it its attributes with DEFINE GDG, which keeps its generations.");
    }
    bool reusable = !entry->noreuse;
    turn(&reusable, alter->reuse);
    turn(&entry->scratch, alter->scratch);
    turn(&entry->empty, alter->empty);
    entry->noreuse = !reusable;
    entry->kind = entry->kind ? entry->kind : ENTRY_KSDS;
    entry->limit = alter->limit ? alter->limit : entry->limit;
    entry->expires = alter->retention.given ? idcams_expiry(idcams, alter->retention) : entry->expires;
    return catalog_write_entry(catalog, holding->path, entry, diag) &&
           (!alter->limit || catalog_trim_group(catalog, name, diag));
}

static bool point_at(struct idcams *idcams, const char *name, const char *base)
{
    const struct catalog *catalog = &idcams->catalog;
    const struct catalog_entry entry = { .kind = ENTRY_ASSOCIATION, .base = catalog_name(catalog, base) };
    return catalog_write_entry(catalog, catalog_path(catalog, name), &entry, &idcams->diag);
}

static bool rename_association(struct idcams *idcams, struct holding *old, const char *name)
{
    struct sphere *sphere = &old->sphere;
    for (struct association *a = sphere->entry.associations.items; a < LIST_END(sphere->entry.associations);
         a++)
        if (a->through && strcmp(a->through, sphere->named->name) == 0)
            a->through = name;
    sphere->named->name = name;
    return point_at(idcams, name, sphere->base) &&
           catalog_write_entry(&idcams->catalog, sphere->base, &sphere->entry, &idcams->diag);
}

/* The label and the entry are copied first, so that the records have them under either name. */
static bool rename_file(struct idcams *idcams, const struct holding *old, const char *path)
{
    static const char *const suffixes[] = { ".dcb", ".entry" };
    const struct catalog *catalog = &idcams->catalog;
    struct arena *arena = catalog->arena;
    struct diag *diag = &idcams->diag;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *from = arena_format(arena, "%s%s", old->path, suffixes[i]);
        const struct dd to = { "ALTER", arena_format(arena, "%s%s", path, suffixes[i]) };
        if (path_exists(from) && !transfer_file(arena, from, &to, catalog->durable, diag))
            return false;
    }
    int error = path_rename(old->path, path);
    if (!error && catalog->durable)
        error = path_flush(path_parent(arena, path));
    if (error)
        return file_check(error, "rename", old->path, diag);
    for (size_t i = 0; i < old->entry.associations.count; i++) {
        const char *name = old->entry.associations.items[i].name;
        struct holding own;
        if (!holding_named(catalog, name, &own, diag) || (!own.type && !point_at(idcams, name, path)))
            return false;
    }
    return true;
}

static bool look_up(struct idcams *idcams, const struct dsname *dsname, struct holding *holding)
{
    struct catalog *catalog = &idcams->catalog;
    struct diag *diag = &idcams->diag;
    return idcams_lock(idcams, catalog_path(catalog, dsname->name)) &&
           holding_find(catalog, catalog_locate(catalog, dsname, diag), AMS_VSAM, holding, diag);
}

static bool alter_holding(struct idcams *idcams, const struct ams_alter *alter, struct holding *old,
                          const struct dsname *new_name)
{
    const struct catalog *catalog = &idcams->catalog;
    struct diag *diag = &idcams->diag;
    const char *name = catalog_name(catalog, old->path);
    struct holding new;
    if (!new_name->name)
        return change_attributes(idcams, alter, old);
    if (old->type == AMS_GDG)
        return diag_fail(diag, SST343W, "%s is a group, which cannot be renamed", name);
    if (!look_up(idcams, new_name, &new))
        return false;
    if (new.type)
        return diag_fail(diag, SST343W, "%s is in the catalog already",
                         dsname_text(catalog->arena, new_name));
    if (!change_attributes(idcams, alter, old) || !catalog_clear_name(catalog, new.path, diag) ||
        !(old->sphere.base ? rename_association(idcams, old, new_name->name)
                           : rename_file(idcams, old, new.path)) ||
        !catalog_clear_name(catalog, old->path, diag))
        return false;
    log_message(catalog->log, SST352I, "%s RENAMED TO %s", name, catalog_name(catalog, new.path));
    return true;
}

/* Whether NAME, which may be NULL, is that of a component of a cluster or an alternate index.  A * stands for
 * both components. */
static bool is_component(const struct idcams *idcams, const char *name)
{
    struct arena *arena = idcams->catalog.arena;
    const char *star = name ? strstr(name, ".*") : NULL;
    const char *owner = !name              ? NULL
                        : star && !star[2] ? arena_text(arena, name, (size_t)(star - name))
                                           : holding_component_of(arena, name);
    struct holding holding;
    return owner && holding_named(&idcams->catalog, owner, &holding, &(struct diag){ NO_MESSAGE }) &&
           holding.type & (AMS_VSAM | AMS_AIX);
}

/* A name that is not in the catalog is no error if it is a component's.  Components have no entries here, but
 * a job renames them before or after their cluster. */
static bool excuse_absence(struct idcams *idcams, const struct ams_alter *alter)
{
    if (!is_component(idcams, alter->name.name) && !is_component(idcams, alter->new_name.name))
        return diag_fail(&idcams->diag, SST343W, "%s is not in the catalog",
                         dsname_text(idcams->catalog.arena, &alter->name));
    if (!alter->reuse && !alter->unique)
        return true;
    diag_fail(&idcams->diag, SST002A, "REUSE and UNIQUEKEY are not supported for the component %s",
              alter->name.name);
    return diag_advise(&idcams->diag, "Name its cluster or its alternate index instead.");
}

/* The qualifier that the asterisk of the old name stood for takes the place of that in the new one. */
static bool fill_in(struct idcams *idcams, const struct ams_alter *alter, const char *name,
                    struct dsname *filled)
{
    const char *pattern = alter->new_name.name, *qualifier = name + strcspn(alter->name.name, "*");
    const size_t before = strcspn(pattern, "*");
    const char *text = arena_format(idcams->catalog.arena, "%.*s%.*s%s", (int)before, pattern,
                                    (int)strcspn(qualifier, "."), qualifier, pattern + before + 1);
    return dsname_read(idcams->catalog.arena, text, filled) ||
           diag_fail(&idcams->diag, SST343W, "%s would become %s, which is not a valid name", name, text);
}

static bool alter_matches(struct idcams *idcams, const struct ams_alter *alter)
{
    struct holdings matches = { NULL };
    if (!holdings_match(&idcams->catalog, alter->name.name, AMS_ANY_TYPE, &matches, &idcams->diag))
        return false;
    for (size_t i = 0; i < matches.count && idcams->code < CODE_SEVERE; i++) {
        struct dsname old = { catalog_name(&idcams->catalog, matches.items[i].path) }, new = { NULL };
        struct holding holding;
        if (!signals_check(&idcams->diag) || !look_up(idcams, &old, &holding) ||
            (alter->new_name.name && !fill_in(idcams, alter, old.name, &new)) ||
            (holding.type && !alter_holding(idcams, alter, &holding, &new)))
            idcams_report(idcams, CODE_BYPASSED);
    }
    return matches.count > 0 || excuse_absence(idcams, alter);
}

static bool alter_named(struct idcams *idcams, const struct ams_alter *alter)
{
    struct holding holding;
    return look_up(idcams, &alter->name, &holding) &&
           (holding.type ? alter_holding(idcams, alter, &holding, &alter->new_name)
                         : excuse_absence(idcams, alter));
}

void idcams_alter(struct idcams *idcams, const struct ams_alter *alter)
{
    if (!(ams_is_pattern(alter->name.name) ? alter_matches : alter_named)(idcams, alter))
        idcams_report(idcams, CODE_BYPASSED);
}

/* catalog.c - finding, deleting and rolling off the data sets of a catalog. */
#include "config.h"

#include "dataset/catalog.h"

#include <errno.h>

#include "base/text.h"
#include "dataset/entry.h"
#include "dataset/label.h"
#include "dataset/transfer.h"
#include "os/append.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/path.h"
#include "os/permissions.h"

static const struct generations *find_group(const struct catalog *catalog, const char *base)
{
    for (size_t i = 0; i < catalog->groups.count; i++)
        if (strcmp(catalog->groups.items[i].base, base) == 0)
            return &catalog->groups.items[i];
    return NULL;
}

static const struct generations *fixed_group(struct catalog *catalog, const char *base, struct diag *diag)
{
    const struct generations *found = find_group(catalog, base);
    if (found)
        return found;
    struct generations group;
    if (!generations_list(catalog->arena, base, &group, diag))
        return NULL;
    *LIST_ADD(catalog->arena, catalog->groups) = group;
    return find_group(catalog, base);
}

const char *catalog_locate(struct catalog *catalog, const struct dsname *dsname, struct diag *diag)
{
    const char *path = arena_format(
        catalog->arena, "%s/%s", dsname->temporary ? catalog->temporaries : catalog->directory, dsname->name);
    const char *base = dsname->relative || dsname->temporary ? path : generation_group(catalog->arena, path);
    const struct generations *group = NULL;
    if ((dsname->relative || base != path) && !(group = fixed_group(catalog, base, diag)))
        return NULL;
    if (dsname->relative)
        return generations_find(catalog->arena, group, dsname->generation, diag);
    return dsname->member ? arena_format(catalog->arena, "%s/%s", path, dsname->member) : path;
}

const char *catalog_path(const struct catalog *catalog, const char *name)
{
    return arena_format(catalog->arena, "%s/%s", catalog->directory, name);
}

static bool is_within(const char *path, const char *directory)
{
    return directory && text_starts(path, directory) && path[strlen(directory)] == '/';
}

const char *catalog_name(const struct catalog *catalog, const char *path)
{
    if (is_within(path, catalog->temporaries))
        return arena_format(catalog->arena, "&&%s", path + strlen(catalog->temporaries) + 1);
    return is_within(path, catalog->directory) ? path + strlen(catalog->directory) + 1 : path;
}

bool catalog_write_label(const struct catalog *catalog, const struct dd *dd, struct diag *diag)
{
    const struct dd label = { dd->name, label_path(catalog->arena, dd->path) };
    return transfer_text(catalog->arena, label_text(catalog->arena, dd), &label, catalog->durable, diag);
}

/* Copies where a rename cannot work, since a library may be a link to another file system.  If TO exists, the
 * copy is used too, because it refuses to replace a file. */
static bool move_in(const struct catalog *catalog, const char *from, const char *to, struct diag *diag)
{
    const struct dd dd = { .name = catalog_name(catalog, to), .path = to, .disp = DISP_NEW };
    const int error = path_exists(to) ? EXDEV : path_rename(from, to);
    return error == EXDEV ? transfer_file(catalog->arena, from, &dd, catalog->durable, diag)
                          : file_check(error, "create", to, diag);
}

static bool flush(const struct catalog *catalog, const char *path, struct diag *diag)
{
    const int error = catalog->durable ? path_flush(path) : 0;
    return !error || error == EACCES ||
           diag_fail(diag, ICE061A, "I/O ERROR - cannot flush %s: %s", path, strerror(error));
}

bool catalog_adopt(const struct catalog *catalog, const char *from, const char *path, struct diag *diag)
{
    struct arena *arena = catalog->arena;
    if (strcmp(from, path) == 0)
        return !path_status(path).is_regular || flush(catalog, path, diag);
    const char *last = generation_newest(arena, path), *label = label_path(arena, from);
    const int error = last ? permissions_inherit(last, from) : 0;
    if (error)
        return diag_fail(diag, SST003A, "cannot give %s the permissions of %s: %s", path, last,
                         strerror(error));
    return flush(catalog, from, diag) &&
           (!path_exists(label) || move_in(catalog, label, label_path(arena, path), diag)) &&
           move_in(catalog, from, path, diag) && flush(catalog, path_parent(arena, path), diag);
}

/* When a generation leaves the catalog its lower versions must too, or one of them would take its place. */
static bool uncatalog_hidden_versions(const struct catalog *catalog, const char *path, struct diag *diag)
{
    const struct texts hidden = generation_hidden_versions(catalog->arena, path);
    for (size_t i = 0; i < hidden.count; i++)
        if (!catalog_uncatalog(catalog, hidden.items[i], diag))
            return false;
    return true;
}

static bool delete_file(const char *path, struct diag *diag)
{
    return file_check(path_remove(path), "delete", path, diag);
}

bool catalog_clear_name(const struct catalog *catalog, const char *path, struct diag *diag)
{
    return delete_file(arena_format(catalog->arena, "%s.dcb", path), diag) &&
           delete_file(entry_path(catalog->arena, path), diag);
}

bool catalog_delete(const struct catalog *catalog, const char *path, struct diag *diag)
{
    const bool existed = path_exists(path);
    if (existed && !uncatalog_hidden_versions(catalog, path, diag))
        return false;
    /* Undo a killed append first: its note must not outlive the file, which may have other names.  If that
     * fails, the file is deleted all the same. */
    append_recover(catalog->arena, "DELETE", path, &(struct diag){ NO_MESSAGE });
    if (!delete_file(path, diag) || !catalog_clear_name(catalog, path, diag))
        return false;
    if (existed && !is_within(path, catalog->temporaries))
        log_message(catalog->log, SST352I, "%s DELETED", catalog_name(catalog, path));
    return true;
}

static const char *uncataloged_path(struct arena *arena, const char *path)
{
    const char *aside = arena_format(arena, "%s.uncataloged", path);
    for (size_t number = 2; path_exists(aside); number++) {
        if (path_status(aside).size == UNKNOWN_SIZE)
            return NULL;
        aside = arena_format(arena, "%s.uncataloged%zu", path, number);
    }
    return aside;
}

bool catalog_uncatalog(const struct catalog *catalog, const char *path, struct diag *diag)
{
    const char *aside = uncataloged_path(catalog->arena, path);
    if (!uncatalog_hidden_versions(catalog, path, diag))
        return false;
    if (!aside)
        return diag_fail(diag, SST003A, "cannot find a free name for %s.uncataloged", path);
    const char *label = label_path(catalog->arena, path), *label_aside = label_path(catalog->arena, aside);
    if (!file_check(path_rename(path, aside), "rename", path, diag))
        return false;
    const int error = path_rename(label, label_aside);
    if (error && error != ENOENT)
        return file_check(error, "rename", label, diag);
    log_message(catalog->log, SST352I, "%s UNCATALOGED, AND IS NOW %s", catalog_name(catalog, path),
                catalog_name(catalog, aside));
    return true;
}

/* A group as it is now, beside what it was when the job first named it. */
struct generation_census {
    struct catalog_entry entry;
    struct texts paths;   /* the newest first */
    size_t added, active; /* how many of them are new, and how many its LIMIT allows */
};

static bool has_path(struct texts paths, const char *path)
{
    for (size_t i = paths.count; i-- > 0;)
        if (strcmp(paths.items[i], path) == 0)
            return true;
    return false;
}

/* A group that the job has not named yet has no new generations.  It is not remembered either, because
 * reading a whole group does not fix what its relative numbers mean. */
static bool take_census(const struct catalog *catalog, const char *base, struct generation_census *census,
                        struct diag *diag)
{
    const struct catalog_entry *entry = &census->entry;
    const struct generations *before = find_group(catalog, base);
    struct generations now;
    *census = (struct generation_census){ .added = 0 };
    if (!generations_list(catalog->arena, base, &now, diag) ||
        !catalog_read_entry(catalog, base, &census->entry, diag))
        return false;
    for (size_t i = now.paths.count; i-- > 0;)
        *LIST_ADD(catalog->arena, census->paths) = now.paths.items[i];
    while (before && census->added < census->paths.count &&
           !has_path(before->paths, census->paths.items[census->added]))
        census->added++;
    census->active = census->paths.count;
    if (entry->kind == ENTRY_GROUP && census->active > entry->limit)
        census->active =
            entry->empty && census->added > 0 ? size_min(census->added, entry->limit) : entry->limit;
    return true;
}

bool catalog_active_generations(const struct catalog *catalog, const char *name, struct texts *paths,
                                struct diag *diag)
{
    struct generation_census census;
    const bool taken = take_census(catalog, catalog_path(catalog, name), &census, diag);
    *paths = (struct texts){ census.paths.items, census.active };
    return taken;
}

/* The oldest goes first, so that a failure leaves no gap. */
static bool roll_off(const struct catalog *catalog, const struct generation_census *census, struct diag *diag)
{
    for (size_t i = census->paths.count; i-- > census->active;)
        if (!(census->entry.scratch ? catalog_delete : catalog_uncatalog)(catalog, census->paths.items[i],
                                                                          diag))
            return false;
    return true;
}

bool catalog_trim_group(const struct catalog *catalog, const char *name, struct diag *diag)
{
    struct generation_census census;
    return take_census(catalog, catalog_path(catalog, name), &census, diag) &&
           roll_off(catalog, &census, diag);
}

bool catalog_roll_off(const struct catalog *catalog, struct diag *diag)
{
    struct generation_census census;
    for (size_t i = 0; i < catalog->groups.count; i++)
        if (!take_census(catalog, catalog->groups.items[i].base, &census, diag) ||
            (census.added > 0 && !roll_off(catalog, &census, diag)))
            return false;
    return true;
}

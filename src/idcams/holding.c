/* holding.c - a data set exists while its own file does.  A label or a cluster's entry without one is what a
 * killed DEFINE or DELETE left, and counts for nothing.  A group exists while it has an entry or a
 * generation. */
#include "config.h"

#include "idcams/holding.h"

#include <limits.h>

#include "base/text.h"
#include "dataset/label.h"
#include "os/directory.h"
#include "os/file.h"

bool holding_find(const struct catalog *catalog, const char *path, unsigned types, struct holding *holding,
                  struct diag *diag)
{
    *holding = (struct holding){ .path = path, .status = path_status(path) };
    struct catalog_entry *entry = &holding->entry;
    struct generations group = { NULL };
    struct dd label = { NULL };
    if (holding->status.size == UNKNOWN_SIZE)
        return diag_fail(diag, SST003A, "cannot tell whether %s exists: check its directory and its disk",
                         path);
    if (!catalog_read_entry(catalog, path, entry, diag))
        return false;
    if (!holding->status.exists && entry->kind == ENTRY_ASSOCIATION) {
        if (!catalog_find_sphere(catalog, path, &holding->sphere, diag))
            return false;
        if (holding->sphere.base) {
            holding->type = holding->sphere.named->is_path ? AMS_PATH : AMS_AIX;
            return true;
        }
    }
    if (!holding->status.exists) {
        if (entry->kind != ENTRY_GROUP && !generations_list(catalog->arena, path, &group, diag))
            return false;
        holding->type = entry->kind == ENTRY_GROUP || group.paths.count > 0 ? AMS_GDG : 0;
        return true;
    }
    if (!(types & AMS_VSAM) != !(types & AMS_NONVSAM) && !label_read(catalog->arena, path, &label, diag))
        return false;
    const bool cluster = entry->kind == ENTRY_ESDS || entry->kind == ENTRY_RRDS || label.key.length > 0;
    holding->type = cluster && !holding->status.is_directory ? AMS_VSAM : AMS_NONVSAM;
    return true;
}

bool holding_named(const struct catalog *catalog, const char *name, struct holding *holding,
                   struct diag *diag)
{
    return holding_find(catalog, catalog_path(catalog, name), AMS_VSAM, holding, diag);
}

const char *holding_component_of(struct arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && jcl_among(dot + 1, "DATA INDEX D I") ? arena_text(arena, name, (size_t)(dot - name)) : NULL;
}

/* % is one character, * any within a qualifier, and ** any number of qualifiers.  REACHED tells which lengths
 * of the name's start the pattern so far can stand for, so that many wild cards cost no more than letters. */
static bool matches(const char *pattern, const char *name)
{
    const size_t length = strlen(name);
    bool reached[NAME_MAX + 1] = { true };
    for (; *pattern; pattern++) {
        if (text_starts(pattern, ".**")) {
            bool before = false;
            for (size_t i = 0; i <= length; i++) {
                before |= reached[i] && (name[i] == '.' || i == length);
                reached[i] = before && (name[i] == '.' || i == length);
            }
            pattern += 2;
        } else if (*pattern == '*') {
            for (size_t i = 0; i < length; i++)
                reached[i + 1] |= reached[i] && name[i] != '.';
        } else {
            for (size_t i = length; i-- > 0;)
                reached[i + 1] = reached[i] && (*pattern == '%' ? name[i] != '.' : name[i] == *pattern);
            reached[0] = false;
        }
    }
    return reached[length];
}

/* Labels, entries and whatever else people keep in the catalog have lower case or other marks. */
static bool is_dsname(struct arena *arena, const char *name)
{
    struct dsname dsname;
    return dsname_read(arena, name, &dsname) && strcmp(dsname.name, name) == 0;
}

static bool list(struct arena *arena, const char *path, const char *pattern, struct texts *names,
                 struct diag *diag)
{
    const char *start = arena_format(arena, "%.*s*", (int)strcspn(pattern, ".*%"), pattern);
    return file_check(directory_list(arena, path, start, names), "list", path, diag);
}

bool holdings_match(const struct catalog *catalog, const char *pattern, unsigned types,
                    struct holdings *holdings, struct diag *diag)
{
    struct arena *arena = catalog->arena;
    struct texts files, names = { NULL };
    if (!list(arena, catalog->directory, pattern, &files, diag))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i], *suffix = strstr(file, ".entry");
        const char *candidates[] = { suffix ? arena_text(arena, file, (size_t)(suffix - file)) : file,
                                     generation_group(arena, file) };
        for (size_t j = 0; j < COUNT_OF(candidates); j++)
            if (is_dsname(arena, candidates[j]) && matches(pattern, candidates[j]))
                *LIST_ADD(arena, names) = candidates[j];
    }
    texts_sort(names);
    for (size_t i = 0; i < names.count; i++) {
        struct holding holding;
        if (i > 0 && strcmp(names.items[i - 1], names.items[i]) == 0)
            continue;
        if (!holding_find(catalog, catalog_path(catalog, names.items[i]), types, &holding, diag))
            return false;
        if (holding.type & types)
            *LIST_ADD(arena, *holdings) = holding;
    }
    return true;
}

bool holding_members(struct arena *arena, const struct holding *library, const char *pattern,
                     struct texts *paths, struct diag *diag)
{
    struct texts names = { NULL };
    if (library->status.is_directory && !list(arena, library->path, pattern, &names, diag))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (jcl_is_name(names.items[i]) && is_dsname(arena, names.items[i]) &&
            matches(pattern, names.items[i]))
            *LIST_ADD(arena, *paths) = arena_format(arena, "%s/%s", library->path, names.items[i]);
    return true;
}

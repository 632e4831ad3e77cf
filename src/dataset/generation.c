/* generation.c - as on z/OS, (-1) is the generation before the newest, whatever gap lies between their
 * numbers, and (+1) takes the number after the newest.
 *
 * After 9999 comes 0001.  z/OS marks such generations in its catalog, but files that were brought from there
 * have only their names.  So a group counts as wrapped while it has numbers near both ends and none between.
 */
#include "config.h"

#include "dataset/generation.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "os/directory.h"
#include "os/file.h"

#define LAST_NUMBER 9999
#define WRAP_WINDOW 1000 /* a group has at most 999 generations on z/OS */
#define SUFFIX_PATTERN ".G[0-9][0-9][0-9][0-9]V[0-9][0-9]"

bool generation_parse(struct arena *arena, const char *path, const char **base, int *relative)
{
    const char *open = strrchr(path, '(');
    if (!open || open == path || fnmatch("[(]@(0|[-+][0-9]?([0-9])?([0-9]))[)]", open, FNM_EXTMATCH) != 0)
        return false;
    *base = arena_text(arena, path, (size_t)(open - path));
    *relative = (int)strtol(open + 1, NULL, 10);
    return true;
}

const char *generation_group(struct arena *arena, const char *path)
{
    int relative;
    if (!generation_parse(arena, path, &path, &relative) && fnmatch("*[!/]" SUFFIX_PATTERN, path, 0) == 0)
        return arena_text(arena, path, (size_t)(strrchr(path, '.') - path));
    return path;
}

static int number_of(const char *path)
{
    return (int)strtol(strrchr(path, '.') + strlen(".G"), NULL, 10);
}

/* All versions of all generations, in the order of their names.  Gives 0 or an errno value. */
static int list_files(struct arena *arena, const char *base, struct texts *paths)
{
    const char *name = basename(base);
    const size_t length = strlen(name);
    char *pattern = arena_alloc(arena, 2 * length + sizeof SUFFIX_PATTERN);
    for (size_t i = 0; i < length; i++) {
        pattern[2 * i] = '\\';
        pattern[2 * i + 1] = name[i];
    }
    memcpy(pattern + 2 * length, SUFFIX_PATTERN, sizeof SUFFIX_PATTERN);

    const int error = directory_list(arena, path_parent(arena, base), pattern, paths);
    for (size_t i = 0; i < paths->count; i++)
        paths->items[i] = arena_format(arena, "%s%s", base, paths->items[i] + length);
    return error == ENOENT ? 0 : error;
}

/* The index of the oldest among PATHS, which are in the order of their names. */
static size_t oldest_of(struct texts paths)
{
    size_t low = 0;
    while (low < paths.count && number_of(paths.items[low]) < WRAP_WINDOW)
        low++;
    return low < paths.count && number_of(paths.items[low]) > LAST_NUMBER - WRAP_WINDOW ? low : 0;
}

bool generations_list(struct arena *arena, const char *base, struct generations *group, struct diag *diag)
{
    struct texts files;
    const int error = list_files(arena, base, &files);
    const size_t oldest = oldest_of(files);
    *group = (struct generations){ base };
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[(oldest + i) % files.count];
        if (i + 1 == files.count || number_of(files.items[(oldest + i + 1) % files.count]) != number_of(path))
            *LIST_ADD(arena, group->paths) = path;
    }
    return file_check(error, "list the generations of", base, diag);
}

struct texts generation_hidden_versions(struct arena *arena, const char *path)
{
    struct texts files = { NULL }, hidden = { NULL };
    if (fnmatch("*[!/]" SUFFIX_PATTERN, path, 0) == 0 && strcmp(strrchr(path, 'V'), "V00") != 0)
        list_files(arena, generation_group(arena, path), &files);
    for (size_t i = 0; i < files.count; i++)
        if (number_of(files.items[i]) == number_of(path) && strcmp(files.items[i], path) < 0)
            *LIST_ADD(arena, hidden) = files.items[i];
    return hidden;
}

const char *generation_newest(struct arena *arena, const char *path)
{
    const char *base = generation_group(arena, path);
    struct generations group;
    struct diag unused;
    return base != path && generations_list(arena, base, &group, &unused)
               ? generations_find(arena, &group, 0, &unused)
               : NULL;
}

/* The number AHEAD of the newest, or 0 if a generation with that number would not be taken for newer. */
static int next_number(struct texts paths, int ahead)
{
    if (paths.count == 0)
        return ahead;
    const int oldest = number_of(paths.items[0]), newest = number_of(paths.items[paths.count - 1]);
    const int next = (newest + ahead - 1) % LAST_NUMBER + 1;
    if (newest < oldest || next < newest)
        return next < WRAP_WINDOW && oldest > LAST_NUMBER - WRAP_WINDOW ? next : 0;
    return next;
}

const char *generations_find(struct arena *arena, const struct generations *group, int relative,
                             struct diag *diag)
{
    const int count = (int)group->paths.count, next = relative > 0 ? next_number(group->paths, relative) : 0;
    if (next > 0)
        return arena_format(arena, "%s.G%04dV00", group->base, next);
    if (relative <= 0 && -relative < count)
        return group->paths.items[count - 1 + relative];
    if (relative > 0) {
        diag_fail(diag, SST021A,
                  "%s(%+d) has no number: past generation %d, a group must lie between G9000 and G0999",
                  group->base, relative, LAST_NUMBER);
        diag_advise(
            diag,
            "Delete its oldest generations, or rename its files so that their numbers start at G0001V00.");
    } else {
        diag_fail(diag, SST021A, "%s(%d) does not exist: the group has %d generation%s", group->base,
                  relative, count, count == 1 ? "" : "s");
        diag_advise(diag, "Its generations are files named like %s.G0001V00.", group->base);
    }
    return NULL;
}

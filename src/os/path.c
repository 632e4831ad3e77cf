/* path.c - what a path leads to. */
#include "config.h"

#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "os/file.h"

#define MAX_LINKS 40

int path_descriptor_named(const char *path, int dash)
{
    static const char *const standard[] = { "/dev/stdin", "/dev/stdout", "/dev/stderr" };
    static const char *const folders[] = { "/dev/fd/", "/proc/self/fd/" };
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (strcmp(path, standard[i]) == 0)
            return (int)i;
    uint64_t fd;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (text_starts(path, folders[i]) && text_is_number(path + strlen(folders[i]), INT_MAX, &fd))
            return (int)fd;
    return strcmp(path, "-") == 0 ? dash : -1;
}

struct path_status path_status(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return file_error_is_absence(errno) ? (struct path_status){ false }
                                            : (struct path_status){ true, .size = UNKNOWN_SIZE };
    return (struct path_status){ .exists = true,
                                 .is_directory = S_ISDIR(status.st_mode),
                                 .is_regular = S_ISREG(status.st_mode),
                                 .size = (uint64_t)status.st_size,
                                 .modified =
                                     (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
                                 .changed =
                                     (int64_t)status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec };
}

int path_stat(const char *path, struct stat *status)
{
    return stat(path, status) == 0 ? 0 : errno;
}

int path_check_writable(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? 0 : errno;
}

int path_canonical(struct arena *arena, const char *path, const char **target)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return errno;
    *target = arena_format(arena, "%s", real);
    return 0;
}

bool path_is_special(const char *path)
{
    struct stat status;
    return path_descriptor_named(path, STDIN_FILENO) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && strcmp(path, "/dev/null") != 0);
}

struct path_identity path_identify(const char *path)
{
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%.*s.", (int)(basename(path) - path), path);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && stat(directory, &status) != 0)
        return (struct path_identity){ .name = NULL };
    return (struct path_identity){ status.st_dev, status.st_ino, exists ? "" : basename(path) };
}

bool path_identities_match(struct path_identity a, struct path_identity b)
{
    return a.name && b.name && a.inode == b.inode && a.device == b.device && strcmp(a.name, b.name) == 0;
}

bool path_is_same(const char *path, const char *other)
{
    return path_identities_match(path_identify(path), path_identify(other));
}

const char *path_parent(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_text(arena, path, size_max((size_t)(slash - path), 1)) : ".";
}

const char *path_absolute(struct arena *arena, const char *path)
{
    char current[PATH_MAX];
    return *path == '/' || !getcwd(current, sizeof current) ? path
                                                            : arena_format(arena, "%s/%s", current, path);
}

int path_resolve(struct arena *arena, const char *path, const char **directory, const char **target)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        const char *name = basename(path);
        char real[PATH_MAX], link[PATH_MAX];
        if (!realpath(name > path ? arena_text(arena, path, (size_t)(name - path)) : ".", real))
            return errno;
        *directory = arena_format(arena, "%s", real);
        *target = arena_format(arena, "%s/%s", real, name);
        const ssize_t length = readlink(*target, link, sizeof link);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        path = link[0] == '/' ? arena_text(arena, link, (size_t)length)
                              : arena_format(arena, "%s/%.*s", real, (int)length, link);
    }
    return ELOOP;
}

/* directory.c - listing, creating and removing. */
#include "config.h"

#include "os/claim.h"
#include "os/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "os/file.h"

static void close_listing(void *listing)
{
    closedir(listing);
}

int directory_list(struct arena *arena, const char *path, const char *pattern, struct texts *names)
{
    struct arena *scope = arena_child(arena);
    *names = (struct texts){ NULL };
    DIR *listing = opendir(path);
    if (listing) {
        arena_defer(scope, close_listing, listing);
        for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
            if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0)
                *LIST_ADD(arena, *names) = arena_format(arena, "%s", entry->d_name);
    }
    const int error = errno;
    arena_destroy(scope);
    texts_sort(*names);
    return error;
}

/* Flushes the parent too, or a crash could lose the new directory with all the files that were flushed in
 * it. */
static int create(const char *path, mode_t mode)
{
    char parent[PATH_MAX + sizeof "/.."];
    if (mkdir(path, mode) != 0) {
        const int error = errno;
        return path_status(path).is_directory ? 0 : error == EEXIST ? ENOTDIR : error;
    }
    snprintf(parent, sizeof parent, "%s/..", path);
    const int error = path_flush(parent);
    return error == EACCES ? 0 : error;
}

int directory_create(const char *path)
{
    return create(path, 0777);
}

int directory_create_private(const char *path)
{
    return create(path, 0700);
}

static void remove_deferred(void *path)
{
    path_remove(path);
}

static int create_temporary(struct arena *arena, const char *parent, const char *prefix, const char **path)
{
    char *template = arena_format(arena, "%s/%sXXXXXX", parent, prefix);
    if (!mkdtemp(template))
        return errno;
    arena_defer(arena, remove_deferred, template);
    *path = template;
    return 0;
}

int directory_create_temporary(struct arena *arena, const char *parent, const char **path)
{
    return create_temporary(arena, parent, "sortstep-", path);
}

static const char *owner_path(struct arena *arena, const char *directory)
{
    return arena_format(arena, "%s/owner", directory);
}

/* The owner's file gets its name only once it is claimed.  Without one, as where the file system has no
 * locks, a directory is never swept. */
int directory_create_swept(struct arena *arena, const char *parent, const char *prefix, const char **path)
{
    const int error = create_temporary(arena, parent, prefix, path);
    const char *claimed = error ? NULL : arena_format(arena, "%s/claimed", *path);
    if (claimed && claim_take(arena, claimed, 0) == 0)
        path_rename(claimed, owner_path(arena, *path));
    return error;
}

void directory_sweep(struct arena *arena, const char *parent, const char *prefix)
{
    struct texts names;
    directory_list(arena, parent, arena_format(arena, "%s??????", prefix), &names);
    for (size_t i = 0; i < names.count; i++) {
        struct arena *scope = arena_child(arena);
        const char *path = arena_format(scope, "%s/%s", parent, names.items[i]),
                   *owner = owner_path(scope, path);
        struct stat status;
        const bool is_dead = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
                             status.st_uid == geteuid() && path_status(owner).is_regular &&
                             claim_take(scope, owner, 0) == 0;
        arena_destroy(scope); /* first, since NFS cannot remove a directory that holds an open file */
        if (is_dead)
            path_remove(arena_format(arena, "%s/%s", parent, names.items[i]));
    }
}

/* It enters no directory of another DEVICE.  nftw's FTW_MOUNT would pass over files too, and on an overlay
 * their device need not be their directory's. */
static int remove_within(const char *path, dev_t device)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno;
    if (!S_ISDIR(status.st_mode))
        return unlink(path) == 0 ? 0 : errno;
    if (status.st_dev != device)
        return EBUSY;
    DIR *listing = opendir(path);
    if (!listing)
        return errno;
    int error = 0;
    for (const struct dirent *entry; !error && (entry = readdir(listing));) {
        char inner[PATH_MAX];
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        error = snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name) < PATH_MAX
                    ? remove_within(inner, device)
                    : ENAMETOOLONG;
        error = error == ENOENT ? 0 : error;
    }
    closedir(listing);
    return error || remove(path) == 0 ? error : errno;
}

int path_remove(const char *path)
{
    struct stat status;
    const int error = lstat(path, &status) == 0 ? remove_within(path, status.st_dev) : errno;
    return error == ENOENT ? 0 : error;
}

int path_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? 0 : errno;
}

int path_flush(const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const int error = fd < 0 || (TEMP_FAILURE_RETRY(fsync(fd)) != 0 && errno != EINVAL) ? errno : 0;
    file_close(&fd);
    return error;
}

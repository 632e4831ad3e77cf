/* path.h - questions about a path, which open nothing. */
#ifndef SORTSTEP_OS_PATH_H
#define SORTSTEP_OS_PATH_H

#include "base/arena.h"
#include <sys/stat.h>

/* The descriptor that PATH names, as /dev/stdout does, or -1.  "-" is DASH. */
int path_descriptor_named(const char *path, int dash);

/* What a path leads to.  If the system cannot say, as after an I/O error, it is a file of UNKNOWN_SIZE:
 * whoever took it for missing or empty might write over it. */
#define UNKNOWN_SIZE UINT64_MAX
struct path_status {
    bool exists, is_directory, is_regular;
    uint64_t size;
    int64_t modified, changed; /* nanoseconds; no program can set the second */
};
struct path_status path_status(const char *path);

static inline bool path_exists(const char *path)
{
    return path_status(path).exists;
}

/* These three give 0 or an errno value. */
int path_stat(const char *path, struct stat *status);
int path_check_writable(const char *path);
/* Where PATH leads, which has to exist. */
int path_canonical(struct arena *arena, const char *path, const char **target);

/* Whether PATH is a descriptor, a pipe or a device other than the null one: what cannot be read or written
 * again. */
bool path_is_special(const char *path);

/* Whether both are one file, or would be once it is created. */
bool path_is_same(const char *path, const char *other);
/* The same in two steps, for a caller that compares many paths with each other. */
struct path_identity {
    dev_t device;
    ino_t inode;
    const char *name; /* empty for that file, or a name yet to be made in that directory; NULL if unknown */
};
struct path_identity path_identify(const char *path);
bool path_identities_match(struct path_identity a, struct path_identity b);

/* The directory in which PATH is a name, as PATH spells it. */
const char *path_parent(struct arena *arena, const char *path);

/* PATH from the root, with its links as they are. */
const char *path_absolute(struct arena *arena, const char *path);
/* Follows symbolic links, the last of which may dangle, to a canonical path and its directory.  Gives 0 or
 * an errno value. */
int path_resolve(struct arena *arena, const char *path, const char **directory, const char **target);

#endif

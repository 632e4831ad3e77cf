/* file.h - system calls on files, with EINTR and short transfers absorbed.
 *
 * Only this folder makes system calls on files and processes, so that their quirks are handled once.  This
 * file works on descriptors, path.h and directory.h on names, and process.h on other programs. staged.h and
 * append.h build on them to change a file in a way that a kill cannot leave half done.
 *
 * Functions that return an int give 0 or an errno value, and leave the wording to the caller, who knows the
 * DD.  A wait for a pipe looks up regularly for a fatal signal, and then gives ECANCELED. */
#ifndef SORTSTEP_OS_FILE_H
#define SORTSTEP_OS_FILE_H

#include <fcntl.h>
#include <sys/stat.h>

#include "base/stream.h"

/* *FD is -1 after a failure.  No program that we start inherits it. */
int file_open(const char *path, int flags, mode_t mode, int *fd);
int file_duplicate(int original, int *fd);
/* PATH may also name a descriptor, or be "-" for standard input.  A named pipe does not wait for its writer.
 */
int file_open_input(const char *path, int *fd);
int file_stat(int fd, struct stat *status);
/* Moves to the end if TO_END, and tells where the file's own position is. */
int file_position(int fd, bool to_end, uint64_t *position);
/* As flock with LOCK_NB, and as fcntl. */
int file_try_lock(int fd, int operation);
int file_lock_range(int fd, int command, struct flock *range);
bool file_is_terminal(int fd);

/* ENODATA if the file ends first. */
int file_read_at(int fd, void *bytes, size_t size, uint64_t offset);
int file_write_at(int fd, const void *bytes, size_t size, uint64_t offset);

struct stream_read {
    size_t size;
    bool ended;
};

/* Reads a pipe or device until SIZE bytes have come, it ends, or it pauses after giving some.
 * ECANCELED if a fatal signal comes, or LANE is abandoned, while it waits.  LANE may be NULL. */
int file_read_stream(int fd, void *bytes, size_t size, const struct lane *lane, struct stream_read *result);
/* Writes at the file's own position.  ECANCELED if a fatal signal comes while it waits for a reader. */
int file_write(int fd, const void *bytes, size_t size);
int file_write_both(int fd, struct span first, struct span second);

/* All of a small file, with a NUL after it.  EFBIG if it has more than LIMIT bytes. */
int file_read_whole(struct arena *arena, const char *path, size_t limit, struct span *contents);
/* The start of a file under /proc or /sys, as a string of less than SIZE bytes.  Empty if it cannot be read.
 */
void file_read_start(const char *path, char *text, size_t size);

/* Opens or creates a file of lines that many processes add to, and adds one whole LINE with its line end. */
int file_open_journal(const char *path, int *fd);
int file_add_line(int fd, const char *line);

/* Closes *FD unless it is -1, and makes it -1. */
void file_close(int *fd);
/* Has ARENA close *FD, whatever it holds by then. */
void file_close_with(struct arena *arena, int *fd);
/* Allows as many open files as the hard limit does. */
void file_raise_limit(void);

/* A private file without a name in the directory PATH, which the DD or option NAME gave. */
bool file_create_work(const char *name, const char *path, int *fd, struct diag *diag);
/* Opens or creates a file that is this user's alone, and locks it.  EWOULDBLOCK if another process has it. */
int file_open_private(const char *path, int *fd);

int file_truncate(int fd, uint64_t size);
int file_flush(int fd);
/* Finds any error that the writes to FD have met.  With DURABLE, it puts the file on the disk first. */
int file_finish(int fd, bool durable);

/* True if ERROR is 0.  Otherwise it fails with "cannot VERB PATH" and the reason. */
bool file_check(int error, const char *verb, const char *path, struct diag *diag);

/* Whether a look-up found that the path leads nowhere for this user, as opposed to failing. */
bool file_error_is_absence(int error);
bool file_error_is_full(int error);
uint64_t file_free_space(int fd);
bool file_same_device(int fd, int other);
bool file_is_same(int fd, int other);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether the file NOW is the file THEN, and has not been written to since. */
static inline bool file_is_unchanged(const struct stat *now, const struct stat *then)
{
    return same_file(now, then) && now->st_size == then->st_size &&
           now->st_mtim.tv_sec == then->st_mtim.tv_sec && now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

/* Hints, which may do nothing. */
/* All of FD is about to be read in order. */
void file_expect_reading(int fd, const struct stat *status);
void file_start_write_back(int fd, uint64_t offset, uint64_t size);
void file_read_ahead(int fd, uint64_t offset, uint64_t size);
/* Sets blocks aside for a file that has reached SIZE and is growing, unless the disk is nearly full.
 * *RESERVED starts as 0, and says how far.  Truncating the file gives back what it did not use. */
void file_reserve(int fd, uint64_t size, uint64_t *reserved);
/* FORGET frees the page cache, and DISCARD the disk too. */
void file_forget(int fd, uint64_t offset, uint64_t size);
void file_discard(int fd, uint64_t offset, uint64_t size);

/* If FD is a terminal, asks for the DD NAME, since a step that waits for the keyboard looks as if it hung. */
void file_prompt(int fd, const char *name);

#endif

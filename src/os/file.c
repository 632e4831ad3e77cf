/* file.c - reads, writes and work files. */
#include "config.h"

#include "os/file.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/signals.h"
#include "os/path.h"

/* The most that Linux allows by default; the usual 64 KiB is less than a block. */
#define PIPE_SIZE ((int)MIB)

int file_open(const char *path, int flags, mode_t mode, int *fd)
{
    return (*fd = open(path, flags | O_CLOEXEC, mode)) < 0 ? errno : 0;
}

int file_duplicate(int original, int *fd)
{
    return (*fd = fcntl(original, F_DUPFD_CLOEXEC, 0)) < 0 ? errno : 0;
}

int file_open_input(const char *path, int *fd)
{
    const int named = path_descriptor_named(path, STDIN_FILENO);
    return named >= 0 ? file_duplicate(named, fd) : file_open(path, O_RDONLY | O_NONBLOCK, 0, fd);
}

int file_stat(int fd, struct stat *status)
{
    return fstat(fd, status) == 0 ? 0 : errno;
}

int file_position(int fd, bool to_end, uint64_t *position)
{
    const off_t found = lseek(fd, 0, to_end ? SEEK_END : SEEK_CUR);
    *position = (uint64_t)found;
    return found < 0 ? errno : 0;
}

int file_try_lock(int fd, int operation)
{
    return flock(fd, operation | LOCK_NB) == 0 ? 0 : errno;
}

int file_lock_range(int fd, int command, struct flock *range)
{
    return fcntl(fd, command, range) == 0 ? 0 : errno;
}

bool file_is_terminal(int fd)
{
    return isatty(fd);
}

/* How long a wait for a pipe lasts before it looks up to see whether the step still wants it. */
#define POLL_MILLISECONDS 100

#define LEAST_RESERVED (4 * MIB)
#define MOST_RESERVED (32 * MIB)

int file_read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count == 0 ? ENODATA : errno;
    }
    return 0;
}

int file_write_at(int fd, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* If poll itself fails, the call that follows has to do the waiting. */
static bool becomes_ready(int fd, short event)
{
    const int ready = poll(&(struct pollfd){ .fd = fd, .events = event }, 1, POLL_MILLISECONDS);
    return ready > 0 || (ready < 0 && errno != EINTR);
}

int file_read_stream(int fd, void *bytes, size_t size, const struct lane *lane, struct stream_read *result)
{
    *result = (struct stream_read){ 0 };
    while (result->size < size && !result->ended) {
        if (!becomes_ready(fd, POLLIN)) {
            if (signals_pending() || (lane && lane_abandoned(lane)))
                return ECANCELED;
            if (result->size >= RDW_LENGTH) /* enough for the caller to recognise a byte order mark */
                break;
            continue;
        }
        const ssize_t count = read(fd, (char *)bytes + result->size, size - result->size);
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return errno;
        result->size += count > 0 ? (size_t)count : 0;
        result->ended = count == 0;
    }
    return 0;
}

int file_write(int fd, const void *bytes, size_t size)
{
    return file_write_both(fd, (struct span){ NULL, 0 }, (struct span){ bytes, size });
}

int file_write_both(int fd, struct span first, struct span second)
{
    for (size_t done = 0; done < first.length + second.length;) {
        const size_t into_second = size_less(done, first.length);
        const struct iovec parts[] = {
            { done < first.length ? (void *)(first.data + done) : NULL, size_less(first.length, done) },
            { second.data ? (void *)(second.data + into_second) : NULL, second.length - into_second }
        };
        const ssize_t count = writev(fd, parts, COUNT_OF(parts));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR && errno != EAGAIN)
            return errno;
        else if (!becomes_ready(fd, POLLOUT) && signals_pending())
            return ECANCELED;
    }
    return 0;
}

static int read_to_end(struct arena *arena, int fd, size_t limit, struct span *contents)
{
    size_t capacity = 4 * KIB, length = 0;
    uint8_t *bytes = arena_alloc(arena, capacity + 1);
    for (struct stream_read read = { 0 }; !read.ended;) {
        if (length == capacity) {
            capacity *= 4;
            bytes = memcpy(arena_alloc(arena, capacity + 1), bytes, length);
        }
        const int error =
            file_read_stream(fd, bytes + length, size_min(capacity, limit + 1) - length, NULL, &read);
        length += read.size;
        if (error || length > limit)
            return error ? error : EFBIG;
    }
    *contents = (struct span){ bytes, length };
    return 0;
}

int file_read_whole(struct arena *arena, const char *path, size_t limit, struct span *contents)
{
    int *fd = NEW(arena, int), error = file_open_input(path, fd);
    file_close_with(arena, fd);
    error = error ? error : read_to_end(arena, *fd, limit, contents);
    file_close(fd);
    return error;
}

void file_read_start(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? 0 : TEMP_FAILURE_RETRY(read(fd, text, size - 1));
    text[length > 0 ? length : 0] = 0;
    file_close(&fd);
}

int file_open_journal(const char *path, int *fd)
{
    const int named = path_descriptor_named(path, STDOUT_FILENO);
    return named >= 0 ? file_duplicate(named, fd)
                      : file_open(path, O_RDWR | O_APPEND | O_CREAT | O_NOCTTY, 0666, fd);
}

/* The lock is for NFS, where O_APPEND alone loses lines.  A line that a full disk cut short is ended first.
 */
int file_add_line(int fd, const char *line)
{
    char last = '\n';
    flock(fd, LOCK_EX);
    const off_t size = lseek(fd, 0, SEEK_END);
    if (size > 0)
        file_read_at(fd, &last, 1, (uint64_t)size - 1);
    int error = file_write(fd, "\n", last != '\n');
    error = error ? error : file_write(fd, line, strlen(line));
    flock(fd, LOCK_UN);
    return error;
}

void file_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void close_deferred(void *fd)
{
    file_close(fd);
}

void file_close_with(struct arena *arena, int *fd)
{
    arena_defer(arena, close_deferred, fd);
}

void file_raise_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

bool file_create_work(const char *name, const char *path, int *fd, struct diag *diag)
{
    *fd = open(path, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    if (*fd < 0 && errno == EOPNOTSUPP) { /* as on NFS */
        char template[PATH_MAX];
        snprintf(template, sizeof template, "%s/sortstep-XXXXXX", path);
        *fd = mkostemp(template, O_CLOEXEC);
        if (*fd >= 0)
            unlink(template);
    }
    if (*fd >= 0)
        return true;
    diag_fail(diag, SST006A, "%s: cannot use %s as a work directory: %s", name, path, strerror(errno));
    return diag_advise(diag, "Name a directory that exists and that this user can write to.");
}

/* In a shared directory, someone else may have put a link or a file of their own under the name. */
int file_open_private(const char *path, int *fd)
{
    struct stat status = { 0 };
    *fd = open(path, O_CREAT | O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (*fd < 0)
        return errno;
    int error = flock(*fd, LOCK_EX | LOCK_NB) == 0 && fstat(*fd, &status) == 0 ? 0 : errno;
    if (!error && status.st_nlink == 0) /* its last holder has just removed it */
        error = EWOULDBLOCK;
    if (!error && (!S_ISREG(status.st_mode) || status.st_uid != geteuid() || status.st_nlink != 1 ||
                   status.st_mode & 077))
        error = EPERM;
    if (error)
        file_close(fd);
    return error;
}

int file_truncate(int fd, uint64_t size)
{
    return ftruncate(fd, (off_t)size) == 0 ? 0 : errno;
}

int file_flush(int fd)
{
    return TEMP_FAILURE_RETRY(fdatasync(fd)) == 0 ? 0 : errno;
}

/* NFS reports write errors on close.  Closing a duplicate gets them, and keeps the descriptor's locks. */
int file_finish(int fd, bool durable)
{
    const int duplicate = durable && TEMP_FAILURE_RETRY(fsync(fd)) != 0 ? -1 : dup(fd);
    return duplicate >= 0 && close(duplicate) == 0 ? 0 : errno;
}

bool file_check(int error, const char *verb, const char *path, struct diag *diag)
{
    return !error || diag_fail(diag, SST003A, "cannot %s %s: %s", verb, path, strerror(error));
}

bool file_error_is_absence(int error)
{
    return error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == ELOOP || error == EACCES;
}

bool file_error_is_full(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

uint64_t file_free_space(int fd)
{
    struct statvfs status;
    return fstatvfs(fd, &status) == 0 ? (uint64_t)status.f_bavail * status.f_frsize : 0;
}

bool file_is_same(int fd, int other)
{
    struct stat a, b;
    return fstat(fd, &a) == 0 && fstat(other, &b) == 0 && same_file(&a, &b);
}

bool file_same_device(int fd, int other)
{
    struct stat a, b;
    return fstat(fd, &a) == 0 && fstat(other, &b) == 0 && a.st_dev == b.st_dev;
}

void file_expect_reading(int fd, const struct stat *status)
{
    if (S_ISFIFO(status->st_mode))
        fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
    else
        posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
}

void file_start_write_back(int fd, uint64_t offset, uint64_t size)
{
    sync_file_range(fd, (off_t)offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
}

void file_read_ahead(int fd, uint64_t offset, uint64_t size)
{
    if (size > 0)
        posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_WILLNEED);
}

/* Only on ext4, where it takes a quarter off the cost of writing.  On btrfs it would turn compression off. */
void file_reserve(int fd, uint64_t size, uint64_t *reserved)
{
    if (size < size_max(*reserved, LEAST_RESERVED))
        return;
    const uint64_t more = size_min(size / 4, MOST_RESERVED);
    struct statfs system;
    const bool helps = fstatfs(fd, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC &&
                       system.f_bavail * (uint64_t)system.f_bsize > 64 * more;
    if (helps)
        fallocate(fd, FALLOC_FL_KEEP_SIZE, (off_t)size, (off_t)more);
    *reserved = size + more;
}

void file_forget(int fd, uint64_t offset, uint64_t size)
{
    posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_DONTNEED);
}

void file_discard(int fd, uint64_t offset, uint64_t size)
{
    fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size);
}

void file_prompt(int fd, const char *name)
{
    if (isatty(fd))
        dprintf(STDERR_FILENO, "sortstep: type %s, and end it with Ctrl-D.\n", name);
}

/* append.c - a note is this heading, and then the pieces:
 *
 *     "sortstep undo 1\n"   the target's time of birth   the target's length before the append
 *
 * Each piece is one write under O_APPEND, so a program that appends at the same time cannot split a record.
 * The note keeps the new bytes because a kill may cut a piece anywhere, and only a comparison can then show
 * that the end of the target is ours to cut off.  A note that nobody has locked is that of a dead process. */
#include "config.h"

#include "os/append.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/signals.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/path.h"

#define NOTE_MAGIC "sortstep undo 1\n"
enum { BIRTH_OFFSET = sizeof NOTE_MAGIC - 1, START_OFFSET = BIRTH_OFFSET + sizeof(uint64_t) };

#define CACHE_PAGE (4 * KIB) /* a kill ends a write at a multiple of this */
#define PAUSE_MICROSECONDS 5000

const char *append_note_path(struct arena *arena, const char *directory, uint64_t inode)
{
    return arena_format(arena, "%s/.sortstep-undo-%" PRIu64, directory, inode);
}

/* The file's time of birth, which tells it from a deleted file that had the same inode. 0 where the file
 * system keeps none. */
static uint64_t birth_of(int fd)
{
    struct statx status;
    if (statx(fd, "", AT_EMPTY_PATH, STATX_BTIME, &status) != 0 || !(status.stx_mask & STATX_BTIME))
        return 0;
    return (uint64_t)status.stx_btime.tv_sec * 1000000000 + status.stx_btime.tv_nsec;
}

static int find_size(int fd, uint64_t *size)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    *size = (uint64_t)status.st_size;
    return 0;
}

static int write_heading(const struct append *append)
{
    uint8_t heading[NOTE_HEADING_SIZE] = NOTE_MAGIC;
    store_be(heading + BIRTH_OFFSET, sizeof(uint64_t), birth_of(append->target));
    store_be(heading + START_OFFSET, sizeof(uint64_t), append->start);
    return file_write_at(append->staged, heading, sizeof heading, 0);
}

/* Reads the piece at *OFFSET of a staged file, and moves past it. */
static int read_piece(int staged, uint64_t *offset, uint8_t *buffer, size_t *length)
{
    const int error = file_read_at(staged, buffer, PIECE_PREFIX_SIZE, *offset);
    *length = error ? 0 : load_be(buffer, PIECE_PREFIX_SIZE);
    *offset += PIECE_PREFIX_SIZE + *length;
    return error                     ? error
           : *length > LONGEST_PIECE ? EBADMSG
                                     : file_read_at(staged, buffer, *length, *offset - *length);
}

int append_begin(struct append *append, const char *staged)
{
    int error = find_size(append->target, &append->start);
    if (error || (error = write_heading(append)) ||
        (append->durable && (error = file_flush(append->staged))) ||
        (error = path_rename(staged, append->note)))
        return error;
    append->noted = true;
    error = append->durable ? path_flush(append->directory) : 0;
    return error == EACCES ? 0 : error;
}

/* Finds out from the descriptor's offset whether a write went where it was expected. */
static int note_position(struct append *append, size_t length)
{
    const off_t end = lseek(append->target, 0, SEEK_CUR);
    const bool first = append->written == 0;
    append->written += length;
    if (end < 0)
        return errno;
    if ((uint64_t)end == append->start + append->written)
        return 0;
    append->interleaved |= !first;
    append->start = first ? (uint64_t)end - length : append->start;
    return first ? write_heading(append) : 0;
}

static int write_piece(struct append *append, const uint8_t *piece, size_t length)
{
    int error = 0;
    for (size_t done = 0; done < length && !error;) {
        const ssize_t count = write(append->target, piece + done, length - done);
        error = count > 0 ? note_position(append, (size_t)count) : errno == EINTR ? 0 : errno;
        done += count > 0 ? (size_t)count : 0;
    }
    return error;
}

int append_write(struct append *append, uint8_t *buffer, bool heeds_signals)
{
    size_t length;
    int error = 0;
    for (uint64_t offset = NOTE_HEADING_SIZE; offset < append->staged_size && !error;) {
        error = heeds_signals && signals_pending() ? ECANCELED
                                                   : read_piece(append->staged, &offset, buffer, &length);
        error = error ? error : write_piece(append, buffer, length);
    }
    return error ? error : file_finish(append->target, append->durable);
}

int append_end(struct append *append)
{
    if (append->noted && unlink(append->note) != 0)
        return errno;
    append->noted = false;
    return 0;
}

enum undoing append_undo(struct append *append)
{
    uint64_t size = 0;
    int error = append->written > 0 ? find_size(append->target, &size) : 0;
    if (append->written > 0 && !error) {
        if (append->interleaved || size != append->start + append->written)
            return NOT_UNDONE;
        if (!(error = file_truncate(append->target, append->start)) && append->durable)
            file_flush(append->target); /* the step has a failure to report already */
    }
    if (error)
        return append->noted ? LEFT_TO_RECOVERY : NOT_UNDONE;
    append_end(append); /* if the note cannot be removed, recovery will find nothing to undo */
    return UNDONE;
}

/* Recovery. */

struct recovery {
    struct arena *arena;
    const char *directory, *target_path, *note_path;
    int target, note;
    uint64_t start, size; /* of the target, before the append and now */
    uint64_t own;         /* how many bytes from START on are those of the note */
    bool all_there;
    size_t first_piece; /* its length */
};

/* Where the directory is sticky, others can make a note although they cannot replace the target. */
static bool is_trusted(const struct recovery *recovery, const struct stat *note, const struct stat *target)
{
    struct stat directory;
    return S_ISREG(note->st_mode) &&
           (note->st_uid == target->st_uid || note->st_uid == geteuid() ||
            stat(recovery->directory, &directory) != 0 || !(directory.st_mode & S_ISVTX));
}

/* Falls back on reading only, with which a user can still wait for an append and find that there is nothing
 * to undo. */
static int open_file(struct arena *arena, const char *path, int *fd)
{
    const int flags = O_NOFOLLOW | O_NONBLOCK;
    int error = file_open(path, O_RDWR | flags, 0, fd);
    if (error == EACCES || error == EROFS)
        error = file_open(path, O_RDONLY | flags, 0, fd);
    file_close_with(arena, fd);
    return error;
}

/* ENOENT if the note's writer has removed it meanwhile. */
static int lock_note(struct recovery *recovery, uint64_t *size)
{
    struct stat opened, named;
    const int error = open_file(recovery->arena, recovery->note_path, &recovery->note);
    if (error)
        return error;
    while (flock(recovery->note, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (signals_pending())
            return ECANCELED;
        usleep(PAUSE_MICROSECONDS);
    }
    if (fstat(recovery->note, &opened) != 0 || lstat(recovery->note_path, &named) != 0)
        return errno;
    *size = (uint64_t)opened.st_size;
    return same_file(&opened, &named) ? 0 : ENOENT;
}

static int compare(struct recovery *recovery, uint64_t note_size)
{
    uint8_t *piece = arena_alloc(recovery->arena, 2 * LONGEST_PIECE), *found = piece + LONGEST_PIECE;
    for (uint64_t offset = NOTE_HEADING_SIZE; offset < note_size;) {
        const uint64_t at = recovery->start + recovery->own;
        size_t length, same = 0;
        int error = read_piece(recovery->note, &offset, piece, &length);
        const size_t present = size_min(length, size_less(recovery->size, at));
        if (error || (error = file_read_at(recovery->target, found, present, at)))
            return error;
        while (same < present && piece[same] == found[same])
            same++;
        recovery->first_piece = recovery->own == 0 ? length : recovery->first_piece;
        recovery->own += same;
        if (same < length)
            return 0;
    }
    recovery->all_there = true;
    return 0;
}

static int examine(struct recovery *recovery)
{
    uint8_t heading[NOTE_HEADING_SIZE];
    uint64_t note_size = 0;
    int error = lock_note(recovery, &note_size);
    if (error || (error = open_file(recovery->arena, recovery->target_path, &recovery->target)) ||
        (error = find_size(recovery->target, &recovery->size)) ||
        (error = file_read_at(recovery->note, heading, sizeof heading, 0)))
        return error;
    if (memcmp(heading, NOTE_MAGIC, BIRTH_OFFSET) != 0)
        return EBADMSG;
    recovery->start = load_be(heading + START_OFFSET, sizeof(uint64_t));
    const bool same_file = load_be(heading + BIRTH_OFFSET, sizeof(uint64_t)) == birth_of(recovery->target);
    return same_file ? compare(recovery, note_size) : 0;
}

/* Whether part of the killed append lies under another writer's bytes.  That writer's first record may well
 * start as ours does, so a match shorter than our first write proves nothing. */
static bool is_buried(const struct recovery *recovery)
{
    return !recovery->all_there && recovery->own > 0 &&
           recovery->own >= size_min(recovery->first_piece, CACHE_PAGE - recovery->start % CACHE_PAGE);
}

static bool recover(struct recovery *recovery, const char *name, const char *path, struct diag *diag)
{
    int error = examine(recovery);
    const bool ends_with_own = recovery->own > 0 && recovery->start + recovery->own == recovery->size;
    if (error == ENOENT || error == ECANCELED)
        return error == ENOENT || signals_check(diag);
    if (!error && !ends_with_own && is_buried(recovery)) {
        diag_fail(diag, SST026A,
                  "%s: %s holds part of an append that was killed, %" PRIu64 " bytes from offset %" PRIu64
                  ", and another program has written behind it",
                  name, path, recovery->own, recovery->start);
        return diag_advise(diag, "Take those bytes out of the file, and remove %s.", recovery->note_path);
    }
    if (!error && ends_with_own && !(error = file_truncate(recovery->target, recovery->start)))
        error = file_flush(recovery->target);
    if (!error) {
        unlink(recovery->note_path);
        return true;
    }
    diag_fail(diag, SST026A, "%s: an append to %s was killed, and cannot be undone: %s", name, path,
              strerror(error == EINVAL ? EACCES : error)); /* ftruncate's word for a read-only descriptor */
    return diag_advise(
        diag, "Any step that opens it undoes the append, if its user may write the file and read %s.",
        recovery->note_path);
}

/* *NOTED says whether there is a note to act on. */
static int find_note(struct recovery *recovery, const char *path, bool *noted)
{
    struct stat target, note;
    const int error = path_resolve(recovery->arena, path, &recovery->directory, &recovery->target_path);
    if (error || stat(recovery->target_path, &target) != 0)
        return error ? error : errno;
    recovery->note_path = append_note_path(recovery->arena, recovery->directory, target.st_ino);
    if (S_ISREG(target.st_mode) && lstat(recovery->note_path, &note) != 0)
        return errno;
    *noted = S_ISREG(target.st_mode) && is_trusted(recovery, &note, &target);
    return 0;
}

bool append_recover(struct arena *arena, const char *name, const char *path, struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    struct recovery *recovery = NEW(scope, struct recovery);
    bool noted = false;
    recovery->arena = scope;
    const int error = find_note(recovery, path, &noted);
    const bool sound =
        noted ? recover(recovery, name, path, diag)
              : !error || file_error_is_absence(error) ||
                    diag_fail(diag, SST003A, "%s: cannot open %s: %s", name, path, strerror(error));
    arena_destroy(scope);
    return sound;
}

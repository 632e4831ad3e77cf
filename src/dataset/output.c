/* output.c - opening an output, and writing to it.
 *
 * A regular output is written to a file without a name in its target's directory, and commit.c gives it one.
 * Under DISP=MOD that file holds only what is new, in the pieces of os/append.h.  TEMP, which no other
 * process can see, is appended to at once.  Pipes and devices are written directly. */
#include "config.h"

#include "dataset/output.h"

#include <errno.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/signals.h"
#include "dataset/generation.h"
#include "dataset/staging.h"
#include "os/file.h"
#include "os/memo.h"
#include "os/path.h"
#include "os/permissions.h"

#define WRITE_BACK_BYTES (8 * MIB)

bool output_cannot(const struct output *output, const char *verb, int error, struct diag *diag)
{
    const struct dd *dd = output->dd;
    if (error == ECANCELED)
        return signals_check(diag);
    if (error == EPIPE && path_descriptor_named(dd->path, STDOUT_FILENO) == STDOUT_FILENO)
        return diag_fail(diag, SST012A, "%s: standard output was closed", dd->name) ||
               diag_because(diag, CAUSE_CLOSED_OUTPUT);
    if (strcmp(verb, "create") == 0)
        diag_fail(diag, SST003A, "%s: cannot create %s: %s", dd->name, dd->path, strerror(error));
    else
        diag_fail(diag, ICE061A, "I/O ERROR - %s: cannot %s %s: %s", dd->name, verb, dd->path,
                  strerror(error));
    if (file_error_is_full(error))
        diag->failure = FAILURE_SB37;
    if (file_error_is_full(error) && dd->temporary)
        diag_advise(diag, "Make room in %s, or name another directory with --work-dir.",
                    dd->temporary->directory);
    else if (file_error_is_full(error) && output->append)
        diag_advise(diag, "Make room there: for a moment, what is appended takes twice its size.");
    else if (file_error_is_full(error))
        diag_advise(diag, "Make room there: an old file stays until its replacement is whole.");
    if (error == EEXIST && dd->disp == DISP_NEW)
        diag_advise(diag, "DISP=NEW refuses a file that exists. Use DISP=OLD to replace it.");
    return false;
}

/* Blocking I/O would hide a fatal signal, so a pipe gets a description of its own that need not block. */
static int open_direct(struct output *output, int named)
{
    const int flags = O_WRONLY | O_NONBLOCK | O_NOCTTY;
    const bool is_pipe = S_ISFIFO(output->old.st_mode);
    if (named >= 0)
        return is_pipe && !file_open(arena_format(output->file.arena, "/proc/self/fd/%d", named), flags, 0,
                                     &output->file.fd)
                   ? 0
                   : file_duplicate(named, &output->file.fd);
    int error;
    while ((error = file_open(output->dd->path, flags, 0, &output->file.fd)) == ENXIO && is_pipe) {
        if (signals_pending())
            return ECANCELED;
        usleep(10000); /* until the pipe has a reader */
    }
    return error;
}

static int note_old_contents(struct output *output, int fd, uint64_t size)
{
    struct old_contents *old = &output->old_contents;
    const size_t last = size_min(size, sizeof old->last);
    old->size = size;
    return file_read_at(fd, old->last + sizeof old->last - last, last, size - last);
}

/* The target's status is taken anew, since on an overlay opening it for writing makes it another file. */
static int open_append(struct output *output)
{
    static const uint8_t heading[NOTE_HEADING_SIZE];
    struct append *append = output->append = NEW(output->file.arena, struct append);
    *append = (struct append){ .staged = output->file.fd,
                               .directory = output->file.directory,
                               .durable = output->durable };
    int error = file_open(output->file.target, O_RDWR | O_APPEND, 0, &append->target);
    error = error ? error : file_stat(append->target, &output->old);
    file_close_with(output->file.arena, &append->target);
    if (error || (error = note_old_contents(output, append->target, (uint64_t)output->old.st_size)))
        return error;
    append->note = append_note_path(output->file.arena, output->file.directory, output->old.st_ino);
    output->old_contents.memo = memo_read(output->file.arena, append->target, &output->old);
    output->size = sizeof heading;
    return file_write(output->file.fd, heading, sizeof heading);
}

/* The staged file takes the permissions of the file that it replaces.  A new generation takes those of the
 * last. */
static int create_like_predecessor(struct output *output)
{
    const char *predecessor =
        output->existed ? output->file.target : generation_newest(output->file.arena, output->file.target);
    struct stat status = output->old;
    int error = !output->existed && predecessor ? path_stat(predecessor, &status) : 0;
    status.st_mode |= output->existed ? 0 : S_IRUSR | S_IWUSR;
    error = error ? error : staged_create(&output->file, predecessor ? 0600 : 0666);
    return error || !predecessor ? error : permissions_copy(predecessor, &status, output->file.fd);
}

static int open_staged(struct output *output)
{
    int error =
        path_resolve(output->file.arena, output->dd->path, &output->file.directory, &output->file.target);
    if (error)
        return error;
    if (output->existed && output->dd->disp == DISP_NEW)
        return EEXIST;
    if (output->existed && (error = path_check_writable(output->file.target)))
        return error;
    error = create_like_predecessor(output);
    return !error && output->existed && output->dd->disp == DISP_MOD ? open_append(output) : error;
}

static bool open_temporary(struct output *output, struct diag *diag)
{
    const struct temporary *temporary = output->dd->temporary;
    if (output->dd->disp != DISP_MOD || temporary->fd < 0)
        return file_create_work(output->dd->name, temporary->directory, &output->file.fd, diag);
    int error = file_duplicate(temporary->fd, &output->file.fd);
    error = error ? error : file_truncate(output->file.fd, temporary->size);
    error = error ? error : file_position(output->file.fd, true, &output->size);
    error = error ? error : note_old_contents(output, output->file.fd, output->size);
    return !error || output_cannot(output, "append to", error, diag);
}

static void discard(void *resource)
{
    struct output *output = resource;
    staged_unname(&output->file);
    file_close(&output->old_fd);
    file_close(&output->file.fd);
}

struct output *output_open(struct arena *arena, const struct dd *dd, bool durable, struct diag *diag)
{
    struct output *output = NEW(arena, struct output);
    *output =
        (struct output){ .dd = dd, .file = { .arena = arena, .fd = -1 }, .old_fd = -1, .durable = durable };
    if (dd_is_dummy(dd))
        return output;
    arena_defer(arena, discard, output);
    if (dd->temporary)
        return open_temporary(output, diag) ? output : NULL;
    const int named = path_descriptor_named(dd->path, STDOUT_FILENO);
    if (named < 0 && !append_recover(arena, dd->name, dd->path, diag))
        return NULL;
    int error = named >= 0 ? file_stat(named, &output->old) : path_stat(dd->path, &output->old);
    output->existed = !error;
    if (!error || error == ENOENT)
        error = named >= 0 || (output->existed && !S_ISREG(output->old.st_mode)) ? open_direct(output, named)
                                                                                 : open_staged(output);
    if (!error)
        return output;
    output_cannot(output, "create", error, diag);
    return NULL;
}

bool output_collides(const struct output *a, const struct output *b)
{
    if (a->dd->temporary)
        return a->dd->temporary == b->dd->temporary;
    if (a->file.target && b->file.target && !(a->append && b->append))
        return strcmp(a->file.target, b->file.target) == 0;
    return a->existed && b->existed && same_file(&a->old, &b->old) && !S_ISCHR(a->old.st_mode);
}

const char *output_path(const struct output *output)
{
    return output->dd->path;
}

bool output_is_direct(const struct output *output)
{
    return output->file.fd >= 0 && !output->file.target && !output->dd->temporary;
}

const char *output_staged_path(const struct output *output)
{
    return output->file.target && !output->append ? staged_path(&output->file) : NULL;
}

bool output_may_be_seen(const struct output *output)
{
    const bool is_standard = path_descriptor_named(output->dd->path, STDOUT_FILENO) == STDOUT_FILENO;
    return output_is_direct(output) &&
           (S_ISFIFO(output->old.st_mode) ? is_standard : file_is_terminal(output->file.fd));
}

struct old_contents output_old_contents(const struct output *output)
{
    return output->old_contents;
}

void output_pin_end(struct output *output)
{
    output->end_pinned = true;
}

void output_remember(struct output *output, const char *memo)
{
    output->memo = memo;
}

void output_guard(struct output *output, const struct dds *dds)
{
    if (output->file.target && output->existed)
        output->version_read = versions_find(dds, output->file.target, &output->old);
}

bool output_is_guarded(const struct output *output)
{
    return output->version_read && !output->append;
}

static bool write_through(struct output *output, struct span more, struct diag *diag)
{
    if (output->file.target && output->stride)
        file_reserve(output->file.fd, output->size, &output->reserved);
    const int error =
        output->file.fd < 0
            ? 0
            : file_write_both(output->file.fd, (struct span){ output->held, output->held_size }, more);
    if (error)
        return output_cannot(output, "write", error, diag);
    output->size += output->held_size + more.length;
    output->held_size = 0;
    /* Starting the write-back now lets the disk work while the step does. */
    if (output->durable && output->file.target && output->size - output->written_back >= WRITE_BACK_BYTES) {
        file_start_write_back(output->file.fd, output->written_back, output->size - output->written_back);
        output->written_back = output->size;
    }
    return true;
}

void output_align(struct output *output, struct arena *arena, size_t stride)
{
    const bool is_file = output->file.fd >= 0 && (!output_is_direct(output) || S_ISREG(output->old.st_mode));
    output->stride = is_file ? stride : 0;
    output->held = arena_alloc(arena, output->stride);
}

static bool write_aligned(struct output *output, const void *bytes, size_t size, struct diag *diag)
{
    const size_t beyond =
        output->stride ? size_min((output->size + output->held_size + size) % output->stride, size) : 0;
    if (beyond < size && !write_through(output, (struct span){ bytes, size - beyond }, diag))
        return false;
    if (beyond > 0)
        memcpy(output->held + output->held_size, (const uint8_t *)bytes + size - beyond, beyond);
    output->held_size += beyond;
    return true;
}

bool output_write(struct output *output, const void *bytes, size_t size, struct diag *diag)
{
    if (!output->append)
        return write_aligned(output, bytes, size, diag);
    for (size_t done = 0, length; done < size; done += length) {
        uint8_t prefix[PIECE_PREFIX_SIZE];
        length = size_min(size - done, LONGEST_PIECE);
        store_be(prefix, sizeof prefix, length);
        if (!write_aligned(output, prefix, sizeof prefix, diag) ||
            !write_aligned(output, (const uint8_t *)bytes + done, length, diag))
            return false;
    }
    return true;
}

bool output_end(struct output *output, struct diag *diag)
{
    if (!write_through(output, (struct span){ NULL, 0 }, diag))
        return false;
    const int error = output->reserved ? file_truncate(output->file.fd, output->size) : 0;
    return !error || output_cannot(output, "write", error, diag);
}

/* commit.c - gives staged outputs their names, all or none.
 *
 * All that can fail is done for all outputs first: flush, then link to a hidden name.  Only then comes the
 * rename.  So SORTOUT may be SORTIN, and not even kill -9 leaves a partial file.  The rename is an exchange,
 * which leaves the old file under the hidden name: if a later rename or flush fails, it is put back.
 *
 * Appends go first, since they take long and a kill in mid-append can be undone.  From the last look at a
 * target until its rename, its name is locked, so that of two steps that update one file the second sees the
 * first.
 *
 * TEMP has no name to rename.  Its commit swaps descriptors or, under DISP=MOD, moves the end that readers
 * see past what was appended in place. */
#include "config.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>

#include "base/signals.h"
#include "dataset/lock.h"
#include "dataset/staging.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/memo.h"
#include "os/path.h"

static bool flush(struct output *output, struct diag *diag)
{
    const int error = file_finish(output->file.fd, output->durable);
    return !error || output_cannot(output, "flush", error, diag);
}

/* What others have appended meanwhile does no harm, unless the step's own bytes depend on the old end. */
static bool can_append(const struct output *output, const struct stat *now)
{
    const struct stat *old = &output->old;
    return output->existed && same_file(now, old) &&
           (output->end_pinned ? now->st_size == old->st_size : now->st_size >= old->st_size);
}

static bool check_target(struct output *output, struct diag *diag)
{
    const struct dd *dd = output->dd;
    struct stat now;
    const int error = path_stat(output->file.target, &now);
    const bool exists = !error;
    if (error && error != ENOENT)
        return output_cannot(output, "replace", error, diag);
    if (exists && (dd->disp == DISP_NEW || S_ISDIR(now.st_mode)))
        return output_cannot(output, "create", dd->disp == DISP_NEW ? EEXIST : EISDIR, diag);
    if (exists && output->version_read && !output->append &&
        !file_is_unchanged(&now, &output->version_read->status)) {
        diag_fail(diag, SST011A,
                  "%s: %s has changed since it was read, and replacing it would lose that change", dd->name,
                  dd->path);
        return diag_advise(diag,
                           "Run the step again. With DISP=OLD, steps that update one file wait their turn.");
    }
    if (dd->disp != DISP_MOD || (exists ? can_append(output, &now) : !output->existed))
        return true;
    diag_fail(diag, SST011A, "%s: %s changed while this step was appending to it", dd->name, dd->path);
    return diag_advise(diag, "Nothing was added. Run the step again.");
}

static bool link_hidden(struct output *output, struct diag *diag)
{
    const int error = staged_name(&output->file);
    return !error || output_cannot(output, "link", error, diag);
}

/* Another append may have been killed since this output was opened. */
static bool recover_target(struct output *output, struct diag *diag)
{
    return !(output->append || output->version_read) ||
           append_recover(output->file.arena, output->dd->name, output->file.target, diag);
}

static bool append_to_target(struct output *output, uint8_t *buffer, bool heeds_signals, struct diag *diag)
{
    struct append *append = output->append;
    append->staged_size = output->size;
    output->placing = APPENDED;
    int error = append_begin(append, output->file.hidden);
    output->file.hidden = append->noted ? NULL : output->file.hidden;
    error = error ? error : append_write(append, buffer, heeds_signals);
    return !error || output_cannot(output, "append to", error, diag);
}

static bool remove_note(struct output *output, struct diag *diag)
{
    const int error = output->append ? append_end(output->append) : 0;
    return !error || output_cannot(output, "append to", error, diag);
}

static bool move_into_place(struct output *output, struct diag *diag)
{
    if (output->append)
        return true;
    const bool replaces = output->existed && output->dd->disp != DISP_NEW;
    const bool must_be_new = output->dd->disp == DISP_NEW || output->dd->disp == DISP_MOD;
    if (replaces && !file_open_input(output->file.target, &output->old_fd))
        file_try_lock(output->old_fd, LOCK_SH);
    int error = staged_rename(&output->file, replaces ? RENAME_EXCHANGE : must_be_new ? RENAME_NOREPLACE : 0);
    if (replaces && !error) {
        output->placing = EXCHANGED;
        return true;
    }
    /* NFS takes no flags, and may report a failure of a rename that it has made. */
    if (error == EINVAL || error == ENOENT)
        error = staged_rename(&output->file, 0);
    if (error && !staged_is_in_place(&output->file))
        return output_cannot(output, "replace", error, diag);
    output->placing = replaces ? OVERWROTE : CREATED;
    output->file.hidden = NULL;
    return true;
}

static bool take_back_append(const struct output *output, struct diag *diag)
{
    const enum undoing undoing = append_undo(output->append);
    if (undoing == LEFT_TO_RECOVERY)
        diag_advise(diag,
                    "%s holds some of the new records until the next step that opens it takes them out.",
                    output->dd->path);
    return undoing != NOT_UNDONE;
}

static bool put_back(const struct output *output, struct diag *diag)
{
    return output->placing == UNPLACED || (output->placing == CREATED && !path_remove(output->file.target)) ||
           (output->placing == EXCHANGED && staged_rename(&output->file, RENAME_EXCHANGE) == 0) ||
           (output->placing == APPENDED && take_back_append(output, diag));
}

/* Puts the old outputs back, from the last to the first, so that any that stay new are the first ones and the
 * advice can name them as a range. */
static bool undo(struct output *const *outputs, size_t count, struct diag *diag)
{
    while (count > 0 && put_back(outputs[count - 1], diag))
        count--;
    return count > 0 &&
           diag_advise(diag,
                       "Check before a rerun: the old outputs could not be put back. New are those from %s "
                       "up to %s (%s).",
                       outputs[0]->dd->name, outputs[count - 1]->dd->name, outputs[count - 1]->dd->path);
}

/* A directory may allow writing and forbid reading; then there is no way to flush it. */
static bool flush_directory(struct output *output, struct diag *diag)
{
    const int error = output->durable ? path_flush(output->file.directory) : 0;
    return !error || error == EACCES || output_cannot(output, "flush the directory of", error, diag);
}

/* The last phase, when every output is in place: removes the old file, after which nothing can be undone. */
static bool settle(struct output *output, UNUSED struct diag *diag)
{
    staged_unname(&output->file);
    file_close(&output->old_fd);
    if (output->version_read)
        output->version_read->superseded = true;
    if (output->append && output->memo)
        memo_write(output->append->target, output->old_contents.size + output->append->written, output->memo);
    return true;
}

static void commit_temporary(struct output *output)
{
    struct temporary *temporary = output->dd->temporary;
    file_close(&temporary->fd);
    temporary->fd = output->file.fd;
    temporary->size = output->size;
    output->file.fd = -1;
}

struct commit {
    struct arena *arena;           /* its locks end with it */
    LIST(struct output *) outputs; /* those that have a target, the appends first */
    size_t appends;
    bool heeds_signals;
    struct diag *diag;
};

static bool for_each(const struct commit *commit, bool (*phase)(struct output *, struct diag *))
{
    for (size_t i = 0; i < commit->outputs.count; i++)
        if (!phase(commit->outputs.items[i], commit->diag))
            return false;
    return true;
}

/* Locks the names of the targets.  A listing that replaces a file takes no lock, because it must appear even
 * after a fatal signal, which would end the wait. */
static bool lock_names(const struct commit *commit)
{
    static const struct locking on_directories;
    struct locks *locks = locks_create(commit->arena, &on_directories, NULL, NULL);
    for (size_t i = 0; i < commit->outputs.count; i++) {
        const struct output *output = commit->outputs.items[i];
        if (output->append || (output->existed && commit->heeds_signals))
            locks_add(locks,
                      (struct lock){ .kind = LOCK_COMMIT, .name = output->file.target, .optional = true });
    }
    return locks_take(locks, commit->diag);
}

static bool append_all(const struct commit *commit)
{
    uint8_t *buffer = commit->appends > 0 ? arena_alloc(commit->arena, LONGEST_PIECE) : NULL;
    for (size_t i = 0; i < commit->appends; i++)
        if (!append_to_target(commit->outputs.items[i], buffer, commit->heeds_signals, commit->diag))
            return false;
    return for_each(commit, remove_note);
}

static bool place_all(const struct commit *commit)
{
    return for_each(commit, flush) && for_each(commit, link_hidden) && lock_names(commit) &&
           for_each(commit, recover_target) && for_each(commit, check_target) &&
           (!commit->heeds_signals || signals_check(commit->diag)) && append_all(commit) &&
           for_each(commit, move_into_place) && for_each(commit, flush_directory) && for_each(commit, settle);
}

static bool commit_all(struct output *const *outputs, size_t count, bool heeds_signals, struct diag *diag)
{
    if (count == 0)
        return true;
    struct commit commit = { .arena = arena_child(outputs[0]->file.arena),
                             .heeds_signals = heeds_signals,
                             .diag = diag };
    for (size_t i = 0; i < count; i++)
        if (outputs[i]->append)
            *LIST_ADD(commit.arena, commit.outputs) = outputs[i];
    commit.appends = commit.outputs.count;
    for (size_t i = 0; i < count; i++)
        if (outputs[i]->file.target && !outputs[i]->append)
            *LIST_ADD(commit.arena, commit.outputs) = outputs[i];
    const bool placed = commit.outputs.count == 0 || place_all(&commit) ||
                        undo(commit.outputs.items, commit.outputs.count, diag);
    arena_destroy(commit.arena);
    for (size_t i = 0; placed && i < count; i++)
        if (outputs[i]->dd->temporary)
            commit_temporary(outputs[i]);
    return placed;
}

bool outputs_commit(struct output *const *outputs, size_t count, struct diag *diag)
{
    return commit_all(outputs, count, true, diag);
}

bool output_commit(struct output *output, struct diag *diag)
{
    return commit_all(&output, 1, false, diag);
}

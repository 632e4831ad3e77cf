/* runs.c - work files.
 *
 * Each directory holds one file without a name, so nothing is left behind however the process ends, and the
 * number of runs is not bounded by open files; only a checkpoint's file has a name.  A run's blocks go round
 * the directories, which keeps every device busy in both phases.  A full directory drops out for the rest of
 * the run.
 *
 * Runs are written one after another, so all that must be remembered of one is where each file ended before
 * it.  A reader goes round in the same way and passes over the files that hold no more of the run. */
#include "config.h"

#include "engine/runs.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "engine/block.h"
#include "os/file.h"

/* About what one core compresses.  Compressing pays when the device is slower than all lanes together. */
#define ZSTD_BYTES_PER_SECOND 100e6
#define SAMPLE_BYTES (64 * MIB)
#define RELEASE_BYTES (2 * MIB)
#define READER_RECORDS 256
/* A write is padded to end on a multiple of this, and the next one overwrites the padding.  The page cache
 * can then use large pages, which takes a fifth off the kernel's time for writing, reading and freeing. */
#define WRITE_STRIDE (32 * KIB)

struct work_file {
    int fd;
    uint64_t size;
    bool full;
};

struct lane_buffers {
    void *block;
    struct block_codec *writing,
        *reading; /* two, since a lane that waits to write may help another to read */
};

struct runs {
    struct sink sink;
    struct work_space space;
    struct batch_limits limits;
    size_t capacity; /* of a block */
    struct lane_buffers *buffers;
    struct work_file *files;
    uint64_t *starts; /* starts[run * space.count + file], with a last row for the ends; from malloc */
    size_t count;
    bool compressing;
    _Atomic uint64_t releasing; /* microseconds that all readers have spent in release */

    struct gate gate; /* guards the rest */
    size_t next_file;
    uint64_t records, bytes;
    double seconds; /* spent writing those bytes */
    bool was_full;
};

static uint64_t *starts_of(const struct runs *runs, size_t run)
{
    return runs->starts + run * runs->space.count;
}

/* Small blocks would be mostly padding. */
static size_t write_stride(const struct runs *runs)
{
    return runs->limits.bytes < 8 * WRITE_STRIDE || runs->compressing ? 1 : WRITE_STRIDE;
}

static bool out_of_space(const struct runs *runs, const struct work_directory *last, int error,
                         struct diag *diag)
{
    diag_fail(diag, ICE046A, "SORT CAPACITY EXCEEDED - RECORD COUNT: %" PRIu64 " - %s (%s)%s: %s",
              runs->records, last->name, last->path,
              runs->space.count > 1 ? " and every other work directory" : "", strerror(error));
    return diag_advise(diag, "Make room there, or add a directory with SORTWKnn=DIR%s.",
                       runs->compressing ? "" : ", or use --compress zstd");
}

static bool append_block(struct runs *runs, struct block_header *block, struct diag *diag)
{
    const size_t size = sizeof *block + block->size;
    const size_t stride = write_stride(runs);
    const uint64_t checksum = block->checksum;
    const struct work_directory *refused = NULL;
    int error = 0;
    for (size_t tries = 0; tries < runs->space.count; tries++) {
        const size_t index = runs->next_file++ % runs->space.count;
        struct work_directory *directory = &runs->space.directories[index];
        struct work_file *file = &runs->files[index];
        if (file->full)
            continue;
        block->checksum = checksum ^ file->size; /* so that a block in the wrong place fails too */
        error = file_write_at(file->fd, block, size + -(file->size + size) % stride, file->size);
        if (!error) {
            file->size += size;
            directory->bytes += size;
            runs->bytes += size;
            return true;
        }
        if (!file_error_is_full(error))
            return diag_fail(diag, ICE061A, "I/O ERROR - %s (%s): cannot write a work file: %s",
                             directory->name, directory->path, strerror(error));
        file->full = runs->was_full = true;
        refused = directory;
    }
    assert(refused);
    return out_of_space(runs, refused, error, diag);
}

static bool write_batch(struct sink *sink, struct lane *lane, const struct batch *batch)
{
    struct runs *runs = (struct runs *)sink;
    const struct lane_buffers *buffers = &runs->buffers[lane->index];
    struct block_header *block =
        block_pack(batch, runs->space.origins, buffers->block, runs->compressing ? buffers->writing : NULL);
    if (!gate_enter(&runs->gate, lane))
        return false;
    const double start = clock_seconds();
    if (!append_block(runs, block, &lane->diag))
        return false;
    runs->seconds += clock_seconds() - start;
    runs->records += batch->count;
    gate_leave(&runs->gate, lane, batch->last);
    return true;
}

static uint64_t free_space(const struct runs *runs)
{
    uint64_t total = 0;
    for (size_t i = 0; i < runs->space.count; i++) {
        bool counted = false;
        for (size_t earlier = 0; earlier < i && !counted; earlier++)
            counted = file_same_device(runs->files[i].fd, runs->files[earlier].fd);
        total += counted ? 0 : file_free_space(runs->files[i].fd);
    }
    return total;
}

/* Compressing is slower than the whole sort, so it is used only when space or the device is the limit.
 * The free space should hold the data twice, since the output often shares it. */
static bool should_compress(const struct runs *runs)
{
    if (runs->space.compression != COMPRESS_AUTO)
        return runs->space.compression == COMPRESS_ZSTD;
    const uint64_t expected = runs->space.expected_bytes ? runs->space.expected_bytes : 2 * runs->bytes;
    const bool slow = runs->bytes > SAMPLE_BYTES &&
                      (double)runs->bytes < runs->seconds * ZSTD_BYTES_PER_SECOND * runs->limits.lanes;
    return slow || runs->was_full || free_space(runs) + runs->bytes < 2 * expected;
}

static bool begin_run(struct runs *runs, struct diag *diag)
{
    for (size_t i = 0; i < runs->space.count; i++) {
        const struct work_directory *directory = &runs->space.directories[i];
        struct work_file *file = &runs->files[i];
        if (file->fd < 0 && !file_create_work(directory->name, directory->path, &file->fd, diag))
            return false;
        file->full = false;
    }
    uint64_t *starts = reallocarray(runs->starts, (runs->count + 2) * runs->space.count, sizeof *starts);
    if (!starts)
        return diag_fail(diag, ICE039A,
                         "INSUFFICIENT MAIN STORAGE - the system has no memory for the list of runs");
    runs->starts = starts;
    runs->gate = (struct gate){ 0 };
    runs->next_file = runs->count;
    runs->compressing = should_compress(runs);
    return true;
}

static void note_ends(struct runs *runs)
{
    for (size_t i = 0; i < runs->space.count; i++)
        starts_of(runs, runs->count)[i] = runs->files[i].size;
}

bool runs_write(struct runs *runs, struct stream *stream, struct worker *worker, struct diag *diag)
{
    if (!begin_run(runs, diag))
        return false;
    note_ends(runs);
    if (!stream_drain(stream, &runs->sink, worker, runs->limits.lanes, diag))
        return false;
    runs->count++;
    note_ends(runs);
    return true;
}

bool runs_secure(struct runs *runs, uint64_t records, uint64_t hash, struct diag *diag)
{
    struct checkpoint *checkpoint = runs->space.checkpoint;
    return !checkpoint || checkpoint_note(checkpoint,
                                          (struct milestone){ .end = runs->files->size,
                                                              .records = records,
                                                              .hash = hash,
                                                              .capacity = runs->capacity },
                                          diag);
}

size_t runs_count(const struct runs *runs)
{
    return runs->count;
}

/* Whether the checkpoint has noted RUN, so that a rerun would need it. */
static bool is_secured(const struct runs *runs, size_t run)
{
    return runs->space.checkpoint && run < runs->space.checkpoint->noted;
}

void runs_discard(const struct runs *runs, size_t first, size_t count)
{
    const uint64_t *starts = starts_of(runs, first), *ends = starts_of(runs, first + count);
    if (is_secured(runs, first))
        return;
    for (size_t i = 0; i < runs->space.count; i++)
        file_discard(runs->files[i].fd, starts[i], ends[i] - starts[i]);
}

/* A run's part of one file. */
struct stripe {
    uint64_t released, at, end;
};

struct run_reader {
    struct stream stream;
    struct runs *runs;
    size_t run, next_file;
    uint64_t unread; /* bytes, in all files */
    uint64_t most_releasing;
    void *buffer;
    struct span body; /* what is left of the current block */
    struct record records[READER_RECORDS];
    struct stripe stripes[];
};

/* Gives what has been read back to the system, so that the output can have that memory and disk space. */
static void release(struct run_reader *reader, size_t index)
{
    struct runs *runs = reader->runs;
    struct stripe *stripe = &reader->stripes[index];
    const uint64_t size = size_less(stripe->at - stripe->at % RELEASE_BYTES, stripe->released);
    if (size == 0 || runs->releasing > reader->most_releasing)
        return;
    const double start = clock_seconds();
    if (!is_secured(runs, reader->run))
        file_discard(runs->files[index].fd, stripe->released, size);
    file_forget(runs->files[index].fd, stripe->released, size);
    stripe->released += size;
    runs->releasing += (uint64_t)((clock_seconds() - start) * 1e6);
}

static bool read_block(struct run_reader *reader, struct lane *lane)
{
    const struct runs *runs = reader->runs;
    size_t index;
    do
        index = reader->next_file++ % runs->space.count;
    while (reader->stripes[index].at == reader->stripes[index].end);
    const int fd = runs->files[index].fd;
    const uint64_t at = reader->stripes[index].at, left = reader->stripes[index].end - at;
    struct block_codec *codec = runs->buffers[lane->worker->index].reading;

    struct block_header header = { 0 };
    int error = file_read_at(fd, &header, sizeof header, at);
    const size_t size = sizeof header + header.size;
    struct block_header *block = block_landing(&header, reader->buffer, codec);
    const bool fits = size <= runs->capacity && size <= left;
    if (!error && fits)
        error = file_read_at(fd, block + 1, header.size, at + sizeof header);
    if (!error && !block_can_open(block, codec))
        error = ENOMEM;
    header.checksum ^= at;
    *block = header;
    const struct work_directory *directory = &runs->space.directories[index];
    if (error)
        return diag_fail(&lane->diag, ICE061A, "I/O ERROR - %s (%s): cannot read a work file: %s",
                         directory->name, directory->path, strerror(error));
    if (!fits || !block_open(block, reader->buffer, codec, &reader->body)) {
        diag_fail(&lane->diag, SST007A, "%s (%s): the work file is damaged at byte %" PRIu64, directory->name,
                  directory->path, at);
        diag_because(&lane->diag, CAUSE_DAMAGE);
        return diag_advise(&lane->diag,
                           "Check that device and the machine's memory, then run the step again.");
    }
    reader->stripes[index].at += size;
    release(reader, index);
    reader->unread -= size;
    file_read_ahead(fd, at + size, size_min(left - size, runs->capacity));
    return true;
}

static bool run_next(struct stream *stream, struct lane *lane, struct batch *batch)
{
    struct run_reader *reader = (struct run_reader *)stream;
    if (reader->body.length == 0 && !read_block(reader, lane))
        return false;
    const size_t count =
        block_unpack(&reader->body, reader->runs->space.origins, reader->records, READER_RECORDS);
    const bool final = reader->body.length == 0 && reader->unread == 0;
    *batch = (struct batch){ .records = reader->records, .count = count, .last = final, .final = final };
    return true;
}

static size_t reader_size(const struct runs *runs)
{
    return sizeof(struct run_reader) + runs->space.count * sizeof(struct stripe);
}

size_t runs_reader_memory(const struct runs *runs)
{
    return region_cost(reader_size(runs)) + region_cost(runs->capacity);
}

/* Some file systems write dirty pages out before they drop them.  So unless the work outgrows the page cache,
 * releasing it stops once that has taken as long as writing it did. */
static uint64_t most_releasing(const struct runs *runs)
{
    return runs->bytes > runs->space.cache_allowance ? UINT64_MAX : (uint64_t)(runs->seconds * 1e6);
}

struct stream *runs_read(struct runs *runs, size_t run, struct region *region)
{
    struct run_reader *reader = region_take(region, reader_size(runs));
    *reader = (struct run_reader){ .stream = { run_next },
                                   .runs = runs,
                                   .run = run,
                                   .next_file = run,
                                   .most_releasing = most_releasing(runs),
                                   .buffer = region_take(region, runs->capacity) };
    for (size_t i = 0; i < runs->space.count; i++) {
        reader->stripes[i].released = reader->stripes[i].at = starts_of(runs, run)[i];
        reader->stripes[i].end = starts_of(runs, run + 1)[i];
        reader->unread += reader->stripes[i].end - reader->stripes[i].at;
    }
    return &reader->stream;
}

static void close_runs(void *resource)
{
    struct runs *runs = resource;
    for (size_t i = 0; i < runs->space.count && !runs->space.checkpoint; i++)
        file_close(&runs->files[i].fd);
    free(runs->starts);
}

/* An earlier process may have compressed its runs. */
static bool has_codecs(const struct runs *runs)
{
    return runs->space.compression != COMPRESS_NONE || checkpoint_reached(runs->space.checkpoint).records > 0;
}

static void adopt_checkpoint(struct runs *runs, struct arena *arena)
{
    const struct checkpoint *checkpoint = runs->space.checkpoint;
    *runs->files = (struct work_file){ checkpoint->runs_fd, checkpoint_reached(checkpoint).end };
    runs->count = checkpoint->found.count;
    if (!(runs->starts = calloc(runs->count + 1, sizeof *runs->starts)))
        arena_exhausted(arena);
    for (size_t run = 0; run < runs->count; run++)
        runs->starts[run + 1] = checkpoint->found.items[run].end;
}

struct runs *runs_create(struct arena *arena, const struct work_space *space,
                         const struct batch_limits *limits, size_t longest)
{
    struct runs *runs = NEW(arena, struct runs);
    *runs = (struct runs){ .sink = { write_batch },
                           .space = *space,
                           .limits = *limits,
                           .capacity = size_max(block_capacity(limits, longest),
                                                checkpoint_reached(space->checkpoint).capacity) };
    runs->buffers = NEW_ARRAY(arena, struct lane_buffers, limits->lanes);
    for (struct lane_buffers *buffers = runs->buffers; buffers < runs->buffers + limits->lanes; buffers++) {
        buffers->block = arena_alloc(arena, runs->capacity + write_stride(runs));
        if (has_codecs(runs)) {
            buffers->writing = block_codec_create(arena, runs->capacity);
            buffers->reading = block_codec_create(arena, runs->capacity);
        }
    }
    runs->files = NEW_ARRAY(arena, struct work_file, space->count);
    for (size_t i = 0; i < space->count; i++)
        runs->files[i].fd = -1;
    arena_defer(arena, close_runs, runs);
    if (space->checkpoint)
        adopt_checkpoint(runs, arena);
    return runs;
}

size_t runs_hidden_memory(const struct runs *runs)
{
    return has_codecs(runs) ? 2 * CODEC_HIDDEN_MEMORY * runs->limits.lanes : 0;
}

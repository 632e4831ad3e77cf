/* transfer.c - each transfer has an arena of its own, so that its descriptors end with it. */
#include "config.h"

#include "dataset/transfer.h"

#include <fcntl.h>

#include "os/file.h"

#define BLOCK_SIZE (256 * KIB)

struct output *transfer_stage(struct arena *arena, const char *text, const struct dd *to, bool durable,
                              struct diag *diag)
{
    struct output *output = output_open(arena, arena_copy(arena, to, sizeof *to), durable, diag);
    return output && output_write(output, text, strlen(text), diag) ? output : NULL;
}

bool transfer_text(struct arena *arena, const char *text, const struct dd *to, bool durable,
                   struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    struct output *output = transfer_stage(scope, text, to, durable, diag);
    const bool done = output && output_commit(output, diag);
    arena_destroy(scope);
    return done;
}

bool transfer_blocks(struct arena *arena, const char *path,
                     bool (*take)(void *context, struct span block, struct diag *diag), void *context,
                     struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    uint8_t *block = arena_alloc(scope, BLOCK_SIZE);
    int *fd = NEW(scope, int), error = file_open(path, O_RDONLY, 0, fd);
    file_close_with(scope, fd);
    bool taken = true;
    for (struct stream_read read = { 0 }; taken && !error && !read.ended;)
        if (!(error = file_read_stream(*fd, block, BLOCK_SIZE, NULL, &read)))
            taken = take(context, (struct span){ block, read.size }, diag);
    arena_destroy(scope);
    return file_check(error, "read", path, diag) && taken;
}

static bool pour(void *output, struct span block, struct diag *diag)
{
    return output_write(output, block.data, block.length, diag);
}

bool transfer_into(struct arena *arena, const char *path, struct output *output, struct diag *diag)
{
    return transfer_blocks(arena, path, pour, output, diag);
}

bool transfer_file(struct arena *arena, const char *path, const struct dd *to, bool durable,
                   struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    struct output *output = output_open(scope, to, durable, diag);
    const bool done = output && transfer_into(scope, path, output, diag) && output_commit(output, diag);
    arena_destroy(scope);
    return done;
}

/* transfer.c - each transfer has an arena of its own, so that its descriptors end with it. */
#include "config.h"

#include "dataset/transfer.h"

#include <fcntl.h>

#include "os/file.h"

#define BLOCK_SIZE (256 * KIB)

bool transfer_text(struct arena *arena, const char *text, const struct dd *to, bool durable,
                   struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    struct output *output = output_open(scope, to, durable, diag);
    const bool done = output && output_write(output, text, strlen(text), diag) && output_commit(output, diag);
    arena_destroy(scope);
    return done;
}

bool transfer_blocks(struct arena *arena, const char *path, bool (*take)(void *context, struct span block),
                     void *context, struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    uint8_t *block = arena_alloc(scope, BLOCK_SIZE);
    int *fd = NEW(scope, int), error = file_open(path, O_RDONLY, 0, fd);
    file_close_with(scope, fd);
    bool taken = true;
    for (struct stream_read read = { 0 }; taken && !error && !read.ended;)
        if (!(error = file_read_stream(*fd, block, BLOCK_SIZE, NULL, &read)))
            taken = take(context, (struct span){ block, read.size });
    arena_destroy(scope);
    return file_check(error, "read", path, diag) && taken;
}

struct pouring {
    struct output *output;
    struct diag *diag;
};

static bool pour(void *context, struct span block)
{
    const struct pouring *pouring = context;
    return output_write(pouring->output, block.data, block.length, pouring->diag);
}

bool transfer_into(struct arena *arena, const char *path, struct output *output, struct diag *diag)
{
    return transfer_blocks(arena, path, pour, &(struct pouring){ output, diag }, diag);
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

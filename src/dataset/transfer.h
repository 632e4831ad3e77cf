/* transfer.h - bytes as they are, into an output that appears whole.  The DD may say DISP=MOD. */
#ifndef SORTSTEP_DATASET_TRANSFER_H
#define SORTSTEP_DATASET_TRANSFER_H

#include "dataset/output.h"

bool transfer_text(struct arena *arena, const char *text, const struct dd *to, bool durable,
                   struct diag *diag);
bool transfer_file(struct arena *arena, const char *path, const struct dd *to, bool durable,
                   struct diag *diag);

/* These two leave the commit to the caller.  The first gives an output that ends with ARENA, or NULL. */
struct output *transfer_stage(struct arena *arena, const char *text, const struct dd *to, bool durable,
                              struct diag *diag);
bool transfer_into(struct arena *arena, const char *path, struct output *output, struct diag *diag);
/* Gives TAKE the file at PATH a block at a time.  False if it cannot be read, or as soon as TAKE says so. */
bool transfer_blocks(struct arena *arena, const char *path,
                     bool (*take)(void *context, struct span block, struct diag *diag), void *context,
                     struct diag *diag);

#endif

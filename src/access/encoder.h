/* encoder.h - the way back from decoder.h: takes what a framer made, and writes the bytes of the file.
 *
 * Calls: encoder_create, encoder_begin, encoder_put for whole records, encoder_end. */
#ifndef SORTSTEP_ACCESS_ENCODER_H
#define SORTSTEP_ACCESS_ENCODER_H

#include "access/framing.h"
#include "dataset/output.h"
#include "os/digest.h"

struct encoder;

/* What it writes is added to DIGEST, unless that is NULL.  If it compresses, it does so on WORKERS threads of
 * its own, or with 0 on the caller's. */
struct encoder *encoder_create(struct arena *arena, const struct dataset *dataset, struct output *output,
                               struct digest *digest, unsigned workers);

/* Writes what a new file starts with.  It is not called for one that is being added to. */
bool encoder_begin(struct encoder *encoder, struct diag *diag);
bool encoder_put(struct encoder *encoder, const uint8_t *bytes, size_t size, struct diag *diag);
/* For a data set with ENCODING=, any thread may do some of that work beforehand.  This takes what it can off
 * the front of TEXT, and gives its spelling, in ROOM.  That is put before the rest of TEXT. */
struct span encoder_spell(const struct encoder *encoder, struct span *text, struct room room);
bool encoder_put_spelt(struct encoder *encoder, struct span spelt, struct diag *diag);
bool encoder_end(struct encoder *encoder, struct diag *diag);

/* How many bytes it has written. */
uint64_t encoder_size(const struct encoder *encoder);

#endif

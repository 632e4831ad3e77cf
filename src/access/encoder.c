/* encoder.c - blocking or transcoding, then zstd.
 *
 * A compressed file is one frame with a checksum, and DISP=MOD adds another.  A frame for each batch could be
 * made on the lanes, but the file's bytes would then depend on the memory and the threads.  zstd's own
 * workers give the same bytes however many they are, provided that there is one. */
#include "config.h"

#include "access/encoder.h"

#include <zstd.h>

#include "access/encoding.h"
#include "access/prefix.h"

#define BUFFER_SIZE (64 * KIB)
#define ZSTD_MEMORY (3700 * KIB) /* ZSTD_sizeof_CCtx at the default level */
/* zstd may hand out the next job only when the oldest reports progress, which it does every 512 KiB.  With
 * jobs of that size, two workers kept just 1.1 processors busy.  With its default of 8 MiB they take 50 MB.
 */
#define JOB_SIZE (1536 * KIB)
#define NO_OVERLAP 1 /* as an overlapLog; it saves time, and the memory of a job */
#define WORKER_TABLES (1300 * KIB)

struct encoder {
    const struct dataset *dataset;
    struct output *output;
    struct digest *digest;
    uint64_t size;
    struct speller *speller; /* or NULL */
    uint8_t *staging;        /* spelt text, or the block being filled */
    size_t block_used;
    ZSTD_CCtx *compressor; /* or NULL */
    bool awaits_workers;   /* zstd has yet to start its threads, which it does at the first bytes */
    uint8_t *compressed;
};

static void free_compressor(void *compressor)
{
    ZSTD_freeCCtx(compressor);
}

/* Results pile up only where a later job can end before an earlier one. */
static size_t compressor_memory(size_t workers)
{
    const size_t jobs = workers + 2, results = workers == 1 ? 2 : 2 * workers + 3;
    return workers == 0 ? ZSTD_MEMORY : workers * WORKER_TABLES + (jobs + results) * JOB_SIZE;
}

struct encoder *encoder_create(struct arena *arena, const struct dataset *dataset, struct output *output,
                               struct digest *digest, unsigned workers)
{
    struct encoder *encoder = NEW(arena, struct encoder);
    *encoder =
        (struct encoder){ .dataset = dataset, .output = output, .digest = digest, .block_used = RDW_LENGTH };
    if (dataset->encoding || dataset->blksize)
        encoder->staging = arena_alloc(arena, dataset->encoding ? BUFFER_SIZE : dataset->blksize);
    if (dataset->encoding)
        encoder->speller = speller_create(arena, dataset->encoding);
    if (!dd_is_compressed(dataset->dd))
        return encoder;
    if (!(encoder->compressor = ZSTD_createCCtx()))
        arena_exhausted(arena);
    arena_defer(arena, free_compressor, encoder->compressor);
    arena_charge(arena, compressor_memory(workers));
    encoder->awaits_workers = workers > 0;
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_nbWorkers, (int)workers);
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_jobSize, JOB_SIZE);
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_overlapLog, NO_OVERLAP);
    ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_checksumFlag, 1);
    encoder->compressed = arena_alloc(arena, BUFFER_SIZE);
    return encoder;
}

static bool write_out(struct encoder *encoder, const void *bytes, size_t size, struct diag *diag)
{
    encoder->size += size;
    if (encoder->digest)
        digest_add(encoder->digest, bytes, size);
    return output_write(encoder->output, bytes, size, diag);
}

static bool compress(struct encoder *encoder, ZSTD_inBuffer from, ZSTD_EndDirective directive,
                     struct diag *diag)
{
    for (size_t left = 1; directive == ZSTD_e_end ? left > 0 : from.pos < from.size;) {
        ZSTD_outBuffer to = { encoder->compressed, BUFFER_SIZE, 0 };
        left = ZSTD_compressStream2(encoder->compressor, &to, &from, directive);
        if (ZSTD_isError(left) && encoder->awaits_workers && from.pos == 0) { /* the system refused threads */
            ZSTD_CCtx_reset(encoder->compressor, ZSTD_reset_session_only);
            ZSTD_CCtx_setParameter(encoder->compressor, ZSTD_c_nbWorkers, 0);
            left = ZSTD_compressStream2(encoder->compressor, &to, &from, directive);
        }
        encoder->awaits_workers = false;
        if (ZSTD_isError(left))
            return diag_fail(diag, SST022A, "%s: zstd failed: %s", encoder->dataset->dd->name,
                             ZSTD_getErrorName(left));
        if (!write_out(encoder, to.dst, to.pos, diag))
            return false;
    }
    return true;
}

static bool emit(struct encoder *encoder, const void *bytes, size_t size, struct diag *diag)
{
    return encoder->compressor ? compress(encoder, (ZSTD_inBuffer){ bytes, size, 0 }, ZSTD_e_continue, diag)
                               : write_out(encoder, bytes, size, diag);
}

static bool put_text(struct encoder *encoder, struct span text, struct diag *diag)
{
    while (text.length > 0) {
        struct room out = { encoder->staging, encoder->staging + BUFFER_SIZE };
        if (!speller_put(encoder->speller, &text, &out, diag) ||
            !emit(encoder, encoder->staging, BUFFER_SIZE - room_left(&out), diag))
            return false;
    }
    return true;
}

struct span encoder_spell(const struct encoder *encoder, struct span *text, struct room room)
{
    const struct encoding *encoding = encoder->dataset->encoding;
    const uint8_t *start = room.at;
    while (!encoding->has_state && text->length > 0 && room_left(&room) >= KIB)
        encoding_spell(encoding, text, &room);
    return (struct span){ start, (size_t)(room.at - start) };
}

bool encoder_put_spelt(struct encoder *encoder, struct span spelt, struct diag *diag)
{
    return spelt.length == 0 || emit(encoder, spelt.data, spelt.length, diag);
}

static bool end_text(struct encoder *encoder, struct diag *diag)
{
    struct room out = { encoder->staging, encoder->staging + BUFFER_SIZE };
    speller_end(encoder->speller, &out);
    return out.at == encoder->staging || emit(encoder, encoder->staging, BUFFER_SIZE - room_left(&out), diag);
}

static bool end_block(struct encoder *encoder, struct diag *diag)
{
    const size_t size = encoder->block_used;
    if (size == RDW_LENGTH)
        return true;
    store_be(encoder->staging, RDW_LENGTH, size > MAX_BLKSIZE ? EXTENDED_BDW | size : size << 16);
    encoder->block_used = RDW_LENGTH;
    return emit(encoder, encoder->staging, size, diag);
}

/* A spanned record fills what is left of its block, provided that a byte of its data fits there. */
static bool block_record(struct encoder *encoder, struct span data, struct diag *diag)
{
    const struct dataset *dataset = encoder->dataset;
    const bool one_a_block = dataset->recfm.text[1] != 'B';
    const size_t least = RDW_LENGTH + (dataset_is_spanned(dataset) ? data.length > 0 : data.length);
    for (unsigned code = 0;; code = SEGMENT_CONTINUES) {
        if ((one_a_block || encoder->block_used + least > dataset->blksize) && !end_block(encoder, diag))
            return false;
        const size_t length = size_min(data.length, dataset->blksize - encoder->block_used - RDW_LENGTH);
        uint8_t *segment = encoder->staging + encoder->block_used;
        rdw_store(segment, RDW_LENGTH + length);
        segment[2] = (uint8_t)(code | (length < data.length ? SEGMENT_GOES_ON : 0));
        memcpy(segment + RDW_LENGTH, data.data, length);
        encoder->block_used += RDW_LENGTH + length;
        if (length == data.length)
            return true;
        data = (struct span){ data.data + length, data.length - length };
    }
}

bool encoder_begin(struct encoder *encoder, struct diag *diag)
{
    const struct dataset *dataset = encoder->dataset;
    uint8_t header[MF_HEADER_SIZE];
    if (dataset->encoding)
        return emit(encoder, dataset->encoding->mark.bytes, dataset->encoding->mark.length, diag);
    if (dataset->filedata != FILEDATA_MF)
        return true;
    mf_header_write(header, dataset->format.lrecl);
    return emit(encoder, header, sizeof header, diag);
}

bool encoder_put(struct encoder *encoder, const uint8_t *bytes, size_t size, struct diag *diag)
{
    if (encoder->dataset->encoding)
        return put_text(encoder, (struct span){ bytes, size }, diag);
    if (!encoder->dataset->blksize)
        return emit(encoder, bytes, size, diag);
    for (size_t at = 0, length; at < size; at += length) {
        length = load_be(bytes + at, 2);
        if (!block_record(encoder, (struct span){ bytes + at + RDW_LENGTH, length - RDW_LENGTH }, diag))
            return false;
    }
    return true;
}

bool encoder_end(struct encoder *encoder, struct diag *diag)
{
    return (encoder->speller ? end_text : end_block)(encoder, diag) &&
           (!encoder->compressor || compress(encoder, (ZSTD_inBuffer){ NULL, 0, 0 }, ZSTD_e_end, diag)) &&
           output_end(encoder->output, diag);
}

uint64_t encoder_size(const struct encoder *encoder)
{
    return encoder->size;
}

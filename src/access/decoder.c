/* decoder.c - a stack of layers, each with a buffer that it fills from the one below:
 *
 *     the file  ->  zstd  ->  reframer or transcoder
 *
 * None of these can start in the middle of a file, so they run in the reader's first gate, as reading a pipe
 * does.  Everything after that is as parallel as ever, and the plain framings pay nothing for them. */
#include "config.h"

#include "access/decoder.h"

#include <zstd.h>
#include <zstd_errors.h>

#include "access/encoding.h"
#include "access/indexed.h"
#include "access/reframer.h"
#include "base/signals.h"

#define LAYER_SIZE (128 * KIB) /* what a layer leaves unread is at most half of it */
#define MAX_LAYERS 3
#define ZSTD_OVERHEAD (512 * KIB) /* beyond the window: its tables, and three blocks */
#define LEAST_WINDOW (2 * MIB)    /* that of zstd's default level */
#define LARGEST_WINDOW_LOG 30

struct layer {
    conversion *convert; /* NULL for the file */
    void *state;
    uint8_t *buffer;
    struct raw ready;
    bool begun, ended;
    struct diag fault; /* reported once the bytes that are ready have been read */
};

struct expander {
    ZSTD_DCtx *context;
    size_t window;
    bool in_frame;
};

struct decoder {
    struct input *input;
    uint64_t offset;
    struct layer layers[MAX_LAYERS], *top;
    struct expander expander;
    struct transcoder transcoder;
    struct reframer reframer;
};

static bool expand_failed(const struct expander *expander, size_t result, struct diag *diag)
{
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
        diag_fail(diag, SST022A, "a zstd frame needs a window of more than %zu MiB", expander->window / MIB);
        return diag_advise(diag,
                           "Pipe the file through zstd -dc --long=31, or compress it at the default level.");
    }
    diag_fail(diag, SST022A, "the zstd stream is damaged: %s", ZSTD_getErrorName(result));
    return diag_advise(diag,
                       "Fetch the file again, in binary. If it is not compressed, drop .zst from its name.");
}

static bool expand(void *state, struct raw *in, bool ended, struct room *out, struct diag *diag)
{
    struct expander *expander = state;
    if (in->length == 0 && !expander->in_frame)
        return true;
    ZSTD_inBuffer from = { in->data, in->length, 0 };
    ZSTD_outBuffer to = { out->at, room_left(out), 0 };
    const size_t result = ZSTD_decompressStream(expander->context, &to, &from);
    if (ZSTD_isError(result))
        return expand_failed(expander, result, diag);
    raw_advance(in, from.pos);
    out->at += to.pos;
    expander->in_frame = result != 0;
    if (!ended || from.pos + to.pos > 0 || !expander->in_frame)
        return true;
    diag_fail(diag, SST022A, "the file is truncated: it ends inside a zstd frame");
    return diag_advise(diag, "Check that the file arrived whole.");
}

/* The window size in the header of the input's first frame (RFC 8878, 3.1.1.1), or 0 if that cannot be read
 * beforehand. */
static size_t first_window(const struct input *input)
{
    uint8_t header[18] = { 0 };
    const size_t size = size_min(input->size, sizeof header);
    if (!input->seekable || file_read_at(input->fd, header, size, input->start) != 0)
        return 0;
    const unsigned long long content = ZSTD_getFrameContentSize(header, size);
    if (content == ZSTD_CONTENTSIZE_ERROR || header[0] != (ZSTD_MAGICNUMBER & 0xFF))
        return 0;
    const bool single_segment = header[4] & 0x20;
    return single_segment ? content : ((size_t)KIB << (header[5] >> 3)) / 8 * (8 + (header[5] & 7U));
}

static void free_decoder(void *resource)
{
    struct decoder *decoder = resource;
    ZSTD_freeDCtx(decoder->expander.context);
    transcoder_close(&decoder->transcoder);
}

static void create_expander(struct arena *arena, struct expander *expander, size_t window)
{
    int log = 0;
    while (log < LARGEST_WINDOW_LOG && (size_t)1 << log < window)
        log++;
    *expander = (struct expander){ ZSTD_createDCtx(), (size_t)1 << log };
    if (!expander->context)
        arena_exhausted(arena);
    ZSTD_DCtx_setParameter(expander->context, ZSTD_d_windowLogMax, log);
    arena_charge(arena, expander->window + ZSTD_OVERHEAD);
}

static size_t layers_needed(const struct dataset *dataset)
{
    return (size_t)1 + dd_is_compressed(dataset->dd) + (dataset->encoding || dataset_is_reframed(dataset));
}

bool decoder_is_needed(const struct dataset *dataset)
{
    return layers_needed(dataset) > 1 || dataset->filedata == FILEDATA_INDEXED;
}

struct decoder *decoder_create(struct arena *arena, const struct input *inputs, size_t count, size_t window)
{
    size_t layers = 0, widest = 0;
    for (const struct input *input = inputs; input < inputs + count; input++) {
        if (decoder_is_needed(input->dataset))
            layers = size_max(layers, layers_needed(input->dataset));
        if (dd_is_compressed(input->dataset->dd))
            widest = size_max(widest, size_max(first_window(input), size_max(window, LEAST_WINDOW)));
    }
    if (layers == 0)
        return NULL;
    struct decoder *decoder = NEW(arena, struct decoder);
    arena_defer(arena, free_decoder, decoder);
    for (size_t i = 0; i < layers; i++)
        decoder->layers[i].buffer = arena_alloc(arena, LAYER_SIZE);
    decoder->reframer.joined = arena_alloc(arena, MAX_RECORD_LENGTH);
    if (widest > 0)
        create_expander(arena, &decoder->expander, widest);
    return decoder;
}

static void push(struct decoder *decoder, conversion *convert, void *state)
{
    struct layer *layer = decoder->top = convert ? decoder->top + 1 : decoder->layers;
    *layer = (struct layer){
        .convert = convert, .state = state, .buffer = layer->buffer, .ready = { layer->buffer, 0 }
    };
}

bool decoder_start(struct decoder *decoder, struct input *input, struct diag *diag)
{
    const struct dataset *dataset = input->dataset;
    decoder->input = input;
    decoder->offset = 0;
    decoder->reframer = (struct reframer){ .filedata = dataset->filedata,
                                           .lrecl = dataset->format.lrecl,
                                           .spanned = dataset_is_spanned(dataset) &&
                                                      prefix_of(dataset->filedata, 0).counts_itself,
                                           .drops_incomplete = input->drops_incomplete,
                                           .joined = decoder->reframer.joined };
    decoder->expander.in_frame = true; /* so that a file with no frame at all counts as truncated */
    transcoder_close(&decoder->transcoder);
    push(decoder, NULL, NULL);
    if (dd_is_compressed(dataset->dd))
        push(decoder, expand, &decoder->expander);
    if (dataset_is_reframed(dataset))
        push(decoder, reframer_convert, &decoder->reframer);
    if (dataset->encoding)
        push(decoder, transcoder_convert, &decoder->transcoder);
    return !dataset->encoding || transcoder_open(&decoder->transcoder, dataset->encoding, diag);
}

/* libdb does not say how much of the file it has read, so progress counts the bytes of the records. */
static bool read_indexed(struct decoder *decoder, struct room *out, struct diag *diag)
{
    const size_t room = room_left(out), size = decoder->input->size;
    bool *ended = &decoder->layers[0].ended;
    if (!signals_check(diag) || !indexed_read(decoder->input->indexed, out, ended, diag))
        return false;
    decoder->offset = *ended ? size : size_min(decoder->offset + room - room_left(out), size);
    return true;
}

static bool read_file(struct decoder *decoder, struct room *out, struct lane *lane)
{
    struct input *input = decoder->input;
    if (input->indexed)
        return read_indexed(decoder, out, &lane->diag);
    struct stream_read read = { room_left(out) };
    if (input->seekable) {
        read.size = size_min(read.size, input->size - decoder->offset);
        read.ended = decoder->offset + read.size == input->size;
    }
    if (!signals_check(&lane->diag) ||
        !(input->seekable ? input_read_at(input, out->at, read.size, decoder->offset, &lane->diag)
                          : input_read_stream(input, out->at, lane, &read)))
        return false;
    decoder->offset += read.size;
    decoder->layers[0].ended = read.ended;
    out->at += read.size;
    return true;
}

static bool fill(struct decoder *decoder, struct layer *layer, struct lane *lane);

/* The reader sees only what the reframer makes, so the file's own first bytes are checked here. */
static bool look_at_start(struct decoder *decoder, const struct layer *below, struct diag *diag)
{
    return input_look_at_start(decoder->input, (struct file_sample){ below->ready, below->ended }, diag);
}

static bool convert_some(struct decoder *decoder, struct layer *layer, struct room *out, struct lane *lane)
{
    struct layer *below = layer - 1;
    if (!layer->begun && layer->convert == reframer_convert &&
        !(fill(decoder, below, lane) && look_at_start(decoder, below, &lane->diag)))
        return false;
    layer->begun = true;
    for (const uint8_t *start = out->at; out->at == start && !layer->ended;) {
        const size_t before = below->ready.length;
        if (!layer->convert(layer->state, &below->ready, below->ended, out, &layer->fault)) {
            lane->diag = out->at > start ? lane->diag : layer->fault;
            return out->at > start;
        }
        const bool stuck = out->at == start && below->ready.length == before;
        layer->ended = stuck && below->ended;
        if (stuck && !below->ended && !fill(decoder, below, lane))
            return false;
    }
    return true;
}

/* Puts some of LAYER's bytes in OUT, which has room for half a layer, or finds that it has ended. */
static bool produce(struct decoder *decoder, struct layer *layer, struct room *out, struct lane *lane)
{
    if (diag_failed(&layer->fault)) {
        lane->diag = layer->fault;
        return false;
    }
    return layer->convert ? convert_some(decoder, layer, out, lane) : read_file(decoder, out, lane);
}

/* Adds to what LAYER has ready. */
static bool fill(struct decoder *decoder, struct layer *layer, struct lane *lane)
{
    layer->ready.data = memmove(layer->buffer, layer->ready.data, layer->ready.length);
    struct room out = { layer->buffer + layer->ready.length, layer->buffer + LAYER_SIZE };
    const bool filled = produce(decoder, layer, &out, lane);
    layer->ready.length = (size_t)(out.at - layer->buffer);
    return filled;
}

/* The top layer's buffer serves only blocks that are too small to be converted into. */
static bool read_some(struct decoder *decoder, struct room *out, struct lane *lane)
{
    struct layer *top = decoder->top;
    if (top->ready.length == 0 && room_left(out) >= LAYER_SIZE / 2)
        return produce(decoder, top, out, lane);
    if (top->ready.length == 0 && !fill(decoder, top, lane))
        return false;
    const size_t size = size_min(top->ready.length, room_left(out));
    out->at = mempcpy(out->at, top->ready.data, size);
    raw_advance(&top->ready, size);
    return true;
}

bool decoder_read(struct decoder *decoder, uint8_t *bytes, struct lane *lane, struct stream_read *read)
{
    struct layer *top = decoder->top;
    struct room out = { bytes, bytes + read->size };
    const size_t may_spare = read->size >= LAYER_SIZE ? LAYER_SIZE / 2 : 0;
    while (room_left(&out) > may_spare && !(top->ended && top->ready.length == 0)) {
        /* What has come from a pipe is not held up for more. */
        if (top->ready.length == 0 && out.at > bytes && !decoder->input->seekable)
            break;
        if (!read_some(decoder, &out, lane)) {
            if (out.at == bytes)
                return false;
            top->fault = lane->diag;
            lane->diag.message = NO_MESSAGE;
            break;
        }
    }
    read->size = (size_t)(out.at - bytes);
    read->ended = top->ended && top->ready.length == 0;
    decoder->input->incomplete = decoder->reframer.incomplete;
    return true;
}

uint64_t decoder_offset(const struct decoder *decoder)
{
    return decoder->offset;
}

struct mf_header decoder_header(const struct decoder *decoder)
{
    return decoder->reframer.header;
}

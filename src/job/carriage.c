/* carriage.c - on z/OS, WRITE ... ADVANCING puts an ASA character in the first byte of a fixed record.
 * GnuCOBOL writes line feeds, form feeds and carriage returns between its records instead, so the file fits
 * no LRECL.
 *
 * The program's own record is a byte shorter than LRECL under the compiler option ADV, and has room for the
 * character under NOADV.  A first pass finds which of the two lengths the whole file fits, and a second
 * writes the records. */
#include "config.h"

#include "job/carriage.h"

#include "dataset/output.h"
#include "dataset/transfer.h"
#include "os/path.h"

#define MOST_LINES_SKIPPED 3 /* by one ASA character */
#define NARROWEST_PAGE 32    /* binary records that are shorter could pass for a print stream by chance */
#define BUFFER_SIZE (256 * KIB)

struct print_stream {
    const struct dd *dd;
    size_t width;          /* of the program's records */
    bool needs_motion;     /* before its first record, to be believed */
    struct output *output; /* NULL in the first pass */
    struct diag *diag;

    uint8_t *buffer; /* whole records, then the one that is being read */
    size_t buffered, filled;
    size_t lines; /* the motion before that one */
    bool new_page, overprints;
    bool moved, ends_in_motion;
};

static bool has_asa(const struct dd *dd)
{
    return strchr(dd->recfm.text, 'A');
}

static bool flush(struct print_stream *s)
{
    const size_t size = s->buffered;
    s->buffered = 0;
    return !s->output || output_write(s->output, s->buffer, size, s->diag);
}

static bool end_record(struct print_stream *s)
{
    s->buffered += s->dd->lrecl;
    s->filled = s->lines = 0;
    s->new_page = s->overprints = false;
    return s->buffered < BUFFER_SIZE || flush(s);
}

static uint8_t *start_record(const struct print_stream *s, int control)
{
    uint8_t *record = memset(s->buffer + s->buffered, ' ', s->dd->lrecl);
    record[0] = (uint8_t)control;
    return record;
}

/* Motion that one character cannot say takes blank records. */
static bool put_motion(struct print_stream *s)
{
    while ((has_asa(s->dd) || s->width < s->dd->lrecl) && s->lines > (s->new_page ? 0 : MOST_LINES_SKIPPED)) {
        const size_t rest = s->lines - (s->new_page ? 0 : MOST_LINES_SKIPPED);
        start_record(s, s->new_page ? '1' : '-');
        if (!end_record(s))
            return false;
        s->lines = rest;
    }
    start_record(s, s->new_page                      ? '1'
                    : s->overprints && s->lines == 0 ? '+'
                                                     : "  0-"[size_min(s->lines, MOST_LINES_SKIPPED)]);
    return true;
}

static bool take_byte(struct print_stream *s, uint8_t byte)
{
    s->ends_in_motion = byte == '\n' || byte == '\f' || byte == '\r';
    if (s->ends_in_motion) {
        s->lines = byte == '\f' ? 0 : s->lines + (byte == '\n');
        s->new_page |= byte == '\f';
        s->overprints |= byte == '\r';
        s->moved = true;
        return s->filled == 0;
    }
    if ((s->needs_motion && !s->moved) || (s->filled == 0 && !put_motion(s)))
        return false;
    const size_t at = s->dd->lrecl - s->width + s->filled;
    if (at > 0 || byte != ' ' || !has_asa(s->dd))
        s->buffer[s->buffered + at] = byte;
    return ++s->filled < s->width || end_record(s);
}

static bool take_block(void *context, struct span block, UNUSED struct diag *diag)
{
    for (size_t i = 0; i < block.length; i++)
        if (!take_byte(context, block.data[i]))
            return false;
    return true;
}

static bool rewrite(struct arena *arena, struct print_stream stream, bool durable)
{
    const struct dd file = { stream.dd->name, stream.dd->path };
    struct arena *scope = arena_child(arena);
    const bool done = (stream.output = output_open(scope, &file, durable, stream.diag)) &&
                      transfer_blocks(scope, file.path, take_block, &stream, stream.diag) && flush(&stream) &&
                      output_commit(stream.output, stream.diag);
    arena_destroy(scope);
    return done;
}

bool carriage_restore(struct arena *arena, const struct dd *dd, bool durable, struct diag *diag)
{
    const struct path_status status = path_status(dd->path);
    if (dd->lrecl < 2 || strchr(dd->recfm.text, 'V') || dd->filedata > FILEDATA_BINARY || dd->key.length ||
        !status.is_regular)
        return true;
    /* A file that fits a label with no A in it may be data, so it has to start and end as a print stream. */
    const bool in_doubt = !has_asa(dd) && status.size % dd->lrecl == 0;
    if (in_doubt && dd->lrecl < NARROWEST_PAGE)
        return true;
    struct print_stream fresh = { .dd = dd,
                                  .needs_motion = in_doubt,
                                  .diag = diag,
                                  .buffer = arena_alloc(arena, BUFFER_SIZE + dd->lrecl) };
    for (fresh.width = dd->lrecl - 1; fresh.width <= dd->lrecl; fresh.width++) {
        struct print_stream trial = fresh;
        diag->message = NO_MESSAGE;
        if (transfer_blocks(arena, dd->path, take_block, &trial, diag) && trial.moved && trial.filled == 0 &&
            (trial.ends_in_motion || !in_doubt))
            return rewrite(arena, fresh, durable);
        if (diag_failed(diag))
            return false;
    }
    return true;
}

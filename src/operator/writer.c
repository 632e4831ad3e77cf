/* writer.c - frames records on every lane, and writes them in turn.  The kernel would serialise buffered
 * writes to one file anyway, and this way a pipe is no special case. */
#include "config.h"

#include "operator/writer.h"

#include <inttypes.h>

#include "dataset/label.h"
#include "operator/conversion.h"

/* Writes end on a multiple of this, and the bytes left over are copied inside the gate.  At 128 KiB an 8-way
 * split took a sixth longer. */
#define WRITE_STRIDE (32 * KIB)

struct writing {
    struct op op;
    struct writer *writer;
    struct record_buffer *buffers;
    struct record_buffer *spelt; /* with ENCODING= */
    atomic_bool begun;

    struct gate gate; /* guards the rest, and the writer's encoder */
    uint64_t keys;    /* how many have been checked */
    uint8_t last_key[MAX_KSDS_KEY];
};

bool writer_open(struct writer *writer, struct arena *arena, struct dds *dds, bool durable, struct diag *diag)
{
    const struct dataset *dataset = writer->framer->dataset;
    control_totals_start(&writer->totals, arena);
    if (!tail_find(&writer->tail, arena, dataset, writer->output, diag))
        return false;
    output_guard(writer->output, dds);
    if (dataset->dd->key.length > 0 && !writer->tail.empty) {
        diag_fail(diag, SST002A,
                  "%s: DISP=MOD or NORESET is not supported where a flat file has KEYS=", dataset->dd->name);
        return diag_advise(diag, "MERGE the new records with the old ones instead.");
    }
    if (!dataset->needs_dcb || output_is_direct(writer->output))
        return true;
    writer->dcb = label_stage(arena, dataset->dd, dataset->label, durable, diag);
    return writer->dcb != NULL;
}

/* The files of its alternate keys, then that of its records, and then NULL. */
static struct output *nth_output(const struct writer *writer, size_t index)
{
    const size_t alternates = writer->loader ? writer->framer->dataset->dd->alternates.count : 0;
    return index < alternates    ? loader_alternate(writer->loader, index)
           : index == alternates ? writer->output
                                 : NULL;
}

bool writer_check_apart(const struct writer *a, const struct writer *b, struct diag *diag)
{
    for (size_t i = 0; nth_output(a, i); i++)
        for (size_t j = 0; nth_output(b, j); j++)
            if (output_collides(nth_output(a, i), nth_output(b, j)))
                return diag_fail(diag, SST001A, "%s and %s would both write %s", a->framer->dataset->dd->name,
                                 b->framer->dataset->dd->name, output_path(nth_output(b, j)));
    return true;
}

/* Every input before a record's own has been read by the time that record arrives here. */
static enum line_end line_end(const struct writer *writer)
{
    enum line_end end = writer->framer->dataset->dd->eol;
    end = end ? end : writer->tail.line_end;
    if (!end && filedata_is_export(writer->framer->dataset->filedata))
        return writer->framer->dataset->filedata == FILEDATA_CSV ? EOL_CRLF : EOL_LF;
    end = end ? end : writer->line_end;
    end = end ? end : inputs_line_end(writer->inputs);
    return end ? end : EOL_NL; /* which is LF, except in EBCDIC */
}

/* An output that replaces an input goes last, so that after a kill between two renames the step can run
 * again. */
bool writers_commit(const struct writer *writers, size_t count, struct arena *arena, struct dds *dds,
                    struct diag *diag)
{
    LIST(struct output *) outputs = { NULL };
    LIST(struct label_note) notes = { NULL };
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const struct writer *writer = &writers[turn < count ? turn : turn - count];
        const struct dataset *dataset = writer->framer->dataset;
        if (output_is_guarded(writer->output) != (turn >= count))
            continue;
        tail_remember(arena, dataset, writer->output,
                      writer->totals.records > 0 ? line_end(writer) : writer->tail.line_end);
        for (size_t i = 0; nth_output(writer, i); i++)
            *LIST_ADD(arena, outputs) = nth_output(writer, i);
        if (writer->dcb)
            *LIST_ADD(arena, outputs) = writer->dcb;
        if (dataset->label && !dd_is_dummy(dataset->dd))
            *LIST_ADD(arena, notes) = label_note(dds, dataset->dd, dataset->label);
    }
    if (!outputs_commit(outputs.items, outputs.count, diag))
        return false;
    label_remember(dds, notes.items, notes.count);
    return true;
}

uint64_t writer_size(const struct writer *writer)
{
    return writer->loader ? loader_size(writer->loader) : writer->encoder ? encoder_size(writer->encoder) : 0;
}

/* In the gate.  Readers search a file that has KEYS=, so it takes only what a KSDS would. */
static bool check_keys(struct writing *writing, const struct record_buffer *buffer, struct diag *diag)
{
    struct writer *writer = writing->writer;
    const struct dd *dd = writer->framer->dataset->dd;
    const struct dialect *dialect = writer->totals.dialect;
    const size_t length = dd->key.length;
    for (size_t i = 0; length > 0 && i < buffer->count; i++) {
        uint8_t padded[MAX_KSDS_KEY], ranks[MAX_KSDS_KEY];
        const uint8_t *key =
            record_bytes(buffer->records[i], dd->key.offset, length, writer->framer->blank, padded);
        if (dialect->collate_ebcdic)
            translate(ranks, key, length, dialect->charset->ebcdic_ranks);
        else
            memcpy(ranks, key, length);
        if (writing->keys++ > 0 && memcmp(ranks, writing->last_key, length) <= 0) {
            diag_fail(diag, SST025A,
                      "%s has KEYS=(%zu,%zu), but the key of its record %" PRIu64
                      ", %s, is not above the one before",
                      dd->name, length, dd->key.offset, writing->keys, hex_text(key, length).text);
            return diag_advise(diag, "Sort on that key and drop duplicates, or take KEYS= out of %s.dcb.",
                               dd->path);
        }
        memcpy(writing->last_key, ranks, length);
    }
    return true;
}

/* Enters the gate.  BYTES frame the records of BUFFER. */
static bool put_framed(struct writing *writing, struct lane *lane, const struct record_buffer *buffer,
                       struct span bytes)
{
    const struct writer *writer = writing->writer;
    struct span spelt = { NULL, 0 };
    if (writing->spelt) {
        uint8_t *room = writing->spelt[lane->index].bytes;
        spelt = encoder_spell(
            writer->encoder, &bytes,
            (struct room){ room, room + writing->spelt[lane->index].most_bytes + WIDEST_RECORD });
    }
    if (!gate_enter(&writing->gate, lane))
        return false;
    if (writer->loader)
        return loader_put(writer->loader, lane, buffer->records, buffer->count);
    return check_keys(writing, buffer, &lane->diag) &&
           encoder_put_spelt(writer->encoder, spelt, &lane->diag) &&
           encoder_put(writer->encoder, bytes.data, bytes.length, &lane->diag);
}

static bool write_records(struct writing *writing, struct lane *lane, struct framer framer,
                          struct batch batch, bool is_heading)
{
    struct writer *writer = writing->writer;
    struct record_buffer *buffer = &writing->buffers[lane->index];
    framer.line_end = dataset_has_lines(framer.dataset) ? line_end(writer) : 0;
    for (size_t done = 0; done < batch.count; done += buffer->count) {
        record_buffer_clear(buffer);
        const struct span bytes = (filedata_is_export(framer.dataset->filedata) ? export_put : framer_put)(
            &framer, (struct batch){ batch.records + done, batch.count - done }, buffer, &lane->diag);
        if (diag_failed(&lane->diag))
            return false;
        writing->op.out += buffer->count;
        control_totals_add(&writer->totals, buffer->records, buffer->count, is_heading);
        if (!put_framed(writing, lane, buffer, bytes))
            return false;
    }
    return true;
}

/* In the gate: starts a new file or ends the last line of an old one, and writes the heading as it was read.
 */
static bool begin(struct writing *writing, struct lane *lane)
{
    struct writer *writer = writing->writer;
    struct dataset dataset = *writer->framer->dataset;
    const bool text = dataset.filedata == FILEDATA_TEXT;
    const char *end = framer_line_end(&(struct framer){ &dataset, .line_end = line_end(writer) });
    if ((writer->loader && !loader_begin(writer->loader, lane)) ||
        (writer->tail.empty && !encoder_begin(writer->encoder, &lane->diag)) ||
        (writer->tail.open_line &&
         !encoder_put(writer->encoder, (const uint8_t *)end, strlen(end), &lane->diag)))
        return false;
    const struct span names = dataset.filedata == FILEDATA_CSV && writer->tail.empty
                                  ? exporter_heading(writer->framer->conversion->exporter)
                                  : (struct span){ NULL, 0 };
    if (names.length > 0 && !(encoder_put(writer->encoder, names.data, names.length, &lane->diag) &&
                              encoder_put(writer->encoder, (const uint8_t *)end, strlen(end), &lane->diag)))
        return false;
    dataset.format.lrecl = text ? MAX_RECORD_LENGTH : dataset.format.lrecl;
    const struct framer plain = { .dataset = &dataset,
                                  .from = writer->inputs->heading_format,
                                  .blank = writer->framer->blank };
    const struct batch heading = dataset.continues ? (struct batch){ NULL } : inputs_heading(writer->inputs);
    const bool written = write_records(writing, lane, plain, heading, true);
    writing->op.inserted += heading.count;
    writing->begun = true;
    return written;
}

static bool write_batch(struct op *op, struct lane *lane, const struct batch *batch)
{
    struct writing *writing = (struct writing *)op;
    const struct writer *writer = writing->writer;
    if (!writing->begun && (batch->count > 0 || batch->final) &&
        !(gate_enter(&writing->gate, lane) && (writing->begun || begin(writing, lane))))
        return false;
    if (!write_records(writing, lane, *writer->framer, *batch, false))
        return false;
    if (!batch->last)
        return true;
    if (!gate_enter(&writing->gate, lane) ||
        (batch->final &&
         !(writer->loader ? loader_end(writer->loader, lane) : encoder_end(writer->encoder, &lane->diag))))
        return false;
    gate_leave(&writing->gate, lane, true);
    return true;
}

static void open_writing(struct op *op, struct wiring *wiring)
{
    struct writing *writing = (struct writing *)op;
    struct writer *writer = writing->writer = &wiring->writers[*(const size_t *)op->plan->spec];
    writing->buffers = filedata_is_export(writer->framer->dataset->filedata)
                           ? export_buffers(writer->framer, wiring)
                           : wiring_buffers(wiring, BUFFER_FRAMED);
    writing->spelt = writer->framer->dataset->encoding ? wiring_buffers(wiring, BUFFER_SPELT) : NULL;
    writer->encoder = encoder_create(wiring->arena, writer->framer->dataset, writer->output, writer->digest,
                                     writer->has_workers ? wiring->limits.lanes : 0);
    if (writer->loader)
        loader_wire(writer->loader, wiring);
    output_align(writer->output, wiring->arena, size_min(wiring->limits.bytes / 2, WRITE_STRIDE));
}

const struct op_kind writer_kind = { sizeof(struct writing), open_writing, write_batch };

/* framer.c - fitting records to an output's LRECL and framing them. */
#include "config.h"

#include "access/framing.h"

#include "access/encoding.h"
#include "access/prefix.h"
#include "access/relative.h"

/* A record's data, cut to what the output takes. */
static ALWAYS_INLINE bool fit(const struct framer *framer, struct record record, struct span *data,
                              struct diag *diag)
{
    const struct record_format *to = &framer->dataset->format;
    const size_t skipped = framer->from.variable ? RDW_LENGTH : 0;
    const size_t room = to->lrecl - (to->variable ? RDW_LENGTH : 0), length = record_length(record) - skipped;
    *data = (struct span){ record.data + skipped, size_min(length, room) };
    if (length <= room || (to->variable ? framer->cut_long : !framer->keeps_lines))
        return true;
    if (!to->variable)
        return diag_record(diag, record_origin(record), ICE196A,
                           "a line of %zu bytes would be cut to the LRECL of %s, %zu - RC=16", length,
                           framer->dataset->dd->name, to->lrecl);
    diag_record(diag, record_origin(record), ICE217A,
                "%zu BYTE VARIABLE RECORD IS LONGER THAN %zu BYTE MAXIMUM FOR %s", length + RDW_LENGTH,
                to->lrecl, framer->dataset->dd->name);
    return diag_advise(diag, "Raise that LRECL, or cut such records with OPTION VLLONG.");
}

/* What a shorter record is padded to.  Under FIT=YES a variable output takes fixed records whole, as after
 * FTOV. */
static size_t least_length(const struct framer *framer)
{
    const struct record_format *to = &framer->dataset->format, *from = &framer->from;
    if (!to->variable)
        return to->open ? 0 : to->lrecl;
    return from->variable || from->open ? 0 : size_min(from->lrecl, to->lrecl - RDW_LENGTH);
}

/* The blanks that a line left out come back first; DFSORT pads the rest with binary zeros. */
static size_t pad(const struct framer *framer, uint8_t *data, size_t length, size_t least)
{
    const bool all_blanks = framer->dataset->filedata == FILEDATA_TEXT || framer->dataset->dd->fits;
    const size_t blanks_end = all_blanks ? least : size_clamp(framer->from.lrecl, length, least);
    memset(data + length, framer->blank, blanks_end - length);
    memset(data + blanks_end, 0, least - blanks_end);
    return least;
}

static bool has_cr(const struct framer *framer)
{
    return framer->line_end == EOL_CRLF || framer->line_end == EOL_CRNL;
}

const char *framer_line_end(const struct framer *framer)
{
    const bool nl = framer->line_end >= EOL_NL && dataset_takes_nl(framer->dataset) &&
                    (!framer->dataset->encoding || framer->dataset->encoding->ebcdic);
    const char *end = nl ? "\r\x15" : framer->dataset->ebcdic ? "\r\x25" : "\r\n";
    return end + !has_cr(framer);
}

static bool check_spelling(const struct dataset *dataset, struct record record, struct span line,
                           struct diag *diag)
{
    for (size_t i = 0; i < line.length; i++) {
        if (dataset->encoding->spellings[line.data[i]].length > 0)
            continue;
        diag_record(diag, record_origin(record), SST009A,
                    "%s has ENCODING=%s, which has no equivalent of data byte %zu of a record, %s",
                    dataset->dd->name, dataset->encoding->name, i + 1, hex_text(line.data + i, 1).text);
        return diag_advise(diag, "ENCODING=UTF-8 has every character.");
    }
    return true;
}

static ALWAYS_INLINE bool check_line(const struct framer *framer, struct record record, struct span line,
                                     bool takes_nl, struct diag *diag)
{
    const uint8_t *end = memchr(line.data, dataset_line_feed(framer->dataset), line.length);
    if (!end && takes_nl)
        end = memchr(line.data, EBCDIC_NL, line.length);
    if (!end && line.length > 0 && line.data[line.length - 1] == '\r' && !has_cr(framer))
        end = line.data + line.length - 1;
    if (!end)
        return true;
    diag_record(diag, record_origin(record), SST005A,
                "%s is text, but data byte %zu of a record is the line end %s", framer->dataset->dd->name,
                (size_t)(end - line.data) + 1, hex_text(end, 1).text);
    return diag_advise(diag,
                       "Packed and binary fields are not safe in lines: write FILEDATA=BINARY or RECORD.");
}

/* The forms for each of which the compiler makes its own copy of put_all. */
enum form { AS_BINARY, AS_RECORD, AS_TEXT, AS_FOREIGN_TEXT /* in EBCDIC, or with an encoding */ };

static ALWAYS_INLINE void put_all(const struct framer *framer, struct batch batch,
                                  struct record_buffer *buffer, struct diag *diag, enum form form)
{
    const struct record_format *to = &framer->dataset->format;
    const bool text = form >= AS_TEXT, foreign = form == AS_FOREIGN_TEXT;
    const bool keep_blanks = framer->dataset->dd->keep_blanks;
    const bool trims = text && framer->built && !keep_blanks;
    const size_t least = !text || (keep_blanks && framer->built) ? least_length(framer) : 0;
    const bool takes_nl = foreign && dataset_takes_nl(framer->dataset);
    const bool checks = text && (framer->built || !framer->from.text || takes_nl);
    const bool spells = foreign && framer->dataset->encoding && !framer->dataset->encoding->spells_all;
    const char *line_end = framer_line_end(framer);
    const uint8_t cr = line_end[1] ? '\r' : 0, newline = (uint8_t)line_end[cr != 0];
    const size_t prefix = form == AS_RECORD || (!text && to->variable) ? RDW_LENGTH : 0;
    struct record_buffer out = *buffer;
    while (out.count < batch.count && !record_buffer_full(&out)) {
        const struct record record = batch.records[out.count];
        struct span data;
        if (!fit(framer, record, &data, diag))
            break;
        if (trims)
            data.length = trimmed_length(data.data, data.length, framer->blank);
        if ((checks && !check_line(framer, record, data, takes_nl, diag)) ||
            (spells && !check_spelling(framer->dataset, record, data, diag)))
            break;
        uint8_t *start = record_buffer_end(&out);
        out.used += prefix;
        memcpy(start + prefix, data.data, data.length);
        if (UNLIKELY(data.length < least))
            data.length = pad(framer, start + prefix, data.length, least);
        record_buffer_add(&out, data.length, 0);

        if (form == AS_RECORD)
            store_be(start, prefix, data.length);
        else if (prefix)
            rdw_store(start, prefix + data.length);
        if (text && cr)
            out.bytes[out.used++] = cr;
        if (text)
            out.bytes[out.used++] = newline;
    }
    *buffer = out;
}

/* The variable records of other runtimes. */
static void put_prefixed(const struct framer *framer, struct batch batch, struct record_buffer *buffer,
                         struct diag *diag)
{
    const struct prefix prefix = prefix_of(framer->dataset->filedata, framer->dataset->format.lrecl);
    const size_t least = least_length(framer);
    struct span data;
    while (buffer->count < batch.count && !record_buffer_full(buffer) &&
           fit(framer, batch.records[buffer->count], &data, diag)) {
        const size_t length = size_max(data.length, least);
        prefix_store(prefix, record_buffer_end(buffer), length);
        buffer->used += prefix.size;
        memcpy(record_buffer_end(buffer), data.data, data.length);
        if (data.length < least)
            pad(framer, record_buffer_end(buffer), data.length, least);
        record_buffer_add(buffer, length, 0);
        memcpy(record_buffer_end(buffer), "    ", 4);
        buffer->used += prefix_padding(prefix, length);
    }
}

static void put_slots(const struct framer *framer, struct batch batch, struct record_buffer *buffer,
                      struct diag *diag)
{
    const size_t least = size_max(least_length(framer), 1); /* a length of 0 would mark the slot as empty */
    struct span data;
    while (buffer->count < batch.count && !record_buffer_full(buffer) &&
           fit(framer, batch.records[buffer->count], &data, diag)) {
        const size_t length = size_max(data.length, least);
        uint8_t *place = relative_add_slot(framer->dataset, buffer, length);
        memcpy(place, data.data, data.length);
        pad(framer, place, data.length, length);
    }
}

/* Spares the copy if the records already lie as the file holds them, as a reader's or a sort's often do: end
 * to end, or AS_LINES with a line feed behind each.  False if they do not. */
static ALWAYS_INLINE bool refer_to_all(const struct framer *framer, struct batch batch,
                                       struct record_buffer *buffer, bool as_lines)
{
    const struct record_format *to = &framer->dataset->format;
    const size_t prefix = to->variable ? RDW_LENGTH : 0, most = to->lrecl;
    const size_t least = as_lines ? 0 : to->variable ? RDW_LENGTH : to->lrecl;
    if (framer->from.variable != to->variable || batch.count > buffer->most_records)
        return false;
    struct record *data = buffer->records;
    const uint8_t *next = batch.records[0].data;
    for (size_t i = 0; i < batch.count; i++) {
        const size_t length = record_length(batch.records[i]);
        if (batch.records[i].data != next || length < least || length > most ||
            (prefix && load_be32(next) != length << 16) || (as_lines && next[length] != '\n'))
            return false;
        data[i] = record_make(next + prefix, length - prefix, 0);
        next += length + as_lines;
    }
    buffer->count = batch.count;
    buffer->used = (size_t)(next - batch.records[0].data);
    return true;
}

/* Whether BATCH is lines that need no check or change, from a source that leaves a byte behind each. */
static bool may_lie_as_lines(const struct framer *framer, struct batch batch)
{
    const struct dataset *dataset = framer->dataset;
    return framer->from.text && !framer->from.variable && !framer->built && !has_cr(framer) &&
           !dataset_takes_nl(dataset) && (!dataset->encoding || dataset->encoding->spells_all) &&
           batch.count > 1 &&
           batch.records[1].data == batch.records[0].data + record_length(batch.records[0]) + 1;
}

struct span framer_put(const struct framer *framer, struct batch batch, struct record_buffer *buffer,
                       struct diag *diag)
{
    switch (framer->dataset->filedata) {
    case FILEDATA_TEXT:
        if (may_lie_as_lines(framer, batch) && refer_to_all(framer, batch, buffer, true))
            return (struct span){ batch.records[0].data, buffer->used };
        if (framer->dataset->ebcdic || framer->dataset->encoding)
            put_all(framer, batch, buffer, diag, AS_FOREIGN_TEXT);
        else
            put_all(framer, batch, buffer, diag, AS_TEXT);
        break;
    case FILEDATA_RECORD:
        put_all(framer, batch, buffer, diag, AS_RECORD);
        break;
    case FILEDATA_RELATIVE:
        put_slots(framer, batch, buffer, diag);
        break;
    case FILEDATA_BINARY:
    case FILEDATA_INDEXED: /* the loader takes the records alone */
    case FILEDATA_BLOCKED: /* the encoder adds the blocks */
        if (refer_to_all(framer, batch, buffer, false))
            return (struct span){ batch.records[0].data, buffer->used };
        put_all(framer, batch, buffer, diag, AS_BINARY);
        break;
    default:
        put_prefixed(framer, batch, buffer, diag);
    }
    return (struct span){ buffer->bytes, buffer->used };
}

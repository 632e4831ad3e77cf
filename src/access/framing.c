/* framing.c - cutting files into records.  framer.c is the way back. */
#include "config.h"

#include "access/framing.h"

#include <inttypes.h>

#include "access/encoding.h"
#include "access/relative.h"
#include "access/sniff.h"
#include "base/finder.h"
#include "base/utf8.h"

static void add_in_place(struct record_buffer *buffer, const uint8_t *data, size_t length)
{
    buffer->records[buffer->count++] = record_make(data, length, 0);
}

/* Fixed records, back to back. */

static size_t whole_fixed(const struct dataset *dataset, struct raw raw)
{
    return raw.length - raw.length % dataset->format.lrecl;
}

static bool cut_short(size_t lrecl, uint64_t present, struct diag *diag)
{
    diag_fail(diag, SST004A, "the file is truncated: its last record has %" PRIu64 " of its %zu bytes",
              present, lrecl);
    return diag_advise(diag,
                       "Check that the file arrived whole and that LRECL=%zu is right. If it holds lines, "
                       "add FILEDATA=TEXT.",
                       lrecl);
}

static bool split_fixed(const struct dataset *dataset, struct raw *raw, struct record_buffer *buffer,
                        struct diag *diag)
{
    const size_t lrecl = dataset->format.lrecl;
    const size_t count = size_min(raw->length / lrecl, buffer->most_records);
    for (size_t i = 0; i < count; i++)
        buffer->records[i] = record_make(raw->data + i * lrecl, lrecl, 0);
    buffer->count = count;
    raw_advance(raw, count * lrecl);
    return count > 0 || raw->length == 0 || cut_short(lrecl, raw->length, diag);
}

/* Records behind four bytes: an RDW, or the length of their data. */

/* The bytes that the record at PREFIX takes in the file, or 0 if it cannot be one of this data set. */
static ALWAYS_INLINE size_t prefixed_size(const struct dataset *dataset, const uint8_t *prefix)
{
    const size_t word = load_be32(prefix), lrecl = dataset->format.lrecl;
    if (!dataset->format.variable)
        return word == lrecl || (dataset->format.open && word < lrecl) ? word + RDW_LENGTH : 0;
    const size_t size = dataset->filedata == FILEDATA_RECORD ? word + RDW_LENGTH
                        : word & 0xFFFF                      ? 0
                                                             : word >> 16;
    return size >= RDW_LENGTH && size <= lrecl ? size : 0;
}

/* Where a prefix repeats the one before, the processor goes on to the next record without waiting for it. */
struct last_prefix {
    uint64_t word; /* UINT64_MAX at first */
    size_t size;
};

static ALWAYS_INLINE size_t next_size(const struct dataset *dataset, const uint8_t *prefix,
                                      struct last_prefix *last)
{
    prefetch_ahead(prefix); /* since each length is needed to find the next */
    if (UNLIKELY(load_be32(prefix) != last->word))
        *last = (struct last_prefix){ load_be32(prefix), prefixed_size(dataset, prefix) };
    return last->size;
}

static size_t whole_prefixed(const struct dataset *dataset, struct raw raw)
{
    struct last_prefix last = { UINT64_MAX };
    size_t at = 0;
    while (at + RDW_LENGTH <= raw.length) {
        const size_t size = next_size(dataset, raw.data + at, &last);
        if (size == 0)
            return raw.length;
        if (at + size > raw.length)
            break;
        at += size;
    }
    return at;
}

static bool bad_rdw(const struct dataset *dataset, const uint8_t *rdw, struct diag *diag)
{
    const size_t length = (size_t)load_be(rdw, 2), lrecl = dataset->format.lrecl;
    const struct hex_text hex = hex_text(rdw, RDW_LENGTH);
    if (rdw[2] || rdw[3])
        diag_fail(diag, SST004A, "bad RDW %s: its last two bytes must be zero", hex.text);
    else if (length < RDW_LENGTH)
        diag_fail(diag, ICE015A, "VARIABLE RECORD TOO SHORT - bad RDW %s: its length is below 4", hex.text);
    else
        diag_fail(diag, ICE217A, "%zu BYTE VARIABLE RECORD IS LONGER THAN %zu BYTE MAXIMUM FOR %s - RDW %s",
                  length, lrecl, dataset->dd->name, hex.text);
    return diag_advise(diag,
                       "Check LRECL, and that the file was transferred in binary with its RDWs. Lines need "
                       "FILEDATA=TEXT, and records behind a 4-byte length FILEDATA=RECORD.");
}

static bool bad_prefixed(const struct dataset *dataset, struct raw raw, struct diag *diag)
{
    if (raw.length < RDW_LENGTH || prefixed_size(dataset, raw.data) > 0) {
        diag_fail(diag, SST004A, "the file is truncated: it ends %zu bytes into a record that starts %s",
                  raw.length, hex_text(raw.data, size_min(raw.length, RDW_LENGTH)).text);
        return diag_advise(diag, "Check that the file arrived whole.");
    }
    if (dataset->filedata != FILEDATA_RECORD)
        return bad_rdw(dataset, raw.data, diag);
    diag_fail(diag, SST004A, "the length prefix %s does not fit RECFM=%s,LRECL=%zu",
              hex_text(raw.data, RDW_LENGTH).text, dataset->recfm.text, dataset->format.lrecl);
    return diag_advise(diag,
                       "Check LRECL. Records behind RDWs need FILEDATA=BINARY, and lines FILEDATA=TEXT.");
}

static bool split_prefixed(const struct dataset *dataset, struct raw *raw, struct record_buffer *buffer,
                           struct diag *diag)
{
    struct raw rest = *raw;
    struct record_buffer out = *buffer;
    const bool variable = dataset->format.variable, needs_rdw = dataset->filedata == FILEDATA_RECORD;
    struct last_prefix last = { UINT64_MAX };
    while (rest.length >= RDW_LENGTH && !record_buffer_full(&out)) {
        const size_t size = next_size(dataset, rest.data, &last);
        if (size == 0 || size > rest.length)
            break;
        if (variable) {
            if (needs_rdw)
                rdw_store(rest.data, size);
            add_in_place(&out, rest.data, size);
        } else {
            add_in_place(&out, rest.data + RDW_LENGTH, size - RDW_LENGTH);
        }
        raw_advance(&rest, size);
    }
    *raw = rest;
    *buffer = out;
    return out.count > 0 || rest.length == 0 || bad_prefixed(dataset, rest, diag);
}

/* Lines. */

static size_t whole_lines(const struct dataset *dataset, struct raw raw)
{
    const uint8_t *newline = memrchr(raw.data, dataset_line_feed(dataset), raw.length);
    const size_t whole = newline ? (size_t)(newline + 1 - raw.data) : 0;
    return raw.length - whole > dataset->format.lrecl + 2 ? raw.length : whole;
}

static bool not_text(const struct dataset *dataset, struct diag *diag)
{
    diag_fail(diag, SST004A, "the data holds X'00', so it does not seem to be text");
    diag_advise(diag, "Give %s its RECFM= and LRECL=, or FILEDATA=TEXT if it really is lines.",
                dataset->dd->name);
    return sniff_advise_label(diag, dataset->dd);
}

static bool line_too_long(const struct dataset *dataset, size_t length, bool ended, struct diag *diag)
{
    const struct record_format *format = &dataset->format;
    const char *at_least = ended ? "" : "at least ";
    if (format->open) {
        diag_fail(diag, SST004A, "a line of %s%zu bytes is longer than the limit of %zu", at_least, length,
                  format->lrecl);
        diag_advise(diag, "If the file holds fixed records, give %s its RECFM= and LRECL=.",
                    dataset->dd->name);
        return sniff_advise_label(diag, dataset->dd);
    }
    diag_fail(diag, format->variable ? ICE217A : SST004A,
              "a line of %s%zu bytes is longer than LRECL=%zu allows%s", at_least, length, format->lrecl,
              format->variable ? ", with 4 for the RDW" : "");
    return diag_advise(
        diag, "Raise LRECL, which counts bytes unless ENCODING= is given. If the file has no line ends, "
              "leave out FILEDATA=TEXT.");
}

/* Lines stay where they are, unless they need an RDW. */
static ALWAYS_INLINE bool split_lines(const struct dataset *dataset, struct raw *raw,
                                      struct record_buffer *buffer, struct diag *diag, size_t rdw_length)
{
    const uint8_t *line = raw->data, *const end = line + raw->length;
    const uint8_t *nul = dataset->filedata_implied ? memchr(line, 0, raw->length) : NULL;
    const size_t longest = dataset->format.lrecl - rdw_length;
    struct finder line_feeds = { line, end, dataset_line_feed(dataset) };
    struct record_buffer out = *buffer;
    bool split = true;
    for (const uint8_t *next; line < end && !record_buffer_full(&out); line = next) {
        const uint8_t *newline = finder_next(&line_feeds);
        next = newline ? newline + 1 : end;
        size_t length =
            (size_t)(next - line) - (newline || (end[-1] == END_OF_FILE_MARK && !dataset->ebcdic));
        if (UNLIKELY(!newline && length == 0))
            continue;
        length -= length > 0 && line[length - 1] == '\r';
        const bool binary = nul && nul < next;
        if (UNLIKELY(binary || length > longest)) {
            split = out.count > 0 || (binary ? not_text(dataset, diag)
                                             : line_too_long(dataset, length, newline != NULL, diag));
            break;
        }
        if (rdw_length) {
            rdw_store(record_buffer_end(&out), rdw_length + length);
            memcpy(record_buffer_end(&out) + rdw_length, line, length);
            record_buffer_add(&out, rdw_length + length, 0);
        } else {
            add_in_place(&out, line, length);
        }
    }
    raw_advance(raw, (size_t)(line - raw->data));
    *buffer = out;
    return split;
}

static bool split_fixed_lines(const struct dataset *dataset, struct raw *raw, struct record_buffer *buffer,
                              struct diag *diag)
{
    return split_lines(dataset, raw, buffer, diag, 0);
}

static bool split_variable_lines(const struct dataset *dataset, struct raw *raw, struct record_buffer *buffer,
                                 struct diag *diag)
{
    return split_lines(dataset, raw, buffer, diag, RDW_LENGTH);
}

const struct framing *framing_of(const struct dataset *dataset)
{
    static const struct framing framings[][2] = {
        /* for fixed records, and for variable ones */
        [FILEDATA_BINARY] = { { whole_fixed, split_fixed, false },
                              { whole_prefixed, split_prefixed, false } },
        [FILEDATA_TEXT] = { { whole_lines, split_fixed_lines, false },
                            { whole_lines, split_variable_lines, true } },
        [FILEDATA_RECORD] = { { whole_prefixed, split_prefixed, false },
                              { whole_prefixed, split_prefixed, false } },
    };
    if (dataset->filedata == FILEDATA_RELATIVE)
        return &relative_framing;
    /* The decoder turns every form past RECORD into BINARY. */
    return &framings[dataset->filedata <= FILEDATA_RECORD ? dataset->filedata : FILEDATA_BINARY]
                    [dataset->format.variable];
}

bool framing_check_size(const struct dataset *dataset, uint64_t size, uint64_t *record, struct diag *diag)
{
    const size_t lrecl = dataset->format.lrecl;
    if (dataset->filedata == FILEDATA_RELATIVE)
        return relative_check_size(dataset, size, record, diag);
    *record = size / lrecl + 1;
    return !dataset_is_plain_fixed(dataset) || size % lrecl == 0 || cut_short(lrecl, size % lrecl, diag);
}

/* DFSORT fills a short fixed record with whatever bytes are at hand, so zeros are given only on request. */
bool dataset_check_vsam_record(const struct dataset *dataset, size_t length, struct diag *diag)
{
    const size_t longest = dataset_longest_data(dataset);
    const struct dd *dd = dataset->dd;
    const bool takes_shorter = dd->is_cluster ? dataset->format.variable : !dd->type_assumed;
    if (length == longest || (length < longest && takes_shorter))
        return true;
    if (dd->is_cluster) {
        diag_fail(diag, SST061A, "a record has %zu bytes, but the cluster's RECORDSIZE stands for %zu",
                  length, longest);
        return diag_advise(diag,
                           "Define it with the length of the program's longest record as the maximum, and "
                           "with a smaller average if lengths vary.");
    }
    diag_fail(diag, SST061A, "a record has %zu bytes, but LRECL stands for %zu", length, longest);
    return diag_advise(
        diag, length > longest
                  ? "LRECL must be that of the program's longest record."
                  : "If lengths vary, say RECORD TYPE=V, which puts the data at position 5, or RECORD "
                    "TYPE=F, which pads short records with zeros.");
}

bool dataset_takes_nl(const struct dataset *dataset)
{
    return dataset->ebcdic || (dataset->encoding && dataset->encoding->ebcdic);
}

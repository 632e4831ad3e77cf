/* print.c - PRINT is a copy to nowhere, with an operator that lists each record.  The lines go past the log,
 * so that a data set of any size takes no more memory than a small one. */
#include "config.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "idcams/extract.h"

#define LINE_WIDTH 120 /* characters */
#define DUMP_BYTES 32  /* on a line */
#define PAGE_ROOM (64 * KIB)
#define LINE_ROOM (2 * KIB) /* for the longest line, a key of 255 characters */

struct record_printer {
    struct serial serial;
    const struct ams_print *print;
    const struct record_extract *in;
    struct listing *listing;
    struct record_format read;
    uint8_t *padded; /* for a line that is shorter than its LRECL */
    char *page, *end;
};

static void flush(struct record_printer *p)
{
    if (p->listing->least == SEVERITY_INFORMATION)
        listing_put(p->listing, p->page, (size_t)(p->end - p->page));
    p->end = p->page;
}

static void end_line(struct record_printer *p)
{
    *p->end++ = '\n';
    if ((size_t)(p->end - p->page) > PAGE_ROOM - LINE_ROOM)
        flush(p);
}

/* What a printer would not show, and a terminal might obey, is a full stop. */
static void put_characters(struct record_printer *p, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const uint32_t code = p->in->charset.unicode[bytes[i]];
        p->end = utf8_put(p->end, code < ' ' || (code >= 0x7F && code <= 0xA0) || code == 0xAD ? '.' : code);
    }
}

static void put_hex(struct record_printer *p, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        *p->end++ = "0123456789ABCDEF"[bytes[i] >> 4];
        *p->end++ = "0123456789ABCDEF"[bytes[i] & 15];
    }
}

static void put_blanks(struct record_printer *p, size_t count)
{
    p->end = (char *)memset(p->end, ' ', count) + count;
}

static void put_dump(struct record_printer *p, const uint8_t *bytes, size_t length, size_t offset)
{
    p->end += sprintf(p->end, "%06zX ", offset);
    for (size_t i = 0; i < DUMP_BYTES; i += 4) {
        const size_t present = size_min(size_less(length, i), 4);
        put_blanks(p, i % 16 == 0 && i > 0 ? 3 : 1);
        put_hex(p, bytes + size_min(i, length), present);
        put_blanks(p, 2 * (4 - present));
    }
    p->end = stpcpy(p->end, "   *");
    put_characters(p, bytes, length);
    put_blanks(p, DUMP_BYTES - length);
    *p->end++ = '*';
}

static void put_heading(struct record_printer *p, const uint8_t *bytes, size_t length)
{
    const struct record_key key = p->in->from->key;
    if (key.length == 0 || key.offset + key.length > length) {
        p->end +=
            sprintf(p->end, "%s NUMBER - %" PRIu64, p->in->numbered ? "RELATIVE RECORD" : "RECORD SEQUENCE",
                    p->in->asked->skip + p->serial.taken);
    } else {
        p->end = stpcpy(p->end, "KEY OF RECORD - ");
        (p->print->style == PRINT_CHARACTER ? put_characters : put_hex)(p, bytes + key.offset, key.length);
    }
    end_line(p);
}

static bool take(struct serial *serial, struct record record)
{
    static const size_t widths[] = {
        [PRINT_DUMP] = DUMP_BYTES, [PRINT_CHARACTER] = LINE_WIDTH, [PRINT_HEX] = LINE_WIDTH / 2
    };
    struct record_printer *p = (struct record_printer *)serial;
    const size_t start = p->read.variable ? RDW_LENGTH : 0, width = widths[p->print->style],
                 length = p->read.variable || p->read.open ? record_length(record) - start : p->read.lrecl;
    const uint8_t *bytes = record_bytes(record, start, length, p->in->charset.blank, p->padded);
    put_heading(p, bytes, length);
    for (size_t offset = 0; offset < length; offset += width) {
        const size_t count = size_min(length - offset, width);
        if (p->print->style == PRINT_DUMP)
            put_dump(p, bytes + offset, count, offset);
        else
            (p->print->style == PRINT_CHARACTER ? put_characters : put_hex)(p, bytes + offset, count);
        end_line(p);
    }
    if (!diag_failed(&p->listing->diag))
        return serial_pass(serial, record, FATE_KEPT);
    *serial_diag(serial) = p->listing->diag;
    return false;
}

static bool add_printer(void *context, struct planner *planner)
{
    static const struct serial_rules rules = { .take = take };
    struct record_printer *p = context;
    p->serial.rules = &rules;
    p->read = planner->plan->task.read;
    p->padded = arena_alloc(p->in->arena, p->read.lrecl);
    p->page = p->end = arena_alloc(p->in->arena, PAGE_ROOM);
    *LIST_ADD(planner->arena, planner->request->after_sort) = serial_plan("PRINT", &p->serial);
    return true;
}

static bool print_records(struct idcams *idcams, const struct ams_print *print, struct step_result *result)
{
    struct record_extract in;
    struct record_printer p = { .print = print, .in = &in };
    if (!extract_open(&in, idcams, &print->from) || !(p.listing = idcams_open_listing(idcams, print->ddname)))
        return false;
    log_message(p.listing->log, NO_MESSAGE, "LISTING OF DATA SET -%s", in.name);
    listing_flush(p.listing);
    const bool copied = extract_copy(&in, &(struct dd){ .path = "DUMMY" }, add_printer, &p, result);
    if (p.page)
        flush(&p);
    return copied && idcams_close_listing(idcams, p.listing);
}

void idcams_print(struct idcams *idcams, const struct ams_print *print)
{
    struct step_result result = { .balanced = false };
    if (!print_records(idcams, print, &result)) {
        idcams_report(idcams, CODE_FAILED);
    } else if (result.counts.out == 0) {
        diag_fail(&idcams->diag, SST343W, "there was no record to print");
        idcams_report(idcams, CODE_WARNED);
    }
    log_message(idcams->catalog.log, IDC0005I, "NUMBER OF RECORDS PROCESSED WAS %" PRIu64, result.counts.out);
}

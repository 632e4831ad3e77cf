/* screen.c - REPRO's logical errors: a record of the wrong length, or a key that is not above the one before.
 * z/OS leaves such a record out, and gives up at the one that reaches ERRORLIMIT. */
#include "config.h"

#include "idcams/repro.h"

/* Lines that have no LRECL are filled with blanks. */
static bool needs_full_length(const struct screen *screen)
{
    return screen->r->to->lrecl && !is_variable(screen->r->to) && !screen->read.open;
}

/* Leaves a record out, or fails at ERRORLIMIT.  With no cluster on either side the first error fails, since
 * it means that the attributes of the two files disagree. */
static bool leave_out(struct screen *screen, const struct diag *error)
{
    const struct reproduction *r = screen->r;
    if (screen->errors++ == 0)
        screen->first_error = *error;
    if (screen->errors < r->repro->error_limit && (r->in.from_cluster || r->to_cluster)) {
        screen->serial.deleted++;
        return true;
    }
    *serial_diag(&screen->serial) = screen->first_error;
    return false;
}

static bool wrong_length(struct screen *screen, struct record record, size_t length, const char *fault)
{
    struct diag error;
    diag_record(&error, record_origin(record), SST311A, "its %zu bytes %s of %s", length, fault,
                screen->r->to_name);
    return leave_out(screen, &error);
}

/* A key that ascends in EBCDIC was probably in order on z/OS, which would have taken its record.  So that
 * ends the command, where any other wrong key is left out. */
static bool wrong_key(struct screen *screen, struct record record, const uint8_t *key, bool repeated)
{
    const struct reproduction *r = screen->r;
    const struct hex_text hex = hex_text(key, screen->last.length);
    struct diag error;
    if (key_compare(&r->in.charset, true, key, &screen->last) > 0) {
        diag_record(serial_diag(&screen->serial), record_origin(record), SST025A,
                    "its key, %s, is above the one before only in EBCDIC's order", hex.text);
        return diag_advise(serial_diag(&screen->serial),
                           "Give every step --collate ebcdic, or sort the records.");
    }
    diag_record(&error, record_origin(record), SST311A, "its key, %s, %s", hex.text,
                repeated ? "repeats the one before" : "is below the one before");
    diag_advise(&error, "A KSDS takes records in ascending order of its key, each once: sort them first.");
    return leave_out(screen, &error);
}

static bool take(struct serial *serial, struct record record)
{
    struct screen *screen = (struct screen *)serial;
    const struct reproduction *r = screen->r;
    const struct record_format *read = &screen->read;
    const struct record_key field = r->to->key;
    const size_t start = read->variable ? RDW_LENGTH : 0,
                 length = read->variable || read->open ? record_length(record) - start : read->lrecl;
    if (length > data_room(r->to))
        return wrong_length(screen, record, length, "are too many for a record");
    if (length < field.offset + field.length && field.length > 0 && !read->open)
        return wrong_length(screen, record, length, "do not reach the end of the key");
    if (length < data_room(r->to) && needs_full_length(screen)) {
        if (!r->to_cluster)
            return wrong_length(screen, record, length, "are too few for a record");
        diag_record(serial_diag(serial), record_origin(record), SST002A,
                    "a record of %zu bytes in a cluster of fixed records of %zu is not supported", length,
                    data_room(r->to));
        return diag_advise(serial_diag(serial), "Define it with an average RECORDSIZE below the greatest.");
    }
    if (field.length > 0) {
        uint8_t padded[MAX_KSDS_KEY];
        const uint8_t *key =
            record_bytes(record, start + field.offset, field.length, r->in.charset.blank, padded);
        const int order =
            screen->last.length ? key_compare(&r->in.charset, r->in.collates, key, &screen->last) : 1;
        if (order <= 0)
            return wrong_key(screen, record, key, order == 0);
        memcpy(screen->last.bytes, key, screen->last.length = field.length);
    }
    return serial_pass(serial, record, FATE_KEPT);
}

bool screen_prepare(void *context, struct planner *planner)
{
    static const struct serial_rules rules = { .take = take };
    const struct reproduction *r = context;
    const struct record_format read = planner->plan->task.read;
    struct screen *screen = r->screen;
    *screen = (struct screen){ .serial.rules = &rules, .r = r, .read = read };
    const size_t longest = read.lrecl - (read.variable ? RDW_LENGTH : 0);
    if (r->to->key.length > 0 || longest > data_room(r->to) ||
        (needs_full_length(screen) && (read.variable || longest < data_room(r->to))))
        *LIST_ADD(planner->arena, planner->request->after_sort) = serial_plan("REPRO", &screen->serial);
    return true;
}

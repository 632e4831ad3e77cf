/* resize.c - RESIZE: fixed records joined into longer ones, or cut into shorter ones. */
#include "config.h"

#include "icetool/operation.h"

enum { TOLEN = TOOL_OWN };

struct resizer {
    struct serial serial;
    size_t from, to;
    uint8_t blank;
    uint8_t *gathered;
    size_t filled;
};

static bool cut(struct serial *serial, struct record record)
{
    const struct resizer *resizer = (const struct resizer *)serial;
    for (size_t offset = 0; offset < resizer->from; offset += resizer->to) {
        uint8_t *piece = serial_room(serial);
        memmove(piece, record_bytes(record, offset, resizer->to, resizer->blank, piece), resizer->to);
        if (!serial_emit(serial, resizer->to, record_origin(record)))
            return false;
    }
    return true;
}

static bool emit_gathered(struct serial *serial)
{
    struct resizer *resizer = (struct resizer *)serial;
    if (resizer->filled == 0)
        return true;
    memcpy(serial_room(serial), resizer->gathered, resizer->to);
    memset(resizer->gathered, resizer->blank, resizer->to);
    resizer->filled = 0;
    return serial_emit(serial, resizer->to, 0);
}

static bool gather(struct serial *serial, struct record record)
{
    struct resizer *resizer = (struct resizer *)serial;
    memcpy(resizer->gathered + resizer->filled, record.data, record_length(record));
    resizer->filled += resizer->from;
    return resizer->filled + resizer->from <= resizer->to || emit_gathered(serial);
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules shorter = { .take = cut, .summarises = true },
                                     longer = { .take = gather, .finish = emit_gathered, .summarises = true };
    const struct scope scope = operation_scope(operation);
    const struct setting *tolen = &operation->settings[TOLEN];
    if ((scope.format.variable || scope.format.open) && !scope.format.unknown) {
        diag_at(scope.diag, operation->statement.place, ICE660A,
                "INPUT RECORDS MUST BE FIXED-LENGTH FOR RESIZE");
        return diag_advise(scope.diag, "Lines count as fixed once their DD has an LRECL.");
    }
    if (tolen->number == scope.format.lrecl)
        return diag_at(scope.diag, tolen->place, ICE661A, "TOLEN MUST DIFFER FROM THE RECORD LENGTH OF %zu",
                       scope.format.lrecl);
    const uint8_t blank = scope.dialect->charset->blank;
    struct resizer *resizer = NEW(operation->arena, struct resizer);
    *resizer =
        (struct resizer){ .serial = { .rules = tolen->number < scope.format.lrecl ? &shorter : &longer },
                          .from = scope.format.lrecl,
                          .to = tolen->number,
                          .blank = blank,
                          .gathered =
                              memset(arena_alloc(operation->arena, tolen->number), blank, tolen->number) };
    operation->after_sort = &resizer->serial;
    operation->made =
        arena_copy(operation->arena, &(struct record_format){ resizer->to }, sizeof(struct record_format));
    return true;
}

static void conclude(struct operation *operation)
{
    const struct resizer *resizer = (const struct resizer *)operation->after_sort;
    operation_say_count(operation, resizer->serial.taken);
    log_message(&operation->messages, ICE659I, "RECORDS RESIZED FROM %05zu BYTES TO %05zu BYTES",
                resizer->from, resizer->to);
}

/* clang-format off */
static const struct operand rows[] = {
    FROM_ROW, TO_ROW, USING_ROW,
    { "TOLEN", take_tool_count, TOLEN, 1, MAX_FIXED_LRECL },
};
/* clang-format on */

const struct tool_operator resize_operator = {
    "RESIZE",
    TOOL_OPERANDS("RESIZE", rows, NULL),
    .work = "Join or split the records to a new length",
    .needs = "FROM TO TOLEN",
    .bans = BAN_OUTREC,
    .prepare = prepare,
    .conclude = conclude,
};

/* datasort.c - DATASORT: one serial operator sets the headers and trailers aside before the sort, and another
 * puts them back after it. */
#include "config.h"

#include "icetool/ends.h"
#include "icetool/operation.h"

struct keeper {
    struct serial serial;
    uint64_t header_count;
    struct delay trailers;
    const struct filter *filter; /* INCLUDE or OMIT, which is only for the records between them; or NULL */
    struct queue *headers;
    uint64_t held; /* headers and trailers */
};

struct restorer {
    struct serial serial;
    const struct keeper *keeper;
};

static void equip(struct serial *serial, struct wiring *wiring)
{
    struct keeper *keeper = (struct keeper *)serial;
    keeper->headers = ends_queue(wiring);
    delay_equip(&keeper->trailers, wiring);
}

static bool set_aside(struct serial *serial, struct record record)
{
    struct keeper *keeper = (struct keeper *)serial;
    struct diag *diag = serial_diag(serial);
    uint64_t passes = 1;
    const bool is_header = serial->taken <= keeper->header_count;
    if (is_header ? !queue_add(keeper->headers, record, diag)
                  : !delay_exchange(&keeper->trailers, &record, diag))
        return false;
    if (is_header || !record.data) {
        keeper->held++;
        serial->deleted++;
        return true;
    }
    if (keeper->filter)
        filter_narrow(keeper->filter, &record, 1, &passes, diag);
    return !diag_failed(diag) && serial_copy(serial, record, passes ? FATE_KEPT : FATE_DISCARDED);
}

static bool restore_headers(struct serial *serial, struct record record)
{
    const struct keeper *keeper = ((const struct restorer *)serial)->keeper;
    return (serial->taken > 1 || ends_release(serial, keeper->headers, FATE_KEPT)) &&
           serial_pass(serial, record, FATE_KEPT);
}

/* If there were no data records, the headers are still waiting too. */
static bool restore_trailers(struct serial *serial)
{
    const struct keeper *keeper = ((const struct restorer *)serial)->keeper;
    serial->inserted = keeper->held;
    return ends_release(serial, keeper->headers, FATE_KEPT) &&
           delay_release(serial, &keeper->trailers, FATE_KEPT);
}

static void check(struct parser *p, struct operation *operation)
{
    for (size_t slot = END_HEADERS; slot <= END_TRAILERS; slot++)
        if (operation->settings[slot].number > 1000000)
            parser_liberty(p, operation->settings[slot].place, ICE604A,
                           "more than 1000000 headers or trailers");
}

static bool need_sort(struct operation *operation, const struct deck *deck)
{
    return (deck->order.keys.count > 0 && !deck->order.merges &&
            !option_on(&deck->options[OPTION_COPY], false)) ||
           diag_at(&operation->planner.diag, operation->settings[TOOL_USING].place, ICE654A,
                   "SORT FUNCTION IS REQUIRED FOR DATASORT OPERATOR");
}

/* A format that holds both the records that INREC has made and the headers and trailers, which it has not
 * seen.  The shorter ones read as if padded with blanks. */
static struct record_format mixed_format(const struct task_plan *task)
{
    return (struct record_format){
        .lrecl = size_max(task->read.lrecl, task->made.lrecl),
        .variable = task->read.variable,
        .ragged = !task->read.variable,
        .open = task->read.open,
        .text = task->made.text,
    };
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules before = { .equip = equip, .take = set_aside },
                                     after = { .take = restore_headers, .finish = restore_trailers };
    const struct setting *settings = operation->settings;
    struct task_plan *task = &operation->planner.plan->task;
    struct keeper *keeper = NEW(operation->arena, struct keeper);
    const struct restorer restorer = { { .rules = &after }, keeper };
    const struct record_format mixed = mixed_format(task);
    *keeper = (struct keeper){ .serial = { .rules = &before },
                               .header_count = settings[END_HEADERS].number,
                               .trailers = { settings[END_TRAILERS].number },
                               .filter = task->filter };
    task->filter = NULL;
    operation->before_sort = &keeper->serial;
    operation->after_sort = arena_copy(operation->arena, &restorer, sizeof restorer);
    operation->made = task->inrec ? arena_copy(operation->arena, &mixed, sizeof mixed) : NULL;
    return true;
}

static const struct operand rows[] = { FROM_ROW, TO_ROW, USING_ROW };

const struct tool_operator datasort_operator = {
    "DATASORT",
    TOOL_OPERANDS("DATASORT", rows, &end_operands),
    .work = "Leave the header and trailer records where they are",
    .needs = "FROM TO USING HEADER/FIRST/TRAILER/LAST",
    .ordering = ORDER_STATED,
    .bans = BAN_OUTREC | BAN_STOPAFT,
    .check = check,
    .check_deck = need_sort,
    .prepare = prepare,
};

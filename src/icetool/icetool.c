/* icetool.c - runs TOOLIN's statements one after another, as the mode says.
 *
 * Operators that share a pass still have their outputs appear, and their messages printed, one at a time.  If
 * anything goes wrong in that pass, or an operator ends the run, what is left of it is dropped and those
 * statements are read again, so no outcome depends on the sharing. */
#include "config.h"

#include "icetool/icetool.h"

#include "base/signals.h"
#include "icetool/shared_scan.h"
#include "plan/sources.h"
#include "step/listing.h"

static const char *const mode_names[] = {
    [MODE_STOP] = "STOP",
    [MODE_CONTINUE] = "CONTINUE",
    [MODE_SCAN] = "SCAN",
};

struct tool {
    struct execution *execution;
    struct setup *setup;
    struct listing *toolmsg, *dfsmsg; /* which may be one */
    struct arena *report_arena;       /* for logs and results; NULL if no report needs them to last */
    struct toolin toolin;
    enum mode mode;
    unsigned calls;
    size_t alone_until; /* the card up to which no pass is shared */
    bool skipped;       /* some operator did not run */
};

/* Prints LOG to LISTING and empties it.  The execution's log keeps the errors, for a job to repeat, and with
 * a report every message. */
static void print(const struct tool *tool, struct listing *listing, struct log *log)
{
    struct log *kept = tool->execution->log;
    listing->log = log;
    listing_flush(listing);
    listing->log = kept;
    for (struct log_entry *entry = log->entries.items; entry < LIST_END(log->entries); entry++)
        if (tool->report_arena || entry->severity == SEVERITY_ERROR)
            log_append_entry(kept, log, entry);
    kept->printed = kept->entries.count;
    *log = (struct log){ log->arena };
}

static void set_mode(struct tool *tool, enum mode mode, struct log *log)
{
    tool->mode = mode;
    log_message(log, ICE630I, "MODE IN EFFECT:  %s", mode_names[mode]);
}

/* RESULT is NULL for an operation that did not run. */
static void add_operation(struct tool *tool, const struct operation *operation,
                          const struct step_result *result)
{
    struct execution *execution = tool->execution;
    struct operation_result *added = LIST_ADD(execution->log->arena, execution->operations);
    *added = (struct operation_result){
        operation->kind ? operation->kind->name : NULL,
        { operation->return_code, result ? result->counts : (struct counts){ 0 },
          !result || result->balanced },
        operation->statement.place.card->line,
        .skipped = !result,
    };
    if (result && tool->report_arena)
        added->result = *result;
    tool->skipped |= !result;
}

static void say_return_code(struct operation *operation)
{
    log_message(&operation->messages, ICE602I, "OPERATION RETURN CODE:  %02d", operation->return_code);
    log_message(&operation->messages, NO_MESSAGE, "%s", "");
}

static void conclude(struct tool *tool, struct operation *operation, const struct step_result *result)
{
    const int code = operation->return_code;
    add_operation(tool, operation, result);
    say_return_code(operation);
    if (code >= 8 && tool->mode == MODE_STOP)
        set_mode(tool, MODE_SCAN, &operation->messages);
    if (code > tool->execution->return_code)
        tool->execution->return_code = code;
    print(tool, tool->dfsmsg, &operation->sort_messages);
    print(tool, tool->toolmsg, &operation->messages);
}

/* Runs LEADER and any operations that share its pass.  The tool's place in TOOLIN moves past each one that is
 * finished, so the others are read again. */
static void run(struct tool *tool, struct member leader)
{
    struct shared_scan scan = { 1, { leader } };
    const bool flowed = shared_scan_run(&scan, tool->toolin.next >= tool->alone_until, tool->report_arena);
    if (!flowed && scan.count > 1) {
        tool->alone_until = scan.members[scan.count - 1].after.next;
    } else if (!flowed && step_retries(scan.steps[0])) {
        print(tool, tool->dfsmsg, &leader.operation->sort_messages);
    } else {
        for (size_t i = 0; i < scan.count && tool->mode != MODE_SCAN; i++) {
            struct operation *operation = scan.members[i].operation;
            print(tool, tool->toolmsg, &operation->echo);
            print(tool, tool->toolmsg, &operation->messages);
            operation_close(operation, scan.steps[i]);
            conclude(tool, operation, &operation->result);
            tool->calls = operation->number;
            tool->toolin = scan.members[i].after;
        }
    }
    shared_scan_close(&scan);
}

/* Lists a statement that does not run: one that is wrong, a MODE, or one that is only scanned. */
static void pass_over(struct tool *tool, struct operation *operation)
{
    print(tool, tool->toolmsg, &operation->echo);
    if (operation->return_code > 0) {
        conclude(tool, operation, NULL);
        return;
    }
    if (operation->kind == &mode_operator) {
        set_mode(tool, (enum mode)operation->settings[TOOL_CRITERION].number, &operation->messages);
        say_return_code(operation);
    } else {
        log_message(&operation->messages, ICE612I, "NO ERRORS FOUND IN STATEMENT");
        add_operation(tool, operation, NULL);
    }
    print(tool, tool->toolmsg, &operation->messages);
}

static void do_statement(struct tool *tool)
{
    struct toolin after = tool->toolin;
    struct operation *operation = operation_read(&after, tool->setup, tool->report_arena);
    const bool runs =
        operation->return_code == 0 && operation->kind != &mode_operator && tool->mode != MODE_SCAN;
    operation->number = tool->calls + (runs && operation_calls_sort(operation));
    if (runs && operation_plan(operation, tool->setup)) {
        run(tool, (struct member){ operation, after });
    } else {
        pass_over(tool, operation);
        tool->calls = operation->number;
        tool->toolin = after;
    }
    arena_destroy(operation->arena);
}

static bool do_statements(struct tool *tool)
{
    struct log *log = tool->execution->log;
    struct source *cards = NEW(tool->setup->arena, struct source);
    struct diag diag = { NO_MESSAGE };
    listing_write_symbols(tool->setup, log);
    if (!setup_read_statements(tool->setup, "TOOLIN", cards, &diag))
        return log_diag(log, &diag);
    if (log->errors > 0)
        return false;
    log_message(log, ICE632I, "SOURCE FOR ICETOOL STATEMENTS:  TOOLIN");
    set_mode(tool, MODE_STOP, log);
    tool->toolin.source = cards;
    if (!toolin_has_more(&tool->toolin))
        log_message(log, SST126W, "TOOLIN holds no operator, so nothing is done");
    listing_flush(tool->toolmsg);
    while (signals_check(&diag) && toolin_has_more(&tool->toolin))
        do_statement(tool);
    if (diag_failed(&diag))
        return log_diag(log, &diag);
    if (!tool->skipped)
        dds_warn_unused(tool->setup->dds, log);
    return true;
}

/* Syncsort's jobs have SSMSG for DFSMSG. */
static bool open_listings(struct tool *tool)
{
    const struct execution *execution = tool->execution;
    const struct dds *dds = execution->dds;
    if (!listing_open(tool->toolmsg, execution->arena, dds, "TOOLMSG") ||
        !listing_open(tool->dfsmsg, execution->arena, dds, dds_find(dds, "DFSMSG") ? "DFSMSG" : "SSMSG"))
        return false;
    if (tool->toolmsg->output && tool->dfsmsg->output &&
        output_collides(tool->toolmsg->output, tool->dfsmsg->output))
        tool->dfsmsg = tool->toolmsg;
    return true;
}

void icetool_main(struct execution *execution)
{
    struct log *log = execution->log;
    struct listing toolmsg = listing_make(log, execution->options), dfsmsg = toolmsg;
    struct tool tool = { .execution = execution,
                         .setup = NULL,
                         .toolmsg = &toolmsg,
                         .dfsmsg = &dfsmsg,
                         .report_arena = execution->options->hashes ? log->arena : NULL };
    log_message(log, ICE600I, "DFSORT ICETOOL UTILITY RUN STARTED");
    if (open_listings(&tool))
        tool.setup = setup_open(execution->arena, execution->options, execution->dds, log);
    if (!tool.setup || !do_statements(&tool))
        execution->return_code = 16;
    execution->unfinished = tool.skipped && execution->return_code >= 8;
    log_message(log, ICE601I, "DFSORT ICETOOL UTILITY RUN ENDED - RETURN CODE:  %02d",
                execution->return_code);
    if (!listing_close(&toolmsg))
        execution->return_code = 16;
    if (tool.dfsmsg == &dfsmsg && !listing_close(&dfsmsg))
        execution->return_code = 16;
}

/* command.c - around a program: defaults before it, the progress bar beside it, and the report after it. */
#include "config.h"

#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/signals.h"
#include "cli/machine.h"
#include "cli/monitor.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "os/file.h"
#include "os/path.h"
#include "step/listing.h"

static struct moment moment_now(void)
{
    struct timespec now;
    struct moment moment;
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &moment.local);
    gmtime_r(&now.tv_sec, &moment.utc);
    moment.microseconds = (int32_t)(now.tv_nsec / 1000);
    return moment;
}

struct console command_console(void)
{
    return (struct console){ .fd = STDERR_FILENO,
                             .watched = isatty(STDERR_FILENO),
                             .coloured = terminal_takes_colour(STDERR_FILENO),
                             .typing = isatty(STDIN_FILENO) };
}

static size_t free_memory_now(void)
{
    return machine_memory().free;
}

struct arguments *command_arguments(struct arena *arena)
{
    const struct machine_threads threads = machine_threads();
    const struct machine_memory memory = machine_memory();
    const char *temporary = getenv("TMPDIR");
    struct arguments *arguments = NEW(arena, struct arguments);
    /* A step takes half of the free memory, since the other half caches the files that it reads and
     * writes. */
    *arguments = (struct arguments){ arena,
                                     { .now = moment_now(),
                                       .console = command_console(),
                                       .free_memory = memory.free / 2,
                                       .most_memory = memory.most,
                                       .free_memory_now = free_memory_now,
                                       .threads = threads.count,
                                       .locking.inherited = getenv(LOCKS_VARIABLE),
                                       .default_work_dir = temporary && *temporary ? temporary : "/var/tmp" },
                                     { arena },
                                     .granted_threads = threads,
                                     .threads_reason = threads.reason };
    return arguments;
}

struct arguments *command_read(struct arena *arena, char *const *argv, const char *usage,
                               const struct option_row *const *tables, void *request)
{
    struct arguments *arguments = command_arguments(arena);
    arguments->request = request;
    arguments_read(arguments, tables, request, argv);
    if (arguments->help) {
        fputs(usage, stdout);
        /* The options of steps would bury those that are a command's own. */
        const bool refers = tables[0] == step_options && tables[1];
        arguments_print_help(tables + refers);
        if (refers)
            puts("\nIt also takes the options of \"sortstep help sort\".");
    } else if (arguments->version) {
        puts(PACKAGE_STRING);
    }
    return arguments->help || arguments->version ? NULL : arguments;
}

static int fail(struct log *log, const struct diag *diag)
{
    log_diag(log, diag);
    listing_print(command_console(), log, SEVERITY_ERROR);
    return 16;
}

int command_fail(struct arena *arena, const struct diag *diag)
{
    return fail(&(struct log){ arena }, diag);
}

static void execute_watched(struct arguments *arguments, program_main *program, struct execution *execution)
{
    if (arguments->progress == PROGRESS_AUTO &&
        (arguments->options.quiet || !arguments->options.console.watched))
        arguments->progress = PROGRESS_NEVER;
    arguments->options.progress = monitor_start(arguments->arena, arguments->progress);
    signals_catch();
    execute(program, execution);
}

/* Where the report goes.  Both are opened before the step, which is not to run if they cannot be. */
struct reporting {
    struct output *file; /* or NULL */
    int history;         /* or -1 */
};

static bool open_reporting(struct reporting *reporting, const struct arguments *arguments, struct diag *diag)
{
    struct arena *arena = arguments->arena;
    const struct dd *file = arena_copy(arena, &(struct dd){ "--report", arguments->report }, sizeof *file);
    const struct dd history = { "--history", arguments->history };
    reporting->history = -1;
    file_close_with(arena, &reporting->history);
    if (file->path && !(dds_check_apart(&arguments->dds, file, diag) &&
                        (reporting->file = output_open(arena, file, !arguments->options.no_sync, diag))))
        return false;
    if (!history.path)
        return true;
    if (reporting->file && !output_is_direct(reporting->file) && path_is_same(file->path, history.path))
        return diag_fail(diag, SST001A, "--report would replace %s, which is the history", file->path);
    if (!dds_check_apart(&arguments->dds, &history, diag))
        return false;
    const int error = file_open_journal(history.path, &reporting->history);
    return !error || diag_fail(diag, SST003A, "--history: cannot open %s: %s", history.path, strerror(error));
}

/* The step's work is done by now, so a line that is lost from its history is no reason to run it again. */
static bool deliver(const struct reporting *reporting, json_t *report, struct log *log, struct diag *diag)
{
    json_held(log->arena, report);
    const char *line = json_finish(log->arena, json_incref(report), JSON_COMPACT);
    const char *text = json_finish(log->arena, json_incref(report), JSON_INDENT(2));
    const int error = reporting->history < 0 ? 0 : file_add_line(reporting->history, line);
    if (error) {
        log_message(log, SST454W, "--history: cannot add this run: %s", strerror(error));
        listing_print(command_console(), log, SEVERITY_WARNING);
    }
    return !reporting->file ||
           (output_write(reporting->file, text, strlen(text), diag) && output_commit(reporting->file, diag));
}

struct reported_run {
    struct arguments *arguments;
    const char *name;
    program_main *program;
    struct execution *execution;
};

static void run_and_report(void *context)
{
    const struct reported_run *run = context;
    struct arguments *arguments = run->arguments;
    struct execution *execution = run->execution;
    struct arena *arena = arguments->arena;
    const struct report_start start = report_start_now();
    struct diag diag;
    struct reporting *reporting = NEW(arena, struct reporting);
    const bool opened = open_reporting(reporting, arguments, &diag);
    const bool reports = reporting->file || reporting->history >= 0;
    arguments->options.hashes = reports;
    if (diag_failed(&arguments->diag) || !opened)
        execution->return_code =
            fail(execution->log, diag_failed(&arguments->diag) ? &arguments->diag : &diag);
    else
        execute_watched(arguments, run->program, execution);
    if (reports &&
        !deliver(reporting, report_make(arguments, run->name, execution, start), execution->log, &diag))
        execution_fail(execution, &diag);
}

int command_execute(struct arguments *arguments, const char *name, program_main *program)
{
    struct arena *arena = arguments->arena;
    struct log log = { arena };
    struct execution execution = { .arena = arena,
                                   .options = &arguments->options,
                                   .dds = &arguments->dds,
                                   .log = &log,
                                   .request = arguments->request };
    if (arena_try(arena, run_and_report,
                  &(struct reported_run){
                      .arguments = arguments, .name = name, .program = program, .execution = &execution }))
        return execution.return_code;
    if (!execution.settled)
        arena_exhausted(arena);
    fputs("SST111W 0 the step's outputs are complete, but the system refused memory for its listing or "
          "report\n",
          stderr);
    return execution.return_code;
}

int command_run_program(struct arena *arena, char *const *argv, const char *name, const char *usage,
                        program_main *program)
{
    struct arguments *arguments = command_read(arena, argv, usage, TABLES(step_options), NULL);
    if (!arguments)
        return 0;
    arguments_refuse_words(arguments, 0);
    return command_execute(arguments, name, program);
}

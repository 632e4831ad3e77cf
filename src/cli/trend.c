/* trend.c - sortstep trend.  A step is judged against its own past: the runs that succeeded in the 90 days
 * before its last one.  The last is left out of that mean, or it would hide its own delay among few runs. */
#include "config.h"

#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "base/visible.h"
#include "cli/report.h"
#include "os/file.h"
#include "step/listing.h"

#define MAX_HISTORY_SIZE (1024 * MIB)
#define WINDOW_SECONDS ((time_t)90 * 24 * 60 * 60)
#define SLOW_RATIO 1.2
#define SHOWN_RUNS 30
#define HIGHEST_SUCCESS 4

static const char usage[] =
    "Usage: sortstep trend HISTORY.jsonl...\n"
    "Shows the recent times of each step in files that --history wrote.\n"
    "The exit status is 4 if a step's last run took more than 120% of its mean over\n"
    "the 90 days before, 16 if there is nothing to show, or else 0.  See sortstep(1).\n"
    "\n"
    "Options:\n";

struct run {
    const char *step;
    time_t started;
    size_t order; /* in the files */
    double seconds;
    bool succeeded;
};

struct history {
    struct log log;
    LIST(struct run) runs;
};

static bool read_run(struct history *history, const char *line, size_t length)
{
    struct arena *arena = history->log.arena;
    json_t *json = json_loadb(line, length, 0, NULL);
    const char *name = json_string_value(json_object_get(json, "name")), *started;
    const char *program = json_string_value(json_object_get(json, "program"));
    struct run run = { .order = history->runs.count };
    struct tm time = { 0 };
    int schema, code;
    const bool valid = json_unpack(json, "{si si ss sF}", "schema", &schema, "return_code", &code, "started",
                                   &started, "elapsed_seconds", &run.seconds) == 0 &&
                       schema == REPORT_SCHEMA && run.seconds >= 0 && strptime(started, "%FT%T", &time);
    if (valid) {
        run.step = visible(arena, name ? arena_format(arena, "%s", name)
                                       : arena_format(arena, "(%s)", program ? program : "sort"));
        run.started = timegm(&time);
        run.succeeded = code <= HIGHEST_SUCCESS;
        *LIST_ADD(arena, history->runs) = run;
    }
    json_decref(json);
    return valid;
}

static bool read_history(struct history *history, const char *path, struct diag *diag)
{
    struct arena *scope = arena_child(history->log.arena);
    struct span text;
    if (!file_check(file_read_whole(scope, path, MAX_HISTORY_SIZE, &text), "read", path, diag))
        return false;
    const char *line = (const char *)text.data, *const end = line + text.length;
    size_t skipped = 0, first_skipped = 0;
    if (text_starts(line, UTF8_BYTE_ORDER_MARK))
        line += strlen(UTF8_BYTE_ORDER_MARK);
    for (size_t number = 1; line < end; number++) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const size_t length = (size_t)((newline ? newline : end) - line);
        if (strspn(line, " \t\r") < length && !read_run(history, line, length) && skipped++ == 0)
            first_skipped = number;
        line += length + 1;
    }
    if (skipped > 0)
        log_message(&history->log, SST455W,
                    "%s: lines that are not reports of schema %d are left out: %zu, from line %zu", path,
                    REPORT_SCHEMA, skipped, first_skipped);
    arena_destroy(scope);
    return true;
}

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    const int steps = strcmp(a->step, b->step);
    return steps                      ? steps
           : a->started != b->started ? (a->started < b->started ? -1 : 1)
           : a->order < b->order      ? -1
                                      : 1;
}

/* The bars are scaled from zero, so that a steady step looks steady.  A run that failed is an x. */
static void print_sparkline(const struct run *first, const struct run *end)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    const size_t top = COUNT_OF(bars) - 1;
    double most = 0;
    for (const struct run *run = first; run < end; run++)
        most = run->succeeded && run->seconds > most ? run->seconds : most;
    for (const struct run *run = first; run < end; run++)
        fputs(!run->succeeded ? "x" : bars[most > 0 ? (size_t)(run->seconds / most * (double)top + 0.5) : 0],
              stdout);
}

/* The runs of one step.  Returns whether it has become slow. */
static bool print_step(const struct run *first, const struct run *end, size_t width)
{
    const struct run *last = end - 1;
    double total = 0, count = 0;
    for (const struct run *run = first; run < last; run++) {
        const bool counts = run->succeeded && last->started - run->started <= WINDOW_SECONDS;
        total += counts ? run->seconds : 0;
        count += counts;
    }
    const bool slow = total > 0 && last->seconds > SLOW_RATIO * total / count;
    printf("%s%*s %6zu %9.2f ", last->step, (int)(width - utf8_length(last->step)), "", (size_t)(end - first),
           last->seconds);
    if (total > 0)
        printf("%9.2f %6.0f%%  ", total / count, 100 * last->seconds * count / total);
    else
        printf("%9s %7s  ", "-", "-");
    print_sparkline(end - size_min((size_t)(end - first), SHOWN_RUNS), end);
    puts(slow ? "  SLOW" : "");
    return slow;
}

static bool print_steps(const struct run *runs, size_t count)
{
    size_t width = strlen("STEP");
    bool slow = false;
    for (size_t i = 0; i < count; i++)
        width = size_max(width, utf8_length(runs[i].step));
    printf("%-*s   RUNS      LAST      MEAN   RATIO  RECENT\n", (int)width, "STEP");
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end == count || strcmp(runs[end].step, runs[first].step) != 0) {
            slow |= print_step(runs + first, runs + end, width);
            first = end;
        }
    }
    return slow;
}

int trend_command(struct arena *arena, char *const *argv)
{
    struct arguments *arguments = command_read(arena, argv, usage, TABLES(help_options), NULL);
    if (!arguments)
        return 0;
    struct history history = { { arena } };
    struct diag *diag = &arguments->diag;
    bool read = arguments_refuse_words(arguments, arguments->words.count);
    for (size_t i = 0; read && i < arguments->words.count; i++)
        read = read_history(&history, arguments->words.items[i], diag);
    listing_print(command_console(), &history.log, SEVERITY_WARNING);
    if (read && history.runs.count == 0) {
        diag_fail(diag, SST408A, "there are no runs to show");
        read = diag_advise(diag, "Give your steps --history FILE --name STEP, and then name that FILE here.");
    }
    if (!read)
        return command_fail(arena, diag);
    qsort(history.runs.items, history.runs.count, sizeof *history.runs.items, compare_runs);
    return print_steps(history.runs.items, history.runs.count) ? 4 : 0;
}

/* show.c - sortstep show: a copy whose records end at the screen. */
#include "config.h"

#include "cli/command.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "access/decoder.h"
#include "cli/terminal.h"
#include "os/path.h"
#include "plan/planner.h"
#include "plan/sources.h"
#include "show/pager.h"
#include "step/step.h"

#define USUAL_COUNT 20
#define USUAL_WIDTH 80

static const char usage[] = "Usage: sortstep show PATH[,PARAMETER]... [--layout FILE.cpy] [OPTION]...\n"
                            "Prints records for a person: by the fields of their copybook, or else under a\n"
                            "ruler.  -e 'INCLUDE COND=(...)' selects them.  See sortstep-convert(1).\n";

struct show_request {
    size_t first, count; /* a COUNT of 0 is all */
    bool hex;
};

static bool take_count_or_all(struct arguments *arguments, const char *text, void *member)
{
    *(size_t *)member = 0;
    return strcasecmp(text, "all") == 0 || take_count(arguments, text, member);
}

#define REQUEST(member) offsetof(struct show_request, member)

static const struct option_row show_options[] = {
    { "first", 0, "N", take_count, REQUEST(first), "start at that record", "Options:" },
    { "count", 0, "N", take_count_or_all, REQUEST(count), "show that many, or all; by default 20" },
    { "hex", 0, NULL, take_flag, REQUEST(hex), "show every byte in hex too" },
    { NULL },
};

struct showing {
    const struct show_request *request;
    struct pager pager;
    uint64_t total; /* the records of the file, or 0 if that is not known */
};

static size_t screen_width(void)
{
    const char *stated = getenv("COLUMNS");
    const size_t width = stated ? strtoul(stated, NULL, 10) : terminal_columns(STDOUT_FILENO);
    return width > 0 && width <= UINT16_MAX ? width : USUAL_WIDTH;
}

static bool check_statements(UNUSED void *context, struct planner *planner)
{
    const struct deck *deck = &planner->plan->task.deck;
    for (enum statement_kind kind = 0; kind < STATEMENT_KINDS; kind++)
        if (deck->statements[kind] && kind != STATEMENT_INCLUDE)
            return diag_fail(&planner->diag, SST001A, "show takes no statement but INCLUDE or OMIT");
    return true;
}

/* Fixed records are found by their place in the file, and others are skipped one by one. */
static void start_at_first(struct showing *showing, struct task_plan *task)
{
    struct dataset *input = task->inputs.items;
    const struct path_status file = path_status(input->dd->path);
    const uint64_t before = showing->request->first - 1, lrecl = input->format.lrecl;
    const bool can_seek = dd_names_file(input->dd) && file.is_regular && input->filedata == FILEDATA_BINARY &&
                          !input->format.variable && !decoder_is_needed(input) && file.size % lrecl == 0;
    showing->total = can_seek ? file.size / lrecl : 0;
    if (!can_seek) {
        task->skiprec = before;
    } else if (before > 0) {
        showing->pager.passed = size_min(before, showing->total);
        input->stretch = (struct stretch){ showing->pager.passed * lrecl, file.size };
    }
}

static bool add_pager(void *context, struct planner *planner)
{
    struct showing *showing = context;
    struct pager *pager = &showing->pager;
    const struct setup *setup = planner->setup;
    const struct scope scope = planner_scope(planner, &planner->plan->task, "--when");
    const struct layout_request layout = { .copybook = &setup->copybook,
                                           .whens = setup->whens,
                                           .lenient = true };
    start_at_first(showing, &planner->plan->task);
    if (setup->options->layout && !(pager->layout = layout_compile(&layout, &scope)))
        return false;
    pager->screen =
        (struct show_screen){ screen_width(), terminal_takes_colour(STDOUT_FILENO), showing->request->hex };
    pager->charset = &setup->charset;
    pager->format = scope.format;
    *LIST_ADD(planner->arena, planner->request->after_sort) = pager_plan(pager, planner->arena);
    return true;
}

static void print_notes(const struct showing *showing, const struct setup *setup)
{
    const struct pager *pager = &showing->pager;
    const struct layout_choice *guess = pager->layout ? pager->layout->guess : NULL;
    const char *of_total =
        showing->total ? arena_format(setup->arena, " of %s", grouped(showing->total).text) : "";
    struct texts notes = { NULL, 0 };
    struct arena *arena = setup->arena;
    if (pager->shown == 0)
        TEXTS_ADD(arena, notes, "There is no record to show%s%s.", *of_total ? ", out" : "", of_total);
    if (pager->bad_fields > 0)
        TEXTS_ADD(arena, notes, "%s field%s not valid, and marked with !.", grouped(pager->bad_fields).text,
                  pager->bad_fields == 1 ? " is" : "s are");
    if (guess && pager->shown > 0)
        TEXTS_ADD(arena, notes,
                  "%s and %s describe the same bytes.\nThe first is shown; --when NAME=COND chooses.",
                  item_label(guess->first), item_label(guess->second));
    if (!setup->charset_name && pager->ebcdic_bytes > 2 * pager->ascii_bytes + pager->shown)
        *LIST_ADD(arena, notes) =
            "This looks like EBCDIC: add ,CHARSET=IBM-037 or your own page to the path.";
    if (pager->shown > 0 && pager->shown == showing->request->count && pager->last_number != showing->total)
        TEXTS_ADD(arena, notes, "That was record %s%s; --first %" PRIu64 " goes on.",
                  grouped(pager->last_number).text, of_total, pager->last_number + 1);
    for (size_t i = 0; i < notes.count && !setup->options->quiet; i++)
        fprintf(stderr, "%s%s\n", i == 0 && pager->shown > 0 ? "\n" : "", notes.items[i]);
}

static void show_main(struct execution *execution)
{
    struct arena *arena = execution->arena;
    struct log *log = execution->log;
    struct listing listing = { log, SEVERITY_WARNING, execution->options->console };
    struct planner planner = { setup_open(arena, execution->options, execution->dds, log), arena, log };
    struct showing *showing = NEW(arena, struct showing);
    struct source *cards = NEW(arena, struct source);
    showing->request = execution->request;
    const struct step_request request = { .cards = cards,
                                          .implied = { .order = NEW(arena, struct order),
                                                       .stopaft = showing->request->count },
                                          .inputs = { (const char *[]){ "SORTIN" }, 1 },
                                          .from_program = true,
                                          .check = check_statements,
                                          .prepare = add_pager,
                                          .context = showing };
    const bool planned =
        planner.setup && (execution->options->cards.count == 0 ||
                                  setup_read_statements(planner.setup, "SYSIN", cards, &planner.diag)
                              ? plan_request(&planner, &request)
                              : planner_note(&planner));
    execution->return_code = planned ? step_run(arena, planner.plan, log, &listing).return_code : 16;
    listing_flush(&listing);
    if (execution->return_code < 16)
        print_notes(showing, planner.setup);
}

int show_command(struct arena *arena, char *const *argv)
{
    struct show_request request = { .first = 1, .count = USUAL_COUNT };
    struct arguments *arguments =
        command_read(arena, argv, usage, TABLES(step_options, show_options), &request);
    if (!arguments)
        return 0;
    if (arguments_refuse_words(arguments, 1) && arguments->words.count == 1)
        dds_bind(&arguments->dds, arena_format(arena, "SORTIN=%s", arguments->words.items[0]),
                 arguments_complaint(arguments));
    const struct dd *input = dds_find(&arguments->dds, "SORTIN");
    if (!input || input->next)
        diag_fail(arguments_complaint(arguments), SST001A, "show needs a PATH, and only one");
    setlocale(LC_CTYPE, "C.UTF-8"); /* for wcwidth */
    arguments->options.threads = 1;
    arguments->options.header = 0;
    arguments->progress = PROGRESS_NEVER;
    return command_execute(arguments, "show", show_main);
}

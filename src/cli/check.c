/* check.c - sortstep check. */
#include "config.h"

#include "cli/command.h"
#include "cli/jcl.h"
#include "cli/review.h"
#include "cli/takefile.h"
#include "icetool/icetool.h"

static const char usage[] =
    "Usage: sortstep check [--icetool] [--json] [OPTION]... [DD]...\n"
    "       sortstep check [--json] [OPTION]... JOB.jcl...\n"
    "       sortstep check [--json] mfsort|gcsort ARGUMENT...\n"
    "Finds a step's errors without its data, warns of what the move from z/OS\n"
    "changes, and prints the plan in plain words.  Give it the step's own arguments.\n"
    "\n"
    "  sortstep check < step.cards\n"
    "  sortstep check SORTIN=in.dat,RECFM=FB,LRECL=80 < step.cards\n"
    "\n"
    "With jobs, or directories of them, it checks every step, and then sums up.\n"
    "DDs are optional: what depends on one that is missing is skipped.\n"
    "The exit status is 0, 4 with warnings, or 16 with errors.  See sortstep(1).\n";

struct check_request {
    struct job_request jobs; /* first, as the structure of site_options */
    bool json, icetool;
};

static const struct option_row check_options[] = {
    { "json", 0, NULL, take_flag, offsetof(struct check_request, json), "print all of it as JSON",
      "Checking:" },
    { "icetool", 0, NULL, take_flag, offsetof(struct check_request, icetool),
      "the step is ICETOOL's, with TOOLIN for SYSIN" },
    { NULL },
};

/* A wrong command line is a finding like any other, so that --json reports it. */
static struct review review_error(struct arena *arena, const struct diag *diag)
{
    struct log log = { arena };
    log_diag(&log, diag);
    return check_conclude(NULL, &log);
}

static struct review review_step(struct arguments *arguments, bool is_icetool)
{
    if (!arguments_refuse_words(arguments, 0))
        return review_error(arguments->arena, &arguments->diag);
    return (is_icetool ? check_icetool : check_sort)(arguments->arena, &arguments->options, &arguments->dds,
                                                     true);
}

static int conclude(struct arena *arena, struct review review, bool json)
{
    if (json)
        review_print_document(arena, review_json(arena, &review));
    else
        review_print(arena, &review);
    return (int)review.code;
}

/* ARGV starts with mfsort or gcsort.  Under --json the plan shows the DDs, and nothing else may be printed.
 */
static int check_takefile(struct arena *arena, char *const *argv, bool json)
{
    struct texts plain = { NULL };
    struct diag diag = { NO_MESSAGE };
    if (!takefile_translate(arena, argv[0], argv + 1, &plain, &diag))
        return conclude(arena, review_error(arena, &diag), json);
    if (json)
        *LIST_ADD(arena, plain) = "--json";
    else
        takefile_print_command(arena, plain);
    return check_command(arena, takefile_argv(arena, plain));
}

int check_command(struct arena *arena, char *const *argv)
{
    const bool json = argv[1] && strcmp(argv[1], "--json") == 0;
    if (argv[1 + json] && takefile_is_command(argv[1 + json]))
        return check_takefile(arena, argv + 1 + json, json);
    struct check_request request = { .json = false };
    struct arguments *arguments =
        command_read(arena, argv, usage, TABLES(step_options, check_options, site_options), &request);
    if (!arguments)
        return 0;
    if (arguments->words.count > 0)
        return jcl_settle_request(arguments, &request.jobs)
                   ? (int)library_check(arguments, &request.jobs, request.json)
                   : command_fail(arena, &arguments->diag);
    return conclude(arena, review_step(arguments, request.icetool), request.json);
}

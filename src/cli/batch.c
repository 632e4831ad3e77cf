/* batch.c - sortstep batch. */
#include "config.h"

#include "cli/command.h"

#include <fnmatch.h>

#include "base/typo.h"
#include "batch/batch.h"
#include "os/path.h"

static const char usage[] =
    "Usage: sortstep batch plan DIR --parts N --key p,m,f... [OPTION]... DD...\n"
    "       sortstep batch split DIR [--slice I]\n"
    "       sortstep batch run DIR [--part J] [-- COMMAND [ARGUMENT]...]\n"
    "       sortstep batch status DIR [--json]\n"
    "       sortstep batch reconcile DIR [SORTOUT=PATH]\n"
    "       sortstep batch submit DIR [--slurm] [SORTOUT=PATH] [-- COMMAND...]\n"
    "Cuts one step into parts by key, runs them on one machine or many, and proves\n"
    "that nothing was lost.  submit does all that remains after plan.\n"
    "\n"
    "  sortstep batch plan eod --parts 8 --key 1,10,CH SORTIN=in.txt < step.cards\n"
    "  sortstep batch submit eod SORTOUT=out.txt\n"
    "\n"
    "reconcile and submit exit with 0, 4 with warnings, or 8.  See sortstep-batch(1).\n";

static bool take_slurm(struct arguments *arguments, const char *text, void *member)
{
    struct batch_request *request = member;
    request->slurm = true;
    return !text || arguments_split(arguments->arena, text, &request->sbatch_options);
}

static bool take_units(struct arguments *arguments, const char *text, void *member)
{
    return take_count(arguments, text, member) && *(size_t *)member <= MAX_UNITS;
}

#define REQUEST(member) offsetof(struct batch_request, member)

/* clang-format off */
static const struct option_row plan_options[] = {
    { "parts", 0, "N", take_units, REQUEST(parts), "how many parts, from 1 to 1000", "plan:" },
    { "key", 0, "p,m,f", take_text, REQUEST(key), "the input fields that decide a record's part" },
    { "by", 0, "HOW", take_text, REQUEST(by), "count (the default), cost:p,m,f or hash" },
    { "slices", 0, "M", take_units, REQUEST(slices), "how many tasks share the split, from 1 to 1000" },
    { NULL },
};
static const struct option_row split_options[] = {
    { "slice", 0, "I", take_count, REQUEST(number), "that slice only, from 1", "split:" },
    { NULL },
};
static const struct option_row run_options[] = {
    { "part", 0, "J", take_count, REQUEST(number), "that part only, from 1", "run:" },
    { NULL },
};
static const struct option_row status_options[] = {
    { "json", 0, NULL, take_flag, REQUEST(json), "print it as JSON", "status:" },
    { NULL },
};
static const struct option_row submit_options[] = {
    { "slurm", 0, "[=OPTIONS]", take_slurm, 0, "as Slurm job arrays, with those options for sbatch", "submit:" },
    { NULL },
};
/* clang-format on */

static const struct verb {
    const char *name;
    batch_action *action;
    const struct option_row *options;
    bool takes_command;
} verbs[] = {
    { "plan", batch_plan, plan_options },    { "split", batch_split, split_options },
    { "run", batch_run, run_options, true }, { "status", batch_status, status_options },
    { "reconcile", batch_reconcile, NULL },  { "submit", batch_submit, submit_options, true },
};

/* Reconcile gets every WORD.  A unit gets only those about resources: outputs, locks and reports belong to
 * the batch as a whole. */
static void pass_on(struct arena *arena, struct batch_request *request, const char *name, const char *word)
{
    *LIST_ADD(arena, request->closing_words) = word;
    if (fnmatch("@(memory|threads|max-load|work-dir|compress|no-sync|quiet|*WK[0-9A-Z][0-9A-Z])", name,
                FNM_EXTMATCH) == 0)
        *LIST_ADD(arena, request->unit_words) = word;
}

static void pass_words_on(const struct arguments *arguments, struct batch_request *request)
{
    struct arena *arena = arguments->arena;
    for (size_t i = 0; i < arguments->given.count; i++) {
        const struct given_option option = arguments->given.items[i];
        if (option.of_steps)
            pass_on(arena, request, option.row->name, given_option_word(arena, option));
    }
    for (size_t i = 0; i < arguments->dds.all.count; i++) {
        const struct dd *dd = arguments->dds.all.items[i];
        if (!dd->from_environment && strcmp(dd->name, "SYSOUT") != 0)
            pass_on(arena, request, dd->name,
                    arena_format(arena, *dd->parameters ? "%s=%s,%s" : "%s=%s", dd->name, dd->path,
                                 dd->parameters));
    }
    if (path_canonical(arena, "/proc/self/exe", &request->program))
        request->program = "sortstep";
}

static bool check_request(const struct arguments *arguments, const struct verb *verb,
                          const struct batch_request *request, struct diag *diag)
{
    const struct options *options = &arguments->options;
    if (!request->directory || !*request->directory)
        return diag_fail(diag, SST001A, "batch %s needs the batch's directory", verb->name);
    if (options->checkpoint)
        return diag_fail(diag, SST002A,
                         "--checkpoint is not supported in a batch, which starts again by parts");
    if (verb->action == batch_plan)
        return (request->parts && request->key) ||
               diag_fail(diag, SST001A, "batch plan needs --parts and --key");
    if (options->cards.count == 0 && options->totals.count == 0 && !options->header && !options->parm)
        return true;
    return diag_fail(diag, SST001A,
                     "-e, --parm, --header and --total belong to batch plan, which records them");
}

/* With no verb there is only help to give. */
static int explain(struct arena *arena, char *const *argv)
{
    struct arguments *arguments = command_read(
        arena, argv, usage,
        TABLES(step_options, plan_options, split_options, run_options, status_options, submit_options),
        NEW(arena, struct batch_request));
    if (!arguments)
        return 0;
    diag_fail(&arguments->diag, SST001A,
              "batch needs plan, split, run, status, reconcile or submit after it");
    diag_advise(&arguments->diag, "sortstep batch --help tells more.");
    struct typo typo = { argv[1], argv[1] ? strlen(argv[1]) : 0 };
    for (size_t i = 0; argv[1] && i < COUNT_OF(verbs); i++)
        typo_offer(&typo, verbs[i].name);
    typo_advise(&typo, &arguments->diag);
    return command_fail(arena, &arguments->diag);
}

int batch_command(struct arena *arena, char *const *argv)
{
    const struct verb *verb = NULL;
    for (size_t i = 0; argv[1] && i < COUNT_OF(verbs); i++)
        verb = strcmp(argv[1], verbs[i].name) == 0 ? &verbs[i] : verb;
    if (!verb)
        return explain(arena, argv);

    struct batch_request request = { verb->action };
    struct arguments *arguments =
        command_read(arena, argv + 1, usage, TABLES(step_options, verb->options), &request);
    if (!arguments)
        return 0;
    if (verb->takes_command) {
        request.command = arguments->trailing;
        arguments->trailing.count = 0;
    }
    request.directory = arguments->words.count > 0 ? arguments->words.items[0] : NULL;
    if (arguments_refuse_words(arguments, 1) && check_request(arguments, verb, &request, &arguments->diag))
        pass_words_on(arguments, &request);
    if (request.slurm) { /* these are for the job that reconciles */
        arguments->report = arguments->history = NULL;
        arguments->options.locking.held = true;
    }
    return command_execute(arguments, "batch", batch_main);
}

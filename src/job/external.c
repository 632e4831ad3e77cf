/* external.c - a program from --programs, which finds its files as GnuCOBOL does: in DD_name. */
#include "config.h"

#include <errno.h>

#include "base/signals.h"
#include "base/text.h"
#include "dataset/dd.h"
#include "host/host.h"
#include "job/carriage.h"
#include "job/death.h"
#include "job/staging.h"
#include "os/directory.h"
#include "os/process.h"

struct launch {
    struct runner *runner;
    struct texts environment;
    struct stagings stagings;
    struct process process;
    const char *module; /* its path, unless the program is an executable */
};

/* A file with the records of DD as lines.  If the copy refuses them, they stay as they are. */
static const char *as_lines(struct runner *runner, const struct dd *dd, const char *encoding)
{
    const struct dd text = {
        .name = dd->name, .path = runner_scratch(runner), .filedata = FILEDATA_TEXT, .encoding = encoding
    };
    const bool has_records = (dd->lrecl || *dd->recfm.text) && dd->filedata != FILEDATA_TEXT;
    return has_records && path_status(dd->path).size > 0 && runner_copy(runner, dd, &text) ? text.path : NULL;
}

/* ACCEPT reads a record of SYSIN on z/OS, and a line of standard input in GnuCOBOL.  EBCDIC has no lines that
 * it could read, so that is converted. */
static const char *standard_input(struct runner *runner, const struct allotment *first, const char *path)
{
    const struct dd *dd = &first->dd;
    if (first->coded->kind == JOB_DD_INSTREAM && !dd->next && !runner->charset)
        return runner_write_lines(runner, &first->coded->data);
    struct charset charset;
    const bool ebcdic =
        runner->charset && charset_load(&charset, runner->charset, &runner->diag) && charset.ebcdic;
    runner->diag.failure = FAILURE_NONE;
    const char *lines = as_lines(runner, dd, ebcdic ? "UTF-8" : NULL);
    return lines ? lines : runner->diag.failure < FAILURE_ABEND ? path : NULL;
}

/* Gives the program the DD that runs from FIRST to LAST.  SYSIN and SYSOUT are also its standard streams,
 * since ACCEPT and DISPLAY use those. */
static bool bind(struct launch *launch, struct allotment *first, struct allotment *last)
{
    struct runner *runner = launch->runner;
    const char *name = first->dd.name, *path = staging_add(&launch->stagings, first, last);
    if (!path)
        return false;
    TEXTS_ADD(runner->arena, launch->environment, "DD_%s=%s", name, path);
    if (strcmp(name, "SYSOUT") == 0)
        launch->process.output = path;
    if (strcmp(name, "SYSIN") == 0)
        launch->process.input = standard_input(runner, first, path);
    return launch->process.input != NULL;
}

/* Turns what the program has printed to a file in place into records, or for the spool into lines.  The DD
 * SYSOUT is text already. */
static bool finish_file(struct runner *runner, struct allotment *allotment, struct path_status before)
{
    struct dd *dd = &allotment->dd;
    const struct path_status now = path_status(dd->path);
    const bool printed = allotment->coded->kind == JOB_DD_SYSOUT;
    if (strcmp(dd->name, "SYSOUT") == 0 || (now.size == before.size && now.changed == before.changed))
        return true;
    if (!carriage_restore(runner->arena, dd, !printed && runner->resolver.catalog.durable, &runner->diag))
        return false;
    const char *lines = printed ? as_lines(runner, dd, runner->charset ? "UTF-8" : NULL) : NULL;
    dd->path = lines ? lines : dd->path;
    return true;
}

static void finish_environment(struct launch *launch)
{
    struct arena *arena = launch->runner->arena;
    struct texts *environment = &launch->environment;
    const char *framing = filedata_name(launch->runner->request->program_filedata);
    if (text_starts(framing, "GNUCOBOL"))
        TEXTS_ADD(arena, *environment, "COB_VARSEQ_FORMAT=%s", framing + strlen("GNUCOBOL"));
    *LIST_ADD(arena, *environment) = locks_setting(launch->runner->options->locks);
    *LIST_ADD(arena, *environment) = LAST_WORDS_SETTING;
    launch->process.environment = process_environment(arena, *environment);
}

/* False if the program has not run, or has died. */
static bool watch(struct launch *launch, int *code)
{
    struct runner *runner = launch->runner;
    const struct job_step *step = runner->step;
    struct last_words words = { .status = 0 };
    const struct process_listener listener = { last_words_hear, &words,
                                               runner->request->spool ? runner_scratch(runner) : NULL };
    struct process_end end;
    struct death death;
    struct hosted_program hosted = { launch->process.arguments, NULL };
    int error = launch->module ? host_prepare_program(runner->arena, step->program_name, launch->module,
                                                      step->parm, &hosted)
                : hosted.arguments[0] ? 0
                                      : ENOENT;
    launch->process.arguments = hosted.arguments;
    error = error ? error : process_watch(&launch->process, &listener, &end);
    if (error)
        return diag_at(&runner->diag, step->place, SST305A, "cannot run the program %s: %s",
                       step->program_name, strerror(error));
    const bool spooled = !listener.copy || runner_spool(runner, "stderr", listener.copy);
    *code = end.number;
    const struct module_end module =
        launch->module ? host_program_end(&hosted, end) : (struct module_end){ 0 };
    if (!(launch->module ? module_died(runner->arena, &words, &module, &death, code)
                         : program_died(runner->arena, &words, end, &death)))
        return spooled;
    runner->died = signals_check(&runner->diag);
    return diag_at(&runner->diag, step->place, SST307A, "ABEND%s%s: %s was ended by %s",
                   death.code ? " " : "", death.code ? death.code : "", step->program_name, death.cause);
}

static bool launch_program(struct runner *runner, struct arena *scope, int *code)
{
    const struct job_step *step = runner->step;
    const struct program_file file = job_find_program(runner->request, step);
    const char *const arguments[] = { file.path, step->parm, NULL };
    struct launch launch = { .runner = runner,
                             .stagings = { runner, file.is_module || runner->request->indexed_ksds, scope },
                             .process = { arguments, .input = NO_FILE },
                             .module = file.is_module ? file.path : NULL };
    struct allotment *const end = LIST_END(runner->allotments);
    for (struct allotment *first = runner->allotments.items, *last = first; first < end; first = ++last) {
        while (last + 1 < end && strcmp(last[1].dd.name, first->dd.name) == 0)
            last++;
        if (!bind(&launch, first, last))
            return false;
    }
    finish_environment(&launch);
    struct path_status *before = NEW_ARRAY(runner->arena, struct path_status, runner->allotments.count);
    for (size_t i = 0; i < runner->allotments.count; i++)
        before[i] = path_status(runner->allotments.items[i].dd.path);

    const bool returned = watch(&launch, code);
    const struct diag cause = runner->diag;
    bool finished = true;
    for (size_t i = 0; finished && i < runner->allotments.count; i++)
        finished = finish_file(runner, &runner->allotments.items[i], before[i]);
    if (!returned)
        runner->diag = cause;
    return returned && finished && stagings_return(&launch.stagings);
}

bool run_external(struct runner *runner, int *code)
{
    struct arena *scope = arena_child(runner->lifetime);
    const bool returned = launch_program(runner, scope, code);
    arena_destroy(scope);
    return returned;
}

/* prepare.c - all that can be refused is refused before the first step, so that no job stops half way for a
 * reason that was plain from the start. */
#include "config.h"

#include "base/text.h"
#include "host/module.h"
#include "icetool/icetool.h"
#include "idcams/gener.h"
#include "idcams/idcams.h"
#include "job/run.h"
#include "job/survey.h"
#include "os/path.h"

static struct review check_idcams(struct arena *arena, const struct options *options, struct dds *dds,
                                  UNUSED bool assumes_dds)
{
    struct log log = { arena };
    struct source cards = { .free_form = false };
    if (check_open(options, dds, "SYSIN", &cards, &log))
        ams_read(arena, &cards, &(const struct ams_command *){ NULL }, &log);
    return check_conclude(NULL, &log);
}

const struct built_in *built_in_of(enum program_kind program)
{
    static const struct built_in programs[] = {
        [PROGRAM_SORT] = { sort_main, check_sort, "SYSIN", "SYSOUT", .failure = 16 },
        [PROGRAM_ICETOOL] = { icetool_main, check_icetool, "TOOLIN", "TOOLMSG", .failure = 16 },
        [PROGRAM_GENER] = { gener_main, check_gener, "SYSIN", "SYSPRINT",
                            "SORTIN=SYSUT1,SORTOUT=SYSUT2,MSGDDN=SYSPRINT,PAD=RC16,TRUNC=RC16", 12 },
        [PROGRAM_IDCAMS] = { idcams_main, check_idcams, "SYSIN", "SYSPRINT" },
    };
    return program < COUNT_OF(programs) && programs[program].main ? &programs[program] : NULL;
}

struct options built_in_prepare(const struct built_in *program, const struct job_step *step,
                                const struct options *options, struct dds *dds)
{
    struct options own = *options;
    own.parm = program->parm ? program->parm : step->parm;
    own.write_dcb = true;
    if (!dds_find(dds, program->statements))
        dds_add(dds, program->statements, "DUMMY")->used = true;
    return own;
}

struct program_file job_find_program(const struct job_request *request, const struct job_step *step)
{
    struct arena *arena = step->log.arena;
    const char *names[] = { step->program_name, text_lower(arena, step->program_name) };
    for (size_t i = 0; request->programs && i < COUNT_OF(names); i++) {
        const char *path = arena_format(arena, "%s/%s", request->programs, names[i]);
        if (path_exists(path))
            return (struct program_file){ path, false };
    }
    const char *module = request->programs ? module_find(arena, request->programs, step->program_name) : NULL;
    return (struct program_file){ module, module != NULL };
}

static bool check_program(const struct job_request *request, const struct job_step *step, struct diag *diag)
{
    if (job_find_program(request, step).path)
        return true;
    diag_at(diag, step->place, SST305A,
            request->programs ? "the program %s is not in %s" : "the program %s is not built in%s",
            step->program_name, request->programs ? request->programs : "");
    return diag_advise(
        diag,
        "Give the directory that holds it with --programs. If it has no use here, give its name to --stub.");
}

/* Cards in a data set may not exist yet, so only those in the job are read. */
static void check_commands(struct job_step *step)
{
    struct source cards = { .free_form = false };
    for (const struct job_dd *dd = step->dds.items; dd < LIST_END(step->dds); dd++) {
        if (!job_dd_holds_cards(step, dd))
            continue;
        if (dd->kind == JOB_DD_DATASET)
            return;
        LIST_EXTEND(step->log.arena, cards.cards, dd->data.cards);
    }
    ams_read(step->log.arena, &cards, &(const struct ams_command *){ NULL }, &step->log);
}

void job_check_step(const struct job_request *request, struct job_step *step)
{
    struct diag diag;
    if (step->program == PROGRAM_IDCAMS)
        check_commands(step);
    else if (step->program == PROGRAM_OTHER && *step->program_name && !check_program(request, step, &diag))
        log_diag(&step->log, &diag);
}

/* Any other error in the cards is left to its step, since on z/OS the steps before it would have run. */
static void refuse_unsupported(const struct job *job, const struct job_request *request,
                               const struct options *options, struct log *log)
{
    struct arena *arena = arena_child(log->arena);
    const struct review *reviews = job_review_steps(arena, job, request, options);
    for (size_t i = 0; i < job->steps.count; i++) {
        const struct log *findings = &reviews[i].findings;
        for (const struct log_entry *entry = findings->entries.items; entry < LIST_END(findings->entries);
             entry++)
            if (entry->failure == FAILURE_UNSUPPORTED)
                log_append_entry(log, findings, entry);
    }
    arena_destroy(arena);
}

static void prepare_one(struct job *job, const struct job_request *request, const struct options *options,
                        struct log *log)
{
    const bool selected = job->log.errors > 0 || job_select(job, request->from, request->steps);
    const bool sound = job->log.errors == 0;
    log_append(log, &job->log);
    for (struct job_step *step = job->steps.items; selected && step < LIST_END(job->steps); step++) {
        struct diag diag;
        if (!step->selected)
            continue;
        if (sound)
            job_check_step(request, step);
        log_append(log, &step->log);
        if (step->unresolved.card && step->program != PROGRAM_STUB && log->errors == 0 &&
            !diag_at(&diag, step->unresolved, SST303A, "this refers back to a step that could not be read"))
            log_diag(log, &diag);
    }
    if (log->errors == 0 && !request->turn)
        refuse_unsupported(job, request, options, log);
}

/* The jobs that are to run, of those from FIRST on. */
static struct job *choose_jobs(struct job *first, const struct job_request *request, struct log *log)
{
    struct job *chosen = request->job ? NULL : first, **end = &chosen;
    struct diag diag;
    for (struct job *job = first, *next; request->job && job; job = next) {
        next = job->next;
        if (strcasecmp(job->name, request->job) == 0 || (job->steps.count == 0 && job == first)) {
            *end = job;
            *(end = &job->next) = NULL;
        }
    }
    if (!chosen) {
        log_message(log, SST303A, "%s has no job named %.100s", request->path, request->job);
    } else if (chosen->next && (request->from || request->steps.count > 0 || request->dry_run)) {
        diag_fail(&diag, SST001A, "--step, --from and --dry-run are for one job, and %s has several",
                  request->path);
        diag_advise(&diag, "Name one with --job.");
        log_diag(log, &diag);
    }
    return log->errors == 0 ? chosen : NULL;
}

const struct job *job_prepare(struct arena *arena, const struct job_request *request,
                              const struct options *options, struct log *log)
{
    struct job *first = choose_jobs(job_read(arena, request->path, &request->site), request, log);
    for (struct job *job = first; job; job = job->next)
        prepare_one(job, request, options, log);
    for (const struct job *job = first; job && log->errors > 0; job = job->next)
        log_message(log, SST353I, "%s WAS NOT RUN, AND NOTHING HAS CHANGED", job->name);
    return log->errors == 0 ? first : NULL;
}

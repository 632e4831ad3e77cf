/* job.c - data set names, and questions about a job that has been read. */
#include "config.h"

#include "jcl/job.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/typo.h"
#include "base/utf8.h"

#define MAX_DSNAME 44

bool dsname_read(struct arena *arena, const char *text, struct dsname *dsname)
{
    const size_t marks = strspn(text, "&"), length = strspn(text + marks, JCL_NAME_CHARACTERS "-.");
    const char *name = text_upper(arena, text + marks, length), *rest = text + marks + length;
    *dsname = (struct dsname){ name, .temporary = marks > 0 };
    if (marks > 2 || length == 0 || length > MAX_DSNAME || strchr(".-", name[0]) || name[length - 1] == '.' ||
        strstr(name, marks == 1 ? "." : ".."))
        return false;
    if (!*rest)
        return true;
    if (*rest != '(' || rest[strlen(rest) - 1] != ')')
        return false;
    const char *inner = text_upper(arena, rest + 1, strlen(rest) - 2);
    char *end;
    const long generation = strtol(inner, &end, 10);
    if (end == inner || *end) {
        dsname->member = inner;
        return jcl_is_name(inner);
    }
    dsname->relative = true;
    dsname->generation = (int)generation;
    return marks == 0 && end - inner <= 4 && (generation == 0 || strchr("+-", *inner));
}

const struct job_dd *job_find_dd(const struct job_step *step, const char *name)
{
    for (size_t i = 0; i < step->dds.count; i++)
        if (strcmp(step->dds.items[i].name, name) == 0)
            return &step->dds.items[i];
    return NULL;
}

bool job_dd_holds_cards(const struct job_step *step, const struct job_dd *dd)
{
    if (step->program == PROGRAM_SORT || step->program == PROGRAM_ICETOOL)
        return jcl_among(dd->name, "SYSIN TOOLIN SYMNAMES DFSPARM") || fnmatch("????CNTL", dd->name, 0) == 0;
    return step->program != PROGRAM_OTHER && jcl_among(dd->name, "SYSIN");
}

size_t job_dd_card_length(const struct job_dd *dd, size_t coded)
{
    size_t length = size_max(coded, CARD_COLUMNS);
    for (size_t i = 0; i < dd->data.cards.count; i++) {
        const char *text = dd->data.cards.items[i]->text;
        length = size_max(length, utf8_length(text) - strlen(text + text_trimmed_length(text)));
    }
    return length;
}

bool job_step_is_named(const struct job_step *step, const char *name)
{
    return text_starts(step->name, name) && strchr(".", step->name[strlen(name)]);
}

/* 2 if NAME is that of the step or of a caller of it, 1 if it is only its name within its procedure. */
static int likeness(const struct job_step *step, const char *name)
{
    const char *dot = strrchr(step->name, '.');
    return job_step_is_named(step, name) ? 2 : dot && strcmp(dot + 1, name) == 0;
}

static bool find_steps(struct job *job, const char *written, struct step_range *range)
{
    const char *name = text_upper(job->log.arena, written, strlen(written));
    const struct job_step *steps = job->steps.items;
    int best = 0;
    const struct job_step *rival = NULL;
    for (size_t i = 0; i < job->steps.count; i++) {
        const int like = likeness(&steps[i], name);
        if (like > best) {
            *range = (struct step_range){ i, i + 1 };
            best = like;
            rival = NULL;
        } else if (like == best && best > 0) {
            const bool same_call = best == 2 && i == range->end && steps[i].call == steps[i - 1].call &&
                                   strcmp(steps[i].name, name) != 0;
            range->end += same_call;
            rival = same_call ? rival : &steps[i];
        }
    }
    struct diag diag;
    if (best == 0) {
        diag_fail(&diag, SST303A, "%s has no step named %.100s", job->name, name);
        diag_advise(&diag, "sortstep check lists the steps of a job.");
        struct typo typo = { name, strlen(name) };
        for (size_t i = 0; i < job->steps.count; i++) {
            typo_offer(&typo, steps[i].name);
            typo_offer(&typo, arena_text(job->log.arena, steps[i].name, strcspn(steps[i].name, ".")));
        }
        typo_advise(&typo, &diag);
    } else if (rival) {
        diag_at(&diag, rival->place, SST303A, "%.100s names more than one step: %s and %s", name,
                steps[range->first].name, rival->name);
        diag_advise(&diag, "Write it as STEP.PROCSTEP, or give the steps different names.");
    }
    return (best > 0 && !rival) || log_diag(&job->log, &diag);
}

static bool in_group(const struct job_dd *dd, const char *base)
{
    return dd->kind == JOB_DD_DATASET && dd->dsname.relative && strcmp(dd->dsname.name, base) == 0;
}

/* The highest generation of BASE that a step before END, which is not selected, would have made. */
static int skipped_generation(const struct job *job, size_t end, const char *base)
{
    int highest = 0;
    for (const struct job_step *step = job->steps.items; end > 0 && step < job->steps.items + end; step++)
        for (size_t i = 0; i < step->dds.count && !step->selected; i++) {
            const struct job_dd *dd = &step->dds.items[i];
            if (in_group(dd, base) && dd->status >= DISP_NEW && dd->dsname.generation > highest)
                highest = dd->dsname.generation;
        }
    return highest;
}

/* Every relative number moves, so that (0) is still the generation that the whole job would have read. */
static void renumber(struct job *job, const char *base, int made)
{
    log_message(
        &job->log, SST350I,
        "%s(+%d) belongs to a skipped step, so it means the newest generation, and %s(0) is %d before that",
        base, made, base, made);
    for (struct job_step *step = job->steps.items; step < LIST_END(job->steps); step++)
        for (size_t i = 0; i < step->dds.count; i++) {
            struct job_dd *dd = &step->dds.items[i];
            dd->dsname.generation -= in_group(dd, base) ? made : 0;
            dd->model.generation -= dd->model.relative && strcmp(dd->model.name, base) == 0 ? made : 0;
        }
}

bool job_select(struct job *job, const char *from, struct texts names)
{
    struct step_range start = { 0 }, range = { 0 };
    from = from || names.count > 0 ? from : job->restart;
    if (from && !find_steps(job, from, &start))
        return false;
    for (size_t i = 0; i < job->steps.count; i++)
        job->steps.items[i].selected = names.count == 0 && i >= start.first;
    for (size_t n = 0; n < names.count; n++) {
        if (!find_steps(job, names.items[n], &range))
            return false;
        for (size_t i = size_max(range.first, start.first); i < range.end; i++)
            job->steps.items[i].selected = true;
    }
    for (size_t s = 0; s < job->steps.count; s++) {
        const struct job_step *step = &job->steps.items[s];
        for (size_t i = 0; i < step->dds.count && step->selected; i++) {
            const struct dsname *dsname = &step->dds.items[i].dsname;
            const int made = dsname->generation > 0 ? skipped_generation(job, s, dsname->name) : 0;
            if (made > 0)
                renumber(job, dsname->name, made);
        }
    }
    return true;
}

/* library.c - each job has an arena of its own, and only its counts and JSON outlive it.  The names in the
 * JSON are a promise: add to them, and change none. */
#include "config.h"

#include "cli/jcl.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/visible.h"
#include "cli/review.h"
#include "job/survey.h"
#include "os/directory.h"

struct verdicts {
    size_t clean, warnings, errors;
};

/* Findings of one number, steps of one program, or jobs that lack one thing. */
struct count_row {
    const char *name, *example;
    size_t count;
    size_t last_job; /* the number of the latest that was counted */
};

struct count_rows {
    struct count_row *items;
    size_t count;
};

struct job_library {
    struct arena *arena;
    const struct options *options;
    const struct job_request *request;
    bool as_json;
    json_t *jobs_json;
    struct verdicts jobs, sort_steps, other_steps;
    struct count_rows findings, programs, missing_programs, missing_procedures;
    enum check_code worst;
};

static size_t total_of(struct verdicts v)
{
    return v.clean + v.warnings + v.errors;
}

static void count_verdict(struct verdicts *verdicts, enum check_code code)
{
    ++*(code == CHECK_CLEAN      ? &verdicts->clean
        : code == CHECK_WARNINGS ? &verdicts->warnings
                                 : &verdicts->errors);
}

static struct count_row *find_row(struct arena *arena, struct count_rows *rows, const char *name,
                                  const char *example)
{
    size_t i = 0;
    while (i < rows->count && strcmp(rows->items[i].name, name) != 0)
        i++;
    if (i == rows->count)
        *LIST_ADD(arena, *rows) =
            (struct count_row){ arena_format(arena, "%s", name), arena_format(arena, "%s", example) };
    return &rows->items[i];
}

/* A job counts once, however many of its steps lack the thing. */
static void count_blocked(struct job_library *library, struct count_rows *rows, const char *name,
                          const char *path)
{
    struct count_row *row = find_row(library->arena, rows, name, path);
    const size_t number = total_of(library->jobs) + 1;
    row->count += row->last_job != number;
    row->last_job = number;
}

static enum check_code count_findings(struct job_library *library, const struct review *review,
                                      enum check_code worst)
{
    for (size_t i = 0; i < review->findings.entries.count; i++) {
        const struct log_entry *entry = &review->findings.entries.items[i];
        if (entry->severity > SEVERITY_INFORMATION)
            find_row(library->arena, &library->findings, message_id(entry->message), entry->text)->count++;
    }
    return review->code > worst ? review->code : worst;
}

static enum check_code count_job(struct job_library *library, const struct survey *survey, const char *path)
{
    enum check_code worst = count_findings(library, &survey->own, CHECK_CLEAN);
    for (size_t i = 0; i < survey->job->steps.count; i++) {
        const struct job_step *step = &survey->job->steps.items[i];
        const bool sorts = step->program == PROGRAM_SORT || step->program == PROGRAM_ICETOOL;
        worst = count_findings(library, &survey->steps[i], worst);
        count_verdict(sorts ? &library->sort_steps : &library->other_steps, survey->steps[i].code);
        if (step->program != PROGRAM_OTHER || !*step->program_name)
            continue;
        find_row(library->arena, &library->programs, step->program_name, path)->count++;
        if (!job_find_program(library->request, step).path)
            count_blocked(library, &library->missing_programs, step->program_name, path);
    }
    for (size_t i = 0; i < survey->job->missing.count; i++)
        count_blocked(library, &library->missing_procedures, survey->job->missing.items[i], path);
    count_verdict(&library->jobs, worst);
    library->worst = worst > library->worst ? worst : library->worst;
    return worst;
}

static json_t *job_json(struct arena *arena, const struct survey *survey, const char *path,
                        enum check_code code)
{
    json_t *steps = json_array(), *own = json_held(arena, review_json(arena, &survey->own));
    for (size_t i = 0; i < survey->job->steps.count; i++) {
        const struct job_step *step = &survey->job->steps.items[i];
        json_t *json = json_pack("{ss ss? so}", "name", step->name, "program",
                                 *step->program_name ? step->program_name : NULL, "line",
                                 json_count(step->place.card->line));
        json_merge(&json, review_json(arena, &survey->steps[i]));
        json_append(&steps, json);
    }
    return json_pack("{so ss si sO so}", "path", json_text(path), "name", survey->job->name, "return_code",
                     (int)code, "findings", json_object_get(own, "findings"), "steps", steps);
}

static void print_job(struct arena *arena, struct survey *survey, const char *path, bool quiet)
{
    review_print(arena, &survey->own);
    for (size_t i = 0; i < survey->job->steps.count; i++) {
        const struct job_step *step = &survey->job->steps.items[i];
        struct review review = survey->steps[i];
        if (quiet && review.code == CHECK_CLEAN)
            continue;
        const char *title = arena_format(arena, "%s: step %s, PGM=%s", path, step->name,
                                         *step->program_name ? step->program_name : "?");
        printf("%s: %s\n", visible(arena, title),
               review.code == CHECK_ERRORS     ? "errors"
               : review.code == CHECK_WARNINGS ? "warnings"
                                               : "clean");
        review_print(arena, quiet ? &(struct review){ review.code, review.findings } : &review);
        putchar('\n');
    }
}

static void check_file(struct job_library *library, const char *path)
{
    struct arena *arena = arena_child(library->arena);
    struct job *first = job_read(arena, path, &library->request->site);
    for (struct job *job = first; job; job = job->next) {
        struct arena *scope = arena_child(arena);
        struct survey survey = job_survey(scope, job, library->request, library->options);
        const char *shown = first->next ? arena_format(scope, "%s, job %s", path, job->name) : path;
        const enum check_code code = count_job(library, &survey, shown);
        if (library->as_json)
            json_append(&library->jobs_json, job_json(scope, &survey, path, code));
        else
            print_job(scope, &survey, shown, library->options->quiet);
        arena_destroy(scope);
    }
    arena_destroy(arena);
}

static int most_first(const void *left, const void *right)
{
    const struct count_row *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->name, b->name);
}

static void sort_rows(struct count_rows rows)
{
    if (rows.count > 0)
        qsort(rows.items, rows.count, sizeof *rows.items, most_first);
}

static void print_rows(struct arena *arena, const char *heading, struct count_rows rows)
{
    if (rows.count > 0)
        puts(heading);
    for (size_t i = 0; i < rows.count; i++)
        printf("%7zu %-8s as in %s\n", rows.items[i].count, visible(arena, rows.items[i].name),
               visible(arena, rows.items[i].example));
}

static void print_verdicts(const char *what, struct verdicts v)
{
    printf("%-12s %7zu: %zu clean, %zu with warnings, %zu with errors\n", what, total_of(v), v.clean,
           v.warnings, v.errors);
}

static void print_summary(const struct job_library *library)
{
    print_rows(library->arena,
               "Jobs that need a procedure or member that is missing:", library->missing_procedures);
    print_rows(library->arena,
               library->request->programs ? "Jobs that need a program that is missing:"
                                          : "Jobs that need a program that is not built in:",
               library->missing_programs);
    print_rows(library->arena, "Findings:", library->findings);
    print_verdicts("Jobs", library->jobs);
    print_verdicts("Sort steps", library->sort_steps);
    print_verdicts("Other steps", library->other_steps);
}

static json_t *rows_json(struct count_rows rows)
{
    json_t *json = json_object();
    for (size_t i = 0; i < rows.count; i++)
        json_put(&json, rows.items[i].name, json_count(rows.items[i].count));
    return json;
}

static json_t *verdicts_json(struct verdicts v)
{
    return json_pack("{so so so so}", "total", json_count(total_of(v)), "clean", json_count(v.clean),
                     "warnings", json_count(v.warnings), "errors", json_count(v.errors));
}

static json_t *summary_json(const struct job_library *library)
{
    return json_pack("{so so so so so so so}", "programs", rows_json(library->programs), "missing_programs",
                     rows_json(library->missing_programs), "missing_procedures",
                     rows_json(library->missing_procedures), "findings", rows_json(library->findings), "jobs",
                     verdicts_json(library->jobs), "sort_steps", verdicts_json(library->sort_steps),
                     "other_steps", verdicts_json(library->other_steps));
}

enum check_code library_check(const struct arguments *arguments, struct job_request *request, bool as_json)
{
    struct arena *arena = arguments->arena;
    struct job_library library = { .arena = arena,
                                   .options = &arguments->options,
                                   .request = request,
                                   .as_json = as_json,
                                   .jobs_json = as_json ? json_array() : NULL };
    for (size_t i = 0; i < arguments->words.count; i++) {
        const char *path = arguments->words.items[i];
        struct texts members;
        if (directory_list(arena, path, "*", &members) != 0 || members.count == 0)
            check_file(&library, path);
        for (size_t m = 0; m < members.count; m++)
            check_file(&library, arena_format(arena, "%s/%s", path, members.items[m]));
    }
    sort_rows(library.programs);
    sort_rows(library.missing_programs);
    sort_rows(library.missing_procedures);
    sort_rows(library.findings);
    if (as_json)
        review_print_document(arena, json_pack("{si so so}", "return_code", (int)library.worst, "summary",
                                               summary_json(&library), "jobs", library.jobs_json));
    else
        print_summary(&library);
    return library.worst;
}

/* script.c - a job as a shell script.  The script decides which steps run, and gives each to sortstep as JCL
 * in which procedures, symbols and overrides are resolved.  So DISP and generations work as in any other run.
 * Whatever came from the job is quoted. */
#include "config.h"

#include "base/text.h"
#include "dataset/transfer.h"
#include "idcams/copy.h"
#include "job/run.h"
#include "os/directory.h"
#include "step/listing.h"

/* state.c describes the file that these read. */
static const char functions[] = "unset SORTSTEP_OPTIONS\n"
                                "trap 'rm -rf \"$work\"' EXIT\n"
                                ": >\"$work/state\" || exit 16\n"
                                "trap 'end_job stop' HUP INT TERM\n"
                                "\n"
                                "# step NUMBER:NAME [--parm=TEXT] runs the JCL on its standard input.\n"
                                "step() { cat >\"$work/step.jcl\" && turn \"$work/step.jcl\" --turn \"$@\" "
                                "</dev/null || end_job stop; }\n"
                                "end_job() { turn /dev/null --turn \"$1\"; exit; }\n"
                                "\n"
                                "# Tests of the steps numbered from $1 to $2.\n"
                                "codes() { awk -v first=\"$1\" -v last=\"$2\" '$1 == \"step\" && $2 >= first "
                                "&& $2 <= last { print $3 }' \"$work/state\"; }\n"
                                "ran() { [ -n \"$(codes \"$@\")\" ]; }\n"
                                "abended() { codes \"$@\" | grep -q ABEND; }\n"
                                "any_code() { for code in $(codes \"$@\" | grep -v ABEND); do test \"$code\" "
                                "\"$3\" \"$4\" && return; done; false; }\n"
                                "highest_code() { test \"$({ echo 0; codes \"$@\"; } | grep -v ABEND | sort "
                                "-n | tail -n 1)\" \"$3\" \"$4\"; }\n";

struct script {
    struct arena *arena;
    struct texts pieces;
};

static void put(struct script *script, const char *text)
{
    *LIST_ADD(script->arena, script->pieces) = text;
}
#define PUT(script, ...) TEXTS_ADD((script)->arena, (script)->pieces, __VA_ARGS__)
#define PUT_WORD(script, ...)                                                                                \
    PUT(script, " %s", shell_word((script)->arena, arena_format((script)->arena, __VA_ARGS__)))

static void put_condition(struct script *script, const struct condition *condition, bool nested)
{
    static const char *const tests[] = { [CONDITION_ANY] = "any_code", "highest_code", "ran", "abended" };
    const bool braces = nested && condition->kind <= CONDITION_NOT;
    put(script, braces ? "{ " : "");
    if (condition->kind == CONDITION_NOT) {
        put(script, "! ");
        put_condition(script, condition->left, true);
    } else if (condition->kind < CONDITION_NOT) {
        put_condition(script, condition->left, false);
        put(script, condition->kind == CONDITION_AND ? " && " : " || ");
        put_condition(script, condition->right, condition->right->kind != CONDITION_NOT);
    } else {
        PUT(script, "%s %zu %zu", tests[condition->kind], condition->steps.first + 1, condition->steps.end);
        if (condition->kind <= CONDITION_HIGHEST)
            PUT(script, " -%s %d", comparison_name(condition->comparison), condition->code);
    }
    put(script, braces ? "; }" : "");
}

/* A line that starts none of the in-stream cards of STEP, for the shell and for DLM. */
static const char *end_mark(struct arena *arena, const struct job_step *step)
{
    size_t longest = 1;
    for (const struct job_dd *dd = step->dds.items; dd < LIST_END(step->dds); dd++)
        for (size_t i = 0; i < dd->data.cards.count; i++)
            longest = size_max(longest, strspn(dd->data.cards.items[i]->text, "Z"));
    return memset(arena_alloc(arena, longest + 2), 'Z', longest + 1);
}

/* Each parameter has its own card, so that none comes near the columns of sequence numbers. */
static void put_parameter(struct script *script, const char *text)
{
    PUT(script, ",\n//            %s", text);
}

static void put_dd(struct script *script, const struct job_dd *dd, bool continues, const char *mark)
{
    static const char *const kinds[] = { "DUMMY", "DSN=", "DATA,DLM=", "SYSOUT=*" };
    static const char *const statuses[] = { [DISP_SHR] = "SHR", "OLD", "NEW", "MOD" };
    static const char *const dispositions[] = { "KEEP", "PASS", "DELETE" };
    struct arena *arena = script->arena;
    PUT(script, "//%-8s DD %s%s", continues ? "" : dd->name, kinds[dd->kind],
        dd->kind == JOB_DD_DATASET    ? dsname_text(arena, &dd->dsname)
        : dd->kind == JOB_DD_INSTREAM ? mark
                                      : "");
    if (dd->kind == JOB_DD_DATASET)
        put_parameter(script, arena_format(arena, "DISP=(%s,%s%s%s)", statuses[dd->status],
                                           dispositions[dd->normal], dd->abnormal_coded ? "," : "",
                                           dd->abnormal_coded ? dispositions[dd->abnormal] : ""));
    for (const char *comma = dd->attributes; *comma; comma = strchrnul(comma + 1, ','))
        put_parameter(script, arena_text(arena, comma + 1, strcspn(comma + 1, ",")));
    if (dd->model.name)
        put_parameter(script, arena_format(arena, "LIKE=%s", dsname_text(arena, &dd->model)));
    put(script, "\n");
    for (size_t i = 0; i < dd->data.cards.count; i++)
        PUT(script, "%s\n", dd->data.cards.items[i]->text);
    if (dd->kind == JOB_DD_INSTREAM)
        PUT(script, "%s\n", mark);
}

static void put_step(struct script *script, const struct job *job, size_t index)
{
    const struct job_step *step = &job->steps.items[index];
    const char *mark = end_mark(script->arena, step);
    put(script, step->condition ? "\nif " : "\n");
    if (step->condition)
        put_condition(script, step->condition, false);
    put(script, step->condition ? "; then\nstep" : "step");
    PUT_WORD(script, "%zu:%s", index + 1, step->name);
    if (step->parm)
        PUT_WORD(script, "--parm=%s", step->parm);
    PUT(script, " <<'%s.'\n//%-8s JOB\n//         EXEC PGM=%s\n", mark, job->name, step->program_name);
    for (const struct job_dd *dd = step->dds.items; step->program != PROGRAM_STUB && dd < LIST_END(step->dds);
         dd++)
        put_dd(script, dd, dd > step->dds.items && strcmp(dd[-1].name, dd->name) == 0, mark);
    PUT(script, "%s.\n%s", mark, step->condition ? "fi\n" : "");
}

static const char *script_text(struct arena *arena, const struct job *job, const struct job_request *request,
                               const struct options *options)
{
    struct script script = { arena };
    put(&script, "#!/bin/sh\n# Made by sortstep jcl --dry-run.\nwork=$(mktemp -d");
    PUT_WORD(&script, "%s/sortstep-XXXXXX", path_absolute(arena, copy_scratch_parent(options)));
    put(&script, ") || exit 16\nturn() {");
    PUT_WORD(&script, "%s", request->self);
    put(&script, " jcl --state \"$work\"");
    for (size_t i = 0; i < request->options.count; i++)
        PUT_WORD(&script, "%s", request->options.items[i]);
    PUT(&script, " \"$@\"; }\n%s", functions);
    for (size_t i = 0; i < job->steps.count; i++)
        if (job->steps.items[i].selected)
            put_step(&script, job, i);
    put(&script, "\nend_job end\n");
    return text_join(arena, script.pieces, "");
}

void job_script_main(struct execution *execution)
{
    const struct options *options = execution->options;
    struct log *log = execution->log;
    const struct job *job = job_prepare(log->arena, execution->request, options, log);
    struct diag diag;
    const bool done = job && (transfer_text(execution->arena,
                                            script_text(execution->arena, job, execution->request, options),
                                            &(struct dd){ "--dry-run", "-" }, false, &diag) ||
                              log_diag(log, &diag));
    execution->return_code = done ? 0 : 16;
    listing_show(log, options);
}

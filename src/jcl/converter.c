/* converter.c - the walk through a job's statements; JOB, SET and IF. */
#include "config.h"

#include "jcl/converter.h"

#include "base/text.h"
#include "jcl/variables.h"

const struct jcl_parameter *line_find(const struct jcl_line *line, const char *keyword)
{
    for (size_t i = 0; i < line->parameters.count; i++)
        if (strcmp(line->parameters.items[i].keyword, keyword) == 0)
            return &line->parameters.items[i];
    return NULL;
}

bool converter_too_many(struct converter *c, struct place place, const char *what, int limit)
{
    return diag_at(&c->diag, place, SST013A, "more than %d %s", limit, what);
}

bool converter_read_line(struct converter *c, const struct jcl_statement *statement, struct jcl_line *line)
{
    const enum variable_marks marks = statement->place.card->marks;
    *line = (struct jcl_line){ statement };
    return jcl_expand(&c->expander, statement, &line->text, &c->diag) &&
           (statement->operation == JCL_IGNORED || statement->operation == JCL_JOB ||
            variables_check_operands(c->arena, &c->fixed, &line->text, marks, &c->diag)) &&
           (statement->operation == JCL_IF || statement->operation == JCL_IGNORED ||
            jcl_parameters(c->arena, &line->text, &line->parameters, &c->diag));
}

/* Gives the symbol its value where it is defined already, or else in HOME. */
bool converter_assign(struct converter *c, struct jcl_symbol *symbol, struct jcl_scope *home,
                      const struct jcl_parameter *parameter)
{
    const char *value = jcl_unquote(c->arena, parameter->value);
    if (!jcl_is_name(parameter->keyword))
        return jcl_refuse(parameter, "SYMBOL=VALUE", &c->diag);
    if (strlen(value) > MAX_SYMBOL_VALUE)
        return converter_too_many(c, parameter->place, "bytes in the value of a symbol", MAX_SYMBOL_VALUE);
    if (!symbol && home->symbols.count == MAX_SYMBOLS)
        return converter_too_many(c, parameter->place, "symbols", MAX_SYMBOLS);
    *(symbol ? symbol : LIST_ADD(c->arena, home->symbols)) =
        (struct jcl_symbol){ parameter->keyword, value, converter_exports(c, parameter->keyword) };
    return true;
}

static bool convert_set(struct converter *c, const struct jcl_line *line)
{
    for (size_t i = 0; i < line->parameters.count; i++) {
        const struct jcl_parameter *parameter = &line->parameters.items[i];
        struct jcl_symbol *symbol = jcl_find_symbol(c->expander.scope, parameter->keyword);
        const bool fixed = symbol && symbol == jcl_find_symbol(&c->fixed, parameter->keyword);
        if (!fixed && !converter_assign(c, symbol, &c->symbols, parameter))
            return false;
    }
    converter_note_exports(c);
    return true;
}

static bool convert_job(struct converter *c, const struct jcl_line *line)
{
    const struct jcl_parameter *restart = line_find(line, "RESTART"), *typrun = line_find(line, "TYPRUN");
    if (c->job->steps.count > 0) {
        c->stopped = true;
        return diag_at(&c->diag, line->statement->place, SST300A, "a procedure or member cannot start a job");
    }
    if (typrun && !jcl_among(typrun->value, "HOLD JCLHOLD")) {
        diag_at(&c->diag, typrun->place, SST002A, "TYPRUN=%.20s is not supported", typrun->value);
        return diag_advise(&c->diag, "sortstep check reads a job without running it.");
    }
    if (jcl_is_name(line->statement->name))
        c->job->name = line->statement->name;
    if (restart && *restart->value && *restart->value != '*')
        c->job->restart = jcl_subparameters(c->arena, restart).items[0].value;
    c->job_cond = line_find(line, "COND");
    return true;
}

static void enter_branch(struct converter *c, const struct open_if *open)
{
    const struct condition *own = open->own.condition;
    own = open->in_else ? condition_join(c->arena, CONDITION_NOT, own, NULL) : own;
    c->guard = (struct guard){ condition_join(c->arena, CONDITION_AND, open->outer.condition, own),
                               open->outer.tests_abend || open->own.tests_abend };
}

static bool convert_if(struct converter *c, const struct jcl_line *line)
{
    if (c->if_depth == MAX_JCL_NESTING)
        return converter_too_many(c, line->statement->place, "IF statements within each other",
                                  MAX_JCL_NESTING);
    struct open_if *open = &c->ifs[c->if_depth++];
    *open = (struct open_if){ line->statement->place, c->guard };
    const struct viewpoint view = {
        .arena = c->arena, .job = c->job, .step = c->job->steps.count, .within = c->prefix, .diag = &c->diag
    };
    const bool read = condition_read_if(&view, &line->text, &open->own);
    enter_branch(c, open);
    return read;
}

static bool convert_else(struct converter *c, const struct jcl_line *line)
{
    struct open_if *open = c->if_depth > 0 ? &c->ifs[c->if_depth - 1] : NULL;
    if (!open || open->in_else)
        return diag_at(&c->diag, line->statement->place, SST300A, "this ELSE has no IF");
    open->in_else = true;
    enter_branch(c, open);
    return true;
}

static bool convert_endif(struct converter *c, const struct jcl_line *line)
{
    if (c->if_depth == 0)
        return diag_at(&c->diag, line->statement->place, SST300A, "this ENDIF has no IF");
    c->guard = c->ifs[--c->if_depth].outer;
    return true;
}

/* Notes the in-stream procedure at *INDEX, and moves to its PEND. */
static bool define_procedure(struct converter *c, struct jcl_statements statements, size_t *index)
{
    const size_t start = *index;
    while (*index < statements.count && statements.items[*index].operation != JCL_PEND)
        ++*index;
    *LIST_ADD(c->arena, c->procedures) =
        (struct procedure){ statements.items[start].name, { statements.items + start, *index - start } };
    if (*index < statements.count)
        return true;
    diag_at(&c->diag, statements.items[start].place, SST300A, "this PROC has no PEND");
    return diag_advise(&c->diag, "If the file is a cataloged procedure, name its directory with --proclib.");
}

static bool convert_statement(struct converter *c, const struct jcl_statement *statement)
{
    static bool (*const rules[JCL_UNKNOWN])(struct converter *, const struct jcl_line *) = {
        [JCL_JOB] = convert_job,         [JCL_EXEC] = convert_exec, [JCL_DD] = convert_dd,
        [JCL_SET] = convert_set,         [JCL_IF] = convert_if,     [JCL_JCLLIB] = convert_jcllib,
        [JCL_INCLUDE] = convert_include, [JCL_ELSE] = convert_else, [JCL_ENDIF] = convert_endif,
        [JCL_EXPORT] = convert_export,
    };
    struct jcl_scope *scope = c->expander.scope;
    if (statement->operation == JCL_DD && c->target.scope)
        c->expander.scope = c->target.scope;
    if (statement->operation == JCL_EXEC && !*c->prefix)
        c->call = c->job->steps.count;
    struct jcl_line line;
    const bool done = converter_read_line(c, statement, &line) &&
                      (!rules[statement->operation] || rules[statement->operation](c, &line));
    c->expander.scope = scope;
    return done;
}

/* An error in an EXEC or a DD belongs to its step.  Past a limit nothing more is read. */
static void report(struct converter *c, const struct jcl_statement *statement, size_t steps_before)
{
    c->stopped |= c->diag.cause == CAUSE_LIMIT || ++c->errors == MAX_ERRORS;
    if (statement->operation == JCL_EXEC && c->job->steps.count == steps_before && !c->stopped)
        converter_add_step(c, statement);
    const bool of_step = (statement->operation == JCL_EXEC || statement->operation == JCL_DD) &&
                         c->target.steps.end > 0 && !c->stopped;
    log_diag(of_step ? &c->job->steps.items[c->target.step].log : &c->job->log, &c->diag);
}

void convert_all(struct converter *c, struct jcl_statements statements)
{
    for (size_t i = 0; i < statements.count && !c->stopped; i++) {
        const struct jcl_statement *statement = &statements.items[i];
        const size_t steps = c->job->steps.count;
        if (statement->operation == JCL_NULL && i + 1 < statements.count) {
            diag_at(&c->diag, statement[1].place, SST341W,
                    "the // on line %zu ends the job, so this and the rest are not read",
                    statement->place.card->line);
            log_diag(&c->job->log, &c->diag);
            return;
        }
        if (!(statement->operation == JCL_PROC ? define_procedure(c, statements, &i)
                                               : convert_statement(c, statement)))
            report(c, statement, steps);
    }
}

/* The PARM as its program gets it, or NULL if it is empty.  It loses its outer parentheses, and a single
 * value loses its apostrophes too.  A doubled ampersand stands for one. */
static const char *parm_text(struct arena *arena, const struct jcl_parameter *parm)
{
    const struct jcl_parameters list = jcl_subparameters(arena, parm);
    const char *value = *parm->value == '(' && list.count > 1
                            ? arena_text(arena, parm->value + 1, strlen(parm->value) - 2)
                        : *parm->value == '(' && *list.items->keyword
                            ? arena_format(arena, "%s=%s", list.items->keyword, list.items->value)
                            : jcl_unquote(arena, *parm->value == '(' ? list.items->value : parm->value);
    char *text = arena_alloc(arena, strlen(value) + 1);
    for (char *to = text; *value; value += value[0] == '&' && value[1] == '&' ? 2 : 1)
        *to++ = *value;
    return *text ? text : NULL;
}

static void finish_steps(struct converter *c)
{
    for (size_t i = 0; i < c->job->steps.count; i++) {
        struct job_step *step = &c->job->steps.items[i];
        const struct draft_step *draft = &c->drafts.items[i];
        struct diag diag = { NO_MESSAGE };
        const struct viewpoint view = {
            .arena = c->arena, .job = c->job, .step = i, .within = step->name, .diag = &diag
        };
        step->parm = draft->parm ? parm_text(c->arena, draft->parm) : NULL;
        step->condition = condition_of_step(&view, draft->guard, c->job_cond, draft->cond);
        const bool has_condition = !diag_failed(&diag);
        if (!has_condition)
            log_diag(&step->log, &diag);
        if (!c->stopped && !converter_settle_data(c, i))
            log_diag(&step->log, &c->diag);
        draft_finish(&view, draft, step);
        if (step->program == PROGRAM_STUB && has_condition) /* nothing else about it matters */
            step->log = (struct log){ c->arena };
    }
}

static void define_site_symbols(struct converter *c)
{
    for (size_t i = c->site->symbols.count; i-- > 0;) {
        const char *text = c->site->symbols.items[i];
        const size_t length = strcspn(text, "=");
        *LIST_ADD(c->arena, c->fixed.symbols) =
            (struct jcl_symbol){ arena_text(c->arena, text, length), text + length + (text[length] == '='),
                                 true };
    }
    *LIST_ADD(c->arena, c->fixed.symbols) =
        (struct jcl_symbol){ "SYSUID", text_upper(c->arena, c->site->user, strlen(c->site->user)), true };
    c->symbols.outer = &c->fixed;
    c->expander = (struct jcl_expander){ c->arena, &c->symbols, &c->site->now };
}

struct conversion {
    struct arena *arena;
    const struct job_site *site;
    const char *path;
    struct job *first;
};

/* Each job of a file starts afresh, with no symbols or procedures of the one before it. */
static struct converter *start_job(const struct conversion *conversion, struct job *job)
{
    struct converter *c = NEW(conversion->arena, struct converter);
    *job = (struct job){ "JOB", .log = { conversion->arena } };
    *c = (struct converter){ .arena = conversion->arena, .site = conversion->site, .job = job, .prefix = "" };
    define_site_symbols(c);
    return c;
}

/* Takes the statements of the next job from REST. */
static struct jcl_statements take_job(struct jcl_statements *rest)
{
    struct jcl_statements job = { rest->items, 0 };
    for (bool begun = false; job.count < rest->count; job.count++) {
        const enum jcl_operation operation = job.items[job.count].operation;
        if (begun && operation == JCL_JOB)
            break;
        begun |= operation == JCL_EXEC;
    }
    rest->count -= job.count;
    rest->items = rest->count > 0 ? rest->items + job.count : NULL;
    return job;
}

static void convert_one(struct converter *c, const char *path, struct jcl_statements statements)
{
    struct job *job = c->job;
    convert_all(c, statements);
    if (c->if_depth > 0 && !c->stopped) {
        diag_at(&c->diag, c->ifs[c->if_depth - 1].place, SST300A, "this IF has no ENDIF");
        log_diag(&job->log, &c->diag);
    }
    if (job->steps.count == 0 && job->log.errors == 0)
        log_message(&job->log, SST300A, "%s has no EXEC statement", path);
    finish_steps(c);
}

static void convert_file(void *context)
{
    const struct conversion *conversion = context;
    struct converter *c = start_job(conversion, conversion->first);
    struct jcl_statements rest = { 0 };
    if (!converter_read_file(c, conversion->path, (struct place){ NULL }, &rest)) {
        log_diag(&c->job->log, &c->diag);
        return;
    }
    convert_one(c, conversion->path, take_job(&rest));
    while (rest.count > 0) {
        c = start_job(conversion, c->job->next = NEW(c->arena, struct job));
        convert_one(c, arena_format(c->arena, "the last job of %s", conversion->path), take_job(&rest));
    }
}

struct job *job_read(struct arena *arena, const char *path, const struct job_site *site)
{
    struct job *job = NEW(arena, struct job);
    struct conversion conversion = { .arena = arena, .site = site, .path = path, .first = job };
    if (!arena_within_budget(arena, convert_file, &conversion)) {
        *job = (struct job){ job->name, .log = { arena } };
        log_message(&job->log, SST013A, "%s takes more than %zu MiB to prepare", path, PLAN_BUDGET / MIB);
    }
    return job;
}

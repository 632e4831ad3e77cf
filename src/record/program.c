/* program.c - compiles clauses, and works out the length of their records.
 *
 * That length comes from the statement and never from the data.  It is the greatest over three kinds of
 * record: those that no condition has caught, those caught with HIT=NEXT, and those that are finished. */
#include "config.h"

#include "record/contents.h"
#include "record/routine.h"

struct compiler {
    struct liner liner;
    struct program *program;
    const struct reformat *reformat;
    size_t limit; /* on the length of any record */
    size_t passing, caught, finished;
    struct {
        const uint8_t *passing, *caught, *finished;
    } contents; /* of the same three kinds */
    bool stays_open;
    bool may_be_variable; /* no BUILD has ruled out that the records are variable */
};

static bool inconsistent(const struct compiler *compiler, struct place place, int reason, const char *why)
{
    const struct scope *scope = &compiler->liner.scope;
    return diag_at(scope->diag, place, ICE126A, "INCONSISTENT REFORMATTING FOR %s - REASON CODE %02d - %s",
                   scope->statement, reason, why);
}

static bool check_build(struct compiler *compiler, struct items items)
{
    const struct scope *scope = &compiler->liner.scope;
    const struct item *first = items.items, *last = first + items.count - 1;
    const struct record_format *out = &compiler->program->out;
    if (last->kind == ITEM_FIELD && last->field.length == 0 && !out->variable && !scope->format.open)
        return inconsistent(compiler, last->place, 2, "fixed records need a length after each position");
    const bool has_rdw = first->kind == ITEM_FIELD && !first->translation && !first->field.parsed &&
                         first->column <= 1 && first->field.offset == 0 && first->field.length >= RDW_LENGTH;
    compiler->may_be_variable &= has_rdw;
    if (!out->variable || (has_rdw && (items.count > 1 || first->field.length > RDW_LENGTH)))
        return true;
    diag_at(scope->diag, first->place, ICE251A, "MISSING RDW OR DATA FOR %s - REASON CODE %s",
            scope->statement,
            has_rdw ? "06 - nothing follows the RDW" : "03 - a variable record must start with its RDW");
    return diag_advise(scope->diag,
                       "Start with 1,4; the data begins at position 5. OUTFIL VTOF makes fixed records.");
}

static bool add_line(struct compiler *compiler, struct routine *routine, struct items items,
                     enum line_kind kind)
{
    return line_compile(LIST_ADD(compiler->liner.scope.arena, routine->lines), &compiler->liner, items, kind);
}

static bool add_blank_lines(struct compiler *compiler, struct routine *routine, size_t count)
{
    const struct scope *scope = &compiler->liner.scope;
    struct item blank = { .kind = ITEM_CONSTANT,
                          .column = compiler->program->out.variable ? RDW_LENGTH + 1 : 1,
                          .repeat = 1,
                          .constant = { &scope->dialect->charset->blank, 1 } };
    while (count-- > 0)
        if (!add_line(compiler, routine, (struct items){ &blank, 1 }, LINE_BUILD))
            return false;
    return true;
}

/* Between items, one slash only starts a new line.  At either end, each makes a blank one. */
static bool compile_build(struct compiler *compiler, struct routine *routine)
{
    const struct items all = routine->clause->items;
    size_t slashes = 0, lines = 0;
    for (size_t at = 0; at < all.count;) {
        struct items line = { all.items + at, 0 };
        for (; at < all.count && all.items[at].kind != ITEM_NEW_LINE; at++)
            line.count++;
        if (line.count == 0) {
            slashes += all.items[at++].repeat;
            continue;
        }
        if (!add_blank_lines(compiler, routine, slashes - (lines++ > 0)) || !check_build(compiler, line) ||
            !add_line(compiler, routine, line, LINE_BUILD))
            return false;
        slashes = 0;
    }
    return lines > 0 ? add_blank_lines(compiler, routine, slashes)
                     : inconsistent(compiler, all.items[0].place, 7, "BUILD has nothing but slashes");
}

static bool compile_overlay(struct compiler *compiler, struct routine *routine)
{
    const struct items items = routine->clause->items;
    const struct scope *scope = &compiler->liner.scope;
    for (size_t i = 0; i < items.count && scope->format.variable; i++) {
        if (items.items[i].column <= RDW_LENGTH && (items.items[i].column > 0 || i == 0)) {
            diag_at(scope->diag, items.items[i].place, ICE241A, "%s COLUMN OVERLAPS RECORD DESCRIPTOR WORD",
                    scope->statement);
            return diag_advise(scope->diag,
                               "The data of a variable record starts at column 5: write 5: or more.");
        }
    }
    return add_line(compiler, routine, items, LINE_OVERLAY);
}

static bool compile_condition(struct compiler *compiler, const struct cond *cond,
                              const struct filter **filter)
{
    struct scope scope = compiler->liner.scope;
    scope.format.lrecl = MAX_RECORD_LENGTH;
    scope.format.text &= !compiler->liner.writes_binary;
    scope.short_rule = SHORT_IS_PADDED;
    scope.pad = scope.dialect->charset->blank;
    return !cond || (*filter = filter_compile(&scope, cond, false));
}

static bool compile_group(struct compiler *compiler, struct routine *routine)
{
    const struct clause *clause = routine->clause;
    for (size_t i = 0; i < clause->items.count; i++)
        routine->pushed = size_max(routine->pushed, field_end(&clause->items.items[i].field));
    routine->state =
        liner_reserve(&compiler->liner, sizeof(struct group_state) + clause->key.length + routine->pushed);
    return liner_read(&compiler->liner, &clause->key) &&
           compile_condition(compiler, clause->end, &routine->end) && compile_overlay(compiler, routine);
}

/* The greatest length after the routine, given that before it. */
static size_t length_after(struct compiler *compiler, struct routine *routine, size_t length)
{
    const struct clause *clause = routine->clause;
    if (clause->action == ACTION_FINDREP) {
        routine->room = compiler->program->out;
        routine->room.lrecl = clause->findrep->max_length ? clause->findrep->max_length
                                                          : size_max(length, compiler->reformat->ifoutlen);
        if (routine->room.variable)
            routine->room.lrecl = size_max(routine->room.lrecl, RDW_LENGTH + 1);
        return routine->room.lrecl;
    }
    size_t after = clause->action == ACTION_BUILD ? 0 : length;
    for (size_t i = 0; i < routine->lines.count; i++) {
        const struct line *line = &routine->lines.items[i];
        after = size_max(after, size_min(line_length(line, length), size_max(line->length, compiler->limit)));
        compiler->stays_open |= line->rest != NULL;
    }
    return after;
}

static void follow_lengths(struct compiler *compiler, struct routine *routine)
{
    const enum when when = routine->clause->when;
    size_t before = when == WHEN_ANY ? compiler->caught : compiler->passing;
    if (when == WHEN_CONDITION)
        before = size_max(before, compiler->caught);
    const size_t after = length_after(compiler, routine, before);
    if (when != WHEN_CONDITION && when != WHEN_ANY)
        compiler->passing = after;
    if (routine->ends_clauses)
        compiler->finished = size_max(compiler->finished, after);
    else if (routine->clause->hit_next)
        compiler->caught = size_max(compiler->caught, after);
    compiler->program->longest = size_max(compiler->program->longest, after);
}

static const uint8_t *contents_before(const struct compiler *compiler, enum when when)
{
    const uint8_t *passing = compiler->contents.passing, *caught = compiler->contents.caught;
    return when == WHEN_ANY         ? caught
           : when == WHEN_CONDITION ? contents_either(compiler->liner.scope.arena, passing, caught)
                                    : passing;
}

static void follow_contents(struct compiler *compiler, const struct routine *routine)
{
    const struct scope *scope = &compiler->liner.scope;
    const struct clause *clause = routine->clause;
    const uint8_t *after = contents_after(scope, clause, scope->format.contents);
    const uint8_t **those = routine->ends_clauses ? &compiler->contents.finished : &compiler->contents.caught;
    if (clause->when != WHEN_CONDITION && clause->when != WHEN_ANY)
        compiler->contents.passing = after;
    else
        *those = contents_either(scope->arena, *those, after);
}

static bool compile_clause(struct compiler *compiler, struct routine *routine)
{
    const struct clause *clause = routine->clause;
    compiler->liner.scope.format.contents = contents_before(compiler, clause->when);
    if (!compile_condition(compiler, clause->cond, &routine->filter) ||
        (clause->action == ACTION_BUILD && !compile_build(compiler, routine)) ||
        (clause->action == ACTION_OVERLAY && !compile_overlay(compiler, routine)) ||
        (clause->action == ACTION_PUSH && !compile_group(compiler, routine)))
        return false;
    const bool conditional = clause->when == WHEN_CONDITION || clause->when == WHEN_ANY;
    routine->ends_clauses =
        (conditional && !clause->hit_next) || routine->lines.count > 1 || !compiler->reformat->ifthen;
    follow_lengths(compiler, routine);
    follow_contents(compiler, routine);
    return true;
}

/* For COUNT clauses in a row with WHEN=(condition).  After HIT=NEXT the record is looked up anew, since it
 * may have changed. */
static void tabulate_clauses(struct arena *arena, struct routine *routines, size_t count)
{
    struct choice *choices = NEW_ARRAY(arena, struct choice, count);
    bool only_first = true;
    for (size_t i = 0; i < count; i++) {
        choices[i] = filter_as_choice(routines[i].filter);
        only_first &= routines[i].ends_clauses;
    }
    for (size_t first = 0, taken; (taken = count - first) > 0; first += taken) {
        const struct table *table = table_create(arena, choices + first, &taken, only_first);
        for (size_t i = 0; i < taken; i++) {
            routines[first + i].table = table;
            routines[first + i].choice = i;
        }
    }
}

static void settle_format(struct compiler *compiler)
{
    struct program *program = compiler->program;
    const struct liner *liner = &compiler->liner;
    const size_t natural = size_max(compiler->passing, size_max(compiler->caught, compiler->finished));
    struct record_format *out = &program->out;
    const bool cuts = compiler->reformat->ifoutlen > 0;
    program->open_ended = program->in_place && compiler->stays_open;
    out->lrecl = cuts ? size_max(compiler->reformat->ifoutlen, out->variable ? RDW_LENGTH + 1 : 1) : natural;
    out->open = out->ragged =
        program->in.open && !cuts && (compiler->stays_open || natural >= program->in.lrecl);
    out->text &= !liner->writes_binary;
    out->recoded |= liner->recodes;
    out->unknown &= out->open || compiler->may_be_variable;
    out->contents = contents_either(liner->scope.arena, contents_before(compiler, WHEN_CONDITION),
                                    compiler->contents.finished);
    program->longest = size_max(program->longest, out->lrecl);

    program->reach = liner->reach;
    /* PARSE sees the blanks past a line's end too. */
    if (program->in.ragged && !program->in.open && compiler->reformat->parsed_size > 0)
        program->reach.end = size_max(program->reach.end, program->in.lrecl);
    program->state_size = liner->state_size;
    program->parsed_size = compiler->reformat->parsed_size;
    program->capacity = size_max(size_max(program->in.lrecl, program->longest), liner->reach.end);
    program->workspace_size = 2 * program->capacity + program->parsed_size + liner->widest + FINDER_OVERREAD;
}

const struct program *program_compile(const struct scope *scope, const struct reformat *reformat,
                                      bool to_fixed)
{
    const size_t count = reformat->clauses.count;
    struct routine *routines = NEW_ARRAY(scope->arena, struct routine, count);
    struct program *program = NEW(scope->arena, struct program);
    *program = (struct program){ .dialect = scope->dialect,
                                 .in = scope->format,
                                 .out = scope->format,
                                 .routines = routines,
                                 .count = count };
    program->out.variable &= !to_fixed;
    program->in_place = !reformat->ifthen && count > 0 && reformat->clauses.items[0].action == ACTION_BUILD;
    program->refuses_short =
        program->in_place && scope->format.variable && scope->short_rule != SHORT_IS_PADDED;
    program->pad = program->in_place && scope->format.variable ? scope->pad : scope->dialect->charset->blank;

    struct compiler compiler = { .liner = { *scope, .unbounded = !program->in_place },
                                 .program = program,
                                 .reformat = reformat,
                                 .limit = size_max(scope->format.lrecl, MAX_VARIABLE_LRECL),
                                 .passing = scope->format.lrecl,
                                 .may_be_variable = !to_fixed,
                                 .contents.passing = scope->format.contents };
    for (size_t i = 0; i < count; i++) {
        routines[i].clause = &reformat->clauses.items[i];
        if (!compile_clause(&compiler, &routines[i]))
            return NULL;
    }
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && routines[end].clause->when == WHEN_CONDITION)
            end++;
        tabulate_clauses(scope->arena, routines + first, end - first);
    }
    settle_format(&compiler);
    return program;
}

const struct program *program_without(const struct scope *scope, const struct program *program,
                                      const bool *dropped, size_t kept, const struct cond *cond)
{
    static const struct cond always = { COND_ALL };
    struct compiler compiler = { .liner = { *scope } };
    LIST(struct routine) routines = { NULL };
    compiler.liner.scope.dialect = program->dialect;
    for (size_t i = 0; i < program->count; i++) {
        if (dropped[i] && i != kept)
            continue;
        struct routine *routine = LIST_ADD(scope->arena, routines);
        *routine = program->routines[i];
        routine->table = NULL;
        if (i == kept && !compile_condition(&compiler, cond ? cond : &always, &routine->filter))
            return NULL;
    }
    struct program *rest = arena_copy(scope->arena, program, sizeof *program);
    rest->routines = routines.items;
    rest->count = routines.count;
    return rest;
}

static size_t routine_source(const struct routine *routine, size_t offset)
{
    const enum action action = routine->clause->action;
    if (action == ACTION_NONE)
        return offset;
    if (routine->lines.count != 1)
        return NO_SOURCE;
    const size_t source =
        line_source(routine->lines.items, action == ACTION_BUILD ? LINE_BUILD : LINE_OVERLAY, offset);
    return routine->clause->when == WHEN_INIT || source == offset ? source : NO_SOURCE;
}

size_t program_source(const struct program *program, size_t offset)
{
    for (size_t i = program->count; i-- > 0 && offset != NO_SOURCE;)
        offset = program->in.variable && offset < RDW_LENGTH ? NO_SOURCE
                                                             : routine_source(&program->routines[i], offset);
    return program->in.variable && offset < RDW_LENGTH ? NO_SOURCE : offset;
}

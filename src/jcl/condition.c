/* condition.c - reads COND and IF, and evaluates them. */
#include "config.h"

#include "jcl/condition.h"

#include "base/text.h"
#include "base/utf8.h"
#include "jcl/job.h"
#include "jcl/statement.h"

#define MAX_CODE 4095
#define NOT_SIGN "\xC2\xAC"

static const char *const comparisons[] = {
    [WHEN_LESS] = "LT <",
    [WHEN_EQUAL] = "EQ =",
    [WHEN_GREATER] = "GT >",
    [WHEN_LESS | WHEN_EQUAL] = "LE NG <= ^> !> " NOT_SIGN ">",
    [WHEN_LESS | WHEN_GREATER] = "NE ^= != " NOT_SIGN "=",
    [WHEN_GREATER | WHEN_EQUAL] = "GE NL >= ^< !< " NOT_SIGN "<",
};

unsigned comparison_named(const char *word)
{
    const size_t row = JCL_ROW(word, comparisons);
    return row < COUNT_OF(comparisons) ? (unsigned)row : 0;
}

const char *comparison_name(unsigned comparison)
{
    static const char *const names[] = { "", "lt", "eq", "le", "gt", "ne", "ge" };
    return names[comparison];
}

bool comparison_holds(unsigned comparison, int left, int right)
{
    return comparison & (left < right ? WHEN_LESS : left == right ? WHEN_EQUAL : WHEN_GREATER);
}

bool condition_holds(const struct condition *condition, const struct step_end *outcomes)
{
    if (!condition)
        return true;
    const enum condition_kind kind = condition->kind;
    if (kind == CONDITION_NOT)
        return !condition_holds(condition->left, outcomes);
    if (kind == CONDITION_AND || kind == CONDITION_OR)
        return condition_holds(condition->left, outcomes) == (kind == CONDITION_OR)
                   ? kind == CONDITION_OR
                   : condition_holds(condition->right, outcomes);
    int highest = 0;
    for (size_t i = condition->steps.first; i < condition->steps.end; i++) {
        const struct step_end outcome = outcomes[i];
        if ((kind == CONDITION_RAN && outcome.ending != NOT_RUN) ||
            (kind == CONDITION_ABENDED && outcome.ending == ABENDED) ||
            (kind == CONDITION_ANY && outcome.ending == RETURNED &&
             comparison_holds(condition->comparison, outcome.code, condition->code)))
            return true;
        if (outcome.ending == RETURNED && outcome.code > highest)
            highest = outcome.code;
    }
    return kind == CONDITION_HIGHEST && comparison_holds(condition->comparison, highest, condition->code);
}

static const struct condition *keep(struct arena *arena, struct condition condition)
{
    return arena_copy(arena, &condition, sizeof condition);
}

const struct condition *condition_join(struct arena *arena, enum condition_kind kind,
                                       const struct condition *left, const struct condition *right)
{
    if (!left || (!right && kind != CONDITION_NOT))
        return left ? left : right;
    return keep(arena, (struct condition){ .kind = kind, .left = left, .right = right });
}

/* Whether NAME may be a step within STEP, which stands for a procedure that is missing or is a stub. */
static bool may_hide(const struct job_step *step, const char *within, const char *name)
{
    if (*step->program_name && step->program != PROGRAM_STUB)
        return false;
    for (const char *own = step->name; own; own = strchr(own, '.') ? strchr(own, '.') + 1 : NULL)
        if (strncmp(step->name, within, (size_t)(own - step->name)) == 0 && text_starts(name, own) &&
            name[strlen(own)] == '.')
            return true;
    return false;
}

bool viewpoint_find(const struct viewpoint *view, const char *name, struct place place,
                    struct step_range *steps)
{
    const struct job_step *all = view->job->steps.items;
    for (size_t prefix = strlen(view->within) + 1; prefix-- > 0;) {
        if (prefix > 0 && view->within[prefix - 1] != '.')
            continue;
        const char *whole = arena_format(view->arena, "%.*s%s", (int)prefix, view->within, name);
        size_t end = view->step;
        while (end > 0 && !job_step_is_named(&all[end - 1], whole))
            end--;
        if (end == 0)
            continue;
        *steps = (struct step_range){ end - 1, end };
        while (steps->first > all[end - 1].call && job_step_is_named(&all[steps->first - 1], whole))
            steps->first--;
        return true;
    }
    for (size_t i = view->step; i-- > 0;)
        if (may_hide(&all[i], view->within, name)) {
            *steps = (struct step_range){ i, i + 1 };
            return true;
        }
    return diag_at(view->diag, place, SST303A, "no earlier step is named %.100s", name);
}

static bool read_code(const char *text, int *code)
{
    uint64_t number;
    const bool valid = text_is_number(text, MAX_CODE, &number);
    *code = (int)number;
    return valid;
}

struct if_reader {
    const struct viewpoint *view;
    const struct jcl_text *text;
    const char *at;
    struct jcl_parameter token; /* its value is in upper case, and empty at the end */
    bool tests_abend;
};

static void advance(struct if_reader *r)
{
    const char *start = r->at + strspn(r->at, JCL_BLANKS);
    r->at = start + strspn(start, JCL_NAME_CHARACTERS ".");
    if (r->at == start && *start) {
        utf8_next(&r->at);
        r->at += !strchr("()&|", *start) && *r->at && strchr("<>=", *r->at);
    }
    r->token = (struct jcl_parameter){ "", text_upper(r->view->arena, start, (size_t)(r->at - start)),
                                       jcl_place(r->text, start, r->at) };
}

static bool accept(struct if_reader *r, const char *words)
{
    const bool found = jcl_among(r->token.value, words);
    if (found)
        advance(r);
    return found;
}

static const struct condition *expected(const struct if_reader *r, const char *what)
{
    diag_at(r->view->diag, r->token.place, SST301A, "IF: expected %s", what);
    return NULL;
}

/* [step.]RC comparison code | [step.](ABEND | RUN) [(= | NE) (TRUE | FALSE)] */
static const struct condition *read_test(struct if_reader *r)
{
    const struct viewpoint *view = r->view;
    const char *word = r->token.value, *dot = strrchr(word, '.');
    struct condition test = { .steps = { 0, view->step } };
    const char *subject = dot ? dot + 1 : word;
    if (jcl_among(subject, "ABENDCC")) {
        diag_at(view->diag, r->token.place, SST002A, "ABENDCC is not supported");
        diag_advise(view->diag, "Not every abend here has a code. Test ABEND.");
        return NULL;
    }
    if (!jcl_among(subject, "RC RUN ABEND"))
        return expected(r, "RC, ABEND, or a step's RC, ABEND or RUN");
    if (dot && !viewpoint_find(view, arena_text(view->arena, word, (size_t)(dot - word)), r->token.place,
                               &test.steps))
        return NULL;
    advance(r);
    if ((test.comparison = comparison_named(r->token.value)))
        advance(r);
    if (jcl_among(subject, "RC")) {
        if (!test.comparison || !read_code(r->token.value, &test.code))
            return expected(r, "a comparison with a code from 0 to 4095");
        advance(r);
        test.kind = dot && test.steps.end - test.steps.first == 1 ? CONDITION_ANY : CONDITION_HIGHEST;
        return keep(view->arena, test);
    }
    const bool is_false = jcl_among(r->token.value, "FALSE") && test.comparison;
    if (test.comparison && !accept(r, "TRUE FALSE"))
        return expected(r, "TRUE or FALSE");
    test.kind = jcl_among(subject, "RUN") ? CONDITION_RAN : CONDITION_ABENDED;
    r->tests_abend |= test.kind == CONDITION_ABENDED;
    const bool negated = is_false != (test.comparison && !(test.comparison & WHEN_EQUAL));
    return negated ? condition_join(view->arena, CONDITION_NOT, keep(view->arena, test), NULL)
                   : keep(view->arena, test);
}

static const struct condition *read_expression(struct if_reader *r, unsigned depth);

/* [NOT] (test | "(" expression ")") */
static const struct condition *read_term(struct if_reader *r, unsigned depth)
{
    if (depth > 2 * MAX_JCL_NESTING)
        return expected(r, "an expression that is less deeply nested");
    if (accept(r, "NOT ^ ! " NOT_SIGN))
        return condition_join(r->view->arena, CONDITION_NOT, read_term(r, depth + 1), NULL);
    if (!accept(r, "("))
        return read_test(r);
    const struct condition *inner = read_expression(r, depth + 1);
    return !inner || accept(r, ")") ? inner : expected(r, "AND, OR or a closing parenthesis");
}

/* term [(AND | OR) term]...  In JCL the two bind alike, from left to right. */
static const struct condition *read_expression(struct if_reader *r, unsigned depth)
{
    const struct condition *left = read_term(r, depth);
    for (bool both; left && ((both = accept(r, "AND &")) || accept(r, "OR |"));) {
        const struct condition *right = read_term(r, depth);
        left =
            right ? condition_join(r->view->arena, both ? CONDITION_AND : CONDITION_OR, left, right) : NULL;
    }
    return left;
}

bool condition_read_if(const struct viewpoint *view, const struct jcl_text *text, struct guard *guard)
{
    struct if_reader r = { view, text, text->text };
    advance(&r);
    const struct condition *condition = read_expression(&r, 0);
    *guard = (struct guard){ condition, r.tests_abend };
    return condition && (!*r.token.value || expected(&r, "AND, OR or THEN"));
}

enum after_abend { NEVER, EVEN, ONLY };

/* (code,comparison[,step]), which holds when the step is to be bypassed. */
static const struct condition *read_cond_test(const struct viewpoint *view, const struct jcl_parameter *cond,
                                              struct jcl_parameters parts)
{
    struct condition test = { CONDITION_ANY, .steps = { 0, view->step } };
    const unsigned written =
        parts.count == 2 || parts.count == 3 ? comparison_named(parts.items[1].value) : 0;
    if (!written || !read_code(parts.items[0].value, &test.code)) {
        jcl_refuse(cond, "(code,operator[,step]), a list of those, EVEN or ONLY", view->diag);
        return NULL;
    }
    /* COND has the code on the left. */
    test.comparison = (written & WHEN_EQUAL) | (written & WHEN_LESS ? WHEN_GREATER : 0) |
                      (written & WHEN_GREATER ? WHEN_LESS : 0);
    const char *step = parts.count == 3 ? parts.items[2].value : NULL;
    if (step && !viewpoint_find(view, text_upper(view->arena, step, strlen(step)), cond->place, &test.steps))
        return NULL;
    return keep(view->arena, test);
}

static const struct condition *read_cond(const struct viewpoint *view, const struct jcl_parameter *cond,
                                         enum after_abend *after_abend)
{
    if (!cond || !*cond->value)
        return NULL;
    const struct jcl_parameters list = jcl_subparameters(view->arena, cond);
    if (*list.items[0].value != '(' && !jcl_among(list.items[0].value, "EVEN ONLY"))
        return read_cond_test(view, cond, list);
    const struct condition *bypass = NULL;
    for (size_t i = 0; i < list.count; i++) {
        if (jcl_among(list.items[i].value, "EVEN ONLY"))
            *after_abend = jcl_among(list.items[i].value, "EVEN") ? EVEN : ONLY;
        else
            bypass =
                condition_join(view->arena, CONDITION_OR, bypass,
                               read_cond_test(view, cond, jcl_subparameters(view->arena, &list.items[i])));
    }
    return bypass;
}

const struct condition *condition_of_step(const struct viewpoint *view, struct guard guard,
                                          const struct jcl_parameter *job, const struct jcl_parameter *exec)
{
    struct arena *arena = view->arena;
    enum after_abend after_abend = guard.tests_abend ? EVEN : NEVER;
    const struct condition *bypass = read_cond(view, job, &after_abend);
    bypass = condition_join(arena, CONDITION_OR, bypass, read_cond(view, exec, &after_abend));
    const struct condition *abended =
        keep(arena, (struct condition){ CONDITION_ABENDED, .steps = { 0, view->step } });
    if (after_abend == NEVER && view->step > 0)
        bypass = condition_join(arena, CONDITION_OR, abended, bypass);
    const struct condition *runs = condition_join(arena, CONDITION_AND, guard.condition,
                                                  condition_join(arena, CONDITION_NOT, bypass, NULL));
    return condition_join(arena, CONDITION_AND, after_abend == ONLY ? abended : NULL, runs);
}

/* operators.c - finds a statement's operator, and reads its operands. */
#include "config.h"

#include "icetool/operators.h"

#include <strings.h>

#include "icetool/operation.h"

const struct tool_operator *const operators[] = {
    &copy_operator,     &count_operator,   &datasort_operator,
    &defaults_operator, &display_operator, &merge_operator,
    &mode_operator,     &occur_operator,   &range_operator,
    &resize_operator,   &select_operator,  &sort_operator,
    &splice_operator,   &stats_operator,   &subset_operator,
    &unique_operator,   &verify_operator,  NULL,
};

static const struct tool_operator *find_operator(const char *word, bool strict)
{
    int (*const compare)(const char *, const char *) = strict ? strcmp : strcasecmp;
    for (const struct tool_operator *const *kind = operators; *kind; kind++)
        if (compare((*kind)->name, word) == 0)
            return *kind;
    return compare(word, "OCCURS") == 0 ? &occur_operator : NULL;
}

static bool has_one_of(const struct operation *operation, const char *names)
{
    char *rest = arena_format(operation->arena, "%s", names);
    for (const char *name; (name = strsep(&rest, "/"));)
        for (size_t slot = 1; slot < TOOL_SLOTS; slot++)
            if (setting_is(&operation->settings[slot], name))
                return true;
    return false;
}

static void check_needs(struct parser *p, const struct operation *operation)
{
    char *rest = arena_format(operation->arena, "%s", operation->kind->needs);
    for (const char *names; (names = strsep(&rest, " "));)
        if (!has_one_of(operation, names))
            operand_missing(p, operation->statement.place, names);
}

static void gather_ons(struct parser *p, struct operation *operation)
{
    const struct setting *first = &operation->settings[TOOL_ON];
    operand_limit(p, first, operation->kind->most_on);
    for (const struct setting *setting = first; setting && given(setting) && !parser_failed(p);
         setting = setting->next) {
        on_restrict(p, setting->value, operation->kind->on_kinds);
        *LIST_ADD(p->arena, operation->ons) = arena_copy(p->arena, setting->value, sizeof(struct on));
    }
}

/* The parser that DFSORT's statements share has several numbers for what ICETOOL calls one error. */
static void restate_syntax_error(const struct operation *operation, struct diag *diag)
{
    const struct diag found = *diag;
    diag_at(diag, found.place, ICE604A, "ERROR IN KEYWORD, PARAMETER, OR DELIMITER - %s", found.text);
    diag_advise(diag, "%s",
                found.cause == CAUSE_FORMAT ? "Write one such as CH, ZD, PD or BI after the length."
                                            : found.advice);
    advise_on_operand(operation, diag);
}

bool operator_parse(struct operation *operation, const struct reading *reading, struct diag *diag)
{
    const struct statement *statement = &operation->statement;
    const struct tool_operator *kind = operation->kind = find_operator(statement->operation, reading->strict);
    if (!kind) {
        diag_at(diag, statement->place, ICE614A, "INVALID OPERATOR");
        advise_on_operator(statement->operation, diag);
        return false;
    }
    struct parser p = parser_make(reading, statement, diag);
    p.overreach = ICE620A;
    p.complaint = ICE604A;
    p.doubtful = &operation->doubtful;
    if (*p.at && !parser_failed(&p))
        parse_operands(&p, &kind->operands, operation->settings);
    if (*p.at)
        parser_expected(&p, "a blank after the operand");
    check_needs(&p, operation);
    gather_ons(&p, operation);
    if (kind->check && !parser_failed(&p))
        kind->check(&p, operation);
    if (diag->cause == CAUSE_SYNTAX || diag->cause == CAUSE_FORMAT)
        restate_syntax_error(operation, diag);
    return !parser_failed(&p);
}

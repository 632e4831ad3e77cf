/* select.c - SELECT, which sorts on its ON fields and picks records by how many share them. */
#include "config.h"

#include "icetool/operation.h"
#include "operator/duplicates.h"

#define MOST_OCCURRENCES 99

static bool prepare(struct operation *operation)
{
    const struct keyer *keyer = operation_keyer(operation);
    const struct pick pick = criterion_pick(&operation->settings[TOOL_CRITERION]);
    struct task_plan *task = &operation->planner.plan->task;
    operation->after_sort = duplicates_create(operation->arena, pick, keyer);
    /* A SORT statement's keys need not be the ON fields. */
    task->wants_firsts = pick_is_every_first(pick) && !given(&operation->settings[TOOL_DISCARD]) &&
                         !task->deck.statements[STATEMENT_SORT];
    return keyer != NULL;
}

static void conclude(struct operation *operation)
{
    operation_say_count(operation, operation->result.counts.accepted);
    operation_say_chosen(operation, operation->after_sort->kept);
}

/* clang-format off */
static const struct operand rows[] = {
    FROM_ROW, TO_ROW, DISCARD_ROW, USING_ROW, ON_ROW, UZERO_ROW,
    { "ALLDUPS", NULL, TOOL_CRITERION },
    { "NODUPS",  NULL, TOOL_CRITERION },
    { "LAST",    NULL, TOOL_CRITERION },
    { "LASTDUP", NULL, TOOL_CRITERION },
    { "HIGHER",  take_tool_count, TOOL_CRITERION, 0, MOST_OCCURRENCES },
    { "LOWER",   take_tool_count, TOOL_CRITERION, 0, MOST_OCCURRENCES },
    { "EQUAL",   take_tool_count, TOOL_CRITERION, 0, MOST_OCCURRENCES },
    COUNT_OR_1_ROW("FIRST", TOOL_CRITERION),
    COUNT_OR_1_ROW("FIRSTDUP", TOOL_CRITERION),
};
/* clang-format on */

const struct tool_operator select_operator = {
    "SELECT",
    TOOL_OPERANDS("SELECT", rows, &vsam_operands),
    .work = "Select records by how many share their values of",
    .needs = "FROM TO/DISCARD ON ALLDUPS/NODUPS/HIGHER/LOWER/EQUAL/FIRST/LAST/FIRSTDUP/LASTDUP",
    .most_on = 10,
    .on_kinds = ON_NUMBERS | ON_CHARACTERS | ON_LONG_BINARY | ON_LONGEST_BINARY,
    .ordering = ORDER_BY_ON,
    .bans = BAN_OUTREC | BAN_SUM,
    .prepare = prepare,
    .conclude = conclude,
};

/* call.c - an operation as a call of the sort: its deck and plan, and what TOOLMSG says of the outcome. */
#include "config.h"

#include "icetool/operation.h"
#include "plan/sources.h"

static bool check_deck(const struct operation *operation, const struct deck *deck, struct diag *diag)
{
    const struct statement *const *statements = deck->statements;
    const struct setting *options = deck->options;
    const struct tool_operator *kind = operation->kind;
    const struct statement *join = statements[STATEMENT_JOINKEYS], *sum = statements[STATEMENT_SUM];
    if (kind->bans & BAN_OUTFIL && deck->outfils.count > 0)
        return diag_at(diag, deck->outfils.items[0]->place, SST002A, "OUTFIL under %s is not supported",
                       kind->name);
    if (kind->bans & BAN_OUTREC && deck->outrec)
        return diag_at(diag, statements[STATEMENT_OUTREC]->place, ICE652A,
                       "OUTREC STATEMENT FOUND BUT NOT ALLOWED - USE OUTFIL STATEMENT INSTEAD");
    if ((kind->bans & BAN_STOPAFT && given(&options[OPTION_STOPAFT])) ||
        (kind->bans & BAN_SELECTION && (deck->inclusion.cond || given(&options[OPTION_SKIPREC]))))
        return diag_at(diag, operation->settings[TOOL_USING].place, ICE653A,
                       "%s FOUND BUT NOT ALLOWED - USE THE OPERANDS OF OUTFIL INSTEAD",
                       kind->bans & BAN_SELECTION ? "INCLUDE, OMIT, SKIPREC OR STOPAFT" : "STOPAFT");
    if (sum && (kind->bans & BAN_SUM || (kind->prepare && (deck->summary.picks || deck->summary.discards))))
        return diag_at(diag, sum->place, ICE653A, "%s STATEMENT FOUND BUT NOT ALLOWED WITH %s",
                       sum->operation, kind->name);
    const struct mods_routine *exit = deck->mods.e35.name ? &deck->mods.e35 : &deck->mods.e15;
    if (exit->name &&
        (exit == &deck->mods.e35 ? kind->prepare != NULL : kind->bans & (BAN_SELECTION | BAN_STOPAFT)))
        return diag_at(
            diag, exit->place, ICE653A,
            "MODS STATEMENT FOUND BUT NOT ALLOWED WITH %s - the operator takes the place of that exit",
            kind->name);
    if (join && !kind->joins)
        return diag_at(diag, join->place, ICE429A,
                       "JOINKEYS APPLICATION IS ONLY ALLOWED WITH SORT OR COPY OPERATOR");
    if (!join && setting_is(&operation->settings[TOOL_FROM], "JKFROM"))
        return diag_at(diag, operation->settings[TOOL_FROM].place, ICE402A,
                       "JKFROM needs JOINKEYS statements in its xxxxCNTL");
    return true;
}

/* The statements that ICETOOL generates on z/OS.  They hold where xxxxCNTL and DFSPARM are silent. */
static struct implied implied_statements(const struct operation *operation)
{
    const struct setting *settings = operation->settings;
    const enum ordering ordering = operation->kind->ordering;
    struct order *order = NEW(operation->arena, struct order);
    if (ordering == ORDER_BY_ON)
        order->keys = operation_keys(operation);
    return (struct implied){ .order = ordering == ORDER_STATED ? NULL : order,
                             .unsigned_zero = given(&settings[TOOL_UZERO]),
                             .record_type =
                                 "\0FV"[given(&settings[TOOL_VSAMTYPE]) + settings[TOOL_VSAMTYPE].number],
                             .prefix = settings[TOOL_USING].value,
                             .ignores_outrec = operation->kind->ignores_outrec };
}

/* ICETOOL's own errors give 12 and belong in TOOLMSG, wherever they were found.  Any other is the sort's. */
static void sort_out_errors(struct operation *operation)
{
    struct log *log = &operation->sort_messages;
    size_t kept = 0;
    for (size_t i = 0; i < log->entries.count; i++) {
        struct log_entry *entry = &log->entries.items[i];
        const bool own = entry->cause == CAUSE_OPERATOR;
        if (own)
            log_append_entry(&operation->messages, log, entry);
        else if (operation_calls_sort(operation) || entry->severity > SEVERITY_INFORMATION)
            log->entries.items[kept++] = *entry;
        if (entry->severity == SEVERITY_ERROR)
            operation->return_code = own && operation->return_code < 16 ? 12 : 16;
    }
    log->entries.count = kept;
}

static const char *origin(const struct operation *operation, const struct texts *inputs)
{
    return operation->kind == &merge_operator ? "MERGEIN" : inputs->count > 0 ? inputs->items[0] : "JKFROM";
}

/* What ICE606I and ICE627I name after TO.  On z/OS, an operator that writes no records gives them to an E35
 * exit. */
static const char *destination(const struct operation *operation, const struct texts *outputs)
{
    return operation->kind->bans & BAN_OUTFIL ? "E35 EXIT"
           : outputs->count == 1              ? outputs->items[0]
                                              : "OUTFIL";
}

static const char *technique(const struct operation *operation)
{
    const struct tool_operator *kind = operation->kind;
    return kind == &merge_operator ? "MERGE" : kind->ordering == ORDER_COPY ? "COPY" : "SORT";
}

static void end_call(struct operation *operation, const struct step_request *request, bool completed)
{
    const char *cards = operation_cards_name(operation);
    sort_out_errors(operation);
    if (!operation_calls_sort(operation))
        return;
    log_message(&operation->sort_messages, ICE052I, "END OF DFSORT");
    log_message(&operation->messages, cards ? ICE606I : ICE627I,
                "DFSORT CALL %04u FOR %s FROM %-8s TO %-8s %s%s", operation->number, technique(operation),
                origin(operation, &request->inputs), destination(operation, &request->outputs),
                cards ? arena_format(operation->arena, "USING %s ", cards) : "",
                completed ? "COMPLETED" : "TERMINATED");
}

static bool check_cards(void *context, struct planner *planner)
{
    struct operation *operation = context;
    struct deck *deck = &planner->plan->task.deck;
    LIST_EXTEND(planner->arena, deck->doubtful, operation->doubtful);
    const struct dd *cards = operation_cards(operation, planner->setup);
    if (cards && strcmp(cards->name, "SORTCNTL") != 0)
        planner_add_work(planner, "SORT");
    return check_deck(operation, deck, &planner->diag) &&
           (!operation->kind->check_deck || operation->kind->check_deck(operation, deck));
}

static bool add_rules(void *context, struct planner *planner)
{
    struct operation *operation = context;
    struct step_request *request = planner->request;
    if (operation->kind->prepare && !operation->kind->prepare(operation))
        return false;
    if (operation->before_sort)
        *LIST_ADD(planner->arena, request->before_sort) =
            serial_plan(operation->kind->name, operation->before_sort);
    if (operation->after_sort) {
        operation->after_sort->is_folded = planner->plan->task.fold_rules != NULL;
        *LIST_ADD(planner->arena, request->after_sort) =
            serial_plan(operation->kind->name, operation->after_sort);
    }
    request->made = operation->made;
    return true;
}

bool operation_plan(struct operation *operation, struct setup *setup)
{
    const struct texts discards = operation_ddnames(operation, TOOL_DISCARD);
    struct source *cards = NEW(operation->arena, struct source);
    struct planner *planner = &operation->planner;
    struct step_request request = {
        .cards = cards,
        .implied = implied_statements(operation),
        .inputs = operation_ddnames(operation, TOOL_FROM),
        .outputs = operation_ddnames(operation, given(&operation->settings[TOOL_LIST]) ? TOOL_LIST : TOOL_TO),
        .discards = discards.count > 0 ? discards.items[0] : NULL,
        .from_program = true,
        .check = check_cards,
        .prepare = add_rules,
        .context = operation,
        .number = operation->number,
    };
    *planner =
        (struct planner){ .setup = setup, .arena = operation->arena, .log = &operation->sort_messages };
    if (operation_calls_sort(operation))
        log_message(planner->log, ICE200I, "IDENTIFIER FROM CALLING PROGRAM IS %04u", operation->number);
    if (setup_read_cards(setup, operation->arena, operation_cards(operation, setup), cards, &planner->diag) &&
        plan_request(planner, &request))
        return true;
    planner_note(planner);
    end_call(operation, &request, false);
    return false;
}

void operation_close(struct operation *operation, struct step *step)
{
    struct step_result *result = &operation->result;
    *result = step_close(step);
    const bool completed = result->return_code < 16;
    operation->return_code = completed ? result->return_code : 0;
    if (operation->validator && operation->validator->count > 0) {
        on_validator_log(operation->validator, &operation->messages);
        operation->return_code = 12;
    }
    end_call(operation, operation->planner.request, completed);
    if (completed && operation->kind->conclude)
        operation->kind->conclude(operation);
    result->return_code = operation->return_code;
    result->inputs.count = operation_calls_sort(operation) ? result->inputs.count : 0;
}

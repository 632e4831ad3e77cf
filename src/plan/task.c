/* task.c - the statements between reading and OUTREC, for the main task and a join's subtasks alike. */
#include "config.h"

#include <ctype.h>
#include <xxhash.h>

#include "field/collator.h"
#include "plan/parts.h"
#include "record/key.h"

#define DEFAULT_Y2PAST 80

void plan_dialect(const struct planner *planner, struct task_plan *task)
{
    const struct options *options = planner->setup->options;
    const struct setting *settings = task->deck.options, *window = &settings[OPTION_Y2PAST];
    const unsigned past = given(window) ? (unsigned)window->number : DEFAULT_Y2PAST;
    struct dialect *dialect = &task->dialect;
    *dialect = (struct dialect){ .charset = &planner->setup->charset,
                                 .now = &options->now,
                                 .collate_ebcdic = options->collate_ebcdic,
                                 .zoned_sign = options->zoned_sign,
                                 .flags = planner->plan->flags,
                                 .hex_constants = options->hex_constants,
                                 .szero = option_on(&settings[OPTION_SZERO], true),
                                 .chalt = option_on(&settings[OPTION_CHALT], false),
                                 .first_year =
                                     past > 100 ? past : (unsigned)options->now.local.tm_year + 1900 - past };
    dialect->collator =
        collator_create(planner->arena, settings[OPTION_COLLKEY].value, settings[OPTION_COLLKEY].place);
    for (size_t byte = 0; byte < COUNT_OF(dialect->altseq); byte++)
        dialect->altseq[byte] = task->deck.altseq ? task->deck.altseq[byte] : (uint8_t)byte;
    dialect_finish(dialect);
    if (given(window))
        log_message(planner->log, ICE168I, "CENTURY WINDOW FOR Y2 FORMAT FIELDS IS FROM %u TO %u",
                    dialect->first_year, dialect->first_year + 99);
}

enum short_rule plan_short_rule(const struct deck *deck, bool vlshrt)
{
    return option_on(&deck->options[OPTION_VLSCMP], false) ? SHORT_IS_PADDED
           : vlshrt                                        ? SHORT_IS_FALSE
                                                           : SHORT_FAILS;
}

static bool overlap(const struct field *a, const struct field *b)
{
    return a->offset < field_end(b) && b->offset < field_end(a);
}

static bool check_sum_field(const struct scope *scope, const struct summary *summary, size_t index,
                            struct key_fields keys)
{
    const struct field *field = &summary->fields.items[index].field;
    if (scope->format.variable && field->offset < RDW_LENGTH)
        return diag_at(scope->diag, field->place, ICE124A, "SUM FIELD OVERLAPS RECORD DESCRIPTOR WORD");
    for (size_t i = 0; i < keys.count; i++)
        if (overlap(field, &keys.items[i].field))
            return diag_at(scope->diag, field->place, ICE119A, "SUM FIELD OVERLAPS CONTROL FIELD %s",
                           field_text(&keys.items[i].field).text);
    for (size_t i = 0; i < index; i++)
        if (overlap(field, &summary->fields.items[i].field))
            return diag_at(scope->diag, field->place, ICE125A, "SUM FIELD OVERLAPS SUM FIELD %s",
                           field_text(&summary->fields.items[i].field).text);
    return scope_check_field(scope, field);
}

static void plan_sum(struct planner *planner, struct task_plan *task, bool vlshrt)
{
    const struct deck *deck = &task->deck;
    const struct summary *summary = &deck->summary;
    const struct statement *statement = deck->statements[STATEMENT_SUM];
    if (statement && task->technique == TECHNIQUE_COPY &&
        toupper((unsigned char)*statement->operation) == 'D')
        diag_at(&planner->diag, statement->place, ICE108A, "DUPKEYS needs the keys of a sort or merge");
    if ((!statement && !planner->request->implied.keeps_firsts) || task->technique == TECHNIQUE_COPY)
        return;
    const struct scope scope = planner_scope(planner, task, "SUM");
    task->sum = (struct sum_plan){ .summary = summary,
                                   .spares_short = vlshrt,
                                   .zdprint = option_on(&deck->options[OPTION_ZDPRINT], true),
                                   .overflow = (enum verdict)deck->options[OPTION_OVFLO].number };
    task->wants_firsts = !summary->discards &&
                         (summary->picks ? pick_is_every_first(summary->pick) : summary->fields.count == 0);
    for (size_t i = 0; i < summary->fields.count && check_sum_field(&scope, summary, i, task->keys); i++) {
        const struct field *field = &summary->fields.items[i].field;
        reach_extend(&task->sum.reach, &scope, field);
        task->made.text &= format_is(field->format, "ZD");
    }
}

static void plan_limits(struct planner *planner, struct task_plan *task)
{
    const struct setting *skiprec = &task->deck.options[OPTION_SKIPREC],
                         *stopaft = &task->deck.options[OPTION_STOPAFT];
    const bool merges = task->technique == TECHNIQUE_MERGE;
    if (merges && (given(skiprec) || given(stopaft)))
        log_message(planner->log, ICE155I, "STOPAFT OR SKIPREC NOT APPLICABLE TO MERGE");
    task->skiprec = merges ? 0 : skiprec->number;
    task->stopaft = merges || stopaft->number == NO_COUNT ? 0 : stopaft->number;
}

static void plan_checks(struct task_plan *task)
{
    const struct deck *deck = &task->deck;
    const struct setting *spaninc = &deck->options[OPTION_SPANINC], *size = &deck->options[OPTION_FILSZ];
    task->if_incomplete = (enum verdict)spaninc->number;
    task->drops_incomplete = given(spaninc) && task->if_incomplete != VERDICT_RC16;
    task->reads_plainly = !given(spaninc) && !deck->statements[STATEMENT_RECORD] && !deck->record.type;
    for (size_t i = 0; i < task->inputs.count; i++) /* each step chooses their record type anew */
        task->reads_plainly &= !filedata_is_vsam(task->inputs.items[i].filedata);
    task->needs_vsam_records = !option_on(&deck->options[OPTION_VSAMEMT], true);
    if (given(size) && size->number != NO_COUNT && task->technique != TECHNIQUE_COPY)
        task->expected =
            (struct expected_count){ .stated = true,
                                     .after_selection = strcmp(size->operand->name, "FILSZ") == 0,
                                     .records = size->number,
                                     .place = size->place };
}

uint64_t plan_fingerprint(const struct task_plan *task, uint64_t seed)
{
    for (size_t kind = 0; kind < STATEMENT_KINDS; kind++) {
        const char *text = task->deck.statements[kind] ? task->deck.statements[kind]->text : "";
        seed = XXH3_64bits_withSeed(text, strlen(text), seed);
    }
    const char *rules = collator_version(task->dialect.collator);
    return rules ? XXH3_64bits_withSeed(rules, strlen(rules), seed) : seed;
}

static bool plan_inrec(struct planner *planner, struct task_plan *task)
{
    const struct scope scope = planner_scope(planner, task, "INREC");
    if (!(task->inrec = program_compile(&scope, task->deck.inrec, false)))
        return false;
    task->made = task->inrec->out;
    task->interleaves =
        task->technique == TECHNIQUE_MERGE && task->inputs.count > 1 && task->inrec->state_size > 0;
    return true;
}

bool plan_task(struct planner *planner, struct task_plan *task)
{
    const struct deck *deck = &task->deck;
    const struct inclusion *inclusion = &deck->inclusion;
    bool vlshrt = option_on(&deck->options[OPTION_VLSHRT], false);
    if (vlshrt && (deck->inrec || deck->outrec || (task->technique == TECHNIQUE_COPY && !inclusion->cond))) {
        if (task->read.variable)
            log_message(planner->log, ICE150I,
                        "VLSHRT NOT USED FOR SORT, MERGE, INCLUDE, OMIT OR SUM STATEMENT FIELDS");
        vlshrt = false;
    }
    plan_limits(planner, task);
    plan_checks(task);
    if (!plan_layout(planner, task) || !plan_e15(planner, task))
        return planner_note(planner);

    struct scope scope = planner_scope(planner, task, inclusion->omits ? "OMIT" : "INCLUDE");
    scope.short_rule = plan_short_rule(deck, vlshrt);
    scope.input_numbers = task->input_numbers;
    if (inclusion->cond)
        task->filter = filter_compile(&scope, inclusion->cond, inclusion->omits);
    planner_note(planner);
    if (deck->inrec && !plan_inrec(planner, task))
        return planner_note(planner);

    const bool is_subtask = task != &planner->plan->task;
    scope = planner_scope(planner, task,
                          is_subtask                           ? "JOINKEYS"
                          : task->technique == TECHNIQUE_MERGE ? "MERGE"
                                                               : "SORT");
    scope.short_rule = vlshrt || is_subtask ? SHORT_IS_PADDED : SHORT_FAILS;
    if (task->keys.count > 0)
        task->keyer = key_compile(&scope, task->keys);
    planner_note(planner);
    plan_sum(planner, task, vlshrt);
    return planner_note(planner);
}

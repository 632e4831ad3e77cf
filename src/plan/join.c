/* join.c - JOINKEYS: a subtask for each file, and the layout of the joined records. */
#include "config.h"

#include "plan/parts.h"
#include "plan/sources.h"

static bool keys_match(const struct key_field *a, const struct key_field *b)
{
    return a->field.length == b->field.length && a->descending == b->descending &&
           a->field.format == b->field.format;
}

static bool check_statements(struct planner *planner)
{
    const struct task_plan *task = &planner->plan->task;
    const struct join_statements *join = &task->deck.join;
    struct diag *diag = &planner->diag;
    for (size_t file = 0; file < JOIN_FILES; file++)
        if (!join->files[file])
            return diag_fail(diag, ICE402A, "JOINKEYS STATEMENT FOR F%zu WAS REQUIRED, BUT NOT FOUND",
                             file + 1);
    const struct key_fields a = join->files[0]->keys, b = join->files[1]->keys;
    for (size_t i = 0; i < b.count; i++)
        if (a.count != b.count || !keys_match(&a.items[i], &b.items[i]))
            return diag_at(diag, b.items[i].field.place, ICE405A,
                           "JOINKEYS STATEMENTS HAD MISMATCH IN NUMBER, LENGTH OR ORDER OF KEYS");
    if (task->technique == TECHNIQUE_MERGE)
        return diag_at(diag, task->deck.statements[STATEMENT_SORT]->place, ICE408A,
                       "MERGE FUNCTION CANNOT BE USED WITH JOINKEYS MAIN TASK");
    if (join->fields.count > 0 || join->drops_pairs)
        return true;
    diag_fail(diag, ICE404A, "REFORMAT STATEMENT WAS REQUIRED, BUT NOT FOUND");
    return diag_advise(diag, "Only JOIN UNPAIRED,ONLY can do without it.");
}

static bool read_subtask_cards(struct planner *planner, struct deck *deck, const char *name)
{
    static const enum statement_kind forbidden[] = {
        STATEMENT_SORT,     STATEMENT_OUTREC, STATEMENT_OUTFIL,
        STATEMENT_JOINKEYS, STATEMENT_JOIN,   STATEMENT_REFORMAT
    };
    struct reading reading = planner->setup->reading;
    struct source cards = { .free_form = false };
    const struct dd *dd = setup_find_cards(planner->setup, planner->arena, name);
    reading.arena = planner->arena;
    if (!setup_read_cards(planner->setup, planner->arena, dd, &cards, &planner->diag) ||
        !deck_read(deck, &reading, &cards, SOURCE_SYSIN, planner->log))
        return false;
    for (size_t i = 0; i < COUNT_OF(forbidden); i++) {
        const struct statement *statement = deck->statements[forbidden[i]];
        if (statement)
            return diag_at(&planner->diag, statement->place, ICE427A,
                           "%s STATEMENT CANNOT BE USED WITH JOINKEYS SUBTASK", statement->operation);
    }
    if (deck->summary.picks || deck->summary.discards)
        return diag_at(&planner->diag, deck->statements[STATEMENT_SUM]->place, SST002A,
                       "picking or keeping duplicates in a JOINKEYS subtask is not supported");
    return true;
}

/* What JNFnCNTL says replaces the same operand of JOINKEYS. */
static void inherit_operands(struct deck *deck, const struct joinkeys *joinkeys, const struct deck *main)
{
    if (!deck->inclusion.cond) {
        deck->inclusion = joinkeys->inclusion;
        if (!given(&deck->options[OPTION_VLSCMP]))
            deck->options[OPTION_VLSCMP] = main->options[OPTION_VLSCMP];
    }
    if (!given(&deck->options[OPTION_STOPAFT]))
        deck->options[OPTION_STOPAFT] = joinkeys->stopaft;
    if (!deck->record.type)
        deck->record.type = joinkeys->type;
}

static bool check_reach(struct planner *planner, const struct task_plan *task, const struct field *field)
{
    return field_end(field) <= task->made.lrecl ||
           diag_at(&planner->diag, field->place, ICE414A, "%s FIELD END AT %zu IS BEYOND LENGTH OF %zu",
                   task->source, field_end(field), task->made.lrecl);
}

static bool plan_subtask(struct planner *planner, struct join_plan *join, size_t file)
{
    const struct joinkeys *joinkeys = join->statements->files[file];
    struct task_plan *task = &join->tasks[file];
    struct arena *arena = planner->arena;
    const char *prefix = arena_format(arena, "%sF%zu", joinkeys->taskid ? joinkeys->taskid : "JN", file + 1);
    const char *name = joinkeys->ddname ? joinkeys->ddname : planner_ddname(planner, file ? "JNF2" : "JNF1");
    if (strcmp(prefix, planner_ddname(planner, "")) == 0)
        return diag_at(&planner->diag, joinkeys->place, ICE426A,
                       "%s CANNOT BE USED AS DDNAME PREFIX FOR BOTH JOINKEYS "
                       "MAIN TASK AND SUBTASK",
                       prefix);
    if (file > 0 && join->tasks[0].source && strcmp(name, join->tasks[0].source) == 0) {
        diag_at(&planner->diag, joinkeys->place, ICE425A,
                "%s CANNOT BE USED AS DDNAME FOR BOTH JOINKEYS FILES", name);
        return diag_advise(&planner->diag, "To join a file with itself, bind it under two names.");
    }
    if (!read_subtask_cards(planner, &task->deck, arena_format(arena, "%sCNTL", prefix)))
        return false;
    inherit_operands(&task->deck, joinkeys, &planner->plan->task.deck);
    plan_dialect(planner, task);
    task->heading = planner->plan->task.heading;
    planner_add_work(planner, prefix);
    task->technique = joinkeys->sorted ? TECHNIQUE_COPY : TECHNIQUE_SORT;
    join->listings[file] = arena_format(arena, "%sJMSG", prefix);
    dds_use(planner->setup->dds, join->listings[file]);
    if (!plan_input(planner, task, name, joinkeys->place))
        return false;
    for (size_t i = 0; i < joinkeys->keys.count && !task->deck.inrec && !task->deck.mods.e15.name; i++)
        if (!check_reach(planner, task, &joinkeys->keys.items[i].field))
            return false;
    log_message(planner->log, ICE416I, "JOINKEYS IS USING THE F%zu SUBTASK FOR %s", file + 1, name);
    task->keys = joinkeys->keys;
    return plan_task(planner, task);
}

/* An open-ended field comes from a variable file, once, after every field that has a length. */
static bool check_order(struct planner *planner, const struct join_plan *join)
{
    const struct joined_field *fields = join->statements->fields.items;
    bool open[JOIN_FILES + 1] = { false };
    for (const struct joined_field *joined = fields; joined < LIST_END(join->statements->fields); joined++) {
        const struct place place = joined->field.place;
        const bool is_open = joined->field.length == 0, is_indicator = joined->file == JOIN_FILES;
        if (open[joined->file] || (!is_open && (open[0] || open[1])))
            return diag_at(&planner->diag, place, ICE007A,
                           "REFORMAT takes one ?, and then at its end one "
                           "position without a length for each file");
        open[joined->file] = is_open || is_indicator;
        if (is_indicator)
            continue;
        const struct task_plan *task = &join->tasks[joined->file];
        if (is_open && !task->made.variable && !task->made.open)
            return diag_at(&planner->diag, place, ICE413A,
                           "REFORMAT REQUIRES VARIABLE-LENGTH FILE FOR POSITION WITHOUT LENGTH");
        if (!check_reach(planner, task, &joined->field))
            return false;
    }
    return true;
}

static bool plan_reformat(struct planner *planner, struct join_plan *join)
{
    const struct joined_field *fields = join->statements->fields.items;
    struct record_format *format = &join->format;
    if (!check_order(planner, join))
        return false;
    for (const struct joined_field *joined = fields; joined < LIST_END(join->statements->fields); joined++) {
        const struct join_move move = { joined->file, joined->field.offset, joined->field.length };
        const struct record_format *from = move.length ? NULL : &join->tasks[move.file].made;
        format->lrecl += from ? size_less(from->lrecl, move.offset) : move.length;
        format->variable |= from && from->variable;
        format->open |= from && from->open;
        format->unknown |= from && from->unknown;
        struct join_move *last = join->moves.count > 0 ? &join->moves.items[join->moves.count - 1] : NULL;
        if (last && last->file == move.file && !from && last->offset + last->length == move.offset)
            last->length += move.length;
        else
            *LIST_ADD(planner->arena, join->moves) = move;
    }
    format->ragged = format->open &= !format->variable;
    const bool has_rdw = fields->file < JOIN_FILES && join->tasks[fields->file].made.variable &&
                         fields->field.offset == 0 && fields->field.length >= RDW_LENGTH;
    if (format->variable && !has_rdw && !join->tasks[fields->file % JOIN_FILES].made.unknown)
        return diag_at(&planner->diag, fields->field.place, ICE412A,
                       "REFORMAT REQUIRES RDW IN FIRST FIELD - start with 1,4 of a variable file");
    if (format->variable || format->open)
        format->lrecl = size_min(format->lrecl, format->open ? MAX_VARIABLE_LRECL : MAX_RECORD_LENGTH);
    return format->variable || format->lrecl <= MAX_FIXED_LRECL ||
           diag_at(&planner->diag, fields->field.place, ICE415A,
                   "TYPE=F JOINED RECORD LENGTH OF %zu EXCEEDS MAXIMUM OF %d", format->lrecl,
                   MAX_FIXED_LRECL);
}

/* The unpaired records of one file keep its layout.  Those of both are variable, unless they are all lines.
 */
static struct record_format whole_format(const struct join_plan *join)
{
    const bool *keeps = join->statements->keeps_unpaired;
    const struct record_format a = join->tasks[0].made, b = join->tasks[1].made;
    if (!keeps[0] || !keeps[1] || (a.open && b.open))
        return keeps[0] ? a : b;
    const size_t lrecl =
        size_max(a.lrecl + (a.variable ? 0 : RDW_LENGTH), b.lrecl + (b.variable ? 0 : RDW_LENGTH));
    return (struct record_format){ size_min(lrecl, MAX_RECORD_LENGTH), .variable = true };
}

bool plan_join(struct planner *planner)
{
    struct task_plan *task = &planner->plan->task;
    const struct join_statements *statements = &task->deck.join;
    struct join_plan *join = NEW(planner->arena, struct join_plan);
    join->statements = statements;
    join->whole = statements->fields.count == 0;
    join->fill = statements->fill.length > 0 ? statements->fill.data[0] : planner->setup->charset.blank;
    if (!check_statements(planner))
        return false;
    for (size_t file = 0; file < JOIN_FILES; file++) {
        *LIST_ADD(planner->arena, planner->plan->tasks) = &join->tasks[file];
        plan_subtask(planner, join, file);
        planner_note(planner);
    }
    if (!planner_note(planner) || (!join->whole && !plan_reformat(planner, join)))
        return false;
    if (join->whole)
        join->format = whole_format(join);
    join->format.text = join->tasks[0].made.text && join->tasks[1].made.text && join->fill != '\n';

    /* The positions of REFORMAT are those that INREC makes, and no INREC sees a heading. */
    join->heading_from = join->whole                                    ? !statements->keeps_unpaired[0]
                         : join->tasks[0].inrec || join->tasks[1].inrec ? 0
                                                                        : JOIN_FILES;
    task->heading = 0;
    task->join = join;
    task->source = "joined";
    task->made = task->read = join->format;
    if (!join->format.open)
        log_message(planner->log, ICE419I, "JOINED RECORDS: TYPE=%c, LENGTH=%zu",
                    join->format.variable ? 'V' : 'F', join->format.lrecl);
    return true;
}

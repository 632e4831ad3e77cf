/* reformat.c - INREC and OUTREC, whose operands OUTFIL has too, and the clauses of IFTHEN. */
#include "config.h"

#include "cards/grammar.h"
#include "record/numeric.h"

#define MAX_GROUP_RECORDS 2000000000

void take_items(struct parser *p, struct setting *setting)
{
    const struct items items = parse_items(p, parse_record_item, NULL);
    for (const struct item *item = items.items; item < LIST_END(items) && setting->number == ACTION_OVERLAY;
         item++)
        if (item->kind == ITEM_NEW_LINE || (item->kind == ITEM_FIELD && item->field.length == 0))
            parser_fail(p, item->place, ICE111A, NULL,
                        "OVERLAY takes no slash, and no position without a length");
    setting->value = arena_copy(p->arena, &items, sizeof items);
}

/* p,m | ID=n | SEQ=n */
static void parse_pushed(struct parser *p, struct item *item, UNUSED void *context)
{
    const bool is_id = parser_accept_keyword(p, "ID");
    if (is_id || parser_accept_keyword(p, "SEQ")) {
        const struct rendering digits =
            rendering_converted(format_find("ZD"), 0, parser_enclosed_number(p, 1, 15));
        item->kind = ITEM_FUNCTION;
        item->function = numeric_figure(p->arena, is_id ? FIGURE_ID : FIGURE_SEQ, &digits);
    } else if (!parse_constant_item(p, item)) {
        item->kind = ITEM_FIELD;
        item->field = parse_field(p);
    }
}

static void take_push(struct parser *p, struct setting *setting)
{
    const struct items items = parse_items(p, parse_pushed, NULL);
    for (size_t i = 0; i < items.count; i++)
        if (items.items[i].kind == ITEM_NEW_LINE || items.items[i].kind == ITEM_CONSTANT ||
            items.items[i].field.parsed)
            parser_fail(p, items.items[i].place, ICE259A, NULL,
                        "PUSH takes only fields of the record, ID= and SEQ=");
    setting->value = arena_copy(p->arena, &items, sizeof items);
}

static void take_key(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    const struct field field = parse_field(p);
    parser_leave(p);
    if (field.length > MAX_STRING || field.parsed)
        parser_fail(p, field.place, ICE111A, NULL, "KEYBEGIN takes at most %d bytes of the record",
                    MAX_STRING);
    setting->value = arena_copy(p->arena, &field, sizeof field);
}

/* INIT | GROUP | ANY | NONE | (condition) */
static void take_when(struct parser *p, struct setting *setting)
{
    static const char *const words[] = {
        [WHEN_INIT] = "INIT", [WHEN_GROUP] = "GROUP", [WHEN_ANY] = "ANY", [WHEN_NONE] = "NONE"
    };
    for (setting->number = 0; setting->number < COUNT_OF(words); setting->number++)
        if (words[setting->number] && parser_accept_alone(p, words[setting->number]))
            return;
    setting->number = WHEN_CONDITION;
    take_condition(p, setting);
}

enum { WHEN = REFORMAT_SLOTS, HIT, BEGIN, KEYBEGIN, END, RECORDS, CLAUSE_SLOTS };

/* name, reader, slot, least, most */
static const struct operand action_rows[] = {
    { "PARSE", take_parse, REFORMAT_PARSE },
    { "BUILD", take_items, REFORMAT_ACTION, ACTION_BUILD },
    { "OVERLAY", take_items, REFORMAT_ACTION, ACTION_OVERLAY },
    { "FINDREP", take_findrep, REFORMAT_ACTION, ACTION_FINDREP },
};
static const struct operand_table action_table = { "", ROWS(action_rows) };

static struct clause clause_of(const struct setting *settings, struct place place)
{
    const struct setting *action = &settings[REFORMAT_ACTION];
    struct clause clause = { .action = (enum action)action->number, .place = place };
    if (settings[REFORMAT_PARSE].value)
        clause.parse = *(const struct parse *)settings[REFORMAT_PARSE].value;
    if (clause.action == ACTION_FINDREP)
        clause.findrep = action->value;
    else if (action->value)
        clause.items = *(const struct items *)action->value;
    return clause;
}

static const char *fault_of(const struct clause *clause, const struct setting *settings)
{
    const bool bounded = given(&settings[BEGIN]) || given(&settings[KEYBEGIN]) || given(&settings[END]) ||
                         given(&settings[RECORDS]);
    if (!given(&settings[WHEN]))
        return "an IFTHEN clause needs WHEN=";
    if (clause->when == WHEN_GROUP)
        return !bounded || clause->action != ACTION_PUSH || clause->parse.count > 0 || clause->hit_next
                   ? "WHEN=GROUP takes PUSH=, and one or more of BEGIN=, KEYBEGIN=, END= and RECORDS="
                   : NULL;
    if (bounded || clause->action == ACTION_PUSH)
        return "PUSH, BEGIN, KEYBEGIN, END and RECORDS go only with WHEN=GROUP";
    if (clause->hit_next && (clause->when == WHEN_INIT || clause->when == WHEN_NONE))
        return "HIT=NEXT goes only with a condition or WHEN=ANY";
    if (clause->action == ACTION_NONE && clause->when != WHEN_ANY &&
        !(clause->when == WHEN_INIT && clause->parse.count > 0))
        return "this clause needs BUILD=, OVERLAY= or FINDREP=";
    return NULL;
}

static void take_clause(struct parser *p, struct setting *setting)
{
    static const char *const hits[] = { "NEXT", NULL };
    /* name, reader, slot, least, most */
    const struct operand rows[] = {
        { "WHEN", take_when, WHEN },
        { "HIT", take_choice, HIT, .choices = hits },
        { "BEGIN", take_condition, BEGIN },
        { "KEYBEGIN", take_key, KEYBEGIN },
        { "END", take_condition, END },
        { "RECORDS", take_number, RECORDS, 1, MAX_GROUP_RECORDS, .complaint = p->conflict },
        { "PUSH", take_push, REFORMAT_ACTION, ACTION_PUSH, .complaint = ICE259A },
    };
    const struct operand_table table = { "an IFTHEN clause", ROWS(rows), .unknown = p->conflict,
                                         .repeated = p->conflict, .more = &action_table };
    struct setting settings[CLAUSE_SLOTS] = { { NULL } };
    const size_t parsed_before = p->parsed.count;
    parse_enclosed_operands(p, &table, settings);

    struct clause clause = clause_of(settings, setting->place);
    clause.when = (enum when)settings[WHEN].number;
    clause.cond = clause.when == WHEN_GROUP ? settings[BEGIN].value : settings[WHEN].value;
    clause.hit_next = given(&settings[HIT]);
    clause.end = settings[END].value;
    clause.records = settings[RECORDS].number;
    if (settings[KEYBEGIN].value)
        clause.key = *(const struct field *)settings[KEYBEGIN].value;
    const char *fault = fault_of(&clause, settings);
    if (fault)
        parser_fail(p, setting->place, p->conflict, NULL, "%s", fault);
    if (clause.when != WHEN_INIT)
        p->parsed.count = parsed_before;
    setting->value = arena_copy(p->arena, &clause, sizeof clause);
}

/* name, reader, slot, least, most */
static const struct operand reformat_rows[] = {
    { "IFTHEN", take_clause, REFORMAT_IFTHEN, .repeats = true },
    { "IFOUTLEN", take_number, REFORMAT_IFOUTLEN, 1, MAX_RECORD_LENGTH },
};
const struct operand_table reformat_operands = { "", ROWS(reformat_rows), .more = &action_table };

static void check_order(struct parser *p, const struct clause *previous, const struct clause *clause)
{
    static const int stages[] = { [WHEN_CONDITION] = 1, [WHEN_ANY] = 1, [WHEN_NONE] = 2 };
    if (previous && stages[clause->when] < stages[previous->when])
        parser_fail(
            p, clause->place, p->conflict, NULL,
            "this clause is out of order: INIT and GROUP come first, then conditions and ANY, then NONE");
    if (clause->when == WHEN_ANY && !(previous && (previous->when == WHEN_CONDITION ||
                                                   (previous->when == WHEN_ANY && previous->hit_next))))
        parser_fail(p, clause->place, p->conflict, NULL, "WHEN=ANY must follow a clause with a condition");
}

static void check_slashes(struct parser *p, const struct reformat *reformat, const struct clause *clause,
                          bool is_outfil)
{
    for (const struct item *item = clause->items.items; item < LIST_END(clause->items); item++) {
        if (item->kind == ITEM_NEW_LINE && !is_outfil)
            parser_fail(p, item->place, ICE215A, NULL, "only OUTFIL can make several records from one");
        if (item->kind == ITEM_NEW_LINE && reformat->ifthen &&
            (clause->when == WHEN_INIT || clause->hit_next))
            parser_fail(p, item->place, ICE214A, NULL, "a slash cannot go with WHEN=INIT or HIT=NEXT");
    }
}

const struct reformat *reformat_of(struct parser *p, const struct setting *settings, bool is_outfil)
{
    const struct setting *action = &settings[REFORMAT_ACTION], *parse = &settings[REFORMAT_PARSE];
    const struct setting *ifthen = &settings[REFORMAT_IFTHEN], *ifoutlen = &settings[REFORMAT_IFOUTLEN];
    operands_exclude(p, action, ifthen, p->conflict);
    operands_exclude(p, parse, ifthen, p->conflict);
    if (given(ifoutlen) && !given(ifthen))
        parser_fail(p, ifoutlen->place, is_outfil && given(action) ? ICE214A : ICE126A, NULL,
                    "IFOUTLEN goes only with IFTHEN");
    if (given(parse) && !given(action))
        parser_fail(p, parse->place, p->conflict, NULL, "PARSE needs BUILD= or OVERLAY= to use its fields");
    if (parser_failed(p) || (!given(action) && !given(ifthen)))
        return NULL;

    struct reformat *reformat = NEW(p->arena, struct reformat);
    *reformat = (struct reformat){ .ifthen = given(ifthen),
                                   .ifoutlen = ifoutlen->number,
                                   .parsed_size = p->parsed_size,
                                   .place = p->statement->place };
    if (given(action))
        *LIST_ADD(p->arena, reformat->clauses) = clause_of(settings, action->place);
    for (; ifthen && given(ifthen); ifthen = ifthen->next)
        *LIST_ADD(p->arena, reformat->clauses) = *(const struct clause *)ifthen->value;
    for (const struct clause *first = reformat->clauses.items, *clause = first;
         clause < LIST_END(reformat->clauses); clause++) {
        check_order(p, clause > first ? clause - 1 : NULL, clause);
        check_slashes(p, reformat, clause, is_outfil);
    }
    return reformat;
}

enum { ONLY_OUTFIL = REFORMAT_SLOTS, CONVERT, STATEMENT_SLOTS };

static const struct reformat *parse_statement(struct parser *p, struct setting *settings)
{
    static const struct operand rows[] = {
        { "FIELDS", take_items, REFORMAT_ACTION, ACTION_BUILD },
        { "CONVERT", NULL, CONVERT },
        { "VTOF", NULL, ONLY_OUTFIL },
        { "FTOV", NULL, ONLY_OUTFIL },
        { "VLFILL", take_anything, ONLY_OUTFIL },
        { "VLTRIM", take_anything, ONLY_OUTFIL },
    };
    static const struct operand_table table = { "INREC or OUTREC", ROWS(rows), .unknown = ICE104A,
                                                .repeated = ICE107A, .more = &reformat_operands };
    parse_operands(p, &table, settings);
    if (given(&settings[ONLY_OUTFIL]))
        parser_fail(p, settings[ONLY_OUTFIL].place, ICE215A, NULL, "only OUTFIL takes %s",
                    settings[ONLY_OUTFIL].operand->name);
    const struct reformat *reformat = reformat_of(p, settings, false);
    const bool builds = settings[REFORMAT_ACTION].number == ACTION_BUILD;
    parser_need(p, reformat && (builds || !given(&settings[CONVERT])), ICE012A, "BUILD=");
    return reformat;
}

void parse_inrec(struct parser *p, struct draft *draft)
{
    struct setting settings[STATEMENT_SLOTS] = { { NULL } };
    draft->deck->inrec = parse_statement(p, settings);
    if (given(&settings[CONVERT]))
        parser_fail(p, settings[CONVERT].place, ICE215A, NULL, "INREC does not take CONVERT");
}

void parse_outrec(struct parser *p, struct draft *draft)
{
    struct setting settings[STATEMENT_SLOTS] = { { NULL } };
    draft->deck->outrec = parse_statement(p, settings);
    draft->deck->outrec_converts = given(&settings[CONVERT]);
    if (given(&settings[CONVERT]))
        parser_extension(p, settings[CONVERT].place, ICE215A, "CONVERT on OUTREC");
}

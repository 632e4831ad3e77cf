/* subset.c - SUBSET, which keeps or removes records by their numbers. */
#include "config.h"

#include "icetool/ends.h"
#include "icetool/operation.h"

#define MOST_RANGES 300

enum { RRN = END_SLOTS, KEEPS, NUMBERING };

struct range {
    uint64_t first, last;
};

struct subset {
    struct serial serial;
    struct delay trailers;
    LIST(struct range) ranges;
    enum fate named, others;
    uint64_t passed; /* records that have come out of the delay */
};

static void equip(struct serial *serial, struct wiring *wiring)
{
    delay_equip(&((struct subset *)serial)->trailers, wiring);
}

static bool is_named(const struct subset *subset, uint64_t number)
{
    for (size_t i = 0; i < subset->ranges.count; i++)
        if (number >= subset->ranges.items[i].first && number <= subset->ranges.items[i].last)
            return true;
    return false;
}

static bool take(struct serial *serial, struct record record)
{
    struct subset *subset = (struct subset *)serial;
    return delay_exchange(&subset->trailers, &record, serial_diag(serial)) &&
           (!record.data ||
            serial_copy(serial, record, is_named(subset, ++subset->passed) ? subset->named : subset->others));
}

static bool finish(struct serial *serial)
{
    const struct subset *subset = (const struct subset *)serial;
    return delay_release(serial, &subset->trailers, subset->named);
}

/* (q), (q,r) or (q,*) */
static void take_range(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    uint64_t q = parse_count(p, setting->operand), r = q;
    if (parser_accept(p, ','))
        r = parser_accept(p, '*') ? UINT64_MAX : parse_count(p, setting->operand);
    const struct range range = { size_min(q, r), size_max(q, r) };
    setting->value = arena_copy(p->arena, &range, sizeof range);
    parser_leave(p);
}

static void check(struct parser *p, struct operation *operation)
{
    operand_limit(p, &operation->settings[RRN], MOST_RANGES);
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .equip = equip, .take = take, .finish = finish };
    const struct setting *settings = operation->settings;
    const bool keeps = setting_is(&settings[KEEPS], "KEEP"), discards = given(&settings[TOOL_DISCARD]);
    const bool as_read = setting_is(&settings[NUMBERING], "INPUT");
    if (as_read && discards && operation->planner.plan->task.technique != TECHNIQUE_COPY)
        return diag_at(&operation->planner.diag, settings[TOOL_DISCARD].place, ICE656A,
                       "SORT STATEMENT CANNOT BE USED WITH INPUT AND DISCARD");
    struct subset *subset = NEW(operation->arena, struct subset);
    *subset = (struct subset){
        { .rules = &rules },
        { settings[END_TRAILERS].number },
        .named = keeps ? FATE_KEPT : FATE_DISCARDED,
        .others = keeps ? FATE_DISCARDED : FATE_KEPT,
    };
    *LIST_ADD(operation->arena, subset->ranges) = (struct range){ 1, settings[END_HEADERS].number };
    for (const struct setting *range = &settings[RRN]; range && given(range); range = range->next)
        *LIST_ADD(operation->arena, subset->ranges) = *(const struct range *)range->value;
    *(as_read && !discards ? &operation->before_sort : &operation->after_sort) = &subset->serial;
    return true;
}

/* clang-format off */
static const struct operand rows[] = {
    FROM_ROW, TO_ROW, DISCARD_ROW, USING_ROW,
    { "RRN",    take_range, RRN, 1, MAX_TOOL_COUNT, .repeats = true },
    { "KEEP",   NULL, KEEPS },
    { "REMOVE", NULL, KEEPS },
    { "INPUT",  NULL, NUMBERING },
    { "OUTPUT", NULL, NUMBERING },
};
/* clang-format on */

const struct tool_operator subset_operator = {
    "SUBSET",
    TOOL_OPERANDS("SUBSET", rows, &end_operands),
    .work = "Keep or remove records by their numbers",
    .needs = "FROM TO/DISCARD KEEP/REMOVE INPUT/OUTPUT HEADER/FIRST/TRAILER/LAST/RRN",
    .bans = BAN_OUTREC | BAN_STOPAFT | BAN_SELECTION,
    .check = check,
    .prepare = prepare,
};

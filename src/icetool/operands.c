/* operands.c - the values that operands take, and the rules that tie operands together. */
#include "config.h"

#include "icetool/operands.h"

#include <inttypes.h>

#include "cards/values.h"

static const char *const record_types[] = { "F", "V", NULL };
static const struct operand vsam_rows[] = {
    { "VSAMTYPE", take_choice, TOOL_VSAMTYPE, .choices = record_types },
};
const struct operand_table vsam_operands = TOOL_OPERANDS("ICETOOL", vsam_rows, NULL);

uint64_t parse_count(struct parser *p, const struct operand *operand)
{
    const char *start = p->at;
    if (!parser_peek_constant(p))
        parser_missing(p, "a number");
    if (*p->at == '+' && strcmp(operand->name, "LIMIT") == 0)
        parser_liberty(p, parser_place(p, start), p->complaint, "a sign in LIMIT");
    if (parser_peek_symbol(p) && strcmp(operand->name, "LINES") == 0)
        parser_liberty(p, parser_place(p, start), p->complaint, "a symbol in LINES");
    const struct number count =
        parser_peek_constant(p) == CONSTANT_DECIMAL ? parse_constant(p).number : number_from(-1);
    if (count.negative || count.magnitude < operand->least || count.magnitude > operand->most)
        parser_fail(p, parser_place(p, start), p->complaint, NULL,
                    "%s takes a number from %" PRIu64 " to %" PRIu64, operand->name, operand->least,
                    operand->most);
    return (uint64_t)count.magnitude;
}

void take_tool_count(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    setting->number = parse_count(p, setting->operand);
    parser_leave(p);
}

void take_using(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    const struct place place = parser_place(p, p->at);
    setting->value = parser_name(p, 0, SIZE_MAX);
    if (strlen(setting->value) != setting->operand->most || strncmp(setting->value, "SYS", 3) == 0)
        parser_fail(p, place, p->complaint, "USING(CTL1) names the DD CTL1CNTL.",
                    "USING takes four characters, other than SYSx");
    parser_leave(p);
}

void take_locale(struct parser *p, struct setting *setting)
{
    take_name(p, setting);
    if (!parser_failed(p) && strcmp(setting->value, "NONE") != 0)
        take_unsupported(p, setting);
}

void take_tool_text(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    const struct span text = parse_text(p, setting->operand->least, setting->operand->most);
    setting->value = arena_copy(p->arena, &text, sizeof text);
    parser_leave(p);
}

void operand_missing(struct parser *p, struct place place, const char *names)
{
    parser_fail(p, place, ICE613A, NULL, "REQUIRED KEYWORD MISSING:  %s", names);
}

void operand_needs(struct parser *p, const struct setting *dependent, const struct setting *needed,
                   const char *names)
{
    if (given(dependent) && !given(needed))
        operand_missing(p, dependent->place, names);
}

size_t operand_limit(struct parser *p, const struct setting *first, size_t most)
{
    size_t count = 0;
    for (const struct setting *setting = first; setting && given(setting); setting = setting->next)
        if (++count > most)
            parser_fail(p, setting->place, ICE623A, NULL,
                        "MAXIMUM NUMBER OF %s KEYWORDS EXCEEDED - %s takes %zu", setting->operand->name,
                        p->statement->operation, most);
    return count;
}

struct pick criterion_pick(const struct setting *criterion)
{
    const uint64_t all = UINT64_MAX, n = criterion->number;
    const struct {
        const char *name;
        struct pick pick;
    } criteria[] = {
        /* clang-format off */
        { "EMPTY",    { 0, 0, all } },
        { "NOTEMPTY", { 1, all, all } },
        { "NODUPS",   { 1, 1, all } },
        { "ALLDUPS",  { 2, all, all } },
        { "HIGHER",   { n + 1, all, all } },
        { "LOWER",    { n == 0, n - (n > 0), all } },
        { "EQUAL",    { n, n, all } },
        { "NOTEQUAL", { n, n, all } },
        { "FIRST",    { 1, all, n } },
        { "FIRSTDUP", { 2, all, n } },
        { "LAST",     { 1, all, 0 } },
        { "LASTDUP",  { 2, all, 0 } },
        /* clang-format on */
    };
    for (size_t i = 0; i < COUNT_OF(criteria); i++)
        if (setting_is(criterion, criteria[i].name))
            return criteria[i].pick;
    return (struct pick){ 0, all, all };
}

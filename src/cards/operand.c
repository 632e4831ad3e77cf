/* operand.c - look-up, repeats and ranges.  X=v, X=(v) and X(v) are all one. */
#include "config.h"

#include "cards/operand.h"

#include <assert.h>

#include "cards/values.h"

#define MAX_OPERAND_REPEATS 10000

const struct operand *operand_find(const struct operand_table *table, const char *name)
{
    for (; table; table = table->more)
        for (size_t i = 0; i < table->count; i++)
            if (strcmp(table->rows[i].name, name) == 0)
                return &table->rows[i];
    return NULL;
}

static void unknown_operand(struct parser *p, const struct operand_table *table, const char *name)
{
    assert(table);
    for (const struct operand_table *more = table; more; more = more->more)
        for (size_t i = 0; i < more->count; i++)
            parser_offer(p, p->at, more->rows[i].name);
    if (!*name || (*name >= 'a' && *name <= 'z'))
        parser_expected(p, "an operand");
    parser_fail(p, parser_place(p, p->at), table->unknown, NULL, "%s is not an operand of %s", name,
                table->owner);
}

static void take_value(struct parser *p, struct setting *setting)
{
    const struct operand *operand = setting->operand;
    const enum message complaint = p->complaint;
    setting->number = operand->least;
    if (!operand->take || (operand->may_stand_alone && *p->at != '=' && *p->at != '('))
        return;
    if (!parser_accept(p, '=') && *p->at != '(' && operand->take != take_unsupported)
        parser_expected(p, "= and a value");
    p->complaint = operand->complaint ? operand->complaint : complaint;
    operand->take(p, setting);
    p->complaint = complaint;
}

void operands_exclude(struct parser *p, const struct setting *a, const struct setting *b,
                      enum message message)
{
    if (given(a) && given(b))
        parser_fail(p, b->place, message, NULL,
                    a->operand == b->operand ? "%s is given twice" : "%s cannot go with %s", b->operand->name,
                    a->operand->name);
}

/* Operands that change nothing are chained in slot 0, only to find those that are given twice. */
static struct setting *place_setting(struct parser *p, const struct operand_table *table,
                                     struct setting *settings, const struct setting *new)
{
    struct setting *setting = &settings[new->operand->slot];
    for (size_t count = 1; given(setting); setting = setting->next) {
        if (++count > MAX_OPERAND_REPEATS)
            parser_fail(p, new->place, SST013A, NULL, "%s is given more than %d times", new->operand->name,
                        MAX_OPERAND_REPEATS);
        if (setting->operand == new->operand
                ? !new->operand->repeats
                : new->operand->slot > 0 && !(new->operand->repeats && setting->operand->repeats))
            operands_exclude(p, setting, new, table->repeated);
        if (!setting->next)
            setting->next = NEW(p->arena, struct setting);
    }
    *setting = *new;
    return setting;
}

void parse_operands(struct parser *p, const struct operand_table *table, struct setting *settings)
{
    do {
        const struct word name = parser_peek_word(p);
        const struct setting new = { operand_find(table, name.text), .place = parser_place(p, p->at) };
        if (!new.operand) {
            unknown_operand(p, table, name.text);
            return;
        }
        parser_accept_word(p, name.text);
        take_value(p, place_setting(p, table, settings, &new));
    } while (parser_accept(p, ','));
}

void parse_enclosed_operands(struct parser *p, const struct operand_table *table, struct setting *settings)
{
    parser_enter(p);
    parse_operands(p, table, settings);
    parser_leave(p);
}

void take_unsupported(struct parser *p, struct setting *setting)
{
    parser_fail(p, setting->place, SST002A, NULL, "%s is not supported", setting->operand->name);
}

void take_number(struct parser *p, struct setting *setting)
{
    setting->number = parser_enclosed_number(p, setting->operand->least, setting->operand->most);
}

void take_choice(struct parser *p, struct setting *setting)
{
    setting->number = parser_enclosed_choice(p, setting->operand->choices);
}

void take_name(struct parser *p, struct setting *setting)
{
    const bool opened = parser_open(p);
    setting->value = parser_name(p, setting->operand->least, setting->operand->most);
    parser_close(p, opened);
}

void take_names(struct parser *p, struct setting *setting)
{
    struct names *names = NEW(p->arena, struct names);
    const bool opened = parser_open(p);
    do {
        const struct place place = parser_place(p, p->at);
        *LIST_ADD(p->arena, *names) =
            (struct name){ parser_name(p, setting->operand->least, setting->operand->most), place };
    } while (opened && parser_accept(p, ','));
    parser_close(p, opened);
    setting->value = names;
}

void take_string(struct parser *p, struct setting *setting)
{
    const bool opened = parser_open(p);
    const struct span bytes = parse_string(p, setting->operand->least, setting->operand->most).bytes;
    setting->value = arena_copy(p->arena, &bytes, sizeof bytes);
    parser_close(p, opened);
}

void take_anything(struct parser *p, UNUSED struct setting *setting)
{
    int depth = 0;
    for (; *p->at && (depth > 0 || !strchr(",;)", *p->at)); p->at++)
        depth += (*p->at == '(') - (*p->at == ')');
    if (depth > 0)
        parser_expect(p, ')');
}

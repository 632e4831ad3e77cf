/* operation.c - reads a statement, and checks the ddnames in it. */
#include "config.h"

#include "icetool/operation.h"

#include <fnmatch.h>

#include "plan/sources.h"

#define MOST_OUTPUTS 10
#define MOST_MERGE_INPUTS 50

static bool parse(struct operation *operation, struct toolin *toolin, const struct setup *setup,
                  enum margin margin, struct diag *diag)
{
    struct reading reading = setup->reading;
    reading.arena = operation->arena;
    *diag = (struct diag){ NO_MESSAGE };
    *operation = (struct operation){ operation->arena,
                                     .statement = toolin_next(toolin, operation->arena, margin, diag) };
    return operator_parse(operation, &reading, diag);
}

/* As with DFSORT's cards, a statement is read with no regard for column 72 only if z/OS could not have run
 * it. */
static void parse_either_way(struct operation *operation, struct toolin *toolin, const struct setup *setup,
                             struct diag *diag)
{
    const struct toolin start = *toolin;
    const enum margin margin = setup->options->strict ? MARGIN_ALWAYS : MARGIN_ON_CARDS;
    if ((parse(operation, toolin, setup, margin, diag) && !toolin->lost_hyphen) || margin == MARGIN_ALWAYS)
        return;
    *toolin = start;
    if (parse(operation, toolin, setup, MARGIN_NEVER, diag))
        return;
    *toolin = start;
    parse(operation, toolin, setup, margin, diag);
}

static struct names names_in(const struct operation *operation, enum tool_slot first, enum tool_slot last)
{
    struct names all = { NULL, 0 };
    for (enum tool_slot slot = first; slot <= last; slot++) {
        for (const struct setting *setting = &operation->settings[slot]; setting && setting->value;
             setting = setting->next) {
            const struct names *names = setting->value;
            LIST_EXTEND(operation->arena, all, *names);
        }
    }
    return all;
}

struct texts operation_ddnames(const struct operation *operation, enum tool_slot slot)
{
    const struct names names = names_in(operation, slot, slot);
    struct texts texts = { NULL, 0 };
    for (size_t i = 0; i < names.count; i++)
        *LIST_ADD(operation->arena, texts) = names.items[i].text;
    return texts;
}

const char *operation_cards_name(const struct operation *operation)
{
    const struct setting *using = &operation->settings[TOOL_USING];
    return given(using) ? arena_format(operation->arena, "%sCNTL", (const char *)using->value) : NULL;
}

const struct dd *operation_cards(const struct operation *operation, const struct setup *setup)
{
    const char *name = operation_cards_name(operation);
    return name ? setup_find_cards(setup, operation->arena, name) : NULL;
}

static bool check_counts(const struct operation *operation, struct diag *diag)
{
    const bool merges = operation->kind == &merge_operator;
    const size_t most[] = {
        [TOOL_FROM] = merges ? MOST_MERGE_INPUTS : 1,
        [TOOL_TO] = merges || operation->kind->joins ? MOST_OUTPUTS : 1,
        [TOOL_DISCARD] = 1,
        [TOOL_LIST] = 1,
    };
    for (enum tool_slot slot = TOOL_FROM; slot <= TOOL_LIST; slot++) {
        const struct names names = names_in(operation, slot, slot);
        if (names.count > most[slot])
            return diag_at(diag, names.items[most[slot]].place, ICE624A,
                           "MAXIMUM NUMBER OF %s DDNAMES EXCEEDED - %s takes %zu",
                           operation->settings[slot].operand->name, operation->kind->name, most[slot]);
    }
    return true;
}

static bool check_repeat(const struct operation *operation, const struct names *all, size_t index,
                         struct diag *diag)
{
    const struct name name = all->items[index];
    const char *cards = operation_cards_name(operation);
    bool repeated = fnmatch("@(TOOLIN|TOOLMSG|DFSMSG|SSMSG)", name.text, FNM_EXTMATCH) == 0 ||
                    (cards && strcmp(cards, name.text) == 0);
    for (size_t i = 0; i < index; i++)
        repeated |= strcmp(all->items[i].text, name.text) == 0;
    if (!repeated)
        return true;
    diag_at(diag, name.place, ICE615A, "DDNAME USED MORE THAN ONCE:  %s", name.text);
    return diag_advise(diag, "Give this one another ddname. It may be bound to the same file.");
}

/* Reports a missing DD.  A check assumes the DD instead, and then this gives true. */
static bool not_found(const struct setup *setup, struct name name, struct diag *diag)
{
    if (setup->assumes_dds)
        return setup_assume_dd(setup, name.text, "");
    diag_at(diag, name.place, ICE605A, "REQUIRED DD STATEMENT NOT FOUND:  %s", name.text);
    return dds_advise_missing(setup->dds, name.text, diag);
}

static bool check_ddnames(const struct operation *operation, const struct setup *setup, struct diag *diag)
{
    const struct names all = names_in(operation, TOOL_FROM, TOOL_LIST);
    const struct name cards = { operation_cards_name(operation), operation->settings[TOOL_USING].place };
    for (size_t i = 0; i < all.count; i++)
        if (!check_repeat(operation, &all, i, diag) ||
            !(dds_use(setup->dds, all.items[i].text) || not_found(setup, all.items[i], diag)))
            return false;
    return !cards.text || operation_cards(operation, setup) || not_found(setup, cards, diag);
}

struct operation *operation_read(struct toolin *toolin, struct setup *setup, struct arena *log_arena)
{
    struct arena *arena = arena_child(setup->arena);
    struct operation *operation = NEW(arena, struct operation);
    const size_t first = toolin->next;
    struct diag diag;
    operation->arena = arena;
    parse_either_way(operation, toolin, setup, &diag);
    operation->echo = operation->messages = operation->sort_messages =
        (struct log){ log_arena ? log_arena : arena };
    toolin_echo(toolin, first, &operation->echo);
    if (toolin->lost.card)
        warn_at(&operation->messages, toolin->lost, SST102W,
                "z/OS ignores it too. If it is meant, end the card with a hyphen and go on in the next.",
                "this lies past column 72, so it is ignored");
    if (diag_failed(&diag) || !check_counts(operation, &diag) || !check_ddnames(operation, setup, &diag)) {
        log_diag(&operation->messages, &diag);
        operation->return_code = 12;
    }
    return operation;
}

void operation_say_count(struct operation *operation, uint64_t count)
{
    log_message(&operation->messages, ICE628I, "RECORD COUNT:  %015" PRIu64, count);
}

void operation_say_printed(struct operation *operation)
{
    log_message(&operation->messages, ICE603I, "INFORMATION PRINTED IN %-8s DATA SET",
                operation->planner.request->outputs.items[0]);
}

void operation_say_chosen(struct operation *operation, uint64_t count)
{
    log_message(&operation->messages, ICE638I, "NUMBER OF RECORDS RESULTING FROM CRITERIA:  %015" PRIu64,
                count);
}

/* toolin.c - cuts cards into words, which blanks separate unless they are in a string. */
#include "config.h"

#include "icetool/toolin.h"

#include <assert.h>

#include "base/text.h"
#include "base/utf8.h"

#define STATEMENT_COLUMNS 72
#define MAX_OPERANDS 1000
#define BLANKS " \t"

struct assembly {
    struct statement statement;
    struct arena *arena;
    struct diag *diag;
    bool strict;
    LIST(char) text;
};

static const char *past_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

static const char *end_of(const struct source *source, const struct card *card, enum margin margin)
{
    const bool is_card = !*past_blanks(utf8_skip(card->text, CARD_COLUMNS));
    const bool has_margin = margin == MARGIN_ALWAYS || (margin == MARGIN_ON_CARDS && is_card);
    return utf8_skip(card->text, has_margin && !source->free_form ? STATEMENT_COLUMNS : SIZE_MAX);
}

/* The index of the next card that is neither a comment nor blank. */
static size_t next_operative(const struct toolin *toolin)
{
    const struct source *source = toolin->source;
    size_t next = toolin->next;
    for (; next < source->cards.count; next++) {
        const struct card *card = source->cards.items[next];
        if (card->text[0] != '*' && past_blanks(card->text) < end_of(source, card, MARGIN_ALWAYS))
            break;
    }
    return next;
}

bool toolin_has_more(const struct toolin *toolin)
{
    return next_operative(toolin) < toolin->source->cards.count;
}

/* A word ends at a blank, or at a hyphen outside its parentheses. */
static const char *end_of_word(const struct assembly *assembly, const struct card *card, const char *start,
                               const char *end)
{
    const char *at = start;
    bool in_string = false;
    int depth = 0;
    for (; at < end && (in_string || !strchr(depth > 0 ? BLANKS : BLANKS "-", *at)); at++) {
        in_string ^= *at == '\'';
        depth += in_string ? 0 : (*at == '(') - (*at == ')');
        if (depth <= 0 && !in_string && strchr(",;=", *at))
            complain(assembly->diag, card_place(card, at, at + 1), ICE604A,
                     "Operands are written as KEYWORD(value), with blanks between them.",
                     "this stands outside parentheses");
    }
    if (in_string)
        complain(assembly->diag, card_place(card, start, at), ICE616A,
                 "This string has no closing apostrophe.", "STATEMENT DOES NOT END AT OR BEFORE COLUMN 72");
    if (depth > 0)
        complain(assembly->diag, card_place(card, start, at), ICE604A,
                 "An operand holds no blank, and ends on its own card by column 72.",
                 "a parenthesis is not closed");
    return at;
}

static void add_word(struct assembly *assembly, const struct card *card, const char *start, const char *end)
{
    struct statement *statement = &assembly->statement;
    if (!statement->operation) {
        statement->operation = arena_text(assembly->arena, start, (size_t)(end - start));
        statement->place = card_place(card, start, end);
        return;
    }
    if (statement->segments.count == MAX_OPERANDS) {
        complain(assembly->diag, card_place(card, start, end), SST013A, NULL,
                 "an operator has at most %d operands", MAX_OPERANDS);
        return;
    }
    /* No operand starts with a parenthesis, so that is the value of the one before. */
    if (assembly->text.count > 0 && (assembly->strict || *start != '('))
        *LIST_ADD(assembly->arena, assembly->text) = ',';
    *LIST_ADD(assembly->arena, statement->segments) = (struct segment){ assembly->text.count, card, start };
    while (start < end)
        *LIST_ADD(assembly->arena, assembly->text) = *start++;
}

/* Returns the hyphen that continues the card, or NULL. */
static const char *add_card(struct assembly *assembly, const struct card *card, const char *end)
{
    for (const char *at = past_blanks(card->text); at < end; at = past_blanks(at)) {
        if (*at == '-' && assembly->statement.operation)
            return at;
        const char *start = at;
        at = end_of_word(assembly, card, start + (*start == '-'), end);
        add_word(assembly, card, start, at);
    }
    return NULL;
}

/* Notes text past column 72 that does not look like a sequence number: it has no digit, has a parenthesis, or
 * ends in a hyphen. */
static void look_past_margin(struct toolin *toolin, const struct card *card, const char *end)
{
    const char *rest = past_blanks(end);
    const size_t length = text_trimmed_length(rest);
    toolin->lost_hyphen = length > 0 && rest[length - 1] == '-';
    const bool meant =
        toolin->lost_hyphen || strchr(rest, '(') || (length > 0 && !strpbrk(rest, "0123456789"));
    toolin->lost = meant ? card_place(card, rest, rest + length) : (struct place){ NULL };
}

struct statement toolin_next(struct toolin *toolin, struct arena *arena, enum margin margin,
                             struct diag *diag)
{
    struct assembly assembly = { .arena = arena, diag, margin == MARGIN_ALWAYS };
    for (bool continued = true; continued;) {
        toolin->next = next_operative(toolin);
        const struct card *card = toolin->source->cards.items[toolin->next++];
        const char *end = end_of(toolin->source, card, margin), *hyphen = add_card(&assembly, card, end);
        look_past_margin(toolin, card, hyphen ? "" : end);
        continued = hyphen && toolin_has_more(toolin);
        if (hyphen && !continued)
            complain(diag, card_place(card, hyphen, hyphen + 1), ICE622A, "Take this hyphen off.",
                     "EXPECTED CONTINUATION LINE NOT FOUND");
    }
    struct statement *statement = &assembly.statement;
    assert(statement->place.card);
    statement->text = arena_text(arena, assembly.text.items, assembly.text.count);
    if (statement->segments.count == 0)
        *LIST_ADD(arena, statement->segments) =
            (struct segment){ 0, statement->place.card, statement->place.card->text };
    return *statement;
}

void toolin_echo(const struct toolin *toolin, size_t first, struct log *log)
{
    for (size_t i = first; i < toolin->next; i++)
        if (*past_blanks(toolin->source->cards.items[i]->text))
            log_message(log, NO_MESSAGE, "          %s", toolin->source->cards.items[i]->text);
}

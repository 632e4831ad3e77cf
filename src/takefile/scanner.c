/* scanner.c - a file's name may hold marks, so the reader asks for each lexeme as the kind that it expects.
 */
#include "config.h"

#include "takefile/scanner.h"

#include "base/text.h"
#include "base/typo.h"

#define BLANKS " \t"
#define MARKS ",=()"

static const struct card *current_card(const struct scanner *scanner)
{
    return scanner->source->cards.items[scanner->card];
}

/* Moves to the start of the next lexeme.  False if there is none. */
static bool skip_gap(struct scanner *scanner)
{
    for (; scanner->card < scanner->source->cards.count && !diag_failed(scanner->diag); scanner->card++) {
        const char *at = scanner->at ? scanner->at : current_card(scanner)->text;
        at += strspn(at, BLANKS);
        scanner->at = *at && *at != '*' ? at : NULL;
        if (scanner->at)
            return true;
    }
    return false;
}

/* A gap between two tokens is no place, so this is the last character of the last card. */
static struct lexeme no_lexeme(const struct scanner *scanner)
{
    const size_t count = scanner->source->cards.count;
    const struct card *card = count ? scanner->source->cards.items[count - 1] : NULL;
    const char *end = card ? card->text + text_trimmed_length(card->text) : NULL;
    return (struct lexeme){ "", card ? card_place(card, end, end) : (struct place){ NULL }, true };
}

/* Past the quotation that starts at AT. */
static const char *skip_quotation(struct scanner *scanner, const char *at)
{
    const char *close = strchr(at + 1, *at);
    if (!close)
        complain(scanner->diag, card_place(current_card(scanner), at, at + 1), ICE007A, NULL,
                 "this quotation is not closed on its line");
    return close ? close + 1 : at + strlen(at);
}

/* A word with a no-break space or the like would otherwise be taken for an operand, and hide its statement.
 */
static void check_characters(struct scanner *scanner, const char *start, const char *end)
{
    const char *advice = typo_in_characters(start, (size_t)(end - start));
    if (!advice || diag_failed(scanner->diag))
        return;
    complain(scanner->diag, card_place(current_card(scanner), start, end), ICE007A, NULL,
             "this word cannot be read");
    diag_advise(scanner->diag, "%s", advice);
}

static struct lexeme take(struct scanner *scanner, const char *end, bool after_gap)
{
    const char *start = scanner->at;
    scanner->at = end;
    return (struct lexeme){ arena_text(scanner->arena, start, (size_t)(end - start)),
                            card_place(current_card(scanner), start, end), after_gap };
}

struct lexeme scanner_next(struct scanner *scanner)
{
    const char *before = scanner->at;
    if (!skip_gap(scanner))
        return no_lexeme(scanner);
    const char *end = scanner->at;
    while (*end && !strchr(BLANKS MARKS "*", *end))
        end = *end == '\'' ? skip_quotation(scanner, end) : end + 1;
    check_characters(scanner, scanner->at,
                     scanner->at + size_min(strcspn(scanner->at, "'"), (size_t)(end - scanner->at)));
    return take(scanner, end + (end == scanner->at), scanner->at != before);
}

struct lexeme scanner_peek(const struct scanner *scanner)
{
    struct scanner ahead = *scanner;
    return scanner_next(&ahead);
}

struct lexeme scanner_name(struct scanner *scanner, const char *ends)
{
    if (!skip_gap(scanner))
        return no_lexeme(scanner);
    const char *end = scanner->at;
    if (*end == '\'' || *end == '"') {
        struct lexeme name = take(scanner, skip_quotation(scanner, end), true);
        name.text = arena_text(scanner->arena, name.text + 1, size_less(strlen(name.text), 2));
        return name;
    }
    while (*end && !strchr(BLANKS "*", *end) && !strchr(ends, *end))
        end++;
    return take(scanner, end, true);
}

bool lexeme_is(struct lexeme lexeme, const char *const *words)
{
    return text_choice(lexeme.text, words) >= 0;
}

bool lexeme_is_mark(struct lexeme lexeme)
{
    return *lexeme.text && strchr(MARKS, *lexeme.text);
}

unsigned scanner_accept(struct scanner *scanner, const char *const *words)
{
    struct scanner ahead = *scanner;
    const int index = text_choice(scanner_next(&ahead).text, words);
    *scanner = index >= 0 ? ahead : *scanner;
    return (unsigned)(index + 1);
}

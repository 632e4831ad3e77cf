/* parser.c - words, numbers and punctuation. */
#include "config.h"

#include "cards/parser.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/record.h"

struct parser parser_make(const struct reading *reading, const struct statement *statement, struct diag *diag)
{
    return (struct parser){ .reading = reading,
                            .arena = reading->arena,
                            .statement = statement,
                            .at = statement->text,
                            .diag = diag,
                            .complaint = ICE007A,
                            .syntax = ICE007A,
                            .conflict = ICE107A,
                            .reach = MAX_POSITION };
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("#$@_", text[length])))
        length++;
    return length;
}

struct place parser_place(const struct parser *p, const char *start)
{
    return statement_place(p->statement, start,
                           p->at > start ? p->at : start + size_max(word_length(start), *start != 0));
}

void parser_fail(struct parser *p, struct place place, enum message message, const char *advice,
                 const char *format, ...)
{
    if (parser_failed(p))
        return;
    va_list arguments;
    va_start(arguments, format);
    vcomplain(p->diag, place, message, advice, format, arguments);
    va_end(arguments);
    const struct place word =
        *p->typo.nearest ? statement_place(p->statement, p->typo.word, p->typo.word) : place;
    if (word.card == place.card && word.column == place.column && p->diag->failure != FAILURE_UNSUPPORTED)
        typo_advise(&p->typo, p->diag);
    p->at += strlen(p->at);
}

static const char *advice_on_character(const struct parser *p)
{
    if (!*p->at)
        return "A blank ends the operands, and a statement goes on only after a comma.";
    if (*p->at == '"' || (*p->at == 'C' && p->at[1] == '"'))
        return "Constants stand between apostrophes, as in C'text'.";
    return p->reading->strict && islower((unsigned char)*p->at) ? "z/OS takes keywords in upper case only."
                                                                : NULL;
}

void parser_expected(struct parser *p, const char *what)
{
    const struct symbol *symbol = parser_peek_symbol(p);
    const char *advice = advice_on_character(p);
    parser_fail(p, symbol ? parser_take_symbol(p) : parser_place(p, p->at), p->syntax, advice, "expected %s",
                what);
}

void parser_need(struct parser *p, bool has_it, enum message message, const char *what)
{
    if (!has_it)
        parser_fail(p, p->statement->place, message, NULL, "%s needs %s", p->statement->operation, what);
}

void parser_refuse(struct parser *p, const char *start, const char *what)
{
    parser_fail(p, parser_place(p, start), SST002A, NULL, "%s is not supported", what);
}

void parser_extension(struct parser *p, struct place place, enum message message, const char *what)
{
    if (p->reading->strict)
        parser_fail(p, place, message, "It runs without --strict.", "%s is Syncsort's, and DFSORT refuses it",
                    what);
}

void parser_liberty(struct parser *p, struct place place, enum message message, const char *what)
{
    if (p->reading->strict)
        parser_fail(p, place, message, "It runs without --strict.", "DFSORT refuses %s", what);
}

static bool matches(char c, char wanted)
{
    return c == wanted || (wanted == ',' && c == ';');
}

bool parser_accept(struct parser *p, char c)
{
    const bool found = matches(*p->at, c);
    p->at += found;
    return found;
}

void parser_expect(struct parser *p, char c)
{
    if (!parser_accept(p, c))
        parser_expected(p, c == ',' ? "a comma" : c == ')' ? "a comma or )" : (const char[]){ c, 0 });
}

bool parser_open(struct parser *p)
{
    const bool opens = *p->at == '(';
    if (opens)
        parser_enter(p);
    return opens;
}

void parser_close(struct parser *p, bool opened)
{
    if (opened)
        parser_leave(p);
}

void parser_enter(struct parser *p)
{
    if (++p->depth > MAX_NESTING)
        parser_fail(p, parser_place(p, p->at), SST013A, NULL, "parentheses are nested more than %d deep",
                    MAX_NESTING);
    parser_expect(p, '(');
}

void parser_leave(struct parser *p)
{
    parser_expect(p, ')');
    p->depth--;
}

static struct word word_at(const struct parser *p, const char *at)
{
    struct word word = { "" };
    const size_t length = size_min(word_length(at), sizeof word.text - 1);
    for (size_t i = 0; i < length; i++)
        word.text[i] = (char)(p->reading->strict ? at[i] : toupper((unsigned char)at[i]));
    return word;
}

struct word parser_peek_word(const struct parser *p)
{
    return word_at(p, p->at);
}

void parser_offer(struct parser *p, const char *at, const char *candidate)
{
    const size_t length = symbol_name_length(at);
    if (length == 0)
        return;
    if (p->typo.word != at)
        p->typo = (struct typo){ at, length };
    typo_offer(&p->typo, candidate);
}

bool parser_accept_word(struct parser *p, const char *word)
{
    parser_offer(p, p->at, word);
    const bool found = strcmp(word_at(p, p->at).text, word) == 0;
    p->at += found ? strlen(word) : 0;
    return found;
}

bool parser_accept_keyword(struct parser *p, const char *word)
{
    const char next = p->at[word_length(p->at)];
    if ((next != '=' && next != '(') || !parser_accept_word(p, word))
        return false;
    parser_accept(p, '=');
    return true;
}

static const struct symbol *symbol_at(const struct parser *p, const char *at)
{
    const size_t length = p->reading->symbols ? symbol_name_length(at) : 0;
    if (length == 0 || (at[length] && strchr("=('", at[length])))
        return NULL;
    return symbols_find(p->reading->symbols, at, length);
}

struct word parser_peek_suffix(const struct parser *p)
{
    return matches(*p->at, ',') && !symbol_at(p, p->at + 1) ? word_at(p, p->at + 1) : (struct word){ "" };
}

void parser_take_suffix(struct parser *p)
{
    p->at += *p->at != 0;
    p->at += word_length(p->at);
    parser_accept(p, '=');
}

bool parser_accept_suffix(struct parser *p, const char *word)
{
    const bool found = strcmp(parser_peek_suffix(p).text, word) == 0;
    if (matches(*p->at, ','))
        parser_offer(p, p->at + 1, word);
    if (found)
        parser_take_suffix(p);
    return found;
}

size_t parser_choice(struct parser *p, const char *const *words)
{
    char list[200] = "";
    for (size_t i = 0; words[i]; i++)
        if (parser_accept_word(p, words[i]))
            return i;
    for (size_t i = 0, at = 0; words[i] && at < sizeof list; i++)
        at += (size_t)snprintf(list + at, sizeof list - at, "%s%s",
                               i == 0         ? ""
                               : words[i + 1] ? ", "
                                              : " or ",
                               words[i]);
    parser_fail(p, parser_place(p, p->at), p->complaint, advice_on_character(p), "expected %s", list);
    return 0;
}

const struct symbol *parser_peek_symbol(const struct parser *p)
{
    return symbol_at(p, p->at);
}

struct place parser_take_symbol(struct parser *p)
{
    const char *start = p->at;
    const struct symbol *symbol = symbol_at(p, start);
    p->at += symbol_name_length(start);
    struct place place = parser_place(p, start);
    place.definition = &symbol->place;
    return place;
}

bool parser_at_number(const struct parser *p)
{
    const struct symbol *symbol = parser_peek_symbol(p);
    return symbol ? symbol->constant.kind == CONSTANT_DECIMAL && !symbol->constant.has_sign
                  : isdigit((unsigned char)*p->at);
}

#define MAX_SYMBOLS_SEARCHED 20000 /* for a typo, at each error */

void parser_missing(struct parser *p, const char *what)
{
    const char *start = p->at;
    const int length = (int)symbol_name_length(start);
    if (length == 0 || parser_peek_symbol(p) || strchr("=('", start[length] ? start[length] : ' ')) {
        parser_expected(p, what);
        return;
    }
    p->at += length;
    const bool has_symbols = p->reading->symbols != NULL;
    const bool suggests = has_symbols && p->reading->symbols->table.count <= MAX_SYMBOLS_SEARCHED;
    for (size_t i = 0; suggests && i < SYMBOL_BUCKETS; i++)
        for (const struct symbol *symbol = p->reading->symbols->buckets[i]; symbol; symbol = symbol->next)
            parser_offer(p, start, symbol->name);
    parser_fail(p, parser_place(p, start), has_symbols ? ICE283A : p->syntax,
                has_symbols ? "Upper and lower case differ in symbols."
                            : "If it is a symbol, bind a SYMNAMES that defines it.",
                "expected %s, but %.*s is neither a symbol nor a keyword that can stand here", what, length,
                start);
}

uint64_t parser_number(struct parser *p, uint64_t least, uint64_t most)
{
    const char *start = p->at;
    const struct symbol *symbol = parser_peek_symbol(p);
    uint128 value = symbol ? symbol->constant.number.magnitude : 0;
    if (!parser_at_number(p)) {
        parser_missing(p, "a number");
        return least;
    }
    for (; isdigit((unsigned char)*p->at); p->at++)
        value = value > UINT64_MAX ? value : value * 10 + (uint128)(*p->at - '0');
    const struct place place = symbol ? parser_take_symbol(p) : parser_place(p, start);
    if (value >= least && value <= most)
        return (uint64_t)value;
    parser_fail(p, place, p->complaint, NULL, "this number must be from %" PRIu64 " to %" PRIu64, least,
                most);
    return least;
}

const char *parser_name(struct parser *p, size_t least, size_t most)
{
    const char *start = p->at;
    const size_t length = word_length(start);
    const char *name = text_upper(p->arena, start, length);
    if (length == 0)
        parser_expected(p, "a name");
    p->at += parser_failed(p) ? 0 : length;
    if (length < least || length > most)
        parser_fail(p, parser_place(p, start), p->complaint, NULL,
                    "this name must have %zu to %zu characters", least, most);
    return name;
}

bool parser_accept_alone(struct parser *p, const char *word)
{
    struct parser ahead = *p;
    const bool opened = parser_accept(&ahead, '(');
    if (parser_peek_symbol(&ahead) || !parser_accept_word(&ahead, word) ||
        (opened && !parser_accept(&ahead, ')')))
        return false;
    p->at = ahead.at;
    return true;
}

uint64_t parser_enclosed_number(struct parser *p, uint64_t least, uint64_t most)
{
    const bool opened = parser_open(p);
    const uint64_t number = parser_number(p, least, most);
    parser_close(p, opened);
    return number;
}

size_t parser_enclosed_choice(struct parser *p, const char *const *words)
{
    const bool opened = parser_open(p);
    const size_t index = parser_choice(p, words);
    parser_close(p, opened);
    return index;
}

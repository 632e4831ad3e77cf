/* tokens.c - margins, comments, continuation and separators. */
#include "config.h"

#include "copybook/tokens.h"

#include <fnmatch.h>

#include "base/text.h"
#include "base/utf8.h"

#define TAB_STOP 8
#define SEQUENCE_COLUMNS 6
#define LAST_COLUMN 72
#define SEPARATORS " ,;"

struct scanner {
    struct arena *arena;
    struct diag *diag;
    LIST(struct token) tokens;
    const struct card *card;
    const char *at, *end;
    char quote; /* of the last token, if that is a literal that its line left open */
};

/* CARD without tabs, and with blanks up to the last column, which an open literal takes in. */
static const struct card *expanded(struct arena *arena, const struct card *card)
{
    char *text = arena_alloc(arena, TAB_STOP * strlen(card->text) + LAST_COLUMN + 1), *to = text;
    size_t column = 0;
    for (const char *at = card->text; *at; at++) {
        do {
            *to++ = (char)(*at == '\t' ? ' ' : *at);
            column += (*at & 0xC0) != 0x80;
        } while (*at == '\t' && column % TAB_STOP != 0);
    }
    memset(to, ' ', size_less(LAST_COLUMN, column));
    return arena_copy(arena, &(struct card){ card->source, text, card->line }, sizeof *card);
}

static bool fail(const struct scanner *s, const char *at, const char *reason)
{
    return diag_at(s->diag, card_place(s->card, at, at + 1), SST040A, "%s", reason);
}

/* The token that stands BACK from the end, or an empty one. */
static struct token *latest(const struct scanner *s, size_t back)
{
    return s->tokens.count >= back
               ? &s->tokens.items[s->tokens.count - back]
               : arena_copy(s->arena, &(struct token){ .text = "" }, sizeof(struct token));
}

static void add(struct scanner *s, enum token_kind kind, const char *start)
{
    *LIST_ADD(s->arena, s->tokens) = (struct token){ kind, "", card_place(s->card, start, s->at) };
}

static void extend(const struct scanner *s, const char *text)
{
    latest(s, 1)->text = arena_format(s->arena, "%s%s", latest(s, 1)->text, text);
}

/* From after an opening quote. */
static void scan_literal(struct scanner *s)
{
    char *text = arena_alloc(s->arena, (size_t)(s->end - s->at) + 1), *to = text;
    for (; s->at < s->end && s->quote; s->at++) {
        if (*s->at == s->quote && (s->at + 1 == s->end || s->at[1] != s->quote))
            s->quote = 0;
        else
            *to++ = *(s->at += *s->at == s->quote);
    }
    extend(s, text);
}

bool token_is(const struct token *token, const char *pattern)
{
    return token->kind == TOKEN_WORD && fnmatch(pattern, token->text, FNM_EXTMATCH) == 0;
}

/* Whether a picture follows the token that stands BACK from the end. */
static bool leads_to_picture(const struct scanner *s, size_t back)
{
    return token_is(latest(s, back + token_is(latest(s, back), "IS")), "PIC?(TURE)");
}

/* A comment or a directive, which takes the rest of its line.  A picture may start with * or $ too. */
static bool is_aside(const struct scanner *s, const char *text)
{
    return text_starts(text, "*>") || text_starts(text, ">>") ||
           ((*text == '*' || *text == '$') && !leads_to_picture(s, 1));
}

/* Only a picture holds commas.  A period is part of a word unless a blank follows it. */
static const char *scan_word(struct scanner *s, bool is_picture)
{
    const char *start = s->at;
    const char *stops = is_picture ? " " : SEPARATORS "'\"";
    while (s->at < s->end && !strchr(stops, *s->at) && !text_starts(s->at, "*>"))
        s->at++;
    s->at -= s->at - start > 1 && strchr(".,;", s->at[-1]);
    return text_upper(s->arena, start, (size_t)(s->at - start));
}

static void scan_token(struct scanner *s)
{
    const char *start = s->at;
    const char *word = *start == '\'' || *start == '"' ? "" : scan_word(s, leads_to_picture(s, 1));
    if (s->at < s->end && (*s->at == '\'' || *s->at == '"') && strlen(word) <= 2) {
        s->quote = *s->at++;
        add(s, !*word ? TOKEN_TEXT : strcmp(word, "X") == 0 ? TOKEN_HEX : TOKEN_NATIONAL, start);
        scan_literal(s);
    } else if (fnmatch("@(EJECT|SKIP[123])", word, FNM_EXTMATCH) != 0) {
        add(s, strcmp(word, ".") == 0 ? TOKEN_PERIOD : TOKEN_WORD, start);
        extend(s, word);
    }
}

static void skip_any(struct scanner *s, const char *characters)
{
    while (s->at < s->end && strchr(characters, *s->at))
        s->at++;
}

static bool resume(struct scanner *s)
{
    if (!s->quote) {
        extend(s, scan_word(s, leads_to_picture(s, 2)));
        return true;
    }
    if (*s->at != s->quote)
        return fail(s, s->at, "the literal that this line continues must start again with its quote");
    s->at++;
    scan_literal(s);
    return true;
}

static bool never_closed(const struct scanner *s)
{
    return diag_at(s->diag, latest(s, 1)->place, SST040A, "this literal is never closed");
}

static bool scan_line(struct scanner *s, enum source_form form)
{
    const char *text = s->card->text, *first = text + strspn(text, " "), *indicator = " ";
    s->at = text;
    s->end = form == FORM_FIXED ? utf8_skip(text, LAST_COLUMN) : text + strlen(text);
    /* Before column 7, a lone asterisk may be part of the sequence area. */
    if (is_aside(s, first) && (*first != '*' || first[1] == '>'))
        return true;
    if (form != FORM_FREE) {
        indicator = utf8_skip(text, SEQUENCE_COLUMNS);
        s->at = utf8_skip(indicator, 1);
        const char *sequence = arena_text(s->arena, text, (size_t)(s->at - text));
        if (!strchr(" -*/Dd$", *indicator) ||
            fnmatch("*( )[0-9]?([0-9])+( )[[:alpha:]]*", sequence, FNM_EXTMATCH) == 0)
            return fail(s, first, "other lines have columns 1-7 for a sequence number, but this one has not");
    }
    skip_any(s, *indicator == '-' ? " " : SEPARATORS);
    if (!strchr(" -", *indicator) || s->at == s->end || (*indicator == ' ' && is_aside(s, s->at)))
        return true;
    if (*indicator != '-' && s->quote)
        return never_closed(s);
    if (*indicator == '-' && !resume(s))
        return false;
    for (skip_any(s, SEPARATORS); s->at < s->end && !text_starts(s->at, "*>"); skip_any(s, SEPARATORS))
        scan_token(s);
    return true;
}

const struct token *tokens_read(struct arena *arena, const struct source *source, enum source_form form,
                                struct diag *diag)
{
    struct scanner s = { arena, diag };
    for (size_t i = 0; i < source->cards.count; i++) {
        s.card = expanded(arena, source->cards.items[i]);
        if (!scan_line(&s, form))
            return NULL;
    }
    if (s.quote) {
        never_closed(&s);
        return NULL;
    }
    const struct token end = { TOKEN_END, "", latest(&s, 1)->place };
    *LIST_ADD(arena, s.tokens) = end;
    return s.tokens.items;
}

/* tokens.c - words, literals, separators and continuation. */
#include "config.h"

#include "copybook/tokens.h"

#include <ctype.h>

#include "base/pattern.h"
#include "base/text.h"

#define SEPARATORS " ,;"

struct token_scanner {
    struct arena *arena;
    struct diag *diag;
    LIST(struct token) tokens;
    const struct card *card;
    const char *at, *end;
    bool is_continued; /* by the next line */
    char quote;        /* of the last token, if that is a literal that its line left open */
    char last_quote;   /* the one in the last column of the line before, if it closed a literal there */
    bool in_condition; /* the entry in hand has level 88 */
    size_t picture;    /* the index of the last item's picture, or 0 */
};

static bool fail(const struct token_scanner *s, const char *at, const char *reason)
{
    return diag_at(s->diag, card_place(s->card, at, at + 1), SST040A, "%s", reason);
}

/* The token that stands BACK from the end, or an empty one. */
static struct token *latest(const struct token_scanner *s, size_t back)
{
    return s->tokens.count >= back
               ? &s->tokens.items[s->tokens.count - back]
               : arena_copy(s->arena, &(struct token){ .text = "" }, sizeof(struct token));
}

static void add(struct token_scanner *s, enum token_kind kind, const char *start)
{
    *LIST_ADD(s->arena, s->tokens) = (struct token){ kind, "", card_place(s->card, start, s->at) };
}

static void extend(const struct token_scanner *s, const char *text)
{
    latest(s, 1)->text = arena_format(s->arena, "%s%s", latest(s, 1)->text, text);
}

/* From after an opening quote. */
static void scan_literal(struct token_scanner *s)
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
    return token->kind == TOKEN_WORD && pattern_fits_word(pattern, token->text);
}

/* Whether a picture follows the token that stands BACK from the end. */
static bool leads_to_picture(const struct token_scanner *s, size_t back)
{
    return token_is(latest(s, back + token_is(latest(s, back), "IS")), "PIC?(TURE)");
}

/* Whether the comma at AT lies within the number that begins at START.  A separator comma needs a blank after
 * it, so 0,5 is one number, as under DECIMAL-POINT IS COMMA.  But compilers let the blank go, and so where
 * the item of a condition has no decimals, 1,2 is two. */
static bool is_decimal_comma(const struct token_scanner *s, const char *start, const char *at)
{
    return *at == ',' && at + 1 < s->end && isdigit((unsigned char)at[1]) &&
           start + strspn(start, "+-0123456789,") > at &&
           (at > start || at == s->card->text || at[-1] == ' ') &&
           !(s->in_condition && s->picture && !strpbrk(s->tokens.items[s->picture].text, "VP,."));
}

/* A period, and in a picture a comma, is part of a word unless a blank follows it. */
static const char *scan_word(struct token_scanner *s, bool is_picture)
{
    const char *start = s->at, *stops = is_picture ? " " : SEPARATORS "'\"";
    while (s->at < s->end && !text_starts(s->at, "*>") &&
           (!strchr(stops, *s->at) || is_decimal_comma(s, start, s->at)))
        s->at++;
    if (!s->is_continued || s->at + strspn(s->at, " ") < s->end)
        s->at -= s->at - start > 1 && strchr(".,;", s->at[-1]);
    char *word = text_upper(s->arena, start, (size_t)(s->at - start)), *comma = strchr(word, ',');
    if (comma && !is_picture)
        *comma = '.';
    return word;
}

/* Notes what is_decimal_comma needs to know of the word that was added last. */
static void follow_entry(struct token_scanner *s)
{
    if (s->tokens.count == 1 || latest(s, 2)->kind == TOKEN_PERIOD) {
        s->in_condition = token_is(latest(s, 1), "88");
        s->picture = s->in_condition ? s->picture : 0;
    } else if (leads_to_picture(s, 2)) {
        s->picture = s->tokens.count - 1;
    }
}

/* A name such as 'P'-KEY, whose quoted part is there for COPY REPLACING.  It loses the quotes. */
static bool scan_quoted_name(struct token_scanner *s)
{
    const char *start = s->at, *close = start + 1 + strcspn(start + 1, "'\" ");
    if (!strchr("'\"", *start) || close + 1 >= s->end || *close != *start || close[1] != '-' ||
        !isalnum((unsigned char)close[2]))
        return false;
    s->at = close + 1;
    const char *rest = scan_word(s, false);
    add(s, TOKEN_WORD, start);
    extend(s, text_upper(s->arena, start + 1, (size_t)(close - start - 1)));
    extend(s, rest);
    return true;
}

static void scan_token(struct token_scanner *s)
{
    const char *start = s->at;
    if (scan_quoted_name(s))
        return;
    const char *word = *start == '\'' || *start == '"' ? "" : scan_word(s, leads_to_picture(s, 1));
    if (s->at < s->end && (*s->at == '\'' || *s->at == '"') && strlen(word) <= 2) {
        s->quote = *s->at++;
        add(s, !*word ? TOKEN_TEXT : strcmp(word, "X") == 0 ? TOKEN_HEX : TOKEN_NATIONAL, start);
        scan_literal(s);
    } else if (!pattern_fits_word("@(EJECT|SKIP[123])", word)) {
        add(s, strcmp(word, ".") == 0 ? TOKEN_PERIOD : TOKEN_WORD, start);
        extend(s, word);
        follow_entry(s);
    }
}

static void skip_separators(struct token_scanner *s)
{
    while (s->at < s->end && strchr(SEPARATORS, *s->at) && !is_decimal_comma(s, s->at, s->at) &&
           !(*s->at == ',' && s->at[1] != ' ' && leads_to_picture(s, 1)))
        s->at++;
}

/* A doubled quote may be cut in two by the margin. */
static bool resume(struct token_scanner *s)
{
    if (s->last_quote && s->at[0] == s->last_quote && s->at[1] == s->last_quote) {
        s->quote = *s->at++;
        extend(s, arena_text(s->arena, s->at, 1));
    }
    if (s->quote && *s->at != s->quote)
        return fail(s, s->at, "the literal that this line continues must start again with its quote");
    if (s->quote) {
        s->at++;
        scan_literal(s);
    } else if (latest(s, 1)->kind == TOKEN_WORD &&
               !(*s->at == '.' && (s->at + 1 == s->end || s->at[1] == ' '))) {
        extend(s, scan_word(s, leads_to_picture(s, 2)));
    }
    return true;
}

static bool never_closed(const struct token_scanner *s)
{
    return diag_at(s->diag, latest(s, 1)->place, SST040A, "this literal is never closed");
}

static bool scan_area(struct token_scanner *s, const struct text_area *area)
{
    s->card = area->card;
    s->at = area->start;
    s->end = area->end;
    /* A comment whose asterisk is out of place.  A picture may start with one too. */
    if (!area->continues && *s->at == '*' && !leads_to_picture(s, 1))
        return true;
    if (!area->continues && s->quote)
        return never_closed(s);
    if (area->continues && !resume(s))
        return false;
    for (skip_separators(s); s->at < s->end && !text_starts(s->at, "*>"); skip_separators(s))
        scan_token(s);
    s->last_quote = (char)(!s->quote && s->at == s->end && strchr("'\"", s->end[-1]) ? s->end[-1] : 0);
    return true;
}

const struct token *tokens_read(struct arena *arena, const struct source *source, enum source_form form,
                                struct diag *diag)
{
    struct token_scanner s = { arena, diag };
    struct text_areas areas = { NULL, 0 };
    if (!text_areas_read(arena, source, form, &areas, diag))
        return NULL;
    for (size_t i = 0; i < areas.count; i++) {
        s.is_continued = i + 1 < areas.count && areas.items[i + 1].continues;
        if (!scan_area(&s, &areas.items[i]))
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

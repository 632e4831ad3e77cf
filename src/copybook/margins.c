/* margins.c - the sequence area, the indicator, the right margin and directives.
 *
 * A line that is dropped by mistake moves every later field, and nothing shows it.  So a form is refused
 * wherever it would drop what looks like an entry of another form.  Columns count characters. */
#include "config.h"

#include "copybook/margins.h"

#include <fnmatch.h>

#include "base/pattern.h"
#include "base/text.h"
#include "base/utf8.h"

#define TAB_STOP 8
#define SEQUENCE_COLUMNS 6
#define LAST_COLUMN 72
#define INDICATORS " -*/Dd"
#define LEVEL "*( )[0-9]?([0-9])+( )" /* the pattern of a level number, with its blanks */

struct margin_cutter {
    struct arena *arena;
    struct diag *diag;
    struct text_areas *areas;
    enum source_form form;
    bool declared; /* a directive has named the form */
    const struct card *card;
};

static bool matches(const char *text, const char *pattern)
{
    return pattern_fits_line(pattern, text, FNM_CASEFOLD);
}

/* CARD without tabs, and with blanks up to the last column, which an open literal takes in. */
static const struct card *expanded(struct arena *arena, const struct card *card)
{
    const size_t length = strlen(card->text);
    char *text = arena_alloc(arena, (strchr(card->text, '\t') ? TAB_STOP : 1) * length + LAST_COLUMN + 1);
    char *to = text;
    size_t column = 0;
    for (const char *at = card->text; *at;) {
        const char *start = at;
        const bool is_tab = utf8_next(&at) == '\t';
        const size_t width = is_tab ? TAB_STOP - column % TAB_STOP : 1;
        to = is_tab ? mempcpy(to, "        ", width) : mempcpy(to, start, (size_t)(at - start));
        column += width;
    }
    memset(to, ' ', size_less(LAST_COLUMN, column));
    return arena_copy(arena, &(struct card){ card->source, text, card->line }, sizeof *card);
}

static bool fail(const struct margin_cutter *c, const char *at, const char *reason)
{
    return diag_at(c->diag, card_place(c->card, at, at + 1), SST040A, "%s", reason);
}

static bool add_area(const struct margin_cutter *c, const char *start, const char *end, bool continues)
{
    start += strspn(start, " ");
    if (start < end && !text_starts(start, "*>"))
        *LIST_ADD(c->arena, *c->areas) =
            (struct text_area){ .card = c->card, .start = start, .end = end, .continues = continues };
    return true;
}

/* Whether an entry starts after column 7, so that what precedes it may be a change tag. */
static bool has_fixed_entry(const char *text)
{
    return matches(utf8_skip(text, SEQUENCE_COLUMNS), " " LEVEL "*");
}

/* Where the line's directive starts, or NULL.  -INC is the COPY of the Librarian. */
static const char *find_directive(const struct margin_cutter *c)
{
    static const char anywhere[] = "@(>>*( )[A-Z]*|$@(SET|IF|ELSE|END|DISPLAY|?(END-)REGION)?( *))",
                      leftmost[] = "@(>>*( )@(SOURCE|SET|DEFINE|IF|ELSE|END-*|EVALUATE|WHEN|D|PAGE|TURN)|"
                                   "$@(SET|IF|ELSE|END)|-INC)?( *)";
    const char *text = c->card->text, *first = text + strspn(text, " ");
    const char *indicator = utf8_skip(text, SEQUENCE_COLUMNS), *inner = indicator + strspn(indicator, " ");
    const bool is_free = c->form >= FORM_FREE;
    if (first < indicator && (is_free && c->declared ? matches(first, anywhere)
                                                     : matches(first, leftmost) && !has_fixed_entry(text)))
        return first;
    if (is_free && first < indicator)
        return NULL;
    return matches(inner, anywhere) || (!is_free && matches(indicator, "$[A-Z]*")) ? inner : NULL;
}

static bool obey(struct margin_cutter *c, const char *directive)
{
    static const char *const forms[] = {
        [FORM_FIXED] = "FIXED", [FORM_WIDE] = "VARIABLE", [FORM_LOOSE] = "FREE"
    };
    if (matches(directive, "@(@(>>*( )|$)@(IF|ELSE|EVALUATE|WHEN)|-INC)?( *)")) {
        diag_at(c->diag, card_place(c->card, directive, directive + 1), SST002A,
                "a directive that selects or brings in lines is not supported");
        return diag_advise(c->diag, "Put the lines that the compiler would read in its place.");
    }
    const char *source = strcasestr(directive, "SOURCE");
    for (enum source_form form = FORM_FIXED; source && form < SOURCE_FORMS; form++)
        if (forms[form] && matches(source, arena_format(c->arena, "SOURCE*( )?(FORMAT)*( )?(IS)*([ (\"'])%s*",
                                                        forms[form]))) {
            c->form = form;
            c->declared = true;
        }
    return true;
}

static bool cut_free(const struct margin_cutter *c)
{
    const char *text = c->card->text, *first = text + strspn(text, " ");
    if (*first == '*' && first < text + SEQUENCE_COLUMNS && !c->declared) {
        if (has_fixed_entry(text) && matches(first, "+([*>])[A-Z0-9]*") &&
            !matches(first, "+([*>])" LEVEL "*"))
            return fail(c, first, "this line has a change tag in columns 1-6, but others have text there");
        if (first[1] != '>' && c->form == FORM_FREE)
            return fail(c, first, "a comment starts with *>");
    }
    return add_area(c, text, text + strlen(text), false);
}

/* A sequence number is never text.  Where a tool has counted bytes, accents have moved it to the left. */
static const char *right_margin(const struct margin_cutter *c)
{
    static const char number[] = "[A-Z0-9][A-Z0-9][A-Z0-9][A-Z0-9][0-9][0-9][0-9][0-9]*( )";
    const char *text = c->card->text, *margin = utf8_skip(text, LAST_COLUMN);
    if (matches(text + LAST_COLUMN, number))
        return text + LAST_COLUMN;
    const bool is_numbered = matches(margin, number);
    return c->form == FORM_FIXED || is_numbered || text_is_blank(margin) ? margin : margin + strlen(margin);
}

/* Whether the first seven columns are the start of an entry in free form, as in "01 REC." or "05 ADDRESS". */
static bool has_free_entry(const struct margin_cutter *c, const char *indicator)
{
    const char *text = c->card->text,
               *start = arena_text(c->arena, text, (size_t)(utf8_skip(indicator, 1) - text));
    return !c->declared && matches(start, LEVEL "[A-Z0-9:]*") &&
           (!strchr(" */", *indicator) || (*indicator == ' ' && strchr(start, '.')));
}

/* Whether a *> in the sequence area, at FIRST, starts a comment and is no change tag. */
static bool is_early_comment(const struct margin_cutter *c, const char *first, const char *indicator)
{
    return first < indicator && text_starts(first, "*>") &&
           !(matches(arena_text(c->arena, first, (size_t)(indicator - first)), "+([! ])*( )") &&
             matches(indicator, "?(-) *"));
}

static bool cut_fixed(const struct margin_cutter *c)
{
    const char *text = c->card->text, *first = text + strspn(text, " ");
    const char *indicator = utf8_skip(text, SEQUENCE_COLUMNS), *end = right_margin(c);
    if (is_early_comment(c, first, indicator))
        return true;
    if (!strchr(INDICATORS, *indicator) || matches(indicator, "D[! 0-9]*") || has_free_entry(c, indicator))
        return fail(c, first, "other lines have columns 1-7 for a sequence number, but this one has not");
    if (strlen(end) > CARD_COLUMNS && strcasestr(end, " PIC") && !strstr(text, "*>") && *indicator == ' ')
        return fail(c, end, "entries follow column 72: the lines may have lost their ends");
    return !strchr(" -", *indicator) || add_area(c, indicator + 1, end, *indicator == '-');
}

bool text_areas_read(struct arena *arena, const struct source *source, enum source_form form,
                     struct text_areas *areas, struct diag *diag)
{
    struct margin_cutter c = { .arena = arena, .diag = diag, .areas = areas, .form = form };
    for (size_t i = 0; i < source->cards.count; i++) {
        c.card = expanded(arena, source->cards.items[i]);
        const char *directive = find_directive(&c);
        if (!(directive ? obey(&c, directive) : c.form >= FORM_FREE ? cut_free(&c) : cut_fixed(&c)))
            return false;
    }
    return true;
}

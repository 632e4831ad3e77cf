/* variables.c - a scheduler edits a job as text, so this comes before the cards are read as statements. */
#include "config.h"

#include "jcl/variables.h"

#include "base/pattern.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cards/scheduler.h"
#include "jcl/statement.h"

#define SCANNED_COLUMNS 72
#define IBM_DIRECTIVE "//\\*%OPC+( )"

static bool matches(const char *text, const char *pattern)
{
    return pattern_fits_line(pattern, text, 0);
}

static const char *name_of(struct arena *arena, struct scheduler_variable variable)
{
    return arena_text(arena, variable.name, (size_t)(variable.end - variable.name));
}

/* Past what only joins the variable to the text after it.  For IBM that is a period.  For Control-M it is
 * %%. or a period before another variable, and two periods stand for one. */
static const char *past_joint(struct scheduler_variable variable)
{
    if (variable.name - variable.start == 1)
        return variable.end + (*variable.end == '.');
    if (text_starts(variable.end, "%%."))
        return variable.end + strlen("%%.");
    return variable.end + (text_starts(variable.end, ".%%") || text_starts(variable.end, ".."));
}

/* TEXT with its variables replaced, or TEXT itself if VALUES has none of them.  It stops growing at the size
 * of a statement. */
static const char *with_values(struct arena *arena, const struct jcl_scope *values, const char *text,
                               enum variable_marks marks)
{
    const char *done = NULL;
    for (struct scheduler_variable v = { .end = text }; (v = scheduler_find(v.end, marks)).start;) {
        const struct jcl_symbol *symbol = jcl_find_symbol(values, name_of(arena, v));
        if (!symbol || (done && strlen(done) > MAX_STATEMENT_SIZE))
            continue;
        done = arena_format(arena, "%s%.*s%s", done ? done : "", (int)(v.start - text), text, symbol->value);
        text = v.end = past_joint(v);
    }
    return done ? arena_format(arena, "%s%s", done, text) : text;
}

/* Replaces the variables of one card, and keeps any sequence number in its columns. */
static bool replace_in_card(struct jcl_expander *expander, const struct jcl_scope *values, struct card *card,
                            struct diag *diag)
{
    struct arena *arena = expander->arena;
    const struct place place = { .card = card, .column = 1, .width = 1 };
    const char *number = utf8_skip(card->text, SCANNED_COLUMNS);
    if (!matches(number, "[A-Z0-9][A-Z0-9][A-Z0-9][A-Z0-9][0-9][0-9][0-9][0-9]*( )"))
        number += strlen(number);
    const char *written = *number ? arena_text(arena, card->text, (size_t)(number - card->text)) : card->text,
               *text = with_values(arena, values, written, card->marks);
    if (text == written)
        return true;
    if (*number)
        text = arena_text(arena, text, text_trimmed_length(text));
    const size_t columns = utf8_length(text), most = *number ? SCANNED_COLUMNS : MAX_STATEMENT_SIZE;
    if (columns > most)
        return diag_at(diag, place, SST013A, "with the values of its variables, this card passes column %zu",
                       most);
    card->text = arena_format(arena, "%s%*s%s", text, *number ? (int)(most - columns) : 0, "", number);
    return jcl_spend(expander, columns, place, diag);
}

bool variables_replace(struct jcl_expander *expander, const struct jcl_scope *values, struct source *source,
                       struct diag *diag)
{
    static const char selects[] = "@(?(//\\*)*( )%%@(IF|GOTO|INCLIB|INCMEM|RANGE|RESOLVE)|" IBM_DIRECTIVE
                                  "@(FETCH|BEGIN+( )*ACTION=@(INCLUDE|EXCLUDE)*))?( *)";
    bool scans = false;
    for (size_t i = 0; i < source->cards.count; i++) {
        struct card *card = arena_copy(expander->arena, source->cards.items[i], sizeof *card);
        source->cards.items[i] = card;
        card->marks = scans ? MARKS_AMPERSAND : MARKS_PLAIN;
        const char *mark = strpbrk(card->text, "%&");
        if (!mark)
            continue;
        if (matches(card->text, selects)) {
            diag_at(diag, card_place(card, mark, mark + strcspn(mark, " ")), SST036A,
                    "a scheduler's directive that selects or brings in cards is not supported");
            return diag_advise(diag, "Give the job as the scheduler submits it.");
        }
        scans |= matches(card->text, IBM_DIRECTIVE "SCAN?( *)");
        if (!text_starts(card->text, "//*") && !replace_in_card(expander, values, card, diag))
            return false;
    }
    return true;
}

/* The first variable that has no value.  In operands, &NAME may well name a temporary data set, so there it
 * counts only if the scheduler supplies that name. */
static struct scheduler_variable find_left_over(struct arena *arena, const struct jcl_scope *values,
                                                const char *text, enum variable_marks marks, bool in_operands)
{
    struct scheduler_variable v = { .end = text };
    while ((v = scheduler_find(v.end, marks)).start &&
           (jcl_find_symbol(values, name_of(arena, v)) || (in_operands && *v.start == '&' && !v.supplied)))
        continue;
    return v;
}

static bool refuse(struct arena *arena, struct scheduler_variable variable, struct place place,
                   struct diag *diag)
{
    const char *name = name_of(arena, variable);
    const int marks = (int)(variable.name - variable.start);
    diag_at(diag, place, SST036A, "%.*s%s is a scheduler's variable, and has no value", marks, variable.start,
            name);
    return diag_advise(diag,
                       "Give it one with --set '%s=VALUE'. If it is meant as text, say --set '%s=%.*s%s'.",
                       name, name, marks, variable.start, name);
}

bool variables_check_operands(struct arena *arena, const struct jcl_scope *values,
                              const struct jcl_text *text, enum variable_marks marks, struct diag *diag)
{
    const struct scheduler_variable v = find_left_over(arena, values, text->text, marks, true);
    return !v.start || refuse(arena, v, jcl_place(text, v.start, v.end), diag);
}

bool variables_check_card(struct arena *arena, const struct jcl_scope *values, const struct card *card,
                          struct diag *diag)
{
    const struct scheduler_variable v = find_left_over(arena, values, card->text, card->marks, false);
    return !v.start || refuse(arena, v, card_place(card, v.start, v.end), diag);
}

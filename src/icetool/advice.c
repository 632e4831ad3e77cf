/* advice.c - guesses what was meant by a statement that ICETOOL refuses.  Some of these mistakes are printed
 * in textbooks. */
#include "config.h"

#include <fnmatch.h>

#include "base/text.h"
#include "base/typo.h"
#include "cards/source.h"
#include "icetool/operation.h"

#define IN_CARDS "DFSORT's statements go in the xxxxCNTL that USING(xxxx) names."

/* The first two members are patterns.  The first row that matches wins. */
static const struct misuse {
    const char *operators, *operands, *advice;
} misuses[] = {
    /* clang-format off */
    { "COUNT", "@(ON|LIST|TITLE|TO)",
      "COUNT gives one number for the whole input, which WRITE(dd) saves. "
      "For a count of each value, use OCCUR FROM(dd) LIST(dd) ON(p,m,f) ON(VALCNT)." },
    { "STATS", "@(HEADER|LIST|TITLE|TO|WRITE)",
      "STATS writes only messages. For a report, use DISPLAY with LIST, TITLE, MINIMUM, MAXIMUM, AVERAGE and TOTAL." },
    { "SELECT", "@(EQUAL|HIGHER|LOWER|NOTEQUAL)",
      "SELECT tests how many records share a value. "
      "To test the value itself, use COPY with INCLUDE in its xxxxCNTL, or RANGE to count." },
    { "RANGE", "@(LIST|TO)",
      "RANGE only counts. To keep the records in a range, use COPY with INCLUDE in its xxxxCNTL." },
    { "UNIQUE", "@(LIST|TO)",
      "UNIQUE only counts. To keep one record of each value, use SELECT with FIRST; to list the values, OCCUR." },
    { "VERIFY", "@(DISCARD|LIST|TO)",
      "VERIFY writes only messages. To set bad records aside, use COPY with a NUM test in its xxxxCNTL." },
    { "@(DISPLAY|OCCUR)", "TO",
      "A report goes to LIST(dd)." },
    { "@(DISPLAY|OCCUR|RANGE|STATS|UNIQUE|VERIFY)", "@(INCLUDE|OMIT|USING)",
      "This operator takes no xxxxCNTL: select, sort or reformat the records in an earlier COPY or SORT." },
    { "@(COPY|DATASORT|MERGE|SORT)", "ON",
      "The keys are those of a SORT or MERGE statement. " IN_CARDS },
    { "*", "@(BUILD|COND|FIELDS|INCLUDE|INREC|OMIT|OUTFIL|OUTREC|SKIPREC|STOPAFT|SUM)",
      IN_CARDS },
    /* clang-format on */
};

static bool matches(const char *pattern, const char *word)
{
    return fnmatch(pattern, word, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static const char *advice_on_operator(const char *word)
{
    for (const struct tool_operator *const *kind = operators; *kind; kind++)
        if (matches((*kind)->name, word))
            return "z/OS takes operators in upper case only.";
    if (matches("@(INCLUDE|INREC|JOIN|JOINKEYS|OMIT|OPTION|OUTFIL|OUTREC|REFORMAT|SUM)", word))
        return "TOOLIN holds operators. " IN_CARDS;
    if (matches("/[/*]*", word))
        return "That is JCL. Run the job with sortstep jcl, or give only its operators here.";
    if (strchr(word, '('))
        return "If this continues the card before it, that card must end in a hyphen.";
    return typo_in_characters(word, strlen(word));
}

void advise_on_operator(const char *word, struct diag *diag)
{
    const char *advice = advice_on_operator(word);
    struct typo typo = { word, strlen(word) };
    for (const struct tool_operator *const *kind = operators; *kind; kind++)
        typo_offer(&typo, (*kind)->name);
    diag_advise(diag, "%s",
                advice ? advice : "A comment has * in column 1, and a card that goes on ends in a hyphen.");
    if (!advice)
        typo_advise(&typo, diag);
}

/* The text from the start of the operand in which PLACE lies. */
static const char *operand_at(const struct statement *statement, struct place place)
{
    const char *found = "";
    for (size_t i = 0; i < statement->segments.count; i++) {
        const struct segment *segment = &statement->segments.items[i];
        if (segment->card == place.card &&
            card_place(segment->card, segment->start, segment->start).column <= place.column)
            found = statement->text + segment->offset;
    }
    return found;
}

static void name_owners(struct arena *arena, const char *name, struct diag *diag)
{
    const char *owners = "";
    for (const struct tool_operator *const *kind = operators; *kind; kind++)
        if (operand_find(&(*kind)->operands, name))
            owners = arena_format(arena, "%s%s %s", owners, *owners ? "," : "", (*kind)->name);
    if (*owners)
        diag_advise(diag, "It belongs to%s.", owners);
}

void advise_on_operand(const struct operation *operation, struct diag *diag)
{
    const char *text = operand_at(&operation->statement, diag->place);
    const char *name = text_upper(operation->arena, text, strcspn(text, "(,="));
    const struct operand *row = operand_find(&operation->kind->operands, name);
    if (row && row->take && !row->may_stand_alone && text[strlen(name)] != '(') {
        diag_at(diag, diag->place, ICE604A,
                "ERROR IN KEYWORD, PARAMETER, OR DELIMITER - %s needs a value in parentheses", row->name);
        diag_advise(diag, "Write it as %s(value), with no blank.", row->name);
        return;
    }
    for (const struct misuse *misuse = misuses; misuse < misuses + COUNT_OF(misuses); misuse++) {
        if (matches(misuse->operators, operation->kind->name) && matches(misuse->operands, name)) {
            diag_advise(diag, "%s", misuse->advice);
            return;
        }
    }
    if (!row)
        name_owners(operation->arena, name, diag);
}

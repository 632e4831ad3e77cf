/* advice.c - a cause is named only where the records show it; an amount that is simply wrong gets none. */
#include "config.h"

#include "compare/advice.h"

#define NAMED_FIELDS 3

/* clang-format off */
static const struct likely_cause field_causes[] = {
    [CAUSE_PADDING] = { "padding", "only the padding differs: blanks, binary zeros, or the length of the record. "
        "Check each file's RECFM and LRECL, and what fills a short record." },
    [CAUSE_NOT_TRANSLATED] = { "not_translated", "the bytes are the same, though the code pages are not. Either that "
        "is not text, which the copybook of --layout must say, or it was never converted." },
    [CAUSE_TRANSLATED] = { "translated", "a packed or binary number has been translated as if it were text, as a "
        "text transfer or iconv does. Download the file in binary, and convert it by its copybook." },
    [CAUSE_SIGN] = { "sign", "the digits are the same and only the sign differs. Look for a field that is signed "
        "on one side only, or for another sign convention, as --zoned-sign chooses." },
    [CAUSE_NATIONAL] = { "national_letters", "only national letters or signs such as [ ] ! differ, so one file is "
        "probably in another code page than its CHARSET= says. Lines in UTF-8 need ENCODING=UTF-8." },
    [CAUSE_RUN_DATE] = { "run_date", "one date has become one other, as the date of the run would. "
        "Give the step the old run's date with --now, or leave the field out with --ignore." },
};
/* clang-format on */

static void add(struct likely_causes *causes, const struct findings *findings, const char *name,
                const char *text)
{
    *LIST_ADD(findings->terms->arena, *causes) = (struct likely_cause){ name, text };
}

/* As in "A, B and 3 more", or NULL if there are none. */
static const char *fields_with(const struct findings *findings, enum field_cause cause)
{
    const struct terms *terms = findings->terms;
    const char *names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < terms->tallied.count; i++) {
        if (findings->tallies[i].records == 0 || causes_verdict(&findings->tallies[i].causes) != cause ||
            ++count > NAMED_FIELDS)
            continue;
        names = names ? arena_format(terms->arena, "%s, %s", names, terms->tallied.items[i])
                      : terms->tallied.items[i];
    }
    return count > NAMED_FIELDS ? arena_format(terms->arena, "%s and %zu more", names, count - NAMED_FIELDS)
                                : names;
}

/* A different survivor differs in several fields, and in no way that the other causes explain. */
static void add_survivor(struct likely_causes *causes, const struct findings *findings)
{
    const struct terms *terms = findings->terms;
    uint64_t unexplained = 0;
    for (size_t i = 0; i < terms->tallied.count; i++)
        if (causes_verdict(&findings->tallies[i].causes) == CAUSE_UNKNOWN)
            unexplained += findings->tallies[i].records;
    if (!terms->keyer || unexplained == 0 || findings->only[SIDE_OLD] + findings->only[SIDE_NEW] > 0)
        return;
    if (terms->drops_duplicates)
        add(causes, findings, "survivor",
            terms->keeps_ties
                ? "SUM FIELDS=NONE may have kept another record of the key. Under EQUALS it keeps the "
                  "first, so check that the two inputs were in the same order."
                : "SUM FIELDS=NONE may have kept another record of the key. Without EQUALS, z/OS keeps "
                  "any one, and sortstep the first. Run the old step with OPTION EQUALS to be sure.");
    else if (!terms->has_cards && findings->changed > 1 && unexplained >= 2 * findings->changed)
        add(causes, findings, "survivor",
            "The keys are the same, but whole records differ. If the step has SUM FIELDS=NONE, z/OS may have "
            "kept another record of each key. Run the old step with OPTION EQUALS to be sure.");
}

static void add_order(struct likely_causes *causes, const struct findings *findings)
{
    const struct terms *terms = findings->terms;
    if (findings->order.kind == ORDER_TIES && findings_likeness(findings) != LIKENESS_DIFFERENT)
        add(causes, findings, "ties",
            terms->keeps_ties
                ? "Records with equal keys are in another order, though the cards say EQUALS. Check that "
                  "the two inputs were in the same order."
                : "Records with equal keys are in another order. Without EQUALS, z/OS writes them in any "
                  "order, and sortstep keeps that of the input.");
    else if (findings->order.kind == ORDER_OTHER && findings->hints.collation)
        add(causes, findings, "collation",
            "One file is in EBCDIC order, where letters come before digits and lower case before upper, and "
            "the other in ASCII order. --collate ebcdic makes a step order ASCII data as z/OS did.");
    else if (findings->order.kind == ORDER_OTHER && !terms->keyer && !terms->request->any_order)
        add(causes, findings, "no_key",
            "This may be no more than the order of ties. To tell, name the key with --key, or bind the "
            "step's cards as SYSIN=FILE.");
}

struct likely_causes advice_for_findings(const struct findings *findings)
{
    const struct terms *terms = findings->terms;
    struct likely_causes causes = { NULL, 0 };
    for (size_t side = 0; side < SIDES && findings->equal == 0; side++) {
        if (findings->hints.is_ebcdic[side]) {
            add(&causes, findings, "code_page",
                arena_format(terms->arena,
                             "%s seems to be EBCDIC. Name its code page, as in %s=PATH,CHARSET=IBM-037.",
                             terms->sides[side].name, terms->sides[side].name));
            return causes;
        }
    }
    for (enum field_cause cause = CAUSE_PADDING; cause < CAUSE_UNKNOWN; cause++) {
        const char *fields = fields_with(findings, cause);
        if (fields)
            add(&causes, findings, field_causes[cause].name,
                terms->has_layout
                    ? arena_format(terms->arena, "In %s, %s", fields, field_causes[cause].text)
                    : arena_format(terms->arena, "In most of the changes, %s", field_causes[cause].text));
    }
    add_survivor(&causes, findings);
    add_order(&causes, findings);
    if (findings->respelled > 0)
        add(&causes, findings, "sign_spelling",
            arena_format(
                terms->arena,
                "The sign convention differs, first in %s: the values are the same, but not the bytes. "
                "--zoned-sign chooses how a step writes zoned signs in ASCII.",
                findings->first_respelled));
    return causes;
}

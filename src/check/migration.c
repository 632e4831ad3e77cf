/* migration.c - a warning that is usually wrong teaches people to skip them all, so each one here rests on
 * evidence in the cards.  Any character key might hold both letters and digits, for instance, but only one
 * that the cards compare with both is warned about; the description mentions the others. */
#include "config.h"

#include "check/check.h"

#include "cards/hex.h"
#include "check/ebcdic.h"
#include "check/phrases.h"

#define COLLATE_ADVICE "Add --collate ebcdic to get the result that z/OS gave."
#define HEX_ADVICE                                                                                           \
    "Add --hex-constants ebcdic to translate such codes, or --hex-constants bytes to keep them. Give "       \
    "--charset if the data is still EBCDIC."

struct reviewer {
    struct log *log;
    const struct task_plan *task;
    bool reorders;                   /* characters do not have the order that z/OS gave them */
    LIST(const struct cond *) tests; /* all that have been met, in order */
};

static void review_range(const struct reviewer *reviewer, const struct cond *list, size_t index)
{
    const struct witness witness =
        reviewer->reorders ? ebcdic_range_witness(reviewer->log->arena, list, index, &reviewer->task->dialect)
                           : (struct witness){ 0 };
    if (witness.value.length > 0)
        warn_at(reviewer->log, list->terms.items[index]->place, SST121W, COLLATE_ADVICE,
                "EBCDIC order changes this range: a value that starts with %s %s here, but %s on z/OS",
                phrase_string(reviewer->log->arena, reviewer->task->dialect.charset, witness.value),
                witness.passes ? "passes" : "fails", witness.passes ? "fails" : "passes");
}

static void review_terms(struct reviewer *reviewer, const struct cond *list)
{
    for (size_t i = 0; i < list->terms.count; i++) {
        const struct cond *term = list->terms.items[i];
        review_terms(reviewer, term);
        if (!term->field.format)
            continue;
        *LIST_ADD(reviewer->log->arena, reviewer->tests) = term;
        review_range(reviewer, list, i);
    }
}

/* A range is sought among the terms of a list, so even a lone test is put in one. */
static void review_cond(struct reviewer *reviewer, const struct cond *cond)
{
    if (!cond)
        return;
    struct cond *only = arena_copy(reviewer->log->arena, cond, sizeof *cond);
    review_terms(reviewer, &(struct cond){ COND_AND, { &only, 1 } });
}

static void review_reformat(struct reviewer *reviewer, const struct reformat *reformat)
{
    for (size_t i = 0; reformat && i < reformat->clauses.count; i++) {
        review_cond(reviewer, reformat->clauses.items[i].cond);
        review_cond(reviewer, reformat->clauses.items[i].end);
    }
}

static bool compares_text(const struct cond *test, const struct field *field)
{
    return test->kind == COND_CONSTANT && test->constant.kind == CONSTANT_CHARACTERS &&
           test->field.offset >= field->offset && field_end(&test->field) <= field_end(field);
}

/* Two constants that the same bytes of KEY are compared with, and that the code pages order differently. */
static void review_key_values(const struct reviewer *reviewer, const struct field *key, size_t first_test)
{
    const struct charset *charset = reviewer->task->dialect.charset;
    struct arena *arena = reviewer->log->arena;
    for (size_t i = first_test; i < reviewer->tests.count; i++) {
        const struct cond *a = reviewer->tests.items[i];
        for (size_t j = first_test; compares_text(a, key) && j < reviewer->tests.count; j++) {
            const struct cond *b = reviewer->tests.items[j];
            if (!compares_text(b, key) || a->field.offset != b->field.offset ||
                !ebcdic_swaps(a->constant.bytes, b->constant.bytes, charset))
                continue;
            warn_at(reviewer->log, key->place, SST122W, COLLATE_ADVICE,
                    "EBCDIC order changes this key: %s sorts before %s here, but after it on z/OS",
                    phrase_string(arena, charset, a->constant.bytes),
                    phrase_string(arena, charset, b->constant.bytes));
            return;
        }
    }
}

/* Whether a BI key seems to hold text.  A COBOL binary number has 2, 4 or 8 bytes and a flag has one, so any
 * other length suggests that it does. */
static bool is_textual(const struct reviewer *reviewer, const struct key_field *key, size_t first_test)
{
    const size_t length = key->field.length;
    if (key->field.contents)
        return !all_bytes_are(key->field.contents, length, CONTENT_BINARY);
    bool textual = length > 8 || (length & (length - 1)) != 0 || reviewer->task->made.text;
    for (size_t i = first_test; i < reviewer->tests.count; i++)
        textual |= compares_text(reviewer->tests.items[i], &key->field);
    return textual && !(key->first_bits | key->last_bits);
}

/* The tests from FIRST_TEST on are of the records that the task's keys lie in. */
static void review_keys(struct reviewer *reviewer, size_t first_test)
{
    const struct key_fields keys = reviewer->task->keys;
    for (const struct key_field *key = keys.items; key < LIST_END(keys); key++) {
        const enum family family = key->field.format->family;
        if (family == FAMILY_CHARACTER || key->is_text) {
            if (reviewer->reorders)
                review_key_values(reviewer, &key->field, first_test);
        } else if (family == FAMILY_BINARY && reviewer->reorders && is_textual(reviewer, key, first_test)) {
            warn_at(
                reviewer->log, key->field.place, SST101W,
                reviewer->task->made.text
                    ? COLLATE_ADVICE
                    : "If it holds only characters, make it CH and add --collate ebcdic. If it spans packed "
                      "fields too, add --collate ebcdic and --layout with the copybook.",
                "this BI key looks like text, whose bytes have another order in ASCII than on z/OS");
        }
    }
}

/* Warns of hex codes that look like EBCDIC, since they will stop the step on most data.  Each constant is
 * warned of once. */
static void review_hex(const struct reviewer *reviewer)
{
    const struct task_plan *task = reviewer->task;
    const struct charset *charset = task->dialect.charset;
    struct arena *arena = reviewer->log->arena;
    struct texts warned = { NULL, 0 };
    bool in_doubt = false;
    for (size_t i = 0; i < task->assumptions.list.count; i++)
        in_doubt |= task->assumptions.list.items[i].kind == ASSUMES_HEX_BYTES;
    if (in_doubt && altseq_is_ebcdic(task->deck.altseq, charset))
        warn_at(reviewer->log, task->deck.statements[STATEMENT_ALTSEQ]->place, SST123W, HEX_ADVICE,
                "these codes look like EBCDIC characters, but the data is ASCII");
    for (size_t i = 0; i < task->deck.doubtful.count; i++) {
        const struct constant *hex = &task->deck.doubtful.items[i].constant;
        const char *text = arena_format(arena, "%s", hex_text(hex->bytes.data, hex->bytes.length).text);
        size_t seen = 0;
        while (seen < warned.count && strcmp(warned.items[seen], text) != 0)
            seen++;
        if (seen < warned.count || hex->kind != CONSTANT_HEX)
            continue;
        *LIST_ADD(arena, warned) = text;
        warn_at(reviewer->log, hex->place, SST120W, HEX_ADVICE,
                "%s looks like EBCDIC text, but the data is ASCII", text);
    }
}

static void review_outputs(struct reviewer *reviewer, const struct plan *plan)
{
    review_reformat(reviewer, plan->task.deck.outrec);
    for (size_t i = 0; i < plan->groups.count; i++) {
        const struct group_plan *group = &plan->groups.items[i];
        const struct iftrail *iftrail = group->outfil->settings[OUTFIL_IFTRAIL].value;
        review_cond(reviewer, group->outfil->inclusion.cond);
        review_cond(reviewer, iftrail ? iftrail->cond : NULL);
        review_reformat(reviewer, group->outfil->reformat);
    }
}

/* PLAN is NULL for a subtask, which has no outputs. */
static void review_task(struct reviewer *reviewer, const struct task_plan *task, const struct plan *plan)
{
    const size_t first_test = reviewer->tests.count;
    reviewer->task = task;
    review_cond(reviewer, task->deck.inclusion.cond);
    review_reformat(reviewer, task->deck.inrec);
    review_keys(reviewer, task->inrec ? reviewer->tests.count : first_test);
    if (plan)
        review_outputs(reviewer, plan);
    review_hex(reviewer);
}

void migration_review(const struct plan *plan, struct log *log)
{
    const struct task_plan *task = &plan->task;
    struct reviewer reviewer = { log, .reorders = !task->dialect.charset->ebcdic &&
                                                  !task->dialect.collate_ebcdic &&
                                                  !plan->setup->options->collate_stated };
    for (size_t file = 0; task->join && file < JOIN_FILES; file++)
        review_task(&reviewer, &task->join->tasks[file], NULL);
    review_task(&reviewer, task, plan);
}

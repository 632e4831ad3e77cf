/* review.c - plans every operator, whatever the mode, and runs none.  What one would write gives its
 * attributes to those that read it. */
#include "config.h"

#include "icetool/icetool.h"

#include "dataset/label.h"
#include "icetool/operation.h"

/* What an operation does with the records and its ON fields, in words; or NULL. */
static const char *work_of(const struct operation *operation)
{
    const char *words = operation->kind->work;
    for (size_t i = 0; words && i < operation->ons.count; i++)
        words = arena_format(operation->arena, "%s%s %s", words, i ? "," : "", operation->ons.items[i]->name);
    return words ? arena_format(operation->arena, "%s.", words) : NULL;
}

/* Gives later operations the attributes of PLAN's outputs.  Where the record format is unknown, they get only
 * what the DD states. */
static void remember_outputs(const struct plan *plan)
{
    struct dds *dds = plan->setup->dds;
    for (size_t i = 0; i < plan->outputs.count; i++) {
        const struct dataset *output = plan->outputs.items[i]->dataset;
        const bool unknown = output->format.unknown;
        dds_find(dds, output->dd->name)->unknown |= unknown;
        struct label_note note = label_note(dds, output->dd, unknown ? output->dd : output->label);
        label_remember(dds, &note, 1);
    }
}

/* An operator that cannot be planned may have written any DD, with any attributes. */
static void lose_track(const struct dds *dds)
{
    for (size_t i = 0; i < dds->all.count; i++)
        dds->all.items[i]->unknown = true;
}

/* Why the cards of OPERATION cannot be read yet, or NULL. */
static const char *absence_of_cards(const struct operation *operation, const struct setup *setup)
{
    const char *name = operation_cards_name(operation);
    const struct dd *cards = operation_cards(operation, setup);
    return cards && (cards->written || !*cards->path)
               ? arena_format(operation->arena, "Not checked further: %s is %s.", name,
                              cards->written ? "written by an earlier operator" : "not bound")
               : NULL;
}

static struct reviewed_operator review_operation(struct operation *operation, struct setup *setup,
                                                 struct log *log)
{
    const char *absence = operation->return_code == 0 ? absence_of_cards(operation, setup) : NULL;
    const bool planned = operation->return_code == 0 && !absence && operation_plan(operation, setup);
    const struct review review =
        check_conclude(planned ? operation->planner.plan : NULL, &operation->sort_messages);
    log_append(log, &operation->messages);
    log_append(log, &review.findings);
    if (review.plan)
        remember_outputs(review.plan);
    else
        lose_track(setup->dds);
    return (struct reviewed_operator){ .name = operation->statement.operation,
                                       .operands = operation->statement.text,
                                       .work = review.plan ? work_of(operation) : absence,
                                       .plan = review.plan };
}

struct review check_icetool(struct arena *arena, const struct options *options, struct dds *dds,
                            bool assumes_dds)
{
    struct log log = { arena };
    struct source cards = { .free_form = false };
    struct setup *setup = check_open(options, dds, "TOOLIN", &cards, &log);
    if (!setup)
        return check_conclude(NULL, &log);
    setup->assumes_dds = assumes_dds;
    LIST(struct reviewed_operator) all = { NULL };
    struct bindings bindings = { false, false };
    bool complete = true;
    for (struct toolin toolin = { &cards }; toolin_has_more(&toolin);) {
        struct operation *operation = operation_read(&toolin, setup, arena);
        if (operation->return_code == 0 && operation->kind == &mode_operator)
            continue;
        const struct reviewed_operator reviewed = review_operation(operation, setup, &log);
        *LIST_ADD(arena, all) = reviewed;
        complete &= reviewed.plan != NULL;
        if (reviewed.plan)
            check_note_bindings(&bindings, reviewed.plan);
    }
    /* Cards that were not read may have a use for any DD. */
    for (size_t i = 0; i < dds->all.count; i++) {
        struct dd *dd = dds->all.items[i];
        dd->used |= !complete || strcmp(dd->name, "TOOLMSG") == 0 || strcmp(dd->name, "DFSMSG") == 0;
    }
    check_dds(dds, bindings, &log);
    struct review review = check_conclude(NULL, &log);
    LIST_EXTEND(arena, review.operators, all);
    return review;
}

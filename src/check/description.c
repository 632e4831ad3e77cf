/* description.c - data sets, keys, sums, joins and OUTFIL groups. */
#include "config.h"

#include "check/description.h"

#include <stdio.h>
#include <stdlib.h>

#include "check/phrases.h"
#include "dataset/dd.h"

#define INDENT 2

void describe_line(struct description *d, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        arena_exhausted(d->arena);
    arena_defer(d->arena, free, text);
    *LIST_ADD(d->arena, d->lines) = arena_format(d->arena, "%*s%s", INDENT * d->depth, "", text);
}

size_t described_lrecl(const struct dataset *dataset)
{
    const struct record_format *format = &dataset->format;
    return format->open || (format->unknown && format->lrecl >= MAX_VARIABLE_LRECL) ? 0 : format->lrecl;
}

const char *described_recfm(const struct dataset *dataset)
{
    const char *recfm = dataset->format.unknown ? dataset->dd->recfm.text : dataset->recfm.text;
    return *recfm ? recfm : NULL;
}

/* Some operators of ICETOOL supply an INREC of their own. */
static bool has_hidden_inrec(const struct task_plan *task)
{
    return task->inrec && !task->deck.statements[STATEMENT_INREC];
}

struct key_fields described_keys(const struct plan *plan)
{
    return has_hidden_inrec(&plan->task) ? (struct key_fields){ NULL, 0 } : plan->task.keys;
}

static void describe_dataset(struct description *d, const char *verb, const struct dataset *dataset)
{
    const struct dd *dd = dataset->dd;
    const char *recfm = described_recfm(dataset);
    const size_t lrecl = described_lrecl(dataset);
    const char *length = lrecl                     ? arena_format(d->arena, "LRECL=%zu", lrecl)
                         : dataset->format.unknown ? "LRECL not known"
                                                   : "any length";
    if (filedata_is_export(dataset->filedata))
        describe_line(d, "%s %s (%s): %s", verb, dd->name, dd->path, filedata_name(dataset->filedata));
    else
        describe_line(d, "%s %s (%s): %s%s%s%s%s", verb, dd->name, *dd->path ? dd->path : "not bound",
                      dataset->filedata == FILEDATA_TEXT ? "lines of text, " : "", recfm ? "RECFM=" : "",
                      recfm ? recfm : "", recfm ? ", " : "", length);
}

static void describe_selection(struct description *d, struct inclusion inclusion)
{
    if (inclusion.cond && inclusion.cond->kind != COND_ALL && inclusion.cond->kind != COND_NONE)
        describe_cond(d, inclusion.omits ? "Drop the records where" : "Keep the records where",
                      inclusion.cond);
    else if (inclusion.cond && (inclusion.cond->kind == COND_ALL) == inclusion.omits)
        describe_line(d, "Drop every record.");
}

static void describe_reformatter(struct description *d, const char *statement,
                                 const struct reformat *reformat, struct record_format made)
{
    if (made.open)
        describe_line(d, "Reformat with %s:", statement);
    else
        describe_line(d, "Reformat with %s, to %s%zu bytes:", statement, made.variable ? "at most " : "",
                      made.lrecl);
    d->depth++;
    describe_reformat(d, reformat);
    d->depth--;
}

static void describe_keys(struct description *d, const struct task_plan *task, struct key_fields keys)
{
    bool has_text = false;
    describe_line(d, task->technique == TECHNIQUE_SORT ? "Sort by:" : "Expect the input in order of:");
    for (size_t i = 0; i < keys.count; i++) {
        const struct key_field *key = &keys.items[i];
        has_text |= key->is_text || key->field.format->family == FAMILY_CHARACTER;
        describe_line(d, "  %s%s, %s", key->first_bits | key->last_bits ? "some bits of " : "",
                      key->is_text ? phrase_field(d->arena, &key->field)
                                   : phrase_typed_field(d->arena, &key->field),
                      key->descending ? "descending" : "ascending");
    }
    if (has_text && task->dialect.collate_ebcdic)
        describe_line(d, "  Characters have their EBCDIC order, as on z/OS.");
    else if (has_text && !d->charset->ebcdic)
        describe_line(d, "  Digits come before letters. For the order of z/OS, add --collate ebcdic.");
    if (task->technique == TECHNIQUE_MERGE)
        describe_line(d, "Merge the inputs.");
}

static void describe_summary(struct description *d, const struct task_plan *task)
{
    static const char *const aggregates[] = {
        [AGGREGATE_SUM] = "total",
        [AGGREGATE_MIN] = "least",
        [AGGREGATE_MAX] = "greatest",
        [AGGREGATE_AVG] = "average",
    };
    const struct summary *summary = task->sum.summary;
    if (summary->picks) {
        describe_line(d, "Of records with equal keys, keep those that DUPKEYS picks.");
        return;
    }
    describe_line(d, "Of records with equal keys, keep the first%s", summary->fields.count ? ", with:" : ".");
    for (size_t i = 0; i < summary->fields.count; i++)
        describe_line(d, "  the %s of %s", aggregates[summary->fields.items[i].aggregate],
                      phrase_typed_field(d->arena, &summary->fields.items[i].field));
    if (!option_on(&task->deck.options[OPTION_EQUALS], false))
        describe_line(d, "  Without EQUALS, z/OS may have kept another of them.");
}

static void describe_exit(struct description *d, const struct task_plan *task, enum exit_point point)
{
    const struct hosted_exit *exit = &task->exits[point];
    if (exit->name)
        describe_line(d, "Show each record to the %s exit %s%s.", exit_point_name(point), exit->name,
                      exit->path ? "" : ", which --programs will have to hold");
}

static void describe_task(struct description *d, const struct task_plan *task, struct key_fields keys)
{
    for (size_t i = 0; i < task->inputs.count; i++)
        describe_dataset(d, "Read", &task->inputs.items[i]);
    if (task->heading)
        describe_line(d, "Pass a heading of %zu to each output.", task->heading);
    if (task->skiprec)
        describe_line(d, "Skip the first %ju.", (uintmax_t)task->skiprec);
    describe_exit(d, task, EXIT_E15);
    describe_selection(d, task->deck.inclusion);
    if (task->stopaft > 0)
        describe_line(d, "Stop after keeping %ju.", (uintmax_t)task->stopaft);
    if (task->inrec && !has_hidden_inrec(task))
        describe_reformatter(d, "INREC", task->deck.inrec, task->made);
    if (keys.count > 0)
        describe_keys(d, task, keys);
    if (task->sum.summary)
        describe_summary(d, task);
}

static void describe_join(struct description *d, const struct join_plan *join)
{
    static const char *const unpaired[] = { "", "F1", "F2", "F1 and F2" };
    const struct join_statements *statements = join->statements;
    const char *kept = unpaired[statements->keeps_unpaired[0] + 2 * statements->keeps_unpaired[1]];
    for (size_t file = 0; file < JOIN_FILES; file++) {
        describe_line(d, "For F%zu of the join:", file + 1);
        d->depth++;
        describe_task(d, &join->tasks[file], join->tasks[file].keys);
        d->depth--;
    }
    const char *pairs = statements->drops_pairs ? "only " : *kept ? "the pairs and " : "the pairs";
    describe_line(d, "Join them on those keys, and keep %s%s%s%s", pairs,
                  *kept ? "the unpaired records of " : "", kept, join->whole ? "." : ", as:");
    for (size_t i = 0, offset = 0; i < statements->fields.count; i++) {
        const struct joined_field *joined = &statements->fields.items[i];
        describe_line(d, "  %-9s %s", phrase_columns(d->arena, offset, joined->field.length),
                      joined->file == JOIN_FILES
                          ? "B, 1 or 2, for the files that have the key"
                          : arena_format(d->arena, "%s of F%zu", phrase_field(d->arena, &joined->field),
                                         joined->file + 1));
        offset += joined->field.length;
    }
}

/* The operands of OUTFIL from slot FIRST to LAST that one line describes. */
static void describe_operands(struct description *d, const struct outfil *outfil, enum outfil_slot first,
                              enum outfil_slot last)
{
    static const struct {
        const char *before, *after; /* its number, which is left out if there is no AFTER */
    } words[OUTFIL_SLOTS] = {
        [OUTFIL_STARTREC] = { "Start at record ", "." },
        [OUTFIL_ENDREC] = { "End at record ", "." },
        [OUTFIL_SAMPLE] = { "Take a sample of the records." },
        [OUTFIL_ACCEPT] = { "Stop after keeping ", "." },
        [OUTFIL_VTOF] = { "Make the records fixed." },
        [OUTFIL_VLFILL] = { "Fill the missing bytes of short records." },
        [OUTFIL_FTOV] = { "Make the records variable." },
        [OUTFIL_VLTRIM] = { "Trim the end of each record." },
        [OUTFIL_VLTRAIL] = { "Add a constant to the end of each record." },
        [OUTFIL_REPEAT] = { "Write each record ", " times." },
        [OUTFIL_SPLIT] = { "Deal the records out among the data sets, ", " at a time." },
        [OUTFIL_IFTRAIL] = { "Update the counts and totals of the trailer record." },
        [OUTFIL_REMOVECC] = { "Leave out carriage control characters." },
        [OUTFIL_LINES] = { "Make pages of ", " lines." },
        [OUTFIL_HEADER1] = { "Start with a report header." },
        [OUTFIL_HEADER2] = { "Start each page with a header." },
        [OUTFIL_TRAILER2] = { "End each page with a trailer." },
        [OUTFIL_TRAILER1] = { "End with a report trailer." },
        [OUTFIL_NODETAIL] = { "Write only the headers and trailers." },
    };
    for (size_t slot = first; slot <= last; slot++) {
        const struct setting *setting = &outfil->settings[slot];
        if (given(setting) && words[slot].after)
            describe_line(d, "%s%ju%s", words[slot].before, (uintmax_t)setting->number, words[slot].after);
        else if (given(setting) && words[slot].before)
            describe_line(d, "%s", words[slot].before);
    }
}

static void describe_group(struct description *d, const struct group_plan *group)
{
    const struct outfil *outfil = group->outfil;
    const struct sections *sections = outfil->settings[OUTFIL_SECTIONS].value;
    for (size_t i = 0; i < group->outputs.count; i++) {
        const struct framer *output = &group->outputs.items[i];
        describe_dataset(d, "Write", output->dataset);
        if (output->conversion && !filedata_is_export(output->dataset->filedata))
            describe_line(d, "  Convert its characters and zoned numbers to %s.",
                          output->dataset->dd->charset);
    }
    d->depth++;
    if (group->takes_discards)
        describe_line(d, "Take the records that were not kept.");
    describe_operands(d, outfil, OUTFIL_STARTREC, OUTFIL_SAMPLE);
    describe_selection(d, outfil->inclusion);
    if (outfil->saves)
        describe_line(d, "Keep the records that no other OUTFIL has kept.");
    describe_operands(d, outfil, OUTFIL_ACCEPT, OUTFIL_ACCEPT);
    if (outfil->reformat)
        describe_reformat(d, outfil->reformat);
    describe_operands(d, outfil, OUTFIL_VTOF, OUTFIL_NODETAIL);
    for (size_t i = 0; sections && i < sections->count; i++)
        describe_line(d, "Start a section at each new value of %s.",
                      phrase_field(d->arena, &sections->items[i].field));
    const size_t lrecl = described_lrecl(group->outputs.items[0].dataset), made = group->out.lrecl;
    if (lrecl && lrecl != made && !group->out.variable && !group->out.open && !group->out.unknown)
        describe_line(d, "%s the %zu-byte records to that LRECL.", lrecl < made ? "Cut" : "Pad", made);
    d->depth--;
}

/* A line for each kind, with the fields that it is about. */
static void describe_assumptions(struct description *d, const struct task_plan *task)
{
    static const char *const claims[] = {
        [ASSUMES_OWN_PAGE] = "the data is not plainly in another code page",
        [ASSUMES_EBCDIC] = "what TRAN=ETOA converts is not ASCII already",
        [ASSUMES_TEXT_KEY] = "what is ordered as characters holds no packed or binary numbers",
        [ASSUMES_BINARY_KEY] = "BI keys hold no text whose order would differ",
        [ASSUMES_COMMON_LETTERS] = "TRAN meets no letter that IBM-1047 has elsewhere",
        [ASSUMES_INSIDE_LINE] = "no line ends within a packed or binary field",
        [ASSUMES_UTF8] = "the lines are UTF-8, as the constants are",
        [ASSUMES_COMPOSED] = "accents are part of their letters, as in the constants",
        [ASSUMES_NO_UTF8] = "the lines hold no UTF-8 outside ASCII",
        [ASSUMES_EVEN_COLUMNS] = "it makes no difference whether positions count bytes or characters",
        [ASSUMES_HEX_BYTES] = "it makes no difference whether hex codes are translated from EBCDIC",
    };
    const struct assumptions *all = &task->assumptions;
    for (size_t file = 0; task->join && file < JOIN_FILES; file++)
        describe_assumptions(d, &task->join->tasks[file]);
    if (all->list.count > 0)
        describe_line(d, "Stop unless, in the %s records:", task->source);
    for (size_t kind = 0; kind < COUNT_OF(claims); kind++) {
        const char *columns = "";
        bool listed = false, whole = false;
        for (const struct assumption *a = all->list.items; a < LIST_END(all->list); a++) {
            if (a->kind != kind)
                continue;
            columns = arena_format(d->arena, "%.200s%s%s", columns, listed ? ", " : "",
                                   phrase_columns(d->arena, a->field.offset, a->field.length));
            listed = true;
            whole |= a->field.length == 0;
        }
        if (listed)
            describe_line(d, whole ? "  %s" : "  %s (columns %s)", claims[kind], columns);
    }
}

/* WORK is what an ICETOOL operator adds, or NULL. */
static void describe_step(struct description *d, const struct plan *plan, const char *work)
{
    d->charset = &plan->setup->charset;
    if (plan->task.join)
        describe_join(d, plan->task.join);
    describe_task(d, &plan->task, described_keys(plan));
    if (work)
        describe_line(d, "%s", work);
    else if (!plan->task.keyer)
        describe_line(d, "Copy the records in their order.");
    if (plan->outrec)
        describe_reformatter(d, "OUTREC", plan->task.deck.outrec, plan->outrec->out);
    describe_exit(d, &plan->task, EXIT_E35);
    for (size_t i = 0; i < plan->groups.count; i++)
        describe_group(d, &plan->groups.items[i]);
    describe_assumptions(d, &plan->task);
}

struct texts describe_plan(struct arena *arena, const struct plan *plan)
{
    struct description description = { arena };
    if (plan)
        describe_step(&description, plan, NULL);
    return description.lines;
}

struct texts describe_operator(struct arena *arena, const struct reviewed_operator *reviewed)
{
    struct description description = { arena };
    describe_line(&description, "%s %s", reviewed->name, reviewed->operands);
    description.depth++;
    if (reviewed->plan)
        describe_step(&description, reviewed->plan, reviewed->work);
    else if (reviewed->work)
        describe_line(&description, "%s", reviewed->work);
    return description.lines;
}

/* fit.c - DFSORT's rules for records that are longer or shorter than their data set's LRECL, which
 * differ between SORTOUT and OUTFIL. */
#include "config.h"

#include "dataset/label.h"
#include "operator/conversion.h"
#include "plan/parts.h"

static bool has_control_characters(const struct group_plan *group)
{
    return group->report && !given(&group->outfil->settings[OUTFIL_REMOVECC]);
}

static bool check_outfil_dataset(const struct group_plan *group, const struct dataset *dataset,
                                 struct diag *diag)
{
    const struct dd *dd = dataset->dd;
    const size_t length = group->out.lrecl, lrecl = dataset->format.lrecl;
    if (has_control_characters(group) && dd->recfm.text[0] && !strchr(dd->recfm.text, 'A')) {
        diag_fail(diag, ICE224A, "%s CANNOT BE USED FOR A REPORT - RECFM WITHOUT 'A' SPECIFIED", dd->name);
        return diag_advise(diag, "Make it RECFM=%cBA, or add REMOVECC.", dd->recfm.text[0]);
    }
    if (group->out.variable || group->out.open || lrecl == length ||
        (group->out.unknown && dd->recfm.text[0] != 'F') ||
        (lrecl < length && !group->program && !group->report))
        return true;
    diag_fail(diag, ICE222A, "%zu BYTE FIXED RECORD LENGTH IS NOT EQUAL TO %zu BYTE LRECL FOR %s", length,
              lrecl, dd->name);
    return diag_advise(
        diag,
        "Leave LRECL out, or make the records that long: OUTFIL never pads, and cuts nothing it built.");
}

/* Whether a line that is too long for SORTOUT ends the step.  Lines have no LRECL to compare, so that is what
 * TRUNC=RC16 means for them. */
static bool keeps_lines(const struct planner *planner, const struct group_plan *group)
{
    return group->out.open && planner->plan->task.deck.options[OPTION_TRUNC].number == VERDICT_RC16;
}

/* DFSORT compares SORTOUT with SORTIN, whatever reformatting lies between them. */
static bool check_sortout_length(struct planner *planner, const struct group_plan *group,
                                 const struct dataset *dataset)
{
    const struct task_plan *task = &planner->plan->task;
    const size_t lrecl = dataset->format.lrecl, input = task->read.lrecl;
    if (dataset->format.variable || dataset->format.open || task->read.unknown)
        return true;
    if (task->technique == TECHNIQUE_MERGE && lrecl > group->out.lrecl)
        return diag_fail(&planner->diag, ICE043A,
                         "INVALID DATA SET ATTRIBUTES: %s LRECL - REASON CODE IS 09 - "
                         "a merge does not pad its %zu-byte records",
                         dataset->dd->name, group->out.lrecl);
    if (lrecl == (planner->request->made ? group->out.lrecl : input) || task->join ||
        (task->read.open && !group->out.open) || keeps_lines(planner, group))
        return true;
    const enum verdict verdict =
        (enum verdict)task->deck.options[lrecl > input ? OPTION_PAD : OPTION_TRUNC].number;
    log_message(planner->log, verdict == VERDICT_RC16 ? ICE196A : ICE171I,
                "SORTOUT LRECL OF %zu IS DIFFERENT FROM SORTIN(NN) LRECL OF %zu - RC=%d", lrecl, input,
                verdict_code(verdict));
    planner->plan->return_code = verdict_code(verdict);
    return true;
}

static void announce(struct log *log, const struct group_plan *group, const struct dataset *dataset)
{
    if (dataset->format.open || filedata_is_export(dataset->filedata))
        return;
    if (group->is_outfil || group->takes_discards)
        log_message(log, ICE210I, "%-8s : LRECL = %zu, TYPE = %s", dataset->dd->name, dataset->format.lrecl,
                    dataset->recfm.text);
    else
        log_message(log, ICE090I, "OUTPUT LRECL = %zu, TYPE = %s", dataset->format.lrecl,
                    dataset->recfm.text);
}

/* On z/OS a data set that is written again keeps its RECFM and LRECL.  Here it does so where DFSORT would pad
 * or cut fixed records to fit.  Where DFSORT might refuse the new records, and for lines, it takes theirs. */
static const struct dd *output_dd(const struct planner *planner, const struct group_plan *group, struct dd dd)
{
    const struct dd *written = dd.written;
    if (planner->request->recfm.text[0]) {
        dd.recfm = planner->request->recfm;
        dd.lrecl = group->out.lrecl;
    } else if (written && written->filedata != FILEDATA_TEXT) {
        const bool fits =
            !group->is_outfil && written->recfm.text[0] == 'F' && !group->out.variable && !group->out.open;
        if (fits || planner->setup->options->strict)
            label_apply(&dd, written);
    }
    return arena_copy(planner->arena, &dd, sizeof dd);
}

static void warn_of_old_length(struct log *log, const struct dd *dd, size_t length,
                               const struct record_format *kept)
{
    if (dd->written && !dd->lrecl && !kept->variable && kept->lrecl != length &&
        kept->lrecl == dd->written->lrecl)
        warn_at(
            log, (struct place){ NULL }, SST106W,
            "Write them to a data set of their own, or state the LRECL on the DD.",
            "as on z/OS, %s keeps the LRECL of %zu that it was first given, so these %zu-byte records are %s",
            dd->name, kept->lrecl, length, length > kept->lrecl ? "cut" : "padded");
}

bool plan_group_output(struct planner *planner, struct group_plan *group, struct name name,
                       struct record_format format)
{
    const struct dd *dd = planner_need_dd(planner, name.text, name.place);
    struct dataset dataset;
    const struct output_conversion *converted = NULL;
    if (!dd || !check_conversion_stated(planner, dd))
        return false;
    const struct dd *settled = output_dd(planner, group, *dd);
    if (!(wants_conversion(planner->setup, dd)
              ? (converted = plan_conversion(planner, group, settled, format, &dataset)) != NULL
              : plan_output(planner, settled, format, has_control_characters(group), &dataset)) ||
        !plan_check_output(planner, &dataset, group->out))
        return false;
    struct record_format from = group->out;
    from.text &= !converted; /* a packed byte may be a line end in the new code page */
    dataset.continues |= planner->request->recfm.text[0] != 0; /* --header is not for reports */
    announce(planner->log, group, &dataset);
    warn_of_old_length(planner->log, dd, group->out.lrecl, &dataset.format);
    *LIST_ADD(planner->arena, group->outputs) = (struct framer){
        .dataset = arena_copy(planner->arena, &dataset, sizeof dataset),
        .from = from,
        .conversion = converted,
        .blank = converted && converted->recoder ? converted->charset.blank : planner->setup->charset.blank,
        .built = !group->keeps_format || group->varies || dd->fits || planner->plan->task.join,
        .cut_long = option_on(&planner->plan->task.deck.options[OPTION_VLLONG], false) || dd->fits,
        .keeps_lines = !group->is_outfil && keeps_lines(planner, group)
    };
    if (dd->fits)
        return true;
    if (group->is_outfil)
        return check_outfil_dataset(group, &dataset, &planner->diag);
    return group->takes_discards || check_sortout_length(planner, group, &dataset);
}

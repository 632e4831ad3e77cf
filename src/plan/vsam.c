/* vsam.c - see "VSAM considerations" and the TYPE operand of RECORD in DFSORT's programming guide. */
#include "config.h"

#include "access/indexed.h"
#include "dataset/dd.h"
#include "dataset/label.h"
#include "os/path.h"
#include "plan/parts.h"

size_t vsam_longest_data(const struct dd *dd)
{
    return dd->recfm.text[0] == 'V' ? size_less(dd->lrecl, RDW_LENGTH) : dd->lrecl;
}

static void see_as(struct dd *dd, struct recfm recfm)
{
    const size_t longest = vsam_longest_data(dd);
    dd->recfm = recfm;
    dd->lrecl = longest && recfm.text[0] == 'V' ? longest + RDW_LENGTH : longest;
}

static void set_type(struct dd *dd, char type)
{
    if (dd->recfm.text[0] != type)
        see_as(dd, recfm_implied(type == 'V'));
}

static bool needs_lrecl(const struct dd *dd, struct diag *diag)
{
    diag_fail(
        diag, ICE043A,
        "INVALID DATA SET ATTRIBUTES: %s LRECL - a file of FILEDATA=%s does not say how long its records "
        "may be",
        dd->name, filedata_name(dd->filedata));
    return diag_advise(diag, "Add ,LRECL=n to %s, with the length of the program's longest record.",
                       dd->name);
}

static bool check_file(struct planner *planner, const struct dd *dd)
{
    const bool is_file = dd_names_file(dd) && !path_is_special(dd->path) && !dd_is_compressed(dd);
    if (is_file)
        return indexed_check_handler(planner->arena, dd, &planner->diag);
    if (dd->filedata == FILEDATA_RELATIVE || dd_is_dummy(dd) || !*dd->path)
        return true;
    diag_fail(&planner->diag, SST002A, "%s: FILEDATA=INDEXED is not supported for %s", dd->name, dd->path);
    return diag_advise(&planner->diag, "An indexed file cannot be a pipe, a device, TEMP or compressed.");
}

/* Inputs. */

/* The record type, F or V, that the outputs suggest for a VSAM input.  The first member that is set wins. */
struct votes {
    char conversion, recfm, vsam;
};

static void vote_dd(struct planner *planner, const char *name, struct votes *votes)
{
    const struct dd *stated = dds_find(planner->setup->dds, name);
    if (!stated)
        return;
    struct dd dd = *stated;
    struct diag unused; /* planning that output will say what is wrong */
    label_complete(planner->arena, &dd, &unused);
    const bool keeps_label = filedata_is_vsam(dd.filedata) || dd.disp == DISP_MOD;
    if (!votes->recfm)
        votes->recfm = (keeps_label ? &dd : stated)->recfm.text[0];
    if (!votes->recfm && stated->filedata >= FILEDATA_BLOCKED)
        votes->recfm = 'V';
    if (filedata_is_vsam(dd.filedata))
        votes->vsam = 'V';
}

static void vote_outfil(struct planner *planner, const struct outfil *outfil, struct votes *votes)
{
    const struct setting *settings = outfil->settings;
    const struct names *fnames = settings[OUTFIL_FNAMES].value, *files = settings[OUTFIL_FILES].value;
    if (given(&settings[OUTFIL_VTOF]) || given(&settings[OUTFIL_VLFILL]))
        votes->conversion = 'V';
    if (given(&settings[OUTFIL_FTOV]) && !votes->conversion)
        votes->conversion = 'F';
    for (size_t i = 0; fnames && i < fnames->count; i++)
        vote_dd(planner, fnames->items[i].text, votes);
    for (size_t i = 0; files && i < files->count; i++)
        vote_dd(planner, planner_files_name(planner, files->items[i].text), votes);
}

/* F or V, or 0 if nothing speaks for either. */
static char type_for_outputs(struct planner *planner)
{
    const struct deck *deck = &planner->plan->task.deck;
    const struct texts called = planner->request->outputs;
    struct votes votes = { deck->outrec_converts ? 'V' : 0 };
    if (!planner->request->from_program)
        vote_dd(planner, planner_sortout_name(planner), &votes);
    for (size_t i = 0; i < called.count; i++)
        vote_dd(planner, called.items[i], &votes);
    for (size_t i = 0; i < deck->outfils.count; i++)
        vote_outfil(planner, deck->outfils.items[i], &votes);
    return (char)(votes.conversion ? votes.conversion : votes.recfm ? votes.recfm : votes.vsam);
}

static char input_type(struct planner *planner, const struct task_plan *task, const struct dd *dd)
{
    if (task->deck.record.type && !(dd->fits && dd->recfm.text[0]))
        return task->deck.record.type;
    if (dd->recfm.text[0])
        return dd->recfm.text[0];
    if (task->inputs.count > 0 && !task->inputs.items[0].dd->type_assumed)
        return task->read.variable ? 'V' : 'F';
    return (char)(task == &planner->plan->task ? type_for_outputs(planner) : 0);
}

bool vsam_settle_input(struct planner *planner, const struct task_plan *task, struct dd *dd)
{
    if (!filedata_is_vsam(dd->filedata))
        return true;
    const char type = input_type(planner, task, dd);
    dd->type_assumed = !type && !dd->is_padded;
    set_type(dd, (char)(type ? type : 'F'));
    const bool needs_length = type != 'V' || dd->filedata == FILEDATA_RELATIVE;
    if (!check_file(planner, dd))
        return false;
    return dd->lrecl || task->deck.record.input_length || !needs_length || dd->unknown ||
           needs_lrecl(dd, &planner->diag);
}

/* Outputs. */

static bool check_keys(const struct dd *dd, size_t longest, struct diag *diag)
{
    if (dd->key.length == 0) {
        diag_fail(diag, ICE043A, "INVALID DATA SET ATTRIBUTES: %s KEYS - an indexed output needs its key",
                  dd->name);
        return diag_advise(diag, "Add ,KEYS=(length,offset) to %s. The offset counts from 0.", dd->name);
    }
    const size_t reach = dd_keys_reach(dd);
    return reach <= longest ||
           diag_fail(
               diag, ICE043A,
               "INVALID DATA SET ATTRIBUTES: %s KEYS - a key ends at byte %zu, but the records have %zu",
               dd->name, reach, longest);
}

/* A program would use a stale index as it is, and a file of such a name may be something else altogether. */
static bool check_numbered_files(struct planner *planner, const struct dd *dd)
{
    for (size_t number = 1; number <= dd->alternates.count + 1; number++) {
        const char *path = indexed_alternate_path(planner->arena, dd->path, number);
        const bool is_described = number <= dd->alternates.count;
        if (path_status(path).size == 0 || indexed_is_at(path) == is_described)
            continue;
        diag_fail(&planner->diag, SST062A,
                  is_described ? "%s: an alternate key would replace %s, which is not an index"
                               : "%s: %s is the index of an alternate key that ALTKEYS= does not describe",
                  dd->name, path);
        return diag_advise(&planner->diag, is_described ? "Move that file, or give the output another name."
                                                        : "Add that key to ALTKEYS=, or remove the file.");
    }
    return true;
}

/* Refuses to replace an indexed file with a flat one.  On z/OS a cluster stays a cluster, whatever is written
 * to it. */
static bool check_not_indexed(const struct dd *dd, struct diag *diag)
{
    if ((dd->filedata && dd->disp != DISP_MOD) || !dd_names_file(dd) || !indexed_is_at(dd->path))
        return true;
    diag_fail(diag, SST062A, "%s: %s is an indexed file, which programs could no longer open after this step",
              dd->name, dd->path);
    return diag_advise(diag, "Add FILEDATA=INDEXED and its KEYS= to %s, or remove the file.", dd->name);
}

static bool check_addition(const struct dd *dd, const struct dd *old, struct diag *diag)
{
    const bool is_relative = dd->filedata == FILEDATA_RELATIVE;
    const char *attribute = old->filedata && old->filedata != dd->filedata ? "FILEDATA"
                            : is_relative && old->lrecl && vsam_longest_data(old) != vsam_longest_data(dd)
                                ? "LRECL"
                                : NULL;
    if (attribute)
        return diag_fail(diag, ICE043A, "INVALID DATA SET ATTRIBUTES: %s %s - it differs from that in %s",
                         dd->name, attribute, old->name);
    if (!is_relative || dd->disp == DISP_MOD)
        return true;
    diag_fail(diag, ICE077A,
              "VSAM OUTPUT ERROR L (8) %s - NORESET keeps the records of %s, so its slots are taken",
              dd->name, dd->path);
    return diag_advise(diag, "Leave out NORESET to replace them, or give DISP=MOD to add slots behind them.");
}

static void take_after(struct dd *dd, const struct dd *old)
{
    const struct recfm recfm = dd->recfm.text[0] ? dd->recfm : old->recfm;
    struct dd label = *old;
    see_as(&label, recfm);
    if (dd->lrecl && !dd->recfm.text[0])
        see_as(dd, recfm);
    label.charset = NULL;
    label_apply(dd, &label);
}

bool vsam_settle_output(struct planner *planner, struct dd *dd, const struct dd *old,
                        struct record_format format)
{
    struct diag *diag = &planner->diag;
    const bool resets = option_on(&planner->plan->task.deck.options[OPTION_RESET], true);
    if (filedata_is_vsam(old->filedata) && (!dd->filedata || dd->filedata == old->filedata))
        take_after(dd, old);
    if (!filedata_is_vsam(dd->filedata)) {
        if (!resets && (dd->key.length || old->key.length) && dd->disp != DISP_NEW)
            dd->disp = DISP_MOD;
        return check_not_indexed(dd, diag);
    }
    if (!dd->fits || !dd->recfm.text[0])
        set_type(dd, format.variable ? 'V' : 'F');
    const bool is_relative = dd->filedata == FILEDATA_RELATIVE;
    if (!dd->lrecl && !format.unknown && (format.open || (is_relative && format.lrecl == MAX_VARIABLE_LRECL)))
        return needs_lrecl(dd, diag);
    dd->lrecl = dataset_lrecl_for(dd, format);
    const struct path_status status =
        dd_names_file(dd) ? path_status(dd->path) : (struct path_status){ false };
    const bool adds = dd->disp == DISP_MOD || !resets;
    if (!check_file(planner, dd) || (adds && status.size > 0 && !check_addition(dd, old, diag)))
        return false;
    if (is_relative)
        return !adds || check_not_indexed(dd, diag);
    /* It is written anew, with the old records in it. */
    dd->keeps_records = adds && status.size > 0;
    if (adds && dd->disp != DISP_NEW)
        dd->disp = status.exists ? DISP_OLD : DISP_NEW;
    return check_keys(dd, vsam_longest_data(dd), diag) &&
           (!dd_names_file(dd) || check_numbered_files(planner, dd));
}

void vsam_restore_recfm(struct dd *label, struct recfm recfm)
{
    if (filedata_is_vsam(label->filedata))
        see_as(label, recfm);
}

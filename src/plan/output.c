/* output.c - where its DD is silent, an output takes after the file that it is added to, or else after the
 * first input.  Its label is made here too. */
#include "config.h"

#include <stdio.h>
#include <strings.h>

#include "access/prefix.h"
#include "dataset/label.h"
#include "plan/parts.h"

#define HALF_TRACK 27998 /* of a 3390: the block size that z/OS picks */
#define LARGEST_BLOCK (2 * MIB)

static const struct dataset *first_input(const struct planner *planner)
{
    const struct task_plan *task = &planner->plan->task;
    return (task->join ? task->join->tasks : task)->inputs.items;
}

static struct dataset output_dataset(const struct planner *planner, const struct dd *dd,
                                     struct record_format format, bool printable)
{
    const struct task_plan *task = &planner->plan->task;
    const struct dataset *model = first_input(planner);
    /* A bare DUMMY reads as lines, but that is no reason to label an empty file of records as text. */
    const bool is_emptied =
        dd_is_dummy(model->dd) && model->filedata_implied && !printable && !planner->request->recfm.text[0];
    const bool lends_framing = !filedata_is_vsam(model->filedata) && !(is_emptied && dd_has_attributes(dd));
    struct dataset dataset = { .dd = dd,
                               .format = format,
                               .recfm = dd->recfm,
                               .filedata = dd->filedata    ? dd->filedata
                                           : lends_framing ? model->filedata
                                                           : FILEDATA_BINARY,
                               .filedata_implied = !dd->filedata && model->filedata_implied };
    dataset.format.open &= !dd->lrecl;
    dataset.format.lrecl = dataset_lrecl_for(dd, format);
    if (dd->recfm.text[0]) {
        dataset.format.variable = dd->recfm.text[0] == 'V';
        dataset.format.open &= !dataset.format.variable;
    } else if (!printable && format.variable == (task->recfm.text[0] == 'V') && task->recfm.text[0]) {
        dataset.recfm = task->recfm;
    } else if (!dataset.format.open) {
        const char *inherited = printable ? "A" : strpbrk(task->recfm.text, "AM");
        snprintf(dataset.recfm.text, sizeof dataset.recfm.text, "%cB%.1s", format.variable ? 'V' : 'F',
                 inherited ? inherited : "");
    }
    if (!dd->lrecl && format.variable)
        dataset.format.lrecl = size_min(dataset.format.lrecl, recfm_longest_lrecl(dataset.recfm));
    dataset.filedata = filedata_for(dataset.filedata, dataset.format.variable);
    if (dataset.filedata == FILEDATA_BLOCKED)
        dataset.blksize = dd->blksize ? dd->blksize
                          : dataset_is_spanned(&dataset) || dataset.format.lrecl + RDW_LENGTH <= HALF_TRACK
                              ? HALF_TRACK
                              : MAX_BLKSIZE;
    return dataset;
}

/* A text output takes the first input's encoding, unless it names a code page or is added to an old file. */
static void inherit_encoding(const struct planner *planner, struct dd *dd, bool is_old)
{
    if (!dd->encoding && !dd->charset && !is_old && (!dd->filedata || dd->filedata == FILEDATA_TEXT))
        dd->encoding = first_input(planner)->dd->encoding;
}

/* The attribute in which what DD adds would differ from what LABEL says is there, or NULL. */
static const char *conflict(const struct dd *dd, const struct dd *label)
{
    const bool lengths_vary = dd->recfm.text[0] == 'V' || dd->filedata == FILEDATA_TEXT;
    return label->recfm.text[0] && label->recfm.text[0] != dd->recfm.text[0] ? "RECFM"
           : label->filedata && label->filedata != dd->filedata              ? "FILEDATA"
           : label->lrecl && label->lrecl != dd->lrecl && !lengths_vary      ? "LRECL"
           : label->encoding && strcasecmp(label->encoding, dd->encoding ? dd->encoding : "") != 0
               ? "ENCODING"
               : NULL;
}

static bool holds_records(const struct dd *dd)
{
    return (dd->temporary ? dd->temporary->size : path_status(dd->path).size) > 0;
}

/* DISP=MOD keeps the attributes of a file that holds records.  Lines that this program wrote hand on no
 * LRECL, which would cut longer ones. */
static bool keep_attributes(struct planner *planner, struct dd *dd, struct dd *label)
{
    const size_t stated_lrecl = dd->lrecl;
    if (!label->filedata && dd_has_attributes(label))
        label->filedata = dd->filedata ? dd->filedata : FILEDATA_BINARY;
    if (!label->recfm.text[0] && label->lrecl && !dd->recfm.text[0])
        label->recfm = recfm_implied(label->filedata >= FILEDATA_BLOCKED);
    label_apply(dd, label);
    if (dd->written && label->filedata == FILEDATA_TEXT)
        dd->lrecl = stated_lrecl;
    struct dd old = *dd;
    old.charset = label->charset ? label->charset : dd->charset;
    const char *attribute = holds_records(dd) ? conflict(dd, label) : NULL;
    if (!attribute)
        return !holds_records(dd) || !old.charset ||
               setup_check_charset(planner->setup, &old, &planner->diag);
    diag_fail(&planner->diag, ICE043A, "INVALID DATA SET ATTRIBUTES: %s %s - it differs from that in %s",
              dd->name, attribute, label->name);
    return diag_advise(
        &planner->diag,
        planner->request->recfm.text[0]
            ? "DISP=MOD keeps a file's attributes: give its reports one WIDTH, or write it as text."
            : "DISP=MOD keeps a file's attributes: leave them off the DD.");
}

/* Lines that came with no LRECL get none, or a longer one that is added later would be cut. */
static struct dd new_label(const struct planner *planner, const struct dataset *dataset)
{
    const struct dd *dd = dataset->dd;
    const bool came_so = first_input(planner)->format.open;
    const bool unbounded =
        dataset->format.open ||
        (came_so && !dd->lrecl && dataset->filedata == FILEDATA_TEXT && !dataset->format.variable);
    const bool plain = unbounded && !dd->recfm.text[0] && !strchr(dataset->recfm.text, 'A');
    return (struct dd){ .recfm = plain ? dd->recfm : dataset->recfm,
                        .lrecl = unbounded ? 0 : dataset->format.lrecl,
                        .filedata = dataset->filedata,
                        .charset =
                            dd->encoding || dataset->format.recoded ? NULL : planner->setup->charset_name,
                        .blksize = dataset->blksize,
                        .encoding = dd->encoding,
                        .key = dd->key,
                        .alternates = dd->alternates };
}

bool plan_output(struct planner *planner, const struct dd *stated, struct record_format format,
                 bool printable, struct dataset *dataset)
{
    struct arena *arena = planner->arena;
    struct dd dcb = { NULL }, *dd = arena_copy(arena, stated, sizeof *stated), *label = NEW(arena, struct dd);
    if (dd_names_file(dd) && !label_read(arena, dd->path, &dcb, &planner->diag))
        return false;
    struct dd old = dd->written ? *dd->written : dcb;
    if (!vsam_settle_output(planner, dd, &old, format))
        return false;
    const bool appends = dd->disp == DISP_MOD && !filedata_is_vsam(dd->filedata) &&
                         (dd->written || (dcb.name && path_status(dd->path).exists));
    if (appends && !keep_attributes(planner, dd, &old))
        return false;
    if (dd->disp == DISP_MOD)
        mf_header_apply(dd);
    if (!dd->recfm.text[0] && dd->filedata >= FILEDATA_BLOCKED && !format.variable)
        dd->recfm = recfm_implied(true); /* which is refused, with advice */
    inherit_encoding(planner, dd, appends && dd_has_attributes(&old));
    dd->key = dd->key.length ? dd->key : old.key;
    dd->alternates = dd->alternates.count || filedata_is_vsam(dd->filedata) ? dd->alternates : old.alternates;
    *dataset = output_dataset(planner, dd, format, printable);
    *label = new_label(planner, dataset);
    if (appends && holds_records(dd) && dd_has_attributes(&old))
        label->lrecl = old.lrecl && label->lrecl ? size_max(label->lrecl, old.lrecl) : dd->lrecl;
    vsam_restore_recfm(label,
                       stated->recfm.text[0] || old.filedata != dd->filedata ? stated->recfm : old.recfm);
    dataset->label = label;
    dataset->needs_dcb = dcb.name ? strcmp(label_text(arena, &dcb), label_text(arena, label)) != 0
                                  : planner->setup->options->write_dcb && dd_names_file(dd);
    return dataset_settle_text(planner, dataset);
}

static bool check_blksize(const struct dataset *dataset, struct diag *diag)
{
    const size_t least = RDW_LENGTH + (dataset_is_spanned(dataset) ? RDW_LENGTH + 1 : dataset->format.lrecl);
    const size_t most = dataset_is_spanned(dataset) ? MAX_BLKSIZE : LARGEST_BLOCK;
    return !dataset->blksize || (dataset->blksize >= least && dataset->blksize <= most) ||
           diag_fail(diag, ICE043A,
                     "INVALID DATA SET ATTRIBUTES: %s BLKSIZE - RECFM=%s,LRECL=%zu takes %zu to %zu, not %zu",
                     dataset->dd->name, dataset->recfm.text, dataset->format.lrecl, least, most,
                     dataset->blksize);
}

bool plan_check_output(struct planner *planner, const struct dataset *dataset, struct record_format from)
{
    struct diag *diag = &planner->diag;
    const struct dd *dd = dataset->dd;
    if (dd->next)
        return diag_fail(diag, SST001A, "%s is an output, and is bound twice: to %s and to %s", dd->name,
                         dd->path, dd->next->path);
    if (dataset->format.variable != from.variable && !from.unknown && !dd->fits) {
        diag_fail(
            diag, ICE043A,
            "INVALID DATA SET ATTRIBUTES: %s RECFM - REASON CODE IS 08 - it is %s, but the records are %s",
            dd->name, dataset->recfm.text, from.variable ? "variable" : "fixed");
        return diag_advise(diag, "Convert them with OUTFIL %s.", from.variable ? "VTOF,BUILD=(...)" : "FTOV");
    }
    if (dataset->format.open && !from.unknown && dataset->filedata == FILEDATA_BINARY)
        return dataset_needs_lrecl(dd, diag);
    return dataset_check_lrecl(dataset, ICE225A, diag) && check_blksize(dataset, diag);
}

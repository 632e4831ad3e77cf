/* conversion.c - plans an output that a copybook converts.  Its attributes and label are settled as any
 * output's are, but for the converted records. */
#include "config.h"

#include "layout/views.h"
#include "operator/conversion.h"
#include "plan/parts.h"

/* A page that cannot be loaded counts as another, so that plan_conversion reports it. */
bool wants_conversion(const struct setup *setup, const struct dd *dd)
{
    struct charset stated;
    if (filedata_is_export(dd->filedata))
        return true;
    return setup->options->layout && dd->charset && !dd->encoding &&
           (setup->options->converts || !setup->charset_name ||
            !charset_load(&stated, dd->charset, &(struct diag){ NO_MESSAGE }) ||
            !charset_equal(&stated, &setup->charset));
}

bool check_conversion_stated(struct planner *planner, const struct dd *dd)
{
    if (!planner->setup->options->converts || dd->charset || dd->encoding || dd->filedata || dd_is_dummy(dd))
        return true;
    diag_fail(&planner->diag, SST044A, "%s does not say what to convert the records to", dd->name);
    return diag_advise(&planner->diag, "Add FILEDATA=CSV, FILEDATA=JSONL or a code page such as "
                                       "CHARSET=ISO-8859-1 to its DD.");
}

/* Whether every record has all of the copybook's bytes. */
static bool has_one_length(struct arena *arena, const struct copybook *copybook)
{
    const struct entry_list records = views_of_records(arena, copybook->outermost);
    return records.count == 1 && !records.items[0]->shrinks;
}

static bool check_convertible(struct planner *planner, const struct group_plan *group, const struct dd *dd)
{
    const struct setup *setup = planner->setup;
    const struct task_plan *task = &planner->plan->task;
    const char *reason = NULL, *advice = "";
    if (!setup->options->layout) {
        reason = "no copybook describes its records";
        advice = "Give the input's with --layout.";
    } else if (!plan_is_laid_out(planner, task) || !group->keeps_format || group->varies) {
        reason = "its records do not keep the layout of the input that --layout describes";
        advice = "Convert them in a step of their own, with their own copybook. To name the code page of the "
                 "whole step, use --charset.";
    } else if (task->heading > 0) {
        reason = "the copybook does not describe the records of --header";
        advice = "Describe them as a level 01 of their own, and use --when.";
    } else if (!task->read.variable && !task->read.ragged && !task->read.open &&
               task->read.lrecl < field_end(&setup->copybook.record) &&
               has_one_length(planner->arena, &setup->copybook)) {
        reason = "the copybook is longer than the input's LRECL";
        advice = "sortstep copybook shows where each field lies.";
    } else if (!filedata_is_export(dd->filedata) && setup->options->bad_fields == BAD_FIELDS_NULL) {
        reason = "a record in another code page can hold no null";
        advice = "Use --bad-fields keep.";
    } else if (filedata_is_export(dd->filedata) && dd->charset && !charset_is_utf8(dd->charset)) {
        reason = "CSV and JSON are always UTF-8";
        advice = "Leave CHARSET= off its DD.";
    }
    if (!reason)
        return true;
    diag_fail(&planner->diag, SST044A, "%s cannot be converted, since %s", dd->name, reason);
    return diag_advise(&planner->diag, "%s", advice);
}

/* A sort cuts records to its output's LRECL, as DFSORT does.  A conversion is meant to keep every field. */
static bool check_uncut(struct planner *planner, struct record_format from, const struct dataset *dataset)
{
    const struct record_format to = dataset->format;
    if (from.variable || from.open || to.variable || to.open || to.lrecl >= from.lrecl)
        return true;
    diag_fail(&planner->diag, SST044A,
              "%s cannot be converted, since its LRECL of %zu would cut records of %zu bytes",
              dataset->dd->name, to.lrecl, from.lrecl);
    return diag_advise(&planner->diag, "Give it LRECL=%zu.", from.lrecl);
}

static bool plan_recoding(struct planner *planner, const struct scope *scope,
                          struct output_conversion *converted, const struct dd *dd,
                          struct record_format format, struct dataset *dataset)
{
    const struct setup *setup = planner->setup;
    if (!charset_load(&converted->charset, dd->charset, &planner->diag) ||
        !(converted->recoder = recoder_compile(&setup->copybook, setup->whens, scope, &converted->charset,
                                               setup->options->bad_fields == BAD_FIELDS_KEEP)))
        return false;
    converted->dialect =
        (struct dialect){ .charset = &converted->charset,
                          .collate_ebcdic = setup->options->collate_ebcdic || setup->charset.ebcdic,
                          .zoned_sign = scope->dialect->zoned_sign,
                          .flags = NEW(planner->arena, struct runtime_flags),
                          .szero = scope->dialect->szero };
    dialect_finish(&converted->dialect);

    struct setup target = *setup;
    struct planner own = *planner;
    target.charset = converted->charset;
    target.charset_name = dd->charset;
    target.charset_doubt = NULL;
    own.setup = &target;
    const bool planned = plan_output(&own, dd, format, false, dataset);
    planner->diag = own.diag;
    return planned && check_uncut(planner, scope->format, dataset);
}

/* An output of CSV or JSON is labelled as lines in UTF-8, but its control totals are those of the records
 * that the lines were made from. */
static bool plan_export(struct planner *planner, const struct scope *scope,
                        struct output_conversion *converted, const struct dd *dd, struct dataset *dataset)
{
    const struct setup *setup = planner->setup;
    const struct export_form form = { .json = dd->filedata == FILEDATA_JSONL,
                                      .raw = setup->options->raw,
                                      .columns_in_doubt =
                                          scope->format.text && setup->charset.utf8 && !setup->charset_name,
                                      .bad_fields = setup->options->bad_fields };
    struct dd lines = *dd;
    lines.recfm = (struct recfm){ "" };
    lines.lrecl = lines.key.length = 0;
    lines.filedata = FILEDATA_TEXT;
    lines.charset = NULL;
    lines.encoding = "UTF-8";
    if (!(converted->exporter = exporter_compile(&setup->copybook, setup->whens, scope, form)) ||
        !plan_output(planner, &lines, (struct record_format){ .ragged = true, .open = true }, false, dataset))
        return false;
    struct dd *settled = arena_copy(planner->arena, dataset->dd, sizeof *settled);
    settled->encoding = NULL;
    settled->key.length = 0;
    *dataset = (struct dataset){ .dd = settled,
                                 .format = scope->format,
                                 .filedata = dd->filedata,
                                 .label = dataset->label,
                                 .needs_dcb = dataset->needs_dcb };
    return true;
}

const struct output_conversion *plan_conversion(struct planner *planner, const struct group_plan *group,
                                                const struct dd *dd, struct record_format format,
                                                struct dataset *dataset)
{
    struct output_conversion *converted = NEW(planner->arena, struct output_conversion);
    const struct scope scope = planner_scope(planner, &planner->plan->task, "--when");
    if (!check_convertible(planner, group, dd))
        return NULL;
    return (filedata_is_export(dd->filedata) ? plan_export(planner, &scope, converted, dd, dataset)
                                             : plan_recoding(planner, &scope, converted, dd, format, dataset))
               ? converted
               : NULL;
}

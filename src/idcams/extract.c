/* extract.c - the range of a command becomes a request for a copy step. */
#include "config.h"

#include "idcams/extract.h"

#include "idcams/copy.h"
#include "idcams/index.h"
#include "plan/planner.h"

static bool open_dd(struct record_extract *e, struct dd *dd)
{
    struct holding holding;
    if (!idcams_examine(e->idcams, dd, &holding) || !idcams_check_loaded(e->idcams, &holding))
        return false;
    e->from_cluster |= holding.type == AMS_VSAM;
    e->numbered = holding.entry.kind == ENTRY_RRDS && !e->from->next;
    if (!holding.sphere.index)
        return true;
    if (!index_read(e->arena, e->idcams->execution->options, &holding.sphere, dd, e->diag))
        return false;
    dd->key = holding.sphere.index->key;
    return true;
}

bool extract_open(struct record_extract *e, struct idcams *idcams, const struct ams_extract *asked)
{
    const struct options *options = idcams->execution->options;
    *e = (struct record_extract){ .idcams = idcams,
                                  .arena = idcams->arena,
                                  .asked = asked,
                                  .diag = &idcams->diag,
                                  .from = idcams_find_file(idcams, &asked->file, true),
                                  .collates = options->collate_ebcdic };
    if (!e->from)
        return false;
    e->name = catalog_name(&idcams->catalog, e->from->path);
    for (struct dd *dd = e->from; dd; dd = dd->next)
        if (!open_dd(e, dd))
            return false;
    if (asked->by_number && !e->numbered)
        return diag_fail(e->diag, SST311A, "FROMNUMBER and TONUMBER need one cluster that is NUMBERED");
    return charset_load(&e->charset, e->from->charset ? e->from->charset : options->charset, e->diag) &&
           keys_settle(e);
}

/* The OUTFIL that makes the records fixed or variable, as those of TO are; or NULL if they are so already. */
static const struct outfil *reframing(const struct record_extract *e, const struct dd *to)
{
    static const struct operand implied = { .name = "REPRO" };
    if (is_variable(to) == is_variable(e->from) || !(is_variable(to) || to->lrecl))
        return NULL;
    struct outfil *outfil = NEW(e->arena, struct outfil);
    outfil->settings[is_variable(to) ? OUTFIL_FTOV : OUTFIL_VTOF].operand = &implied;
    if (is_variable(e->from)) {
        const struct field data = { RDW_LENGTH, to->lrecl };
        outfil->reformat = reformat_of_fields(e->arena, &data, 1);
    }
    return outfil;
}

struct extract_hooks {
    const struct record_extract *extract;
    bool (*prepare)(void *context, struct planner *planner);
    void *context;
};

static bool prepare_extraction(void *context, struct planner *planner)
{
    const struct extract_hooks *x = context;
    return !x->prepare || x->prepare(x->context, planner);
}

/* z/OS fails a command that is to start past the end of its input, with IDC3006I. */
static bool check_start(void *context, const struct step_result *result, struct diag *diag)
{
    struct record_extract rest = *((const struct extract_hooks *)context)->extract;
    const bool keyless = rest.low.length > 0 && rest.asked->count > 0 && result->counts.accepted == 0;
    if (keyless && rest.high.length > 0) { /* the range may only be empty */
        rest.high.length = 0;
        rest.diag = diag;
        return extract_copy(&rest, &(struct dd){ .path = "DUMMY" }, NULL, NULL, &(struct step_result){ 0 });
    }
    return (!keyless && result->counts.skipped >= rest.asked->skip) ||
           diag_fail(diag, SST311A, "%s ends before the record at which the command is to start", rest.name);
}

bool extract_copy(const struct record_extract *e, const struct dd *to,
                  bool (*prepare)(void *context, struct planner *planner), void *context,
                  struct step_result *result)
{
    static const struct cond none = { .kind = COND_NONE };
    const struct ams_extract *asked = e->asked;
    const struct implied implied = { .skiprec = asked->skip,
                                     .stopaft = asked->count == UINT64_MAX ? 0 : asked->count,
                                     .inclusion.cond = asked->count == 0 ? &none : keys_condition(e),
                                     .outfil = reframing(e, to) };
    struct copy copy = { .arena = e->idcams->execution->log->arena,
                         .options = e->idcams->execution->options,
                         .request = { .implied = implied,
                                      .prepare = prepare_extraction,
                                      .approve = check_start,
                                      .context = &(struct extract_hooks){ e, prepare, context } } };
    for (const struct dd *dd = e->from; dd; dd = dd->next)
        copy_bind(&copy, "SORTIN", dd);
    copy_bind(&copy, "SORTOUT", to)->disp = to->disp;
    const bool copied = copy_run(&copy, e->diag);
    *result = copy.result;
    return copied;
}

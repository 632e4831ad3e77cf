/* attributes.c - the merge that z/OS makes of a DD statement, a data set's label and a model. */
#include "config.h"

#include "job/attributes.h"

#include "dataset/dd.h"
#include "dataset/label.h"
#include "os/path.h"

const char *resolver_locate(struct resolver *resolver, const struct dsname *dsname)
{
    struct catalog *catalog = &resolver->catalog;
    return (dsname->temporary ? catalog->temporaries : catalog->directory)
               ? catalog_locate(catalog, dsname, &(struct diag){ NO_MESSAGE })
               : NULL;
}

/* The latest forecast for DSNAME counts before the label at PATH. */
static bool find_label(const struct resolver *resolver, const struct dsname *dsname, const char *path,
                       struct dd *label, struct diag *diag)
{
    const char *text = dsname_text(resolver->catalog.arena, dsname);
    for (size_t i = resolver->forecasts.count; i-- > 0;)
        if (strcmp(resolver->forecasts.items[i].dsname, text) == 0) {
            *label = resolver->forecasts.items[i].label;
            return true;
        }
    *label = (struct dd){ NULL };
    return !path || label_read(resolver->catalog.arena, path, label, diag);
}

static bool apply_label(const struct resolver *resolver, const struct dsname *dsname, const char *path,
                        struct dd *dd, struct diag *diag)
{
    struct dd label;
    if (!find_label(resolver, dsname, path, &label, diag))
        return false;
    label_apply(dd, &label);
    return true;
}

static bool apply_library(struct resolver *resolver, struct dsname dsname, struct dd *dd, struct diag *diag)
{
    dsname.member = NULL;
    return apply_label(resolver, &dsname, resolver_locate(resolver, &dsname), dd, diag);
}

/* A model gives the shape of the records, but not their code page, key or framing, unless they are lines. */
static bool apply_model(struct resolver *resolver, const struct job_dd *coded, struct dd *dd,
                        struct diag *diag)
{
    const struct catalog *catalog = &resolver->catalog;
    const char *path = resolver_locate(resolver, &coded->model);
    struct dd label;
    if (!find_label(resolver, &coded->model, path, &label, diag))
        return false;
    label_apply(dd, &(struct dd){ .recfm = label.recfm,
                                  .lrecl = label.lrecl,
                                  .encoding = label.encoding,
                                  .filedata = label.filedata == FILEDATA_TEXT ? FILEDATA_TEXT : 0 });
    if (!catalog->log || label.name || (path && path_exists(path)))
        return true;
    /* z/OS demands a model for a new generation even where it gives nothing, so a missing one is only a
     * warning.  Any other model is named for its attributes. */
    const char *model = dsname_text(catalog->arena, &coded->model);
    if (!coded->dsname.relative && !(dd->recfm.text[0] && dd->lrecl)) {
        diag_at(diag, coded->place, SST003A, "%s: the model %s is not in the catalog", coded->name, model);
        return diag_advise(diag, "Put its .dcb file there, or code RECFM and LRECL. If it has no attributes, "
                                 "an empty file of its name will do.");
    }
    diag_at(diag, coded->place, SST342W, "%s: the model %s is not in the catalog, so it gives no attributes",
            coded->name, model);
    log_diag(catalog->log, diag);
    return true;
}

bool resolve_attributes(struct resolver *resolver, const struct job_step *step, const struct job_dd *coded,
                        const char *path, bool is_new, struct dd *dd, struct diag *diag)
{
    const bool is_dataset = coded->kind == JOB_DD_DATASET, cards = job_dd_holds_cards(step, coded);
    dd->used = true;
    if (!dd_read_parameters(resolver->catalog.arena, dd, coded->attributes + (*coded->attributes == ','),
                            diag) ||
        (is_dataset && !is_new && !apply_label(resolver, &coded->dsname, path, dd, diag)) ||
        (is_dataset && coded->dsname.member && !cards && !apply_library(resolver, coded->dsname, dd, diag)) ||
        (coded->model.name && !apply_model(resolver, coded, dd, diag)))
        return false;
    if (coded->kind == JOB_DD_INSTREAM && cards) {
        dd->cards = &coded->data;
    } else if (coded->kind == JOB_DD_INSTREAM) {
        dd->recfm = (struct recfm){ "FB" };
        dd->lrecl = job_dd_card_length(coded, dd->lrecl);
    }
    return true;
}

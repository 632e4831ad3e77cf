/* attributes.h - where a DD's attributes come from, for running a job and for checking it. */
#ifndef SORTSTEP_JOB_ATTRIBUTES_H
#define SORTSTEP_JOB_ATTRIBUTES_H

#include "dataset/catalog.h"
#include "jcl/job.h"

/* What a check expects of a data set that an earlier step writes. */
struct forecast {
    const char *dsname; /* as dsname_text spells it */
    struct dd label;
};

struct resolver {
    struct catalog catalog; /* in a check it has no log and no temporaries, and may have no directory */
    LIST(struct forecast) forecasts;
};

/* The path of a data set, or NULL if it has none that could be known. */
const char *resolver_locate(struct resolver *resolver, const struct dsname *dsname);

/* Gives DD each attribute from CODED, else from its data set's label, its library's or its model's.  PATH is
 * that of the data set, or NULL.  One that IS_NEW has no label yet. */
bool resolve_attributes(struct resolver *resolver, const struct job_step *step, const struct job_dd *coded,
                        const char *path, bool is_new, struct dd *dd, struct diag *diag);

#endif

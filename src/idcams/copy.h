/* copy.h - a sort step that a job makes for its own ends: to stage a data set, or for REPRO. */
#ifndef SORTSTEP_IDCAMS_COPY_H
#define SORTSTEP_IDCAMS_COPY_H

#include "plan/request.h"
#include "step/execution.h"

struct copy {
    struct arena *arena;
    const struct options *options; /* those about the cards and the records are left out */
    struct dds dds;
    struct step_request request;
    struct step_result result;
};

/* Binds NAME to the path and attributes of DD, without what follows it in its concatenation. */
struct dd *copy_bind(struct copy *copy, const char *name, const struct dd *dd);
/* Runs the request, which is a copy unless it implies an order.  DIAG gets the step's first error. */
bool copy_run(struct copy *copy, struct diag *diag);

/* The path for a work file of that NAME, in a private directory that ends with ARENA; or NULL. */
const char *copy_scratch(struct arena *arena, const struct options *options, const char *name,
                         struct diag *diag);
/* Where such directories are made. */
const char *copy_scratch_parent(const struct options *options);

#endif

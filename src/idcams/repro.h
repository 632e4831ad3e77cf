/* repro.h - shared by the files that make up REPRO. */
#ifndef SORTSTEP_IDCAMS_REPRO_H
#define SORTSTEP_IDCAMS_REPRO_H

#include "idcams/extract.h"

struct reproduction {
    struct idcams *idcams;
    struct arena *arena; /* ends with the command */
    const struct ams_repro *repro;
    struct diag *diag;
    struct record_extract in;
    struct dd *to; /* with its label applied */
    const char *to_name;
    struct holding target;
    bool to_cluster;
    struct screen *screen;
};

/* The operator that leaves out the records which the output would not take. */
struct screen {
    struct serial serial;
    const struct reproduction *r;
    struct record_format read;
    struct key last;
    uint64_t errors;
    struct diag first_error;
};

/* The PREPARE of a step's request, whose context is the reproduction.  It adds the screen if any record could
 * be left out. */
bool screen_prepare(void *context, struct planner *planner);

#endif

/* catalog.h - the directory that stands for z/OS's catalog.
 *
 * Beside a data set NAME lie its attributes, in NAME.dcb.  What IDCAMS defined that attributes cannot say is
 * in NAME.entry.  Data set names are in upper case, so they never clash with these. */
#ifndef SORTSTEP_DATASET_CATALOG_H
#define SORTSTEP_DATASET_CATALOG_H

#include "base/log.h"
#include "dataset/dd.h"
#include "dataset/dsname.h"
#include "dataset/generation.h"

struct catalog {
    struct arena *arena;
    const char *directory;
    const char *temporaries; /* the directory of temporary data sets */
    struct log *log;         /* of what is deleted */
    bool durable;
    LIST(struct generations) groups; /* each as it was when the job first named it */
};

/* The path of a data set or member, which need not exist.  NULL for a relative generation that the group
 * cannot have. */
const char *catalog_locate(struct catalog *catalog, const struct dsname *dsname, struct diag *diag);
/* The generations of the group NAME that will stay when it is next brought back to its LIMIT, the newest
 * first. */
bool catalog_active_generations(const struct catalog *catalog, const char *name, struct texts *paths,
                                struct diag *diag);
/* The path of the data set or group NAME. */
const char *catalog_path(const struct catalog *catalog, const char *name);

/* PATH as messages name it. */
const char *catalog_name(const struct catalog *catalog, const char *path);

bool catalog_write_label(const struct catalog *catalog, const struct dd *dd, struct diag *diag);
/* Makes the file that a program wrote at FROM, with its label, the data set at PATH.  That is either new, or
 * the same path.  A new generation gets the permissions of the last. */
bool catalog_adopt(const struct catalog *catalog, const char *from, const char *path, struct diag *diag);
/* Removes what is at PATH, with its label and its entry. */
bool catalog_delete(const struct catalog *catalog, const char *path, struct diag *diag);
/* Removes only the label and the entry. */
bool catalog_clear_name(const struct catalog *catalog, const char *path, struct diag *diag);

/* z/OS would leave it on its volume.  Here it becomes PATH.uncataloged, or PATH.uncataloged2 and so on. */
bool catalog_uncatalog(const struct catalog *catalog, const char *path, struct diag *diag);

/* Takes generations past their LIMIT out of the groups that have grown during the job. */
bool catalog_roll_off(const struct catalog *catalog, struct diag *diag);
/* The same for the group NAME, whether it has grown or not. */
bool catalog_trim_group(const struct catalog *catalog, const char *name, struct diag *diag);

#endif

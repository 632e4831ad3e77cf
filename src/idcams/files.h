/* files.h - the files that REPRO, PRINT and BLDINDEX read and write. */
#ifndef SORTSTEP_IDCAMS_FILES_H
#define SORTSTEP_IDCAMS_FILES_H

#include "idcams/holding.h"
#include "idcams/idcams.h"

/* A copy of the DD and the rest of its concatenation, or NULL. */
struct dd *idcams_find_file(struct idcams *idcams, const struct ams_file *file, bool is_input);

/* Applies the label of DD.  If DD names an alternate index or a path, it then leads to the base cluster, and
 * HOLDING is that cluster with the sphere by which it was reached. */
bool idcams_examine(struct idcams *idcams, struct dd *dd, struct holding *holding);

bool idcams_check_loaded(struct idcams *idcams, const struct holding *holding);

#endif

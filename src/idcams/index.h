/* index.h - an alternate index is a sort of its base cluster, made whenever a path is read. */
#ifndef SORTSTEP_IDCAMS_INDEX_H
#define SORTSTEP_IDCAMS_INDEX_H

#include "dataset/entry.h"
#include "plan/setup.h"

/* Leads DD to the records that the path of SPHERE gives: the base itself if it has no index, or else a work
 * file that ends with ARENA.  Records with one alternate key keep their order in the base. */
bool index_read(struct arena *arena, const struct options *options, const struct sphere *sphere,
                struct dd *dd, struct diag *diag);

/* Writes BASE to PATH in the order of INDEX.  If that is unique, records that repeat a key are left out, and
 * counted in *REPEATS. */
bool index_sort(struct arena *arena, const struct options *options, const struct dd *base,
                const struct association *index, const char *path, uint64_t *repeats, struct diag *diag);

#endif

/* sums.h - control totals that add up across files, and the seal that shows a file to be unchanged. */
#ifndef SORTSTEP_BATCH_SUMS_H
#define SORTSTEP_BATCH_SUMS_H

#include "base/json.h"
#include "operator/control_totals.h"
#include "step/result.h"

/* All zero is the sums of nothing. */
struct sums {
    uint64_t records, hash;
    LIST(int128) amounts; /* one for each --total, or none where the records do not have those fields */
};

void sums_add(struct sums *all, struct arena *arena, const struct sums *more);
struct sums sums_of_files(struct arena *arena, struct file_results files);

/* The first difference in words, such as "7 records, not 8", or NULL if there is none. */
const char *sums_difference(struct arena *arena, const struct sums *found, const struct sums *expected,
                            struct total_fields totals);
/* All of them in words. */
const char *sums_text(struct arena *arena, const struct sums *sums, struct total_fields totals);

json_t *sums_json(const struct sums *sums);
bool sums_read(struct sums *sums, struct arena *arena, json_t *json);

struct seal {
    struct sums sums;
    uint64_t bytes, digest;
    int64_t changed; /* the file's ctime; while that is the same, the file need not be read */
};

/* Notes the time stamp of the file at PATH, which has so many BYTES and that DIGEST. */
struct seal seal_make(const char *path, uint64_t bytes, uint64_t digest);
/* What has become of the file at PATH, in words, or NULL if it is as it was sealed. */
const char *seal_breach(const struct seal *seal, struct arena *arena, const char *path);

json_t *seal_json(const struct seal *seal);
bool seal_read(struct seal *seal, struct arena *arena, json_t *json);

#endif

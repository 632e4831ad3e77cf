/* extract.h - the records that REPRO or PRINT reads.  Calls: extract_open, extract_copy. */
#ifndef SORTSTEP_IDCAMS_EXTRACT_H
#define SORTSTEP_IDCAMS_EXTRACT_H

#include "idcams/files.h"
#include "idcams/shape.h"
#include "operator/serial.h"
#include "record/cond.h"

struct key {
    uint8_t bytes[MAX_KSDS_KEY];
    size_t length; /* 0: none was given.  One that is shorter than the cluster's is generic */
};

struct record_extract {
    struct idcams *idcams;
    struct arena *arena; /* the command's */
    const struct ams_extract *asked;
    struct diag *diag;
    struct dd *from;  /* with its labels applied */
    const char *name; /* of its first data set, as the catalog has it */
    bool from_cluster, numbered;
    struct charset charset;
    bool collates; /* keys are in EBCDIC's order */
    struct key low, high;
};

bool extract_open(struct record_extract *e, struct idcams *idcams, const struct ams_extract *asked);

/* Fixed records become variable, or the reverse, as TO needs them.  PREPARE and its CONTEXT are those of the
 * step's request. */
bool extract_copy(const struct record_extract *e, const struct dd *to,
                  bool (*prepare)(void *context, struct planner *planner), void *context,
                  struct step_result *result);

/* Compares as memcmp does, or with COLLATES in EBCDIC's order. */
int key_compare(const struct charset *charset, bool collates, const uint8_t *bytes, const struct key *key);
/* Settles LOW and HIGH, and how much of the input lies between them. */
bool keys_settle(struct record_extract *e);
/* The condition that selects that range, or NULL if it is all. */
const struct cond *keys_condition(const struct record_extract *e);

#endif

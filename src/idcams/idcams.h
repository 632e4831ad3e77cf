/* idcams.h - PGM=IDCAMS.  The request of its execution is the path of the catalog.
 *
 * ams.h reads all the commands into a tree, their data sets are locked, and then idcams.c runs them, each
 * verb from a file of its own.  holding.h says what a name stands for in the catalog.  No command moves
 * records itself: REPRO, PRINT and alternate indexes ask for a step, through copy.h, as IEBGENER does through
 * gener.h. */
#ifndef SORTSTEP_IDCAMS_IDCAMS_H
#define SORTSTEP_IDCAMS_IDCAMS_H

#include "dataset/lock.h"
#include "idcams/ams.h"
#include "step/execution.h"
#include "step/listing.h"

program_main idcams_main;

/* Asks LOCKS for the data sets that COMMAND and those after it name, on both sides of each IF. */
void idcams_add_locks(struct locks *locks, const struct catalog *catalog, const struct ams_command *command);

/* Asks for the file at PATH, and for its base cluster too if it is an alternate index or a path.  A catalog
 * that cannot be read is reported later, by whoever uses the file. */
void idcams_lock_path(struct locks *locks, const struct catalog *catalog, const char *path, bool shared);

/* The rest is for the files of this folder. */

/* Condition codes. */
enum { CODE_WARNED = 4, CODE_BYPASSED = 8, CODE_FAILED = 12, CODE_SEVERE = 16 };

struct idcams {
    struct execution *execution;
    struct catalog catalog;
    struct listing listing;
    int last, highest; /* LASTCC and MAXCC */
    bool cancelled;

    struct place place;  /* of the command that is running */
    struct arena *arena; /* ends with that command */
    int code;            /* its condition code so far */
    struct diag diag;
};

/* Logs the diag, and raises the command's condition code to CODE.  z/OS gives such a code only for an error
 * of CAUSE_COMMAND.  After any other the code is 16, so that no later command runs. */
void idcams_report(struct idcams *idcams, int code);

/* Each reports its own failures. */
void idcams_alter(struct idcams *idcams, const struct ams_alter *alter);
void idcams_bldindex(struct idcams *idcams, const struct ams_bldindex *bldindex);
void idcams_define(struct idcams *idcams, const struct ams_define *define);
void idcams_delete(struct idcams *idcams, const struct ams_delete *delete);
void idcams_listcat(struct idcams *idcams, const struct ams_listcat *listcat);
void idcams_print(struct idcams *idcams, const struct ams_print *print);
void idcams_repro(struct idcams *idcams, const struct ams_repro *repro);

/* The day that comes DAYS after the step's own, as yyyyddd. */
uint64_t idcams_date(const struct idcams *idcams, uint64_t days);
/* The first day on which an entry may be deleted, or 0. */
uint64_t idcams_expiry(const struct idcams *idcams, struct ams_retention retention);

/* Takes an exclusive lock on a file that a command comes upon as it runs. */
bool idcams_lock(struct idcams *idcams, const char *path);

/* Where PRINT and LISTCAT write: the DD of that name, or without one SYSPRINT.  NULL after a failure. Closing
 * it makes the text appear. */
struct listing *idcams_open_listing(struct idcams *idcams, const char *ddname);
bool idcams_close_listing(struct idcams *idcams, struct listing *listing);

#endif

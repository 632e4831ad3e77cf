/* perform.h - does units so that each is done once, however many processes try. */
#ifndef SORTSTEP_BATCH_PERFORM_H
#define SORTSTEP_BATCH_PERFORM_H

#include "batch/state.h"

/* Fills in what UNIT read and wrote, and gives its return code.  ARENA ends with the unit. */
typedef int unit_work(struct batch_job *job, struct unit_state *unit, struct arena *arena);

/* Does the request's unit, or all of them, but none that is complete, and gives the highest return code. */
int units_perform(struct batch_job *job, enum unit_kind kind, unit_work *work);

#endif

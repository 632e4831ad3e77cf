/* verdict.h - the findings, for a person and for a program. */
#ifndef SORTSTEP_COMPARE_VERDICT_H
#define SORTSTEP_COMPARE_VERDICT_H

#include "base/json.h"
#include "compare/findings.h"

/* To standard output, in 80 columns. */
void verdict_print(const struct findings *findings, bool coloured);
/* The "compare" member of the report.  The caller owns the reference. */
json_t *verdict_json(const struct findings *findings);

#endif

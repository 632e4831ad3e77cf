/* review.h - what sortstep check found in one step, in words or as JSON. */
#ifndef SORTSTEP_CLI_REVIEW_H
#define SORTSTEP_CLI_REVIEW_H

#include "base/json.h"
#include "check/check.h"

/* The plan goes to standard output, and the findings to standard error. */
void review_print(struct arena *arena, struct review *review);

/* Its return code, findings and plan, as an object that the caller owns. */
json_t *review_json(struct arena *arena, const struct review *review);

/* Prints all that --json gives: the schema's number, and then MEMBERS, which it takes over. */
void review_print_document(struct arena *arena, json_t *members);

#endif

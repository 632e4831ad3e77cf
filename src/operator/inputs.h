/* inputs.h - all the inputs of a step, and what its outputs take over from them. */
#ifndef SORTSTEP_OPERATOR_INPUTS_H
#define SORTSTEP_OPERATOR_INPUTS_H

#include "access/input.h"
#include "operator/control_totals.h"

#define MAX_HEADING_BYTES (256 * KIB)

/* Each array has them in the order of the step's tasks.  A record's origin holds an index into them. */
struct inputs {
    struct input *files;
    struct control_totals *totals;
    struct control_totals *joined;  /* of the records that a join makes of them, if it has fields to total */
    struct record_buffer *headings; /* each is complete before any record of its input goes on */
    size_t count;
    struct record_format heading_format;
};

/* The bytes in COUNT inputs from FIRST on, or 0 if that is not known yet. */
uint64_t inputs_size(const struct inputs *inputs, size_t first, size_t count);
/* Room for a heading of COUNT records. */
struct record_buffer heading_create(struct arena *arena, size_t count, size_t lrecl);
/* The heading that goes to every output: that of the first input that has one. */
struct batch inputs_heading(const struct inputs *inputs);
/* Fails unless all that have a heading have the same. */
bool inputs_check_headings(const struct inputs *inputs, struct diag *diag);
/* That of the first line which has been read, or 0 if the inputs are not text or none has ended. */
enum line_end inputs_line_end(const struct inputs *inputs);

/* Fails if one changed while it was read: if an output replaced it, the change would be lost. */
bool inputs_check_unchanged(const struct inputs *inputs, struct diag *diag);
/* Logs ERROR, with the DD and number of the record that it is about. */
void inputs_log_error(const struct inputs *inputs, const struct diag *error, struct log *log);

#endif

/* program.h - a reformatting statement, compiled, and the interpreter that runs it.
 *
 * This folder compiles what the cards say about records, once and for a scope (scope.h), so that nothing is
 * looked up or checked again for each record. filter.h does that for conditions, key.h for keys, and this
 * file for INREC, OUTREC and OUTFIL.  A program has a routine for each clause, and a routine has a flat list
 * of steps for each line that it builds (line.h).  A program is read-only, so all threads share it.
 *
 * Calls: program_compile once; interpreter_make for each thread; then for each record interpreter_load, and
 * interpreter_emit for each of its lines.  If a program has state, its interpreters take turns, in record
 * order. */
#ifndef SORTSTEP_RECORD_PROGRAM_H
#define SORTSTEP_RECORD_PROGRAM_H

#include "base/stream.h"
#include "record/filter.h"
#include "record/line.h"
#include "record/reformat.h"

struct routine; /* a compiled clause: see routine.h */

struct program {
    const struct dialect *dialect;
    struct record_format in, out;
    size_t longest;        /* the most that interpreter_emit writes, before it cuts that to the LRECL */
    size_t state_size;     /* shared by its interpreters, and zero at first */
    size_t workspace_size; /* for each interpreter */
    bool open_ended;       /* a plain BUILD that ends with the rest of the record */

    const struct routine *routines;
    size_t count;
    bool in_place; /* a plain BUILD, which reads a record where it lies unless that is short */
    bool refuses_short;
    uint8_t pad;
    struct reach reach;
    size_t capacity, parsed_size; /* of a working record, and of the parsed fields */
};

/* TO_FIXED is VTOF.  The scope's short rule is that of a plain BUILD. */
const struct program *program_compile(const struct scope *scope, const struct reformat *reformat,
                                      bool to_fixed);

/* PROGRAM without the clauses that are DROPPED, but for the one at KEPT, if there is one.  That tests COND
 * instead, or takes every record if COND is NULL.  Gives NULL if COND does not compile. */
const struct program *program_without(const struct scope *scope, const struct program *program,
                                      const bool *dropped, size_t kept, const struct cond *cond);

/* The offset of the input byte that every record has at OFFSET after PROGRAM, or NO_SOURCE if none is sure.
 */
size_t program_source(const struct program *program, size_t offset);

struct interpreter {
    const struct program *program;
    size_t lines; /* how many the loaded record makes */

    struct frame frame;
    uint8_t *work, *spare, *parsed, *scratch;
    const struct routine *last_build; /* a BUILD that interpreter_emit runs, since nothing comes after it */
};

struct interpreter interpreter_make(const struct program *program, uint8_t *state, uint8_t *workspace,
                                    struct diag *diag);
/* AGAIN is for REPEAT: sequence numbers move on, but the record is not a new one of its group. */
bool interpreter_load(struct interpreter *interpreter, struct record record, bool again);
/* Adds a record to BUFFER, which has room for the program's LONGEST. */
bool interpreter_emit(struct interpreter *interpreter, size_t line, struct record_buffer *buffer);

#endif

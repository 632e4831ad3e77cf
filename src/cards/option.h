/* option.h - OPTION, the PARM and RECORD, as they were given. */
#ifndef SORTSTEP_CARDS_OPTION_H
#define SORTSTEP_CARDS_OPTION_H

#include "cards/operand.h"

/* A switch's number is 1 for on and 0 for off; that of a return code is an enum verdict. */
enum option_slot {
    OPTION_COPY = 1,
    OPTION_EQUALS,
    OPTION_SKIPREC,
    OPTION_STOPAFT,
    OPTION_CHALT,
    OPTION_SZERO,
    OPTION_ZDPRINT,
    OPTION_Y2PAST,
    OPTION_VLSHRT,
    OPTION_VLSCMP,
    OPTION_VLLONG,
    OPTION_SOLRF,
    OPTION_OVFLO,
    OPTION_PAD,
    OPTION_TRUNC,
    OPTION_NULLOUT,
    OPTION_SPANINC,
    OPTION_RESET,
    OPTION_VSAMEMT,
    OPTION_MULTIIN,
    OPTION_FILSZ,    /* or SIZE; its number is NO_COUNT for an estimate */
    OPTION_MAINSIZE, /* in bytes; 0 for MAX */
    OPTION_CHECK,
    OPTION_EXITCK, /* on for WEAK */
    OPTION_E15,    /* =COB, in the PARM */
    OPTION_E35,
    OPTION_MERGEIN,
    OPTION_SORTIN,
    OPTION_SORTOUT,
    OPTION_SORTDD,
    OPTION_MSGDDN,
    OPTION_MSGPRT,
    OPTION_LIST,
    OPTION_COLLKEY,
    OPTION_LOCALE,
    OPTION_EFS,
    OPTION_SLOTS
};

#define NO_COUNT UINT64_MAX

enum verdict { VERDICT_RC0, VERDICT_RC4, VERDICT_RC16 };
extern const char *const verdict_words[], *const answer_words[]; /* the latter are NO and YES */

static inline int verdict_code(enum verdict verdict)
{
    return verdict == VERDICT_RC16 ? 16 : verdict == VERDICT_RC4 ? 4 : 0;
}

enum msgprt { MSGPRT_ALL, MSGPRT_CRITICAL, MSGPRT_NONE };

static inline bool option_on(const struct setting *option, bool by_default)
{
    return given(option) ? option->number != 0 : by_default;
}

struct record_statement {
    char type;                                      /* F or V; or 0 */
    size_t input_length, e15_length, output_length; /* L1, L2 and L3; or 0 */
};

#endif

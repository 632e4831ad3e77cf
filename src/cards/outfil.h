/* outfil.h - an OUTFIL statement, as it was given. */
#ifndef SORTSTEP_CARDS_OUTFIL_H
#define SORTSTEP_CARDS_OUTFIL_H

#include "cards/operand.h"
#include "cards/sort.h"
#include "record/reformat.h"

/* The slots of the reformatting operands, which INREC, OUTREC and IFTHEN clauses have too. */
enum reformat_slot {
    REFORMAT_PARSE = 1,
    REFORMAT_ACTION,
    REFORMAT_IFTHEN,
    REFORMAT_IFOUTLEN,
    REFORMAT_SLOTS
};

enum outfil_slot {
    OUTFIL_FNAMES = REFORMAT_SLOTS, /* struct names, like the next */
    OUTFIL_FILES,
    OUTFIL_STARTREC,
    OUTFIL_ENDREC,
    OUTFIL_SAMPLE, /* struct sampling */
    OUTFIL_SELECT, /* INCLUDE, OMIT or SAVE */
    OUTFIL_FORMAT,
    OUTFIL_ACCEPT,
    OUTFIL_VTOF,
    OUTFIL_VLFILL,
    OUTFIL_FTOV,
    OUTFIL_VLTRIM,
    OUTFIL_VLTRAIL,
    OUTFIL_REPEAT,
    OUTFIL_SPLIT, /* the records that each data set takes in turn */
    OUTFIL_NULLOFL,
    OUTFIL_IFTRAIL, /* struct iftrail */
    OUTFIL_REMOVECC,
    OUTFIL_BLKCCH1,
    OUTFIL_BLKCCH2,
    OUTFIL_BLKCCT1,
    OUTFIL_LINES,
    OUTFIL_HEADER1, /* struct banner, like the next three */
    OUTFIL_HEADER2,
    OUTFIL_TRAILER2,
    OUTFIL_TRAILER1,
    OUTFIL_SECTIONS, /* struct sections */
    OUTFIL_NODETAIL,
    OUTFIL_SLOTS
};

struct outfil {
    struct setting settings[OUTFIL_SLOTS];
    struct inclusion inclusion;
    bool saves;
    bool splits_once;                /* SPLIT1R */
    const struct setting *report;    /* an operand that makes one, or NULL */
    const struct reformat *reformat; /* or NULL */
    struct place place;
};

/* The first TAKEN of every EVERY records. */
struct sampling {
    uint64_t every, taken;
};

enum statistic_kind {
    STATISTIC_PAGE,
    STATISTIC_COUNT,
    STATISTIC_TOTAL,
    STATISTIC_MIN,
    STATISTIC_MAX,
    STATISTIC_AVG
};

struct statistic {
    enum statistic_kind kind;
    bool running; /* from the start of the report, whatever its trailer covers */
    struct field field;
    int64_t adjustment; /* of a count */
};

/* A header or a trailer.  Its items find the values of its statistics among their frame's figures. */
struct banner {
    struct items items;
    LIST(struct statistic) statistics;
    struct place place;
};

#define MAX_SECTION_FIELD 256

struct section {
    struct field field;
    size_t skipped_lines;
    bool skips_page, heads_pages;
    const struct banner *header, *trailer; /* or NULL */
};

struct sections {
    struct section *items; /* the major one first */
    size_t count;
};

struct iftrail {
    const struct cond *cond;
    const struct banner *update;
    bool has_header;
};

#endif

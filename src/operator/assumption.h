/* assumption.h - what a task assumes of the records that it reads, where nothing has stated it.
 *
 * plan/assumptions.c lists them, the inspector holds the records against the list, and a check prints it.  An
 * assumption is listed only where another reading of the data could change the result. */
#ifndef SORTSTEP_OPERATOR_ASSUMPTION_H
#define SORTSTEP_OPERATOR_ASSUMPTION_H

#include "record/filter.h"

enum assumption_kind {
    /* These are judged on the first records together: see census.h. */
    ASSUMES_OWN_PAGE,   /* the field, or with no length the record, is not plainly in another code page */
    ASSUMES_EBCDIC,     /* the field of a TRAN=ETOA is not plainly ASCII already */
    ASSUMES_TEXT_KEY,   /* a field that --collate reorders holds no packed or binary numbers */
    ASSUMES_BINARY_KEY, /* a BI key that it leaves alone holds no text */
    /* The rest hold for each record by itself. */
    ASSUMES_COMMON_LETTERS, /* TRAN's table for IBM-1047 suits the field */
    ASSUMES_INSIDE_LINE,    /* no line ends within the packed or binary field */
    ASSUMES_UTF8,           /* the line is UTF-8, as a constant is */
    ASSUMES_COMPOSED,       /* no accent is a character of its own, which a constant would miss */
    ASSUMES_NO_UTF8,        /* the line is not, since ENCODING= takes each byte for a character */
    ASSUMES_EVEN_COLUMNS,   /* bytes and characters give one result: see trial.h */
    ASSUMES_HEX_BYTES,      /* so do hex constants as they stand, and translated from EBCDIC */
};

struct assumption {
    enum assumption_kind kind;
    struct field field;        /* in the records as they are read, and with the place that makes it matter */
    bool after_filter;         /* it is only about the records that INCLUDE or OMIT keeps */
    struct span sought;        /* characters that the field is compared with, if any */
    const bool *garbled;       /* of ASSUMES_COMMON_LETTERS, the bytes that break it */
    const struct trial *trial; /* of the last two kinds */
};

struct assumptions {
    LIST(struct assumption) list;
    const struct dialect *dialect;
    struct record_format format;
    const struct filter *filter; /* or NULL */
    uint64_t stopaft;            /* or UINT64_MAX */
    bool is_joined;              /* so the origins of its records do not tell where a file starts */
};

/* The bytes of FIELD that RECORD has.  One with no length is the rest of the data. */
static inline struct span assumed_bytes(const struct field *field, struct record record)
{
    const size_t length = record_length(record), start = size_min(field->offset, length);
    return (struct span){ record.data + start,
                          size_min(field->length ? field->length : length, length - start) };
}

/* Whether RECORD passes FILTER, which may be NULL.  An error is left for the step's own run of it to report.
 */
static inline bool would_pass(const struct filter *filter, struct record record)
{
    struct diag unused;
    unused.message = NO_MESSAGE;
    return !filter || filter_passes(filter, record, &unused);
}

#endif

/* entry.h - the data description entries of a copybook.  entry.c reads them, storage.c places them, and
 * copybook.c names them. */
#ifndef SORTSTEP_COPYBOOK_ENTRY_H
#define SORTSTEP_COPYBOOK_ENTRY_H

#include "copybook/tokens.h"
#include "field/format.h"

#define LEVEL_RENAMES 66
#define LEVEL_ALONE 77
#define LEVEL_CONDITION 88

enum usage {
    USAGE_UNSTATED,
    USAGE_DISPLAY,
    USAGE_NATIONAL,
    USAGE_BINARY,
    USAGE_PACKED,
    USAGE_SHORT_FLOAT,
    USAGE_LONG_FLOAT,
    USAGE_ADDRESS,
};

enum sign_place { SIGN_UNSTATED, SIGN_TRAILING, SIGN_LEADING };

/* A value of a condition name, or a range of them. */
struct value {
    const struct token *first, *last; /* LAST is NULL unless it is a range */
    bool repeats;                     /* ALL */
};

/* What a PICTURE says. */
struct shape {
    size_t positions; /* for characters, without a separate sign */
    int scale;        /* the places after the decimal point, which a P can make negative */
    bool numeric, is_signed, wide;
};

struct entry_list {
    struct cobol_entry **items;
    size_t count;
};

struct cobol_entry {
    unsigned level;
    const char *name; /* NULL for FILLER */
    struct place place;
    struct cobol_entry *parent;
    struct entry_list children; /* without its conditions */

    const struct token *picture, *redefines, *renames, *renames_last; /* each NULL if it is not given */
    enum usage usage;
    enum sign_place sign;
    bool separate_sign, synchronized, depends;
    size_t occurs; /* the most; 0 if it is no table */
    LIST(struct value) values;

    /* From storage_place.  They are of the first occurrence. */
    struct shape shape;
    struct field field;
    size_t alignment;
};

/* All the entries, in order.  Those without a parent are records. */
bool entries_read(struct arena *arena, const struct token *tokens, struct entry_list *entries,
                  struct diag *diag);

/* Fills in the fields of ENTRIES, and gives one that covers every record. */
bool storage_place(struct arena *arena, struct entry_list entries, struct field *whole, struct diag *diag);

#endif

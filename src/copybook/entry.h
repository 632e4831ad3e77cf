/* entry.h - the data description entries of a copybook, which make a typed tree.  entry.c reads and links
 * them, storage.c places them, and copybook.c names them. */
#ifndef SORTSTEP_COPYBOOK_ENTRY_H
#define SORTSTEP_COPYBOOK_ENTRY_H

#include "copybook/compiler.h"
#include "copybook/tokens.h"
#include "field/format.h"

#define LEVEL_RENAMES 66
#define LEVEL_ALONE 77
#define LEVEL_CONDITION 88
#define MAX_DIMENSIONS 49 /* a table at each level */

enum usage {
    USAGE_UNSTATED,
    USAGE_DISPLAY,
    USAGE_DOUBLE_BYTE,
    USAGE_NATIONAL,
    USAGE_BINARY,
    USAGE_NATIVE,  /* COMP-5 */
    USAGE_COMPACT, /* COMP-X */
    USAGE_PACKED,
    USAGE_SIGNLESS, /* COMP-6 */
    USAGE_SHORT_FLOAT,
    USAGE_LONG_FLOAT,
    USAGE_ADDRESS,
};

/* How an item's bytes are read.  From COBOL_ZONED on, it is a number. */
enum cobol_type {
    COBOL_GROUP,
    COBOL_TEXT,        /* an edited number too */
    COBOL_NATIONAL,    /* UTF-16, the high byte first */
    COBOL_DOUBLE_BYTE, /* in a code page that the copybook does not name */
    COBOL_ZONED,
    COBOL_PACKED,
    COBOL_BINARY,
    COBOL_FLOAT,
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
    bool numeric, is_signed, wide, double_byte;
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

    /* Each is NULL if it is not given.  A COPY statement has only a MEMBER, and is in no tree. */
    const struct token *picture, *redefines, *renames, *renames_last, *member;
    enum usage usage;
    enum sign_place sign;
    bool separate_sign, synchronized, blank_when_zero;
    size_t occurs;                        /* the most; 0 if it is no table */
    LIST(const struct token *) depending; /* the name after DEPENDING ON, and its qualifiers */
    LIST(struct value) values;

    /* From storage_place.  They are of the first occurrence, with every table full and no RDW. */
    enum cobol_type type;
    struct shape shape;
    struct field field;
    size_t alignment;
    bool shifts;  /* it follows a table with DEPENDING ON, so it has no fixed position */
    bool shrinks; /* it is such a table, or holds one */

    /* From copybook_read: the name in UTF-8, and that qualified until no other entry has it.  FILLER has
     * neither. */
    const char *plain_name, *label;
};

/* The entries of one file, in order. */
bool entries_read(struct arena *arena, const struct token *tokens, struct entry_list *entries,
                  struct diag *diag);
/* Fails past a limit. */
bool entries_add(struct arena *arena, struct entry_list *entries, struct cobol_entry *entry,
                 struct diag *diag);
/* Makes the tree.  Entries that get no parent are records, or of level 66. */
bool entries_link(struct arena *arena, struct entry_list entries, struct diag *diag);

/* Whether ENTRY lies within a group of that NAME. */
bool entry_lies_in(const struct cobol_entry *entry, const char *name);

static inline const char *item_label(const struct cobol_entry *item)
{
    return item->label ? item->label : "FILLER";
}

static inline bool entry_is_record(const struct cobol_entry *entry)
{
    return entry->level == 1 || entry->level == LEVEL_ALONE;
}

/* The bytes of all its occurrences. */
static inline size_t entry_extent(const struct cobol_entry *entry)
{
    return entry->field.length * size_max(entry->occurs, 1);
}

/* Fills in the fields of ENTRIES.  Gives the OUTERMOST of them, and a field that covers the WHOLE of those.
 */
bool storage_place(struct arena *arena, enum cobol_compiler compiler, struct entry_list entries,
                   struct entry_list *outermost, struct field *whole, struct diag *diag);

/* forms.c reads one file of COBOL, in whichever source form it is. */

bool forms_read(struct arena *arena, const struct source *source, struct entry_list *entries,
                struct diag *diag);

/* library.c reads the entries of a copybook, with those of the members that it copies. */

/* SOURCE is the text of the file at PATH, and members lie beside that.  *COPIES is set if there are any. */
bool library_read(struct arena *arena, const struct source *source, const char *path,
                  struct entry_list *entries, bool *copies, struct diag *diag);

/* literal.c writes COBOL literals and figurative constants as SYMNAMES has them. */

/* What ITEM holds when its value is LITERAL, which ALL may repeat.  NULL if no constant can say that. */
const char *literal_constant(struct arena *arena, const struct cobol_entry *item, const struct token *literal,
                             bool repeats);

#endif

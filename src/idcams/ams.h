/* ams.h - the language of IDCAMS, which the manual calls access method services. */
#ifndef SORTSTEP_IDCAMS_AMS_H
#define SORTSTEP_IDCAMS_AMS_H

#include "dataset/entry.h"
#include "jcl/job.h"

/* A word, and the list in parentheses that follows it. */
struct ams_item {
    const char *word; /* empty before a list that stands alone */
    char quoting;     /* 0, or C for 'text' and X for X'hex' */
    struct place place;
    LIST(struct ams_item) list;
    bool has_list; /* which may be empty */
};

/* A DD, or else a data set. */
struct ams_file {
    const char *ddname;
    struct dsname dsname;
};

/* The records that REPRO or PRINT reads. */
struct ams_extract {
    struct ams_file file;
    const struct ams_item *from_key, *to_key;
    uint64_t skip, count; /* a count of UINT64_MAX is all */
    bool by_number;       /* those two stand for FROMNUMBER or TONUMBER */
};

struct ams_repro {
    struct ams_extract from;
    struct ams_file to;
    uint64_t error_limit; /* the error that ends the command */
    bool replace, reuse;
};

struct ams_print {
    struct ams_extract from;
    enum { PRINT_DUMP, PRINT_CHARACTER, PRINT_HEX } style;
    const char *ddname; /* of OUTFILE, or NULL */
};

struct ams_bldindex {
    struct ams_file base;
    LIST(struct ams_file) indexes;
};

/* The types of catalog entry, as bits.  A command may name AMS_ALIAS, but no entry has that type. */
enum ams_type { AMS_NONVSAM = 1, AMS_VSAM = 2, AMS_GDG = 4, AMS_AIX = 8, AMS_PATH = 16, AMS_ALIAS = 32 };
#define AMS_ANY_TYPE (2 * AMS_ALIAS - 1)

struct ams_listcat {
    struct texts names; /* each may be a pattern */
    unsigned types;
    bool all;           /* the attributes are listed too */
    const char *ddname; /* of OUTFILE, or NULL */
};

struct ams_delete {
    LIST(struct dsname) names; /* a name or its member may hold the wild cards * and % */
    unsigned types;            /* that it may delete */
    bool mask, force, purge, noscratch;
    const char *ddname; /* of FILE, or NULL */
};

/* TO and FOR. */
struct ams_retention {
    bool given;
    uint64_t date, days; /* one of them, or neither for no retention */
};

struct ams_define {
    const char *name;
    struct catalog_entry entry;
    struct ams_retention retention;
    uint64_t key_length, key_offset, average, longest; /* of a cluster; only a KSDS has a key length */
    struct association association;
    const char *related; /* RELATE or PATHENTRY */
};

enum ams_switch { SWITCH_LEFT, SWITCH_ON, SWITCH_OFF };

struct ams_alter {
    struct dsname name, new_name; /* both or neither are generic */
    uint64_t limit;               /* or 0 */
    enum ams_switch scratch, empty, reuse, unique;
    struct ams_retention retention;
};

/* IF and SET. */
struct ams_code {
    bool maximum; /* MAXCC, or else LASTCC */
    unsigned comparison;
    uint64_t number;
    const struct ams_command *then, *otherwise;
};

enum ams_verb {
    AMS_REPRO,
    AMS_PRINT,
    AMS_BLDINDEX,
    AMS_LISTCAT,
    AMS_DELETE,
    AMS_DEFINE,
    AMS_ALTER,
    AMS_SET,
    AMS_IF,
    AMS_CANCEL,
    AMS_VERIFY
};

struct ams_command {
    enum ams_verb verb;
    struct place place;
    const struct ams_command *next;
    union {
        struct ams_repro repro;
        struct ams_print print;
        struct ams_bldindex bldindex;
        struct ams_listcat listcat;
        struct ams_delete delete;
        struct ams_define define;
        struct ams_alter alter;
        struct ams_file verify;
        struct ams_code code;
    };
};

static inline bool ams_is_pattern(const char *name)
{
    return name && strpbrk(name, "*%");
}

/* *FIRST is NULL if CARDS hold no command.  LOG gets an error for each command that cannot run. */
bool ams_read(struct arena *arena, const struct source *cards, const struct ams_command **first,
              struct log *log);

#endif

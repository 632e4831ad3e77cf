/* dd.h - DD bindings: which path a ddname stands for, and what the user said about it.
 *
 * This folder stands in for the allocation of z/OS.  A struct dd holds only what was stated, on the command
 * line or in the environment, and a member is 0 where the DD is silent. dds_allocate then resolves
 * generations and TEMP, label.h adds what the file's label knows, and the plan settles the rest in a struct
 * dataset.  Keeping the stated apart from the settled lets a label or a default fill a gap without ever
 * overriding the user.
 *
 * lock.h serialises steps that share a file, and output.h writes a file so that it appears whole or not at
 * all. */
#ifndef SORTSTEP_DATASET_DD_H
#define SORTSTEP_DATASET_DD_H

#include "base/log.h"
#include "base/record.h"

/* In each of these, 0 means that the DD is silent. */
enum filedata {
    FILEDATA_BINARY = 1,
    FILEDATA_TEXT,
    FILEDATA_CSV, /* these two are only written */
    FILEDATA_JSONL,
    FILEDATA_RECORD,
    FILEDATA_INDEXED,
    FILEDATA_RELATIVE,
    FILEDATA_BLOCKED, /* this and the rest are forms of variable records */
    FILEDATA_GNUCOBOL0,
    FILEDATA_GNUCOBOL1,
    FILEDATA_GNUCOBOL2,
    FILEDATA_GNUCOBOL3,
    FILEDATA_MF,
    FILEDATA_XCOM
};

/* Whether it stands for a VSAM cluster, which has no record format of its own. */
static inline bool filedata_is_vsam(enum filedata filedata)
{
    return filedata == FILEDATA_INDEXED || filedata == FILEDATA_RELATIVE;
}

static inline bool filedata_is_export(enum filedata filedata)
{
    return filedata == FILEDATA_CSV || filedata == FILEDATA_JSONL;
}

enum disp { DISP_SHR = 1, DISP_OLD, DISP_NEW, DISP_MOD };
enum line_end { EOL_LF = 1, EOL_CRLF, EOL_NL, EOL_CRNL };

/* A RECFM, such as "FB" or "VBA". */
struct recfm {
    char text[5];
};

/* KEYS=(length,offset): the records are in the order of these data bytes, as in a KSDS. */
struct record_key {
    size_t length, offset;
    bool duplicates; /* an alternate key may repeat */
};
#define MAX_KSDS_KEY 255

/* ALTKEYS=, in the order of their files. */
struct record_keys {
    struct record_key *items;
    size_t count;
};
#define MAX_ALTERNATE_KEYS 253 /* as in VSAM */

/* What TEMP stands for: a work file without a name, of which the first SIZE bytes are committed. */
struct temporary {
    const char *directory;
    int fd; /* -1 until it is first written */
    uint64_t size;
};

/* The bytes of a file from FIRST up to END, both between records.  An END of 0 stands for the whole file. */
struct stretch {
    uint64_t first, end;
};

struct source;

struct dd {
    const char *name; /* in upper case */
    const char *path;
    struct recfm recfm;
    size_t lrecl;
    enum filedata filedata;
    const char *charset;
    enum disp disp;
    enum line_end eol;
    bool keep_blanks; /* TRIM=NO */
    bool fits;        /* FIT=YES */
    size_t blksize;
    const char *encoding;
    struct record_key key;
    struct record_keys alternates;
    bool type_assumed;  /* of a VSAM input in a plan: nothing said whether it is fixed or variable */
    bool is_padded;     /* of such an input: MULTIIN has raised its LRECL */
    bool is_cluster;    /* of such an input: a program of a job has written it, so no record may be padded */
    bool keeps_records; /* of an indexed output in a plan: it is written anew with those that it holds */
    const char *relative;        /* its path as it was bound, if dds_allocate found a generation there */
    struct temporary *temporary; /* set by dds_allocate, or NULL */
    struct dd *written; /* the label that this program last gave its data set, under any ddname; or NULL */
    const char *parameters;     /* as they were typed, or NULL */
    const struct source *cards; /* in-stream, and read in place of its path; or NULL */
    struct stretch stretch;     /* the part of the file that is to be read */
    bool from_environment;
    bool unknown; /* for a check: the attributes that it lacks could be any, and do not make it text */
    bool used;
    struct dd *next; /* the rest of a concatenation */
};

#define MAX_STEP_DDS 3273 /* as on z/OS */

struct dds {
    struct arena *arena;
    LIST(struct dd *) all;                /* the first of each name */
    size_t count;                         /* with the rest of each concatenation */
    LIST(struct file_version *) versions; /* of the files that were read through them */
};

/* In a binding, a path ends at the first ,WORD= */
size_t dd_path_length(const char *text);
/* Binds NAME=PATH[,PARAMETER]... */
bool dds_bind(struct dds *dds, const char *argument, struct diag *diag);
/* Binds the DD_ and dd_ variables of ENVIRONMENT whose names are not bound yet. */
bool dds_import(struct dds *dds, char *const *environment, struct diag *diag);
/* Fails if the step has all the DDs that it may have. */
bool dds_have_room(const struct dds *dds, struct diag *diag);
/* Binds NAME to PATH, with no parameters. */
struct dd *dds_add(struct dds *dds, const char *name, const char *path);

/* The DD of that name, or NULL.  dds_use also notes that the step has a use for it. */
struct dd *dds_find(const struct dds *dds, const char *name);
struct dd *dds_use(const struct dds *dds, const char *name);
void dds_warn_unused(const struct dds *dds, struct log *log);
/* Advises on the DD NAME, which is needed and is not bound.  Returns false. */
bool dds_advise_missing(const struct dds *dds, const char *name, struct diag *diag);

/* Refuses DD, which is for messages or a report, if it would replace the file of another. */
bool dds_check_apart(const struct dds *dds, const struct dd *dd, struct diag *diag);

bool dd_is_dummy(const struct dd *dd);
bool dd_is_temp(const struct dd *dd);
/* Whether its name marks it as an input before any card is read: SORTIN, SORTJNF1 and their like. */
bool dd_is_known_input(const struct dd *dd);
/* Whether its path is a name in a directory, and not DUMMY, TEMP or a descriptor. */
bool dd_names_file(const struct dd *dd);
/* The same, and it is neither a pipe nor a device. */
bool dd_is_stored(const struct dd *dd);
bool dd_is_compressed(const struct dd *dd);
/* Whether it says anything of how its records lie. */
bool dd_has_attributes(const struct dd *dd);
/* The last byte, from 1, of any of its keys. */
size_t dd_keys_reach(const struct dd *dd);

/* A DD with all its attributes settled. */
struct dataset {
    const struct dd *dd; /* with what its label adds */
    struct record_format format;
    struct recfm recfm; /* empty for text that has no attributes */
    enum filedata filedata;
    bool filedata_implied;           /* so the data must be looked at before it is believed */
    bool ebcdic;                     /* the cards see its records in EBCDIC */
    const struct encoding *encoding; /* or NULL */
    size_t blksize;                  /* of a BLOCKED output, or 0 */
    const struct dd *label;          /* of an output: its attributes once it is written */
    bool needs_dcb;                  /* its .dcb file has to be written with it */
    struct stretch stretch;          /* of an input */
    size_t
        fitted_length; /* of an input with FIT=YES: its records lose their RDWs, and are cut to this; or 0 */
    bool continues;    /* it goes on from another, so has no heading or byte order mark of its own */
};

/* allocation.c */
/* Gives each relative generation its own path, and each TEMP a place in WORK_DIRECTORY.  A second call
 * changes nothing. */
bool dds_allocate(struct dds *dds, const char *work_directory, struct diag *diag);

/* parameters.c */
#define DD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" /* of a keyword */

/* Reads KEYWORD=VALUE[,KEYWORD=VALUE]... into DD. */
bool dd_read_parameters(struct arena *arena, struct dd *dd, const char *text, struct diag *diag);

/* NULL for 0. */
const char *filedata_name(enum filedata filedata);

#endif

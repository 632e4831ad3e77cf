/* options.h - what the command line says to every step. */
#ifndef SORTSTEP_PLAN_OPTIONS_H
#define SORTSTEP_PLAN_OPTIONS_H

#include "base/clock.h"
#include "base/progress.h"
#include "copybook/compiler.h"
#include "dataset/lock.h"
#include "engine/runs.h"
#include "field/dialect.h"
#include "layout/exporter.h"

/* Where the person who ran the command sits, if there is one.  cli/ finds that out. */
struct console {
    int fd; /* for messages that have no listing */
    bool watched, coloured;
    bool typing; /* standard input is a keyboard */
};

/* The command line, and the machine's limits.  A text that was not given is NULL. */
struct options {
    const char *name, *parm, *cards_dir, *charset, *layout;
    const char *programs, *program_charset;
    struct texts cards; /* -e */
    bool strict, collate_ebcdic;
    bool collate_stated; /* so the order of bytes, if that is the one, is meant */
    enum zoned_sign zoned_sign;
    enum cobol_compiler compiler;
    enum hex_constants hex_constants;
    struct texts whens;
    enum bad_fields bad_fields;
    bool raw;
    bool converts; /* an output that names a code page is converted even to the one that the input has */
    struct moment now;
    size_t header;
    struct texts totals;
    bool hashes, no_sync, quiet, write_dcb;

    size_t memory;                   /* 0 unless it was given */
    size_t free_memory, most_memory; /* the default, and all that the process can have */
    size_t (*free_memory_now)(void); /* asks the machine again; may be NULL */
    unsigned threads;
    struct texts work_dirs;
    const char *default_work_dir, *checkpoint;
    enum compression compression;
    struct locking locking;
    struct locks *locks; /* those of the outermost program, once it runs */
    struct progress *progress;
    struct console console;
};

/* The bound on a step's memory.  MAINSIZE is that of its cards, or 0. */
size_t options_memory(const struct options *options, size_t mainsize);

#endif

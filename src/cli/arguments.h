/* arguments.h - a command line: options from a table, DD bindings, and other words. */
#ifndef SORTSTEP_CLI_ARGUMENTS_H
#define SORTSTEP_CLI_ARGUMENTS_H

#include "base/text.h"
#include "cli/machine.h"
#include "cli/monitor.h"
#include "plan/setup.h"

struct given_option {
    const struct option_row *row;
    const char *value; /* or NULL */
    bool of_steps;     /* it is one of step_options, and not the command's own */
};

/* OPTION as one word, to be given to sortstep again. */
const char *given_option_word(struct arena *arena, struct given_option option);

struct arguments {
    struct arena *arena;
    struct options options;
    struct dds dds;
    struct texts words;    /* the arguments that are neither options nor DDs */
    struct texts trailing; /* those after -- */
    LIST(struct given_option) given;
    const void *request; /* for the execution */
    const char *report, *history;
    enum progress_mode progress;
    size_t max_load; /* a percentage, or 0 */
    struct machine_threads granted_threads;
    unsigned requested_threads;
    const char *threads_reason; /* for the number in the options */
    bool help, version;
    struct diag diag; /* the first thing that was wrong */
};

/* A row of a table of options, which ends with one that has no name. */
struct option_row {
    const char *name;
    char letter;
    const char *value; /* its name in --help, in brackets if it may be left out; NULL for a flag */
    /* Stores TEXT in the member at OFFSET of the table's structure, which is the command's request unless the
     * table says otherwise.  False if it is not valid. */
    bool (*take)(struct arguments *arguments, const char *text, void *member);
    size_t offset;
    const char *help;
    const char *heading;        /* of the options from this one on, or NULL */
    const char *const *choices; /* in place of TAKE, for an enum: a word for each of its values, or "" */
};

/* The tables of a command, which end with NULL. */
#define TABLES(...) ((const struct option_row *const[]){ __VA_ARGS__, NULL })

/* The options of every command that runs steps.  Their structure is the struct arguments. */
extern const struct option_row step_options[];
/* --help and --version alone, for the other commands.  They have the same structure. */
extern const struct option_row help_options[];

/* For rows: a bool, a text, a struct texts, a directory that exists, and a size_t of at least 1. */
bool take_flag(struct arguments *arguments, const char *text, void *member);
bool take_text(struct arguments *arguments, const char *text, void *member);
bool take_texts(struct arguments *arguments, const char *text, void *member);
bool take_directory(struct arguments *arguments, const char *text, void *member);
bool take_count(struct arguments *arguments, const char *text, void *member);
/* The choices of an enum cobol_compiler. */
#define COMPILERS WORDS("zos", "gnucobol", "gnucobol-ibm", "mf")

/* Reads SORTSTEP_OPTIONS, then ARGV after its first word, then the DDs of the environment.  It goes on after
 * an error, so that a report can still be written.  */
bool arguments_read(struct arguments *arguments, const struct option_row *const *tables, void *request,
                    char *const *argv);

/* Where to describe an error.  Only the first is kept, in the diag of ARGUMENTS. */
struct diag *arguments_complaint(struct arguments *arguments);

/* Adds the words of TEXT, as a shell would split it but with no command run.  False if it would refuse. */
bool arguments_split(struct arena *arena, const char *text, struct texts *words);

/* Refuses the words from the FIRST on, which the command has no use for. */
bool arguments_refuse_words(struct arguments *arguments, size_t first);

void arguments_print_help(const struct option_row *const *tables);

#endif

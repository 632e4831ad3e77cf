/* main.c - picks the command.
 *
 * Each command has a file, which reads its arguments by tables of options (arguments.h) and hands a program
 * to command_execute (command.h).  That adds what only a whole process has: signals, the progress bar and the
 * report.  Facts about the machine and the terminal are found in this folder, and reach the others as
 * options. */
#include "config.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/signals.h"
#include "base/typo.h"
#include "cli/command.h"
#include "cli/explanation.h"
#include "cli/takefile.h"
#include "host/host.h"
#include "os/file.h"

#ifdef HAVE_JEMALLOC
/* One arena that gives memory back at once, so that a small --memory holds. */
const char *const malloc_conf = "narenas:1,dirty_decay_ms:0,muzzy_decay_ms:0";
#endif

static const char usage[] = "Usage: sortstep [COMMAND] [OPTION]... [DD]...\n"
                            "Runs the DFSORT and ICETOOL steps of z/OS jobs from their control cards.\n"
                            "\n"
                            "  sortstep SORTIN=in.dat,RECFM=FB,LRECL=80 SORTOUT=out.dat < step.cards\n"
                            "  sortstep -e 'SORT FIELDS=(1,5,CH,A)' < in.txt > out.txt\n"
                            "\n"
                            "Commands:\n";

static command_main help_command;

static const struct command {
    const char *name;
    command_main *run;
    const char *summary;
} commands[] = {
    { "sort", sort_command, "run a DFSORT step; this is the default" },
    { "icetool", icetool_command, "run an ICETOOL step" },
    { "check", check_command, "say whether a step or a library of jobs will run, without its data" },
    { "jcl", jcl_command, "run a job from its JCL" },
    { "idcams", idcams_command, "run an IDCAMS step" },
    { "mfsort", takefile_command, "run a step that was written for Micro Focus's mfsort" },
    { "gcsort", takefile_command, "run a step that was written for GCSORT" },
    { "show", show_command, "print records for a person, by their copybook or under a ruler" },
    { "convert", convert_command, "copy records to another code page, CSV or JSON Lines" },
    { "compare", compare_command, "say whether two files hold the same records, and where they differ" },
    { "copybook", copybook_command, "turn a COBOL layout into symbols" },
    { "batch", batch_command, "cut a step into parts, and run them here or on Slurm" },
    { "trend", trend_command, "show which steps are getting slower" },
    { "help", help_command, "list the options of a command, as in \"sortstep help sort\"" },
};

struct invocation {
    struct arena *arena;
    char *const *argv;
    int status;
};

static const struct command *command_named(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

/* Refuses WORD in DIAG.  Returns whether it is nearly a command, and not an argument of the default one. */
static bool is_misspelt(const char *word, struct diag *diag)
{
    struct typo typo = { word, strlen(word) };
    for (size_t i = 0; i < COUNT_OF(commands) && !strpbrk(word, "=@-"); i++)
        typo_offer(&typo, commands[i].name);
    diag_fail(diag, SST001A, "%s is not a command", word);
    diag_advise(diag, "sortstep --help lists the commands.");
    typo_advise(&typo, diag);
    return typo.nearest[0] && (typo.distance == 0 || !isupper((unsigned char)*word)); /* SORTIN is no typo */
}

/* COMMAND is NULL for the program as a whole. */
static void print_help(struct arena *arena, const struct command *command)
{
    if (command && command->run != help_command) {
        char name[] = "sortstep", option[] = "--help";
        command->run(arena, (char *[]){ name, option, NULL });
        return;
    }
    fputs(usage, stdout);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-10s%s\n", commands[i].name, commands[i].summary);
    puts("\n\"sortstep help ICE068A\" gives the cause and the cure of that message.\n"
         "The manual starts at sortstep(1), and sortstep-cards(5) has the statements.");
}

static int help_command(struct arena *arena, char *const *argv)
{
    const struct command *command = command_named(argv[1]);
    struct diag diag;
    if (argv[1] && explanation_is_wanted(argv[1]))
        return explanation_print(argv[1], &diag) ? 0 : command_fail(arena, &diag);
    if (argv[1] && strcmp(argv[1], "messages") == 0) {
        explanation_list();
        return 0;
    }
    if (!command && argv[1] && argv[1][0] != '-') {
        is_misspelt(argv[1], &diag);
        return command_fail(arena, &diag);
    }
    print_help(arena, command);
    return 0;
}

/* Whether the user wants help.  Someone at a terminal who types just a command's name, with no DD in the
 * environment, is not about to type cards. */
static bool is_curious(struct arena *arena, char *const *argv)
{
    if (argv[1] || !isatty(STDIN_FILENO))
        return false;
    struct arguments *arguments = command_arguments(arena);
    arguments_read(arguments, TABLES(step_options), NULL, argv);
    return arguments->dds.all.count == 0;
}

static int run(struct arena *arena, char *const *argv)
{
    const struct command *command = command_named(argv[1]);
    struct diag diag;
    const char *link = basename(argv[0]);
    if (strcmp(link, "icetool") == 0 || takefile_is_command(link))
        command = command_named(link);
    else if (command)
        argv++;
    else if (argv[1] && is_misspelt(argv[1], &diag))
        return command_fail(arena, &diag);
    else if (argv[1] && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        command = command_named("help");

    if (command != command_named("help") && is_curious(arena, argv)) {
        print_help(arena, command);
        return 16;
    }
    return (command ? command->run : sort_command)(arena, argv);
}

/* Stdio remembers that a write failed, but not why.  A pipe fails when its reader wants no more, which calls
 * for no message. */
static int refuse_lost_output(struct arena *arena)
{
    if (ftell(stdout) < 0 && errno == ESPIPE)
        return 16;
    struct diag diag;
    diag_fail(&diag, ICE061A, "I/O ERROR - standard output could not be written in full");
    return command_fail(arena, &diag);
}

static void dispatch(void *context)
{
    struct invocation *invocation = context;
    const int status = run(invocation->arena, invocation->argv);
    invocation->status =
        fflush(stdout) != 0 || ferror(stdout) ? refuse_lost_output(invocation->arena) : status;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], HOST_COMMAND) == 0)
        return host_main(argv + 2);
    signals_prepare();
    file_raise_limit();
    struct invocation invocation = { arena_create(), argv, 16 };
    if (!invocation.arena || !arena_try(invocation.arena, dispatch, &invocation))
        fputs("ICE039A 0 INSUFFICIENT MAIN STORAGE - the system refused memory\n", stderr);
    arena_destroy(invocation.arena);
    signals_reraise();
    return invocation.status < UINT8_MAX ? invocation.status : UINT8_MAX; /* or 256 would read as 0 */
}

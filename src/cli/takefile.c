/* takefile.c - sortstep mfsort and sortstep gcsort, which run the plain command that their arguments stand
 * for. */
#include "config.h"

#include "cli/takefile.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"
#include "base/visible.h"
#include "cli/command.h"
#include "os/file.h"
#include "takefile/takefile.h"

static const char usage[] = "Usage: sortstep mfsort|gcsort [OPTION]... INSTRUCTION...\n"
                            "       sortstep mfsort|gcsort [OPTION]... take FILE\n"
                            "Runs a step that was written for Micro Focus's mfsort, or for GCSORT.\n"
                            "\n"
                            "  sortstep mfsort 'sort fields(1,6,nu,a) use in.dat record f,80 give out.dat'\n"
                            "\n"
                            "An option is joined to its value, as in --memory=1G.  See sortstep-mfsort(1).\n"
                            "It also takes the options of \"sortstep help sort\".\n";

bool takefile_is_command(const char *word)
{
    return strcmp(word, "mfsort") == 0 || strcmp(word, "gcsort") == 0;
}

/* GCSORT's own options, and what stands for each.  Any other is left to the plain command. */
static bool add_option(struct arena *arena, const char *option, struct texts *plain, struct diag *diag)
{
    static const char *const options[][2] = {
        { "-fsign=ASCII", "--zoned-sign=ascii" },  { "-fsign=EBCDIC", "--zoned-sign=overpunch" },
        { "-fcolseq=NATIVE", "--collate=bytes" },  { "-fcolseq=ASCII", "--collate=bytes" },
        { "-fcolseq=EBCDIC", "--collate=ebcdic" },
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        option = strcasecmp(option, options[i][0]) == 0 ? options[i][1] : option;
    if (strcmp(option, "-mt") == 0) /* as many threads as there are processors, which is the default */
        return true;
    if (text_starts(option, "-mt="))
        option = arena_format(arena, "--threads=%s", option + strlen("-mt="));
    *LIST_ADD(arena, *plain) = option;
    return !text_starts(option, "-f") || diag_fail(diag, SST002A, "the option %s is not supported", option);
}

static bool read_source(struct arena *arena, char *const *argv, struct source *source, struct diag *diag)
{
    struct texts words = { NULL };
    for (; *argv; argv++)
        *LIST_ADD(arena, words) = *argv;
    const char *line = text_join(arena, words, " "), *name = "the command line";
    struct span text = { (const uint8_t *)line, strlen(line) };
    if (words.count == 0 || strcasecmp(words.items[0], "take") == 0) {
        if (words.count != 2)
            return diag_fail(diag, SST001A, "give either instructions, or take and the name of one file");
        name = words.items[1];
        if (!file_check(file_read_whole(arena, name, MAX_SOURCE_SIZE, &text), "read", name, diag))
            return false;
    }
    return source_add(source, arena, name, text, diag);
}

/* A script may well have set DD_SORTOUT for some other program. */
static void forget_sort_variables(struct arena *arena)
{
    struct texts names = { NULL };
    for (char **variable = environ; *variable; variable++)
        if (fnmatch("DD_SORT*=*", *variable, FNM_CASEFOLD) == 0)
            *LIST_ADD(arena, names) = arena_text(arena, *variable, strcspn(*variable, "="));
    for (size_t i = 0; i < names.count; i++)
        unsetenv(names.items[i]);
}

bool takefile_translate(struct arena *arena, const char *product, char *const *argv, struct texts *plain,
                        struct diag *diag)
{
    struct takefile takefile = { strcmp(product, "mfsort") == 0 ? PRODUCT_MFSORT : PRODUCT_GCSORT };
    struct source source = { .free_form = true };
    struct texts options = { NULL };
    for (; *argv && **argv == '-'; argv++)
        if (!add_option(arena, *argv, &options, diag))
            return false;
    if (!read_source(arena, argv, &source, diag) || !takefile_read(&takefile, arena, &source, diag) ||
        !takefile_arguments(&takefile, arena, plain, diag))
        return false;
    LIST_EXTEND(arena, *plain, options);
    forget_sort_variables(arena);
    return true;
}

void takefile_print_command(struct arena *arena, struct texts plain)
{
    fputs("sortstep", stdout);
    for (size_t i = 0; i < plain.count; i++)
        printf(i == 0 || strcmp(plain.items[i - 1], "-e") == 0 ||
                       (text_starts(plain.items[i - 1], "--") && text_starts(plain.items[i], "--"))
                   ? " %s"
                   : " \\\n    %s",
               visible(arena, shell_word(arena, plain.items[i])));
    puts("\n");
}

char *const *takefile_argv(struct arena *arena, struct texts words)
{
    char **argv = NEW_ARRAY(arena, char *, words.count + 2);
    argv[0] = arena_format(arena, "sortstep");
    for (size_t i = 0; i < words.count; i++)
        argv[i + 1] = arena_format(arena, "%s", words.items[i]);
    return argv;
}

/* With this variable GCSORT only reads its statements, so the caller expects no file to change. */
static bool check_not_a_test(const char *product, struct diag *diag)
{
    const char *test = getenv("GCSORT_TESTCMD");
    if (strcmp(product, "gcsort") != 0 || !test || strcmp(test, "1") != 0)
        return true;
    diag_fail(diag, SST002A, "GCSORT_TESTCMD=1 is not supported");
    return diag_advise(diag, "Use sortstep check gcsort to test the statements.");
}

int takefile_command(struct arena *arena, char *const *argv)
{
    const char *product = basename(argv[0]);
    if (argv[1] && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(usage, stdout);
        return 0;
    }
    if (argv[1] && strcmp(argv[1], "--version") == 0)
        return sort_command(arena, argv);
    struct texts plain = { NULL };
    struct diag diag = { NO_MESSAGE };
    if (!check_not_a_test(product, &diag) || !takefile_translate(arena, product, argv + 1, &plain, &diag))
        return command_fail(arena, &diag);
    const int status = sort_command(arena, takefile_argv(arena, plain));
    for (size_t i = 0; i < plain.count && status >= 16; i++)
        if (text_starts(plain.items[i], "SYSOUT=") && strcmp(plain.items[i], "SYSOUT=-") != 0)
            fprintf(stderr, "The step failed, and its messages are in %s.\n",
                    visible(arena, plain.items[i] + strlen("SYSOUT=")));
    return status;
}

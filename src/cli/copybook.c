/* copybook.c - sortstep copybook. */
#include "config.h"

#include "cli/command.h"

#include <stdio.h>
#include <unistd.h>

#include "base/visible.h"
#include "copybook/copybook.h"
#include "os/file.h"

static const char usage[] = "Usage: sortstep copybook [OPTION]... FILE.cpy\n"
                            "Prints a COBOL copybook's fields and 88-level values as SYMNAMES statements.\n"
                            "A step can also take the copybook itself, with --layout.  See sortstep(1).\n";

struct copybook_options {
    bool variable;
    enum cobol_compiler compiler;
};

static const struct option_row copybook_options[] = {
    { "variable", 0, NULL, take_flag, offsetof(struct copybook_options, variable),
      "move the fields past the 4-byte RDW", "Options:" },
    { "compiler", 0, "NAME", NULL, offsetof(struct copybook_options, compiler),
      "the copybook's: zos, gnucobol, gnucobol-ibm or mf", .choices = COMPILERS },
    { NULL },
};

static bool print_symbols(struct arena *arena, const char *path, struct copybook_options request,
                          struct diag *diag)
{
    struct source source = { .free_form = false };
    struct copybook copybook = { .record.length = 0 };
    struct span text;
    if (!file_check(file_read_whole(arena, path, MAX_SOURCE_SIZE, &text), "read", path, diag) ||
        !source_add(&source, arena, path, text, diag) ||
        !copybook_read(&copybook, arena, &source, path, request.variable, request.compiler, diag))
        return false;
    const bool is_seen = isatty(STDOUT_FILENO); /* in a file, constants have to keep their bytes */
    for (size_t i = 0; i < copybook.symnames.cards.count; i++) {
        const char *symbol = copybook.symnames.cards.items[i]->text;
        puts(is_seen ? visible(arena, symbol) : symbol);
    }
    return true;
}

int copybook_command(struct arena *arena, char *const *argv)
{
    struct copybook_options request = { false };
    struct arguments *arguments =
        command_read(arena, argv, usage, TABLES(copybook_options, help_options), &request);
    if (!arguments)
        return 0;
    if (arguments_refuse_words(arguments, 1) && arguments->words.count == 0)
        diag_fail(&arguments->diag, SST001A, "copybook needs a FILE, or - for standard input");
    if (diag_failed(&arguments->diag) ||
        !print_symbols(arena, arguments->words.items[0], request, &arguments->diag))
        return command_fail(arena, &arguments->diag);
    return 0;
}

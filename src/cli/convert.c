/* convert.c - sortstep convert. */
#include "config.h"

#include "cli/command.h"

static const char usage[] = "Usage: sortstep convert --layout FILE.cpy SORTIN=PATH,... SORTOUT=PATH,...\n"
                            "Copies records, and converts them by their copybook as SORTOUT says: with\n"
                            "CHARSET=NAME, FILEDATA=CSV or FILEDATA=JSONL.  See sortstep-convert(1).\n";

int convert_command(struct arena *arena, char *const *argv)
{
    struct arguments *arguments = command_read(arena, argv, usage, TABLES(step_options), NULL);
    if (!arguments)
        return 0;
    struct options *options = &arguments->options;
    arguments_refuse_words(arguments, 0);
    if (!options->layout)
        diag_fail(arguments_complaint(arguments), SST001A,
                  "convert needs the input's copybook, as --layout FILE.cpy");
    if (options->cards.count > 0 || options->parm)
        diag_fail(arguments_complaint(arguments), SST001A,
                  "convert reads no cards: leave the word convert out, and the step converts its outputs all "
                  "the same");
    options->converts = true;
    *LIST_ADD(arena, options->cards) = "OPTION COPY";
    return command_execute(arguments, "convert", sort_main);
}

/* compare.c - sortstep compare. */
#include "config.h"

#include "cli/command.h"

#include <unistd.h>

#include "cli/terminal.h"
#include "compare/compare.h"

#define USUALLY_LISTED 10
#define MOST_LISTED 1000

static const char usage[] = "Usage: sortstep compare [OPTION]... OLD=PATH[,...] NEW=PATH[,...]\n"
                            "Says whether two files hold the same records, and if not, where they differ.\n"
                            "\n"
                            "  sortstep compare --layout acct.cpy --key ACCOUNT \\\n"
                            "      OLD=host.dat,LRECL=80,CHARSET=IBM-037 NEW=out.dat,LRECL=80\n"
                            "\n"
                            "A FIELD is p,m,f or a name from --layout.  With SYSIN=FILE, the key is that of\n"
                            "the cards.  The exit status is 0 for the same, 4 for equivalent, 8 for\n"
                            "different, and 16 if they could not be compared.  See sortstep-compare(1).\n";

static bool take_listed(struct arguments *arguments, const char *text, void *member)
{
    return take_count(arguments, text, member) && *(size_t *)member <= MOST_LISTED;
}

#define REQUEST(member) offsetof(struct compare_request, member)

/* clang-format off */
static const struct option_row compare_options[] = {
    { "key", 0, "FIELD", take_texts, REQUEST(keys), "match records by this field; may repeat", "Options:" },
    { "ignore", 0, "FIELD", take_texts, REQUEST(ignored), "leave this field out; may repeat" },
    { "any-order", 0, NULL, take_flag, REQUEST(any_order), "records in any order are equivalent" },
    { "list", 0, "N", take_listed, REQUEST(listed), "show up to 1000 differences, in place of 10" },
    { NULL },
};
/* clang-format on */

/* Refuses the options that compare would ignore, since whoever gives one expects it to change the result. */
static void refuse_idle_options(struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->given.count; i++) {
        const char *name = arguments->given.items[i].row->name;
        if (text_choice(name, WORDS("header", "total", "parm", "checkpoint")) >= 0)
            diag_fail(arguments_complaint(arguments), SST001A, "compare has no use for --%s", name);
    }
}

int compare_command(struct arena *arena, char *const *argv)
{
    struct compare_request request = { .listed = USUALLY_LISTED,
                                       .coloured = terminal_takes_colour(STDOUT_FILENO) };
    struct arguments *arguments =
        command_read(arena, argv, usage, TABLES(step_options, compare_options), &request);
    if (!arguments)
        return 0;
    if (arguments->words.count == 2 && !diag_failed(&arguments->diag)) {
        diag_fail(&arguments->diag, SST001A, "compare needs to be told which file is OLD and which is NEW");
        diag_advise(&arguments->diag, "As in: sortstep compare OLD=%s NEW=%s", arguments->words.items[0],
                    arguments->words.items[1]);
    }
    arguments_refuse_words(arguments, 0);
    refuse_idle_options(arguments);
    return command_execute(arguments, "compare", compare_main);
}

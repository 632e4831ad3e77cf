/* jcl.c - sortstep jcl, and sortstep idcams. */
#include "config.h"

#include "cli/jcl.h"

#include <pwd.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"
#include "dataset/dd.h"
#include "idcams/idcams.h"
#include "jcl/statement.h"
#include "os/directory.h"

static const char jcl_usage[] =
    "Usage: sortstep jcl JOB.jcl --catalog DIR [OPTION]...\n"
    "Runs a job's steps as they are written.  Data set A.B.C is the file DIR/A.B.C,\n"
    "and DIR/A.B.C.dcb holds its attributes, such as RECFM=FB,LRECL=80.\n"
    "\n"
    "  sortstep jcl daily.jcl --catalog data --proclib procs --programs bin\n"
    "  sortstep jcl daily.jcl --catalog data --dry-run > daily.sh\n"
    "\n"
    "SORT, ICETOOL, ICEGENER, IEBGENER, IDCAMS and IEFBR14 are built in.  The exit\n"
    "status is the highest return code, or 16 for a JCL error or an abend.\n"
    "See sortstep-jcl(1).\n";

static const char idcams_usage[] =
    "Usage: sortstep idcams --catalog DIR [OPTION]... [DD]...\n"
    "Runs an IDCAMS step.  The commands come from SYSIN, by default standard input.\n"
    "\n"
    "  sortstep idcams --catalog data -e 'DEFINE GDG(NAME(PAY.DAILY) LIMIT(7))'\n"
    "\n"
    "The commands are REPRO, DELETE, DEFINE CLUSTER, DEFINE GDG, IF and SET.\n"
    "See sortstep-idcams(1).\n";

static bool take_symbol(struct arguments *arguments, const char *text, void *member)
{
    const size_t length = strspn(text, JCL_NAME_CHARACTERS);
    return length > 0 && text[length] == '=' && strlen(text + length + 1) <= MAX_SYMBOL_VALUE &&
           !strpbrk(text, "\r\n") && take_texts(arguments, text, member);
}

static bool take_directories(struct arguments *arguments, const char *text, void *member)
{
    return path_status(text).is_directory && take_texts(arguments, text, member);
}

static bool take_framing(struct arguments *arguments, const char *text, void *member)
{
    struct dd dd = { "" };
    const bool valid =
        jcl_is_name(text) &&
        dd_read_parameters(arguments->arena, &dd, arena_format(arguments->arena, "FILEDATA=%s", text),
                           &(struct diag){ NO_MESSAGE });
    *(enum filedata *)member = dd.filedata;
    return valid && dd.filedata != FILEDATA_TEXT && !filedata_is_vsam(dd.filedata) &&
           !filedata_is_export(dd.filedata);
}

static bool take_stub(struct arguments *arguments, const char *text, void *member)
{
    return jcl_is_name(text) && take_texts(arguments, text, member);
}

static bool take_ksds(UNUSED struct arguments *arguments, const char *text, void *member)
{
    const int choice = text_choice(text, WORDS("flat", "indexed"));
    *(bool *)member = choice == 1;
    return choice >= 0;
}

static bool take_turn(struct arguments *arguments, const char *text, void *member)
{
    const char *rest = text + strspn(text, "0123456789");
    const bool is_step = rest > text && *rest == ':' && rest[1] && !strchr(rest, '/');
    return (is_step || strcmp(text, "end") == 0 || strcmp(text, "stop") == 0) &&
           take_text(arguments, text, member);
}

#define REQUEST(member) offsetof(struct job_request, member)
#define CATALOG_ROW                                                                                          \
    {                                                                                                        \
        "catalog", 0, "DIR", take_directory, REQUEST(site.catalog), "an existing directory of data sets",    \
            "Jobs:"                                                                                          \
    }

/* clang-format off */
const struct option_row site_options[] = {
    CATALOG_ROW,
    { "proclib", 0, "DIR", take_directories, REQUEST(site.proclibs), "an existing directory of procedures; may repeat" },
    { "set", 0, "SYMBOL=VALUE", take_symbol, REQUEST(site.symbols), "a JCL symbol, which SET cannot change; may repeat" },
    { "stub", 0, "NAME", take_stub, REQUEST(site.stubs), "a program or procedure to do nothing; may repeat" },
    { NULL },
};

static const struct option_row run_options[] = {
    { "job", 0, "NAME", take_text, REQUEST(job), "run only this job of the file" },
    { "step", 0, "NAME", take_texts, REQUEST(steps), "run only this step; may repeat" },
    { "from", 0, "NAME", take_text, REQUEST(from), "start at this step" },
    { "spool", 0, "DIR", take_text, REQUEST(spool), "for SYSOUT= data, in place of standard output" },
    { "program-filedata", 0, "FORM", take_framing, REQUEST(program_filedata), "V files are GNUCOBOL0 to 3, MF, RECORD or BINARY" },
    { "program-ksds", 0, "FORM", take_ksds, REQUEST(indexed_ksds), "an executable gets a KSDS flat (default) or indexed" },
    { "dry-run", 0, NULL, take_flag, REQUEST(dry_run), "print a shell script that does the same" },
    { "state", 0, "DIR", take_directory, REQUEST(state), "for such a script: the job's state between steps" },
    { "turn", 0, "WHICH", take_turn, REQUEST(turn), "for such a script: NUMBER:NAME of a step, end or stop" },
    { NULL },
};
/* clang-format on */

static const struct option_row idcams_options[] = { CATALOG_ROW, { NULL } };

static bool refuse(struct arguments *arguments, const char *text, const char *advice)
{
    struct diag *diag = arguments_complaint(arguments);
    diag_fail(diag, SST001A, "%s", text);
    return diag_advise(diag, "%s", advice);
}

static const char *login_name(struct arena *arena)
{
    const char *name = getenv("LOGNAME");
    const struct passwd *user = name && *name ? NULL : getpwuid(geteuid());
    return user ? arena_format(arena, "%s", user->pw_name) : name ? name : "";
}

bool jcl_settle_request(struct arguments *arguments, struct job_request *request)
{
    request->site.user = login_name(arguments->arena);
    request->programs = arguments->options.programs;
    request->site.now = arguments->options.now;
    for (size_t i = 0; i < arguments->dds.all.count; i++)
        if (!arguments->dds.all.items[i]->from_environment)
            return refuse(
                arguments, "a job takes its DDs from its JCL",
                "Give a symbol as --set SYMBOL=VALUE. To check one step, bind its cards as SYSIN=FILE.");
    arguments->dds.all.count = 0;
    if (arguments->options.cards.count > 0 || (arguments->options.parm && !request->turn))
        return refuse(arguments, "a job takes its cards and PARM from its JCL", "Leave out -e and --parm.");
    return !diag_failed(&arguments->diag);
}

/* A program may change its directory, and a script may be run from any. */
static void make_absolute(struct arena *arena, struct job_request *request)
{
    const char **paths[] = { &request->site.catalog, &request->programs, &request->spool, &request->self,
                             &request->state };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        *paths[i] = *paths[i] ? path_absolute(arena, *paths[i]) : NULL;
}

/* Notes the options that a script passes to its steps.  It leaves out --report and --history, which are for
 * the dry run, and those that resolve JCL, since the script's is resolved already. */
static void note_script_options(const struct arguments *arguments, struct job_request *request)
{
    struct arena *arena = arguments->arena;
    for (size_t i = 0; i < arguments->given.count; i++) {
        struct given_option option = arguments->given.items[i];
        if (jcl_among(option.row->name, "report history proclib set job step from dry-run"))
            continue;
        if (option.value && *option.value && jcl_among(option.row->value, "DIR FILE"))
            option.value = path_absolute(arena, option.value);
        *LIST_ADD(arena, request->options) = given_option_word(arena, option);
    }
}

static void need_catalog(struct arguments *arguments, const struct job_request *request)
{
    if (!request->site.catalog)
        refuse(arguments, "--catalog is missing", "Name the directory that holds the data sets.");
}

int jcl_command(struct arena *arena, char *const *argv)
{
    struct job_request request = { .program_filedata = FILEDATA_GNUCOBOL0,
                                   .self = (const char *)getauxval(AT_EXECFN) };
    struct arguments *arguments =
        command_read(arena, argv, jcl_usage, TABLES(step_options, site_options, run_options), &request);
    if (!arguments)
        return 0;
    if (arguments->words.count != 1 || arguments->trailing.count > 0)
        refuse(arguments, "sortstep jcl takes one file of JCL", "sortstep jcl JOB.jcl --catalog DIR");
    else
        request.path = arguments->words.items[0];
    need_catalog(arguments, &request);
    if (!request.state != !request.turn)
        refuse(arguments, "--state and --turn go together",
               "They are for the scripts that --dry-run prints.");
    jcl_settle_request(arguments, &request);
    make_absolute(arena, &request);
    note_script_options(arguments, &request);
    return command_execute(arguments, "jcl",
                           request.dry_run ? job_script_main
                           : request.turn  ? job_turn_main
                                           : job_run_main);
}

int idcams_command(struct arena *arena, char *const *argv)
{
    struct job_request request = { NULL };
    struct arguments *arguments =
        command_read(arena, argv, idcams_usage, TABLES(step_options, idcams_options), &request);
    if (!arguments)
        return 0;
    arguments_refuse_words(arguments, 0);
    need_catalog(arguments, &request);
    arguments->request = request.site.catalog;
    return command_execute(arguments, "idcams", idcams_main);
}

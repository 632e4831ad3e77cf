/* options.c - the options that steps take, and the kinds of value that options have. */
#include "config.h"

#include "cli/arguments.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/machine.h"
#include "os/path.h"

#define MAX_THREADS 1024
#define MAX_LOAD 100000
#define MAX_HEADING 1000

bool take_flag(UNUSED struct arguments *arguments, UNUSED const char *text, void *member)
{
    return *(bool *)member = true;
}

bool take_text(UNUSED struct arguments *arguments, const char *text, void *member)
{
    *(const char **)member = text;
    return true;
}

bool take_texts(struct arguments *arguments, const char *text, void *member)
{
    *LIST_ADD(arguments->arena, *(struct texts *)member) = text;
    return true;
}

bool take_directory(struct arguments *arguments, const char *text, void *member)
{
    return path_status(text).is_directory && take_text(arguments, text, member);
}

bool take_count(UNUSED struct arguments *arguments, const char *text, void *member)
{
    return text_is_number(text, SIZE_MAX, member) && *(size_t *)member > 0;
}

static bool take_header(UNUSED struct arguments *arguments, const char *text, void *member)
{
    return text_is_number(text, MAX_HEADING, member);
}

static bool take_collation(struct arguments *arguments, const char *text, void *member)
{
    const int choice = text_choice(text, WORDS("bytes", "ebcdic"));
    *(bool *)member = choice == 1;
    arguments->options.collate_stated = true;
    return choice >= 0;
}

static bool take_progress(UNUSED struct arguments *arguments, const char *text, void *member)
{
    const int choice = text ? text_choice(text, WORDS("auto", "always", "never")) : PROGRESS_ALWAYS;
    *(enum progress_mode *)member = choice < 0 ? PROGRESS_AUTO : (enum progress_mode)choice;
    return choice >= 0;
}

/* A day that does not exist would be moved on by timegm. */
static bool take_now(UNUSED struct arguments *arguments, const char *text, void *member)
{
    struct tm stated = { 0 };
    const char *end = strptime(text, "%Y-%m-%d", &stated);
    if (end && (*end == 'T' || *end == ' '))
        end = strptime(end + 1, "%H:%M:%S", &stated);
    struct moment *now = member;
    *now = (struct moment){ stated, .microseconds = 0 };
    timegm(&now->local);
    stated.tm_isdst = -1;
    const bool valid =
        end && !*end && now->local.tm_mday == stated.tm_mday && now->local.tm_sec == stated.tm_sec;
    const time_t seconds = mktime(&stated);
    gmtime_r(&seconds, &now->utc);
    return valid;
}

static bool take_memory(UNUSED struct arguments *arguments, const char *text, void *member)
{
    size_t number, *size = member;
    const char *unit = text_number(text, SIZE_MAX, &number);
    if (!unit || number == 0)
        return false;
    if (strcmp(unit, "%") == 0) {
        *size = machine_memory().total / 100 * number;
        return number <= 100;
    }
    const int choice = text_choice(unit, WORDS("", "B", "K", "KB", "M", "MB", "G", "GB", "T", "TB"));
    return choice >= 0 && !__builtin_mul_overflow(number, (size_t)1 << choice / 2 * 10, size);
}

static bool take_threads(struct arguments *arguments, const char *text, void *member)
{
    size_t number;
    const char *unit = text_number(text, MAX_THREADS, &number);
    if (!unit || number == 0 || text_choice(unit, WORDS("", "%")) < 0)
        return false;
    *(unsigned *)member =
        (unsigned)(*unit ? size_max(arguments->granted_threads.count * number / 100, 1) : number);
    arguments->threads_reason = "--threads";
    return true;
}

static bool take_load(UNUSED struct arguments *arguments, const char *text, void *member)
{
    const char *unit = text_number(text, MAX_LOAD, member);
    return unit && text_choice(unit, WORDS("", "%")) >= 0 && *(size_t *)member > 0;
}

/* NAME[:shared|:exclusive] */
static bool take_enqueue(struct arguments *arguments, const char *text, void *member)
{
    const size_t length = strcspn(text, ":");
    const int mode = text_choice(text + length, WORDS("", ":exclusive", ":shared"));
    *LIST_ADD(arguments->arena, ((struct locking *)member)->wanted) =
        (struct lock){ LOCK_NAME, arena_text(arguments->arena, text, length), mode == 2 };
    return length > 0 && mode >= 0;
}

/* NAME:UNITS/TOTAL */
static bool take_resource(struct arguments *arguments, const char *text, void *member)
{
    const size_t length = strcspn(text, ":");
    struct lock pool = { LOCK_POOL, arena_text(arguments->arena, text, length) };
    const char *slash =
        length > 0 && text[length] ? text_number(text + length + 1, SIZE_MAX, &pool.units) : NULL;
    const bool valid = slash && *slash == '/' && text_is_number(slash + 1, MAX_POOL_UNITS, &pool.total);
    *LIST_ADD(arguments->arena, ((struct locking *)member)->wanted) = pool;
    return valid && pool.units > 0 && pool.units <= pool.total;
}

static bool take_lock_wait(UNUSED struct arguments *arguments, const char *text, void *member)
{
    struct locking *locking = member;
    char *end;
    locking->bounded = true;
    locking->seconds = strtod(text, &end);
    return isdigit((unsigned char)*text) && !*end;
}

#define OPTION(member) offsetof(struct arguments, options.member)
#define OWN(member) offsetof(struct arguments, member)

/* clang-format off */
#define HELP_ROWS \
    { "help", 'h', NULL, take_flag, OWN(help), "print this text" }, \
    { "version", 0, NULL, take_flag, OWN(version), "print the version" }

const struct option_row step_options[] = {
    { "execute", 'e', "CARD", take_texts, OPTION(cards), "a statement, in place of SYSIN; may repeat", "Cards:" },
    { "cards-dir", 0, "DIR", take_text, OPTION(cards_dir), "where xxxxCNTL and SYMNAMES are, if not bound" },
    { "parm", 0, "TEXT", take_text, OPTION(parm), "the PARM of the EXEC statement" },
    { "strict", 0, NULL, take_flag, OPTION(strict), "refuse every deck that z/OS would refuse" },
    { "now", 0, "TIME", take_now, OPTION(now), "the step's clock, as in 2026-03-15T10:20:30" },

    { "charset", 0, "NAME", take_text, OPTION(charset), "the code page, such as IBM-037 or UTF-8", "Data:" },
    { "collate", 0, "bytes|ebcdic", take_collation, OPTION(collate_ebcdic), "ebcdic orders ASCII data as z/OS would" },
    { "hex-constants", 0, "ebcdic|bytes", NULL, OPTION(hex_constants), "whether X'40' is a blank in ASCII data", .choices = WORDS("", "bytes", "ebcdic") },
    { "layout", 0, "FILE", take_text, OPTION(layout), "the input's COBOL copybook, for symbols and conversion" },
    { "compiler", 0, "NAME", NULL, OPTION(compiler), "the copybook's: zos, gnucobol, gnucobol-ibm or mf", .choices = COMPILERS },
    { "zoned-sign", 0, "overpunch|ascii", NULL, OPTION(zoned_sign), "signs to write in ASCII: {A-I}J-R or p-y", .choices = WORDS("", "overpunch", "ascii") },
    { "write-dcb", 0, NULL, take_flag, OPTION(write_dcb), "put each output's attributes in PATH.dcb" },
    { "header", 0, "N", take_header, OPTION(header), "up to 1000 first records go unchanged to each output" },
    { "programs", 0, "DIR", take_directory, OPTION(programs), "an existing directory of exits and programs" },
    { "program-charset", 0, "NAME", take_text, OPTION(program_charset), "the code page that exits were written for" },
    { "when", 0, "NAME=COND", take_texts, OPTION(whens), "the records that have that view; may repeat" },
    { "bad-fields", 0, "keep|null", NULL, OPTION(bad_fields), "let fields through that are not valid", .choices = WORDS("", "keep", "null") },
    { "raw", 0, NULL, take_flag, OPTION(raw), "put no apostrophe before a formula in CSV" },

    { "memory", 'm', "SIZE", take_memory, OPTION(memory), "the bound on the process, such as 512M or 25%", "Resources:" },
    { "threads", 'j', "N", take_threads, OPTION(threads), "1 to 1024, or a share of the processors such as 50%" },
    { "max-load", 0, "PERCENT", take_load, OWN(max_load), "take fewer threads rather than load the machine more" },
    { "work-dir", 'T', "DIR", take_texts, OPTION(work_dirs), "for work files, like SORTWKnn; may repeat" },
    { "compress", 0, "auto|zstd|none", NULL, OPTION(compression), "for work files", .choices = WORDS("auto", "zstd", "none") },
    { "checkpoint", 0, "DIR", take_text, OPTION(checkpoint), "keep finished runs there, for a rerun to resume from" },
    { "no-sync", 0, NULL, take_flag, OPTION(no_sync), "do not wait for outputs to reach the disk" },

    { "enqueue", 0, "NAME[:shared]", take_enqueue, OPTION(locking), "hold a lock on a name; may repeat", "Locks, besides those of DISP=:" },
    { "resource", 0, "NAME:UNITS/TOTAL", take_resource, OPTION(locking), "from a pool of up to 1000000; may repeat" },
    { "lock-wait", 0, "SECONDS", take_lock_wait, OPTION(locking), "end with 16 rather than wait longer" },
    { "lock-file", 0, "FILE", take_text, OPTION(locking.file), "keep all locks there, as machines that share NFS must" },

    { "total", 0, "NAME=p,m,f", take_texts, OPTION(totals), "a control total of that input field; may repeat", "Totals and messages:" },
    { "report", 0, "FILE", take_text, OWN(report), "write counts, totals and messages as JSON" },
    { "history", 0, "FILE", take_text, OWN(history), "append the report as one line, for sortstep trend" },
    { "name", 0, "STEP", take_text, OPTION(name), "the step's name in the report" },
    { "progress", 0, "[=auto|always|never]", take_progress, OWN(progress), "a progress bar" },
    { "quiet", 'q', NULL, take_flag, OPTION(quiet), "print only warnings and errors" },
    HELP_ROWS,
    { NULL },
};

const struct option_row help_options[] = { HELP_ROWS, { NULL } };
/* clang-format on */

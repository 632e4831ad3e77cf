/* fuzz.c - libFuzzer's way into the commands.  FUZZ_TARGET names a row of the table below.
 *
 * An input is a whole step: a byte whose bits choose common options, and then parts of these forms:
 *     \f\fNAME[,PARAMETERS]\nCONTENTS    a file, which is bound if its name could be a ddname
 *     \f\fNAME.undo\nCONTENTS            the note of a killed append to NAME, from its length on
 *     \f\f--OPTION\n[VALUE]              an option that names no path
 * No input can choose a path: a name has only letters, digits and inner dots, and the step runs in a
 * directory that is made for it under the current one.  Jobs are checked and printed but never run, and there
 * is no
 * --programs, so no other program starts and no exit is loaded. */
#include "config.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/signals.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/monitor.h"
#include "cli/takefile.h"
#include "idcams/gener.h"
#include "os/append.h"
#include "os/directory.h"
#include "os/file.h"
#include "takefile/takefile.h"

#define MARK "\f\f"
#define MAX_NAME 40
#define MAX_FILE_SIZE (256 * KIB) /* ends a step such as REPEAT=999999999 */
#define STEP "--threads=1 --memory=64M --no-sync --work-dir=. --lock-file=lock --now=2026-03-15"

/* The options that an input may give, in the form of fnmatch. */
#define STEP_OPTIONS                                                                                         \
    "execute|parm|charset|collate|hex-constants|compiler|zoned-sign|when|bad-fields|raw|total"

/* The start of TEXT, as far as it can only name a file of the current directory. */
static const char *plain_name(struct arena *arena, const char *text)
{
    size_t length = 0;
    while (length < MAX_NAME && (isalnum((unsigned char)text[length]) || (text[length] == '.' && length > 0)))
        length++;
    return arena_text(arena, text, length);
}

/* Instructions name their own files, so those names are made plain before the step runs. */
static int run_instructions(struct arena *arena, char *const *argv)
{
    struct takefile takefile = { strcmp(argv[1], "mfsort") == 0 ? PRODUCT_MFSORT : PRODUCT_GCSORT };
    struct source source = { .free_form = true };
    struct diag diag = { NO_MESSAGE };
    struct texts words = { NULL };
    struct span text;
    if (file_read_whole(arena, "SYSIN", MAX_SOURCE_SIZE, &text) != 0 ||
        !source_add(&source, arena, "SYSIN", text, &diag) || !takefile_read(&takefile, arena, &source, &diag))
        return 16;
    for (size_t i = 0; i < takefile.files.count; i++) {
        struct take_file *file = takefile.files.items[i];
        file->name = file->name ? arena_format(arena, "./%s", plain_name(arena, file->name)) : NULL;
    }
    if (!takefile_arguments(&takefile, arena, &words, &diag))
        return command_fail(arena, &diag);
    for (argv += 2; *argv; argv++)
        *LIST_ADD(arena, words) = *argv;
    return sort_command(arena, takefile_argv(arena, words));
}

/* Only a job runs IEBGENER, so it has no command. */
static int run_gener(struct arena *arena, char *const *argv)
{
    return command_run_program(arena, argv, "iebgener", "", gener_main);
}

static const struct call {
    const char *target;
    command_main *command;
    const char *arguments;
    const char *options; /* those that it takes of the input; NULL if it takes no DDs either */
} calls[] = {
    { "cards", check_command, STEP, STEP_OPTIONS },
    { "cards", sort_command, STEP, STEP_OPTIONS },
    { "extensions", check_command, STEP, STEP_OPTIONS },
    { "extensions", sort_command, STEP, STEP_OPTIONS },
    { "toolin", check_command, STEP " --icetool", STEP_OPTIONS },
    { "toolin", icetool_command, STEP, STEP_OPTIONS },
    { "symbols", sort_command, STEP, STEP_OPTIONS },
    { "copybook", copybook_command, "layout.cpy" },
    { "copybook", sort_command, STEP, STEP_OPTIONS },
    { "layouts", convert_command, STEP, STEP_OPTIONS },
    { "layouts", show_command, STEP, STEP_OPTIONS "|first|count|hex" },
    { "compare", compare_command, STEP, STEP_OPTIONS "|key|ignore|any-order|list" },
    { "dd", sort_command, STEP " --write-dcb --report=report.json", STEP_OPTIONS },
    { "framings", sort_command, STEP, STEP_OPTIONS },
    { "stored", sort_command, STEP " --write-dcb", STEP_OPTIONS },
    { "stored", show_command, STEP " SORTOUT" }, /* the way to an indexed file that libdb finds sound */
    { "jcl", check_command, STEP " --catalog=. --proclib=. --json job.jcl" },
    { "jcl", jcl_command, STEP " --catalog=. --proclib=. --dry-run job.jcl" },
    { "utilities", run_gener, STEP, STEP_OPTIONS },
    { "utilities", idcams_command, STEP " --catalog=.", STEP_OPTIONS },
    { "takefile", run_instructions, "mfsort " STEP },
    { "takefile", run_instructions, "gcsort " STEP },
};

static const char *const options[] = { "--charset=ebcdic", "--strict", "--collate=ebcdic",
                                       "--zoned-sign=ascii", "--header=1" };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In place of the real one, whose thread would cost more than the step. */
struct progress *monitor_start(struct arena *arena, UNUSED enum progress_mode mode)
{
    return arena_copy(arena, &(struct progress){ .lock = PTHREAD_MUTEX_INITIALIZER },
                      sizeof(struct progress));
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        abort();
    }
}

/* A note holds the inode and the birth of its file, which no input can know. */
static void write_note(struct arena *arena, const char *name, struct span contents)
{
    struct stat status;
    if (stat(name, &status) != 0)
        return;
    struct append append = { .target = open(name, O_RDONLY),
                             .staged = creat("note", 0600),
                             .note = append_note_path(arena, ".", status.st_ino) };
    require(append_begin(&append, "note") == 0, name);
    file_write_at(append.staged, contents.data, contents.length, NOTE_HEADING_SIZE - sizeof(uint64_t));
    close(append.target);
    close(append.staged);
}

/* Writes the file of a part, and adds its binding or its option to WORDS. */
static void unpack_part(struct arena *arena, const char *heading, struct span contents, struct texts *words)
{
    const char *name = plain_name(arena, heading), *stem = arena_text(arena, name, strcspn(name, "."));
    if (text_starts(heading, "--"))
        *LIST_ADD(arena, *words) = arena_format(arena, contents.length ? "%s=%.*s" : "%s", heading,
                                                (int)contents.length, contents.data);
    if (!*name)
        return;
    if (strcmp(name + strlen(stem), ".undo") == 0) {
        write_note(arena, stem, contents);
        return;
    }
    FILE *file = fopen(name, "w");
    require(file, name);
    fwrite(contents.data, 1, contents.length, file);
    fclose(file);
    /* VERSION= ends the path, whatever follows. */
    if (fnmatch("[A-Z]*([!.])?(.zst)", name, FNM_EXTMATCH) == 0)
        *LIST_ADD(arena, *words) =
            arena_format(arena, "%s=%s,VERSION=1%s", stem, name, heading + strlen(name));
    if (strcmp(name, "layout.cpy") == 0)
        *LIST_ADD(arena, *words) = "--layout=layout.cpy";
}

static struct texts unpack(struct arena *arena, const uint8_t *at, const uint8_t *end)
{
    struct texts words = { NULL };
    for (const uint8_t *next; at < end; at = next ? next + strlen(MARK) : end) {
        next = memmem(at, (size_t)(end - at), MARK, strlen(MARK));
        const uint8_t *stop = next ? next : end, *newline = memchr(at, '\n', (size_t)(stop - at));
        if (newline)
            unpack_part(arena, arena_text(arena, (const char *)at, (size_t)(newline - at)),
                        (struct span){ newline + 1, (size_t)(stop - newline - 1) }, &words);
    }
    return words;
}

static bool takes(struct arena *arena, const struct call *call, const char *word)
{
    const char *name = arena_text(arena, word, strcspn(word, "="));
    return *word != '-' || strcmp(word, "--layout=layout.cpy") == 0 ||
           fnmatch(arena_format(arena, "--@(%s)", call->options), name, FNM_EXTMATCH) == 0;
}

static void run(struct arena *arena, const struct call *call, uint8_t choices, struct texts given)
{
    LIST(const char *) argv = { NULL };
    for (char *words = arena_format(arena, "sortstep %s", call->arguments); words;)
        *LIST_ADD(arena, argv) = strsep(&words, " ");
    for (size_t i = 0; call->options && i < COUNT_OF(options); i++)
        if (choices >> i & 1)
            *LIST_ADD(arena, argv) = options[i];
    for (size_t i = 0; call->options && i < given.count; i++)
        if (takes(arena, call, given.items[i]))
            *LIST_ADD(arena, argv) = given.items[i];
    *LIST_ADD(arena, argv) = NULL;
    struct arena *scope = arena_child(arena); /* its locks and files end before the next call */
    const int code = call->command(scope, (char *const *)(void *)argv.items);
    arena_destroy(scope);
    require(code >= 0 && code <= 16 && (code % 4 == 0 || call->command == idcams_command), "return code");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *target = getenv("FUZZ_TARGET");
    char scratch[] = "step-XXXXXX";
    struct rlimit usual;
    require(target, "FUZZ_TARGET");
    if (size == 0)
        return 0;
    require(mkdtemp(scratch) && chdir(scratch) == 0, scratch);
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ MAX_FILE_SIZE, usual.rlim_max });
    struct arena *arena = arena_create();
    const struct texts words = unpack(arena, data + 1, data + size);
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++)
        if (strcmp(call->target, target) == 0)
            run(arena, call, data[0], words);
    arena_destroy(arena);
    setrlimit(RLIMIT_FSIZE, &usual);
    require(chdir("..") == 0 && path_remove(scratch) == 0, scratch);
    signals_reraise();
    return 0;
}

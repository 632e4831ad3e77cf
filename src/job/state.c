/* state.c - what one step of a script hands on to the next, as lines of words:
 *
 *     step 2 ABEND          the number of a step that has run, and its return code; the script reads these
 *     group PAY.DAILY       a group, followed by the generations that it had when the job first named it
 *     generation PAY.DAILY.G0007V00
 *     passed PAY.WORK       or "passed-or-kept", if it is to be kept after an abend
 *
 * The file lasts only as long as its script runs.  Names are the catalog's, so they hold no blanks. */
#include "config.h"

#include <stdlib.h>

#include "base/text.h"
#include "dataset/transfer.h"
#include "job/runner.h"
#include "os/file.h"

#define MAX_STATE_SIZE (64 * MIB)

static const char *state_path(const struct runner *runner)
{
    return arena_format(runner->arena, "%s/state", runner->request->state);
}

static void load_line(struct runner *runner, const char *line)
{
    struct catalog *catalog = &runner->resolver.catalog;
    const char *last = strrchr(line, ' ') + 1, *path = catalog_path(catalog, last);
    if (text_starts(line, "step ")) {
        const bool abended = strcmp(last, "ABEND") == 0;
        const int code = abended ? 16 : (int)strtol(last, NULL, 10);
        runner->abended |= abended;
        runner->highest = code > runner->highest ? code : runner->highest;
        *LIST_ADD(runner->arena, runner->endings) = line;
    } else if (text_starts(line, "group ")) {
        LIST_ADD(runner->arena, catalog->groups)->base = path;
    } else if (text_starts(line, "generation ") && catalog->groups.count > 0) {
        *LIST_ADD(runner->arena, catalog->groups.items[catalog->groups.count - 1].paths) = path;
    } else if (text_starts(line, "passed")) {
        *LIST_ADD(runner->arena, runner->passed) =
            (struct passed_dataset){ path, text_starts(line, "passed-or-kept") };
    }
}

bool state_load(struct runner *runner)
{
    struct span text = { NULL };
    const int error = file_read_whole(runner->arena, state_path(runner), MAX_STATE_SIZE, &text);
    if (error)
        return diag_fail(&runner->diag, SST003A, "--state: cannot read %s: %s", state_path(runner),
                         strerror(error));
    char *rest = arena_text(runner->arena, (const char *)text.data, text.length);
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (strchr(line, ' '))
            load_line(runner, line);
    return true;
}

static void add_line(struct runner *runner, struct texts *lines, const char *word, const char *path)
{
    TEXTS_ADD(runner->arena, *lines, "%s %s", word, path + strlen(runner->resolver.catalog.directory) + 1);
}

bool state_save(struct runner *runner)
{
    const struct catalog *catalog = &runner->resolver.catalog;
    struct texts lines = { NULL };
    LIST_EXTEND(runner->arena, lines, runner->endings);
    for (const struct generations *group = catalog->groups.items; group < LIST_END(catalog->groups);
         group++) {
        add_line(runner, &lines, "group", group->base);
        for (size_t i = 0; i < group->paths.count; i++)
            add_line(runner, &lines, "generation", group->paths.items[i]);
    }
    for (const struct passed_dataset *passed = runner->passed.items; passed < LIST_END(runner->passed);
         passed++)
        add_line(runner, &lines, passed->kept_after_abend ? "passed-or-kept" : "passed", passed->path);
    return transfer_text(runner->arena, text_join(runner->arena, lines, "\n"),
                         &(struct dd){ "--state", state_path(runner) }, false, &runner->diag);
}

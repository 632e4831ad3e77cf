/* allocate.c - gives each DD of a step its file and its attributes.
 *
 * Unlike z/OS this puts no new data set in the catalog before its step has run.  A built-in program's outputs
 * appear when they are whole, and any other program writes them in the nursery.  So no other job ever sees an
 * empty or partial newest generation, not even after a crash. */
#include "config.h"

#include "base/text.h"
#include "base/utf8.h"
#include "dataset/transfer.h"
#include "idcams/copy.h"
#include "idcams/index.h"
#include "job/runner.h"
#include "os/append.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/path.h"

const char *runner_scratch(struct runner *runner)
{
    return arena_format(runner->arena, "%s/staged-%zu-%zu", runner->resolver.catalog.temporaries,
                        runner->number, ++runner->scratch_files);
}

const char *runner_write_lines(struct runner *runner, const struct source *data)
{
    struct texts lines = { NULL };
    for (const struct card *const *card = data->cards.items; card < LIST_END(data->cards); card++)
        *LIST_ADD(runner->arena, lines) =
            arena_text(runner->arena, (*card)->text, text_trimmed_length((*card)->text));
    const char *text = text_join(runner->arena, lines, "\n");
    const struct dd file = { "in-stream data", runner_scratch(runner) };
    return transfer_text(runner->arena, text, &file, false, &runner->diag) ? file.path : NULL;
}

bool runner_copy(struct runner *runner, const struct dd *from, const struct dd *to)
{
    struct copy copy = { runner->arena, runner->options };
    for (; from; from = from->next)
        copy_bind(&copy, "SORTIN", from);
    copy_bind(&copy, "SORTOUT", to)->disp = to->disp == DISP_MOD ? DISP_MOD : 0;
    return copy_run(&copy, &runner->diag);
}

static const struct allotment *find_allotment(const struct runner *runner, const char *home)
{
    for (const struct allotment *a = runner->allotments.items; a < LIST_END(runner->allotments); a++)
        if (strcmp(a->home, home) == 0)
            return a;
    return NULL;
}

/* A sort or copy commits once, and so needs the nursery only for the empty file that DISP=MOD starts from. */
static bool needs_nursery(const struct runner *runner, const struct job_dd *coded, const char *home)
{
    const enum program_kind program = runner->step->program;
    const bool is_generation = generation_group(runner->arena, home) != home;
    return !coded->dsname.temporary &&
           (program == PROGRAM_OTHER ||
            (is_generation &&
             (program == PROGRAM_ICETOOL || program == PROGRAM_IDCAMS || coded->status == DISP_MOD)));
}

/* The path in the nursery ends in the data set's name, which a program may print or depend on. */
static const char *nursery_path(struct runner *runner, const char *home)
{
    const char *catalog = runner->resolver.catalog.directory;
    const int error =
        runner->nursery ? 0
                        : directory_create_swept(runner->lifetime, catalog, NURSERY_PREFIX, &runner->nursery);
    if (!file_check(error, "create a data set in", catalog, &runner->diag))
        return NULL;
    return arena_format(runner->arena, "%s/%zu-%zu-%s", runner->nursery, runner->number,
                        runner->allotments.count, basename(home));
}

static bool allot(struct runner *runner, const struct job_dd *coded, const char *home, bool is_new)
{
    const bool is_dataset = coded->kind == JOB_DD_DATASET;
    const struct allotment *twin = find_allotment(runner, home);
    struct allotment allotment = { .coded = coded, .home = twin ? twin->home : home, .is_new = is_new };
    struct dd *dd = &allotment.dd;
    dd->name = coded->name;
    dd->disp = is_dataset ? coded->status : 0;
    dd->path = twin                                           ? twin->dd.path
               : is_new && needs_nursery(runner, coded, home) ? nursery_path(runner, home)
                                                              : home;
    if (!dd->path ||
        (is_dataset && !is_new && !append_recover(runner->arena, dd->name, home, &runner->diag)) ||
        !resolve_attributes(&runner->resolver, runner->step, coded, home, is_new, dd, &runner->diag))
        return false;
    runner->charset = runner->charset ? runner->charset : dd->charset;
    *LIST_ADD(runner->arena, runner->allotments) = allotment;
    return true;
}

static bool not_found(struct runner *runner, const struct job_dd *coded, const char *path)
{
    diag_fail(&runner->diag, SST306A, "%s: %s was not found", coded->name,
              dsname_text(runner->arena, &coded->dsname));
    return coded->dsname.temporary
               ? diag_advise(&runner->diag,
                             "An earlier step of this run has to make it, with DISP=(NEW,PASS).")
               : diag_advise(&runner->diag, "It would be %s.", path);
}

/* A library that was allocated without members is an empty file until it gets one. */
static bool open_library(struct runner *runner, const struct job_dd *coded, const char *member)
{
    const char *path = path_parent(runner->arena, member);
    const struct path_status status = path_status(path);
    if (!status.exists && coded->status < DISP_NEW)
        return not_found(runner, coded, member);
    if (!status.is_directory && status.size == 0)
        path_remove(path);
    const int error = directory_create(path);
    return !error || diag_fail(&runner->diag, SST306A, "%s: %s cannot be a library: %s", coded->name, path,
                               strerror(error));
}

/* IDCAMS finds its own way from the PATH of an alternate index or a path to the base cluster.  Any other
 * program gets the base, or to read, a work file in the order of the index. */
static bool allocate_association(struct runner *runner, const struct job_dd *coded, const char *path,
                                 const struct sphere *sphere)
{
    const enum program_kind program = runner->step->program;
    struct diag *diag = &runner->diag;
    struct dd dd = { coded->name };
    if (coded->normal == DISPOSE_DELETE || coded->abnormal == DISPOSE_DELETE) {
        diag_fail(diag, SST002A, "%s: DISP=DELETE is not supported for an alternate index or a path",
                  coded->name);
        return diag_advise(diag, "Delete it with IDCAMS.");
    }
    locks_add(runner->options->locks, (struct lock){ LOCK_FILE, sphere->base, coded->status == DISP_SHR });
    if (!locks_take(runner->options->locks, diag))
        return false;
    if (program == PROGRAM_IDCAMS || program == PROGRAM_NOTHING)
        return allot(runner, coded, path, false);
    const bool is_read =
        dd_is_known_input(&dd) || (program == PROGRAM_GENER && strcmp(dd.name, "SYSUT1") == 0);
    if (sphere->index && !is_read && program != PROGRAM_OTHER) {
        diag_fail(diag, SST002A, "%s: an alternate index is not supported on a DD that may be written",
                  coded->name);
        return diag_advise(diag, "Copy %s to a data set with REPRO first.", coded->dsname.name);
    }
    if (!index_read(runner->lifetime, runner->options, sphere, &dd, diag) ||
        !allot(runner, coded, dd.path, false))
        return false;
    LIST_END(runner->allotments)[-1].sphere = *sphere;
    return true;
}

static bool allocate_dataset(struct runner *runner, const struct job_dd *coded)
{
    const struct dsname *dsname = &coded->dsname;
    const char *path = catalog_locate(&runner->resolver.catalog, dsname, &runner->diag);
    if (!path || (dsname->member && !open_library(runner, coded, path)))
        return false;
    const bool exists = path_exists(path) || find_allotment(runner, path);
    struct sphere sphere;
    if (!catalog_find_sphere(&runner->resolver.catalog, path, &sphere, &runner->diag))
        return false;
    if (sphere.base && coded->status != DISP_NEW)
        return allocate_association(runner, coded, path, &sphere);
    struct texts generations = { NULL };
    if (!exists && !dsname->relative && !dsname->member && !dsname->temporary &&
        !catalog_active_generations(&runner->resolver.catalog, dsname->name, &generations, &runner->diag))
        return false;
    if (coded->status == DISP_NEW && (exists || sphere.base || generations.count > 0)) {
        diag_fail(&runner->diag, SST306A, "%s: %s is to be new, but exists already", coded->name,
                  catalog_name(&runner->resolver.catalog, path));
        return diag_advise(&runner->diag, "Delete it first, or code DISP=OLD to replace it.");
    }
    for (size_t i = 0; i < generations.count; i++)
        if (!allot(runner, coded, generations.items[i], false))
            return false;
    if (generations.count > 0)
        return true;
    if (!exists && coded->status < DISP_NEW && !dsname->member)
        return not_found(runner, coded, path);
    /* Whoever removed a file of that name may have left its label. */
    const int error = exists ? 0 : path_remove(arena_format(runner->arena, "%s.dcb", path));
    if (error && !file_error_is_absence(error))
        return diag_fail(&runner->diag, SST003A, "cannot delete %s.dcb: %s", path, strerror(error));
    return allot(runner, coded, path, !exists && coded->status >= DISP_NEW);
}

/* The highest character of a DD's in-stream data. */
static uint32_t highest_character(const struct source *data)
{
    uint32_t highest = 0;
    for (size_t i = 0; i < data->cards.count; i++)
        for (const char *text = data->cards.items[i]->text; *text;) {
            const uint32_t code = utf8_next(&text);
            highest = code > highest ? code : highest;
        }
    return highest;
}

/* As on z/OS, in-stream data is fixed records of 80 bytes. */
static bool stage_data(struct runner *runner, struct allotment *allotment)
{
    const struct source *data = &allotment->coded->data;
    struct dd *dd = &allotment->dd;
    dd->charset = runner->charset;
    struct dd lines = *dd;
    lines.filedata = FILEDATA_TEXT;
    lines.encoding = runner->charset ? "UTF-8" : NULL;
    if (!(lines.path = runner_write_lines(runner, data)))
        return false;
    if (dd->filedata == FILEDATA_TEXT) {
        *dd = lines;
        return true;
    }
    dd->filedata = FILEDATA_BINARY;
    if (runner_copy(runner, &lines, dd))
        return true;
    return runner->diag.failure == FAILURE_REFUSED && highest_character(data) > 0xFF &&
           diag_advise(&runner->diag,
                       "Give %s a CHARSET= that has each character of its in-stream data, such as CP1252, "
                       "or FILEDATA=TEXT.",
                       dd->name);
}

static bool stage(struct runner *runner, struct allotment *allotment)
{
    const struct job_dd *coded = allotment->coded;
    const enum program_kind program = runner->step->program;
    struct dd *dd = &allotment->dd;
    if (coded->kind == JOB_DD_SYSOUT && program != PROGRAM_OTHER) {
        dd->filedata = FILEDATA_TEXT;
        dd->encoding = runner->charset ? "UTF-8" : NULL;
        /* The spool keeps what each operator or command writes to it. */
        dd->disp = program == PROGRAM_ICETOOL || program == PROGRAM_IDCAMS ? DISP_MOD : 0;
    }
    if (coded->kind == JOB_DD_INSTREAM && !dd->cards)
        return stage_data(runner, allotment);
    /* A new data set starts as an empty file under DISP=MOD or a user's program, since it may be read before
     * it is written. */
    const bool needs_file = allotment->is_new && (dd->disp == DISP_MOD || program == PROGRAM_OTHER);
    return !needs_file ||
           transfer_text(runner->arena, "", &(struct dd){ dd->name, dd->path }, false, &runner->diag);
}

/* In-stream data is typed, so a letter is a column.  Where it has accents and nothing names a code page, the
 * step works in ISO-8859-1, and its text files are UTF-8 like the job itself. */
static void settle_charset(struct runner *runner)
{
    const bool is_built_in = runner->step->program != PROGRAM_OTHER;
    struct allotment *const all = runner->allotments.items, *const end = LIST_END(runner->allotments);
    bool accented = false;
    for (const struct allotment *a = all; !runner->charset && a < end; a++) {
        const uint32_t highest = a->dd.cards ? 0 : highest_character(&a->coded->data);
        accented |= highest > 0x7F && (highest <= 0xFF || a->dd.filedata != FILEDATA_TEXT);
    }
    if (!accented)
        return;
    runner->charset = "ISO-8859-1";
    for (struct allotment *a = all; is_built_in && a < end; a++)
        if (a->coded->kind == JOB_DD_DATASET && !a->dd.encoding &&
            !job_dd_holds_cards(runner->step, a->coded) &&
            (a->dd.filedata == FILEDATA_TEXT ||
             (!dd_has_attributes(&a->dd) && path_status(a->dd.path).size > 0))) {
            a->dd.filedata = FILEDATA_TEXT;
            a->dd.encoding = "UTF-8";
        }
}

bool allocate_step(struct runner *runner)
{
    const struct job_step *step = runner->step;
    runner->allotments.items = NULL;
    runner->allotments.count = 0;
    runner->charset = runner->options->charset;
    for (const struct job_dd *coded = step->dds.items;
         step->program != PROGRAM_STUB && coded < LIST_END(step->dds); coded++) {
        const char *path = coded->kind == JOB_DD_DUMMY ? "DUMMY" : runner_scratch(runner);
        if (!(coded->kind == JOB_DD_DATASET ? allocate_dataset(runner, coded)
                                            : allot(runner, coded, path, false))) {
            runner->diag.place = coded->place;
            return false;
        }
    }
    settle_charset(runner);
    for (size_t i = 0; i < runner->allotments.count; i++)
        if (!stage(runner, &runner->allotments.items[i])) {
            runner->diag.place = runner->allotments.items[i].coded->place;
            return false;
        }
    return true;
}

/* arguments.c - files become DDs.
 *
 * Both products move a record as COBOL does: it has no RDW, and is cut or padded with blanks to fit where it
 * goes.  That is what FIT=YES asks of a DD, so no position in a statement has to change. */
#include "config.h"

#include "takefile/takefile.h"

#include <stdlib.h>

#include "access/prefix.h"
#include "base/narrow.h"
#include "base/text.h"
#include "base/utf8.h"
#include "dataset/dd.h"
#include "dataset/label.h"
#include "os/path.h"

#define USUAL_LINE 256 /* in mfsort, where no RECORD is given */
#define MAX_MERGE_INPUTS 99

struct binder {
    struct takefile *takefile;
    struct arena *arena;
    struct diag *diag;
    struct texts cards, dds;
    LIST(struct path_identity) named; /* by FNAMES */
    struct take_file *give;           /* the first, or else the last input; NULL before either is described */
    size_t inputs, gives, longest;
};

static bool is_mfsort(const struct binder *binder)
{
    return binder->takefile->product == PRODUCT_MFSORT;
}

/* Paths. */

static const char *variable(struct arena *arena, const char *prefix, const char *name)
{
    const char *value = getenv(arena_format(arena, "%s%s", prefix, name));
    return value && *value ? value : NULL;
}

/* As each product's runtime maps a name.  The result is a path, and never one of a DD's other forms. */
static const char *path_of(const struct binder *binder, const char *name)
{
    struct arena *arena = binder->arena;
    const bool is_marked = *name == '$';
    const char *const *prefix = !is_mfsort(binder) ? WORDS("DD_", "dd_", "")
                                : is_marked        ? WORDS("dd_", "DD_", "")
                                                   : WORDS("dd_", "DD_");
    const size_t length = strcspn(name, "/");
    const char *head = arena_text(arena, name + is_marked, length - is_marked), *path = NULL;
    for (; *prefix && !path && *head && (is_marked || !name[length]); prefix++)
        path = variable(arena, *prefix, head);
    path = path ? arena_format(arena, "%s%s", path, name + length) : name;
    const char *directory = is_mfsort(binder) || *path == '/' ? NULL : variable(arena, "", "COB_FILE_PATH");
    if (!directory && text_choice(path, WORDS("DUMMY", "NULLFILE", "TEMP", "-", "*")) >= 0)
        directory = ".";
    return directory ? arena_format(arena, "%s/%s", directory, path) : path;
}

/* Attributes. */

/* mfsort finds those of a variable input in its header. */
static void read_header(struct take_file *file, const char *path)
{
    struct dd dd = { .path = path, .filedata = FILEDATA_MF };
    mf_header_apply(&dd);
    if (dd.lrecl == 0 || file->organization > ORG_SEQUENTIAL)
        return;
    file->organization = ORG_SEQUENTIAL;
    file->record = (struct record_clause){ 'V', dd.lrecl - RDW_LENGTH };
}

static bool inherit(struct binder *binder, struct take_file *file, const struct take_file *model)
{
    if (!file->organization)
        file->organization = model ? model->organization : ORG_SEQUENTIAL;
    if (!file->record.type)
        file->record = model ? model->record : binder->takefile->work;
    if (!file->record.type && file->organization == ORG_LINES)
        file->record = (struct record_clause){ 'V', USUAL_LINE };
    if (model && file->key.length == 0) {
        file->key = model->key;
        file->alternates = model->alternates;
        file->has_split_key = model->has_split_key;
    }
    if (file->record.type)
        return true;
    diag_at(binder->diag, file->place, ICE043A, "INVALID DATA SET ATTRIBUTES: this file has no RECORD");
    return diag_advise(binder->diag, "Follow its name with RECORD F,length or RECORD V,least,most.");
}

static bool check_file(const struct binder *binder, const struct take_file *file, const char *path)
{
    if (file->name && *file->name == '$' && strstr(path, file->name))
        return diag_at(binder->diag, file->place, SST003A, "the variable %.*s is not set",
                       (int)strcspn(file->name + 1, "/"), file->name + 1);
    const bool is_text = file->organization == ORG_LINES || file->organization == ORG_FULL_LINES;
    const char *what = is_mfsort(binder) && file->organization >= ORG_RELATIVE
                           ? "an indexed or relative file of Micro Focus"
                       : is_text && binder->takefile->ebcdic_data ? "ORG LS with CHAR-EBCDIC"
                       : file->organization == ORG_INDEXED && file->has_split_key && file->role != ROLE_USE
                           ? "an output with a key whose parts do not adjoin"
                       : path[dd_path_length(path)] ? "a path that holds ,WORD="
                                                    : NULL;
    return !what || diag_at(binder->diag, file->place, SST002A, "%s is not supported", what);
}

static enum filedata filedata_of(const struct binder *binder, const struct take_file *file)
{
    static const enum filedata forms[] = { [ORG_SEQUENTIAL] = FILEDATA_BINARY,
                                           [ORG_LINES] = FILEDATA_TEXT,
                                           [ORG_FULL_LINES] = FILEDATA_TEXT,
                                           [ORG_RELATIVE] = FILEDATA_RELATIVE,
                                           [ORG_INDEXED] = FILEDATA_INDEXED };
    if (file->organization != ORG_SEQUENTIAL || file->record.type == 'F')
        return forms[file->organization];
    const char *format = variable(binder->arena, "", "COB_VARSEQ_FORMAT");
    const int number = format ? text_choice(format, WORDS("0", "1", "2", "3")) : 0;
    return is_mfsort(binder) ? FILEDATA_MF : FILEDATA_GNUCOBOL0 + (number > 0 ? (unsigned)number : 0);
}

static void add_dd(struct binder *binder, const struct take_file *file, const char *path)
{
    const bool variable = file->record.type == 'V';
    const bool has_keys = file->organization == ORG_INDEXED && file->role != ROLE_USE;
    const struct dd dd = { .recfm = variable ? (struct recfm){ "VB" } : (struct recfm){ "FB" },
                           .lrecl =
                               file->record.longest + (variable && file->record.longest ? RDW_LENGTH : 0),
                           .filedata = filedata_of(binder, file),
                           .key = has_keys ? file->key : (struct record_key){ 0 },
                           .alternates = has_keys ? file->alternates : (struct record_keys){ NULL } };
    *LIST_ADD(binder->arena, binder->dds) = arena_format(
        binder->arena, "%s=%s,%s%sFIT=YES", file->ddname, path, label_attributes(binder->arena, &dd),
        file->organization == ORG_FULL_LINES ? "TRIM=NO," : "");
}

/* Files. */

static bool name_input(struct binder *binder, struct take_file *file)
{
    const struct takefile *takefile = binder->takefile;
    const size_t most = takefile->joins ? 2 : takefile->merges ? MAX_MERGE_INPUTS : MAX_INPUT_DATASETS;
    if (++binder->inputs > most)
        return diag_at(binder->diag, file->place, SST013A, "this step takes at most %zu inputs", most);
    file->ddname = takefile->joins    ? arena_format(binder->arena, "SORTJNF%zu", binder->inputs)
                   : takefile->merges ? arena_format(binder->arena, "SORTIN%02zu", binder->inputs)
                                      : "SORTIN";
    return true;
}

/* Each further GIVE is an OUTFIL that takes every record, and would leave none for SAVE. */
static bool name_output(struct binder *binder, struct take_file *file)
{
    file->ddname = ++binder->gives == 1 ? "SORTOUT" : arena_format(binder->arena, "GIVE%zu", binder->gives);
    if (binder->gives > 1)
        *LIST_ADD(binder->arena, binder->cards) =
            arena_format(binder->arena, "OUTFIL FNAMES=%s", file->ddname);
    return binder->gives == 1 || !binder->takefile->saves ||
           diag_at(binder->diag, file->place, SST002A,
                   "a second GIVE beside an OUTFIL with SAVE is not supported");
}

/* Whether an OUTFIL names it too, and so decides what it gets. */
static bool is_taken(const struct binder *binder, const char *path)
{
    const struct path_identity own = path_identify(path);
    for (size_t i = 0; i < binder->named.count; i++)
        if (path_identities_match(own, binder->named.items[i]))
            return true;
    return false;
}

/* USE and GIVE, each of which takes what it leaves out from the one before. */
static bool bind_described(struct binder *binder, struct take_file *file, const struct take_file *previous)
{
    const char *path = path_of(binder, file->name);
    if (is_mfsort(binder) && file->role == ROLE_USE && !file->record.type)
        read_header(file, path);
    if (!inherit(binder, file, previous) || !check_file(binder, file, path) ||
        (file->role == ROLE_USE && !name_input(binder, file)))
        return false;
    binder->longest = size_max(binder->longest, file->record.longest);
    if (file->role != ROLE_OUTFIL_GIVE && (!binder->give || binder->give->role == ROLE_USE))
        binder->give = file;
    if (file->role == ROLE_GIVE && is_taken(binder, path))
        return true;
    if (file->role == ROLE_GIVE && !name_output(binder, file))
        return false;
    add_dd(binder, file, path);
    return true;
}

/* The files of FNAMES and XSUM are like the first GIVE.  Only GCSORT is known to cut their records to
 * its length, so otherwise they have the length of what they are given. */
static bool bind_undescribed(struct binder *binder, struct take_file *file)
{
    const char *path = file->name ? path_of(binder, file->name)
                       : is_mfsort(binder) || binder->give->role == ROLE_USE
                           ? path_of(binder, file->ddname)
                           : arena_format(binder->arena, "%s.xsum", path_of(binder, binder->give->name));
    if (!inherit(binder, file, binder->give) || !check_file(binder, file, path))
        return false;
    if (is_mfsort(binder) || binder->give->role == ROLE_USE)
        file->record.longest = 0;
    add_dd(binder, file, path);
    return true;
}

static bool bind_files(struct binder *binder)
{
    struct take_file *const *files = binder->takefile->files.items, *previous = NULL;
    const size_t count = binder->takefile->files.count;
    bool has_output = false;
    for (size_t i = 0; i < count; i++)
        if (files[i]->role == ROLE_FNAMES)
            *LIST_ADD(binder->arena, binder->named) = path_identify(path_of(binder, files[i]->name));
    for (size_t i = 0; i < count; i++) {
        has_output |= files[i]->role != ROLE_USE && files[i]->role != ROLE_XSUM;
        if (files[i]->role <= ROLE_OUTFIL_GIVE && !bind_described(binder, files[i], previous))
            return false;
        previous = files[i]->role <= ROLE_OUTFIL_GIVE ? files[i] : previous;
    }
    if (binder->inputs == 0 || !has_output)
        return diag_fail(binder->diag, ICE056A, "%s NOT DEFINED - the instructions have no %s",
                         binder->inputs ? "SORTOUT" : "SORTIN", binder->inputs ? "GIVE" : "USE");
    for (size_t i = 0; i < count; i++)
        if (files[i]->role > ROLE_OUTFIL_GIVE && !bind_undescribed(binder, files[i]))
            return false;
    return true;
}

/* mfsort's work record is fixed, and as long as the longest of any file, unless it is described. */
static void add_work_record(struct binder *binder)
{
    const struct takefile *takefile = binder->takefile;
    const struct record_clause usual = { is_mfsort(binder) ? 'F' : 0, binder->longest };
    const struct record_clause work = takefile->work.type ? takefile->work : usual;
    if (work.type && !takefile->has_record_card && !takefile->joins)
        *LIST_ADD(binder->arena, binder->cards) =
            arena_format(binder->arena, "RECORD TYPE=%c,LENGTH=%zu", work.type, work.longest);
}

/* Both products take a constant's bytes as they stand.  Cards are UTF-8, so those in any other encoding are
 * respelt as ISO-8859-1, in which every byte is a character.  Gives the code page that restores the bytes. */
static const char *respell_cards(struct binder *binder)
{
    const char *all = text_join(binder->arena, binder->cards, "");
    if (is_utf8((struct span){ (const uint8_t *)all, strlen(all) }))
        return "UTF-8";
    for (size_t i = 0; i < binder->cards.count; i++) {
        const char *from = binder->cards.items[i];
        char *to = arena_alloc(binder->arena, 2 * strlen(from) + 1);
        for (binder->cards.items[i] = to; *from; from++)
            to = utf8_put(to, (uint8_t)*from);
        *to = 0;
    }
    return "ISO-8859-1";
}

/* These steps were written for their data as it is: positions count bytes, and so do order and hex constants.
 */
static void add_options(struct binder *binder, struct texts *words)
{
    struct arena *arena = binder->arena;
    const char *work = is_mfsort(binder) ? NULL : variable(arena, "", "GCSORT_PATHTMP");
    if (work)
        *LIST_ADD(arena, *words) = arena_format(arena, "--work-dir=%s", work);
    if (binder->takefile->ebcdic_data) {
        *LIST_ADD(arena, *words) = "--charset=ebcdic";
        return;
    }
    *LIST_ADD(arena, *words) = arena_format(arena, "--charset=%s", respell_cards(binder));
    *LIST_ADD(arena, *words) = "--collate=bytes";
    *LIST_ADD(arena, *words) = "--hex-constants=bytes";
    *LIST_ADD(arena, *words) =
        binder->takefile->ebcdic_signs ? "--zoned-sign=overpunch" : "--zoned-sign=ascii";
}

bool takefile_arguments(struct takefile *takefile, struct arena *arena, struct texts *words,
                        struct diag *diag)
{
    struct binder binder = { takefile, arena, diag };
    LIST_EXTEND(arena, binder.cards, takefile->cards);
    if (!bind_files(&binder))
        return false;
    add_work_record(&binder);
    if (takefile->cards.count == 0)
        return diag_fail(diag, ICE010A, "NO SORT OR MERGE CONTROL STATEMENT");
    add_options(&binder, words);
    for (size_t i = 0; i < binder.cards.count; i++) {
        *LIST_ADD(arena, *words) = "-e";
        *LIST_ADD(arena, *words) = binder.cards.items[i];
    }
    LIST_EXTEND(arena, *words, binder.dds);
    const char *listing = is_mfsort(&binder) ? path_of(&binder, "SYSOUT") : "-";
    *LIST_ADD(arena, *words) = arena_format(arena, "SYSOUT=%s", listing);
    return true;
}

/* label.c - a .dcb file is one line of DD parameters:
 *
 *     RECFM=FB,LRECL=80,FILEDATA=BINARY,CHARSET=IBM-037,VERSION=1
 *
 * People write them too, so VERSION may be left out, and blanks and line ends count as commas. */
#include "config.h"

#include "dataset/label.h"

#include "base/text.h"
#include "base/utf8.h"
#include "dataset/dd.h"
#include "dataset/transfer.h"
#include "os/file.h"

#define VERSION_PARAMETER "VERSION=1"
#define MAX_LABEL_SIZE (4 * KIB)
#define SEPARATORS ", \t\r\n\x1A"

/* A symbolic link shares its target's label, unless it has one of its own.  Gives an errno value if the
 * system could not say where a link leads. */
static int locate(struct arena *arena, const char *path, const char **name)
{
    *name = arena_format(arena, "%s.dcb", path);
    if (path_exists(*name))
        return 0;
    const char *target;
    const int error = path_canonical(arena, path, &target);
    if (error)
        return file_error_is_absence(error) ? 0 : error;
    const char *shared = arena_format(arena, "%s.dcb", target);
    *name = path_exists(shared) ? shared : *name;
    return 0;
}

const char *label_path(struct arena *arena, const char *path)
{
    const char *name;
    locate(arena, path, &name);
    return name;
}

static bool read_text(struct arena *arena, struct span text, struct dd *label, struct diag *diag)
{
    if (memchr(text.data, 0, text.length))
        return diag_fail(diag, SST020A, "%s is not UTF-8 text", label->name);
    char *rest = arena_text(arena, (const char *)text.data, text.length);
    if (text_starts(rest, UTF8_BYTE_ORDER_MARK))
        rest += strlen(UTF8_BYTE_ORDER_MARK);
    const char *parameters = "";
    for (const char *word; (word = strsep(&rest, SEPARATORS));) {
        if (strncasecmp(word, "VERSION=", strlen("VERSION=")) == 0 &&
            strcasecmp(word, VERSION_PARAMETER) != 0)
            return diag_fail(diag, SST020A, "%s has %s, but this sortstep reads " VERSION_PARAMETER,
                             label->name, word);
        if (*word)
            parameters = arena_format(arena, "%s%s,", parameters, word);
    }
    return dd_read_parameters(arena, label, parameters, diag);
}

bool label_read(struct arena *arena, const char *path, struct dd *label, struct diag *diag)
{
    const char *name;
    int error = locate(arena, path, &name);
    *label = (struct dd){ error || path_exists(name) ? name : NULL };
    if (!label->name)
        return true;
    struct span text = { NULL };
    error = error ? error : file_read_whole(arena, name, MAX_LABEL_SIZE, &text);
    if (!error)
        return read_text(arena, text, label, diag);
    diag_fail(diag, SST020A, "cannot read %s: %s", name, strerror(error));
    return diag_advise(diag, "It should be one line with the attributes of %s, such as RECFM=FB,LRECL=80.",
                       path);
}

static const char *word(struct arena *arena, const char *keyword, const char *value)
{
    return value && *value ? arena_format(arena, "%s=%s,", keyword, value) : "";
}

static const char *number(struct arena *arena, const char *keyword, size_t value)
{
    return value ? arena_format(arena, "%s=%zu,", keyword, value) : "";
}

static const char *alternate_keys(struct arena *arena, struct record_keys keys)
{
    const char *list = "";
    for (const struct record_key *key = keys.items; key < LIST_END(keys); key++)
        list = arena_format(arena, "%s,(%zu,%zu%s)", list, key->length, key->offset,
                            key->duplicates ? ",DUP" : "");
    return *list ? arena_format(arena, "ALTKEYS=(%s),", list + 1) : "";
}

const char *label_attributes(struct arena *arena, const struct dd *label)
{
    const struct record_key key = label->key;
    return arena_format(arena, "%s%s%s%s%s%s%s%s", word(arena, "RECFM", label->recfm.text),
                        number(arena, "LRECL", label->lrecl), number(arena, "BLKSIZE", label->blksize),
                        word(arena, "FILEDATA", filedata_name(label->filedata)),
                        word(arena, "CHARSET", label->charset), word(arena, "ENCODING", label->encoding),
                        key.length ? arena_format(arena, "KEYS=(%zu,%zu),", key.length, key.offset) : "",
                        alternate_keys(arena, label->alternates));
}

const char *label_parameters(struct arena *arena, const struct dd *label)
{
    return arena_format(arena, "%s" VERSION_PARAMETER, label_attributes(arena, label));
}

const char *label_text(struct arena *arena, const struct dd *label)
{
    return arena_format(arena, "%s\n", label_parameters(arena, label));
}

struct output *label_stage(struct arena *arena, const struct dd *dd, const struct dd *label, bool durable,
                           struct diag *diag)
{
    const struct dd dcb = { dd->name, label_path(arena, dd->path) };
    return transfer_stage(arena, label_text(arena, label), &dcb, durable, diag);
}

void label_apply(struct dd *dd, const struct dd *label)
{
    if (!dd->encoding && (!dd->filedata || dd->filedata == FILEDATA_TEXT))
        dd->encoding = label->encoding;
    dd->recfm = dd->recfm.text[0] ? dd->recfm : label->recfm;
    dd->lrecl = dd->lrecl ? dd->lrecl : label->lrecl;
    dd->blksize = dd->blksize ? dd->blksize : label->blksize;
    dd->filedata = dd->filedata ? dd->filedata : label->filedata;
    dd->charset = dd->charset ? dd->charset : label->charset;
    dd->eol = dd->eol ? dd->eol : label->eol;
    dd->key = dd->key.length ? dd->key : label->key;
    dd->alternates = dd->alternates.count ? dd->alternates : label->alternates;
}

bool label_complete(struct arena *arena, struct dd *dd, struct diag *diag)
{
    struct dd label = { NULL };
    if (dd->written) {
        /* A report has its own RECFM and LRECL, whatever the DD that it was written through says. */
        if (strcmp(dd->written->name, dd->name) == 0) {
            dd->recfm = dd->written->recfm;
            dd->lrecl = dd->written->lrecl;
        }
        label_apply(dd, dd->written);
    }
    if (dd_names_file(dd) && !label_read(arena, dd->path, &label, diag))
        return false;
    label_apply(dd, &label);
    return true;
}

struct label_note label_note(const struct dds *dds, const struct dd *writer, const struct dd *label)
{
    struct dd *written = arena_copy(dds->arena, label, sizeof *label);
    written->name = dds_find(dds, writer->name)->name;
    written->encoding = label->encoding ? arena_format(dds->arena, "%s", label->encoding) : NULL;
    written->alternates = (struct record_keys){ NULL };
    LIST_EXTEND(dds->arena, written->alternates, label->alternates);
    return (struct label_note){ written };
}

void label_remember(struct dds *dds, struct label_note *notes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct dd *own = dds_find(dds, notes[i].written->name);
        own->written = notes[i].written;
        own->disp = own->disp == DISP_NEW ? DISP_OLD : own->disp;
        if (dd_names_file(own))
            notes[i].file = path_identify(own->path);
    }
    for (size_t i = 0; i < dds->all.count && count > 0; i++) {
        for (struct dd *dd = dds->all.items[i]; dd; dd = dd->next) {
            if (!dd_names_file(dd))
                continue;
            const struct path_identity file = path_identify(dd->path);
            for (size_t note = 0; note < count; note++)
                dd->written =
                    path_identities_match(file, notes[note].file) ? notes[note].written : dd->written;
        }
    }
}

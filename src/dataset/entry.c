/* entry.c - an entry starts with a line in one of these forms:
 *
 *     VERSION=1 GDG 5 SCRATCH NOEMPTY
 *     VERSION=1 ESDS
 *     VERSION=2 GDG 5 SCRATCH NOEMPTY 2030001
 *     VERSION=2 KSDS NOREUSE 0
 *     VERSION=2 ASSOCIATION PAY.MASTER
 *
 * Version 1 has no expiry date, and does not say whether a cluster is reusable, so it is taken to be.  A
 * cluster of version 2 has one more line for each association:
 *
 *     AIX PAY.BYTOWN 3 2 NONUNIQUEKEY BUILT
 *     PATH PAY.BYTOWN.PATH PAY.BYTOWN
 *
 * An association exists while its base does and lists it, so one rename makes or ends it. */
#include "config.h"

#include "dataset/entry.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "dataset/transfer.h"
#include "os/file.h"
#include "os/path.h"

#define BLANKS " \t\r"
#define MAX_ENTRY_SIZE (64 * KIB)

static const char *const kinds[] = {
    "GDG", "ESDS", "KSDS", "RRDS", "ASSOCIATION", NULL
}; /* from ENTRY_GROUP on */

const char *entry_path(struct arena *arena, const char *path)
{
    return arena_format(arena, "%s.entry", path);
}

static const char *association_text(struct arena *arena, const struct association *a)
{
    if (a->is_path)
        return arena_format(arena, "PATH %s%s%s\n", a->name, a->through ? " " : "",
                            a->through ? a->through : "");
    return arena_format(arena, "AIX %s %zu %zu %sUNIQUEKEY %s\n", a->name, a->key.length, a->key.offset,
                        a->unique ? "" : "NON", a->built ? "BUILT" : "EMPTY");
}

const char *entry_text(struct arena *arena, const struct catalog_entry *entry)
{
    if (entry->kind == ENTRY_ASSOCIATION)
        return arena_format(arena, "VERSION=2 ASSOCIATION %s\n", entry->base);
    const bool group = entry->kind == ENTRY_GROUP;
    const char *attributes = group ? arena_format(arena, "%" PRIu64 " %sSCRATCH %sEMPTY", entry->limit,
                                                  entry->scratch ? "" : "NO", entry->empty ? "" : "NO")
                             : entry->noreuse ? "NOREUSE"
                                              : "REUSE";
    if (group && !entry->expires)
        return arena_format(arena, "VERSION=1 GDG %s\n", attributes);
    const char *text = arena_format(arena, "VERSION=2 %s %s %" PRIu64 "\n", kinds[entry->kind - ENTRY_GROUP],
                                    attributes, entry->expires);
    for (size_t i = 0; i < entry->associations.count; i++)
        text = arena_format(arena, "%s%s", text, association_text(arena, &entry->associations.items[i]));
    return text;
}

struct association *entry_association(const struct catalog_entry *entry, const char *name)
{
    for (size_t i = 0; i < entry->associations.count; i++)
        if (strcmp(entry->associations.items[i].name, name) == 0)
            return &entry->associations.items[i];
    return NULL;
}

/* A name is joined to the catalog's directory, and must not lead out of it. */
static bool is_name(const char *name)
{
    return name && *name != '.' && !strchr(name, '/');
}

static bool read_heading(char *line, struct catalog_entry *entry)
{
    char *rest;
    const char *version = strtok_r(line, BLANKS, &rest), *kind = strtok_r(NULL, BLANKS, &rest);
    if (!kind || text_choice(version, WORDS("VERSION=1", "VERSION=2")) < 0 || text_choice(kind, kinds) < 0)
        return false;
    entry->kind = ENTRY_GROUP + text_choice(kind, kinds);
    if (entry->kind == ENTRY_ASSOCIATION)
        return is_name(entry->base = strtok_r(NULL, BLANKS, &rest));
    if (entry->kind == ENTRY_GROUP)
        entry->limit = strtoull(rest, &rest, 10);
    entry->scratch = strstr(rest, " SCRATCH");
    entry->empty = strstr(rest, " EMPTY");
    entry->noreuse = strstr(rest, "NOREUSE");
    entry->expires = strtoull(rest + strcspn(rest, "0123456789"), NULL, 10);
    return entry->kind != ENTRY_GROUP || entry->limit > 0;
}

static bool read_association(char *line, const struct catalog_entry *entry, struct association *a)
{
    char *rest;
    const int type = text_choice(strtok_r(line, BLANKS, &rest), WORDS("AIX", "PATH"));
    *a = (struct association){ .name = strtok_r(NULL, BLANKS, &rest), .is_path = type == 1 };
    if (type < 0 || !is_name(a->name))
        return false;
    if (a->is_path) {
        a->through = strtok_r(NULL, BLANKS, &rest);
        const struct association *index = a->through ? entry_association(entry, a->through) : NULL;
        return !a->through || (index && !index->is_path);
    }
    a->key.length = strtoul(rest, &rest, 10);
    a->key.offset = strtoul(rest, &rest, 10);
    a->unique = strstr(rest, " UNIQUEKEY");
    a->built = strstr(rest, " BUILT");
    return a->key.length - 1 < MAX_KSDS_KEY && a->key.offset < MAX_POSITION;
}

static bool read_entry(struct arena *arena, char *text, struct catalog_entry *entry)
{
    char *rest, *line = strtok_r(text, "\r\n", &rest);
    if (!line || !read_heading(line, entry))
        return false;
    while ((line = strtok_r(NULL, "\r\n", &rest))) {
        struct association association;
        if (text_is_blank(line))
            continue;
        if (!read_association(line, entry, &association))
            return false;
        *LIST_ADD(arena, entry->associations) = association;
    }
    return true;
}

bool catalog_read_entry(const struct catalog *catalog, const char *path, struct catalog_entry *entry,
                        struct diag *diag)
{
    struct arena *arena = catalog->arena;
    const char *name = entry_path(arena, path);
    struct span bytes;
    *entry = (struct catalog_entry){ ENTRY_NONE };
    if (!path_exists(name))
        return true;
    const int error = file_read_whole(arena, name, MAX_ENTRY_SIZE, &bytes);
    if (error && error != EFBIG)
        return file_check(error, "read", name, diag);
    return (!error && read_entry(arena, arena_text(arena, (const char *)bytes.data, bytes.length), entry)) ||
           diag_fail(diag, SST306A, "%s cannot be read as a catalog entry of version 1 or 2", name);
}

bool catalog_write_entry(const struct catalog *catalog, const char *path, const struct catalog_entry *entry,
                         struct diag *diag)
{
    const struct dd file = { "the catalog", entry_path(catalog->arena, path) };
    return transfer_text(catalog->arena, entry_text(catalog->arena, entry), &file, catalog->durable, diag);
}

bool catalog_find_sphere(const struct catalog *catalog, const char *path, struct sphere *sphere,
                         struct diag *diag)
{
    struct catalog_entry own = { ENTRY_NONE };
    *sphere = (struct sphere){ NULL };
    if (!path_exists(path) && !catalog_read_entry(catalog, path, &own, diag))
        return false;
    if (own.kind != ENTRY_ASSOCIATION)
        return true;
    const char *name = basename(path);
    const char *base = arena_format(catalog->arena, "%.*s%s", (int)(name - path), path, own.base);
    if (path_exists(base) && !catalog_read_entry(catalog, base, &sphere->entry, diag))
        return false;
    struct association *named = sphere->named = entry_association(&sphere->entry, name);
    if (named) {
        sphere->base = base;
        sphere->index = !named->is_path  ? named
                        : named->through ? entry_association(&sphere->entry, named->through)
                                         : NULL;
    }
    return true;
}

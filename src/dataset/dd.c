/* dd.c - a program's DDs, from its arguments and its environment. */
#include "config.h"

#include "dataset/dd.h"

#include <fnmatch.h>
#include <strings.h>

#include "base/text.h"
#include "base/typo.h"
#include "os/path.h"

#define NAME_CHARACTERS DD_LETTERS "0123456789@#$_"

bool dds_have_room(const struct dds *dds, struct diag *diag)
{
    return dds->count < MAX_STEP_DDS || diag_fail(diag, SST013A, "a step has at most %d DDs", MAX_STEP_DDS);
}

struct dd *dds_add(struct dds *dds, const char *name, const char *path)
{
    struct dd *dd = NEW(dds->arena, struct dd), *last = dds_find(dds, name);
    *dd = (struct dd){ .name = name, .path = path };
    dds->count++;
    while (last && last->next)
        last = last->next;
    if (last)
        last->next = dd;
    else
        *LIST_ADD(dds->arena, dds->all) = dd;
    return dd;
}

/* Not by fnmatch, which would recurse once for each letter of a long word. */
size_t dd_path_length(const char *text)
{
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        const size_t letters = strspn(comma + 1, DD_LETTERS);
        if (letters > 0 && comma[1 + letters] == '=')
            return (size_t)(comma - text);
    }
    return strlen(text);
}

bool dds_bind(struct dds *dds, const char *argument, struct diag *diag)
{
    const size_t name_length = strspn(argument, NAME_CHARACTERS);
    if (name_length == 0 || argument[name_length] != '=') {
        diag_fail(diag, SST001A, "\"%s\" is neither an option nor a DD binding", argument);
        return diag_advise(diag, "Bind a file as NAME=PATH, as in SORTIN=trans.dat,RECFM=FB,LRECL=350.");
    }
    const char *name = text_upper(dds->arena, argument, name_length), *path = argument + name_length + 1;
    if (strcmp(name, "RECFM") == 0 || strcmp(name, "LRECL") == 0 || strcmp(name, "FILEDATA") == 0) {
        diag_fail(diag, SST001A, "%s stands alone, but is a parameter of a DD", argument);
        return diag_advise(diag, "Join it to its DD with a comma and no blank: SORTIN=PATH,%s", argument);
    }
    const size_t length = dd_path_length(path);
    if (length == 0)
        return diag_fail(diag, SST001A, "%s has no path", name);
    if (!dds_have_room(dds, diag))
        return false;
    /* As in SYSIN DD * and SYSOUT=*, nobody means a file of that name. */
    struct dd *dd =
        dds_add(dds, name, length == 1 && *path == '*' ? "-" : arena_text(dds->arena, path, length));
    return dd_read_parameters(dds->arena, dd, path + length + (path[length] == ','), diag);
}

static const char *dcb_variable(char *const *environment, const char *name)
{
    const size_t length = strlen(name);
    for (; *environment; environment++)
        if (strncasecmp(*environment, "DCB_", 4) == 0 && strncasecmp(*environment + 4, name, length) == 0 &&
            (*environment)[4 + length] == '=')
            return *environment + 4 + length + 1;
    return "";
}

bool dds_import(struct dds *dds, char *const *environment, struct diag *diag)
{
    static const char *const prefixes[] = { "DD_", "dd_" }; /* in GnuCOBOL's order */
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        for (char *const *variable = environment; *variable; variable++) {
            const char *equals = strchr(*variable, '=');
            if (strncmp(*variable, prefixes[i], 3) != 0 || !equals || !equals[1])
                continue;
            const char *name = text_upper(dds->arena, *variable + 3, (size_t)(equals - *variable) - 3);
            if (dds_find(dds, name))
                continue;
            struct dd *dd = dds_add(dds, name, equals + 1);
            dd->from_environment = true;
            if (!dd_read_parameters(dds->arena, dd, dcb_variable(environment, name), diag))
                return false;
        }
    }
    return true;
}

struct dd *dds_find(const struct dds *dds, const char *name)
{
    for (size_t i = 0; i < dds->all.count; i++)
        if (strcmp(dds->all.items[i]->name, name) == 0)
            return dds->all.items[i];
    return NULL;
}

struct dd *dds_use(const struct dds *dds, const char *name)
{
    struct dd *dd = dds_find(dds, name);
    if (dd)
        dd->used = true;
    return dd;
}

/* Names that differ only in their digits, as SORTJNF1 and SORTJNF2 do, are no misspellings of each other. */
static void offer_ddname(struct typo *typo, const char *name)
{
    const size_t stem = strcspn(name, "0123456789");
    if (!name[stem] || stem != strcspn(typo->word, "0123456789") || strncmp(name, typo->word, stem) != 0 ||
        !typo->word[stem])
        typo_offer(typo, name);
}

#define MULTIIN_ADVICE "A sort or copy reads SORTMInn only with --parm MULTIIN."

static bool is_multiin(const struct dd *dd)
{
    return fnmatch("SORTMI[0-9]*", dd->name, 0) == 0;
}

bool dds_advise_missing(const struct dds *dds, const char *name, struct diag *diag)
{
    struct typo typo = { name, strlen(name) };
    for (size_t i = 0; i < dds->all.count; i++) {
        const struct dd *dd = dds->all.items[i];
        if (is_multiin(dd) && !dd->used && strcmp(name, "SORTIN") == 0)
            return diag_advise(diag, MULTIIN_ADVICE);
        if (!dd->used)
            offer_ddname(&typo, dd->name);
    }
    if (*typo.nearest)
        return diag_advise(diag, "%s is bound. Did you mean %s?", typo.nearest, name);
    return diag_advise(diag, "Add the argument %s=PATH, or set DD_%s.", name, name);
}

void dds_warn_unused(const struct dds *dds, struct log *log)
{
    static const char *const known[] = { "SORTIN",   "SORTOUT",  "SORTWK01", "SORTJNF1", "SORTJNF2",
                                         "SYSIN",    "SYSOUT",   "DFSPARM",  "SYMNAMES", "SYMNOUT",
                                         "JNF1CNTL", "JNF2CNTL", "TOOLIN",   "TOOLMSG",  "DFSMSG" };
    for (size_t i = 0; i < dds->all.count; i++) {
        const struct dd *dd = dds->all.items[i];
        struct typo typo = { dd->name, strlen(dd->name) };
        struct diag warning;
        if (dd->used || dd->from_environment)
            continue;
        for (size_t j = 0; j < COUNT_OF(known); j++)
            offer_ddname(&typo, known[j]);
        diag_fail(&warning, SST100W, "%s (%s) is bound, but this step does not use it", dd->name, dd->path);
        if (is_multiin(dd))
            diag_advise(&warning, MULTIIN_ADVICE);
        else
            typo_advise(&typo, &warning);
        log_diag(log, &warning);
    }
}

bool dds_check_apart(const struct dds *dds, const struct dd *dd, struct diag *diag)
{
    if (!dd_is_stored(dd))
        return true;
    for (size_t i = 0; i < dds->all.count; i++)
        for (const struct dd *other = dds->all.items[i]; other; other = other->next)
            if (other != dd && dd_names_file(other) && path_is_same(dd->path, other->path))
                return diag_fail(diag, SST001A, "%s would replace %s, which is the file of %s", dd->name,
                                 dd->path, other->name);
    return true;
}

bool dd_is_dummy(const struct dd *dd)
{
    return strcasecmp(dd->path, "DUMMY") == 0 || strcmp(dd->path, "NULLFILE") == 0;
}

/* Only in upper case, or the output of someone who typed SORTOUT=temp would vanish. */
bool dd_is_temp(const struct dd *dd)
{
    return strcmp(dd->path, "TEMP") == 0;
}

bool dd_names_file(const struct dd *dd)
{
    return *dd->path && !dd_is_dummy(dd) && !dd_is_temp(dd) && path_descriptor_named(dd->path, 0) < 0;
}

bool dd_is_stored(const struct dd *dd)
{
    return dd_names_file(dd) && !path_is_special(dd->path) && !path_is_same(dd->path, "/dev/null");
}

bool dd_is_compressed(const struct dd *dd)
{
    return fnmatch("*.zst", dd->path, FNM_CASEFOLD) == 0;
}

bool dd_has_attributes(const struct dd *dd)
{
    return dd->recfm.text[0] || dd->lrecl || dd->filedata;
}

size_t dd_keys_reach(const struct dd *dd)
{
    size_t reach = dd->key.offset + dd->key.length;
    for (size_t i = 0; i < dd->alternates.count; i++)
        reach = size_max(reach, dd->alternates.items[i].offset + dd->alternates.items[i].length);
    return reach;
}

bool dd_is_known_input(const struct dd *dd)
{
    return fnmatch("SORT@(IN|JNF|MI[0-9])*", dd->name, FNM_EXTMATCH) == 0;
}

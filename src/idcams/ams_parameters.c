/* ams_parameters.c - keywords, numbers and names, as every command takes them. */
#include "config.h"

#include "idcams/ams_parameters.h"

#include <fnmatch.h>

bool ams_number(const struct ams_item *item, uint64_t most, uint64_t *number, struct diag *diag)
{
    return (item->quoting != 'X' && text_is_number(item->word, most, number)) ||
           diag_at(diag, item->place, SST310A, "expected a number of at most %llu", (unsigned long long)most);
}

const struct ams_item *ams_find(const struct ams_item *parent, const char *words)
{
    for (size_t i = 0; parent && i < parent->list.count; i++)
        if (jcl_among(parent->list.items[i].word, words))
            return &parent->list.items[i];
    return NULL;
}

bool ams_refuse(const struct ams_item *command, const struct ams_item *item, struct diag *diag)
{
    return diag_at(diag, item->place, SST002A, "%.40s %.40s is not supported", command->word, item->word);
}

bool ams_check_keywords(const struct ams_item *command, size_t first, const struct keywords *keywords,
                        struct diag *diag)
{
    for (size_t i = first; command && i < command->list.count; i++) {
        const struct ams_item *item = &command->list.items[i];
        const char *const *choice = keywords->choices;
        while (*choice && !jcl_among(item->word, *choice))
            choice++;
        if (jcl_among(item->word, keywords->unbuilt))
            return ams_refuse(command, item, diag);
        if (!*item->word)
            return diag_at(diag, item->place, SST310A, "expected a keyword before this parenthesis");
        if (!*choice && !jcl_among(item->word, keywords->ignored))
            return diag_at(diag, item->place, SST310A, "%.40s is not a parameter of %.40s", item->word,
                           command->word);
        for (const struct ams_item *other = &command->list.items[first]; *choice && other < item; other++)
            if (jcl_among(other->word, *choice))
                return diag_at(diag, item->place, SST310A, "%s cannot go with the %s before it", item->word,
                               other->word);
    }
    return true;
}

bool ams_has_values(const struct ams_item *item, size_t count, struct diag *diag)
{
    return item->list.count == count || diag_at(diag, item->place, SST310A, "%s takes %s in parentheses",
                                                item->word, count == 1 ? "one value" : "two values");
}

bool ams_read_numbers(const struct ams_item *item, uint64_t most, uint64_t *first, uint64_t *second,
                      struct diag *diag)
{
    return !item ||
           (ams_has_values(item, second ? 2 : 1, diag) && ams_number(item->list.items, most, first, diag) &&
            (!second || ams_number(item->list.items + 1, most, second, diag)));
}

bool ams_read_name(struct arena *arena, const struct ams_item *item, bool wild, struct dsname *dsname,
                   struct diag *diag)
{
    const struct ams_item *member = item->list.items;
    char *text = item->has_list ? arena_format(arena, "%s(%s)", item->word, member ? member->word : "")
                                : arena_format(arena, "%s", item->word);
    const char *written = text_upper(arena, text, strlen(text));
    for (char *at = text; wild && (at = strpbrk(at, "*%"));)
        *at = 'A';
    if (item->list.count > 1 || (member && member->has_list) || !dsname_read(arena, text, dsname) ||
        dsname->temporary || dsname->relative) {
        jcl_refuse(&(struct jcl_parameter){ "", written, item->place }, "a data set name", diag);
        if (diag->cause != CAUSE_SYMBOL) {
            diag->message = SST310A;
            diag->failure = FAILURE_RETURNS;
        }
        return false;
    }
    const size_t length = strlen(dsname->name);
    dsname->name = arena_text(arena, written, length);
    dsname->member = dsname->member ? arena_text(arena, written + length + 1, strlen(dsname->member)) : NULL;
    return true;
}

bool ams_read_ddname(struct arena *arena, const struct ams_item *item, const char **ddname, struct diag *diag)
{
    if (!item || !ams_has_values(item, 1, diag))
        return !item;
    const struct ams_item *value = item->list.items;
    *ddname = text_upper(arena, value->word, strlen(value->word));
    return !value->has_list || diag_at(diag, value->place, SST310A, "%s takes a ddname alone", item->word);
}

bool ams_read_entry_name(struct arena *arena, const struct ams_item *item, const char **name,
                         struct diag *diag)
{
    struct dsname dsname;
    if (!ams_has_values(item, 1, diag) || !ams_read_name(arena, item->list.items, false, &dsname, diag))
        return false;
    *name = dsname.name;
    return !dsname.member ||
           diag_at(diag, item->place, SST310A, "%s takes a data set name with no member", item->word);
}

/* A generic name has an asterisk for one whole qualifier.  Any other pattern is a filter, for MASK. */
bool ams_check_pattern(const struct dsname *dsname, bool mask, struct place place, struct diag *diag)
{
    const char *name = dsname->name;
    if (!ams_is_pattern(name))
        return true;
    if (dsname->member)
        return diag_at(diag, place, SST310A, "a member needs the whole name of its library, not %s", name);
    if (!mask && fnmatch("+([!*%]).[*]?(.+([!*%]))", name, FNM_EXTMATCH) != 0) {
        diag_at(diag, place, SST310A,
                "%s is not a generic name, which has * for one qualifier after its first", name);
        return diag_advise(diag, "Add MASK to a DELETE if it is meant as a filter.");
    }
    /* z/OS would search its master catalog alone, and so spare what this one holds. */
    if (strcspn(name, "*%") < strcspn(name, "."))
        return diag_at(diag, place, SST002A, "a wild card in the first qualifier is not supported");
    return fnmatch("@(*[!.][*][*]*|*[*][*][!.]*)", name, FNM_EXTMATCH) != 0 ||
           diag_at(diag, place, SST310A, "** must be a whole qualifier");
}

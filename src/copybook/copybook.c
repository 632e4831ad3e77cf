/* copybook.c - gives each item and value of a copybook a label and a symbol.
 *
 * A symbol has its COBOL name where it can.  Otherwise:
 *     _COUNT, _1ST-NAME    a name that DFSORT reserves, or that starts with a digit
 *     PRE_C7O              a letter outside ASCII, as its code in Unicode
 *     YEAR-OF-START-DATE   a name that is not unique, qualified as in COBOL
 *     AMOUNT_2, CELL_2_3   an occurrence; the plain name is the first
 *     VALID_1, VALID_2_FROM, VALID_2_THRU   a condition with several values, which has no plain name */
#include "config.h"

#include "copybook/copybook.h"

#include "base/record.h"
#include "base/typo.h"
#include "base/utf8.h"
#include "copybook/entry.h"
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#define MAX_SYMBOLS 100000

struct namer {
    struct arena *arena;
    struct copybook *copybook;
    struct cobol_entry *entry; /* in hand */
};

static void add_card(const struct namer *namer, const char *text, const uint8_t *contents)
{
    const struct card *origin = namer->entry->place.card;
    const struct card card = { origin->source, text, origin->line };
    *LIST_ADD(namer->arena, namer->copybook->symnames.cards) = arena_copy(namer->arena, &card, sizeof card);
    *LIST_ADD(namer->arena, namer->copybook->contents) = contents;
}

static void leave_out(const struct namer *namer, const char *name, const char *reason)
{
    add_card(namer, arena_format(namer->arena, "* %s is left out: %s", name, reason), NULL);
}

static void add_symbol(const struct namer *namer, const char *name, const char *value,
                       const uint8_t *contents)
{
    if (strlen(name) > MAX_SYMBOL_NAME || !value)
        leave_out(namer, name, value ? "the name is too long" : "no constant can hold its value");
    else
        add_card(namer, arena_format(namer->arena, "%s,%s", name, value), contents);
}

/* QUALIFIER may be NULL. */
static bool is_unique(const struct namer *namer, const char *qualifier)
{
    for (size_t i = 0; i < namer->copybook->entries.count; i++) {
        const struct cobol_entry *other = namer->copybook->entries.items[i];
        if (other != namer->entry && other->name && strcmp(other->name, namer->entry->name) == 0 &&
            (!qualifier || entry_lies_in(other, qualifier)))
            return false;
    }
    return true;
}

/* NULL if no qualifier makes it unique. */
static const char *unique_name(const struct namer *namer)
{
    const struct cobol_entry *group = namer->entry;
    if (is_unique(namer, NULL))
        return namer->entry->name;
    while ((group = group->parent) && !(group->name && is_unique(namer, group->name)))
        continue;
    return group ? arena_format(namer->arena, "%s-OF-%s", namer->entry->name, group->name) : NULL;
}

/* NAME without the marks of a :TAG: for REPLACING, and with any other letter than ASCII's as UTF-8 or, in a
 * SYMBOL, as its code.  A byte that is not UTF-8 is taken for ISO-8859-1. */
static const char *respelt(struct arena *arena, const char *name, bool symbol)
{
    char *text = arena_alloc(arena, 3 * strlen(name) + 1), *to = text;
    while (*name) {
        const uint8_t byte = (uint8_t)*name;
        uint32_t code = utf8_next(&name);
        code = code == UTF8_INVALID ? byte : code;
        if (symbol && code >= 0x80)
            to += sprintf(to, "_%" PRIX32, code);
        else if (!strchr(":()", byte))
            to = utf8_put(to, code);
    }
    return text;
}

static const char *symbol_name(struct arena *arena, const char *label)
{
    const char *name = respelt(arena, label, true);
    return symbol_name_length(name) > 0 && !symbol_is_reserved(name) ? name
                                                                     : arena_format(arena, "_%s", name);
}

static void add_field(const struct namer *namer, const char *name, size_t offset)
{
    struct field field = namer->entry->field;
    field.offset = offset;
    add_symbol(namer, name, field_text(&field).text, field.contents);
}

/* TABLES are those that the entry lies in, the innermost first. */
static void add_occurrences(const struct namer *namer, const char *name, size_t offset,
                            const struct cobol_entry *const *tables, size_t count)
{
    const struct cobol_entry *table = tables[count - 1];
    size_t settled = table->occurs; /* the occurrences that have a fixed position */
    for (size_t i = 0; i < table->children.count; i++)
        settled = table->children.items[i]->shrinks ? 1 : settled;
    for (size_t i = 0; i < settled && namer->copybook->contents.count <= MAX_SYMBOLS; i++) {
        const char *subscripted = arena_format(namer->arena, "%s_%zu", name, i + 1);
        if (count > 1)
            add_occurrences(namer, subscripted, offset + i * table->field.length, tables, count - 1);
        else
            add_field(namer, subscripted, offset + i * table->field.length);
    }
}

static void add_item(const struct namer *namer, const char *name)
{
    const struct cobol_entry *tables[MAX_DIMENSIONS];
    const size_t offset = namer->copybook->record.offset + namer->entry->field.offset;
    size_t count = 0;
    for (const struct cobol_entry *entry = namer->entry; entry; entry = entry->parent)
        if (entry->occurs)
            tables[count++] = entry;
    add_field(namer, name, offset);
    if (count > 0)
        add_occurrences(namer, name, offset, tables, count);
}

static void add_condition(const struct namer *namer, const char *name)
{
    const struct cobol_entry *item = namer->entry->parent;
    const size_t count = namer->entry->values.count;
    for (size_t i = 0; i < count; i++) {
        const struct value *value = &namer->entry->values.items[i];
        const char *own = count > 1 ? arena_format(namer->arena, "%s_%zu", name, i + 1) : name;
        add_symbol(namer, value->last ? arena_format(namer->arena, "%s_FROM", own) : own,
                   literal_constant(namer->arena, item, value->first, value->repeats), NULL);
        if (value->last)
            add_symbol(namer, arena_format(namer->arena, "%s_THRU", own),
                       literal_constant(namer->arena, item, value->last, false), NULL);
    }
}

static bool name_entries(struct namer *namer, struct diag *diag)
{
    for (size_t i = 0; i < namer->copybook->entries.count; i++) {
        struct cobol_entry *entry = namer->entry = namer->copybook->entries.items[i];
        const char *name = entry->name ? unique_name(namer) : NULL;
        entry->plain_name = entry->name ? respelt(namer->arena, entry->name, false) : NULL;
        if (entry->name)
            entry->label = respelt(
                namer->arena, name ? name : arena_format(namer->arena, "%s#%zu", entry->name, i + 1), false);
        if (name && entry->level == LEVEL_CONDITION)
            add_condition(namer, symbol_name(namer->arena, entry->label));
        else if (name && entry->shifts)
            leave_out(namer, entry->label,
                      "it follows a table with DEPENDING ON, so it has no fixed position");
        else if (name)
            add_item(namer, symbol_name(namer->arena, entry->label));
        else if (entry->name)
            leave_out(namer, entry->name, "nothing tells it from another of that name");
        if (namer->copybook->contents.count > MAX_SYMBOLS)
            return diag_at(diag, entry->place, SST013A, "a copybook makes at most %d symbols", MAX_SYMBOLS);
    }
    return true;
}

/* The arguments and the result of a copybook_read, which runs within a memory budget. */
struct copybook_reading {
    struct namer namer;
    const struct source *source;
    const char *path;
    size_t offset; /* of the record */
    enum cobol_compiler compiler;
    struct diag *diag;
    bool succeeded;
};

static void read_and_name(void *context)
{
    struct copybook_reading *reading = context;
    struct namer *namer = &reading->namer;
    struct copybook *copybook = namer->copybook;
    if (!library_read(namer->arena, reading->source, reading->path, &copybook->entries, &copybook->copies,
                      reading->diag) ||
        !storage_place(namer->arena, reading->compiler, copybook->entries, &copybook->outermost,
                       &copybook->record, reading->diag))
        return;
    copybook->record.offset = reading->offset;
    reading->succeeded = name_entries(namer, reading->diag);
}

bool copybook_read(struct copybook *copybook, struct arena *arena, const struct source *source,
                   const char *path, bool variable, enum cobol_compiler compiler, struct diag *diag)
{
    struct copybook_reading reading = { .namer = { arena, copybook },
                                        .source = source,
                                        .path = path,
                                        .offset = variable ? RDW_LENGTH : 0,
                                        .compiler = compiler,
                                        .diag = diag };
    if (!arena_within_budget(arena, read_and_name, &reading))
        return diag_fail(diag, SST013A, "the copybook takes more than %zu MiB to prepare", PLAN_BUDGET / MIB);
    return reading.succeeded;
}

const struct cobol_entry *copybook_find(const struct copybook *copybook, struct arena *arena,
                                        const char *name)
{
    for (size_t i = 0; i < copybook->entries.count; i++) {
        const struct cobol_entry *entry = copybook->entries.items[i];
        if (entry->label && entry->level != LEVEL_CONDITION &&
            (strcasecmp(entry->label, name) == 0 || strcasecmp(symbol_name(arena, entry->label), name) == 0))
            return entry;
    }
    return NULL;
}

void copybook_define(const struct copybook *copybook, struct symbols *symbols, const struct reading *reading,
                     struct log *log)
{
    symbols_read(symbols, reading, &copybook->symnames, NULL, log);
    for (size_t i = 0; i < copybook->contents.count; i++) {
        const char *text = copybook->symnames.cards.items[i]->text;
        struct symbol *symbol = symbols_find(symbols, text, symbol_name_length(text));
        if (symbol && log->errors == 0)
            symbol->field.contents = copybook->contents.items[i];
    }
    /* The * and = of SYMNAMES start afresh. */
    symbols->next_pos = 0;
    symbols->previous = (struct field){ 0 };
    symbols->has_previous_pos = false;
}

void copybook_suggest(const struct copybook *copybook, const char *name, struct diag *diag)
{
    struct typo typo = { name, strlen(name) };
    for (size_t i = 0; i < copybook->entries.count; i++)
        if (copybook->entries.items[i]->label)
            typo_offer(&typo, copybook->entries.items[i]->label);
    typo_advise(&typo, diag);
}

/* table.c - plan.json, and the copies of the cards beside it.
 *
 * The table's identity is a digest of all that, so a table that is read back is as it was written and needs
 * no checking field by field.  It holds one cut between each two ranges, so they have no gap or overlap. */
#include "config.h"

#include "batch/table.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "dataset/transfer.h"
#include "os/digest.h"
#include "os/directory.h"
#include "os/file.h"

#define MAX_DOCUMENT_SIZE (64 * MIB)

const char *const card_file_names[CARD_FILES] = { "SYSIN", "SYMNAMES", "DFSPARM", "layout.cpy" };

/* A choice is an enum, stored as its number. */
enum option_kind { KIND_TEXT, KIND_TEXTS, KIND_FLAG, KIND_SIZE, KIND_CHOICE, KIND_MOMENT };

#define OPTION(member) #member, offsetof(struct options, member), sizeof((struct options *)NULL)->member

/* Every option that can change a result has to be here. */
static const struct recorded_option {
    const char *name;
    size_t offset, size;
    enum option_kind kind;
    bool yields; /* to the same option on a later command */
} recorded_options[] = {
    { OPTION(cards), KIND_TEXTS },
    { OPTION(parm), KIND_TEXT },
    { OPTION(name), KIND_TEXT },
    { OPTION(strict), KIND_FLAG },
    { OPTION(now), KIND_MOMENT },
    { OPTION(charset), KIND_TEXT },
    { OPTION(layout), KIND_TEXT },
    { OPTION(collate_ebcdic), KIND_FLAG },
    { OPTION(zoned_sign), KIND_CHOICE },
    { OPTION(compiler), KIND_CHOICE },
    { OPTION(header), KIND_SIZE },
    { OPTION(totals), KIND_TEXTS },
    { OPTION(write_dcb), KIND_FLAG, true },
    { OPTION(memory), KIND_SIZE, true },
    { OPTION(work_dirs), KIND_TEXTS, true },
    { OPTION(hex_constants), KIND_CHOICE },
    { OPTION(whens), KIND_TEXTS },
    { OPTION(raw), KIND_FLAG, true },
    { OPTION(bad_fields), KIND_CHOICE, true },
};

bool text_write(struct arena *arena, const char *path, const char *text, bool durable, struct diag *diag)
{
    return transfer_text(arena, text, &(struct dd){ "the batch", path }, durable, diag);
}

bool document_write(struct arena *arena, const char *path, json_t *json, bool durable, struct diag *diag)
{
    return text_write(arena, path, json_finish(arena, json, JSON_INDENT(1)), durable, diag);
}

static bool changed(const char *path, struct diag *diag)
{
    diag_fail(diag, SST404A, "%s has changed since it was written", path);
    diag_because(diag, CAUSE_DAMAGE);
    return diag_advise(diag, "Put it back as it was, or plan the batch again in a new directory.");
}

bool document_read(struct arena *arena, const char *path, json_t **json, struct diag *diag)
{
    struct span text;
    const int error = file_read_whole(arena, path, MAX_DOCUMENT_SIZE, &text);
    *json = error ? NULL : json_held(arena, json_loadb((const char *)text.data, text.length, 0, NULL));
    if (error)
        return error == ENOENT || file_check(error, "read", path, diag);
    const json_t *schema = json_object_get(*json, "schema");
    if (!schema)
        return changed(path, diag);
    return json_integer_value(schema) == BATCH_SCHEMA ||
           diag_fail(diag, SST400A, "%s has schema %lld, but this sortstep reads %d", path,
                     json_integer_value(schema), BATCH_SCHEMA);
}

/* Those that make JSON give NULL for text that is not UTF-8, which json_pack passes on. */

static json_t *option_json(enum option_kind kind, const void *member)
{
    const struct texts *texts = member;
    const struct moment *moment = member;
    switch (kind) {
    case KIND_TEXT:
        return *(const char *const *)member ? json_string(*(const char *const *)member) : json_null();
    case KIND_FLAG:
        return json_boolean(*(const bool *)member);
    case KIND_SIZE:
        return json_count(*(const size_t *)member);
    case KIND_CHOICE:
        return json_integer(*(const unsigned *)member);
    case KIND_MOMENT: {
        struct moment copy = *moment;
        return json_pack("[IIi]", (json_int_t)timegm(&copy.local), (json_int_t)timegm(&copy.utc),
                         copy.microseconds);
    }
    default: {
        json_t *array = json_array();
        for (size_t i = 0; i < texts->count; i++)
            json_append(&array, json_string(texts->items[i]));
        return array;
    }
    }
}

static json_int_t integer_at(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

static void read_option(struct arena *arena, enum option_kind kind, const json_t *json, void *member)
{
    struct moment *moment = member;
    switch (kind) {
    case KIND_TEXT:
        *(const char **)member = json_string_value(json);
        break;
    case KIND_FLAG:
        *(bool *)member = json_is_true(json);
        break;
    case KIND_SIZE:
        *(size_t *)member = (size_t)json_integer_value(json);
        break;
    case KIND_CHOICE:
        *(unsigned *)member = (unsigned)json_integer_value(json);
        break;
    case KIND_MOMENT:
        gmtime_r(&(time_t){ integer_at(json, 0) }, &moment->local);
        gmtime_r(&(time_t){ integer_at(json, 1) }, &moment->utc);
        moment->microseconds = (int32_t)integer_at(json, 2);
        break;
    default:
        *(struct texts *)member = (struct texts){ NULL, 0 };
        for (size_t i = 0; i < json_array_size(json); i++)
            *LIST_ADD(arena, *(struct texts *)member) = json_string_value(json_array_get(json, i));
    }
}

static json_t *options_json(const struct options *options)
{
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(recorded_options); i++) {
        const struct recorded_option *row = &recorded_options[i];
        json_put(&object, row->name, option_json(row->kind, (const char *)options + row->offset));
    }
    return object;
}

static void read_options(struct arena *arena, const json_t *json, struct options *options)
{
    for (size_t i = 0; i < COUNT_OF(recorded_options); i++) {
        const struct recorded_option *row = &recorded_options[i];
        uint8_t *member = (uint8_t *)options + row->offset;
        if (!row->yields || all_bytes_are(member, row->size, 0))
            read_option(arena, row->kind, json_object_get(json, row->name), member);
    }
}

#define DD_FORMAT "{ss ss ss sI sI}"

static json_t *dds_json(struct recorded_dds dds)
{
    json_t *array = json_array();
    for (const struct recorded_dd *dd = dds.items; dd < LIST_END(dds); dd++)
        json_append(&array,
                    json_pack(DD_FORMAT, "dd", dd->name, "path", dd->path, "parameters", dd->parameters,
                              "bytes", (json_int_t)dd->size, "modified", (json_int_t)dd->modified));
    return array;
}

static struct recorded_dds read_dds(struct arena *arena, const json_t *array)
{
    struct recorded_dds dds = { NULL, 0 };
    for (size_t i = 0; i < json_array_size(array); i++) {
        struct recorded_dd *dd = LIST_ADD(arena, dds);
        json_unpack(json_array_get(array, i), DD_FORMAT, "dd", &dd->name, "path", &dd->path, "parameters",
                    &dd->parameters, "bytes", &dd->size, "modified", &dd->modified);
    }
    return dds;
}

#define RANGE_FORMAT "{ss ss sI}"
#define TABLE_FORMAT "{ss ss so ss so so so so sb si}"

static json_t *table_json(const struct control_table *table, struct arena *arena)
{
    json_t *ranges = json_array(), *bounds = json_array();
    char *cuts = arena_alloc(arena, 2 * table->cuts.length + 1);
    for (const struct key_range *range = table->ranges; range < table->ranges + table->parts; range++)
        json_append(&ranges, json_pack(RANGE_FORMAT, "low_key", range->low, "high_key", range->high,
                                       "expected", (json_int_t)range->expected));
    for (size_t i = 0; i <= table->slices; i++)
        json_append(&bounds, json_count(table->bounds[i]));
    for (size_t i = 0; i < table->cuts.length; i++)
        snprintf(cuts + 2 * i, 3, "%02X", table->cuts.data[i]);
    return json_pack(TABLE_FORMAT, "key", table->key, "by", table->by, "parts", ranges, "cuts", cuts,
                     "slice_bounds", bounds, "inputs", dds_json(table->inputs), "other_dds",
                     dds_json(table->others), "options", options_json(&table->options), "has_cards",
                     table->has_cards, "line_end", table->line_end);
}

static void unpack_table(struct control_table *table, struct arena *arena, json_t *json)
{
    json_t *ranges = NULL, *bounds = NULL, *inputs = NULL, *others = NULL, *options = NULL;
    const char *hex = "";
    int has_cards = 0;
    json_unpack(json, TABLE_FORMAT, "key", &table->key, "by", &table->by, "parts", &ranges, "cuts", &hex,
                "slice_bounds", &bounds, "inputs", &inputs, "other_dds", &others, "options", &options,
                "has_cards", &has_cards, "line_end", &table->line_end);
    table->has_cards = has_cards;
    table->inputs = read_dds(arena, inputs);
    table->others = read_dds(arena, others);
    read_options(arena, options, &table->options);

    table->parts = json_array_size(ranges);
    table->ranges = NEW_ARRAY(arena, struct key_range, table->parts);
    for (size_t i = 0; i < table->parts; i++)
        json_unpack(json_array_get(ranges, i), RANGE_FORMAT, "low_key", &table->ranges[i].low, "high_key",
                    &table->ranges[i].high, "expected", &table->ranges[i].expected);
    table->slices = size_less(json_array_size(bounds), 1);
    table->bounds = NEW_ARRAY(arena, uint64_t, table->slices + 1);
    for (size_t i = 0; i <= table->slices; i++)
        table->bounds[i] = (uint64_t)integer_at(bounds, i);
    uint8_t *cuts = arena_alloc(arena, strlen(hex) / 2);
    table->cuts = (struct span){ cuts, strlen(hex) / 2 };
    for (size_t i = 0; i < table->cuts.length; i++)
        cuts[i] = (uint8_t)strtoul((char[]){ hex[2 * i], hex[2 * i + 1], 0 }, NULL, 16);
}

static const char *card_path(struct arena *arena, const char *directory, enum card_file file)
{
    return arena_format(arena, "%s/" CARDS_DIRECTORY "/%s", directory, card_file_names[file]);
}

/* NULL on a failure.  A card file that is absent counts as empty. */
static const char *identity_of(json_t *body, struct arena *arena, const char *directory, struct diag *diag)
{
    const char *text = json_finish(arena, json_incref(body), JSON_COMPACT | JSON_SORT_KEYS);
    struct digest *digest = digest_create(arena);
    digest_add(digest, text, strlen(text));
    for (enum card_file file = 0; file < CARD_FILES; file++) {
        const char *path = card_path(arena, directory, file);
        const int error = digest_add_file(digest, arena, path);
        if (!file_check(error == ENOENT ? 0 : error, "read", path, diag))
            return NULL;
    }
    return arena_format(arena, "%016" PRIx64, digest_value(digest));
}

static const char *source_text(struct arena *arena, const struct source *source)
{
    struct texts lines = { NULL };
    for (size_t i = 0; i < source->cards.count; i++)
        *LIST_ADD(arena, lines) = source->cards.items[i]->text;
    return text_join(arena, lines, "\n");
}

bool table_write(struct control_table *table, struct arena *arena, const char *directory,
                 const struct source cards[CARD_FILES], struct diag *diag)
{
    const bool durable = !table->options.no_sync;
    json_t *body = json_held(arena, table_json(table, arena));
    if (!body)
        return diag_fail(diag, SST002A, "a path or an option that is not UTF-8 is not supported in a batch");
    int error = directory_create_private(directory);
    if (error || (error = directory_create(arena_format(arena, "%s/" CARDS_DIRECTORY, directory))))
        return diag_fail(diag, SST003A, "cannot make %s a batch's directory: %s", directory, strerror(error));
    for (enum card_file file = 0; file < CARD_FILES; file++)
        if (!text_write(arena, card_path(arena, directory, file), source_text(arena, &cards[file]), durable,
                        diag))
            return false;
    table->identity = identity_of(body, arena, directory, diag);
    return table->identity && document_write(arena, arena_format(arena, "%s/" TABLE_FILE, directory),
                                             json_pack("{si ss sO}", "schema", BATCH_SCHEMA, "identity",
                                                       table->identity, "plan", body),
                                             durable, diag);
}

bool table_read(struct control_table *table, struct arena *arena, const char *directory, struct diag *diag)
{
    const char *path = arena_format(arena, "%s/" TABLE_FILE, directory);
    json_t *json, *body = NULL;
    if (!document_read(arena, path, &json, diag))
        return false;
    if (!json) {
        diag_fail(diag, SST400A, "%s holds no batch: there is no %s", directory, path);
        return diag_advise(diag, "Start with sortstep batch plan.");
    }
    const bool is_table = json_unpack(json, "{ss so}", "identity", &table->identity, "plan", &body) == 0 &&
                          json_is_object(body);
    const char *identity = is_table ? identity_of(body, arena, directory, diag) : "";
    if (!identity)
        return false;
    if (!is_table || strcmp(table->identity, identity) != 0)
        return changed(arena_format(arena, "%s, or a file in " CARDS_DIRECTORY ",", path), diag);
    unpack_table(table, arena, body);
    if (table->options.layout)
        table->options.layout = card_path(arena, directory, CARDS_LAYOUT);
    return true;
}

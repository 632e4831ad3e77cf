/* sums.c - JSON has no integers of 64 bits without a sign, nor of 128, so hashes and amounts are strings. */
#include "config.h"

#include "batch/sums.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "os/digest.h"
#include "os/directory.h"

#define HASH_FORMAT "%016" PRIx64

/* An amount that overflows still has to agree, so it just wraps round. */
static void add_amount(struct sums *all, struct arena *arena, size_t index, int128 amount)
{
    if (index == all->amounts.count)
        *LIST_ADD(arena, all->amounts) = 0;
    all->amounts.items[index] = (int128)((uint128)all->amounts.items[index] + (uint128)amount);
}

void sums_add(struct sums *all, struct arena *arena, const struct sums *more)
{
    all->records += more->records;
    all->hash += more->hash;
    for (size_t i = 0; i < more->amounts.count; i++)
        add_amount(all, arena, i, more->amounts.items[i]);
}

struct sums sums_of_files(struct arena *arena, struct file_results files)
{
    struct sums all = { 0 };
    for (const struct file_result *file = files.items; file < LIST_END(files); file++) {
        sums_add(&all, arena, &(struct sums){ file->records, file->hash });
        for (size_t i = 0; i < file->amounts.count; i++)
            add_amount(&all, arena, i, file->amounts.items[i].total);
    }
    return all;
}

const char *sums_difference(struct arena *arena, const struct sums *found, const struct sums *expected,
                            struct total_fields totals)
{
    if (found->records != expected->records)
        return arena_format(arena, "%" PRIu64 " records, not %" PRIu64, found->records, expected->records);
    for (size_t i = 0; i < size_min(totals.count, size_min(found->amounts.count, expected->amounts.count));
         i++)
        if (found->amounts.items[i] != expected->amounts.items[i])
            return arena_format(arena, "the total %s = %s, not %s", totals.items[i].name,
                                number_text(found->amounts.items[i]).text,
                                number_text(expected->amounts.items[i]).text);
    return found->hash == expected->hash
               ? NULL
               : arena_format(arena, "the hash total " HASH_FORMAT ", not " HASH_FORMAT, found->hash,
                              expected->hash);
}

const char *sums_text(struct arena *arena, const struct sums *sums, struct total_fields totals)
{
    const char *text =
        arena_format(arena, "RECORDS = %" PRIu64 ", HASH = " HASH_FORMAT, sums->records, sums->hash);
    for (size_t i = 0; i < size_min(totals.count, sums->amounts.count); i++)
        text = arena_format(arena, "%s, %s = %s", text, totals.items[i].name,
                            number_text(sums->amounts.items[i]).text);
    return text;
}

json_t *sums_json(const struct sums *sums)
{
    json_t *amounts = json_array();
    for (size_t i = 0; i < sums->amounts.count; i++)
        json_append(&amounts, json_string(number_text(sums->amounts.items[i]).text));
    return json_pack("{so so so}", "records", json_count(sums->records), "hash_total",
                     json_sprintf(HASH_FORMAT, sums->hash), "totals", amounts);
}

static int128 read_amount(const char *text)
{
    uint128 magnitude = 0;
    for (const char *digit = text + (*text == '-'); isdigit((unsigned char)*digit); digit++)
        magnitude = magnitude * 10 + (unsigned)(*digit - '0');
    return (int128)(*text == '-' ? -magnitude : magnitude);
}

bool sums_read(struct sums *sums, struct arena *arena, json_t *json)
{
    const char *text;
    json_t *amounts;
    if (json_unpack(json, "{sI ss so}", "records", &sums->records, "hash_total", &text, "totals", &amounts) !=
        0)
        return false;
    sums->hash = strtoull(text, NULL, 16);
    for (size_t i = 0; (text = json_string_value(json_array_get(amounts, i))); i++)
        add_amount(sums, arena, i, read_amount(text));
    return true;
}

struct seal seal_make(const char *path, uint64_t bytes, uint64_t digest)
{
    return (struct seal){ .bytes = bytes, digest, path_status(path).changed };
}

const char *seal_breach(const struct seal *seal, struct arena *arena, const char *path)
{
    const struct path_status now = path_status(path);
    if (!now.exists)
        return "is missing";
    if (now.size != seal->bytes && now.size != UNKNOWN_SIZE)
        return arena_format(arena, "has changed since it was written: it has %" PRIu64 " bytes, not %" PRIu64,
                            now.size, seal->bytes);
    if (now.size == seal->bytes && now.changed == seal->changed)
        return NULL;
    struct digest *digest = digest_create(arena);
    const int error = digest_add_file(digest, arena, path);
    if (error)
        return arena_format(arena, "cannot be read: %s", strerror(error));
    return digest_value(digest) == seal->digest ? NULL : "has changed since it was written";
}

json_t *seal_json(const struct seal *seal)
{
    json_t *json = sums_json(&seal->sums);
    json_merge(&json,
               json_pack("{so so sI}", "bytes", json_count(seal->bytes), "digest",
                         json_sprintf(HASH_FORMAT, seal->digest), "changed", (json_int_t)seal->changed));
    return json;
}

bool seal_read(struct seal *seal, struct arena *arena, json_t *json)
{
    const char *digest;
    if (json_unpack(json, "{sI ss sI}", "bytes", &seal->bytes, "digest", &digest, "changed",
                    &seal->changed) != 0)
        return false;
    seal->digest = strtoull(digest, NULL, 16);
    return sums_read(&seal->sums, arena, json);
}

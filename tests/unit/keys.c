/* keys.c - the engine's test data. */
#include "config.h"

#include "keys.h"

#include <stdlib.h>

/* KEY holds random bytes. */
static void shape_key(struct dice *dice, struct key_spec spec, size_t index, uint8_t *key)
{
    const size_t length = spec.key_length;
    switch (spec.shape) {
    case SHAPE_EQUAL:
        memset(key, 0xA5, length);
        break;
    case SHAPE_HEAVY:
        if (dice_between(dice, 0, 9) > 0)
            memset(key, 0x80, length);
        break;
    case SHAPE_DIGITS:
        for (size_t i = 0; i < length; i++)
            key[i] = i < length / 3 ? 0xF4 : 0xF0 | key[i] % 10;
        break;
    case SHAPE_LAST_BYTE:
        memset(key, 0xFF, length - 1);
        break;
    case SHAPE_LATE_TIES:
        memset(key, 0x55 * (key[0] % 4), length - 1);
        break;
    case SHAPE_SINGLE_BITS:
        memset(key, 0, length);
        key[dice_between(dice, 0, length - 1)] = (uint8_t)(1U << dice_between(dice, 0, 7));
        break;
    case SHAPE_ASCENDING:
    case SHAPE_DESCENDING:
        store_be(key, length, (spec.shape == SHAPE_ASCENDING ? index : spec.count - index) / 3);
        break;
    case SHAPE_SHIFTING:
        memset(key, 0x70, index < spec.count / 2 ? 0 : length / 2);
        break;
    default:
        break;
    }
}

struct records keys_generate(struct arena *arena, struct dice *dice, struct key_spec spec)
{
    const struct records records = { NEW_ARRAY(arena, struct record, spec.count), spec.count };
    const size_t room = size_max(spec.longest, spec.key_length);
    uint8_t *data = arena_alloc(arena, spec.count * room);
    for (size_t i = 0; i < spec.count; i++) {
        const size_t length = dice_between(dice, spec.shortest, spec.longest);
        dice_fill(dice, data, size_max(length, spec.key_length));
        shape_key(dice, spec, i, data);
        records.items[i] = record_make(data, length, i + 1);
        data += length;
    }
    return records;
}

static void make_key(uint8_t *key, size_t key_length, struct record record)
{
    memset(key, 0, key_length);
    memcpy(key, record.data, size_min(key_length, record_length(record)));
}

/* What is not wanted is made wrong, so that any use of it shows. */
static bool encode(const struct keyer *keyer, const struct record *records, size_t count,
                   struct key_array keys, size_t wanted, UNUSED struct diag *diag)
{
    for (size_t i = 0; i < count; i++) {
        make_key(key_at(keys, i), keyer->length, records[i]);
        if (wanted < keyer->length)
            complement(key_at(keys, i) + wanted, keyer->length - wanted);
    }
    return true;
}

struct keyer keys_keyer(size_t key_length)
{
    return (struct keyer){ key_length, encode };
}

struct key_array keys_of(struct arena *arena, struct records records, size_t key_length)
{
    const struct key_array keys = { arena_alloc(arena, records.count * key_length + KEY_SLACK), key_length };
    for (size_t i = 0; i < records.count; i++)
        make_key(key_at(keys, i), key_length, records.items[i]);
    return keys;
}

uint64_t *keys_indexes(struct arena *arena, size_t count)
{
    uint64_t *indexes = NEW_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        indexes[i] = i;
    return indexes;
}

static int compare_indexes(const void *a, const void *b, void *context)
{
    const struct key_array keys = *(const struct key_array *)context;
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    const int order = memcmp(key_at(keys, left), key_at(keys, right), keys.stride);
    return order ? order : (left > right) - (left < right);
}

struct records keys_sorted(struct arena *arena, struct records records, size_t key_length)
{
    struct key_array keys = keys_of(arena, records, key_length);
    uint64_t *indexes = keys_indexes(arena, records.count);
    qsort_r(indexes, records.count, sizeof *indexes, compare_indexes, &keys);
    const struct records sorted = { NEW_ARRAY(arena, struct record, records.count), records.count };
    for (size_t i = 0; i < records.count; i++)
        sorted.items[i] = records.items[indexes[i]];
    return sorted;
}

struct records keys_firsts(struct arena *arena, struct records sorted, size_t key_length)
{
    const struct key_array keys = keys_of(arena, sorted, key_length);
    struct records firsts = { NEW_ARRAY(arena, struct record, sorted.count), 0 };
    for (size_t i = 0; i < sorted.count; i++)
        if (i == 0 || memcmp(key_at(keys, i), key_at(keys, i - 1), key_length) != 0)
            firsts.items[firsts.count++] = sorted.items[i];
    return firsts;
}

struct records keys_stored(struct arena *arena, struct records records)
{
    size_t size = 0;
    for (size_t i = 0; i < records.count; i++)
        size += item_size(record_length(records.items[i]));
    uint8_t *item = arena_alloc(arena, size);
    const struct records stored = { NEW_ARRAY(arena, struct record, records.count), records.count };
    for (size_t i = 0; i < records.count; i++) {
        stored.items[i] = item_store(item, records.items[i]);
        item += item_size(record_length(records.items[i]));
    }
    return stored;
}

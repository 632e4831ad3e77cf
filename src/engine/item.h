/* item.h - records and keys as the engine holds them.
 *
 * A record is stored as its 8-byte tag followed by its bytes.  No key is stored with it: the keyer makes that
 * again whenever it is needed.  A key is opaque, and compares as unsigned bytes. */
#ifndef SORTSTEP_ENGINE_ITEM_H
#define SORTSTEP_ENGINE_ITEM_H

#include <assert.h>

#include "base/diag.h"
#include "base/record.h"

#define ITEM_TAG_SIZE sizeof(uint64_t)
/* Keys are read a word at a time, so this much must be readable behind the last one. */
#define KEY_SLACK sizeof(uint64_t)

/* Keys that lie at equal distances. */
struct key_array {
    uint8_t *first;
    size_t stride;
};

static ALWAYS_INLINE uint8_t *key_at(struct key_array keys, size_t index)
{
    return keys.first + index * keys.stride;
}

/* How the engine's user makes keys. */
struct keyer {
    size_t length;
    /* Writes at least the first WANTED bytes of each record's key.  It may be asked for a key any number of
     * times.  It must give the same answer each time, and refuse the same records whatever is wanted. */
    bool (*encode)(const struct keyer *keyer, const struct record *records, size_t count,
                   struct key_array keys, size_t wanted, struct diag *diag);
};

static inline bool keyer_encode(const struct keyer *keyer, const struct record *records, size_t count,
                                uint8_t *keys, struct diag *diag)
{
    return keyer->encode(keyer, records, count, (struct key_array){ keys, keyer->length }, keyer->length,
                         diag);
}

/* For records whose keys have been made before, so that the keyer cannot refuse them. */
static inline void keyer_encode_again(const struct keyer *keyer, const struct record *records, size_t count,
                                      uint8_t *keys)
{
    struct diag unused;
    unused.message = NO_MESSAGE;
    UNUSED const bool encoded = keyer_encode(keyer, records, count, keys, &unused);
    assert(encoded);
}

/* Room for the keys of part of a batch.  They are so few that they and their records stay in the first-level
 * cache. */
struct keys {
    const struct keyer *keyer;
    struct key_array array;
    size_t capacity;
};

static inline struct keys keys_create(struct arena *arena, const struct keyer *keyer)
{
    const size_t capacity = size_clamp(8 * KIB / size_max(keyer->length, 1), 1, 128);
    uint8_t *bytes = arena_alloc(arena, capacity * keyer->length + CACHE_LINE);
    return (struct keys){ keyer, { bytes, keyer->length }, capacity };
}

/* The keys of as many RECORDS as KEYS has room for.  Returns their number, which is 0 only on a failure. */
static inline size_t keys_encode(const struct keys *keys, const struct record *records, size_t count,
                                 struct diag *diag)
{
    count = size_min(count, keys->capacity);
    return keyer_encode(keys->keyer, records, count, keys->array.first, diag) ? count : 0;
}

static inline size_t item_size(size_t record_length)
{
    return ITEM_TAG_SIZE + record_length;
}

/* The stored record whose bytes start at DATA. */
static inline struct record item_record(const uint8_t *data)
{
    struct record record = { .data = data };
    memcpy(&record.tag, data - ITEM_TAG_SIZE, ITEM_TAG_SIZE);
    return record;
}

/* The key of a record that the engine has yielded. */
static inline const uint8_t *item_key(struct record record, size_t key_length)
{
    return record.data - key_length;
}

/* Stores RECORD at TO, and returns the copy. */
static inline struct record item_store(uint8_t *to, struct record record)
{
    memcpy(to, &record.tag, ITEM_TAG_SIZE);
    return (struct record){ memcpy(to + ITEM_TAG_SIZE, record.data, record_length(record)), record.tag };
}

/* What is left of the engine's one big block.  A sort fills it with records; each merge cuts it up anew. */
struct region {
    uint8_t *start;
    size_t size;
};

static inline size_t region_cost(size_t size)
{
    return divide_up(size, 64) * 64;
}

/* The memory is not cleared. */
static inline void *region_take(struct region *region, size_t size)
{
    size = region_cost(size);
    assert(size <= region->size);
    region->start += size;
    region->size -= size;
    return region->start - size;
}

#endif

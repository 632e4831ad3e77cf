/* round.c - a round's memory holds its records, two arrays of entries, and then the keys. */
#include "config.h"

#include "engine/round.h"

#include "engine/radix.h"

/* Keys are made and observed in portions of about this size, which stay in the first-level cache. */
#define PORTION_BYTES (4 * KIB)

struct round {
    const struct keyer *keyer;
    struct key_prefix *key_prefix;
    size_t portion; /* in records */
    struct record *records;
    uint64_t *entries, *spare;
    struct key_array keys;
    struct region unused;
    size_t count, bytes;
    uint8_t padding[CACHE_LINE]; /* keeps another thread's round off this cache line */
};

struct round *round_create(struct arena *arena, const struct keyer *keyer)
{
    struct round *round = NEW(arena, struct round);
    *round = (struct round){ .keyer = keyer,
                             .key_prefix = key_prefix_create(arena, keyer->length, false),
                             .portion = divide_up(PORTION_BYTES, sizeof(struct record) + keyer->length) };
    return round;
}

size_t round_memory_per_record(const struct keyer *keyer)
{
    return sizeof(struct record) + 2 * sizeof(uint64_t) + keyer->length;
}

size_t round_memory(const struct keyer *keyer, size_t count)
{
    return region_cost(count * round_memory_per_record(keyer) + KEY_SLACK);
}

void round_open(struct round *round, struct region memory, size_t count)
{
    round->records = region_take(&memory, round_memory(round->keyer, count));
    round->unused = memory;
    round->entries = (uint64_t *)(round->records + count);
    round->spare = round->entries + count;
    round->keys = (struct key_array){ (uint8_t *)(round->spare + count), round->keyer->length };
    round->count = round->bytes = 0;
    key_prefix_forget(round->key_prefix);
}

void round_add(struct round *round, const struct record *records, size_t count)
{
    for (size_t portion; count > 0; count -= portion, records += portion) {
        portion = size_min(count, round->portion);
        const size_t first = round->count;
        struct record *const copies = round->records + first;
        uint64_t *const entries = round->entries + first;
        size_t bytes = 0;
        for (size_t i = 0; i < portion; i++) {
            entries[i] = first + i;
            bytes += record_length(copies[i] = records[i]);
        }
        const struct key_array keys = { key_at(round->keys, first), round->keys.stride };
        keyer_encode_again(round->keyer, records, portion, keys.first);
        key_prefix_observe(round->key_prefix, keys, portion);
        round->count += portion;
        round->bytes += bytes;
    }
}

struct sorted_round round_sort(struct round *round, bool dedups)
{
    const size_t added = round->count;
    assert(round->entries + added == round->spare);
    const unsigned index_bits = bit_width(added);
    const struct radix radix = { .key_prefix = round->key_prefix,
                                 .levels = key_prefix_settle(round->key_prefix, round->keys, index_bits),
                                 .index_bits = index_bits,
                                 .spare = round->spare,
                                 .dedups = dedups };
    const size_t count = radix_sort(&radix, round->entries, added);
    return (struct sorted_round){ .entries = round->entries,
                                  .count = count,
                                  .index_mask = (UINT64_C(1) << index_bits) - 1,
                                  .records = round->records,
                                  .keys = round->keys,
                                  .unused = round->unused,
                                  .dropped = added - count,
                                  .usual_length = size_max(divide_up(round->bytes, size_max(added, 1)), 1) };
}

/* radix.h - a stable sort of entries by their keys, on one thread. */
#ifndef SORTSTEP_ENGINE_RADIX_H
#define SORTSTEP_ENGINE_RADIX_H

#include "engine/key_prefix.h"

struct radix {
    const struct key_prefix *key_prefix; /* settled on so many LEVELS, above so many INDEX_BITS */
    size_t levels;
    unsigned index_bits; /* no index has them all set */
    uint64_t *spare;     /* room for all the entries */
    bool dedups;         /* an entry whose key repeats the one before it is dropped */
};

static inline unsigned bit_width(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* ENTRIES are ascending indexes.  Returns how many are left. */
size_t radix_sort(const struct radix *radix, uint64_t *entries, size_t count);

#endif

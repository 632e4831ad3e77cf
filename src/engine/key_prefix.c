/* key_prefix.c - the census of key bits, and their extraction with PEXT or without. */
#include "config.h"

#include "engine/key_prefix.h"

/* Some bits of one word of the key, and their place in the prefix. */
struct extract {
    size_t offset;
    uint64_t mask;
    unsigned shift;
    uint64_t movers[6]; /* for compress: the bits that move right by 1, 2, 4 ... 32 places */
};

/* Which bits of one word have been seen set, and which clear. */
struct bit_census {
    uint64_t ones, zeros;
};

typedef void load_function(const struct key_prefix *key_prefix, size_t level, uint64_t *entries,
                           size_t count);

struct key_prefix {
    size_t key_length, words;
    struct bit_census *census; /* for each word */
    struct extract *extracts;
    size_t *levels; /* level n is extracts[levels[n]] up to extracts[levels[n + 1]] */
    struct key_array keys;
    uint64_t index_mask;
    load_function *load;
};

/* A bit moves right by the number of gaps below it, one binary digit of that number at a time. */
static void plan_compression(struct extract *extract)
{
    unsigned rank = 0;
    for (uint64_t rest = extract->mask; rest; rest &= rest - 1, rank++) {
        unsigned position = (unsigned)__builtin_ctzll(rest);
        const unsigned gaps = position - rank;
        for (unsigned digit = 0; digit < COUNT_OF(extract->movers); digit++) {
            if (gaps >> digit & 1) {
                extract->movers[digit] |= UINT64_C(1) << position;
                position -= 1U << digit;
            }
        }
    }
}

static ALWAYS_INLINE uint64_t compress(uint64_t word, const struct extract *extract)
{
    word &= extract->mask;
    for (unsigned digit = 0; digit < COUNT_OF(extract->movers); digit++) {
        const uint64_t moving = word & extract->movers[digit];
        word ^= moving ^ moving >> (1U << digit);
    }
    return word;
}

/* Two extracts at a time, which is all that most levels have. */
static ALWAYS_INLINE void load_with(uint64_t (*gather)(uint64_t, const struct extract *),
                                    const struct key_prefix *key_prefix, size_t level, uint64_t *entries,
                                    size_t count)
{
    const struct key_array keys = key_prefix->keys;
    const size_t end = key_prefix->levels[level + 1];
    const uint64_t index_mask = key_prefix->index_mask;
    uint64_t kept = index_mask;
    for (size_t next = key_prefix->levels[level]; next < end; next += 2, kept = UINT64_MAX) {
        const struct extract a = key_prefix->extracts[next],
                             b = key_prefix->extracts[size_min(next + 1, end - 1)];
        for (size_t i = 0; i < count; i++) {
            const uint8_t *key = key_at(keys, entries[i] & index_mask);
            entries[i] = (entries[i] & kept) | gather(load_be64(key + a.offset), &a) << a.shift |
                         gather(load_be64(key + b.offset), &b) << b.shift;
        }
    }
}

static void load_portable(const struct key_prefix *key_prefix, size_t level, uint64_t *entries, size_t count)
{
    load_with(compress, key_prefix, level, entries, count);
}

#ifdef __x86_64__
__attribute__((target("bmi2"))) static inline uint64_t pext(uint64_t word, const struct extract *extract)
{
    return __builtin_ia32_pext_di(word, extract->mask);
}

__attribute__((target("bmi2"))) static void load_bmi2(const struct key_prefix *key_prefix, size_t level,
                                                      uint64_t *entries, size_t count)
{
    load_with(pext, key_prefix, level, entries, count);
}

/* Before Zen 3, AMD's PEXT is microcode that takes a step for each bit. */
static load_function *fastest_load(void)
{
    return __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam17h") ? load_bmi2 : load_portable;
}
#else
static load_function *fastest_load(void)
{
    return load_portable;
}
#endif

struct key_prefix *key_prefix_create(struct arena *arena, size_t key_length, bool portable)
{
    const size_t words = divide_up(key_length, 8);
    struct key_prefix *key_prefix = NEW(arena, struct key_prefix);
    *key_prefix = (struct key_prefix){
        .key_length = key_length,
        .words = words,
        .census = arena_alloc(arena, words * sizeof(struct bit_census) +
                                         CACHE_LINE),            /* apart from the next thread's */
        .extracts = NEW_ARRAY(arena, struct extract, 3 * words), /* a word may lie in three levels */
        .levels = NEW_ARRAY(arena, size_t, 2 * words + 1),
        .load = portable ? load_portable : fastest_load(),
    };
    return key_prefix;
}

void key_prefix_observe(struct key_prefix *key_prefix, struct key_array keys, size_t count)
{
    for (size_t word = 0; word < key_prefix->words; word++) {
        uint64_t any = 0, all = UINT64_MAX;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            uint64_t bits;
            memcpy(&bits, key_at(keys, i) + 8 * word, sizeof bits);
            any |= bits;
            all &= bits;
        }
        key_prefix->census[word].ones |= be64toh(any);
        key_prefix->census[word].zeros |= be64toh(~all);
    }
}

void key_prefix_forget(struct key_prefix *key_prefix)
{
    memset(key_prefix->census, 0, key_prefix->words * sizeof *key_prefix->census);
}

static uint64_t varying_bits(const struct key_prefix *key_prefix, size_t word)
{
    const size_t beyond_key = size_less(8 * (word + 1), key_prefix->key_length);
    return key_prefix->census[word].ones & key_prefix->census[word].zeros & UINT64_MAX << 8 * beyond_key;
}

size_t key_prefix_settle(struct key_prefix *key_prefix, struct key_array keys, unsigned index_bits)
{
    assert(index_bits <= 32);
    key_prefix->keys = keys;
    key_prefix->index_mask = (UINT64_C(1) << index_bits) - 1;
    size_t levels = 0, extracts = 0;
    int room = 0;
    for (size_t word = 0; word < key_prefix->words; word++) {
        for (uint64_t rest = varying_bits(key_prefix, word); rest;) {
            if (room == 0) {
                key_prefix->levels[levels++] = extracts;
                room = 64 - (int)index_bits;
            }
            uint64_t mask = rest;
            while (__builtin_popcountll(mask) > room)
                mask &= mask - 1;
            rest ^= mask;
            room -= __builtin_popcountll(mask);
            struct extract *extract = &key_prefix->extracts[extracts++];
            *extract =
                (struct extract){ .offset = 8 * word, .mask = mask, .shift = index_bits + (unsigned)room };
            if (key_prefix->load == load_portable)
                plan_compression(extract);
        }
    }
    key_prefix->levels[levels] = extracts;
    return levels;
}

void key_prefix_load(const struct key_prefix *key_prefix, size_t level, uint64_t *entries, size_t count)
{
    key_prefix->load(key_prefix, level, entries, count);
}

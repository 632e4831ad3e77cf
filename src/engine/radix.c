/* radix.c - sorts on the leading bits of the prefixes, and then each run of entries that agree in those.
 *
 * The leading bits are two digits, which take a counting pass each, the lower one first.  Together they have
 * far more values than there are entries, so few runs are left even where keys use few of their values, as
 * decimal digits do.  With a single digit and an insertion sort, mispredicted branches doubled the time.  The
 * digits are cut from the span between the least and the greatest prefix, not from fixed bits.  Entries whose
 * prefixes tie load the next level (key_prefix.h) and go on.
 *
 * Every pass keeps the order of equal entries, which is all that stability needs. */
#include "config.h"

#include "engine/radix.h"

#define INSERTION_LIMIT 24
#define MOST_DIGIT_BITS 11
#define MOST_DIGITS 4
#define DROPPED UINT64_MAX

/* The bits of a prefix that the entries have been put in order by. */
struct leading_bits {
    uint64_t base;
    unsigned shift;
    bool are_all; /* no lower bit varies */
};

static ALWAYS_INLINE uint64_t leading(struct leading_bits bits, uint64_t entry)
{
    return (entry - bits.base) >> bits.shift;
}

static bool in_order(const uint64_t *entries, size_t count)
{
    size_t i = 1;
    while (i < count && entries[i - 1] < entries[i])
        i++;
    return i >= count;
}

static void insertion_sort(uint64_t *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint64_t moving = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1] > moving; at--)
            entries[at] = entries[at - 1];
        entries[at] = moving;
    }
}

static ALWAYS_INLINE void sort_by_digits_of(unsigned digits, uint64_t *entries, uint64_t *spare, size_t count,
                                            struct leading_bits bits, unsigned width)
{
    const size_t values = (size_t)1 << width, mask = values - 1;
    uint32_t starts[MOST_DIGITS][1U << MOST_DIGIT_BITS];
    for (unsigned digit = 0; digit < digits; digit++)
        memset(starts[digit], 0, values * sizeof **starts);
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = leading(bits, entries[i]);
#pragma GCC unroll 4
        for (unsigned digit = 0; digit < digits; digit++, rest >>= width)
            starts[digit][rest & mask]++;
    }
    uint64_t *from = entries, *to = spare;
    for (unsigned digit = 0; digit < digits; digit++, bits.shift += width) {
        uint32_t *const next = starts[digit];
        for (uint32_t value = 0, start = 0; value < values; value++) {
            const uint32_t size = next[value];
            next[value] = start;
            start += size;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            to[next[leading(bits, from[i]) & mask]++] = from[i];
        from = to;
        to = from == spare ? entries : spare;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

/* Orders ENTRIES by so many DIGITS of BITS, which have WIDTH bits each.  It is not inlined, so that its
 * counters do not stay on the stack during recursion. */
__attribute__((noinline)) static void sort_by_digits(unsigned digits, uint64_t *entries, uint64_t *spare,
                                                     size_t count, struct leading_bits bits, unsigned width)
{
    if (digits == 2)
        sort_by_digits_of(2, entries, spare, count, bits, width);
    else
        sort_by_digits_of(digits, entries, spare, count, bits, width);
}

/* ENTRIES are not in order.  More digits than two are quicker than sorting the runs, if they end the key. */
static struct leading_bits sort_by_leading_bits(const struct radix *radix, uint64_t *entries, size_t count,
                                                bool is_last_level)
{
    uint64_t least = UINT64_MAX, greatest = 0, varying = 0;
    for (size_t i = 0; i < count; i++) {
        least = entries[i] < least ? entries[i] : least;
        greatest = entries[i] > greatest ? entries[i] : greatest;
        varying |= entries[i] ^ entries[0];
    }
    const unsigned bottom = radix->index_bits + (unsigned)__builtin_ctzll(varying >> radix->index_bits);
    const uint64_t base = least >> bottom << bottom;
    const unsigned top = bit_width(greatest - base),
                   widest = (unsigned)size_min(bit_width(count), MOST_DIGIT_BITS);
    const unsigned needed = (unsigned)divide_up(top - bottom, widest);
    const bool takes_all = needed <= (is_last_level ? MOST_DIGITS : 2);
    const struct leading_bits bits = { base, takes_all ? bottom : top - 2 * widest, takes_all };
    const unsigned digits = takes_all ? needed : 2;
    sort_by_digits(digits, entries, radix->spare, count, bits, (unsigned)divide_up(top - bits.shift, digits));
    return bits;
}

/* ENTRIES are in order, and hold the prefixes of the last level. */
static void drop_repeats(uint64_t *entries, size_t count, unsigned index_bits)
{
    for (size_t i = count; i-- > 1;)
        entries[i] |= (entries[i] ^ entries[i - 1]) >> index_bits ? 0 : DROPPED;
}

/* ENTRIES agree on all levels before LEVEL, and hold the prefixes of that one. */
static void sort_level(const struct radix *radix, uint64_t *entries, size_t count, size_t level)
{
    const bool is_last_level = level + 1 >= radix->levels;
    struct leading_bits bits = { .shift = radix->index_bits, .are_all = true };
    if (count <= INSERTION_LIMIT)
        insertion_sort(entries, count);
    else if (!in_order(entries, count))
        bits = sort_by_leading_bits(radix, entries, count, is_last_level);

    if (bits.are_all && is_last_level) {
        if (radix->dedups)
            drop_repeats(entries, count, radix->index_bits);
        return;
    }
    for (size_t end = 1; end < count; end++) {
        const size_t begin = end - 1;
        const uint64_t value = leading(bits, entries[begin]);
        if (leading(bits, entries[end]) != value)
            continue;
        while (end < count && leading(bits, entries[end]) == value)
            end++;
        if (bits.are_all)
            key_prefix_load(radix->key_prefix, level + 1, entries + begin, end - begin);
        sort_level(radix, entries + begin, end - begin, level + bits.are_all);
    }
}

size_t radix_sort(const struct radix *radix, uint64_t *entries, size_t count)
{
    if (radix->levels > 0)
        key_prefix_load(radix->key_prefix, 0, entries, count);
    sort_level(radix, entries, count, 0);
    if (!radix->dedups)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        entries[kept] = entries[i];
        kept += entries[i] != DROPPED;
    }
    return kept;
}

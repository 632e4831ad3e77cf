/* key_prefix.h - spends an entry's prefix on the key bits that vary.
 *
 * An entry is one word that stands for a record while it is sorted: some bits of its key, the prefix, above
 * its index in the round.  So entries compare as integers, and ties fall to the earlier record.
 *
 * Business keys share long heads and use four bits of each digit, so their first eight bytes tell almost
 * nothing.  A census of all keys finds the bits that are not the same in every one; packed together, those of
 * a 20-byte key commonly fit one prefix.  The rest make further levels, which only ties ever need. */
#ifndef SORTSTEP_ENGINE_KEY_PREFIX_H
#define SORTSTEP_ENGINE_KEY_PREFIX_H

#include "engine/item.h"

struct key_prefix;

/* PORTABLE rules out the processor's bit extraction, for the tests that compare the two. */
struct key_prefix *key_prefix_create(struct arena *arena, size_t key_length, bool portable);

/* Adds keys to the census. */
void key_prefix_observe(struct key_prefix *key_prefix, struct key_array keys, size_t count);
void key_prefix_forget(struct key_prefix *key_prefix);

/* Lays out the levels for KEYS, which have all been observed, above an index of at most 32 INDEX_BITS.
 * Returns their number: 0 if all keys are equal. */
size_t key_prefix_settle(struct key_prefix *key_prefix, struct key_array keys, unsigned index_bits);
/* Replaces the prefixes of ENTRIES. */
void key_prefix_load(const struct key_prefix *key_prefix, size_t level, uint64_t *entries, size_t count);

#endif

/* splitters.h - keys from a sample that cut all keys into ranges of about equal size.
 *
 * Ranges are numbered in key order.  A key that is frequent in the sample has a range to itself, which needs
 * no sorting however big it grows.  Any key has a range, even if it is nothing like those of the sample. */
#ifndef SORTSTEP_ENGINE_SPLITTERS_H
#define SORTSTEP_ENGINE_SPLITTERS_H

#include "engine/round.h"

#define MOST_PARTS ((size_t)1024)

/* Cutting a sample into so many PARTS gives fewer ranges than this, those of frequent keys included. */
static inline size_t splitters_most_ranges(size_t parts)
{
    return 2 * parts;
}

struct splitters;

/* The memory that splitters_take takes of its region. */
size_t splitters_memory(size_t key_length, size_t most_parts);
struct splitters *splitters_take(struct region *region, size_t key_length, size_t most_parts);

/* SAMPLE has at least two records for each of the PARTS, of which there are at least two.  Its keys then
 * never all fall into one range, unless that is the range of a single key.  Returns the number of ranges. */
size_t splitters_choose(struct splitters *splitters, struct sorted_round sample, size_t parts);
bool splitters_is_single_key(const struct splitters *splitters, size_t range);

/* How many of a key's first bytes decide its range. */
size_t splitters_depth(const struct splitters *splitters);
/* Sets ranges[i] to the range of key i.  Any number of threads may do so at once. */
void splitters_classify(const struct splitters *splitters, struct key_array keys, size_t count,
                        uint16_t *ranges);

#endif

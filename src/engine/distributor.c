/* distributor.c - only the booking is serial, and it touches neither keys nor records. */
#include "config.h"

#include "engine/distributor.h"

struct distributor {
    struct pages *pages;
    struct page_lists *lists;
    struct splitters *splitters;
    size_t range_count;
    atomic_bool has_splitters;
};

struct placement placement_create(struct arena *arena, const struct keyer *keyer, size_t most_records)
{
    return (struct placement){ .keys = keys_create(arena, keyer),
                               .ranges = NEW_ARRAY(arena, uint16_t, most_records),
                               .places = NEW_ARRAY(arena, uint8_t *, most_records) };
}

size_t distributor_memory(size_t key_length, size_t most_parts)
{
    return region_cost(sizeof(struct distributor)) + splitters_memory(key_length, most_parts) +
           page_lists_memory(splitters_most_ranges(most_parts));
}

struct distributor *distributor_take(struct region *region, struct pages *pages, size_t key_length,
                                     size_t most_parts)
{
    struct distributor *distributor = region_take(region, sizeof *distributor);
    *distributor = (struct distributor){ .pages = pages, .range_count = 1 };
    distributor->splitters = splitters_take(region, key_length, most_parts);
    distributor->lists = page_lists_take(region, splitters_most_ranges(most_parts));
    return distributor;
}

size_t distributor_split(struct distributor *distributor, struct sorted_round sample, size_t parts)
{
    distributor->range_count = splitters_choose(distributor->splitters, sample, parts);
    distributor->has_splitters = true;
    return distributor->range_count;
}

/* The keyer is called even while there are no splitters, so that a bad key is reported in its turn. */
bool distributor_classify(const struct distributor *distributor, const struct batch *batch,
                          struct placement *placement, struct diag *diag)
{
    placement->classified = distributor->has_splitters;
    const struct keys *keys = &placement->keys;
    const size_t wanted = placement->classified ? splitters_depth(distributor->splitters) : 0;
    for (size_t done = 0, count; done < batch->count; done += count) {
        count = size_min(batch->count - done, keys->capacity);
        if (!keys->keyer->encode(keys->keyer, batch->records + done, count, keys->array, wanted, diag))
            return false;
        if (placement->classified)
            splitters_classify(distributor->splitters, keys->array, count, placement->ranges + done);
    }
    return true;
}

void distributor_book(struct distributor *distributor, const struct batch *batch, struct placement *placement)
{
    if (!placement->classified && distributor->has_splitters) /* they were chosen while the lane waited */
        distributor_classify(distributor, batch, placement, &(struct diag){ .message = NO_MESSAGE });
    page_lists_book(distributor->lists, distributor->pages, batch->records, batch->count, placement->ranges,
                    placement->places);
}

struct page *distributor_collect(struct distributor *distributor, struct page *rest)
{
    for (size_t range = distributor->range_count; range-- > 0;) {
        const bool single_key =
            distributor->has_splitters && splitters_is_single_key(distributor->splitters, range);
        rest = page_lists_detach(distributor->lists, range, single_key, rest);
    }
    return rest;
}

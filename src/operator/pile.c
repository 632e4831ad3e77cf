/* pile.c - a key is stored in front of its record, since the engine may ask for it again on any thread. */
#include "config.h"

#include "operator/pile.h"

static bool copy_keys(const struct keyer *keyer, const struct record *records, size_t count,
                      struct key_array keys, UNUSED size_t wanted, UNUSED struct diag *diag)
{
    for (size_t i = 0; i < count; i++)
        copy_short(key_at(keys, i), records[i].data, keyer->length);
    return true;
}

struct pile *pile_create(struct pile_site *site, size_t key_length, size_t longest, unsigned weight)
{
    struct pile *pile = NEW(site->arena, struct pile);
    *pile = (struct pile){ .keyer = { .length = key_length, .encode = copy_keys },
                           .buffer = record_buffer_create(site->arena, &site->limits, key_length + longest),
                           .flow = FLOW_INITIALIZER };
    const struct sorter_spec spec = { .keyer = &pile->keyer,
                                      .limits = site->limits,
                                      .longest = key_length + longest,
                                      .usual = key_length + size_min(longest, 100),
                                      .space = site->space,
                                      .progress = site->progress,
                                      .is_side = true };
    pile->sorter = sorter_create(site->arena, &spec);
    shares_add(&site->shares, site->arena, pile->sorter, weight);
    key_cursor_open(&pile->cursor, site->arena, sorter_stream(pile->sorter), &pile->keyer);
    return pile;
}

static bool flush(struct pile *pile, bool final, struct lane *lane)
{
    const struct batch batch =
        record_buffer_batch(&pile->buffer, (struct batch){ .last = true, .final = final });
    struct sink *sink = sorter_sink(pile->sorter);
    lane->flow = &pile->flow;
    lane->chunk = pile->chunks++;
    record_buffer_clear(&pile->buffer);
    return sink->put(sink, lane, &batch);
}

bool pile_add(struct pile *pile, struct record record, struct lane *lane)
{
    memcpy(pile_key(pile) + pile->keyer.length, record.data, record_length(record));
    record_buffer_add(&pile->buffer, pile->keyer.length + record_length(record), record_origin(record));
    return !record_buffer_full(&pile->buffer) || flush(pile, false, lane);
}

bool pile_sort(struct pile *pile, struct lane *lane)
{
    return flush(pile, true, lane) && sorter_finish(pile->sorter, lane->worker, &lane->diag) &&
           key_cursor_fill(&pile->cursor, lane);
}

bool pile_drain(struct pile *pile, struct sink *sink, struct lane *lane)
{
    return flush(pile, true, lane) && sorter_finish(pile->sorter, lane->worker, &lane->diag) &&
           stream_drain(sorter_stream(pile->sorter), sink, lane->worker, 1, &lane->diag);
}

/* duplicates.c - a record waits only while its fate depends on how many more have its key. */
#include "config.h"

#include "operator/duplicates.h"

#include "engine/queue.h"

struct duplicates {
    struct serial serial;
    struct pick pick;
    struct queue *waiting; /* the first records of the key */
};

static void equip(struct serial *serial, struct wiring *wiring)
{
    ((struct duplicates *)serial)->waiting =
        queue_create(wiring->arena, wiring->space, &wiring->limits, MAX_RECORD_LENGTH);
}

static enum fate fate_of(const struct duplicates *duplicates, uint64_t number)
{
    const struct pick pick = duplicates->pick;
    return pick_admits(pick, duplicates->serial.in_group) && number <= pick.first ? FATE_KEPT
                                                                                  : FATE_DISCARDED;
}

static bool release(struct serial *serial)
{
    const struct duplicates *duplicates = (const struct duplicates *)serial;
    const uint64_t count = queue_count(duplicates->waiting);
    struct record record;
    for (uint64_t number = 1; number <= count; number++)
        if (!queue_next(duplicates->waiting, &record, serial_diag(serial)) ||
            !serial_copy(serial, record, fate_of(duplicates, number)))
            return false;
    if (count > 0)
        queue_clear(duplicates->waiting);
    return true;
}

static bool take_first(struct serial *serial, struct record record)
{
    const struct duplicates *duplicates = (const struct duplicates *)serial;
    const struct pick pick = duplicates->pick;
    const bool decided =
        serial->in_group > pick.most || (serial->in_group >= pick.least && pick.most == UINT64_MAX);
    if (!decided)
        return queue_add(duplicates->waiting, record, serial_diag(serial));
    return release(serial) && serial_pass(serial, record, fate_of(duplicates, serial->in_group));
}

static bool take_last(struct serial *serial, UNUSED struct record record)
{
    return serial->in_group == 1 || serial_copy(serial, serial->previous, FATE_DISCARDED);
}

static bool end_last(struct serial *serial)
{
    const bool kept = pick_admits(((const struct duplicates *)serial)->pick, serial->in_group);
    return serial_copy(serial, serial->previous, kept ? FATE_KEPT : FATE_DISCARDED);
}

struct serial *duplicates_create(struct arena *arena, struct pick pick, const struct keyer *keyer)
{
    static const struct serial_rules first = { .equip = equip, .take = take_first, .end_group = release },
                                     last = { .take = take_last, .end_group = end_last };
    struct duplicates *duplicates = NEW(arena, struct duplicates);
    *duplicates = (struct duplicates){ { .rules = pick.first ? &first : &last, .keyer = keyer }, pick };
    return &duplicates->serial;
}

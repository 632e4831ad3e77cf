/* serial.c - the loop around a set of rules. */
#include "config.h"

#include "operator/serial.h"

#include "engine/item.h"
#include "operator/occurrences.h"

struct serial_lane {
    struct keys keys;
    bool *starts; /* whether each record's key differs from the one before it */
    uint8_t *first_key, *last_key;
};

/* Finds which records start a key.  The batch's first is settled later, in the gate, where the key before it
 * is known. */
static bool find_starts(struct serial_lane *own, const struct batch *batch, struct diag *diag)
{
    const struct keyer *keyer = own->keys.keyer;
    const struct key_array keys = own->keys.array;
    for (size_t done = 0, count; done < batch->count; done += count) {
        if ((count = keys_encode(&own->keys, batch->records + done, batch->count - done, diag)) == 0)
            return false;
        for (size_t i = 0; i < count; i++)
            own->starts[done + i] =
                memcmp(key_at(keys, i), i > 0 ? key_at(keys, i - 1) : own->last_key, keyer->length) != 0;
        if (done == 0)
            memcpy(own->first_key, key_at(keys, 0), keyer->length);
        memcpy(own->last_key, key_at(keys, count - 1), keyer->length);
    }
    return true;
}

static bool end_group(struct serial *serial)
{
    const bool ended = serial->in_group == 0 || !serial->rules->end_group || serial->rules->end_group(serial);
    serial->in_group = 0;
    return ended;
}

static bool take_all(struct serial *serial, const struct serial_lane *own, const struct batch *batch)
{
    if (batch->count == 0)
        return true;
    if (own) {
        own->starts[0] = memcmp(own->first_key, serial->previous_key, serial->keyer->length) != 0;
        memcpy(serial->previous_key, own->last_key, serial->keyer->length);
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (own && own->starts[i] && !end_group(serial))
            return false;
        const uint64_t folded = serial->is_folded ? occurrences_folded(batch->records[i]) : 0;
        serial->folded += folded;
        serial->taken += 1 + folded;
        serial->in_group += 1 + folded;
        if (serial->rules->take && !serial->rules->take(serial, batch->records[i]))
            return false;
        serial->previous = batch->records[i];
    }
    serial->previous.data =
        memcpy(serial->previous_data, serial->previous.data, record_length(serial->previous));
    return true;
}

static bool finish(struct serial *serial)
{
    if (!end_group(serial) || (serial->rules->finish && !serial->rules->finish(serial)))
        return false;
    if (serial->rules->summarises) {
        /* How many records were folded depends on the memory, and the step's counts must not.  The sort has
         * declared those deleted, so they are taken off here, even if that wraps below zero. */
        serial->inserted = size_less(serial->kept, serial->taken);
        serial->deleted = size_less(serial->taken, serial->kept) - serial->folded;
    }
    serial->op.inserted = serial->inserted;
    op_delete(&serial->op, serial->deleted);
    return true;
}

bool serial_put(struct op *op, struct lane *lane, const struct batch *batch)
{
    struct serial *serial = (struct serial *)op;
    struct serial_lane *own = serial->keyer ? &serial->lanes[lane->index] : NULL;
    if ((own && !find_starts(own, batch, &lane->diag)) || !gate_enter(&serial->gate, lane))
        return false;
    const struct outlet kept = outlet_open(op, lane, serial->buffers[FATE_KEPT]);
    struct outlet discarded = outlet_open(op, lane, serial->buffers[FATE_DISCARDED]);
    discarded.from = NULL;
    discarded.to = op->discards;
    serial->outlets[FATE_KEPT] = kept;
    serial->outlets[FATE_DISCARDED] = discarded;
    if (!take_all(serial, own, batch) || (batch->final && !finish(serial)))
        return false;
    gate_leave(&serial->gate, lane, batch->last);
    return outlet_flush(&kept, *batch) && (!discarded.to || outlet_flush(&discarded, *batch));
}

bool serial_copy(struct serial *serial, struct record record, enum fate fate)
{
    if (serial->outlets[fate].to)
        record.data =
            memcpy(record_buffer_end(serial->outlets[fate].buffer), record.data, record_length(record));
    return serial_pass(serial, record, fate);
}

bool serial_emit(struct serial *serial, size_t length, uint64_t origin)
{
    return serial_pass(serial, record_make(serial_room(serial), length, origin), FATE_KEPT);
}

void serial_open(struct op *op, struct wiring *wiring)
{
    struct serial *serial = (struct serial *)op;
    struct arena *arena = wiring->arena;
    *serial = (struct serial){ .op = *op,
                               .rules = serial->rules,
                               .keyer = serial->keyer,
                               .use = serial->use,
                               .is_folded = serial->is_folded,
                               .previous_data = arena_alloc(arena, MAX_RECORD_LENGTH) };
    serial->previous.data = serial->previous_data;
    serial->buffers[FATE_KEPT] = wiring_buffers(wiring, serial->use);
    serial->buffers[FATE_DISCARDED] =
        op->discards ? wiring_buffers(wiring, BUFFER_OWN) : serial->buffers[FATE_KEPT];
    if (serial->keyer) {
        const size_t length = serial->keyer->length;
        serial->previous_key = arena_alloc(arena, length);
        serial->lanes = NEW_ARRAY(arena, struct serial_lane, wiring->limits.lanes);
        for (unsigned i = 0; i < wiring->limits.lanes; i++)
            serial->lanes[i] = (struct serial_lane){ .keys = keys_create(wiring->arena, serial->keyer),
                                                     .starts = NEW_ARRAY(arena, bool, wiring->limits.records),
                                                     .first_key = arena_alloc(arena, length),
                                                     .last_key = arena_alloc(arena, length) };
    }
    if (serial->rules->equip)
        serial->rules->equip(serial, wiring);
}

struct op_plan serial_plan(const char *name, struct serial *serial)
{
    static const struct op_kind kind = { sizeof *serial, serial_open, serial_put };
    return (
        struct op_plan){ .name = name, .kind = &kind, .state = &serial->op, .deletion = DELETION_OMITTED };
}

/* partitioner.c - a counting sort of a batch's pointers, so that each writer gets its share in one piece and
 * in input order, and a record costs one search however many outputs there are. */
#include "config.h"

#include "operator/partitioner.h"

struct partitioner_lane {
    struct keys keys;
    uint32_t *chosen; /* for each record, its output */
    size_t *ends;     /* for each output, where its share ends */
};

struct partitioner {
    struct op op;
    struct record_buffer *buffers;
    struct partitioner_lane *lanes;
};

size_t partition_find(const struct partition *partition, const uint8_t *key)
{
    const size_t length = partition->keyer->length;
    size_t low = 0;
    for (size_t high = partition->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const bool reached = memcmp(partition->cuts + middle * length, key, length) <= 0;
        low = reached ? middle + 1 : low;
        high = reached ? high : middle;
    }
    return low;
}

/* Leaves in ENDS how many records each output gets. */
static bool choose(const struct partition *partition, const struct partitioner_lane *own,
                   const struct batch *batch, struct diag *diag)
{
    for (size_t done = 0, count; done < batch->count; done += count) {
        if ((count = keys_encode(&own->keys, batch->records + done, batch->count - done, diag)) == 0)
            return false;
        for (size_t i = 0; i < count; i++)
            own->ends[own->chosen[done + i] =
                          (uint32_t)partition_find(partition, key_at(own->keys.array, i))]++;
    }
    return true;
}

static bool scatter(struct op *op, struct lane *lane, const struct batch *batch)
{
    const struct partitioner *partitioner = (const struct partitioner *)op;
    const struct partitioner_lane *own = &partitioner->lanes[lane->index];
    const size_t outputs = op->plan->branches.count;
    struct record *dealt = partitioner->buffers[lane->index].records;
    memset(own->ends, 0, outputs * sizeof *own->ends);
    if (!choose(op->plan->spec, own, batch, &lane->diag))
        return false;
    for (size_t i = 0, start = 0; i < outputs; i++) {
        const size_t count = own->ends[i];
        own->ends[i] = start;
        start += count;
    }
    for (size_t i = 0; i < batch->count; i++)
        dealt[own->ends[own->chosen[i]]++] = batch->records[i];
    for (size_t i = 0, start = 0; i < outputs; start = own->ends[i++]) {
        const struct batch share = { .records = dealt + start,
                                     .count = own->ends[i] - start,
                                     .last = batch->last,
                                     .final = batch->final };
        if (!op_send(op, op->branches[i], lane, share))
            return false;
    }
    return true;
}

static void open_partitioner(struct op *op, struct wiring *wiring)
{
    struct partitioner *partitioner = (struct partitioner *)op;
    const struct partition *partition = op->plan->spec;
    struct arena *arena = wiring->arena;
    partitioner->buffers = wiring_buffers(wiring, BUFFER_DEALT);
    partitioner->lanes = NEW_ARRAY(arena, struct partitioner_lane, wiring->limits.lanes);
    for (unsigned i = 0; i < wiring->limits.lanes; i++)
        partitioner->lanes[i] =
            (struct partitioner_lane){ keys_create(arena, partition->keyer),
                                       NEW_ARRAY(arena, uint32_t, wiring->limits.records),
                                       NEW_ARRAY(arena, size_t, op->plan->branches.count) };
}

const struct op_kind partitioner_kind = { sizeof(struct partitioner), open_partitioner, scatter };

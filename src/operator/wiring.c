/* wiring.c - buffers for each lane, and the division of memory. */
#include "config.h"

#include "operator/wiring.h"

#include "record/selection.h"

/* The program's code, its libraries and stacks, which no arena knows of. */
#define PROCESS_MEMORY (3840 * KIB)
#define THREAD_MEMORY (256 * KIB)

struct memory_share {
    struct sorter *sorter;
    double weight;
};

struct wiring wiring_apart(const struct wiring *wiring, unsigned lanes)
{
    struct wiring apart = *wiring;
    apart.lent = (struct lent){ .workspace_size = 0 };
    apart.limits.lanes = lanes;
    return apart;
}

struct record_buffer *wiring_buffers(struct wiring *wiring, enum buffer_use use)
{
    if (use == BUFFER_OWN || !wiring->lent.buffers[use]) {
        const bool points_only = use == BUFFER_SELECTED || use == BUFFER_DEALT;
        const struct batch_limits limits = { .bytes = points_only ? 0 : wiring->limits.bytes,
                                             .records = wiring->limits.records };
        wiring->lent.buffers[use] = NEW_ARRAY(wiring->arena, struct record_buffer, wiring->limits.lanes);
        for (unsigned i = 0; i < wiring->limits.lanes; i++)
            wiring->lent.buffers[use][i] =
                record_buffer_create(wiring->arena, &limits, points_only ? 0 : WIDEST_RECORD);
    }
    return wiring->lent.buffers[use];
}

uint8_t **wiring_workspaces(struct wiring *wiring, size_t size)
{
    if (!wiring->lent.workspaces || size > wiring->lent.workspace_size) {
        wiring->lent.workspace_size = size_max(size, 2 * wiring->lent.workspace_size);
        wiring->lent.workspaces = NEW_ARRAY(wiring->arena, uint8_t *, wiring->limits.lanes);
        for (unsigned i = 0; i < wiring->limits.lanes; i++)
            wiring->lent.workspaces[i] = arena_alloc(wiring->arena, wiring->lent.workspace_size);
    }
    return wiring->lent.workspaces;
}

uint64_t *wiring_selection(const struct wiring *wiring)
{
    return NEW_ARRAY(wiring->arena, uint64_t, selection_words(wiring->limits.records));
}

size_t memory_in_use(const struct arena *arena, unsigned threads)
{
    return PROCESS_MEMORY + threads * THREAD_MEMORY + arena_size(arena);
}

void shares_add(struct memory_shares *shares, struct arena *arena, struct sorter *sorter, uint64_t weight)
{
    *LIST_ADD(arena, shares->list) = (struct memory_share){ sorter, (double)weight };
    shares->least += sorter_least_memory(sorter);
    shares->weight += (double)weight;
}

void shares_give(const struct memory_shares *shares, struct arena *arena, size_t size)
{
    const double spare = (double)size_less(size, shares->least);
    for (const struct memory_share *share = shares->list.items; share < LIST_END(shares->list); share++)
        sorter_give_memory(share->sorter, arena,
                           sorter_least_memory(share->sorter) +
                               (size_t)(share->weight / shares->weight * spare));
}

/* wiring.c - buffers for each lane. */
#include "config.h"

#include "step/wiring.h"

#include "base/signals.h"
#include "record/marks.h"

struct wiring wiring_apart(const struct wiring *wiring, unsigned lanes)
{
    struct wiring apart = {
        .arena = wiring->arena, .pace = wiring->pace, .space = wiring->space, .progress = wiring->progress
    };
    apart.pace.lanes = lanes;
    return apart;
}

struct shelf *wiring_shelves(struct wiring *wiring, enum shelf_use use)
{
    if (use == SHELF_OWN || !wiring->shelves[use]) {
        const bool points_only = use == SHELF_SELECTED || use == SHELF_DEALT;
        const struct pace pace = { .bytes = points_only ? 0 : wiring->pace.bytes,
                                   .records = wiring->pace.records };
        wiring->shelves[use] = NEW_ARRAY(wiring->arena, struct shelf, wiring->pace.lanes);
        for (unsigned i = 0; i < wiring->pace.lanes; i++)
            wiring->shelves[use][i] = shelf_create(wiring->arena, &pace, points_only ? 0 : WIDEST_RECORD);
    }
    return wiring->shelves[use];
}

uint8_t **wiring_workspaces(struct wiring *wiring, size_t size)
{
    if (!wiring->workspaces || size > wiring->workspace_size) {
        wiring->workspace_size = size_max(size, 2 * wiring->workspace_size);
        wiring->workspaces = NEW_ARRAY(wiring->arena, uint8_t *, wiring->pace.lanes);
        for (unsigned i = 0; i < wiring->pace.lanes; i++)
            wiring->workspaces[i] = arena_alloc(wiring->arena, wiring->workspace_size);
    }
    return wiring->workspaces;
}

uint64_t *wiring_marks(const struct wiring *wiring)
{
    return NEW_ARRAY(wiring->arena, uint64_t, marks_words(wiring->pace.records));
}

struct outlet outlet_open(struct sink *sink, struct lane *lane, struct shelf *shelves)
{
    shelf_clear(&shelves[lane->index]);
    return (struct outlet){ sink, lane, &shelves[lane->index] };
}

bool outlet_flush(const struct outlet *outlet, struct batch made_from)
{
    const struct batch batch = shelf_batch(outlet->shelf, made_from);
    shelf_clear(outlet->shelf);
    return signals_check(&outlet->lane->diag) &&
           (!outlet->sink || sink_put(outlet->sink, outlet->lane, batch));
}

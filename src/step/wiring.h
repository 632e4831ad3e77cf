/* wiring.h - what a step's parts are made from.  They take all their memory while they are wired up, so the
 * arena's size then tells whether the pace fits the budget. */
#ifndef SORTSTEP_STEP_WIRING_H
#define SORTSTEP_STEP_WIRING_H

#include "plan/plan.h"

/* The most that a part writes for one record: the longest there is, with a control character and VLTRAIL. */
#define WIDEST_RECORD (MAX_RECORD_LENGTH + 64)

/* A lane serves the groups one after another, so a thousand of them share one shelf for each use. */
enum shelf_use {
    SHELF_OWN,
    SHELF_SELECTED,
    SHELF_SHAPED,
    SHELF_VARIED,
    SHELF_DEALT,
    SHELF_FRAMED,
    SHELF_USES
};

struct wiring {
    struct arena *arena;
    struct pace pace;
    const struct work_space *space;
    struct progress *progress;

    struct shelf *shelves[SHELF_USES];
    uint8_t **workspaces;
    size_t workspace_size;
};

/* For a stream that runs beside those of WIRING, and so shares nothing with them. */
struct wiring wiring_apart(const struct wiring *wiring, unsigned lanes);

/* Each of these gives an array with an item for each lane. */
struct shelf *wiring_shelves(struct wiring *wiring, enum shelf_use use);
uint8_t **wiring_workspaces(struct wiring *wiring, size_t size);

uint64_t *wiring_marks(const struct wiring *wiring);

/* Gathers records on a shelf, and hands them to a sink whenever that is full. */
struct outlet {
    struct sink *sink; /* NULL: they are dropped */
    struct lane *lane;
    struct shelf *shelf;
};

struct outlet outlet_open(struct sink *sink, struct lane *lane, struct shelf *shelves);

/* Hands over what is there, as standing where MADE_FROM stood in its chunk. */
bool outlet_flush(const struct outlet *outlet, struct batch made_from);

/* To be called after each record that is put on the shelf. */
static inline bool outlet_settle(const struct outlet *outlet)
{
    return !shelf_full(outlet->shelf) || outlet_flush(outlet, (struct batch){ NULL });
}

static inline bool sink_put(struct sink *sink, struct lane *lane, struct batch batch)
{
    return sink->put(sink, lane, &batch);
}

#endif

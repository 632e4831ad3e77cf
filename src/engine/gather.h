/* gather.h - the engine's source: sorts rounds, and turns them into chunks of records for the lanes.
 *
 * Each round in progress has a slot, and each slot belongs to a lane.  A lane that wants a chunk takes one of
 * the oldest round, if that is its own.  If not, it sorts the next round in a free slot.  Only if it has none
 * does it take a chunk of another lane's round.  So some lanes sort while another writes, and there is no
 * barrier between rounds. */
#ifndef SORTSTEP_ENGINE_GATHER_H
#define SORTSTEP_ENGINE_GATHER_H

#include "base/progress.h"
#include "base/stream.h"
#include "engine/round.h"

/* The first member of whatever makes rounds.  No key of a round is below one of the round before. */
struct round_maker {
    size_t slots; /* at most gather_most_slots */
    /* Chooses the records of the next round.  The last round in SLOT is done with, and so are all but the
     * latest SLOTS - 1.  These calls never overlap. */
    bool (*begin)(struct round_maker *maker, size_t slot, struct worker *worker, bool *final,
                  struct diag *diag);
    /* Opens ROUND, and adds those records.  This may overlap the calls for other slots. */
    void (*fill)(struct round_maker *maker, size_t slot, struct round *round);
};

/* Rounds differ in size, so a lane often has one ready before its turn to write.  A second slot keeps it
 * busy. */
static inline size_t gather_most_slots(unsigned lanes)
{
    return lanes > 1 ? 2 * (size_t)lanes : 1;
}

struct gather;

/* When writing a run, leave every member zero. */
struct gather_options {
    struct progress *progress; /* is told the bytes gathered, or NULL */
    bool with_keys;            /* each record lies behind its key: see item_key */
    bool as_lines;             /* each is followed by a line feed, as a text output has it */
    bool on_one_lane; /* only one lane pulls, so it calls on other threads to sort rounds beside its own */
};

/* LONGEST bounds a record.  With DEDUPS each round keeps only its first record of a key. */
struct gather *gather_create(struct arena *arena, const struct keyer *keyer,
                             const struct batch_limits *limits, size_t longest, bool dedups);
/* The records of MAKER's rounds.  Any earlier stream of GATHER is over. */
struct stream *gather_start(struct gather *gather, struct round_maker *maker, struct gather_options options);
/* How many records dedup has dropped, in all of its streams. */
uint64_t gather_dropped(const struct gather *gather);

/* The stream that gather_start returns.  It is the same object every time, so it can be wired beforehand. */
struct stream *gather_stream(struct gather *gather);

#endif

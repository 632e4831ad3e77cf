/* keys.h - records whose keys have the shapes that trouble a sample or a radix sort, and a naive sort to
 * judge by. A record's key is its first bytes, with zeros for those that it lacks. */
#ifndef SORTSTEP_TESTS_KEYS_H
#define SORTSTEP_TESTS_KEYS_H

#include "engine/item.h"
#include "records.h"

enum shape {
    SHAPE_RANDOM,
    SHAPE_EQUAL,
    SHAPE_HEAVY,       /* nine in ten are one key */
    SHAPE_DIGITS,      /* digits behind a shared head */
    SHAPE_LAST_BYTE,   /* only that differs */
    SHAPE_LATE_TIES,   /* a few keys that differ in every bit, each with its own last byte */
    SHAPE_SINGLE_BITS, /* one bit is set, so buckets divide as unevenly as they can */
    SHAPE_ASCENDING,
    SHAPE_DESCENDING,
    SHAPE_SHIFTING, /* random, but the later half share their head, which no early sample foresees */
    SHAPES
};

struct key_spec {
    enum shape shape;
    size_t count, key_length;
    size_t shortest, longest; /* of the records */
};

/* The origins count from 1. */
struct records keys_generate(struct arena *arena, struct dice *dice, struct key_spec spec);
/* A copy in key order, with ties in their given order. */
struct records keys_sorted(struct arena *arena, struct records records, size_t key_length);
struct keyer keys_keyer(size_t key_length);
/* The first of each key among SORTED. */
struct records keys_firsts(struct arena *arena, struct records sorted, size_t key_length);
/* Copies of RECORDS, as the engine would store them. */
struct records keys_stored(struct arena *arena, struct records records);
struct key_array keys_of(struct arena *arena, struct records records, size_t key_length);
/* 0, 1, 2 and so on: the entries of a round before they have prefixes. */
uint64_t *keys_indexes(struct arena *arena, size_t count);

#endif

/* fold.c - one hash table for all lanes.
 *
 * A lane looks its keys up and reads its values outside the gate.  In the gate it enters new keys and adds
 * the values. So totals are those of a sum from left to right, which a table for each lane could not promise,
 * and a record whose key is known is never copied.  When folding stops, the table's records are passed on
 * ahead of all later ones. */
#include "config.h"

#include "engine/fold.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MOST_KEYS ((size_t)1 << 20)
/* Up to this size the table grows even if no key repeats, since keys may well come in long cycles. */
#define TRIAL_BYTES (20 * MIB)
/* Keys are numbered from 1, in the order in which they came. */
#define NO_KEY 0

struct fold_lane {
    struct keys keys;
    size_t *homes;   /* the cell at which the search for each of KEYS starts */
    uint32_t *found; /* the number of each record's key */
    uint8_t *values;
};

struct fold {
    struct sink sink;
    struct sink *next;
    const struct fold_rules *rules;
    size_t key_length, value_size;
    size_t portion; /* the records whose values a lane has room for */
    struct fold_lane *lanes;
    _Atomic uint32_t *cells; /* key numbers; at least half of them are NO_KEY */
    size_t cell_count, most_keys;
    uint8_t *keys; /* by number.  They lie apart from the totals, which change while other lanes search */
    atomic_bool stopped;
    uint8_t padding[CACHE_LINE];

    struct gate gate; /* guards the rest */
    uint8_t *totals;
    bool *added;
    uint8_t *firsts; /* stored records, end to end */
    size_t key_count, firsts_used, firsts_size;
    size_t next_review; /* the count of keys at which it is asked again whether they will all fit */
    size_t keys_at_review;
    uint64_t dropped, dropped_bytes, dropped_at_review;
    struct record_buffer passed;
};

static ALWAYS_INLINE size_t home_of(const struct fold *fold, const uint8_t *key)
{
    return (size_t)((uint128)XXH3_64bits(key, fold->key_length) * fold->cell_count >> 64);
}

/* The number of KEY, or NO_KEY.  *CELL moves on from its home to where it is, or belongs. */
static ALWAYS_INLINE uint32_t search(const struct fold *fold, const uint8_t *key, size_t *cell)
{
    for (;; *cell = *cell + 1 < fold->cell_count ? *cell + 1 : 0) {
        const uint32_t number = atomic_load_explicit(&fold->cells[*cell], memory_order_acquire);
        if (number == NO_KEY || same_bytes(fold->keys + number * fold->key_length, key, fold->key_length))
            return number;
    }
}

/* In three passes, so that the cache misses of a big table overlap. */
static bool look_up(const struct fold *fold, struct lane *lane, const struct batch *batch)
{
    const struct fold_lane *own = &fold->lanes[lane->index];
    for (size_t done = 0, count; done < batch->count; done += count) {
        if ((count = keys_encode(&own->keys, batch->records + done, batch->count - done, &lane->diag)) == 0)
            return false;
        for (size_t i = 0; i < count; i++) {
            own->homes[i] = home_of(fold, key_at(own->keys.array, i));
            __builtin_prefetch(&fold->cells[own->homes[i]]);
        }
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(fold->keys +
                               atomic_load_explicit(&fold->cells[own->homes[i]], memory_order_relaxed) *
                                   fold->key_length);
        for (size_t i = 0; i < count; i++)
            own->found[done + i] = search(fold, key_at(own->keys.array, i), &own->homes[i]);
    }
    return true;
}

/* The share of recent records whose keys were known is about the share of all keys that the table holds. */
static bool all_keys_may_fit(struct fold *fold)
{
    if (fold->key_count < fold->next_review)
        return true;
    const uint64_t known = fold->dropped - fold->dropped_at_review;
    const uint64_t unknown = fold->key_count - fold->keys_at_review;
    fold->keys_at_review = fold->key_count;
    fold->dropped_at_review = fold->dropped;
    fold->next_review *= 2;
    return (uint128)fold->key_count * (known + unknown) <= (uint128)2 * fold->most_keys * known;
}

/* In the gate.  Makes RECORD the first of its KEY, which belongs in CELL.  False if the table should grow no
 * more. */
static bool enter(struct fold *fold, struct record record, const uint8_t *key, size_t cell,
                  const uint8_t *values)
{
    const size_t size = item_size(record_length(record));
    if (fold->key_count == fold->most_keys || size > fold->firsts_size - fold->firsts_used ||
        !all_keys_may_fit(fold))
        return false;
    const size_t number = ++fold->key_count;
    item_store(fold->firsts + fold->firsts_used, record);
    fold->firsts_used += size;
    memcpy(fold->keys + number * fold->key_length, key, fold->key_length);
    memcpy(fold->totals + number * fold->value_size, values, fold->value_size);
    atomic_store_explicit(&fold->cells[cell], (uint32_t)number, memory_order_release);
    return true;
}

/* In the gate.  Returns how many of the COUNT records it could take. */
static size_t take(struct fold *fold, const struct fold_lane *own, const struct record *records, size_t count)
{
    const struct fold_rules *rules = fold->rules;
    for (size_t i = 0; i < count; i++) {
        uint8_t *values = own->values + i * fold->value_size;
        uint32_t number = own->found[i];
        if (number == NO_KEY) { /* it may have been entered since */
            uint8_t *key = own->keys.array.first;
            keyer_encode_again(own->keys.keyer, &records[i], 1, key);
            size_t cell = home_of(fold, key);
            if ((number = search(fold, key, &cell)) == NO_KEY) {
                if (!enter(fold, records[i], key, cell, values))
                    return i;
                continue;
            }
        }
        if (rules) {
            if (!rules->add(rules, fold->totals + number * fold->value_size, values))
                return i;
            fold->added[number] = true;
        }
        fold->dropped++;
        fold->dropped_bytes += record_length(records[i]);
    }
    return count;
}

/* What the record of a key that has been added to is passed on with. */
enum passing { LAST_TOTALS, PARTIAL_TOTALS, NOTHING_TO_ADD };

static void rewrite(struct fold *fold, size_t number, uint8_t *record, enum passing passing)
{
    const struct fold_rules *rules = fold->rules;
    const uint8_t *totals = fold->totals + number * fold->value_size;
    if (passing == LAST_TOTALS) {
        rules->store(rules, totals, record);
    } else if (passing == PARTIAL_TOTALS) {
        rules->store_partial(rules, totals, record);
    } else { /* it takes the place of a record that was dropped */
        rules->clear(rules, record);
        fold->dropped--;
        fold->dropped_bytes -= record_length(item_record(record));
    }
}

/* In the gate. */
static bool pass_on(struct fold *fold, struct lane *lane, enum passing passing)
{
    uint8_t *item = fold->firsts;
    for (size_t number = 1; number <= fold->key_count;) {
        record_buffer_clear(&fold->passed);
        for (; number <= fold->key_count && !record_buffer_full(&fold->passed); number++) {
            const struct record record = item_record(item + ITEM_TAG_SIZE);
            if (fold->added[number])
                rewrite(fold, number, item + ITEM_TAG_SIZE, passing);
            if (fold->added[number] || passing != NOTHING_TO_ADD)
                record_buffer_refer(&fold->passed, record);
            item += item_size(record_length(record));
        }
        if (!fold->next->put(fold->next, lane,
                             &(struct batch){ .records = fold->passed.records, .count = fold->passed.count }))
            return false;
    }
    return true;
}

/* In the gate.  Passes on the record of each key, and folds no more. */
static bool stop(struct fold *fold, struct lane *lane, bool early)
{
    fold->stopped = true;
    if (early && fold->rules && fold->rules->clear)
        return pass_on(fold, lane, PARTIAL_TOTALS) && pass_on(fold, lane, NOTHING_TO_ADD);
    return pass_on(fold, lane, LAST_TOTALS);
}

/* Takes records off the front of REST. */
static bool fold_portion(struct fold *fold, struct lane *lane, struct batch *rest)
{
    const struct fold_lane *own = &fold->lanes[lane->index];
    const struct batch portion = { .records = rest->records, .count = size_min(rest->count, fold->portion) };
    if (!look_up(fold, lane, &portion))
        return false;
    const size_t loaded = fold->rules
                              ? fold->rules->load(fold->rules, portion.records, portion.count, own->values)
                              : portion.count;
    if (!gate_enter(&fold->gate, lane))
        return false;
    if (fold->stopped)
        return true;
    const size_t taken = take(fold, own, portion.records, loaded);
    rest->records += taken;
    rest->count -= taken;
    return taken == portion.count || stop(fold, lane, true);
}

static bool fold_put(struct sink *sink, struct lane *lane, const struct batch *batch)
{
    struct fold *fold = (struct fold *)sink;
    struct batch rest = *batch;
    while (rest.count > 0 && !fold->stopped)
        if (!fold_portion(fold, lane, &rest))
            return false;
    if (!gate_enter(&fold->gate, lane) || (batch->final && !fold->stopped && !stop(fold, lane, false)))
        return false;
    gate_leave(&fold->gate, lane, batch->last);
    return fold->next->put(fold->next, lane, &rest);
}

struct fold *fold_create(struct arena *arena, const struct keyer *keyer, const struct fold_rules *rules,
                         const struct batch_limits *limits, struct sink *next)
{
    const size_t value_size = rules ? rules->size : 0;
    struct fold *fold = NEW(arena, struct fold);
    *fold = (struct fold){ .sink = { fold_put },
                           .next = next,
                           .rules = rules,
                           .key_length = keyer->length,
                           .value_size = value_size,
                           .portion = size_clamp(limits->bytes / size_max(value_size, 1), 1, limits->records),
                           .lanes = NEW_ARRAY(arena, struct fold_lane, limits->lanes),
                           .passed = { .records = NEW_ARRAY(arena, struct record, limits->records),
                                       .most_records = limits->records,
                                       .most_bytes = limits->bytes } };
    for (struct fold_lane *own = fold->lanes; own < fold->lanes + limits->lanes; own++) {
        own->keys = keys_create(arena, keyer);
        own->homes = NEW_ARRAY(arena, size_t, own->keys.capacity);
        own->found = NEW_ARRAY(arena, uint32_t, fold->portion);
        own->values = arena_alloc(arena, fold->portion * value_size);
    }
    return fold;
}

size_t fold_give_memory(struct fold *fold, struct arena *arena, size_t size, size_t most_keys,
                        size_t usual_length)
{
    const size_t per_key = 2 * sizeof *fold->cells + fold->key_length + fold->value_size + sizeof(bool) +
                           item_size(usual_length);
    const size_t numbers =
        size_min(size / per_key, size_min(most_keys, MOST_KEYS) + 1); /* NO_KEY is one of them */
    fold->stopped = numbers < 2;
    if (fold->stopped)
        return 0;
    fold->most_keys = numbers - 1;
    fold->next_review = divide_up(TRIAL_BYTES, per_key);
    fold->cell_count = 2 * numbers;
    fold->firsts_size = numbers * item_size(usual_length);
    fold->cells = NEW_ARRAY(arena, _Atomic uint32_t, fold->cell_count);
    fold->keys = arena_alloc(arena, numbers * fold->key_length);
    fold->totals = arena_alloc(arena, numbers * fold->value_size);
    fold->added = NEW_ARRAY(arena, bool, numbers);
    fold->firsts = arena_alloc(arena, fold->firsts_size);
    return numbers * per_key;
}

struct sink *fold_sink(struct fold *fold)
{
    return &fold->sink;
}

struct fold_totals fold_totals(const struct fold *fold)
{
    return (struct fold_totals){ fold->dropped, fold->dropped_bytes };
}

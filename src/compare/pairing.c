/* pairing.c - a merge join of two piles, in the order of key and number.  A group may be of any size, so
 * pairs are sought only among its next few records on each side. */
#include "config.h"

#include "compare/pairing.h"

#define PILE_WEIGHT 15 /* percent of the memory for sorting, for each side */
#define CANDIDATES 16
/* A record that so many others have been paired ahead of is taken to have no partner. */
#define MOST_PASSED_OVER 64

struct unpaired {
    struct record record;
    struct span image;
    size_t passed_over;
    uint8_t *room; /* for both */
};

struct pairing_side {
    struct pile *pile;
    struct unpaired candidates[CANDIDATES];
    size_t count;
};

struct pairing {
    const struct terms *terms;
    struct findings *findings;
    struct order_tracker *order;
    size_t key_length;
    struct pairing_side sides[SIDES];

    uint8_t *key;     /* of the group in hand */
    uint64_t gap;     /* the same with no key: how many equal records lie before it */
    size_t tolerated; /* the greatest distance of its pairs so far */
};

struct pairing *pairing_create(struct pile_site *site, struct findings *findings, struct order_tracker *order)
{
    const struct terms *terms = findings->terms;
    struct pairing *pairing = NEW(site->arena, struct pairing);
    *pairing = (struct pairing){ .terms = terms,
                                 .findings = findings,
                                 .order = order,
                                 .key_length = terms_key_length(terms),
                                 .key = arena_alloc(site->arena, terms_key_length(terms)) };
    for (struct pairing_side *side = pairing->sides; side < pairing->sides + SIDES; side++) {
        side->pile = pile_create(site, pairing->key_length + sizeof(uint64_t), RDW_LENGTH + terms->longest,
                                 PILE_WEIGHT);
        for (size_t i = 0; i < CANDIDATES; i++)
            side->candidates[i].room = arena_alloc(site->arena, RDW_LENGTH + 2 * terms->longest);
    }
    return pairing;
}

bool pairing_add(struct pairing *pairing, enum side_name side, struct record record, struct image image,
                 struct lane *lane)
{
    struct pile *pile = pairing->sides[side].pile;
    image_key(pairing->terms, image, pile_key(pile));
    store_be(pile_key(pile) + pairing->key_length, sizeof(uint64_t), record_origin(record));
    return pile_add(pile, record, lane);
}

static uint64_t gap_of(const struct pairing_side *side)
{
    return key_cursor_at_end(&side->pile->cursor)
               ? UINT64_MAX
               : record_origin(pile_record(side->pile)) - 1 - key_cursor_passed(&side->pile->cursor);
}

static void begin_group(struct pairing *pairing)
{
    const struct pairing_side *old = &pairing->sides[SIDE_OLD], *new = &pairing->sides[SIDE_NEW];
    const bool new_first = key_cursor_order(&old->pile->cursor, &new->pile->cursor, pairing->key_length) > 0;
    memcpy(pairing->key, key_cursor_key(&(new_first ? new : old)->pile->cursor), pairing->key_length);
    pairing->gap = gap_of(old) < gap_of(new) ? gap_of(old) : gap_of(new);
    pairing->tolerated = 0;
}

static bool is_in_group(const struct pairing *pairing, const struct pairing_side *side)
{
    return pairing->terms->keyer ? key_cursor_has_key(&side->pile->cursor, pairing->key, pairing->key_length)
                                 : gap_of(side) == pairing->gap;
}

static bool refill(struct pairing *pairing, enum side_name name, struct lane *lane)
{
    struct pairing_side *side = &pairing->sides[name];
    while (side->count < CANDIDATES && is_in_group(pairing, side)) {
        struct unpaired *candidate = &side->candidates[side->count++];
        struct record record = pile_record(side->pile);
        record.data = memcpy(candidate->room, record.data, record_length(record));
        struct span image = image_remake(pairing->findings->imagers[name], record).bytes;
        image.data = memcpy(candidate->room + record_length(record), image.data, image.length);
        *candidate = (struct unpaired){ .record = record, .image = image, .room = candidate->room };
        if (!key_cursor_advance(&side->pile->cursor, lane))
            return false;
    }
    return true;
}

static void remove_candidate(struct pairing_side *side, size_t index)
{
    const struct unpaired removed = side->candidates[index];
    for (size_t i = 0; i < index; i++)
        side->candidates[i].passed_over++;
    memmove(&side->candidates[index], &side->candidates[index + 1], (--side->count - index) * sizeof removed);
    side->candidates[side->count] = removed;
}

/* The number of bytes in which A and B differ. */
static size_t distance(struct span a, struct span b)
{
    const size_t common = size_min(a.length, b.length);
    size_t count = size_max(a.length, b.length) - common, at = 0;
    for (; at + sizeof(uint64_t) <= common; at += sizeof(uint64_t)) {
        const uint64_t bits = load_be64(a.data + at) ^ load_be64(b.data + at);
        const uint64_t ones = ((((bits & EACH_BYTE(0x7F)) + EACH_BYTE(0x7F)) | bits) >> 7) & EACH_BYTE(1);
        count += (size_t)(ones * EACH_BYTE(1) >> 56);
    }
    for (; at < common; at++)
        count += a.data[at] != b.data[at];
    return count;
}

struct candidate_pair {
    size_t index[SIDES], distance;
};

/* The search stops at a pair that is as close as an earlier pair of the group, so that it is short when every
 * record has the same change. */
static struct candidate_pair closest_pair(const struct pairing *pairing)
{
    const struct pairing_side *old = &pairing->sides[SIDE_OLD], *new = &pairing->sides[SIDE_NEW];
    struct candidate_pair best = { .distance = SIZE_MAX };
    for (size_t i = 0; i < old->count && best.distance > pairing->tolerated; i++) {
        for (size_t j = 0; j < new->count &&best.distance > pairing->tolerated; j++) {
            const size_t apart = distance(old->candidates[i].image, new->candidates[j].image);
            best = apart < best.distance ? (struct candidate_pair){ { i, j }, apart } : best;
        }
    }
    return best;
}

/* With no key to say so, two records are one only if they have the same number or are mostly alike. */
static bool is_credible(const struct pairing *pairing, const struct unpaired *old, const struct unpaired *new)
{
    return pairing->terms->keyer || record_origin(old->record) == record_origin(new->record) ||
           2 * distance(old->image, new->image) <= size_max(old->image.length, new->image.length);
}

static bool pair_up(struct pairing *pairing, const size_t index[SIDES], struct lane *lane)
{
    const struct record pair[SIDES] = { pairing->sides[SIDE_OLD].candidates[index[SIDE_OLD]].record,
                                        pairing->sides[SIDE_NEW].candidates[index[SIDE_NEW]].record };
    findings_add_changed(pairing->findings, pair);
    for (size_t side = 0; side < SIDES; side++)
        remove_candidate(&pairing->sides[side], index[side]);
    return !pairing->terms->keyer ||
           order_note(pairing->order, record_origin(pair[SIDE_OLD]), record_origin(pair[SIDE_NEW]), 1,
                      order_key(pairing->key, pairing->key_length), lane);
}

/* The first candidate of a side can wait no longer.  Its partner, if it has one, has waited about as long. */
static bool settle_first(struct pairing *pairing, enum side_name name, struct lane *lane)
{
    const struct unpaired *first = pairing->sides[name].candidates;
    const struct pairing_side *other = &pairing->sides[!name];
    struct candidate_pair best = { .distance = SIZE_MAX };
    for (size_t i = 0; i < other->count && 2 * other->candidates[i].passed_over >= first->passed_over; i++) {
        const size_t apart = distance(first->image, other->candidates[i].image);
        if (apart < best.distance && is_credible(pairing, first, &other->candidates[i])) {
            best.index[!name] = i;
            best.distance = apart;
        }
    }
    if (best.distance < SIZE_MAX)
        return pair_up(pairing, best.index, lane);
    findings_add_single(pairing->findings, name, first->record);
    remove_candidate(&pairing->sides[name], 0);
    return true;
}

/* Settles at least one candidate. */
static bool settle(struct pairing *pairing, struct lane *lane)
{
    const struct unpaired *old = pairing->sides[SIDE_OLD].candidates,
                          *new = pairing->sides[SIDE_NEW].candidates;
    for (enum side_name name = SIDE_OLD; name < SIDES; name++) {
        const struct pairing_side *side = &pairing->sides[name];
        if (side->count > 0 &&
            (pairing->sides[!name].count == 0 || side->candidates[0].passed_over > MOST_PASSED_OVER))
            return settle_first(pairing, name, lane);
    }
    const struct candidate_pair best = closest_pair(pairing);
    if (!is_credible(pairing, &old[best.index[SIDE_OLD]], &new[best.index[SIDE_NEW]]))
        return settle_first(
            pairing, record_origin(old->record) <= record_origin(new->record) ? SIDE_OLD : SIDE_NEW, lane);
    pairing->tolerated = size_max(pairing->tolerated, best.distance);
    return pair_up(pairing, best.index, lane);
}

static bool settle_group(struct pairing *pairing, struct lane *lane)
{
    begin_group(pairing);
    while (refill(pairing, SIDE_OLD, lane) && refill(pairing, SIDE_NEW, lane)) {
        if (pairing->sides[SIDE_OLD].count + pairing->sides[SIDE_NEW].count == 0)
            return true;
        if (!settle(pairing, lane))
            return false;
    }
    return false;
}

bool pairing_run(struct pairing *pairing, struct lane *lane)
{
    struct pile *old = pairing->sides[SIDE_OLD].pile, *new = pairing->sides[SIDE_NEW].pile;
    bool going = pile_sort(old, lane) && pile_sort(new, lane);
    while (going && !(key_cursor_at_end(&old->cursor) && key_cursor_at_end(&new->cursor)))
        going = settle_group(pairing, lane);
    return going;
}

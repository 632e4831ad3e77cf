/* splitters.c - the splitters form a trie whose edges are words of eight bytes.
 *
 * A node stands for neighbouring splitters.  It skips the bytes that they all share, and has a child for each
 * value of the word that follows.  Most keys differ from every word of the root, so that one binary search
 * among integers places them.  That search has no branch.  An index by the word's first bits spares it most
 * of its steps where keys are evenly spread; the index alone would crowd decimal digits, or a few busy
 * accounts, into a few cells.
 *
 * Splitters are cut to the length that tells them from their neighbours in the sample, so that the later
 * fields of a key need not be encoded to place it.
 *
 * A key's position is 2n if it lies just below splitter n, and 2n + 1 if it equals it. */
#include "config.h"

#include "engine/splitters.h"

/* Searches that advance in step, so that each hides the latency of the others' loads. */
#define SEARCHES 8
#define CELLS_PER_PART 16
/* One splitter in so many may be cut too short, as those within a busy account are.  Their range is divided
 * again if it grows too big. */
#define UNTOLD_SHARE 32

struct trie_node {
    uint16_t first, end;      /* its splitters */
    uint16_t child, children; /* the first of them, and their number */
    uint32_t shared;          /* the length of its splitters' common head */
};

struct splitters {
    size_t key_length; /* as far as the splitters go */
    size_t count, node_count;
    uint8_t *keys;
    struct trie_node *nodes;
    uint64_t *words;     /* for each node, that which leads to it */
    uint16_t *ranges;    /* for each position */
    bool *is_single_key; /* for each range */

    /* The index of the root's children: a cell gives the first of SPAN children among which its words are
     * found. */
    uint16_t *cells;
    size_t last_cell, span;
    unsigned shift;
};

size_t splitters_memory(size_t key_length, size_t most_parts)
{
    const size_t most = splitters_most_ranges(most_parts); /* it bounds the nodes and the positions too */
    return region_cost(sizeof(struct splitters)) + region_cost(most_parts * key_length + KEY_SLACK) +
           region_cost(most * sizeof(struct trie_node)) + region_cost(most * sizeof(uint64_t)) +
           region_cost(most * sizeof(uint16_t)) + region_cost(most * sizeof(bool)) +
           region_cost(most_parts * CELLS_PER_PART * sizeof(uint16_t));
}

struct splitters *splitters_take(struct region *region, size_t key_length, size_t most_parts)
{
    const size_t most = splitters_most_ranges(most_parts);
    struct splitters *splitters = region_take(region, sizeof *splitters);
    splitters->keys = region_take(region, most_parts * key_length + KEY_SLACK);
    splitters->nodes = region_take(region, most * sizeof(struct trie_node));
    splitters->words = region_take(region, most * sizeof(uint64_t));
    splitters->ranges = region_take(region, most * sizeof(uint16_t));
    splitters->is_single_key = region_take(region, most * sizeof(bool));
    splitters->cells = region_take(region, most_parts * CELLS_PER_PART * sizeof(uint16_t));
    return splitters;
}

static uint8_t *splitter(const struct splitters *splitters, size_t index)
{
    return splitters->keys + index * splitters->key_length;
}

/* The bits of the word at OFFSET that lie within a key.  OFFSET itself lies within it. */
static uint64_t word_mask(const struct splitters *splitters, size_t offset)
{
    return UINT64_MAX << 8 * size_less(offset + 8, splitters->key_length);
}

static uint64_t word_at(const struct splitters *splitters, const uint8_t *key, size_t offset)
{
    return load_be64(key + offset) & word_mask(splitters, offset);
}

static size_t shared_length(const uint8_t *a, const uint8_t *b, size_t length)
{
    size_t shared = 0;
    while (shared < length && a[shared] == b[shared])
        shared++;
    return shared;
}

/* Gives NODE its children, as the last nodes so far. */
static void branch(struct splitters *splitters, struct trie_node *node)
{
    const uint8_t *first = splitter(splitters, node->first), *last = splitter(splitters, node->end - 1U);
    node->shared = (uint32_t)shared_length(first, last, splitters->key_length);
    node->child = (uint16_t)splitters->node_count;
    for (uint16_t i = node->first; first != last && i < node->end; i++) {
        const uint64_t word = word_at(splitters, splitter(splitters, i), node->shared);
        if (i == node->first || word != splitters->words[splitters->node_count - 1]) {
            splitters->words[splitters->node_count] = word;
            splitters->nodes[splitters->node_count++] = (struct trie_node){ .first = i };
            node->children++;
        }
        splitters->nodes[splitters->node_count - 1].end = i + 1;
    }
}

/* WORDS[1] is that of the root's first child. */
static ALWAYS_INLINE size_t cell_of(const struct splitters *splitters, uint64_t word)
{
    const uint64_t least = splitters->words[1];
    return size_min(((word > least ? word : least) - least) >> splitters->shift, splitters->last_cell);
}

static void index_root(struct splitters *splitters, size_t most_cells)
{
    const size_t children = splitters->nodes[0].children;
    const uint64_t width = splitters->words[children] - splitters->words[1];
    for (splitters->shift = 0; width >> splitters->shift >= most_cells;)
        splitters->shift++;
    splitters->last_cell = width >> splitters->shift;
    splitters->span = 1;
    for (size_t cell = 0, child = 1; cell <= splitters->last_cell; cell++) {
        splitters->cells[cell] = (uint16_t)child;
        while (child < children && cell_of(splitters, splitters->words[child]) == cell)
            child++;
        splitters->span = size_max(splitters->span, child + 1 - splitters->cells[cell]);
    }
    for (size_t cell = 0; cell <= splitters->last_cell; cell++)
        splitters->cells[cell] = (uint16_t)size_min(splitters->cells[cell], children + 1 - splitters->span);
}

/* How many bytes tell the key at AT from those that lie DISTANCE before and after it, or else all of them. */
static size_t telling_length(struct sorted_round sample, size_t at, size_t distance)
{
    const uint8_t *key = sorted_key(&sample, at);
    const uint8_t *before = sorted_key(&sample, at - distance), *after = sorted_key(&sample, at + distance);
    const size_t length = sample.keys.stride;
    return size_min(size_max(shared_length(key, before, length), shared_length(key, after, length)) + 1,
                    length);
}

/* One byte more than tells nearly all splitters from their neighbours, since a key that equals one is slow to
 * place. */
static size_t choose_length(struct sorted_round sample, size_t parts)
{
    size_t lengths[MOST_PARTS], length = 0;
    for (size_t part = 1; part < parts; part++)
        lengths[part] = telling_length(sample, part * sample.count / parts, sample.count / parts / 2);
    for (size_t untold = parts; untold > parts / UNTOLD_SHARE;) {
        length++;
        untold = 0;
        for (size_t part = 1; part < parts; part++)
            untold += lengths[part] > length;
    }
    return size_min(length + 1, sample.keys.stride);
}

size_t splitters_choose(struct splitters *splitters, struct sorted_round sample, size_t parts)
{
    const size_t half_part = sample.count / parts / 2;
    assert(parts >= 2 && half_part > 0);
    const size_t length = splitters->key_length = choose_length(sample, parts);
    size_t count = 0;
    uint16_t range = 0;
    memset(splitters->is_single_key, 0, splitters_most_ranges(parts));
    for (size_t part = 1; part < parts; part++) {
        const size_t at = part * sample.count / parts;
        const uint8_t *chosen = sorted_key(&sample, at);
        if (count > 0 && memcmp(chosen, splitter(splitters, count - 1), length) == 0)
            continue;
        const bool frequent = memcmp(chosen, sorted_key(&sample, at - half_part), length) == 0 ||
                              memcmp(chosen, sorted_key(&sample, at + half_part), length) == 0;
        splitters->ranges[2 * count] = range;
        range += frequent;
        splitters->is_single_key[range] = frequent && length == sample.keys.stride;
        splitters->ranges[2 * count + 1] = range++;
        memcpy(splitter(splitters, count++), chosen, length);
    }
    splitters->ranges[2 * count] = range;
    splitters->count = count;

    splitters->nodes[0] = (struct trie_node){ .end = (uint16_t)count };
    splitters->node_count = 1;
    for (size_t i = 0; i < splitters->node_count; i++)
        branch(splitters, &splitters->nodes[i]);
    if (count > 1)
        index_root(splitters, parts * CELLS_PER_PART);
    return range + 1U;
}

size_t splitters_depth(const struct splitters *splitters)
{
    return splitters->key_length;
}

bool splitters_is_single_key(const struct splitters *splitters, size_t range)
{
    return splitters->is_single_key[range];
}

/* For each of COUNT words, moves FOUND on to the first of the SPAN nodes from there whose word is not below
 * it, or else to the last. */
static ALWAYS_INLINE void search(const struct splitters *splitters, size_t span, const uint64_t *words,
                                 size_t count, size_t *found)
{
    for (size_t left = span, half; (half = left / 2) > 0; left -= half) {
        const uint64_t *middle = splitters->words + half - 1;
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            found[i] += half & -(size_t)(middle[found[i]] < words[i]);
    }
}

/* The position of a key whose WORD is not that of the child that was FOUND. */
static ALWAYS_INLINE size_t position_beside(const struct splitters *splitters, size_t found, uint64_t word)
{
    const struct trie_node *child = &splitters->nodes[found];
    return 2 * (size_t)(UNLIKELY(word > splitters->words[found]) ? child->end : child->first);
}

/* The position of a KEY whose first MATCHED bytes are those of NODE's splitters. */
static size_t position_under(const struct splitters *splitters, const struct trie_node *node,
                             const uint8_t *key, size_t matched)
{
    for (;;) {
        const int order =
            matched < node->shared
                ? memcmp(key + matched, splitter(splitters, node->first) + matched, node->shared - matched)
                : 0;
        if (order != 0 || node->children == 0)
            return 2 * (size_t)node->first + (order == 0) +
                   (order > 0 ? 2 * (size_t)(node->end - node->first) : 0);
        const uint64_t word = word_at(splitters, key, node->shared);
        size_t found = node->child;
        search(splitters, node->children, &word, 1, &found);
        if (word != splitters->words[found])
            return position_beside(splitters, found, word);
        matched = node->shared + 8;
        node = &splitters->nodes[found];
    }
}

void splitters_classify(const struct splitters *splitters, struct key_array keys, size_t count,
                        uint16_t *ranges)
{
    const struct trie_node root = splitters->nodes[0];
    const uint64_t mask = root.children > 0 ? word_mask(splitters, root.shared) : 0;
    size_t done = 0;
    for (; root.children > 0 && done + SEARCHES <= count; done += SEARCHES) {
        uint64_t words[SEARCHES];
        size_t found[SEARCHES];
#pragma GCC unroll 8
        for (size_t i = 0; i < SEARCHES; i++) {
            words[i] = load_be64(key_at(keys, done + i) + root.shared) & mask;
            found[i] = splitters->cells[cell_of(splitters, words[i])];
        }
        search(splitters, splitters->span, words, SEARCHES, found);
#pragma GCC unroll 8
        for (size_t i = 0; i < SEARCHES; i++) {
            const uint8_t *key = key_at(keys, done + i);
            size_t position;
            if (root.shared > 0 && !same_bytes(key, splitters->keys, root.shared))
                position = position_under(splitters, splitters->nodes, key, 0);
            else if (UNLIKELY(words[i] == splitters->words[found[i]]))
                position = position_under(splitters, &splitters->nodes[found[i]], key, root.shared + 8);
            else
                position = position_beside(splitters, found[i], words[i]);
            ranges[done + i] = splitters->ranges[position];
        }
    }
    for (; done < count; done++)
        ranges[done] = splitters->ranges[position_under(splitters, splitters->nodes, key_at(keys, done), 0)];
}

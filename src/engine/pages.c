/* pages.c - a page is described in a table, not in its own first bytes, so that walking a list misses no
 * cache. */
#include "config.h"

#include "engine/pages.h"

#define LEAST_ITEMS_IN_PAGE 16
/* The processor cannot follow a thousand streams of writes by itself, so each place is fetched this many
 * records early. */
#define PREFETCH_DISTANCE 24

/* What booking a place reads and writes.  It is small, since it moves to another processor with each batch.
 */
struct list_end {
    uint8_t *next;
    uint32_t room, count; /* of the last page */
};

struct list_pages {
    struct page *first, *last;
    size_t count; /* of the records before the last page */
};

struct page_lists {
    size_t count;
    struct list_end *ends;
    struct list_pages *pages;
};

/* Asks for a cache line as its only owner.  Without an option, GCC would make that a prefetch for reading. */
static ALWAYS_INLINE void prefetch_to_write(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

struct pages pages_make(size_t size)
{
    return (struct pages){ .size = size, .longest_inside = size / LEAST_ITEMS_IN_PAGE - ITEM_TAG_SIZE };
}

size_t pages_memory(const struct pages *pages, struct footprint footprint, size_t longest, size_t spare)
{
    const size_t most_lost = item_size(size_min(longest, pages->longest_inside));
    return (footprint.inside / (pages->size - most_lost) + spare) * pages->size + footprint.outside;
}

size_t pages_region_for(const struct pages *pages, size_t memory)
{
    return memory + (memory / pages->size + 2) * sizeof(struct page) + 2 * CACHE_LINE;
}

size_t pages_open(struct pages *pages, struct region region)
{
    pages->table =
        region_take(&region, (region.size / (pages->size + sizeof(struct page)) + 1) * sizeof(struct page));
    pages->start = region.start;
    pages_clear(pages);
    return region.size;
}

void pages_clear(struct pages *pages)
{
    pages->unused = pages->table;
    pages->free = NULL;
    pages->top = pages->start;
}

static ALWAYS_INLINE size_t size_inside(size_t longest_inside, struct record record)
{
    return item_size(record_length(record) > longest_inside ? sizeof record.data : record_length(record));
}

struct footprint pages_measure(const struct pages *pages, const struct record *records, size_t count)
{
    struct footprint footprint = { .count = count };
    for (size_t i = 0; i < count; i++) {
        footprint.inside += size_inside(pages->longest_inside, records[i]);
        footprint.outside +=
            record_length(records[i]) > pages->longest_inside ? item_size(record_length(records[i])) : 0;
    }
    return footprint;
}

uint8_t *pages_take_outside(struct pages *pages, size_t size)
{
    pages->top += size;
    return pages->top - size;
}

static struct page *take_page(struct pages *pages)
{
    struct page *page = pages->free ? pages->free : pages->unused++;
    uint8_t *bytes = pages->free ? page->bytes : pages_take_outside(pages, pages->size);
    pages->free = pages->free ? page->next : NULL;
    *page = (struct page){ .bytes = bytes };
    return page;
}

void pages_free(struct pages *pages, struct page *first, const struct page *end)
{
    for (struct page *page = first, *next; page != end; page = next) {
        next = page->next;
        page->next = pages->free;
        pages->free = page;
    }
}

static ALWAYS_INLINE struct record record_at(size_t longest_inside, const uint8_t *item)
{
    struct record record = item_record(item + ITEM_TAG_SIZE);
    if (UNLIKELY(record_length(record) > longest_inside)) {
        memcpy(&record.data, item + ITEM_TAG_SIZE, sizeof record.data);
        __builtin_prefetch(record.data, 0, 2);
    }
    return record;
}

void pages_read(const struct pages *pages, const struct page *page, struct record *records)
{
    const size_t count = page->count, longest_inside = pages->longest_inside;
    const uint8_t *const bytes = page->bytes, *const following = page->next ? page->next->bytes : bytes;
    const struct page *later = page->next ? page->next->next : NULL;
    if (later) { /* in a virtual machine, translating an address takes longer than reading a page */
        __builtin_prefetch(later->next);
        __builtin_prefetch(later->bytes, 0, 2);
        __builtin_prefetch(later->bytes + pages->size / 2, 0, 2);
    }
    for (size_t i = 0, at = 0; i < count; i++) {
        __builtin_prefetch(following + at, 0, 2);
        __builtin_prefetch(following + at + CACHE_LINE, 0, 2);
        const struct record record = records[i] = record_at(longest_inside, bytes + at);
        at += size_inside(longest_inside, record);
    }
}

struct record pages_seek(const struct pages *pages, struct page_cursor *cursor, size_t index)
{
    for (; cursor->index < index; cursor->index++)
        cursor->item += size_inside(pages->longest_inside, item_record(cursor->item + ITEM_TAG_SIZE));
    return record_at(pages->longest_inside, cursor->item);
}

size_t page_lists_memory(size_t count)
{
    return region_cost(sizeof(struct page_lists)) + region_cost(count * sizeof(struct list_end)) +
           region_cost(count * sizeof(struct list_pages));
}

struct page_lists *page_lists_take(struct region *region, size_t count)
{
    struct page_lists *lists = region_take(region, sizeof *lists);
    lists->count = count;
    lists->ends = region_take(region, count * sizeof *lists->ends);
    lists->pages = region_take(region, count * sizeof *lists->pages);
    memset(lists->ends, 0, count * sizeof *lists->ends);
    memset(lists->pages, 0, count * sizeof *lists->pages);
    return lists;
}

static void add_page(struct page_lists *lists, size_t index, struct pages *pages)
{
    struct list_pages *list = &lists->pages[index];
    struct page *page = take_page(pages);
    if (list->last) {
        list->count += list->last->count = lists->ends[index].count;
        list->last->next = page;
    } else {
        list->first = page;
    }
    list->last = page;
    lists->ends[index] = (struct list_end){ page->bytes, (uint32_t)pages->size, 0 };
}

void page_lists_book(struct page_lists *lists, struct pages *pages, const struct record *records,
                     size_t count, const uint16_t *which, uint8_t **places)
{
    struct list_end *const ends = lists->ends;
    const size_t longest_inside = pages->longest_inside;
    for (size_t i = 0; i < lists->count / 2; i += CACHE_LINE / sizeof *ends)
        prefetch_to_write(&ends[i]);
    for (size_t i = 0; i < count; i++) {
        const size_t size = size_inside(longest_inside, records[i]);
        struct list_end *end = &ends[which[i]];
        if (UNLIKELY(size > end->room))
            add_page(lists, which[i], pages);
        places[i] = end->next;
        end->next += size;
        end->room -= (uint32_t)size;
        end->count++;
    }
}

void pages_copy(const struct pages *pages, const struct record *records, size_t count, uint8_t *const *places,
                uint8_t *outside)
{
    const size_t longest_inside = pages->longest_inside;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) {
            const uint8_t *place = places[i + PREFETCH_DISTANCE];
            const size_t last = size_inside(longest_inside, records[i + PREFETCH_DISTANCE]) - 1;
            prefetch_to_write(place);
            prefetch_to_write(place + last / 2);
            prefetch_to_write(place + last);
        }
        struct record record = records[i];
        if (record_length(record) <= longest_inside) {
            item_store(places[i], record);
            continue;
        }
        if (outside) {
            record = item_store(outside, record);
            outside += item_size(record_length(record));
        }
        memcpy(places[i], &record.tag, ITEM_TAG_SIZE);
        memcpy(places[i] + ITEM_TAG_SIZE, &record.data, sizeof record.data);
    }
}

struct page *page_lists_detach(struct page_lists *lists, size_t index, bool single_key, struct page *rest)
{
    const struct list_pages list = lists->pages[index];
    if (!list.first)
        return rest;
    list.last->count = lists->ends[index].count;
    list.last->next = rest;
    list.first->range_last = list.last;
    list.first->range_count = list.count + list.last->count;
    for (struct page *page = list.first; single_key && page != rest; page = page->next) {
        page->range_last = page;
        page->range_count = page->count;
    }
    lists->ends[index] = (struct list_end){ NULL };
    lists->pages[index] = (struct list_pages){ NULL };
    return list.first;
}

/* Numbers a set of ids 1, 2, 3... in rising order, in under three bits for each where they lie close
 * together. */
#ifndef BASE_CONTAINERS_ID_INDEX_H
#define BASE_CONTAINERS_ID_INDEX_H

#include "base/containers/id_set.h"

#include <heaplapse/events.h>

enum { INDEX_PAGE_WORDS = ID_SET_PAGE_IDS / 64 };

typedef struct index_page {
    hl_id first_id;
    uint64_t words[INDEX_PAGE_WORDS];
    uint32_t before[INDEX_PAGE_WORDS]; /* how many ids lie below each word */
} index_page;

/* A zeroed index is empty. */
typedef struct id_index {
    const index_page *pages; /* in rising order */
    size_t page_count;
    uint64_t count;
    uint64_t unbroken; /* every id from 1 to this is there, and so is its own number */

    /* A page's position + 1: in a table from the first page on, or in the map if that would be mostly empty.
     */
    uint32_t *table;
    size_t table_size;
    id_map positions;
    void *owned;
} id_index;

/* Writes a page for each of the set's. The set must have fewer than 2^32 ids for them to be of use. */
void id_index_make_pages(index_page *pages, const id_set *ids);

/* Borrows the pages. False if memory is short. Free it either way. */
bool id_index_open(id_index *index, const index_page *pages, size_t page_count);

/* Both of those, with pages of its own. It frees the set. */
bool id_index_build(id_index *index, id_set *ids);
void id_index_free(id_index *index);

hl_id id_index_id(const id_index *index, uint32_t number);

/* How many ids are at most this one. */
uint32_t id_index_count_up_to(const id_index *index, hl_id id);

/* Null if there is none for it. */
static inline const index_page *id_index_page(const id_index *index, hl_id id) {
    uint64_t position = 0;
    if (index->table) {
        uint64_t place = (id - index->pages->first_id) / ID_SET_PAGE_IDS;
        if (place < index->table_size) position = index->table[place];
    } else {
        position = id_map_get(&index->positions, id / ID_SET_PAGE_IDS + 1);
    }
    return position ? &index->pages[position - 1] : NULL;
}

/* GCC drops a call to a function that only prefetches, unless it is inlined first. */
#define PREFETCHER static inline __attribute__((always_inline)) void

PREFETCHER id_index_prefetch(const id_index *index, hl_id id) {
    const index_page *page = id_index_page(index, id);
    if (page) __builtin_prefetch(&page->words[id % ID_SET_PAGE_IDS / 64]);
    if (page) __builtin_prefetch(&page->before[id % ID_SET_PAGE_IDS / 64]);
}

/* 0 if the id is absent. */
static inline uint32_t id_index_find(const id_index *index, hl_id id) {
    if (id <= index->unbroken) return (uint32_t)id;
    const index_page *page = id_index_page(index, id);
    if (!page) return 0;
    size_t word = id % ID_SET_PAGE_IDS / 64;
    uint64_t up_to_id = page->words[word] << (63 - id % 64);
    return up_to_id >> 63 ? page->before[word] + count_bits(up_to_id) : 0;
}

/* Goes through the ids in rising order. Set `index` and zero the rest. */
typedef struct id_iterator {
    const id_index *index;
    size_t next_word;
    uint64_t bits;

    hl_id id;
    uint32_t number;
} id_iterator;

static inline bool next_id(id_iterator *iterator) {
    const index_page *pages = iterator->index->pages;
    if (iterator->number == iterator->index->count) return false;
    for (; iterator->bits == 0; iterator->next_word++)
        iterator->bits =
            pages[iterator->next_word / INDEX_PAGE_WORDS].words[iterator->next_word % INDEX_PAGE_WORDS];
    size_t word = iterator->next_word - 1;
    iterator->id = pages[word / INDEX_PAGE_WORDS].first_id + word % INDEX_PAGE_WORDS * 64 +
                   (hl_id)__builtin_ctzll(iterator->bits);
    iterator->bits &= iterator->bits - 1;
    iterator->number++;
    return true;
}

#endif

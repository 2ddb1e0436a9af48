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

typedef struct id_index {
    index_page *pages; /* in rising order */
    size_t page_count;
    id_map positions; /* as in id_set */
    uint64_t count;
} id_index;

/* Frees the set. False if memory is short. */
bool id_index_build(id_index *index, id_set *ids);
void id_index_free(id_index *index);

hl_id id_index_id(const id_index *index, uint32_t number);

/* 0 if the id is absent. */
static inline uint32_t id_index_find(const id_index *index, hl_id id) {
    uint64_t position = id_map_get(&index->positions, id / ID_SET_PAGE_IDS + 1);
    if (position == 0) return 0;
    const index_page *page = &index->pages[position - 1];
    size_t word = id % ID_SET_PAGE_IDS / 64;
    uint64_t up_to_id = page->words[word] << (63 - id % 64);
    return up_to_id >> 63 ? page->before[word] + count_bits(up_to_id) : 0;
}

#endif

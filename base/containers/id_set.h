/* A set of ids that takes about a bit for each where they lie close together. A zeroed set is empty. */
#ifndef BASE_CONTAINERS_ID_SET_H
#define BASE_CONTAINERS_ID_SET_H

#include "base/containers/array.h"
#include "base/containers/id_map.h"

enum { ID_SET_PAGE_IDS = 1024, ID_SET_MAX_GIB = 1 };

typedef struct id_set_page {
    uint64_t words[ID_SET_PAGE_IDS / 64];
} id_set_page;

typedef struct id_set {
    id_map positions; /* id / ID_SET_PAGE_IDS + 1 -> position in pages + 1 */
    ARRAY(id_set_page) pages;
    uint64_t recent_key;
    size_t recent_position;
    bool failed; /* memory or the limit ran short, and some id is missing */
} id_set;

/* Without the instruction, the compiler's own version is a library call. */
static inline uint32_t count_bits(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    return (uint32_t)(((word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >>
                      56);
}

id_set_page *id_set_find_page(id_set *set, uint64_t key, bool create);
void id_set_add_all(id_set *set, const id_set *more);
void id_set_free(id_set *set);

static inline uint64_t id_set_bytes(const id_set *set) {
    return set->pages.count * sizeof(id_set_page) + set->positions.capacity * sizeof(id_map_slot);
}

static inline uint64_t *id_set_word(id_set *set, uint64_t id, bool create) {
    uint64_t key = id / ID_SET_PAGE_IDS + 1;
    id_set_page *page =
        key == set->recent_key ? &set->pages.items[set->recent_position] : id_set_find_page(set, key, create);
    return page ? &page->words[id % ID_SET_PAGE_IDS / 64] : NULL;
}

static inline bool id_set_has(id_set *set, uint64_t id) {
    const uint64_t *word = id_set_word(set, id, false);
    return word && (*word >> (id % 64) & 1);
}

/* False if the id was there already. */
static inline bool id_set_add(id_set *set, uint64_t id) {
    uint64_t *word = id_set_word(set, id, true);
    if (!word) return true;
    uint64_t before = *word;
    *word |= UINT64_C(1) << (id % 64);
    return *word != before;
}

#endif

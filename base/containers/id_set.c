#include "base/containers/id_set.h"

#define MOST_PAGES (((size_t)ID_SET_MAX_GIB << 30) / sizeof(id_set_page))

id_set_page *id_set_find_page(id_set *set, uint64_t key, bool create) {
    size_t position = id_map_get(&set->positions, key);
    if (position == 0) {
        if (!create) return NULL;
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array with room has items
        if (set->pages.count == MOST_PAGES || !array_push(&set->pages, (id_set_page){{0}}) ||
            !id_map_put(&set->positions, key, set->pages.count)) {
            set->failed = true;
            return NULL;
        }
        position = set->pages.count;
    }
    set->recent_key = key;
    set->recent_position = position - 1;
    return &set->pages.items[position - 1];
}

void id_set_add_all(id_set *set, const id_set *more) {
    set->failed |= more->failed;
    for (size_t i = 0; i < more->positions.capacity; i++) {
        const id_map_slot *slot = &more->positions.slots[i];
        id_set_page *page = slot->key ? id_set_find_page(set, slot->key, true) : NULL;
        for (size_t word = 0; page && word < COUNT_OF(page->words); word++)
            page->words[word] |= more->pages.items[slot->value - 1].words[word];
    }
}

void id_set_free(id_set *set) {
    id_map_free(&set->positions);
    array_free(&set->pages);
    *set = (id_set){0};
}

#include "base/containers/id_index.h"

#include <string.h>

static int by_first_id(const void *left, const void *right) {
    hl_id a = ((const index_page *)left)->first_id;
    hl_id b = ((const index_page *)right)->first_id;
    return (a > b) - (a < b);
}

bool id_index_build(id_index *index, id_set *ids) {
    *index = (id_index){.pages = ids->failed ? NULL : calloc(ids->pages.count + 1, sizeof(index_page))};
    for (size_t i = 0; index->pages && i < ids->positions.capacity; i++) {
        const id_map_slot *slot = &ids->positions.slots[i];
        if (slot->key == 0) continue;
        index_page *page = &index->pages[index->page_count++];
        page->first_id = (slot->key - 1) * ID_SET_PAGE_IDS;
        memcpy(page->words, ids->pages.items[slot->value - 1].words, sizeof page->words);
    }
    id_set_free(ids);
    if (!index->pages) return false;
    qsort(index->pages, index->page_count, sizeof *index->pages, by_first_id);
    for (size_t i = 0; i < index->page_count; i++) {
        index_page *page = &index->pages[i];
        for (size_t word = 0; word < INDEX_PAGE_WORDS; word++) {
            page->before[word] = (uint32_t)index->count;
            index->count += count_bits(page->words[word]);
        }
        if (!id_map_put(&index->positions, page->first_id / ID_SET_PAGE_IDS + 1, i + 1)) return false;
    }
    return true;
}

hl_id id_index_id(const id_index *index, uint32_t number) {
    size_t low = 0;
    for (size_t high = index->page_count * INDEX_PAGE_WORDS; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (index->pages[middle / INDEX_PAGE_WORDS].before[middle % INDEX_PAGE_WORDS] < number) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const index_page *page = &index->pages[low / INDEX_PAGE_WORDS];
    size_t word = low % INDEX_PAGE_WORDS;
    uint64_t bits = page->words[word];
    for (uint32_t passed = page->before[word] + 1; passed < number; passed++) bits &= bits - 1;
    return page->first_id + word * 64 + (hl_id)__builtin_ctzll(bits);
}

void id_index_free(id_index *index) {
    free(index->pages);
    id_map_free(&index->positions);
}

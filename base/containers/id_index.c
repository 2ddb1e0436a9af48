#include "base/containers/id_index.h"

#include <string.h>

/* At this, the table takes a third of what the pages do. */
enum { SPARSEST_TABLE = 16 };

static int by_first_id(const void *left, const void *right) {
    hl_id a = ((const index_page *)left)->first_id;
    hl_id b = ((const index_page *)right)->first_id;
    return (a > b) - (a < b);
}

void id_index_make_pages(index_page *pages, const id_set *ids) {
    for (size_t i = 0; i < ids->positions.capacity; i++) {
        const id_map_slot *slot = &ids->positions.slots[i];
        if (slot->key == 0) continue;
        pages[slot->value - 1].first_id = (slot->key - 1) * ID_SET_PAGE_IDS;
        memcpy(pages[slot->value - 1].words, ids->pages.items[slot->value - 1].words, sizeof pages->words);
    }
    qsort(pages, ids->pages.count, sizeof *pages, by_first_id);
    uint32_t count = 0;
    for (index_page *page = pages; page < pages + ids->pages.count; page++) {
        for (size_t word = 0; word < INDEX_PAGE_WORDS; word++) {
            page->before[word] = count;
            count += count_bits(page->words[word]);
        }
    }
}

bool id_index_open(id_index *index, const index_page *pages, size_t page_count) {
    *index = (id_index){.pages = pages, .page_count = page_count};
    if (page_count == 0) return true;
    const index_page *last = &pages[page_count - 1];
    index->count = last->before[INDEX_PAGE_WORDS - 1] + count_bits(last->words[INDEX_PAGE_WORDS - 1]);
    uint64_t span = (last->first_id - pages->first_id) / ID_SET_PAGE_IDS + 1;
    if (span <= SPARSEST_TABLE * page_count && (index->table = calloc(span, sizeof *index->table)))
        index->table_size = span;
    for (uint32_t at = 0; at < page_count; at++) {
        if (index->table) index->table[(pages[at].first_id - pages->first_id) / ID_SET_PAGE_IDS] = at + 1;
        if (!index->table && !id_map_put(&index->positions, pages[at].first_id / ID_SET_PAGE_IDS + 1, at + 1))
            return false;
    }
    uint64_t unbroken = 0;
    for (uint64_t step = UINT64_C(1) << 31; step > 0 && index->count > 0 && id_index_id(index, 1) == 1;
         step /= 2) {
        if (unbroken + step <= index->count &&
            id_index_id(index, (uint32_t)(unbroken + step)) == unbroken + step)
            unbroken += step;
    }
    index->unbroken = unbroken;
    return true;
}

bool id_index_build(id_index *index, id_set *ids) {
    index_page *pages = ids->failed ? NULL : calloc(ids->pages.count + 1, sizeof *pages);
    if (pages) id_index_make_pages(pages, ids);
    bool ok = id_index_open(index, pages, pages ? ids->pages.count : 0) && pages;
    index->owned = pages;
    id_set_free(ids);
    return ok;
}

static bool begins_before(const id_index *index, size_t word, uint32_t number) {
    return word < index->page_count * INDEX_PAGE_WORDS &&
           index->pages[word / INDEX_PAGE_WORDS].before[word % INDEX_PAGE_WORDS] < number;
}

/* The search begins where the id would be if there were no gaps, in steps that double and then halve. */
hl_id id_index_id(const id_index *index, uint32_t number) {
    if (number <= index->unbroken) return number;
    size_t low = (number - 1) / 64;
    size_t step = 1;
    for (; begins_before(index, low + step, number); step *= 2) low += step;
    while ((step /= 2) > 0) low += begins_before(index, low + step, number) ? step : 0;
    const index_page *page = &index->pages[low / INDEX_PAGE_WORDS];
    size_t word = low % INDEX_PAGE_WORDS;
    uint64_t bits = page->words[word];
    for (uint32_t passed = page->before[word] + 1; passed < number; passed++) bits &= bits - 1;
    return page->first_id + word * 64 + (hl_id)__builtin_ctzll(bits);
}

uint32_t id_index_count_up_to(const id_index *index, hl_id id) {
    uint32_t low = 0;
    for (uint32_t high = (uint32_t)index->count; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if (id_index_id(index, middle) > id) {
            high = middle - 1;
        } else {
            low = middle;
        }
    }
    return low;
}

void id_index_free(id_index *index) {
    free(index->owned);
    free(index->table);
    id_map_free(&index->positions);
    *index = (id_index){0};
}

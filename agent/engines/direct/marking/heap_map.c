#include "agent/engines/direct/marking/heap_map.h"

#include "base/os/pages.h"

static size_t bitmap_bytes(const heap_map *map) {
    return map->stretch_count * WORDS_PER_STRETCH * sizeof(uint64_t);
}

static size_t summary_bytes(const heap_map *map) {
    return (map->stretch_count << (STRETCH_SHIFT - SUMMARY_SHIFT)) * sizeof(uint64_t);
}

bool heap_map_open(heap_map *map, const hotspot *spot, uint64_t used_bytes) {
    enum { HUGE_PAGES_FROM = 64 << 20 };
    page_size size = used_bytes >= HUGE_PAGES_FROM ? HUGE_PAGES : SMALL_PAGES;
    *map = (heap_map){.start = spot->heap_start, .stretch_count = (spot->heap_bytes >> STRETCH_SHIFT) + 1};
    map->stretches = pages_create(map->stretch_count * sizeof(stretch), SMALL_PAGES);
    map->reached = pages_create(bitmap_bytes(map), size);
    map->waiting = pages_create(bitmap_bytes(map), size);
    map->summary = pages_create(summary_bytes(map), SMALL_PAGES);
    map->unswept = calloc(map->stretch_count / 64 + 1, sizeof *map->unswept);
    return map->stretches && map->reached && map->waiting && map->summary && map->unswept;
}

void heap_map_free(heap_map *map) {
    pages_free(map->stretches, map->stretch_count * sizeof(stretch));
    pages_free((void *)map->reached, bitmap_bytes(map));
    pages_free((void *)map->waiting, bitmap_bytes(map));
    pages_free((void *)map->summary, summary_bytes(map));
    free((void *)map->unswept);
    *map = (heap_map){0};
}

void heap_map_number(heap_map *map) {
    for (size_t number = 0; number < map->stretch_count; number++) {
        uint64_t before = map->stretches[number].first_object;
        uint64_t end = before + map->stretches[number].objects;
        for (size_t word = number * WORDS_PER_STRETCH; before < end; word++) {
            atomic_store_explicit(&map->waiting[word], before, memory_order_relaxed);
            before += count_bits(bits_at(&map->reached[word]));
        }
    }
}

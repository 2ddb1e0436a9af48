/* Which of the heap's addresses hold a reached object, with a bit for each word and totals for each stretch.
 */
#ifndef AGENT_ENGINES_DIRECT_MARKING_HEAP_MAP_H
#define AGENT_ENGINES_DIRECT_MARKING_HEAP_MAP_H

#include "agent/engines/direct/hotspot/layout.h"
#include "base/containers/id_set.h"

#include <stdatomic.h>

/* Log2 of the heap bytes that one word of a bitmap, one word of the summary and one stretch stand for. */
enum { BITS_SHIFT = 9, SUMMARY_SHIFT = 18, STRETCH_SHIFT = 21 };
enum { WORDS_PER_STRETCH = 1 << (STRETCH_SHIFT - BITS_SHIFT), WORDS_PER_LINE = 8 };

/* One thread at a time works on a stretch. */
typedef struct stretch {
    _Alignas(64) uint64_t record_bytes; /* in the snapshot */
    uint32_t objects;
    uint32_t blank;   /* headers with no hash */
    uint32_t foreign; /* those with a hash that is not yet in the side table */
    uint32_t in_table;

    /* The sums over the stretches before it. */
    uint64_t first_byte;
    uint64_t first_object;
    uint64_t first_short_id;
} stretch;

typedef struct heap_map {
    address start;
    size_t stretch_count;
    stretch *stretches;
    _Atomic uint64_t *reached;
    _Atomic uint64_t *waiting; /* to be reached. Once the marking is done, heap_map_number uses its room. */
    _Atomic uint64_t *summary; /* a bit for each line of `waiting` that may have one set */
    _Atomic uint64_t *unswept; /* likewise, a bit for each stretch */
} heap_map;

/* False if memory is short. Free it either way. */
bool heap_map_open(heap_map *map, const hotspot *spot, uint64_t used_bytes);
void heap_map_free(heap_map *map);

/* About what it takes for a heap that uses so much. */
static inline uint64_t heap_map_bytes(uint64_t used_bytes) {
    return used_bytes / 32;
}

static inline uint64_t bit_for(uint64_t offset) {
    return UINT64_C(1) << (offset / WORD_BYTES % 64);
}

static inline uint64_t bits_at(const _Atomic uint64_t *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}

static inline bool heap_map_has(const heap_map *map, address object) {
    uint64_t offset = object - map->start;
    return offset >> STRETCH_SHIFT < map->stretch_count &&
           bits_at(&map->reached[offset >> BITS_SHIFT]) & bit_for(offset);
}

/* Numbers the reached objects from 0, in order of address. The stretches' sums must be set. */
void heap_map_number(heap_map *map);

static inline uint64_t heap_map_position(const heap_map *map, address object) {
    uint64_t offset = object - map->start;
    uint64_t below = bits_at(&map->reached[offset >> BITS_SHIFT]) & (bit_for(offset) - 1);
    return bits_at(&map->waiting[offset >> BITS_SHIFT]) + count_bits(below);
}

/* Goes through the reached objects of one stretch. */
typedef struct stretch_reader {
    const _Atomic uint64_t *word;
    address base;
    uint64_t bits;
    uint32_t left;
} stretch_reader;

static inline stretch_reader stretch_read(const heap_map *map, size_t number) {
    return (stretch_reader){.word = &map->reached[number * WORDS_PER_STRETCH],
                            .base = map->start + (number << STRETCH_SHIFT) - (1 << BITS_SHIFT),
                            .left = map->stretches[number].objects};
}

/* 0 after the last. */
static inline address stretch_next(stretch_reader *reader) {
    if (reader->left == 0) return 0;
    reader->left--;
    for (; reader->bits == 0; reader->base += 1 << BITS_SHIFT) reader->bits = bits_at(reader->word++);
    address object = reader->base + (address)__builtin_ctzll(reader->bits) * WORD_BYTES;
    reader->bits &= reader->bits - 1;
    return object;
}

#endif

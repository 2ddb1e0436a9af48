/* The JVM's walk misses the cache at nearly every object, so the places that it will come to are fetched
 * ahead. A word that is no pointer, or a stale one, costs only a useless fetch. */
#ifndef AGENT_ENGINES_DIRECT_ZGC_LOOKAHEAD_H
#define AGENT_ENGINES_DIRECT_ZGC_LOOKAHEAD_H

#include "agent/engines/direct/hotspot/layout.h"

/* GCC takes a function that only prefetches to have no effect, and drops calls to it. */
#define PREFETCHER static inline __attribute__((always_inline)) void

/* On x86-64 the address lies just above the one bit of four that says how the pointer was remapped
 * (gc/z/zAddress.hpp). */
PREFETCHER prefetch_coloured(uint64_t pointer) {
#ifdef __x86_64__
    unsigned shift = 13 + (unsigned)__builtin_ctzll(pointer >> 12 | 8);
#else
    unsigned shift = 16;
#endif
    if (pointer >> 48 != 0) __builtin_prefetch(memory_at(pointer >> shift));
}

PREFETCHER prefetch_targets(address object, uint64_t size) {
    enum { MOST_BYTES = 64 };
    for (uint64_t at = WORD_BYTES; at < size && at < MOST_BYTES; at += WORD_BYTES)
        prefetch_coloured(read_word(object + at));
}

PREFETCHER prefetch_later_element(address array, uint64_t size, uint32_t index) {
    enum { ELEMENTS_AHEAD = 16 };
    uint64_t at = ((uint64_t)index + ELEMENTS_AHEAD) * WORD_BYTES;
    if (at < size) prefetch_coloured(read_word(array + at));
}

#endif

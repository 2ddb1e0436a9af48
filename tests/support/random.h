/* Seeded numbers for property tests. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include "base/containers/id_map.h"

static inline uint64_t random_next(uint64_t *state) {
    return hash_mix(hash_mix(hash_mix(++*state)));
}

static inline uint64_t random_below(uint64_t *state, uint64_t limit) {
    return random_next(state) % limit;
}

#endif

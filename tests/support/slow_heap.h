/* A made-up heap that changes little from dump to dump, and a way to tell whether two streams say the same of
 * it. */
#ifndef TESTS_SUPPORT_SLOW_HEAP_H
#define TESTS_SUPPORT_SLOW_HEAP_H

#include "tests/support/shell.h"

#include <heaplapse/listener.h>

enum { MOST_SLOW_DUMPS = 200 };

typedef struct slow_heap {
    uint64_t seed;
    uint32_t dumps;
    size_t places;
    const bool
        *is_told; /* by dump number; null for all. What is new is told from one such dump to the next */
} slow_heap;

/* Sends a whole recording. The events of a dump come in a shuffled order. A dump that the listener stops at
 * its end is abandoned and sent again. */
void slow_heap_send(slow_heap heap, const hl_listener *to);

/* For each dump number, a sum of hashes of its events, which does not depend on their order; 0 if there was
 * none. */
typedef struct digests {
    uint64_t of[MOST_SLOW_DUMPS + 1];
    uint64_t sum;
} digests;

hl_listener digests_listener(digests *all);

#endif

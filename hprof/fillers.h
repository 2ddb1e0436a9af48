/* From JDK 19 the collectors close gaps in the heap with objects of a class of their own, which HPROF calls
 * int[]. Nothing points to a filler, and that is all that tells it from such an array. */
#ifndef HPROF_FILLERS_H
#define HPROF_FILLERS_H

#include <stdbool.h>
#include <stdint.h>

/* For an int[]. An empty one may be the lock of a class that the JVM has yet to load from its archive. */
static inline bool is_filler(uint64_t bytes, bool is_pointed_to) {
    enum { EMPTY_ARRAY_BYTES = 16 };
    return !is_pointed_to && bytes > EMPTY_ARRAY_BYTES;
}

#endif

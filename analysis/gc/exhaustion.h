/* Whether collections no longer free a full heap, in one run of a JVM. Zeroed to begin with. */
#ifndef ANALYSIS_GC_EXHAUSTION_H
#define ANALYSIS_GC_EXHAUSTION_H

#include "gclog/event.h"

/* What a collection left. Any may be NAN. */
typedef struct heap_state {
    double at; /* on the axis */
    double bytes;
    double size;
} heap_state;

typedef struct exhaustion {
    bool is_found;
    heap_state found; /* the first time */
    bool has_passed;  /* collections have made room since the last time */

    heap_state latest;
    heap_state futile; /* the latest collection that was, unless the program has had room since */
    bool has_futile;
    double allocated; /* by the time of that one */
    bool has_stalled; /* since ZGC's last cycle of the whole heap */
} exhaustion;

/* An event with the heap's sizes. `is_whole` if it took in the old generation; `allocated` is the sum so far.
 */
void exhaustion_add_collection(exhaustion *self, const gc_event *collection, bool is_whole, double allocated);
void exhaustion_add_stall(exhaustion *self, const gc_event *stall);

/* At the end of the run. */
void exhaustion_end(exhaustion *self);

#endif

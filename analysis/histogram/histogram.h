/* One dump's objects by class. It reads the totals that each dump carries, and decodes no object. */
#ifndef ANALYSIS_HISTOGRAM_H
#define ANALYSIS_HISTOGRAM_H

#include "base/containers/array.h"

#include <heaplapse/listener.h>

/* Classes of one name in different loaders have a row each. A loader's hidden classes of one name share one.
 */
typedef struct histogram_row {
    const hl_class *type; /* borrowed from the parser; null for classes loaded after the walk */
    hl_counts counts;
    uint64_t unreached_objects;
    uint64_t unreached_bytes;
    bool name_is_shared; /* with a row of another loader */
} histogram_row;

typedef enum histogram_order {
    BY_BYTES,
    BY_OBJECTS,
    BY_NEW,
    BY_DIED,
    BY_GROWTH,
    BY_UNREACHED
} histogram_order;

/* Zeroed to begin with. It describes the last dump that it heard. */
typedef struct histogram {
    ARRAY(histogram_row) rows;
    hl_dump_end dump; /* its number is 0 until a dump is whole */
} histogram;

/* It stops the parser only if memory is short. */
hl_listener histogram_listener(histogram *result);

/* Largest first. */
void histogram_sort(histogram *result, histogram_order order);
void histogram_free(histogram *result);

#endif

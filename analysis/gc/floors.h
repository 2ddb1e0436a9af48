/* The least that collections left in each part of one run of a JVM, in memory that does not grow. Zeroed to
 * begin with.
 *
 * A run's progress is half its time and half its allocation. Time alone would flatten a leak, which slows the
 * program as the heap fills; allocation alone would hide all that follows a busy start. */
#ifndef ANALYSIS_GC_FLOORS_H
#define ANALYSIS_GC_FLOORS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct heap_floor {
    double at;        /* seconds, or a count of collections */
    double allocated; /* by then */
    double bytes;
    bool is_whole;   /* a collection in its part of the run took in the old generation */
    double progress; /* from 0 to 1; set by floors_cut */
} heap_floor;

enum { MOST_FLOORS = 1024 };

typedef struct floor_series {
    heap_floor items[MOST_FLOORS];
    size_t count;
    heap_floor first;
    heap_floor last;
} floor_series;

void floors_add(floor_series *self, heap_floor reading);

/* Cuts the run into so many equal parts, and gives the floor of each that has one. Returns their number. */
size_t floors_cut(const floor_series *self, size_t parts, heap_floor *floors);

#endif

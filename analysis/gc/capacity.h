/* The heap's use: its extremes, the rate of allocation, and the trend of what collections leave. */
#ifndef ANALYSIS_CAPACITY_H
#define ANALYSIS_CAPACITY_H

#include "analysis/gc/exhaustion.h"
#include "analysis/gc/floor_trend.h"
#include "gclog/event.h"

/* Bytes, or NAN. */
typedef struct extent {
    double least;
    double most;
    double last;
    double sum;
    uint64_t count;
} extent;

typedef enum heap_measure {
    HEAP_BEFORE,
    HEAP_AFTER,
    HEAP_COMMITTED,
    HEAP_AFTER_CONCURRENT,
    HEAP_AFTER_FULL,
    HEAP_MEASURES
} heap_measure;

typedef struct capacity {
    extent measures[HEAP_MEASURES];
    double allocated;
    double allocating_seconds;
    bool is_allocation_least; /* the log hides what was allocated while ZGC collected */
    trend judged;             /* of the run that says most */
    exhaustion judged_room;
    uint32_t judged_run;
    bool is_trend_timed; /* its axis is seconds, and not a count of collections */

    /* Of the run under way. */
    floor_series floors;
    exhaustion room;
    uint64_t reading_count;
    bool has_times;
    gc_event cycle_end; /* the last figures so far of Shenandoah's cycle */
    bool is_swept;      /* CMS has swept since the last collection */
    double first_at;    /* of the stretch's first figures, and the bytes then */
    double first_bytes;
    double latest_at;
    double latest_bytes;
} capacity;

void capacity_open(capacity *self);
void capacity_add(capacity *self, const gc_event *event);
void capacity_end_stretch(capacity *self, const gc_stretch *stretch);

/* Bytes a second, or NAN. */
double capacity_allocation_rate(const capacity *self);

#endif

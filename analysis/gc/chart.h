/* Events to draw. A series that gets too long merges its neighbours in time, and keeps their extremes. Zeroed
 * to begin with. */
#ifndef ANALYSIS_CHART_H
#define ANALYSIS_CHART_H

#include "base/containers/array.h"
#include "gclog/event.h"

typedef struct chart_point {
    double from;
    double to;
    double longest_ns;
    double total_ns;
    double before; /* the most */
    double after;  /* the least */
    double committed;
    size_t group; /* of the longest */
} chart_point;

typedef struct chart_series {
    ARRAY(chart_point) points;
    double width; /* seconds that are merged; 0 while none are */
} chart_series;

typedef enum chart_row { CHART_HEAP, CHART_PAUSES, CHART_CONCURRENT, CHART_STALLS, CHART_ROWS } chart_row;

typedef struct gc_chart {
    chart_series rows[CHART_ROWS];
    ARRAY(double) breaks; /* the start of the last heap point of each run, and of the last before each gap */
} gc_chart;

/* False if memory is short. */
bool chart_add(gc_chart *self, const gc_event *event, double at, size_t group);
/* Says that the next point does not follow on from the last. */
bool chart_break(gc_chart *self);
void chart_free(gc_chart *self);

#endif

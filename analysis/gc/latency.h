/* How long events took: all pauses, and each kind of event by its cause. Zeroed to begin with. */
#ifndef ANALYSIS_LATENCY_H
#define ANALYSIS_LATENCY_H

#include "analysis/gc/durations.h"
#include "base/containers/array.h"
#include "gclog/event.h"

typedef struct event_group {
    gc_type type;
    char kind[GC_NAME_BYTES];
    char cause[GC_NAME_BYTES]; /* of pauses and cycles only */
    uint64_t count;            /* with those whose duration is not known */
    durations times;
} event_group;

/* Further groups are counted as one for each type. */
enum { MOST_GROUPS = 500, PAUSE_BANDS = 20 };

typedef struct latency {
    ARRAY(event_group) groups;
    id_map positions; /* + 1, by a hash of the names */
    durations pauses;
    uint64_t bands[PAUSE_BANDS];
} latency;

/* Gives the position of its group. False if memory is short. */
bool latency_add(latency *self, const gc_event *event, size_t *group);
void latency_free(latency *self);

/* A band of the histogram has the pauses from its own start to below the next one's: 0, 10 us, 20, 50, 100...
 */
double band_start_ns(size_t band);

#endif

/* How many objects and bytes lay on each route in each of up to twelve dumps, spread evenly over a range. */
#ifndef ANALYSIS_SURVEY_H
#define ANALYSIS_SURVEY_H

#include "analysis/leaks/trend.h"
#include "analysis/routes/routed_dump.h"
#include "snapshot/columns/births.h"

typedef struct route_tally {
    series objects;
    series bytes;
    series old_objects; /* those that were there at the point before; at the first point, none */
    series old_bytes;
    series repeats; /* in a collection's array: slots with an object that an earlier slot has */
    hop repeated;   /* to one such object */
    uint16_t
        generations; /* bit i: one of its objects in the last dump was born after point i - 1, by point i */
} route_tally;

typedef struct survey {
    const source *recording;
    size_t points;
    uint32_t dumps[MOST_POINTS];
    class_fact *facts;
    route_map map;
    ARRAY(route_tally) tallies; /* by route; stale objects are left out */
    births births;
    routed_dump *last;
    uint8_t *is_stale; /* in the last dump */
} survey;

/* For two dumps or more. Free it either way. */
bool survey_take(survey *result, const source *recording, uint32_t first, uint32_t last, hl_error *error);
void survey_free(survey *result);

/* The lowest node of the last dump that was not in the first. Ids rise with time, so the young come last. */
uint32_t survey_first_young_node(const survey *result);

#endif

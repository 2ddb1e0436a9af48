/* The dumps that stand for a range, and figures that have a value at each of them. */
#ifndef ANALYSIS_LEAKS_MEASURE_POINTS_H
#define ANALYSIS_LEAKS_MEASURE_POINTS_H

#include "snapshot/source/source.h"

enum { LEAST_POINTS = 4, MOST_POINTS = 16 };

typedef struct series {
    double at[MOST_POINTS];
} series;

typedef struct points {
    size_t count;
    uint32_t dumps[MOST_POINTS]; /* they begin and end as the range does */
    series ms;                   /* since the first; it rises at each point */

    /* Dumps that are seconds apart follow a test's rounds, and their times say more about the machine than
     * about the work. So the count of rounds is then a second clock, as it is if one gap, such as a suspend,
     * takes most of the time. */
    bool follows_rounds;
    series rounds;
} points;

/* For two dumps or more. A dump that repeats its neighbour is passed over. */
bool points_choose(points *chosen, const source *recording, uint32_t first, uint32_t last, hl_error *error);

static inline double series_last(const series *values, const points *at) {
    return values->at[at->count - 1];
}

static inline double series_change(const series *values, const points *at) {
    return series_last(values, at) - values->at[0];
}

static inline void series_add(series *sum, const series *part, double factor) {
    for (size_t i = 0; i < MOST_POINTS; i++) sum->at[i] += factor * part->at[i];
}

static inline bool series_is_constant(const series *values, const points *at) {
    size_t same = 1;
    while (same < at->count && values->at[same] == values->at[0]) same++;
    return same == at->count;
}

#endif

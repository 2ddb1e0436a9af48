/* Whether the heap after collection keeps rising in one run of a JVM. docs/guides/gclog.md gives the rule. */
#ifndef ANALYSIS_FLOOR_TREND_H
#define ANALYSIS_FLOOR_TREND_H

#include "analysis/gc/floors.h"

/* From the least telling to the most. */
typedef enum trend_verdict {
    TREND_UNKNOWN,
    TREND_STEADY,
    TREND_UNPROVEN,
    TREND_RISING,
    TREND_EXHAUSTED
} trend_verdict;

enum { TREND_WINDOWS = 12 };

typedef struct trend {
    trend_verdict verdict;
    heap_floor floors[TREND_WINDOWS];
    size_t floor_count; /* 0 if there are too few to judge */
    bool is_proven;     /* the old generation was collected for each floor */
    double slope;       /* bytes for each unit of time, or NAN */
} trend;

/* Never TREND_EXHAUSTED, which floors do not show. */
trend floor_trend_judge(const floor_series *series);

const char *trend_verdict_name(trend_verdict verdict);

#endif

/* Whether the heap after collection keeps rising in one run of a JVM. docs/gclog.md gives the rule. Zeroed to
 * begin with. */
#ifndef ANALYSIS_FLOOR_TREND_H
#define ANALYSIS_FLOOR_TREND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From the least telling to the most. */
typedef enum trend_verdict { TREND_UNKNOWN, TREND_STEADY, TREND_UNPROVEN, TREND_RISING } trend_verdict;

typedef struct heap_floor {
    double at;
    double bytes;
    bool is_set;
} heap_floor;

enum { FLOOR_SLOTS = 512, TREND_WINDOWS = 12 };

typedef struct floor_trend {
    heap_floor any[FLOOR_SLOTS];   /* the lowest in each slot of time */
    heap_floor whole[FLOOR_SLOTS]; /* the same, of collections that took in the old generation */
    double first;
    double last;
    double width;     /* of a slot; 0 until the first reading */
    double committed; /* the most */
    bool ends_full;   /* the latest full collection left the heap nearly full */
} floor_trend;

typedef struct trend {
    trend_verdict verdict;
    heap_floor floors[TREND_WINDOWS];
    size_t floor_count;
    bool has_slowed; /* why it is unproven; else, the old generation was seldom collected */
    double slope;    /* bytes for each unit of time */
} trend;

void floor_trend_add(floor_trend *self, double at, double bytes, bool is_whole);
trend floor_trend_judge(const floor_trend *self);

const char *trend_verdict_name(trend_verdict verdict);

#endif

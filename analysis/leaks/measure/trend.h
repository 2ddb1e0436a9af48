/* How a figure moves with time. docs/reference/verdict.md gives the rule. */
#ifndef ANALYSIS_LEAKS_MEASURE_TREND_H
#define ANALYSIS_LEAKS_MEASURE_TREND_H

#include "analysis/leaks/measure/points.h"

/* In order of concern. */
typedef enum trend {
    NOT_RISING,
    LEVELLED, /* it rose, and has stood still for longer than ever before */
    SLOWING,
    UNCLEAR, /* it ends higher than before, but rose too seldom or gave too much back to tell */
    RISING
} trend;

trend trend_of(const series *values, const points *at);

/* For each millisecond, over the last third of the range. */
double recent_pace(const series *values, const points *at);

/* Its growth, less what a burst at the start added to it. */
double sustained_growth(const series *values, const points *at);

/* Its last step against its typical one, by the clock on which that is larger. */
double last_step_share(const series *values, const points *at);

bool rises_evenly(const series *values, const points *at);

/* It rose at every step, and either doubled or rose evenly. */
bool rises_beyond_chance(const series *values, const points *at);

/* It has doubled, and rose again at the end after a rest, which a cache that has filled does not do. */
bool rises_in_bursts(const series *values, const points *at);

/* Like the capacity of a buffer that is only ever appended to: it doubles, ever more rarely. */
bool keeps_doubling(const series *values, const points *at);

#endif

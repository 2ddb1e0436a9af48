/* Whether a series of sizes, one for each dump looked at, is that of a leak. docs/leaks.md gives the reasons.
 */
#ifndef ANALYSIS_TREND_H
#define ANALYSIS_TREND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LEAST_POINTS = 4, MOST_POINTS = 12 };

typedef struct series {
    uint64_t at[MOST_POINTS];
} series;

static inline uint64_t series_growth(const series *values, size_t points) {
    return values->at[points - 1] > values->at[0] ? values->at[points - 1] - values->at[0] : 0;
}

void series_add(series *sum, const series *part);

/* It rises most of the time, gives little back, and has not slowed to a halt. */
bool rises_steadily(const series *values, size_t points);
bool rises_every_time(const series *values, size_t points);

/* Its last step is next to nothing beside the usual one. */
bool has_levelled_off(const series *values, size_t points);

/* Like the capacity of a buffer that is only ever appended to: it doubles, ever more rarely. */
bool keeps_doubling(const series *values, size_t points);

#endif

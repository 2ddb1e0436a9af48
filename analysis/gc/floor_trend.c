#include "analysis/gc/floor_trend.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_FLOORS = 4, LEAST_FOR_A_LINE = 3 };

/* Growth is clear of noise when it is so many times the floors' distance from their line. */
#define CLEAR_OF_NOISE 5
/* Compiled code and classes that load late add about this much to a healthy heap. */
#define LEAST_GROWTH_BYTES 0x1p22
#define LEAST_GROWTH_SHARE 0.01
/* Shares of the later half's first floor: the most that a steady heap may hide, and what no noise excuses. */
#define STEADY_SHARE 0.1
#define ALARMING_SHARE 0.25
#define LEAST_DOUBT_BYTES 0x1.8p20

typedef struct line_fit {
    double growth; /* from the first floor to the last */
    double noise;  /* how far the floors lie from the line */
} line_fit;

static int by_value(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median_of(double *values, size_t count) {
    if (count == 0) return 0;
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The median of the slopes between all pairs, which one odd floor does not move. */
static double slope_of(const heap_floor *floors, size_t count, bool is_by_time) {
    double slopes[TREND_WINDOWS * TREND_WINDOWS / 2];
    size_t pairs = 0;
    for (const heap_floor *late = floors; late < floors + count; late++) {
        for (const heap_floor *early = floors; early < late; early++) {
            double apart = is_by_time ? late->at - early->at : late->progress - early->progress;
            if (apart > 0) slopes[pairs++] = (late->bytes - early->bytes) / apart;
        }
    }
    return median_of(slopes, pairs);
}

static line_fit fit(const heap_floor *floors, size_t count) {
    double slope = slope_of(floors, count, false);
    double offsets[TREND_WINDOWS];
    for (size_t i = 0; i < count; i++) offsets[i] = floors[i].bytes - slope * floors[i].progress;
    double middle = median_of(offsets, count);
    double noise = 0;
    for (size_t i = 0; i < count; i++) noise += fabs(offsets[i] - middle) / fmax(1, (double)count - 2);
    return (line_fit){slope * (floors[count - 1].progress - floors[0].progress), noise};
}

/* Garbage piles up between collections of the old generation, so a window without one joins the window
 * before. G1 and CMS may free there what they marked earlier. */
static size_t keep_whole(heap_floor *floors, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (floors[i].is_whole) {
            floors[kept++] = floors[i];
        } else if (kept > 0 && floors[i].bytes < floors[kept - 1].bytes) {
            floors[kept - 1] = floors[i];
        }
    }
    return kept;
}

/* The floors that are judged: those of the later half, and one or two more from the middle third if they are
 * too few for a line. */
static size_t first_late(const heap_floor *floors, size_t count) {
    size_t from = count;
    while (from > 0 && floors[from - 1].progress >= (count - from < LEAST_FOR_A_LINE ? 1.0 / 3 : 0.5)) from--;
    return from;
}

static bool tell_of_the_end(const heap_floor *floors, size_t count) {
    return count - first_late(floors, count) >= 2 && floors[count - 1].progress >= 2.0 / 3 &&
           floors[count - 1].progress - floors[0].progress >= 0.25;
}

static bool is_clear(line_fit line, double least) {
    return line.growth > least && line.growth > CLEAR_OF_NOISE * line.noise;
}

static void judge(trend *self, bool is_sparse) {
    size_t from = first_late(self->floors, self->floor_count);
    if (from + 2 > self->floor_count) from = self->floor_count - 2;
    double level = self->floors[from].bytes;
    double least = fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * level);
    line_fit late = fit(self->floors + from, self->floor_count - from);
    /* The first floor is often from before the program has loaded anything. */
    line_fit whole = fit(self->floors + 1, self->floor_count - 1);
    /* With few collections, a fall is as likely to be noise. */
    double doubt = (is_sparse ? fabs(late.growth) : late.growth) + late.noise;
    if (is_clear(late, least) || (is_clear(whole, least) && late.growth > whole.growth / 6)) {
        self->verdict =
            self->is_proven && self->floor_count >= LEAST_FOR_A_LINE ? TREND_RISING : TREND_UNPROVEN;
    } else if (late.growth > fmax(least, ALARMING_SHARE * level)) {
        self->verdict = TREND_UNPROVEN;
    } else if (doubt <= fmax(LEAST_DOUBT_BYTES, STEADY_SHARE * level)) {
        self->verdict = TREND_STEADY;
    }
}

trend floor_trend_judge(const floor_series *series) {
    trend result = {.slope = NAN};
    size_t count = floors_cut(series, TREND_WINDOWS, result.floors);
    if (count < LEAST_FLOORS) return result;
    result.floor_count = keep_whole(result.floors, count);
    result.is_proven = tell_of_the_end(result.floors, result.floor_count);
    if (!result.is_proven) result.floor_count = floors_cut(series, TREND_WINDOWS, result.floors);
    result.slope = slope_of(result.floors, result.floor_count, true);
    judge(&result, count < TREND_WINDOWS * 3 / 4);
    return result;
}

const char *trend_verdict_name(trend_verdict verdict) {
    static const char *const names[] = {[TREND_UNKNOWN] = "unknown",
                                        [TREND_STEADY] = "steady",
                                        [TREND_UNPROVEN] = "rising_unproven",
                                        [TREND_RISING] = "rising",
                                        [TREND_EXHAUSTED] = "exhausted"};
    return names[verdict];
}

#include "analysis/gc/floor_trend.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_FLOORS = 4, LEAST_GROWTH_BYTES = 3 << 20 };
#define LEAST_GROWTH_SHARE 0.05
#define LEAST_RISING_PAIRS 0.8
#define LEAST_SHARE_OF_HEAP 0.1
#define LEAST_LATE_RISE 1.1
#define FIRST_WIDTH 1e-3

static void lower(heap_floor *floor, heap_floor reading) {
    if (reading.is_set && (!floor->is_set || reading.bytes < floor->bytes)) *floor = reading;
}

static void halve(heap_floor *slots) {
    for (size_t i = 1; i < FLOOR_SLOTS; i++) {
        heap_floor moved = slots[i];
        slots[i].is_set = false;
        lower(&slots[i / 2], moved);
    }
}

void floor_trend_add(floor_trend *self, double at, double bytes, bool is_whole) {
    if (self->width == 0) {
        self->first = self->last = at;
        self->width = FIRST_WIDTH;
    }
    at = self->last = fmax(at, self->last);
    while ((at - self->first) / self->width >= FLOOR_SLOTS) {
        halve(self->any);
        halve(self->whole);
        self->width *= 2;
    }
    size_t slot = (size_t)((at - self->first) / self->width);
    lower(&self->any[slot], (heap_floor){at, bytes, true});
    if (is_whole) lower(&self->whole[slot], (heap_floor){at, bytes, true});
}

static trend floors_of(const floor_trend *self, const heap_floor *slots) {
    heap_floor windows[TREND_WINDOWS] = {0};
    for (size_t i = 0; i < FLOOR_SLOTS && self->last > self->first; i++) {
        if (slots[i].is_set)
            lower(&windows[(size_t)fmin(TREND_WINDOWS - 1, TREND_WINDOWS * (slots[i].at - self->first) /
                                                               (self->last - self->first))],
                  slots[i]);
    }
    trend result = {.slope = NAN};
    for (size_t i = 0; i < TREND_WINDOWS; i++) {
        if (windows[i].is_set) result.floors[result.floor_count++] = windows[i];
    }
    return result;
}

static int by_value(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The median of the slopes between all pairs, which one odd floor does not move, and the share of them that
 * rise. */
static double slope_of(const heap_floor *floors, size_t count, double *rising_share) {
    double slopes[TREND_WINDOWS * TREND_WINDOWS / 2] = {0};
    size_t pairs = 0;
    size_t rising = 0;
    for (size_t late = 1; late < count; late++) {
        for (size_t early = 0; early < late; early++) {
            slopes[pairs++] =
                (floors[late].bytes - floors[early].bytes) / (floors[late].at - floors[early].at);
            rising += floors[late].bytes > floors[early].bytes;
        }
    }
    qsort(slopes, pairs, sizeof *slopes, by_value);
    *rising_share = (double)rising / (double)pairs;
    return slopes[(pairs - 1) / 2];
}

static bool keeps_rising(trend *result, bool ends_full) {
    const heap_floor *floors = result->floors;
    size_t count = result->floor_count;
    double share = 0;
    result->slope = slope_of(floors, count, &share);
    /* The first floor is often from before the program has loaded anything. */
    double growth = floors[count - 1].bytes - floors[1].bytes;
    if (growth < fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * floors[1].bytes)) return false;
    size_t recent = (count + 2) / 2 - (count > 8);
    double recent_slope = slope_of(floors + count - recent, recent, &(double){0});
    return ends_full || (share >= LEAST_RISING_PAIRS && recent_slope >= result->slope / 3);
}

/* A concurrent collector leaves less garbage behind as the heap fills, which can flatten a leak's floor. */
static bool rose_late(const trend *result, double committed) {
    size_t third = result->floor_count / 3;
    if (third < 3) return false;
    double middle = INFINITY;
    double late[TREND_WINDOWS / 3];
    for (size_t i = 0; i < third; i++) {
        middle = fmin(middle, result->floors[third + i].bytes);
        late[i] = result->floors[result->floor_count - 1 - i].bytes;
    }
    qsort(late, third, sizeof *late, by_value);
    double level = late[third / 2];
    return level >= LEAST_LATE_RISE * middle &&
           level - result->floors[1].bytes >= fmax(LEAST_GROWTH_BYTES, LEAST_SHARE_OF_HEAP * committed);
}

trend floor_trend_judge(const floor_trend *self) {
    trend result = floors_of(self, self->whole);
    bool is_proven = result.floor_count >= LEAST_FLOORS &&
                     result.floors[result.floor_count - 1].at >= (self->first + self->last) / 2;
    if (!is_proven) result = floors_of(self, self->any);
    if (result.floor_count < LEAST_FLOORS) return result;
    result.verdict = TREND_STEADY;
    if (keeps_rising(&result, self->ends_full)) {
        result.verdict = is_proven || self->ends_full ? TREND_RISING : TREND_UNPROVEN;
    } else if (is_proven && rose_late(&result, self->committed)) {
        result.verdict = TREND_UNPROVEN;
        result.has_slowed = true;
    }
    return result;
}

const char *trend_verdict_name(trend_verdict verdict) {
    static const char *const names[] = {[TREND_UNKNOWN] = "unknown",
                                        [TREND_STEADY] = "steady",
                                        [TREND_UNPROVEN] = "rising_unproven",
                                        [TREND_RISING] = "rising"};
    return names[verdict];
}

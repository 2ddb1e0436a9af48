#include "analysis/leaks/judge/outlook.h"

#include "format/events/resources.h"

#include <math.h>

/* Growth matters from so much, and from this share of the whole. The JIT compiler and the collector move
 * native memory by megabytes. */
static const struct {
    double least;
    double share;
} noticeable[RESOURCE_COUNT] = {[HEAP] = {64 << 10, 0.01},
                                [DIRECT_BUFFERS] = {256 << 10, 0.01},
                                [MAPPED_BUFFERS] = {1 << 20, 0.01},
                                [METASPACE] = {2 << 20, 0.02},
                                [CLASSES] = {200, 0.02},
                                [THREADS] = {5, 0.02},
                                [DESCRIPTORS] = {20, 0.02},
                                [RESIDENT] = {32 << 20, 0.02},
                                [NATIVE] = {32 << 20, 0.05}};

static double least_for(resource what, double value) {
    return fmax(noticeable[what].least, noticeable[what].share * value);
}

bool resource_is_rising(resource what, const series *values, const points *at) {
    double least = least_for(what, series_last(values, at));
    trend moved = trend_of(values, at);
    if (moved == SLOWING) return recent_pace(values, at) * series_last(&at->ms, at) >= least;
    bool moves_in_steps = what == HEAP || what == DIRECT_BUFFERS || what == MAPPED_BUFFERS;
    if (what == NATIVE && rises_beyond_chance(values, at)) least /= 4;
    return (moved == RISING || (moved == UNCLEAR && moves_in_steps)) && sustained_growth(values, at) >= least;
}

bool matters_in_heap(double grown_bytes, double bytes) {
    return grown_bytes >= least_for(HEAP, bytes);
}

bool heap_is_rising(const series *bytes, const points *at) {
    return resource_is_rising(HEAP, bytes, at);
}

/* Without a known limit, there is taken to be room for as much again as the heap has. */
static double days_left(const outlook *whole, resource what, const points *at, double grown) {
    const double day_ms = 24 * 3600e3;
    double room = whole->of[what].limit > 0 ? whole->of[what].limit - series_last(&whole->of[what].values, at)
                                            : series_last(&whole->of[HEAP].values, at);
    return grown > 0 ? room / grown * series_last(&at->ms, at) / day_ms : INFINITY;
}

severity severity_of(const outlook *whole, const points *at, double grown_bytes, double native_grown_bytes) {
    double days = fmin(days_left(whole, HEAP, at, grown_bytes),
                       days_left(whole, DIRECT_BUFFERS, at, native_grown_bytes));
    return days < 1 ? SEVERITY_HIGH : days < 30 ? SEVERITY_MEDIUM : SEVERITY_LOW;
}

series held_bytes(const survey *taken) {
    series bytes = {0};
    for (size_t point = 0; point < taken->points.count; point++)
        bytes.at[point] =
            (double)source_dump(taken->recording, taken->points.dumps[point])->end.counts.bytes -
            (double)taken->tallies[point][0].of[BYTES];
    return bytes;
}

static void read_point(outlook *result, const hl_resources *read, size_t point) {
    const double values[RESOURCE_COUNT] = {[DIRECT_BUFFERS] = (double)read->direct_bytes,
                                           [MAPPED_BUFFERS] = (double)read->mapped_bytes,
                                           [METASPACE] = (double)read->metaspace_bytes,
                                           [CLASSES] = (double)read->classes,
                                           [THREADS] = (double)read->threads,
                                           [DESCRIPTORS] = (double)read->descriptors,
                                           [RESIDENT] = (double)read->resident_bytes,
                                           [NATIVE] = (double)resources_native_bytes(read)};
    for (resource what = DIRECT_BUFFERS; what < RESOURCE_COUNT; what++)
        result->of[what].values.at[point] = values[what];
    result->of[HEAP].limit = (double)read->heap_max;
    result->of[DIRECT_BUFFERS].limit = (double)read->direct_max;
    result->of[DESCRIPTORS].limit = (double)read->descriptor_limit;
    result->of[RESIDENT].limit = (double)read->memory_limit;
}

/* Buffers that nothing holds are freed by the next collection. */
static series held_buffers(const outlook *whole, const survey *taken) {
    series held = whole->of[DIRECT_BUFFERS].values;
    series garbage = survey_series(taken, 0, NATIVE_BYTES);
    series_add(&held, &whole->of[MAPPED_BUFFERS].values, 1);
    series_add(&held, &garbage, -1);
    return held;
}

/* Without what a collection will free, sooner or later. */
static series lasting_bytes(const survey *taken) {
    series bytes = held_bytes(taken);
    for (size_t point = 0; point < taken->points.count; point++) {
        for (size_t number = 1; number < taken->map.routes.count; number++)
            bytes.at[point] -= (double)taken->tallies[point][number].of[WAITING_BYTES];
    }
    return bytes;
}

/* Resident memory also rises as a healthy heap touches more of its pages, so it counts only beside a cause.
 */
static void find_what_rises(outlook *whole, const survey *taken) {
    resource_course *of = whole->of;
    series heap = held_bytes(taken);
    series buffers = held_buffers(whole, taken);
    for (resource what = HEAP; what < RESOURCE_COUNT; what++) {
        of[what].is_rising =
            of[what].is_known &&
            resource_is_rising(what, what == HEAP ? &heap : &of[what].values, &taken->points);
        if (what == DIRECT_BUFFERS || what == MAPPED_BUFFERS)
            of[what].is_rising &= resource_is_rising(what, &buffers, &taken->points);
    }
    of[RESIDENT].is_rising &=
        of[HEAP].is_rising || of[DIRECT_BUFFERS].is_rising || of[METASPACE].is_rising || of[NATIVE].is_rising;
}

static double steady_growth(const resource_course *each, const series *values, const points *at) {
    return each->is_rising && trend_of(values, at) == RISING ? sustained_growth(values, at) : 0;
}

static void forecast(outlook *whole, const survey *taken, double leaked_bytes, double leaked_native_bytes) {
    const points *at = &taken->points;
    resource_course *of = whole->of;
    series heap = lasting_bytes(taken);
    double grown[RESOURCE_COUNT];
    for (resource what = HEAP; what < RESOURCE_COUNT; what++)
        grown[what] = steady_growth(&of[what], what == HEAP ? &heap : &of[what].values, at);
    grown[HEAP] = fmax(grown[HEAP], leaked_bytes);
    if (of[DIRECT_BUFFERS].is_rising)
        grown[DIRECT_BUFFERS] = fmax(
            grown[DIRECT_BUFFERS], fmin(leaked_native_bytes, series_change(&of[DIRECT_BUFFERS].values, at)));
    grown[RESIDENT] = grown[HEAP] + grown[DIRECT_BUFFERS] + grown[METASPACE] + grown[NATIVE];
    for (resource what = HEAP; what < RESOURCE_COUNT; what++) {
        double room = fmax(0, of[what].limit - series_last(what == HEAP ? &heap : &of[what].values, at));
        of[what].ms_left = of[what].is_known && grown[what] > 0 && of[what].limit > 0
                               ? room / grown[what] * series_last(&at->ms, at)
                               : INFINITY;
    }
}

outlook outlook_of(const survey *taken, double leaked_bytes, double leaked_native_bytes) {
    const points *at = &taken->points;
    outlook result = {0};
    bool has_resources = true;
    for (size_t point = 0; point < at->count; point++) {
        const dump_summary *dump = source_dump(taken->recording, at->dumps[point]);
        result.of[HEAP].values.at[point] = (double)dump->end.counts.bytes;
        has_resources &= dump->has_resources;
        if (dump->has_resources) read_point(&result, &dump->resources, point);
    }
    for (resource what = HEAP; what < RESOURCE_COUNT; what++) {
        resource_course *each = &result.of[what];
        /* Only buffers can really be none. Elsewhere 0 stands for unknown. */
        bool may_be_none = what == DIRECT_BUFFERS || what == MAPPED_BUFFERS;
        size_t known = 0;
        for (size_t point = 0; point < at->count; point++) known += each->values.at[point] > 0;
        each->is_known = what == HEAP || (has_resources && (may_be_none ? known > 0 : known == at->count));
    }
    find_what_rises(&result, taken);
    forecast(&result, taken, leaked_bytes, leaked_native_bytes);
    return result;
}

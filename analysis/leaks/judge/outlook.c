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

static bool is_rising(resource what, const series *values, const points *at) {
    double least = fmax(noticeable[what].least, noticeable[what].share * series_last(values, at));
    trend moved = trend_of(values, at);
    if (moved == SLOWING) return recent_pace(values, at) * series_last(&at->ms, at) >= least;
    bool moves_in_steps = what == HEAP || what == DIRECT_BUFFERS || what == MAPPED_BUFFERS;
    return (moved == RISING || (moved == UNCLEAR && moves_in_steps)) && sustained_growth(values, at) >= least;
}

bool heap_is_rising(const series *bytes, const points *at) {
    return is_rising(HEAP, bytes, at);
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
static series without_garbage(series values, const survey *taken) {
    series garbage = survey_series(taken, 0, NATIVE_BYTES);
    series_add(&values, &garbage, -1);
    return values;
}

outlook outlook_of(const survey *taken) {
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
        series judged = what == HEAP             ? held_bytes(taken)
                        : what == DIRECT_BUFFERS ? without_garbage(each->values, taken)
                                                 : each->values;
        each->is_rising = each->is_known && is_rising(what, &judged, at);
        double pace = sustained_growth(&judged, at) / series_last(&at->ms, at);
        each->ms_left = each->is_rising && each->limit > 0
                            ? fmax(0, each->limit - series_last(&judged, at)) / pace
                            : INFINITY;
    }
    return result;
}

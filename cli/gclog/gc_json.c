#include "cli/gclog/gc_output.h"
#include "cli/output/output.h"

#include <stdio.h>

/* Null for NAN. With a scale of 1 it is an integer, and with 1000 it has three decimals. */
static json_t *rounded(double value, double scale) {
    if (!isfinite(value)) return json_null();
    return scale == 1 && fabs(value) < 0x1p62 ? json_integer(llround(value))
                                              : json_real(round(value * scale) / scale);
}

static void put_known(json_t *object, const char *key, double value, double scale) {
    if (isfinite(value)) require_memory(json_object_set_new(object, key, rounded(value, scale)) == 0);
}

static void put_ms(json_t *object, const char *prefix, const char *name, double ns) {
    char key[32];
    snprintf(key, sizeof key, "%s%s_ms", prefix, name);
    put_known(object, key, ns / 1e6, 1e6);
}

static void put_durations(json_t *object, const char *prefix, const durations *times) {
    static const double percents[] = {50, 90, 95, 99, 99.9};
    static const char *const names[] = {"p50", "p90", "p95", "p99", "p999"};
    if (times->count == 0) return;
    double ns[COUNT_OF(percents)];
    require_memory(durations_percentiles(times, percents, ns, COUNT_OF(percents)));
    put_ms(object, prefix, "total", times->total_ns);
    put_ms(object, prefix, "max", times->longest_ns);
    put_ms(object, prefix, "mean", times->total_ns / (double)times->count);
    for (size_t i = 0; i < COUNT_OF(percents); i++) put_ms(object, prefix, names[i], ns[i]);
}

static void put_latency(json_t *document, const latency *times) {
    static const char *const lists[] = {
        [GC_PAUSE] = "pauses", [GC_CONCURRENT] = "concurrent", [GC_CYCLE] = "cycles", [GC_STALL] = "stalls"};
    for (gc_type type = 0; type < GC_TYPE_COUNT; type++) put_array(document, lists[type]);
    for (const event_group *each = times->groups.items; each < times->groups.items + times->groups.count;
         each++) {
        json_t *row = append_object(json_object_get(document, lists[each->type]));
        put_text(row, "kind", each->kind);
        if (*each->cause) put_text(row, "cause", each->cause);
        put_number(row, "count", each->count);
        put_durations(row, "", &each->times);
    }
    json_t *histogram = put_array(document, "pause_histogram");
    uint64_t passed = 0;
    for (size_t band = 0; passed < times->pauses.count; band++) {
        passed += times->bands[band];
        if (passed == 0) continue;
        json_t *row = append_object(histogram);
        put_ms(row, "", "from", band_start_ns(band));
        if (band + 1 < PAUSE_BANDS) put_ms(row, "", "below", band_start_ns(band + 1));
        put_number(row, "count", times->bands[band]);
    }
}

static void put_capacity(json_t *document, const gc_figures *figures) {
    static const char *const names[] = {"before", "after", "committed", "after_concurrent", "after_full"};
    const capacity *heap = &figures->heap;
    json_t *measures = put_object(document, "heap");
    for (size_t i = 0; i < HEAP_MEASURES; i++) {
        const extent *each = &heap->measures[i];
        if (each->count == 0) continue;
        json_t *row = put_object(measures, names[i]);
        put_known(row, "min_bytes", each->least, 1);
        put_known(row, "mean_bytes", each->sum / (double)each->count, 1);
        put_known(row, "max_bytes", each->most, 1);
        put_known(row, "last_bytes", each->last, 1);
    }
    put_known(document, "allocation_bytes_per_s", capacity_allocation_rate(heap), 1);
    if (!isnan(capacity_allocation_rate(heap)))
        put_flag(document, "allocation_is_lower_bound", heap->is_allocation_least);
    json_t *judged = put_object(document, "trend");
    put_text(judged, "verdict", trend_verdict_name(heap->judged.verdict));
    put_text(judged, "text", trend_text(figures));
    if (heap->judged.verdict == TREND_UNKNOWN) return;
    put_number(judged, "run", heap->judged_run);
    put_known(judged, "first_bytes", heap->judged.floors[0].bytes, 1);
    put_known(judged, "last_bytes", heap->judged.floors[heap->judged.floor_count - 1].bytes, 1);
    if (heap->is_trend_timed) put_known(judged, "bytes_per_hour", heap->judged.slope * 3600, 1);
}

static void append_point(json_t *rows, const chart_point *point, bool is_heap) {
    json_t *row =
        is_heap ? json_pack("[ooooo]", rounded(point->from, 1e6), rounded(point->to, 1e6),
                            rounded(point->before, 1), rounded(point->after, 1), rounded(point->committed, 1))
                : json_pack("[ooooI]", rounded(point->from, 1e6), rounded(point->to, 1e6),
                            rounded(point->longest_ns / 1e6, 1e4), rounded(point->total_ns / 1e6, 1e4),
                            (json_int_t)point->group);
    require_memory(json_array_append_new(rows, row) == 0);
}

static void put_chart(json_t *chart, const gc_figures *figures) {
    static const char *const names[] = {"heap", "pauses", "concurrent", "stalls"};
    bool is_merged = false;
    for (size_t i = 0; i < CHART_ROWS; i++) {
        const chart_series *series = &figures->chart.rows[i];
        json_t *rows = put_array(chart, names[i]);
        for (size_t at = 0; at < series->points.count; at++)
            append_point(rows, &series->points.items[at], i == CHART_HEAP);
        is_merged |= series->width > 0;
    }
    put_flag(chart, "is_merged", is_merged);
    json_t *kinds = put_array(chart, "kinds");
    for (size_t i = 0; i < figures->times.groups.count; i++) {
        const event_group *group = &figures->times.groups.items[i];
        json_t *row = append_object(kinds);
        put_text(row, "kind", group->kind);
        if (*group->cause) put_text(row, "cause", group->cause);
    }
}

json_t *gc_document(const gc_figures *figures) {
    json_t *document = json_object();
    if (*collectors_text(figures)) put_text(document, "collector", collectors_text(figures));
    put_number(document, "runs", figures->runs);
    put_known(document, "origin_ms", figures->origin * 1e3, 1);
    put_known(document, "from_s", figures->from, 1e6);
    put_known(document, "to_s", figures->to, 1e6);
    if (!isnan(figures->from)) put_flag(document, "axis_is_uptime", figures->is_uptime);
    if (figures->running_seconds > 0)
        put_ms(document, "", "running", round(figures->running_seconds * 1e6) * 1e3);
    put_known(document, "throughput_percent", gc_figures_throughput(figures), 1e5);
    put_number(document, "pause_count", figures->times.pauses.count);
    put_durations(document, "pause_", &figures->times.pauses);
    put_number(document, "unknown_lines", figures->unknown_lines);
    put_capacity(document, figures);
    put_latency(document, &figures->times);
    if (figures->wants_chart) put_chart(put_object(document, "chart"), figures);
    return document;
}

#include "query/questions/gclog.h"

#include "analysis/gc/trend_text.h"
#include "base/text/text.h"

#include <inttypes.h>
#include <stdio.h>

/* Time that goes back this often is more than restarts. */
enum { MOST_UNEXPLAINED_RUNS = 3 };

#define DURATION_MEMBERS(prefix)                                                                             \
    NUMBER(prefix##total_ms, OPTIONAL), NUMBER(prefix##max_ms, OPTIONAL), NUMBER(prefix##mean_ms, OPTIONAL), \
        NUMBER(prefix##p50_ms, OPTIONAL), NUMBER(prefix##p90_ms, OPTIONAL),                                  \
        NUMBER(prefix##p95_ms, OPTIONAL), NUMBER(prefix##p99_ms, OPTIONAL),                                  \
        NUMBER(prefix##p999_ms, OPTIONAL)

static const shape group_shape =
    SHAPE(GcGroup, TEXT(kind), TEXT(cause, OPTIONAL), NUMBER(count), DURATION_MEMBERS());
static const shape extent_shape =
    SHAPE(Extent, NUMBER(min_bytes), NUMBER(mean_bytes), NUMBER(max_bytes), NUMBER(last_bytes));
static const shape trend_shape =
    SHAPE(Trend, TEXT(verdict, .words = "unknown|steady|rising_unproven|rising|exhausted"), TEXT(text),
          NUMBER(run, OPTIONAL), NUMBER(first_bytes, OPTIONAL), NUMBER(last_bytes, OPTIONAL),
          NUMBER(bytes_per_hour, OPTIONAL), NUMBER(exhausted_at_s, OPTIONAL));
static const shape band_shape = SHAPE(PauseBand, NUMBER(from_ms), NUMBER(below_ms, OPTIONAL), NUMBER(count));
static const shape heap_point_shape = TUPLE(HeapPoint, NUMBER(from), NUMBER(to), NUMBER(before, NULLABLE),
                                            NUMBER(after), NUMBER(committed, NULLABLE));
static const shape span_shape =
    TUPLE(Span, NUMBER(from), NUMBER(to), NUMBER(longestMs), NUMBER(totalMs), NUMBER(kind));
static const shape kind_shape = SHAPE(GcKind, TEXT(kind), TEXT(cause, OPTIONAL));
static const shape chart_shape =
    SHAPE(GcPoints, RECORD(heap, heap_point_shape, LIST), RECORD(pauses, span_shape, LIST),
          RECORD(concurrent, span_shape, LIST), RECORD(stalls, span_shape, LIST), NUMBER(breaks, LIST),
          FLAG(is_merged), RECORD(kinds, kind_shape, LIST));
static const shape gclog_shape = SHAPE(
    GcLog, TEXT(collector, OPTIONAL), NUMBER(runs), NUMBER(origin_ms, OPTIONAL), NUMBER(from_s, OPTIONAL),
    NUMBER(to_s, OPTIONAL), FLAG(axis_is_uptime, OPTIONAL), NUMBER(running_ms, OPTIONAL),
    NUMBER(throughput_percent, OPTIONAL), NUMBER(pause_count), DURATION_MEMBERS(pause_),
    NUMBER(unknown_lines), NUMBER(lost_lines), RECORD(heap, extent_shape, MAP),
    NUMBER(allocation_bytes_per_s, OPTIONAL), FLAG(allocation_is_lower_bound, OPTIONAL),
    RECORD(trend, trend_shape), RECORD(pauses, group_shape, LIST), RECORD(concurrent, group_shape, LIST),
    RECORD(cycles, group_shape, LIST), RECORD(stalls, group_shape, LIST),
    RECORD(pause_histogram, band_shape, LIST), RECORD(chart, chart_shape, OPTIONAL));

/* Null for NAN. With a scale of 1 it is an integer, and with 1000 it has three decimals. */
static json_t *rounded(double value, double scale) {
    if (!isfinite(value)) return json_null();
    return scale == 1 && fabs(value) < 0x1p62 ? json_integer(llround(value))
                                              : json_real(round(value * scale) / scale);
}

static void put_known(json_t *object, const char *key, double value, double scale) {
    if (isfinite(value)) put_value(object, key, rounded(value, scale));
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
    if (!durations_percentiles(times, percents, ns, COUNT_OF(percents))) {
        put_value(object, prefix, NULL); /* so that it counts as a loss */
        return;
    }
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
    put_text(judged, "text", trend_text(figures).text);
    if (heap->judged.verdict == TREND_UNKNOWN) return;
    put_number(judged, "run", heap->judged_run);
    if (heap->judged_room.is_found) put_known(judged, "exhausted_at_s", heap->judged_room.found.at, 1e6);
    if (heap->judged.floor_count == 0) return;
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
    append_value(rows, row);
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
    json_t *breaks = put_array(chart, "breaks");
    for (size_t i = 0; i < figures->chart.breaks.count; i++)
        append_value(breaks, rounded(figures->chart.breaks.items[i], 1e6));
    put_flag(chart, "is_merged", is_merged);
    json_t *kinds = put_array(chart, "kinds");
    for (size_t i = 0; i < figures->times.groups.count; i++) {
        const event_group *group = &figures->times.groups.items[i];
        json_t *row = append_object(kinds);
        put_text(row, "kind", group->kind);
        if (*group->cause) put_text(row, "cause", group->cause);
    }
}

static void put_collectors(json_t *document, const gc_figures *figures) {
    buffer names = {0};
    for (gc_collector each = SERIAL; each < COLLECTOR_COUNT; each++) {
        if (figures->has_collector[each] && names.size > 0) buffer_put_string(&names, ", ");
        if (figures->has_collector[each]) buffer_put_string(&names, gc_collector_name(each));
    }
    if (names.size > 0) put_text(document, "collector", buffer_string(&names));
    buffer_free(&names);
}

static void put_figures(json_t *document, const gc_figures *figures) {
    put_collectors(document, figures);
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
    put_number(document, "lost_lines", figures->lost_lines);
    put_capacity(document, figures);
    put_latency(document, &figures->times);
    if (figures->wants_chart) put_chart(put_object(document, "chart"), figures);
}

time_window gclog_window(const query *asked) {
    return (time_window){query_text(asked, "from") ? (double)query_number(asked, "from", 0) / 1e9 : NAN,
                         query_text(asked, "to") ? (double)query_number(asked, "to", 0) / 1e9 : NAN};
}

static bool has_window(const query *asked) {
    return query_text(asked, "from") || query_text(asked, "to");
}

bool gclog_fail_empty(query *asked, const log_files *logs) {
    const char *name = logs->all.count == 1 ? logs->current : "the log";
    if (has_window(asked))
        return fail(&asked->error, HL_NOT_FOUND, "%.200s has no GC events between --from and --to", name);
    return fail(&asked->error, HL_UNANSWERABLE,
                "%.200s has no GC events%s start the JVM with "
                "'-Xlog:gc*:file=gc.log:time,uptime,level,tags', or on JDK 8 with "
                "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps",
                name, logs->has_seen_start ? ". The JVM may not have collected yet; if it has," : ";");
}

static void warn(const query *asked, const gc_figures *figures) {
    const log_files *logs = asked->logs;
    for (size_t i = 0; logs->all.count > 1 && i < logs->all.count; i++) {
        if (logs->all.items[i].head.event_count == 0)
            query_remark(asked, "warning: %s has no GC events", logs->all.items[i].name);
    }
    if (figures->lost_lines)
        query_remark(asked,
                     "warning: %s: line %" PRIu64
                     " is part of a collection that cannot be read, so the figures leave it out%s",
                     logs->all.items[figures->first_lost.file].name, figures->first_lost.number,
                     figures->lost_lines > 1 ? "; --unknown lists more such lines" : "");
    if (figures->gaps)
        query_remark(asked,
                     "warning: collections are missing between the files, in %u place%s; the time there is "
                     "not counted",
                     figures->gaps, plural(figures->gaps));
    if (figures->runs_without_start > MOST_UNEXPLAINED_RUNS)
        query_remark(asked,
                     "warning: the log goes back in time %u times; if it mixes several JVMs, give each a "
                     "file with -Xlog:gc*:file=gc-%%p.log",
                     figures->runs_without_start);
}

static bool answer_gclog(query *asked, json_t *answer) {
    gc_figures figures;
    gc_figures_open(&figures, gclog_window(asked), query_text(asked, "chart"));
    bool ok =
        log_files_read(asked->logs, gc_figures_listener(&figures), &asked->error) && !figures.lacks_memory &&
        (figures.event_count > 0 || figures.paused_seconds > 0 || gclog_fail_empty(asked, asked->logs)) &&
        (!isnan(figures.from) || !has_window(asked) ||
         fail(&asked->error, HL_UNANSWERABLE, "the log has no times, which --from and --to need"));
    if (ok) warn(asked, &figures);
    if (ok) put_figures(answer, &figures);
    gc_figures_free(&figures);
    return ok;
}

const question gclog_question = {
    .name = "gclog",
    .summary = "Work out throughput, pauses and the heap's trend from a GC log",
    .advice = "Use it on the log of -Xlog:gc or -Xloggc, to learn whether the heap is rising or exhausted, "
              "and what its pauses cost.",
    .operands = "FILE...",
    .parameters =
        PARAMETERS(PARAMETER("from", TAKES_TIME, "TIME",
                             "Leave out what is earlier: uptime, or else time since the log's start"),
                   PARAMETER("to", TAKES_TIME, "TIME", "Leave out what is later"),
                   SWITCH("chart", "Print JSON that also has the points of a chart")),
    .answer_shape = &gclog_shape,
    .reads_gc_log = true,
    .is_light = is_always_light,
    .answer = answer_gclog};

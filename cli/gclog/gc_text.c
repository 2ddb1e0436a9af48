#include "cli/gclog/gc_output.h"
#include "cli/output/output.h"
#include "cli/output/table.h"

#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 40 };

static short_text bytes_text(double bytes) {
    return size_text((uint64_t)fmin(fabs(bytes), 0x1p62));
}

static short_text seconds_text(double seconds) {
    return duration_text((uint64_t)fmin(fmax(0, seconds * 1e9), 0x1p62));
}

const char *collectors_text(const gc_figures *figures) {
    static char text[80];
    int length = 0;
    *text = 0;
    for (gc_collector each = SERIAL; each < COLLECTOR_COUNT; each++) {
        if (figures->has_collector[each])
            length += snprintf(text + length, sizeof text - (size_t)length, "%s%s", length ? ", " : "",
                               gc_collector_name(each));
    }
    return text;
}

const char *trend_text(const gc_figures *figures) {
    static char text[400];
    const trend *judged = &figures->heap.judged;
    if (judged->verdict == TREND_UNKNOWN)
        return figures->heap.measures[HEAP_AFTER].count
                   ? "There are too few collections to show a trend."
                   : "The log has no sizes of the heap, so it shows no trend.";
    short_text first = bytes_text(judged->floors[0].bytes);
    short_text last = bytes_text(judged->floors[judged->floor_count - 1].bytes);
    char pace[64] = "";
    char run[32] = "";
    if (figures->heap.is_trend_timed && judged->slope > 0)
        snprintf(pace, sizeof pace, ", or %s an hour", bytes_text(judged->slope * 3600).text);
    if (figures->runs > 1) snprintf(run, sizeof run, " in run %u", figures->heap.judged_run);
    if (judged->verdict == TREND_STEADY) {
        bool has_risen = judged->floors[judged->floor_count - 1].bytes > 1.5 * judged->floors[0].bytes;
        snprintf(text, sizeof text, "The heap after collection %s%s: %s at first and %s in the end.",
                 has_risen ? "has levelled off" : "is steady", run, first.text, last.text);
    } else if (judged->has_slowed) {
        snprintf(text, sizeof text,
                 "The heap after collection rose through much of the log%s, from %s to %s, though not "
                 "steadily. That may be a leak or a long warm-up.",
                 run, first.text, last.text);
    } else {
        snprintf(text, sizeof text, "The heap after collection keeps rising%s, from %s to %s%s. %s", run,
                 first.text, last.text, pace,
                 judged->verdict == TREND_RISING
                     ? "That looks like a leak."
                     : "The old generation was seldom collected, so this may be a leak or only garbage.");
    }
    return text;
}

static void print_summary(const gc_figures *figures) {
    const durations *pauses = &figures->times.pauses;
    if (*collectors_text(figures)) print_line("Collector    %s", collectors_text(figures));
    if (!isnan(figures->from + figures->origin))
        print_line("Starts       %s",
                   time_text((uint64_t)fmin(1e15, fmax(0, (figures->origin + figures->from) * 1e3))).text);
    if (figures->running_seconds > 0)
        print_line("Running      %s", seconds_text(figures->running_seconds).text);
    if (figures->runs > 1) print_line("Runs         %u: the JVM was restarted", figures->runs);
    double throughput = gc_figures_throughput(figures);
    if (!isnan(throughput)) print_line("Throughput   %.*f%%", throughput > 99.9 ? 4 : 2, throughput);
    if (isnan(figures->from))
        print_line(
            "Throughput   not known without times; add the uptime decorator, or -XX:+PrintGCTimeStamps");
    if (pauses->count)
        print_line("Pauses       %s, in all %.3f ms, the longest %.3f ms", grouped_text(pauses->count).text,
                   pauses->total_ns / 1e6, pauses->longest_ns / 1e6);
    double rate = capacity_allocation_rate(&figures->heap);
    if (!isnan(rate))
        print_line("Allocation   %s%s a second", figures->heap.is_allocation_least ? "at least " : "",
                   bytes_text(rate).text);
    bool warns = figures->heap.judged.verdict >= TREND_UNPROVEN;
    print_line("%s", "");
    print_line("%s%s", warns ? "WARNING: " : "", trend_text(figures));
    if (warns)
        print_line("To see what grows, record the JVM with heaplapse attach, and run heaplapse leaks.");
}

static void add_row(table *out, uint64_t count, const durations *times, const char *kind, const char *cause) {
    static const double percents[] = {50, 90, 99, 99.9};
    double ns[2 + COUNT_OF(percents) + 1] = {times->total_ns, times->total_ns / (double)times->count};
    require_memory(durations_percentiles(times, percents, ns + 2, COUNT_OF(percents)));
    ns[COUNT_OF(ns) - 1] = times->longest_ns;
    table_count(out, count);
    for (size_t i = 0; i < COUNT_OF(ns); i++)
        times->count ? table_cell(out, "%.3f", ns[i] / 1e6) : table_cell(out, "%s", "");
    table_cell(out, "%s%s%s", kind, *cause ? ": " : "", cause);
}

static int by_total(const void *first, const void *second) {
    const event_group *a = *(const event_group *const *)first;
    const event_group *b = *(const event_group *const *)second;
    return a->times.total_ns != b->times.total_ns
               ? (a->times.total_ns < b->times.total_ns) - (a->times.total_ns > b->times.total_ns)
               : (a > b) - (a < b);
}

static void print_groups(const latency *times, gc_type type, const char *title) {
    const event_group *groups[MOST_GROUPS + GC_TYPE_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < times->groups.count; i++) {
        if (times->groups.items[i].type == type) groups[count++] = &times->groups.items[i];
    }
    if (count == 0) return;
    qsort(groups, count, sizeof *groups, by_total);
    table out = {0};
    table_columns(&out, "Count|Total ms|Mean|50%|90%|99%|99.9%|Longest");
    table_columns(&out, title);
    if (type == GC_PAUSE && count > 1) add_row(&out, times->pauses.count, &times->pauses, "All", "");
    for (size_t i = 0; i < count; i++)
        add_row(&out, groups[i]->count, &groups[i]->times, groups[i]->kind, groups[i]->cause);
    print_line("%s", "");
    table_print(&out);
}

static void print_histogram(const latency *times) {
    char bar[BAR_WIDTH];
    memset(bar, '#', sizeof bar);
    uint64_t tallest = 0;
    size_t end = 0;
    for (size_t band = 0; band < PAUSE_BANDS; band++) {
        if (times->bands[band] > tallest) tallest = times->bands[band];
        if (times->bands[band] > 0) end = band + 1;
    }
    if (tallest == 0) return;
    size_t band = 0;
    while (times->bands[band] == 0) band++;
    table out = {0};
    table_columns(&out, "From ms|Pauses|<");
    for (; band < end; band++) {
        table_cell(&out, "%g", band_start_ns(band) / 1e6);
        table_count(&out, times->bands[band]);
        table_cell(&out, "%.*s", (int)((times->bands[band] * BAR_WIDTH + tallest - 1) / tallest), bar);
    }
    print_line("%s", "");
    table_print(&out);
}

static void print_heap(const capacity *heap) {
    static const char *const titles[] = {"Before collection", "After collection", "Committed",
                                         "After concurrent collection", "After full collection"};
    if (heap->measures[HEAP_BEFORE].count == 0) return;
    table out = {0};
    table_columns(&out, "Least|Mean|Most|Last|<Heap");
    for (size_t i = 0; i < HEAP_MEASURES; i++) {
        const extent *each = &heap->measures[i];
        if (each->count == 0) continue;
        const double values[] = {each->least, each->sum / (double)each->count, each->most, each->last};
        for (size_t column = 0; column < COUNT_OF(values); column++)
            table_cell(&out, "%s", bytes_text(values[column]).text);
        table_cell(&out, "%s", titles[i]);
    }
    print_line("%s", "");
    table_print(&out);
}

void gc_print_text(const gc_figures *figures) {
    print_summary(figures);
    print_heap(&figures->heap);
    print_groups(&figures->times, GC_PAUSE, "<Pauses");
    print_histogram(&figures->times);
    print_groups(&figures->times, GC_STALL, "<Stalls of single threads");
    print_groups(&figures->times, GC_CYCLE, "<Concurrent cycles");
    print_groups(&figures->times, GC_CONCURRENT, "<Concurrent phases");
    if (figures->unknown_lines == 0) return;
    print_line("%s", "");
    print_line("%s line%s not understood; --unknown lists them.", grouped_text(figures->unknown_lines).text,
               figures->unknown_lines == 1 ? " was" : "s were");
}

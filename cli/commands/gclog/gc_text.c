#include "cli/commands/gclog/gc_output.h"
#include "cli/output/answer_text.h"

enum { BAR_WIDTH = 40 };

static void print_summary(const json_t *log) {
    if (has_member(log, "collector")) print_line("Collector    %s", text_at(log, "collector"));
    double start_ms = real_at(log, "origin_ms") + real_at(log, "from_s") * 1e3;
    if (!isnan(start_ms))
        print_line("Starts       %s", time_text((uint64_t)fmin(1e15, fmax(0, start_ms))).text);
    if (has_member(log, "running_ms"))
        print_line("Running      %s",
                   duration_text((uint64_t)fmin(real_at(log, "running_ms") * 1e6, 0x1p62)).text);
    if (number_at(log, "runs") > 1)
        print_line("Runs         %" PRIu64 ": the JVM was restarted", number_at(log, "runs"));
    double throughput = real_at(log, "throughput_percent");
    if (!isnan(throughput)) print_line("Throughput   %.*f%%", throughput > 99.9 ? 4 : 2, throughput);
    if (!has_member(log, "from_s"))
        print_line(
            "Throughput   not known without times; add the uptime decorator, or -XX:+PrintGCTimeStamps");
    if (number_at(log, "pause_count"))
        print_line("Pauses       %s, in all %.3f ms, the longest %.3f ms", count_at(log, "pause_count").text,
                   real_at(log, "pause_total_ms"), real_at(log, "pause_max_ms"));
    if (has_member(log, "allocation_bytes_per_s"))
        print_line("Allocation   %s%s a second", flag_at(log, "allocation_is_lower_bound") ? "at least " : "",
                   size_at(log, "allocation_bytes_per_s").text);
    const json_t *trend = json_object_get(log, "trend");
    bool warns =
        strcmp(text_at(trend, "verdict"), "unknown") != 0 && strcmp(text_at(trend, "verdict"), "steady") != 0;
    putchar('\n');
    print_line("%s%s", warns ? "WARNING: " : "", text_at(trend, "text"));
    if (warns)
        print_line("To see what grows, record the JVM with heaplapse attach, and run heaplapse leaks.");
}

static void add_durations(table *out, const json_t *group, const char *prefix) {
    static const char *const names[] = {"total", "mean", "p50", "p90", "p99", "p999", "max"};
    char key[32];
    snprintf(key, sizeof key, "%scount", prefix);
    table_members(out, group, key);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        snprintf(key, sizeof key, "%s%s_ms", prefix, names[i]);
        has_member(group, key) ? table_cell(out, "%.3f", real_at(group, key)) : table_cell(out, "%s", "");
    }
}

static int by_total(const void *left, const void *right, void *groups) {
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    int order = COMPARE(fmax(0, real_at(json_array_get(groups, b), "total_ms")),
                        fmax(0, real_at(json_array_get(groups, a), "total_ms")));
    return order != 0 ? order : COMPARE(a, b);
}

static void print_groups(const json_t *log, const char *key, const char *title) {
    ARRAY(size_t) order = {0};
    EACH_ROW(group, log, key) require_memory(array_push(&order, group_position));
    if (order.count == 0) return;
    qsort_r(order.items, order.count, sizeof *order.items, by_total, json_object_get(log, key));
    table out = {0};
    table_columns(&out, "Count|Total ms|Mean|50%|90%|99%|99.9%|Longest");
    table_columns(&out, title);
    if (strcmp(key, "pauses") == 0 && order.count > 1) {
        add_durations(&out, log, "pause_");
        table_cell(&out, "All");
    }
    for (size_t i = 0; i < order.count; i++) {
        const json_t *group = row_at(log, key, order.items[i]);
        add_durations(&out, group, "");
        table_cell(&out, "%s%s%s", text_at(group, "kind"), has_member(group, "cause") ? ": " : "",
                   text_at(group, "cause"));
    }
    putchar('\n');
    table_print(&out);
    array_free(&order);
}

static void print_histogram(const json_t *log) {
    char bar[BAR_WIDTH];
    memset(bar, '#', sizeof bar);
    uint64_t tallest = 0;
    EACH_ROW(band, log, "pause_histogram") {
        if (number_at(band, "count") > tallest) tallest = number_at(band, "count");
    }
    if (tallest == 0) return;
    table out = {0};
    table_columns(&out, "From ms|Pauses|<");
    EACH_ROW(band, log, "pause_histogram") {
        table_cell(&out, "%g", real_at(band, "from_ms"));
        table_members(&out, band, "count");
        table_cell(&out, "%.*s", (int)((number_at(band, "count") * BAR_WIDTH + tallest - 1) / tallest), bar);
    }
    putchar('\n');
    table_print(&out);
}

static void print_heap(const json_t *heap) {
    static const char *const measures[][2] = {{"before", "Before collection"},
                                              {"after", "After collection"},
                                              {"committed", "Committed"},
                                              {"after_concurrent", "After concurrent collection"},
                                              {"after_full", "After full collection"}};
    if (!has_member(heap, "before")) return;
    table out = {0};
    table_columns(&out, "Least|Mean|Most|Last|<Heap");
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        if (!has_member(heap, measures[i][0])) continue;
        table_members(&out, json_object_get(heap, measures[i][0]),
                      "$min_bytes|$mean_bytes|$max_bytes|$last_bytes");
        table_cell(&out, "%s", measures[i][1]);
    }
    putchar('\n');
    table_print(&out);
}

void gc_print_text(const invocation *call, const json_t *answer) {
    (void)call;
    print_summary(answer);
    print_heap(json_object_get(answer, "heap"));
    print_groups(answer, "pauses", "<Pauses");
    print_histogram(answer);
    print_groups(answer, "stalls", "<Stalls of single threads");
    print_groups(answer, "cycles", "<Concurrent cycles");
    print_groups(answer, "concurrent", "<Concurrent phases");
    uint64_t unknown = number_at(answer, "unknown_lines");
    if (unknown == 0) return;
    putchar('\n');
    print_line("%s line%s not understood; --unknown lists them.", grouped_text(unknown).text,
               unknown == 1 ? " was" : "s were");
}

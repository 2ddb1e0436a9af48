#include "analysis/gc/gc_figures.h"
#include "gclog/parser.h"
#include "tests/support/random.h"
#include "tests/support/shell.h"
#include "tests/support/synthetic.h"

#include <stdlib.h>

SCRATCH_SUITE(gclog_properties);

static void describe(void *context, const gc_event *event) {
    buffer_put_string(
        context, text_of("%s|%s|%f|%f|%f\n", event->kind, event->cause, event->at, event->ns, event->after));
}

static void parse_in_pieces(buffer *events, const char *log, uint64_t longest_piece, uint64_t seed) {
    gc_parser *parser = gc_parser_create((gc_listener){.context = events, .event = describe});
    for (size_t left = strlen(log), piece = 0; left > 0; log += piece, left -= piece) {
        piece = 1 + random_below(&seed, longest_piece < left ? longest_piece : left);
        gc_parser_feed(parser, log, piece);
    }
    gc_parser_end_file(parser);
    gc_parser_finish(parser);
    gc_parser_free(parser);
}

Test(gclog_properties, any_split_of_the_bytes_gives_the_same_events) {
    const char *log = succeeds(shell("cd '" SOURCE_FOLDER "/tests/gclog/logs'; sed '1~3s/$/\\r/' *.log"));
    buffer first = {0};
    parse_in_pieces(&first, log, 1, 0);
    expect_contains(buffer_string(&first), "CMS Final Remark");
    for (uint64_t seed = 1; seed <= 20; seed++) {
        buffer other = {0};
        parse_in_pieces(&other, log, seed * seed * seed, seed << 32);
        cr_expect_str_eq(buffer_string(&other), buffer_string(&first));
        buffer_free(&other);
    }
    buffer_free(&first);
}

static void describe_figures(void *context, const gc_event *event) {
    buffer_put_string(context, text_of("%f|%f|%f|%f\n", event->at, event->ns, event->before, event->after));
}

static void note_loss(void *context, const gc_line *line) {
    if (line->is_loss) buffer_put_string(context, "lost\n");
}

static const char *figures_in(const char *log) {
    buffer *events = scratch_buffer();
    gc_parser *parser = gc_parser_create((gc_listener){events, describe_figures, NULL, note_loss});
    gc_parser_feed(parser, log, strlen(log));
    gc_parser_end_file(parser);
    gc_parser_finish(parser);
    gc_parser_free(parser);
    return buffer_string(events);
}

Test(gclog_properties, a_line_broken_anywhere_after_its_stamp_gives_the_same_figures) {
    static const char *const lines[][2] = {
        {"[2.000s]", "[info][gc   ] GC(3) Pause Full (System.gc()) 47M->46M(61M) 56.278ms"},
        {"[2.000s]", "[info][gc] GC(3) Pause Init Mark (unload classes) 0.012ms"},
        {"[2.000s]", " GC(3) Concurrent cleanup 24M->23M(64M) 0,006ms"},
        {"[2.000s]", " GC(3) Y: Pause Mark End 0.012ms"},
        {"[2.000s]", " GC(3) Major Collection (Warmup) 14M(11%)->24M(19%) 0.023s"},
        {"[2.000s]", " Allocation Stall (main) 2.577ms"},
        {"2.000: [", "Full GC (Ergonomics) [PSYoungGen: 512K->0K(9216K)] [ParOldGen: 900K->800K(1024K)] "
                     "1412K->800K(10240K), [Metaspace: 9K->9K(99K)], 0.0123456 secs]"}};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *rest = lines[i][1];
        const char *whole = figures_in(text_of("%s%s\n", lines[i][0], rest));
        cr_assert(*whole && !strstr(whole, "lost"));
        for (int at = 1; rest[at]; at++) {
            const char *broken =
                text_of("%s%.*s\n%s\n", lines[i][0], at, rest, rest + at + (rest[at] == ' '));
            cr_expect_str_eq(figures_in(broken), whole, "%s", broken);
        }
    }
}

static int rising(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

Test(gclog_properties, percentiles_are_those_of_a_sorted_list) {
    enum { EXACT_UP_TO = 30000, MOST = 100000 };
    static double all[MOST];
    uint64_t seed = 1;
    for (size_t count = 1; count <= MOST; count *= 10) {
        durations times = {0};
        for (size_t i = 0; i < count; i++) {
            all[i] = (double)random_below(&seed, UINT64_C(1000) << random_below(&seed, 24));
            if (!durations_add(&times, all[i])) cr_assert_fail();
        }
        qsort(all, count, sizeof *all, rising);
        static const size_t thousandths[] = {500, 900, 990, 999};
        for (size_t i = 0; i < COUNT_OF(thousandths); i++) {
            size_t rank = (count * thousandths[i] + 999) / 1000;
            double found = 0;
            cr_assert(durations_percentiles(&times, &(double){(double)thousandths[i] / 10}, &found, 1));
            cr_expect(fabs(found - all[rank - 1]) <= (count > EXACT_UP_TO ? all[rank - 1] / 200 : 0),
                      "%g, not %g", found, all[rank - 1]);
        }
        durations_free(&times);
    }
}

Test(gclog_properties, a_chart_stays_small_and_keeps_totals_and_extremes) {
    gc_chart chart = {0};
    gc_event event = gc_event_of(GC_PAUSE);
    double totals[2] = {0};
    double longest[2] = {0};
    uint64_t seed = 2;
    event.at = 0;
    for (int i = 0; i < 200000; i++) {
        event.at += (double)random_below(&seed, 1000) / 100;
        event.ns = (double)random_below(&seed, 1000000000);
        totals[0] += event.ns;
        longest[0] = fmax(longest[0], event.ns);
        if (!chart_add(&chart, &event, event.at, 0)) cr_assert_fail();
    }
    const chart_series *pauses = &chart.rows[CHART_PAUSES];
    for (size_t i = 0; i < pauses->points.count; i++) {
        totals[1] += pauses->points.items[i].total_ns;
        longest[1] = fmax(longest[1], pauses->points.items[i].longest_ns);
    }
    cr_expect(pauses->points.count > 1000 && pauses->points.count <= 6000);
    expect_number(totals[1], totals[0]);
    expect_number(longest[1], longest[0]);
    chart_free(&chart);
}

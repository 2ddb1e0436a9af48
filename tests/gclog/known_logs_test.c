/* Made-up logs whose figures can be worked out on paper. */
#include "base/containers/array.h"
#include "tests/gclog/figures.h"

SCRATCH_SUITE(gclog_known);

#define MIB 1048576.0

static json_t *figures_for(const char *log) {
    write_file("gc.log", log, strlen(log));
    return figures_of("gc.log");
}

static double heap_figure(const json_t *figures, const char *measure, const char *key) {
    return figure_in(json_object_get(json_object_get(figures, "heap"), measure), key) / MIB;
}

Test(gclog_known, shenandoah_of_2017) {
    json_t *figures =
        figures_for("[0.000s][info][gc] Using Shenandoah\n"
                    "[1.002s][info][gc] GC(0) Pause Init Mark 2.000ms\n"
                    "[1.102s][info][gc] GC(0) Concurrent marking 80M->90M(128M) 100.000ms\n"
                    "[1.105s][info][gc] GC(0) Pause Final Mark 90M->60M(128M) 3,000ms\n"
                    "[1.155s][info][gc] GC(0) Concurrent evacuation  60M->70M(128M) 50.000ms\n"
                    "[1.156s][info][gc] GC(0) Concurrent reset bitmaps 70M->70M(128M) 1.000ms\n"
                    "[9.005s][info][gc,start] GC(1) Pause Full (Allocation Failure)\n"
                    "[9.600s][info][gc,phases] GC(1) Phase 1: Mark live objects 595.000ms\n"
                    "[10.000s][info][gc] GC(1) Pause Full (Allocation Failure) 127M->40M(128M) 995.000ms");
    expect_number(number_in(figures, "pause_count"), 3);
    expect_figure(figures, "pause_total_ms", 1000);
    expect_figure(figures, "pause_p50_ms", 3);
    expect_figure(figures, "throughput_percent", 90);
    expect_figure(figures, "allocation_bytes_per_s", round((80 + 10 + 10 + 57) * MIB / 10));
    expect_number(json_array_size(json_object_get(figures, "concurrent")), 3);
    expect_number(heap_figure(figures, "after_concurrent", "max_bytes"), 70);
    expect_number(heap_figure(figures, "after_full", "max_bytes"), 40);
    cr_expect_str_eq(text_in(row_in(figures, "pauses", 2), "cause"), "Allocation Failure");
    expect_number(number_in(figures_of("gc.log --from 1.1s --to 5s"), "pause_count"), 1);
}

Test(gclog_known, concurrent_cycles_of_shenandoah_show_a_trend) {
    for (int growth = 0; growth <= 2; growth += 2) {
        succeeds(shell(
            "seq 40 | awk '{live = 100 + %d * $1 + $1 * 7 %% 23; t = \"[\" $1 \".000s][info][gc] GC(\" $1 "
            "\") \";"
            "print t \"Pause Init Mark (unload classes) 0.1ms\"; print t \"Pause Final Mark 0.2ms\";"
            "print t \"Concurrent cleanup 400M->390M(512M) 0.1ms\"; print t \"Concurrent evacuation 9.0ms\";"
            "print t \"Concurrent cleanup 420M->\" live \"M(512M) 0.1ms\"}' >gc.log",
            growth));
        json_t *figures = figures_of("gc.log");
        cr_expect_str_eq(verdict_in(figures), growth ? "rising" : "steady");
        cr_expect(heap_figure(figures, "after_concurrent", "max_bytes") < 210);
    }
}

Test(gclog_known, a_collection_inside_another_counts_once) {
    json_t *unified = figures_for("[1.000s] Using Serial\n"
                                  "[2.000s] GC(1) Pause Full (Allocation Failure) 60M->50M(64M) 90.000ms\n"
                                  "[2.000s] GC(0) Pause Young (Allocation Failure) 60M->50M(64M) 100.000ms\n"
                                  "[3.000s] GC(2) Pause Young (Allocation Failure) 60M->55M(64M) 5.000ms\n"
                                  "[3.020s] GC(3) Pause Full (Allocation Failure) 55M->51M(64M) 20.000ms\n");
    expect_number(number_in(unified, "pause_count"), 3);
    expect_figure(unified, "pause_total_ms", 125);
    json_t *legacy =
        figures_for("5.000: [GC (Allocation Failure) 5.000: [ParNew (promotion failed)\n"
                    "Desired survivor size 8192 bytes, new threshold 1 (max 6)\n"
                    ": 900K->900K(1024K), 0.1000000 secs]5.100: [CMS5.200: [CMS-concurrent-mark: 0.300/0.400 "
                    "secs] [Times: user=0.1 sys=0.0, real=0.40 secs]\n"
                    " (concurrent mode failure): 3000K->2048K(3072K), 1.8000000 secs] 3900K->2048K(4096K), "
                    "[Metaspace: 9K->9K(99K)], 2.0000000 secs] [Times: user=2.0 sys=0.0, real=2.00 secs]\n");
    expect_number(number_in(legacy, "pause_count"), 1);
    expect_figure(legacy, "pause_max_ms", 2000);
    expect_number(heap_figure(legacy, "after_full", "last_bytes"), 2);
}

Test(gclog_known, a_degenerated_pause_that_is_upgraded_is_a_full_collection) {
    static const char *const logs[] = {
        "[1.000s] GC(6) Degenerated GC upgrading to Full GC\n"
        "[1.100s] GC(6) Pause Degenerated GC (Young) (Outside of Cycle) 60M->20M(64M) 100.000ms\n"
        "[2.000s] GC(7) Pause Degenerated GC (Young) (Mark) 60M->30M(64M) 50.000ms\n",
        "GC(6) Cannot finish degeneration, upgrading to Full GC\n"
        "GC(6) Pause Degenerated GC (Evacuation) 60M->20M(64M) 100.000ms\n"
        "GC(7) Pause Degenerated GC (Mark) 60M->30M(64M) 50.000ms\n",
        "1.000: [Pause Degenerated GC (Mark), start]\n"
        "    Cannot finish degeneration, upgrading to Full GC\n"
        "1.100: [Pause Degenerated GC (Mark) 60M->20M(64M), 100.000 ms]\n"
        "2.000: [Pause Degenerated GC (Mark) 60M->30M(64M), 50.000 ms]\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        json_t *figures = figures_for(logs[i]);
        expect_figure(figures, "pause_total_ms", 150);
        expect_number(heap_figure(figures, "after_full", "max_bytes"), 20);
        expect_contains(text_in(row_in(figures, "pauses", 0), "kind"), ", then full");
    }
}

Test(gclog_known, the_time_between_two_runs_is_not_running_time) {
    json_t *figures = figures_for("[2026-03-01T10:00:00.000+0100][0.000s] Using G1\n"
                                  "[2026-03-01T10:00:10.000+0100][10.000s] GC(0) Pause Young (Normal) (G1 "
                                  "Evacuation Pause) 9M->1M(64M) 100.000ms\n"
                                  "[2026-03-01T11:00:00.000+0100][0.000s] Using Serial\n"
                                  "[2026-03-01T11:00:30.000+0100][30.000s] GC(0) Pause Young (Allocation "
                                  "Failure) 9M->1M(64M) 300.000ms\n");
    expect_number(number_in(figures, "runs"), 2);
    expect_number(number_in(figures, "origin_ms"), 1772355600000);
    expect_figure(figures, "running_ms", 40000);
    expect_figure(figures, "to_s", 3630);
    expect_figure(figures, "throughput_percent", 99);
}

Test(gclog_known, stalls_are_no_pauses_and_what_is_not_known_is_absent) {
    json_t *figures = figures_for("GC(4) y: Pause Mark Start 0.010ms\n"
                                  "Allocation Stall (=cmd|\"a,b\" (1)) 25.000ms\n");
    expect_figure(figures, "pause_total_ms", 0.01);
    expect_figure(row_in(figures, "stalls", 0), "total_ms", 25);
    cr_expect(!json_object_get(figures, "throughput_percent") &&
              !json_object_get(figures, "allocation_bytes_per_s"));
    expect_number(json_object_size(json_object_get(figures, "heap")), 0);
    cr_expect_str_eq(verdict_in(figures), "unknown");
    const char *csv = succeeds(heaplapse("gclog gc.log --csv"));
    expect_contains(csv, "\n1,4,,,,pause,Pause Mark Start (Minor),,false,0.0100,,,\n");
    expect_contains(csv, ",stall,Allocation Stall,\"'=cmd|\"\"a,b\"\" (1)\",false,25.0000,,,\n");
}

/* Made-up runs whose truth is known, against the verdict. */
#include "analysis/gc/floor_trend.h"
#include "base/containers/array.h"
#include "tests/gclog/figures.h"
#include "tests/support/random.h"

SCRATCH_SUITE(gclog_verdicts);

/* The lines are joined by |, and come a second apart. */
static json_t *figures_for(const char *lines, int repeats) {
    succeeds(shell("for i in $(seq %d); do echo '%s' | tr '|' '\\n'; done | "
                   "awk '{print \"[\" NR \".000s][info][gc] GC(\" NR \") \" $0}' >gc.log",
                   repeats, lines));
    return figures_of("gc.log");
}

Test(gclog_verdicts, collections_that_no_longer_free_a_full_heap_exhaust_it) {
    static const char *const runs[] = {
        "Pause Full (Allocation Failure) 61M->61M(61M) 50.000ms",
        "Pause Full (Ergonomics) 100M->99M(114M) 50.000ms",
        ("Pause Young (Normal) (G1 Evacuation Pause) 63M->63M(64M) 1.000ms|Pause Full (G1 Compaction Pause) "
         "63M->62M(64M) 50.000ms"),
        "Pause Degenerated GC (Outside of Cycle) 60M->59M(64M) 50.000ms",
        "Degenerated GC upgrading to Full GC|Pause Degenerated GC (Young) (Mark) 63M->63M(64M) 50.000ms",
        "Garbage Collection (Allocation Stall) 64M(100%)->64M(100%)",
        "Allocation Stall (main) 9.000ms|Major Collection (High Usage) 128M(100%)->126M(98%) 0.050s",
        "Garbage Collection (Allocation Stall) 92M(72%)->92M(72%)|Out Of Memory (main)"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        cr_expect_str_eq(verdict_in(figures_for(runs[i], 2)), "exhausted", "%s", runs[i]);
        cr_expect_str_eq(verdict_in(figures_for(runs[i], 30)), "exhausted", "%s", runs[i]);
    }
    const char *text = succeeds(heaplapse("gclog gc.log"));
    expect_contains(text, "WARNING: The heap is exhausted");
    expect_contains(text, "-Xmx");
}

Test(gclog_verdicts, a_heap_that_only_looks_full_is_steady) {
    static const char *const runs[] = {
        "Pause Full (Allocation Failure) 123M->112M(123M) 50.000ms",
        "Pause Degenerated GC (Outside of Cycle) 60M->57M(64M) 50.000ms",
        "Pause Full (System.gc()) 60M->60M(64M) 50.000ms",
        "Pause Full (Metadata GC Threshold) 60M->60M(64M) 50.000ms",
        "Pause Init Mark 0.100ms|Concurrent cleanup 63M->63M(64M) 0.100ms",
        ("Pause Full (G1 Compaction Pause) 63M->63M(64M) 9.000ms|Pause Full (G1 Compaction Pause) "
         "63M->20M(64M) 9.000ms"),
        "Allocation Stall (main) 1.000ms|Major Collection (Allocation Rate) 118M(92%)->118M(92%) 0.038s"};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        cr_expect_str_eq(verdict_in(figures_for(runs[i], 30)), "steady", "%s", runs[i]);
}

Test(gclog_verdicts, futile_pauses_do_not_add_up_while_cycles_between_them_make_room) {
    const char *lines = "Pause Degenerated GC (Mark) 60M->59M(64M) 9.000ms|Pause Init Mark 0.100ms|"
                        "Concurrent cleanup 62M->58M(64M) 0.100ms";
    cr_expect_str_eq(verdict_in(figures_for(lines, 30)), "steady");
}

Test(gclog_verdicts, one_futile_collection_counts_if_the_log_ends_without_room) {
    cr_expect_str_eq(verdict_in(figures_for("Pause Full (Allocation Failure) 100M->100M(123M) 9.000ms", 1)),
                     "unknown");
    cr_expect_str_eq(verdict_in(figures_for("Pause Full (Allocation Failure) 123M->122M(123M) 9.000ms", 1)),
                     "exhausted");
}

Test(gclog_verdicts, exhaustion_that_has_passed_is_still_told) {
    json_t *figures = figures_for("Pause Full (Allocation Failure) 61M->61M(61M) 0.000ms|"
                                  "Pause Full (Allocation Failure) 61M->61M(61M) 0.000ms|"
                                  "Pause Full (Allocation Failure) 61M->2M(61M) 0.000ms",
                                  1);
    expect_contains(text_in(json_object_get(figures, "trend"), "text"), "was exhausted");
    expect_figure(json_object_get(figures, "trend"), "exhausted_at_s", 1);
}

typedef enum course {
    LEVEL,
    WARM_UP,
    LEAK,
    LEAK_AFTER_WARM_UP,
    LEAK_THAT_SLOWS,
    LEAK_AT_LOW_LOAD,
    COURSES
} course;

/* `share` is that of the collections so far. */
static heap_floor reading_of(course which, double share) {
    heap_floor reading = {.at = share, .allocated = share, .bytes = 1e8, .is_whole = true};
    if (which == WARM_UP || which == LEAK_AFTER_WARM_UP) reading.bytes += 1e9 * fmin(share, 0.3);
    if (which == LEAK_THAT_SLOWS) reading.allocated = 1 - pow(1 - share, 4);
    if (which == LEAK_AT_LOW_LOAD) reading.allocated = fmin(share, 0.1) + share / 100;
    if (which >= LEAK) reading.bytes += 1e8 * (which == LEAK_THAT_SLOWS ? reading.allocated : share);
    return reading;
}

Test(gclog_verdicts, leaks_of_each_shape_rise_and_noise_and_a_warm_up_do_not) {
    static floor_series series;
    for (uint64_t seed = 0, round = 0; round < 300; round++) {
        course which = (course)(round % COURSES);
        uint64_t count = 100 + random_below(&seed, 3000);
        series.count = 0;
        for (uint64_t i = 0; i < count; i++) {
            heap_floor reading = reading_of(which, (double)i / (double)count);
            reading.bytes += (double)random_below(&seed, 10000000);
            floors_add(&series, reading);
        }
        cr_expect(floor_trend_judge(&series).verdict == (which >= LEAK ? TREND_RISING : TREND_STEADY),
                  "course %d in round %d", which, (int)round);
    }
}

/* Read off JVMs that leaked steadily under Shenandoah, in MiB. */
Test(gclog_verdicts, a_leak_that_garbage_flattens_is_warned_of) {
    static const double runs[][TREND_WINDOWS] = {{18, 22, 59, 73, 74, 60, 52, 73, 75, 81, 85, 75},
                                                 {13, 38, 47, 65, 81, 89, 100, 104, 106, 114, 117, 119}};
    static floor_series series;
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        series.count = 0;
        for (size_t i = 0; i < TREND_WINDOWS; i++)
            floors_add(&series,
                       (heap_floor){.at = (double)i, .bytes = runs[run][i] * 0x1p20, .is_whole = true});
        cr_expect(floor_trend_judge(&series).verdict >= TREND_UNPROVEN);
    }
}

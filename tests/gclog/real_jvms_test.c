/* Logs of real JVMs, against their own counters and against what the fixture is known to do. */
#include "base/containers/array.h"
#include "tests/gclog/figures.h"
#include "tests/support/jdks.h"

#include <stdlib.h>

SCRATCH_SUITE(gclog_jvms);

enum { ALLOCATED_MIB = 300, STEADY_MIB = 12, PAUSES_IN_A_CYCLE = 4 };

static const char *collector_flags(const char *name) {
    return text_of("-XX:+UnlockExperimentalVMOptions -XX:+Use%sGC -Xms128m -Xmx128m", name);
}

static bool has_collector(const jdk *java, const char *name) {
    return shell("%s %s -version", java_command(java), collector_flags(name)).status == 0;
}

/* The sum of the fixture's counters whose names match. */
static double counted(const char *pattern, int column) {
    return strtod(
        succeeds(shell("awk '/^counter .*(%s)/ {sum += $%d} END {print sum + 0}' counters", pattern, column)),
        NULL);
}

static double pauses_named(const json_t *figures, const char *word) {
    double count = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(figures, "pauses")); i++) {
        const json_t *row = row_in(figures, "pauses", i);
        if (strcasestr(text_in(row, "kind"), word)) count += figure_in(row, "count");
    }
    return count;
}

static void check_counters(const jdk *java, const json_t *figures, const char *collector) {
    double pauses = figure_in(figures, "pause_count");
    if (strcmp(collector, "Shenandoah") == 0 || strcmp(collector, "ZGC") == 0) {
        /* One more cycle may run as the program ends. JDK 11 counts only ZGC's cycles. */
        double expected =
            java->version == 11 && *collector == 'Z' ? 3 * counted("ZGC", 2) : counted("Pauses", 2);
        cr_expect(fabs(pauses - expected) <= 2 * PAUSES_IN_A_CYCLE, "%s: %g pauses, not %g", collector,
                  pauses, expected);
        return;
    }
    if (strcmp(collector, "CMS") == 0) {
        expect_number(
            pauses_named(figures, java->version == 8 ? "GC" : "Young") -
                (java->version == 8 ? pauses_named(figures, "CMS") + pauses_named(figures, "Full") : 0),
            counted("ParNew", 2));
        return;
    }
    if (java->version < 21) pauses -= pauses_named(figures, "remark") + pauses_named(figures, "cleanup");
    expect_number(pauses, counted("", 2));
}

static void check_decorators(const json_t *usual) {
    static const char *const logs[] = {"none.log", "dates.log", "all.log"};
    for (size_t i = 0; i < sizeof logs / sizeof *logs; i++) {
        json_t *other = figures_of(logs[i]);
        expect_figure(other, "pause_count", figure_in(usual, "pause_count"));
        expect_figure(other, "pause_total_ms", figure_in(usual, "pause_total_ms"));
        expect_number(isnan(figure_in(other, "throughput_percent")), i == 0);
    }
    const char *sum =
        "grep -E 'Pause .*[0-9]ms$' usual.log | awk '{n++; ms += $NF} END {printf \"%d %f\", n, ms}'";
    char *rest = NULL;
    expect_number(number_in(usual, "pause_count"), strtol(succeeds(shell("%s", sum)), &rest, 10));
    expect_figure(usual, "pause_total_ms", strtod(rest, NULL));
}

TEST_ON_EACH_JDK(gclog_jvms, every_collector_gives_the_counts_of_the_jvm) {
    static const char *const collectors[][2] = {{"Serial", "Serial"},         {"Parallel", "Parallel"},
                                                {"ConcMarkSweep", "CMS"},     {"G1", "G1"},
                                                {"Shenandoah", "Shenandoah"}, {"Z", "ZGC"}};
    const char *logging =
        java->version == 8
            ? "-Xloggc:usual.log -XX:+PrintGCDetails"
            : "'-Xlog:gc*:usual.log' '-Xlog:gc,gc+phases:none.log:none' '-Xlog:gc*:dates.log:utctime' "
              "'-Xlog:gc*=debug,safepoint:all.log:t,utc,u,tm,um,tn,un,hn,p,ti,l,tg'";
    for (size_t i = 0; i < sizeof collectors / sizeof *collectors; i++) {
        if (!has_collector(java, collectors[i][0])) continue;
        succeeds(shell("rm -f *.log; %s %s %s Collecting %d 0 2 >counters", java_command(java),
                       collector_flags(collectors[i][0]), logging, ALLOCATED_MIB));
        json_t *figures = figures_of("usual.log");
        cr_expect_str_eq(text_in(figures, "collector"), collectors[i][1]);
        expect_number(number_in(figures, "unknown_lines"), 0);
        check_counters(java, figures, collectors[i][1]);
        if (java->version > 8) check_decorators(figures);
        /* Concurrent collectors count whole regions, and hide some allocation behind their cycles. */
        double mebibytes =
            figure_in(figures, "allocation_bytes_per_s") * figure_in(figures, "running_ms") / 1e3 / (1 << 20);
        double share = mebibytes / (ALLOCATED_MIB + STEADY_MIB);
        cr_expect(share > (i < 4 ? 0.9 : 0.5) && share < 2, "%s allocated %g MiB", collectors[i][1],
                  mebibytes);
    }
}

TEST_ON_EACH_JDK(gclog_jvms, shenandoah_tells_a_leak_from_health) {
    if (!has_collector(java, "Shenandoah")) cr_skip_test("this JDK has no Shenandoah");
    for (int leaked = 0; leaked <= 100; leaked += 100) {
        succeeds(shell("%s %s -Xlog:gc:%d.log Collecting 400 %d 20", java_command(java),
                       collector_flags("Shenandoah"), leaked, leaked));
    }
    cr_expect_str_eq(verdict_in(figures_of("0.log")), "steady");
    cr_expect_str_eq(verdict_in(figures_of("100.log")), "rising");
    expect_contains(succeeds(heaplapse("gclog 100.log")), "WARNING: The heap after collection keeps rising");
    cr_expect(!strstr(succeeds(heaplapse("gclog 0.log")), "WARNING"));
}

static const char *verdict_of_filling(const jdk *java, const char *collector, const char *arguments) {
    /* The status is ignored, since the fixture's handler may run out of memory too. */
    shell("rm -f gc.log*; %s -XX:+UnlockExperimentalVMOptions -XX:+Use%sGC -Xmx48m %s Filling %s",
          java_command(java), collector, java->version == 8 ? "-Xloggc:gc.log" : "-Xlog:gc:gc.log",
          arguments);
    return verdict_in(figures_of("gc.log"));
}

TEST_ON_JDKS(sampled_jdks, gclog_jvms, every_collector_shows_a_leak_and_a_full_heap) {
    static const char *const collectors[] = {"Serial", "Parallel", "ConcMarkSweep", "G1", "Shenandoah", "Z"};
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        if (!has_collector(java, collectors[i])) continue;
        cr_expect_str_eq(verdict_of_filling(java, collectors[i], "steady 2 120"), "exhausted", "%s",
                         collectors[i]);
        cr_expect_str_neq(verdict_of_filling(java, collectors[i], "leak 8 60"), "steady", "%s",
                          collectors[i]);
    }
}

Test(gclog_jvms, rotated_files_give_the_whole_log_in_any_order) {
    succeeds(shell("%s -XX:+UseSerialGC -Xmn4m -Xmx64m '-Xlog:gc*:whole.log' "
                   "'-Xlog:gc*:part.log::filecount=50,filesize=3k' Collecting 100 0 1",
                   java_command(newest_jdk())));
    cr_assert(strtol(succeeds(shell("gzip part.log.01; ls part.log* | wc -l")), NULL, 10) > 3);
    json_t *whole = figures_of("whole.log");
    cr_expect(json_equal(whole, figures_of("part.log*")));
    cr_expect(json_equal(whole, figures_of("$(ls -r part.log*)")));
    outcome gappy = heaplapse("gclog --json $(ls part.log* | grep -v gz)");
    expect_contains(gappy.err, "collections are missing");
    cr_expect(figure_in(json_of(gappy), "running_ms") < figure_in(whole, "running_ms"));
}

Test(gclog_jvms, a_recording_knows_when_uptime_began) {
    succeeds(shell("sleep 1; exec %s -agentpath:" AGENT
                   "=file=a.lapse,on-exit=on -Xlog:gc:gc.log:time,uptime Collecting 1 0 0",
                   java_command(newest_jdk())));
    const char *start =
        text_in(json_object_get(json_of(heaplapse("info --json a.lapse")), "properties"), "jvm_start_ms");
    double error_ms = strtod(start, NULL) - figure_in(figures_of("gc.log"), "origin_ms");
    cr_expect(fabs(error_ms) < 900, "%g ms", error_ms);
}

/* One log, as people and tools really save it. */
#include "base/containers/array.h"
#include "tests/gclog/figures.h"

SCRATCH_SUITE(gclog_forms);

static const struct {
    const char *name;
    const char *collector;
    int pauses; /* by the counters of the JVM that wrote it */
} samples[] = {{"jdk25-g1", "G1", 18 + 6 + 2},
               {"jdk8-cms", "CMS", 7 + 2 * 2},
               {"jdk8-g1", "G1", 3 + 2},
               {"jdk8-parallel", "Parallel", 8 + 2},
               {"jdk8-serial-brief", "Serial", 5 + 2}};

#define AS_JSON(record) "sed 's/\\\\/&&/g; s/\"/\\\\\"/g; s/.*/" record "/'"

Test(gclog_forms, each_gives_the_figures_of_the_clean_file) {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): AS_JSON joins strings
    static const char *const changes[] = {
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "(printf '\\357\\273\\277'; cat)",
        "sed 's/$/\\r/' | iconv -t UTF-16",
        "iconv -t UTF-16BE",
        "gzip",
        "sed 's/ /\\xc2\\xa0/g'",
        "(head -c 5000 /dev/zero; cat)",
        "sed -E 's/([0-9])\\.([0-9]+( ?secs|ms|s]|:|M|K))/\\1,\\2/g'",
        "sed 's/^/shop-1  | /'",
        "sed 's/^/2026-12-25T10:00:00.123456789Z stdout F /'",
        "sed 's/^/\\x1b[36mshop |\\x1b[0m /'",
        "sed 's/\"/\\\\\"/g; s/>/\\\\u003e/g; s/.*/{\"log\":\"&\\\\n\",\"stream\":\"stdout\"}/'",
        AS_JSON("{\"@timestamp\": \"2026-01-05T10:00:00Z\", \"level\": \"INFO\", \"message\": \"&\"}"),
        AS_JSON("  {\"tags\":[\"[a]\"],\"record\":{\"body\":\"&\"},\"message\":\"none\"},"),
        (AS_JSON("{\"log\":\"&\"}") " | " AS_JSON("Jan  5 10:00:00 host shipper: {\"MESSAGE\":\"&\"}")),
        AS_JSON("level=info msg=\"&\" pod=shop"),
        "sed 's/\"/\"\"/g; s/.*/\"Jan 5, 2026\",INFO,\"&\",\"shop\"/'",
        "sed 'N; s/\"/\\\\\"/g; s/\\n/\\\\n/; s/.*/{\"text\":\"&\"}/'",
        "fold -w 80",
        "fold -s -w 72",
        "fold -s -w 100 | sed 's/ $//'",
        "sed '3~4a [main] INFO shop.Orders - served [12] orders in 3.5ms'"};
    // NOLINTEND(bugprone-suspicious-missing-comma)
    for (size_t sample = 0; sample < sizeof samples / sizeof *samples; sample++) {
        json_t *clean = figures_of(text_of(LOGS "/%s.log", samples[sample].name));
        cr_expect_str_eq(text_in(clean, "collector"), samples[sample].collector);
        expect_number(number_in(clean, "pause_count"), samples[sample].pauses);
        expect_number(number_in(clean, "unknown_lines"), 0);
        json_object_del(clean, "unknown_lines");
        for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
            json_t *changed = json_of(
                shell("cat " LOGS "/%s.log | %s | " CLI " gclog --json -", samples[sample].name, changes[i]));
            json_object_del(changed, "unknown_lines");
            cr_expect(json_equal(clean, changed), "%s after %s", samples[sample].name, changes[i]);
        }
    }
}

Test(gclog_forms, a_cut_line_and_a_stray_one_are_listed) {
    succeeds(shell("{ head -n 4 " LOGS "/jdk25-g1.log; printf 'hello \\007\\n'; sed -n 5p " LOGS
                   "/jdk25-g1.log | head -c -5; } >cut.log"));
    json_t *figures = figures_of("cut.log");
    expect_number(number_in(figures, "pause_count"), 3);
    expect_figure(figures, "pause_total_ms", 42.630 + 8.910 + 6.092);
    expect_number(number_in(figures, "unknown_lines"), 2);
    const char *listed = succeeds(heaplapse("gclog cut.log --unknown"));
    expect_contains(listed, "cut.log:5: hello");
    expect_contains(listed, "cut.log:6: [2026");
}

Test(gclog_forms, a_collection_that_cannot_be_read_is_warned_of_by_its_line) {
    static const char *const ends[] = {
        "[2.000s] GC(1) Pause Full (Allocation Failure) 47M->46M(61M)\nhello\n56.278ms\n",
        "[2.000s] GC(1) Pause Full (Allocation Failure) 47M->4\n", "47M->46M(61M) 56.278ms\n",
        "2.000: [Full GC (Ergonomics)  47000K->46000K(61000K), 0.05\n"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *log =
            text_of("[1.000s] GC(0) Pause Young (Allocation Failure) 17M->15M(61M) 31.673ms\n%s", ends[i]);
        write_file("gc.log", log, strlen(log));
        outcome result = heaplapse("gclog --json gc.log");
        expect_contains(result.err, "warning: gc.log: line 2 is part of a collection");
        expect_number(number_in(json_of(result), "pause_count"), 1);
        cr_expect(number_in(json_of(result), "lost_lines") > 0);
    }
}

Test(gclog_forms, the_programs_output_is_not_joined_to_a_line) {
    succeeds(shell("printf '%%s\\n' '[1.000s] GC(0) Pause Young (Normal)' '12ms to serve a page' "
                   "'[1.002s] GC(0) Pause Young (Normal) 9M->1M(64M) 2.000ms' '{\"msg\":\"done\"}' >gc.log"));
    json_t *figures = figures_of("gc.log");
    expect_figure(figures, "pause_total_ms", 2);
    expect_number(number_in(figures, "unknown_lines"), 2);
    expect_number(number_in(figures, "lost_lines"), 0);
}

Test(gclog_forms, what_is_no_log_is_refused_with_the_fix) {
    succeeds(shell("echo hello >notes.txt; : >empty.log; head -n 1 " LOGS "/jdk25-g1.log >young.log; cp " LOGS
                   "/jdk25-g1.log a.log; cp a.log b.log"));
    expect_failure(heaplapse("gclog notes.txt"), 1, "-Xlog:gc*");
    expect_failure(heaplapse("gclog empty.log --csv"), 1, "-XX:+PrintGCDetails");
    expect_failure(heaplapse("gclog young.log"), 1, "may not have collected yet");
    expect_failure(heaplapse("gclog missing.log"), 1, "No such file");
    expect_failure(heaplapse("gclog a.log b.log"), 1, "would count twice");
    expect_failure(heaplapse("gclog a.log --from 1h"), 1, "between --from and --to");
    expect_failure(heaplapse("gclog a.log --from soon"), 2, "a time such as");
    expect_failure(heaplapse("gclog a.log --json --csv"), 2, "only one of");
}

/* The verdict on memory outside the heap, and on when memory will run out. */
#include "format/events/resources.h"
#include "tests/analysis/leak_checks.h"
#include "tests/analysis/toy_program.h"

SCRATCH_SUITE(leak_resources);

enum { ROUNDS = 6, ROUND_MS = 60000 };
#define MIB (UINT64_C(1) << 20)

static const hl_resources level = {.heap_max = 64 * MIB,
                                   .direct_max = 512 * MIB,
                                   .metaspace_bytes = 20 * MIB,
                                   .classes = 3000,
                                   .threads = 20,
                                   .descriptors = 100,
                                   .descriptor_limit = 1000,
                                   .resident_bytes = 200 * MIB,
                                   .resident_heap_bytes = 50 * MIB,
                                   .memory_limit = 1000 * MIB};

/* The figures start level, and gain `step` in each round after the first. */
static json_t *report_with(part_kind kind, hl_resources step) {
    hl_resources figures[ROUNDS];
    for (uint64_t round = 0; round < ROUNDS; round++) {
#define RAISE(name) figures[round].name = level.name + round * step.name;
        RESOURCE_FIGURES(RAISE)
    }
    toy_record(
        &(toy_plan){
            .part_count = 1, .parts = {kind}, .rounds = ROUNDS, .round_ms = ROUND_MS, .resources = figures},
        "a.lapse");
    return leak_report_of("");
}

static json_t *resource_in(const json_t *report, const char *name) {
    for (size_t i = 0;; i++) {
        json_t *row = row_in(report, "resources", i);
        if (strcmp(text_in(row, "resource"), name) == 0) return row;
    }
}

/* The names of those that rise, each followed by a space. */
static const char *rising_in(const json_t *report) {
    const char *names = "";
    for (size_t i = 0; i < json_array_size(json_object_get(report, "resources")); i++) {
        json_t *row = row_in(report, "resources", i);
        if (json_is_true(json_object_get(row, "is_rising")))
            names = text_of("%s%s ", names, text_in(row, "resource"));
    }
    return names;
}

static void expect_growing(const json_t *report, const char *rising) {
    cr_expect_str_eq(text_in(report, "verdict"), "growing");
    cr_expect_str_eq(rising_in(report), rising);
    expect_number(suspect_count(report), 0);
}

Test(leak_resources, level_figures_are_steady_and_never_run_out) {
    json_t *report = report_with(BALLAST, (hl_resources){0});
    cr_expect_str_eq(text_in(report, "verdict"), "steady");
    cr_expect_str_empty(rising_in(report));
    cr_expect(!strstr(member_text(report, "resources"), "exhausted_in_ms"));
    expect_number(number_in(resource_in(report, "native"), "last"), 130 * MIB);
}

Test(leak_resources, a_leak_fills_the_heap_at_its_pace) {
    json_t *report = report_with(GROWING_LIST, (hl_resources){0});
    json_t *heap = resource_in(report, "heap");
    expect_number(number_in(heap, "limit"), level.heap_max);
    json_int_t room = number_in(heap, "limit") - number_in(heap, "last");
    json_int_t expected = room * (ROUNDS - 1) * ROUND_MS / number_in(report, "grown_bytes");
    json_int_t said = number_in(heap, "exhausted_in_ms");
    cr_expect(llabs(said - expected) <= expected / 10, "%lld ms, not about %lld", said, expected);
    cr_expect_str_eq(text_in(row_in(report, "suspects", 0), "severity"), "high");
    expect_contains(succeeds(heaplapse("leaks a.lapse")), "At this pace the heap (64.0 MiB) will run out in");
}

Test(leak_resources, a_rising_native_remainder_is_growing) {
    json_t *report = report_with(BALLAST, (hl_resources){.resident_bytes = 20 * MIB});
    expect_growing(report, "resident native ");
    expect_number(number_in(resource_in(report, "native"), "last"), 230 * MIB);
    expect_number(number_in(resource_in(report, "resident"), "exhausted_in_ms"), 700 / 20 * ROUND_MS);
    const char *text = succeeds(heaplapse("leaks a.lapse --check"));
    expect_contains(text, "the container's memory");
    expect_contains(text, "NativeMemoryTracking");
    cr_expect(!strstr(text, "No leak"));
    expect_number(heaplapse("leaks a.lapse --fail-on growing").status, 3);
}

Test(leak_resources, a_heap_that_touches_more_of_its_pages_is_not_native_growth) {
    json_t *report =
        report_with(BALLAST, (hl_resources){.resident_bytes = 20 * MIB, .resident_heap_bytes = 20 * MIB});
    cr_expect_str_eq(text_in(report, "verdict"), "steady");
    expect_number(number_in(resource_in(report, "native"), "last"), 130 * MIB);
}

Test(leak_resources, rising_descriptors_are_growing) {
    json_t *report = report_with(BALLAST, (hl_resources){.descriptors = 30});
    expect_growing(report, "descriptors ");
    expect_number(number_in(resource_in(report, "descriptors"), "exhausted_in_ms"), 750 / 30 * ROUND_MS);
    expect_contains(succeeds(heaplapse("leaks a.lapse")), "opened and not closed");
}

Test(leak_resources, what_runs_out_first_is_named) {
    report_with(GROWING_LIST, (hl_resources){.descriptors = 30, .resident_bytes = 20 * MIB});
    expect_contains(succeeds(heaplapse("leaks a.lapse")),
                    "At this pace file descriptors (1,000) will run out");
}

Test(leak_resources, an_older_recording_has_only_the_heap) {
    toy_record(&(toy_plan){.part_count = 1, .parts = {GROWING_LIST}, .rounds = ROUNDS, .round_ms = ROUND_MS},
               "a.lapse");
    json_t *report = leak_report_of("");
    cr_expect_str_eq(text_in(report, "verdict"), "leak");
    expect_number(json_array_size(json_object_get(report, "resources")), 1);
    cr_expect_null(json_object_get(resource_in(report, "heap"), "limit"));
    const char *text = succeeds(heaplapse("leaks a.lapse"));
    cr_expect(!strstr(text, "run out") && !strstr(text, "Outside the heap"), "%s", text);
}

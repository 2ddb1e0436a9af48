/* Accepting known growth, and choosing what fails a check. */
#include "tests/analysis/leak_checks.h"
#include "tests/analysis/toy_program.h"

SCRATCH_SUITE(leak_options);

static toy_growth record_two_leaks(void) {
    toy_plan plan = {
        .part_count = 3, .parts = {GROWING_LIST, GROWING_MAP, BALLAST}, .rounds = 6, .round_ms = 60000};
    return toy_record(&plan, "a.lapse");
}

static void expect_only_suspect(const char *flags, const char *holder) {
    json_t *report = leak_report_of(flags);
    cr_assert(suspect_count(report) == 1, "%s: %zu suspects", flags, suspect_count(report));
    cr_expect_str_eq(text_in(row_in(report, "suspects", 0), "holder"), holder);
}

static void write_patterns(const char *text) {
    write_file("known", text, strlen(text));
}

Test(leak_options, an_ignored_leak_is_no_suspect_and_stays_in_the_sum) {
    toy_growth growth = record_two_leaks();
    expect_number(suspect_count(leak_report_of("")), 2);
    expect_only_suspect("--ignore shop.Part0.first", "shop.Part1.first");
    expect_only_suspect("--ignore 'Part1.*'", "shop.Part0.first");
    expect_number(suspect_count(leak_report_of("--ignore shop.Part0.second")), 2);
    expect_number(suspect_count(leak_report_of("--ignore shop.Order")), 0);

    json_t *report = leak_report_of("--ignore shop.Part0.first");
    expect_sum_adds_up(report, "one ignored");
    json_int_t ignored = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(report, "holders")); i++) {
        json_t *row = row_in(report, "holders", i);
        if (strcmp(text_in(row, "judgement"), "ignored") == 0) ignored += number_in(row, "grown_bytes");
    }
    expect_number(ignored, growth.of_part[0].bytes);
    expect_number(heaplapse("leaks a.lapse --check --ignore shop.Part0.first").status, 3);
}

Test(leak_options, ignore_may_be_repeated) {
    record_two_leaks();
    const char *both = "--ignore shop.Part0.first --ignore shop.Part1.first";
    json_t *report = leak_report_of(both);
    cr_expect_str_eq(text_in(report, "verdict"), "growing");
    expect_number(suspect_count(report), 0);
    const char *text = succeeds(heaplapse("leaks a.lapse --fail-on growing %s", both));
    expect_contains(text, "only what you accepted keeps growing");
    expect_contains(text, "shop.Part1.first: an accepted leak");
}

Test(leak_options, a_file_of_patterns_may_come_from_any_editor) {
    record_two_leaks();
    const char *const files[] = {"shop.Part0.first", "\uFEFFshop.Part0.first\r\n",
                                 "\uFEFF# shop.Part1.first\r\n\r\nshop.Part0.first\r\n",
                                 "# known\n\t shop.Part0.first  # unlike shop.Part1.first\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_patterns(files[i]);
        expect_only_suspect("--ignore-file known", "shop.Part1.first");
    }
    write_patterns("\uFEFFshop.Part0.first # no end of line");
    expect_number(suspect_count(leak_report_of("--ignore-file known --ignore shop.Part1.first")), 0);
    expect_number(suspect_count(leak_report_of("--ignore shop.Part1.first --ignore-file known")), 0);
    write_patterns("");
    expect_number(suspect_count(leak_report_of("--ignore-file known")), 2);
}

Test(leak_options, a_file_of_patterns_that_cannot_be_read_fails) {
    record_two_leaks();
    expect_failure(heaplapse("leaks a.lapse --ignore-file absent"), 1, "cannot read the patterns in absent");
    expect_failure(heaplapse("leaks a.lapse --ignore-file ."), 1, "cannot read the patterns");
    static const char utf16[] = "\xff\xfes\0h\0o\0p\0";
    write_file("known", utf16, sizeof utf16 - 1);
    expect_failure(heaplapse("leaks a.lapse --ignore-file known"), 1, "not UTF-8");
}

Test(leak_options, fail_on_sets_the_least_verdict_that_fails) {
    hl_resources opening[6] = {0};
    for (size_t i = 0; i < COUNT_OF(opening); i++) opening[i].descriptors = 100 + 50 * i;
    const struct {
        part_kind kind;
        uint32_t rounds;
        const hl_resources *resources;
        const char *verdict;
        int on_leak;
        int on_growing;
    } cases[] = {{BALLAST, 6, NULL, "steady", 0, 0},
                 {BALLAST, 6, opening, "growing", 0, 3},
                 {GROWING_LIST, 6, NULL, "leak", 3, 3},
                 {GROWING_LIST, 3, NULL, "unknown", 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        toy_record(&(toy_plan){.part_count = 1,
                               .parts = {cases[i].kind},
                               .rounds = cases[i].rounds,
                               .round_ms = 60000,
                               .resources = cases[i].resources},
                   "a.lapse");
        const char *text = succeeds(heaplapse("leaks a.lapse"));
        cr_expect(strstr(text, cases[i].verdict) == text, "%s", text);
        expect_number(heaplapse("leaks a.lapse --check").status, cases[i].on_leak);
        expect_number(heaplapse("leaks a.lapse --fail-on leak").status, cases[i].on_leak);
        expect_number(heaplapse("leaks a.lapse --fail-on growing").status, cases[i].on_growing);
    }
    expect_failure(heaplapse("leaks a.lapse --fail-on steady"), 2, "growing");
}

Test(leak_options, accepted_growth_does_not_excuse_other_growth) {
    hl_resources opening[6] = {0};
    for (size_t i = 0; i < COUNT_OF(opening); i++) opening[i].descriptors = 100 + 50 * i;
    toy_record(
        &(toy_plan){
            .part_count = 1, .parts = {GROWING_LIST}, .rounds = 6, .round_ms = 60000, .resources = opening},
        "a.lapse");
    expect_number(heaplapse("leaks a.lapse --ignore shop.Part0.first --check").status, 0);
    expect_number(heaplapse("leaks a.lapse --ignore shop.Part0.first --fail-on growing").status, 3);
}

/* Each kind of leak on real JVMs: java-fixtures/LeakKinds.java and ReportedLeaks.java. */
#include "base/containers/array.h"
#include "tests/analysis/leak_checks.h"

SCRATCH_SUITE(leak_kinds);

enum { ROUNDS = 6 };

typedef struct known_leak {
    const char *scenario;
    int first_version;
    const char *kind;
    const char *holder;
    const char *facts[3]; /* in its text */
} known_leak;

static const known_leak known_leaks[] = {
    {"Snapshots", 8, "collection", "$Account.history", {"$Account.history", "LeakKinds$Payload"}},
    {"Journal", 8, "collection", "$Journal.entries", {"$Journal.entries", "$JournalEntry"}},
    {"Watchers", 8, "cleared_references", "$Watchers.watchers", {"$Watchers.watchers", "ReferenceQueue"}},
    {"StuckFinalizer",
     8,
     "finalizers",
     "java.lang.ref.",
     {"$Socket objects", "\"Finalizer\"", "LeakKinds.awaitLicence"}},
    {"Stubs", 8, "classes", "$Stubs.loader", {"Classes such as", "$StubLoader", "$Stubs.loader pins"}},
    {"Textures", 8, "native_buffers", "$Textures.loaded", {"$Textures.loaded", "outside the heap"}},
    {"StuckCleaner", 9, "cleaners", "", {"\"janitor\"", "LeakKinds.awaitLicence"}},
    {"Pools", 8, "threads", "thread", {"named pool-*-thread-*", "Shut down"}},
    {"RequestTrail", 8, "thread_local", "", {"\"worker\"", "$RequestTrail.serve", "$RequestTrail.TRAIL"}}};

static const char *failure_text(const jdk *java, const char *scenario) {
    return text_of("JDK %d, %s: %s", java->version, scenario, heaplapse("leaks a.lapse").out);
}

Test(leak_kinds, a_request_that_is_under_way_is_not_on_the_path) {
    const char *scenarios[] = {"RequestUnderWay", "RequestAtTheEnd"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        record_rounds(newest_jdk(), "", text_of("LeakKinds %s leaking", scenarios[i]), 5);
        expect_contains(text_in(row_in(leak_report_of(""), "suspects", 0), "holder"), "$Table.current");
    }
}

static json_int_t all_growth_in(const json_t *row) {
    return number_in(row, "grown_bytes") + number_in(row, "native_grown_bytes");
}

/* Garbage that a weak reference still reaches is no part of the leak. */
static json_int_t held_growth_in(const json_t *report) {
    json_int_t growth = number_in(report, "unexplained_bytes");
    for (size_t i = 0; i < json_array_size(json_object_get(report, "holders")); i++) {
        const json_t *row = row_in(report, "holders", i);
        if (!json_is_null(json_object_get(row, "class"))) growth += all_growth_in(row);
    }
    return growth;
}

static bool is_told(const json_t *report, const known_leak *leak) {
    if (suspect_count(report) == 0) return false;
    const json_t *first = row_in(report, "suspects", 0);
    bool is_right = strcmp(text_in(first, "kind"), leak->kind) == 0 &&
                    strstr(text_in(first, "holder"), leak->holder) &&
                    llabs(number_in(report, "unexplained_bytes")) <= number_in(report, "grown_bytes") / 10 &&
                    all_growth_in(first) >= held_growth_in(report) * 9 / 10;
    for (size_t i = 0; i < COUNT_OF(leak->facts) && leak->facts[i]; i++)
        is_right = is_right && strstr(text_in(first, "text"), leak->facts[i]);
    return is_right;
}

TEST_ON_EACH_JDK(leak_kinds, each_is_blamed_first_in_its_own_words_and_its_twin_is_steady) {
    for (size_t i = 0; i < COUNT_OF(known_leaks); i++) {
        const known_leak *leak = &known_leaks[i];
        bool is_due = leak->first_version > 8 ? java->version >= leak->first_version : is_turn_of(java, i);
        if (!is_due) continue;
        record_rounds(java, "", text_of("LeakKinds %s leaking", leak->scenario), ROUNDS);
        json_t *report = leak_report_of("");
        expect_sum_adds_up(report, leak->scenario);
        if (!is_told(report, leak)) cr_expect_fail("%s", failure_text(java, leak->scenario));
        record_rounds(java, "", text_of("LeakKinds %s fixed", leak->scenario), ROUNDS);
        if (!has_verdict(leak_report_of(""), "steady"))
            cr_expect_fail("the twin on %s", failure_text(java, leak->scenario));
    }
}

TEST_ON_EACH_JDK(leak_kinds, each_reported_leak_is_blamed_first_and_its_fix_has_no_suspect) {
    size_t count = 0;
    const reported_leak *all = reported_leaks(&count);
    for (size_t i = 0; i < count; i++) {
        const char *name = all[i].name;
        const char *blame = all[i].blame;
        if (!is_turn_of(java, i)) continue;
        record_rounds(java, "", text_of("ReportedLeaks %s leaking", name), ROUNDS);
        if (!blames(leak_report_of(""), blame))
            cr_expect_fail("no %s on %s", blame, failure_text(java, name));
        record_rounds(java, "", text_of("ReportedLeaks %s fixed", name), ROUNDS);
        expect_no_suspect(text_of("JDK %d, %s", java->version, name));
    }
}

TEST_ON_JDKS(sampled_engines, leak_kinds, extra_dumps_in_quick_succession_do_not_hide_a_leak) {
    program *jvm = start_recorded_jvm(java, "", "LeakKinds Journal leaking");
    for (int dump = 0; dump < ROUNDS + 3; dump++) {
        if (dump < ROUNDS) program_ask(jvm, "work");
        dump_of(jvm);
    }
    stop_recording(jvm);
    json_t *before = leak_report_of(text_of("--to %d", ROUNDS));
    json_t *after = leak_report_of("");
    cr_assert(blames(before, "$Journal.entries") && blames(after, "$Journal.entries"), "%s",
              failure_text(java, "Journal"));
    expect_number(suspect_count(after), 1);
    expect_number(number_in(row_in(after, "suspects", 0), "grown_bytes"),
                  number_in(row_in(before, "suspects", 0), "grown_bytes"));
}

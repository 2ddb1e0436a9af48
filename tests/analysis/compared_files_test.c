/* `leaks` and `diff` over several HPROF files of the leaks in java-fixtures. */
#include "base/containers/array.h"
#include "tests/analysis/leak_checks.h"

SCRATCH_SUITE(compared_files);

/* The names sort against the order of time. */
static void take_files_of(program *jvm) {
    succeeds(shell("rm -f *.hprof"));
    for (int name = 'e'; name >= 'a'; name--) {
        program_ask(jvm, "work");
        program_ask(jvm, text_of("hprof %c.hprof", name));
    }
    program_tell(jvm, "exit");
}

static void take_files(const jdk *java, const char *fixture) {
    take_files_of(start_jvm(java, fixture));
}

static const char *const scenarios[][2] = {{"Leaks PerInstanceLocal", "$Parser.state"},
                                           {"Leaks Redeploy", "contextClassLoader"},
                                           {"Leaks SameListener", "SameListener.listeners"},
                                           {"Leaks NamedLoggers", "LogNode.children"},
                                           {"Leaks Listeners", "Listeners.listeners"},
                                           {"Leaks Cache", "Cache.entries"},
                                           {"Leaks DeleteOnExit", "DeleteOnExitHook.files"},
                                           {"Leaks CancelledTasks", "CancelledTasks.timer"},
                                           {"Leaks ValueHoldsKey", "ValueHoldsKey.notes"},
                                           {"Leaks MutatedKey", "MutatedKey.bounded"},
                                           {"Leaks PendingFuture", "PendingFuture.closed"},
                                           {"Leaks ClassValues", "Class.classValueMap"},
                                           {"Leaks FinishedThreads", "FinishedThreads.statistics"},
                                           {"Leaks SlowBesideBig", "SlowBesideBig.history"},
                                           {"Leaks GrowingText", "GrowingText.log"},
                                           {"Leaks TwoIndexes", "TwoIndexes.by"},
                                           {"Leaks UnderChurn", "UnderChurn.jobs"},
                                           {"Leaks BusyList", "BusyList.open"},
                                           {"Leaks TouchedSessions", "TouchedSessions.sessions"},
                                           {"Leaks StuckAmongLasting", "StuckAmongLasting.connections"},
                                           {"Leaks OwnLinkedList", "OwnLinkedList."},
                                           {"Leaks ShiftingPath", "Service.journal"},
                                           {"Leaks OnlyInALocal", "OnlyInALocal.serve"},
                                           {"LeakKinds Snapshots", "$Account.history"},
                                           {"LeakKinds Journal", "$Journal.entries"},
                                           {"LeakKinds Watchers", "$Watchers.watchers"},
                                           {"LeakKinds StuckFinalizer", "java.lang.ref."},
                                           {"LeakKinds Stubs", "$Stubs.loader"},
                                           {"LeakKinds Textures", "$Textures.loaded"},
                                           {"LeakKinds Pools", "threads named pool-*-thread-*"},
                                           {"LeakKinds RequestTrail", "$RequestTrail.TRAIL"}};

/* The files are many, and the cache would only be written. */
#define UNCACHED "HEAPLAPSE_CACHE=off '" PRODUCT_FOLDER "/heaplapse'"

static void expect_no_leak(const jdk *java, const char *fixture) {
    outcome checked = shell(UNCACHED " leaks *.hprof --check");
    cr_expect(checked.status == 0 && !*checked.err, "JDK %d, %s: %s%s", java->version, fixture, checked.out,
              checked.err);
}

/* Returns the report on the leak. */
static json_t *judge_with_twin(const jdk *java, const char *fixture) {
    take_files(java, text_of("%s fixed", fixture));
    expect_no_leak(java, fixture);
    take_files(java, text_of("%s leaking", fixture));
    json_t *report = json_of(shell(UNCACHED " leaks *.hprof --json"));
    expect_sum_adds_up(report, fixture);
    return report;
}

TEST_ON_EACH_JDK(compared_files, each_leaks_holder_comes_first_and_its_twin_has_none) {
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        if (!is_turn_of(java, i)) continue;
        json_t *report = judge_with_twin(java, scenarios[i][0]);
        if (suspect_count(report) == 0 ||
            !strstr(text_in(row_in(report, "suspects", 0), "holder"), scenarios[i][1]))
            cr_expect_fail("JDK %d, %s: %s", java->version, scenarios[i][0], heaplapse("leaks *.hprof").out);
    }
}

TEST_ON_EACH_JDK(compared_files, each_reported_leak_is_blamed_first_and_its_fix_has_no_suspect) {
    size_t count = 0;
    const reported_leak *all = reported_leaks(&count);
    for (size_t i = 0; i < count; i++) {
        if (is_turn_of(java, i) &&
            !blames(judge_with_twin(java, text_of("ReportedLeaks %s", all[i].name)), all[i].blame))
            cr_expect_fail("JDK %d, %s: %s", java->version, all[i].name, heaplapse("leaks *.hprof").out);
    }
}

/* Until its sixth round, one of its caches fills just as a leak would. */
TEST_ON_EACH_JDK(compared_files, a_cache_that_became_full_and_a_handful_that_rose_by_chance_are_no_suspects) {
    program *jvm = start_jvm(java, "Leaks Quiet fixed");
    program_ask(jvm, "work");
    take_files_of(jvm);
    expect_no_leak(java, "Quiet");
    const char *text = succeeds(heaplapse("leaks *.hprof"));
    expect_contains(text, "Quiet.fillsUp: has levelled off");
    expect_contains(text, "Quiet.byChance: too early to tell");
    expect_contains(text, "Quiet.moved: takes in objects from elsewhere");
}

Test(compared_files, a_map_whose_entries_come_and_go_is_no_suspect_for_drifting_up) {
    take_files(newest_jdk(), "Leaks Drifting fixed");
    expect_no_leak(newest_jdk(), "Drifting");
}

Test(compared_files, a_field_that_points_to_a_structure_only_at_times_is_not_blamed_for_it) {
    program *jvm = start_jvm(newest_jdk(), "LeakKinds Snapshots leaking");
    program_ask(jvm, "work");
    take_files_of(jvm);
    json_t *first = row_in(json_of(heaplapse("leaks *.hprof --json")), "suspects", 0);
    cr_expect_str_eq(text_in(first, "holder"), "LeakKinds$Snapshots$Account.history");
    expect_contains(member_text(first, "path"), "$Snapshots.accounts");
    expect_number(number_in(first, "instances"), 6000);
}

Test(compared_files, keys_that_look_alike_are_not_counted) {
    take_files(newest_jdk(), "Leaks ValueHoldsKey leaking");
    cr_expect_null(
        json_object_get(row_in(json_of(heaplapse("leaks *.hprof --json")), "suspects", 0), "keys"));
    take_files(newest_jdk(), "Leaks DeleteOnExit leaking");
    json_t *first = row_in(json_of(heaplapse("leaks *.hprof --json")), "suspects", 0);
    json_t *keys = json_object_get(first, "keys");
    expect_number(number_in(keys, "kept") + number_in(keys, "added"), number_in(first, "instances"));
}

Test(compared_files, a_cut_file_is_left_out_and_a_difference_shows_what_shrank) {
    take_files(newest_jdk(), "Leaks Cache leaking");
    succeeds(shell("truncate -s -600k a.hprof"));
    outcome checked = heaplapse("leaks *.hprof --check");
    expect_failure(checked, 3, "a.hprof is left out");
    expect_contains(checked.out, "files 1 to 4");
    expect_failure(heaplapse("diff a.hprof b.hprof"), 1, "needs two whole files");
    program_ask(start_jvm(newest_jdk(), "Leaks Cache leaking"), "hprof later.hprof");
    expect_contains(succeeds(heaplapse("diff b.hprof later.hprof --top 1")), "Leaks$Cache.entries");
}

Test(compared_files, they_go_by_their_times_and_keys_and_say_what_they_cannot_know) {
    take_files(newest_jdk(), "Leaks Cache leaking");
    json_t *report = json_of(heaplapse("leaks *.hprof --json"));
    cr_expect(json_is_true(json_object_get(report, "is_inferred")));
    cr_expect_str_eq(text_in(row_in(report, "files", 0), "name"), "e.hprof");
    cr_expect_str_eq(member_text(row_in(report, "suspects", 0), "keys"),
                     "{\"kept\": 300, \"added\": 1200, \"removed\": 0}");
    expect_number(heaplapse("leaks *.hprof --check").status, 3);
    expect_number(heaplapse("leaks *.hprof --check --ignore '*Cache.entries'").status, 0);
    const char *text = succeeds(heaplapse("leaks a.hprof e.hprof"));
    expect_contains(text, "is inferred");
    expect_contains(text, "So few files cannot tell");

    json_t *difference = json_of(heaplapse("diff a.hprof e.hprof --json --class 'Leaks$Payload'"));
    expect_number(number_in(row_in(difference, "classes", 0), "born"), 1200);
    cr_expect_str_eq(text_in(row_in(difference, "holders", 0), "holder"), "Leaks$Cache.entries");
    succeeds(heaplapse("import e.hprof -o e.lapse && " CLI " import a.hprof -o a.lapse"));
    expect_contains(succeeds(heaplapse("diff a.lapse e.lapse")), "Leaks$Cache.entries");

    program_ask(start_jvm(newest_jdk(), "Chain 1"), "hprof other.hprof");
    expect_failure(heaplapse("diff a.hprof other.hprof"), 0, "are of different programs");
    expect_failure(heaplapse("leaks a.hprof missing.hprof"), 1, "missing.hprof: cannot open");
    expect_failure(heaplapse("leaks a.hprof b.hprof --from 2"), 2, "is for a recording");
    expect_failure(heaplapse("leaks a.hprof '" SOURCE_FOLDER "/tests/golden/v1.lapse'"), 1,
                   "ask about a recording by itself");
}

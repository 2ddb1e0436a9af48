/* The scenarios of java-fixtures/Leaks.java, and allocation stacks. */
#include "base/containers/array.h"
#include "tests/analysis/leak_checks.h"

SCRATCH_SUITE(leaks);

static void record(const jdk *java, const char *options, const char *scenario, int rounds) {
    record_rounds(java, options, text_of("Leaks %s", scenario), rounds);
}

static const struct {
    const char *name;
    const char *on_path;
    const char *type;
} scenarios[] = {{"PerInstanceLocal", "java.lang.Thread.threadLocals", "$State"},
                 {"Redeploy", "java.lang.Thread.contextClassLoader", "OneClassLoader"},
                 {"SameListener", "SameListener.listeners", "$Payload"},
                 {"NamedLoggers", "LogNode.children", "java.lang.String"},
                 {"Listeners", "Listeners.listeners", "Listeners$$Lambda"},
                 {"Cache", "Cache.entries", "$Payload"},
                 {"DeleteOnExit", "DeleteOnExitHook.files", "java.lang.String"},
                 {"CancelledTasks", "DelayedWorkQueue.queue", "ScheduledFutureTask"},
                 {"ValueHoldsKey", "WeakHashMap$Entry.value", "$Note"},
                 {"MutatedKey", "MutatedKey.bounded", "$Payload"},
                 {"PendingFuture", "CompletableFuture.stack", "UniRun"},
                 {"ClassValues", "String.class.classValueMap", "$Payload"},
                 {"FinishedThreads", "FinishedThreads.statistics", "java.lang.Thread"},
                 {"SlowBesideBig", "SlowBesideBig.history", "$Payload"},
                 {"GrowingText", "GrowingText.log", "[]"},
                 {"TwoIndexes", "TwoIndexes.by", "$Payload"},
                 {"UnderChurn", "UnderChurn.jobs", "$Payload"},
                 {"OwnLinkedList", "OwnLinkedList.", "$Link"},
                 {"ShiftingPath", "Service.journal", "$Payload"},
                 {"OnlyInALocal", "local in Leaks$OnlyInALocal.serve", "$Payload"},
                 {"BlockedVirtualThreads", "java.util.concurrent", "VirtualThread"}};

TEST_ON_EACH_JDK(leaks, each_leak_is_the_only_suspect_and_its_fix_is_quiet) {
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        if (strstr(scenarios[i].name, "Virtual") ? java->version < 21 : !is_turn_of(java, i)) continue;
        record(java, "", text_of("%s leaking", scenarios[i].name), 6);
        json_t *report = leak_report_of("");
        size_t count = suspect_count(report);
        cr_expect(count == 1, "JDK %d, %s: %s", java->version, scenarios[i].name,
                  count == 1 ? "" : heaplapse("leaks a.lapse").out);
        if (count == 0) continue;
        json_t *first = row_in(report, "suspects", 0);
        expect_contains(member_text(first, "path"), scenarios[i].on_path);
        expect_contains(text_in(first, "class"), scenarios[i].type);
        record(java, "", text_of("%s fixed", scenarios[i].name), 6);
        expect_no_suspect(scenarios[i].name);
    }
}

TEST_WITH_EACH_ENGINE(leaks, what_only_looks_like_a_leak_is_quiet) {
    const char *const quiet[] = {"Quiet fixed", "LazyLoading fixed"};
    for (size_t i = 0; i < COUNT_OF(quiet); i++) {
        record(java, "", quiet[i], 6);
        expect_no_suspect(quiet[i]);
    }
}

Test(leaks, gives_figures_and_serves_as_a_check) {
    record(newest_jdk(), "", "SlowBesideBig leaking", 15);
    json_t *first = row_in(leak_report_of(""), "suspects", 0);
    enum { PAYLOAD_BYTES = 16 + 216 };
    expect_number(number_in(first, "retained_bytes"), 1500 * PAYLOAD_BYTES);
    expect_number(number_in(first, "generations"), 15);
    cr_expect(json_real_value(json_object_get(first, "bytes_per_dump")) == 100 * PAYLOAD_BYTES);
    expect_contains(succeeds(heaplapse("object a.lapse %lld --to 2", number_in(first, "example_id"))),
                    "Leaks$Payload #");

    outcome checked = heaplapse("leaks --check --from round-3 - <a.lapse");
    expect_number(checked.status, 3);
    expect_contains(checked.out, "Leaks$SlowBesideBig.history -> ArrayList[*] -> Leaks$Payload\n");
    expect_number(heaplapse("leaks a.lapse --check --min-bytes 1m").status, 0);
    expect_number(heaplapse("leaks a.lapse --check --min-objects 2800").status, 3);
    expect_number(heaplapse("leaks a.lapse --check --min-objects 2801").status, 0);
    expect_number(heaplapse("leaks a.lapse --check --class 'java.io.*'").status, 0);
    expect_failure(heaplapse("leaks a.lapse --check --class com.shop"), 1, "no class matches");
    expect_contains(succeeds(heaplapse("leaks a.lapse --to 3")), "Too few dumps");
    expect_number(heaplapse("leaks a.lapse --to 3 --check").status, 1);
}

TEST_WITH_EACH_ENGINE(leaks, a_sampled_leak_has_its_stack_with_line_numbers) {
    if (java->version < 11) {
        program *jvm = start_jvm(java, "Chain 1");
        expect_failure(heaplapse("attach %d --alloc 512k", jvm->pid), 0, "alloc needs JDK 11");
        dump_of(jvm);
        return;
    }
    record(java, "alloc=2k", "SlowBesideBig leaking", 5);
    succeeds(heaplapse("verify a.lapse"));
    json_t *first = row_in(leak_report_of(""), "suspects", 0);
    const char *line = succeeds(shell("grep -n 'new byte.200.' '" SOURCE_FOLDER
                                      "/java-fixtures/Leaks.java' | cut -d: -f1 | tr -d '\\n'"));
    cr_expect_str_eq(json_string_value(row_in(first, "allocation_stack", 0)),
                     text_of("Leaks$Payload.<init>(Leaks.java:%s)", line));
    expect_contains(json_string_value(row_in(first, "allocation_stack", 1)),
                    "Leaks$SlowBesideBig.lambda$work$0(Leaks.java:");
    const char *oldest =
        succeeds(heaplapse("cat a.lapse --dump 2 | grep '^alloc' | sort >second; " CLI
                           " cat a.lapse --dump 5 | grep '^alloc' | sort | comm -12 - second | wc -l"));
    cr_expect(strtol(oldest, NULL, 10) > 20);
}

Test(leaks, a_sampler_that_another_agent_holds_is_named) {
    const jdk *java = newest_jdk();
    succeeds(shell("cc -shared -fPIC -I'%s/include' -I'%s/include/linux' -o rival.so '" SOURCE_FOLDER
                   "/tests/programs/rival_sampler.c'",
                   java->home, java->home));
    program *jvm = start_jvm(java, "-agentpath:./rival.so Chain 1");
    expect_failure(heaplapse("attach %d --alloc 512k", jvm->pid), 0, "another agent");
    dump_of(jvm);
}

TEST_ON_JDKS(sampled_engines, leaks, sampling_survives_churn_and_repeated_attach) {
    program *jvm =
        start_jvm(java, "-Xcheck:jni -XX:+IgnoreUnrecognizedVMOptions -XX:+EnableDynamicAgentLoading Churn");
    for (int i = 0; java->version >= 11 && i < 3; i++) {
        attach_to(jvm, "--overwrite on --alloc 1k");
        /* A thread takes up the interval only after its next sample. */
        wait_until(heaplapse("dump %d && " CLI " cat a.lapse | grep '^frame .* Churn ' >/dev/null", jvm->pid)
                       .status == 0);
        stop_recording(jvm);
        succeeds(heaplapse("verify a.lapse"));
    }
    expect_responsive(jvm);
    cr_expect_str_empty(program_log(jvm));
}

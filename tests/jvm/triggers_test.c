/* Dumps that nobody asks for: on growth, at an OutOfMemoryError, and within a budget. */
#include "base/os/clock.h"
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(triggers);

static json_t *status_of(const program *jvm) {
    return json_of(heaplapse("status %d --json", jvm->pid));
}

static void expect_dumps_only_while_it_grows(const jdk *java, const char *flags) {
    program *jvm =
        start_recorded_jvm(java, "on-growth=24m", text_of("%s -Xms400m -Xmx400m LongRunning", flags));
    for (int round = 0; round < 6; round++) program_ask(jvm, "waste 300");
    json_int_t settled = number_in(status_of(jvm), "dumps");
    cr_expect(settled <= 3, "%lld dumps of a healthy JVM", settled);
    /* The use that such a collector shows has whatever was allocated during its cycle. */
    int most_kept = strstr(java->flags, "ZGC") || strstr(java->flags, "Shenandoah") ? 300 : 100;
    for (int kept = 10; number_in(status_of(jvm), "dumps") == settled; kept += 10) {
        cr_assert(kept <= most_kept, "no dump for growth with %s", java->flags);
        program_ask(jvm, "keep 10");
        program_ask(jvm, "waste 400");
    }
    stop_recording(jvm);
    cr_expect_str_eq(dump_in(model_of("a.lapse"), 1)->begin.trigger, "growth");
}

TEST_ON_JDKS(direct_collectors, triggers, growth_is_dumped_and_garbage_is_not) {
    expect_dumps_only_while_it_grows(java, "");
}

TEST_ON_EACH_JDK(triggers, so_it_is_with_the_parallel_collector) {
    expect_dumps_only_while_it_grows(java, "-XX:+UseParallelGC -Xmn40m");
}

TEST_ON_EACH_JDK(triggers, each_kind_of_out_of_memory_is_dumped) {
    const char *const kinds[][2] = {{"heap", "heap space"},
                                    {"metaspace", "Metaspace"},
                                    {"threads", "native thread"},
                                    {"buffers", "direct buffer"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        program *jvm =
            start_recorded_jvm(java, "on-oom=on,overwrite=on",
                               "-Xmx32m -XX:+UseG1GC -XX:MaxMetaspaceSize=16m -XX:MaxDirectMemorySize=8m "
                               "-XX:+IgnoreUnrecognizedVMOptions -XX:-PrintWarnings LongRunning");
        cr_expect(json_is_true(json_object_get(status_of(jvm), "oom_is_armed")));
        program_ask(jvm, text_of("exhaust %s", kinds[i][0]));
        expect_number(program_finish(jvm), 0);
        const model *recording = model_of("a.lapse");
        cr_assert(recording->dumps.count == 1, "%s: %s", kinds[i][0], program_log(jvm));
        cr_expect_str_eq(dump_in(recording, 1)->begin.trigger, "oom");
        expect_contains(dump_in(recording, 1)->begin.label, kinds[i][1]);
    }
}

Test(triggers, a_shortage_of_buffers_leaves_on_oom_armed) {
    program *jvm =
        start_recorded_jvm(newest_jdk(), "on-oom=on", "-Xmx32m -XX:MaxDirectMemorySize=8m LongRunning");
    program_ask(jvm, "exhaust buffers");
    program_ask(jvm, "exhaust heap");
    expect_number(program_finish(jvm), 0);
    expect_contains(dump_in(model_of("a.lapse"), 2)->begin.label, "heap space");
}

TEST_ON_EACH_JDK(triggers, the_file_is_closed_when_main_dies_in_a_full_heap) {
    shell("%s -Xmx32m -XX:+UseG1GC -agentpath:" AGENT
          "=file=a.lapse,interval=off,on-oom=on Overflowing chain",
          java_command(java));
    succeeds(heaplapse("verify a.lapse"));
    cr_expect_str_eq(dump_in(model_of("a.lapse"), 1)->begin.trigger, "oom");
}

Test(triggers, on_oom_stays_armed_past_every_limit) {
    const char *const limits[][2] = {{"count=2", "count was reached"},
                                     {"max-size=150k", "max-size was reached"},
                                     {"keep=190k", "is too small"}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        program *jvm =
            start_recorded_jvm(newest_jdk(), text_of("on-oom=on,overwrite=on,interval=10ms,%s", limits[i][0]),
                               "-Xmx32m LongRunning");
        wait_until(json_object_get(status_of(jvm), "limit"));
        expect_failure(heaplapse("dump %d", jvm->pid), 1, "waits only for an OutOfMemoryError");
        expect_contains(succeeds(heaplapse("status %d", jvm->pid)), limits[i][1]);
        expect_contains(succeeds(heaplapse("info a.lapse")),
                        "only an OutOfMemoryError is dumped from now on");
        program_ask(jvm, "exhaust heap");
        wait_until(!is_recording(jvm));
        const model *recording = model_of("a.lapse");
        cr_assert(recording->dumps.count > 0, "%s", heaplapse("info a.lapse").out);
        cr_expect_str_eq(dump_in(recording, recording->dumps.count)->begin.trigger, "oom");
        expect_contains(recording->end_reason, limits[i][1]);
    }
}

Test(triggers, the_pause_budget_stretches_the_interval) {
    program *jvm = start_recorded_jvm(newest_jdk(), "interval=1ms,pause-budget=5%,count=4", "LongRunning");
    wait_until(number_in(status_of(jvm), "dumps") > 0 &&
               json_object_get(status_of(jvm), "stretched_interval_ms"));
    wait_until(!is_recording(jvm));
    const model *recording = model_of("a.lapse");
    for (size_t number = 1; number < 4; number++) {
        const heap *dump = dump_in(recording, number);
        cr_expect((dump_in(recording, number + 1)->begin.time_ms - dump->begin.time_ms + 2) * MILLISECOND >=
                  20 * dump->end.pause_ns);
    }
}

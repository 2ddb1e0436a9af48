/* What tracing must not do to a program: java-fixtures/Hazards.java. */
#include "tests/support/jdks.h"

SCRATCH_SUITE(call_hazards);

#define NAMES "[java.lang.String userName, int age]"

TEST_ON_EACH_JDK(call_hazards, names_of_parameters_outlast_attach_and_stop) {
    program *jvm = start_jvm(java, "-Xcheck:jni Hazards");
    cr_expect_str_eq(program_ask(jvm, "names"), NAMES);
    for (int round = 0; round < 2; round++) {
        attach_to(jvm, "--overwrite on --calls '*Form'");
        cr_expect_str_eq(program_ask(jvm, "names"), NAMES);
        stop_recording(jvm);
        cr_expect_str_eq(program_ask(jvm, "names"), NAMES);
        expect_number(number_in(json_of(heaplapse("calls a.lapse --json --method set")), "total"), 1);
    }
}

Test(call_hazards, a_busy_thread_and_a_closed_loader_are_left_alone) {
    program *jvm = start_jvm(newest_jdk(), "Hazards");
    program_ask(jvm, "spin");
    attach_to(jvm, "--calls 'Hazards$*,Plugin'");
    cr_expect_str_eq(program_ask(jvm, "boxed"), "done");
    stop_recording(jvm);
    const char *text = succeeds(heaplapse("calls a.lapse"));
    expect_contains(text, "Hazards$Spinner.*, since a thread is busy in it");
    expect_contains(text, "Plugin.*, since its loader does not let it see");
}

Test(call_hazards, threads_that_end_after_a_refused_construction_leave_no_stack) {
    program *jvm = start_recorded_jvm(newest_jdk(), "calls='*Refused'", "Hazards");
    program_ask(jvm, "refuse");
    dump_of(jvm);
    expect_number(json_array_size(json_object_get(json_of(heaplapse("calls a.lapse --json")), "stacks")), 0);
    dump_of(jvm);
    json_t *calls = json_of(heaplapse("calls a.lapse --json"));
    expect_number(number_in(calls, "total"), 20);
    expect_number(number_in(calls, "folded"), 0);
    expect_number(number_in(json_of(heaplapse("calls a.lapse --json --constructions")), "total"), 0);
}

/* values=on, against the known heap of java-fixtures/Values.java. */
#include "tests/interop/known_values.h"

SCRATCH_SUITE(values);

TEST_WITH_EACH_ENGINE(values, fields_strings_and_lengths_are_exact_and_leaks_name_their_keys) {
    record_values(java, "values=on", 4);
    succeeds(heaplapse("verify a.lapse"));
    expect_known_values("a.lapse");
    expect_known_waste("a.lapse");

    json_t *leak = row_in(json_of(heaplapse("leaks a.lapse --json")), "suspects", 0);
    expect_number(json_array_size(json_object_get(leak, "examples")), 5);
    for (size_t i = 0; i < 5; i++) {
        json_t *example = row_in(leak, "examples", i);
        long number = strtol(text_in(example, "key") + strlen("\"<i>key-"), NULL, 10);
        cr_expect(number >= 100 && number < 300, "%s", text_in(example, "key"));
        cr_expect_str_eq(text_in(example, "value"),
                         text_of("Values$Session{number=%ld, user=\"user%ld\"}", number, number));
    }
}

TEST_WITH_EACH_ENGINE(values, the_default_has_none_and_the_cap_holds) {
    program *jvm = record_values(java, "", 1);
    cr_expect_str_empty(
        shell(CLI " cat a.lapse | grep -E '^(value|array) '; zstd -dc a.lapse | grep -a duplicate").out);
    expect_failure(heaplapse("waste a.lapse"), 1, "record with --values on");

    attach_to(jvm, "--overwrite on --values on --max-array 4");
    dump_of(jvm);
    cr_expect_str_empty(shell("zstd -dc a.lapse | grep -a 'a duplicate'").out);
    json_t *second = row_in(json_of(heaplapse("waste a.lapse --json")), "strings", 1);
    cr_expect_str_eq(text_in(second, "text"), "a du");
    expect_number(number_in(second, "copies"), 301);
}

Test(values, examples_are_those_that_stay_under_the_key_of_their_list) {
    program *jvm = start_recorded_jvm(newest_jdk(), "values=on", "Values");
    for (int i = 0; i < 5; i++) {
        program_ask(jvm, "tenants");
        dump_of(jvm);
    }
    stop_recording(jvm);
    const char *report = succeeds(heaplapse("leaks a.lapse"));
    expect_contains(report, "Such as       00000000-0000-0007-ffff-ffffffffffff => \"staying ");
    cr_expect(!strstr(report, "passing"), "%s", report);
    expect_contains(succeeds(heaplapse("waste a.lapse")), "Values.BY_TENANT -> HashMap[*] -> ArrayList\n");
}

Test(values, the_direct_engine_keeps_to_max_memory) {
    size_t count = 0;
    const jdk *java = direct_jdks(&count);
    if (count == 0) cr_skip_test("no JDK has the direct engine");
    program *jvm = start_recorded_jvm(java, "values=on,max-array=65536,max-memory=100m",
                                      "-XX:+UseSerialGC -Xms400m -Xmx400m -XX:+AlwaysPreTouch Values");
    program_ask(jvm, "bulk");
    uint64_t before = process_status(jvm->pid, "VmHWM:");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "max-memory");
    cr_expect(process_status(jvm->pid, "VmHWM:") < before + 112 * 1024, "%lu KiB more",
              process_status(jvm->pid, "VmHWM:") - before);
    expect_responsive(jvm);
}

Test(values, a_cap_past_the_limit_is_refused) {
    expect_failure(heaplapse("run --values on --max-array 65537 -- true"), 2, "at most 65536");
}

Test(values, the_golden_file_opens_whole) {
    succeeds(shell("cp '" SOURCE_FOLDER "/tests/golden/v1-values.lapse' a.lapse && " CLI " verify a.lapse"));
    expect_known_values("a.lapse");
    expect_known_waste("a.lapse");
}

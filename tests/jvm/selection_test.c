/* Which engine a recording gets when none is named, and the stalls that must be counted or avoided. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(selection);

static json_t *attach_with(const program *jvm, const char *flags) {
    return json_of(
        heaplapse("attach %d --file a.lapse --interval off --overwrite on --json %s", jvm->pid, flags));
}

static json_t *first_dump(void) {
    return row_in(json_of(heaplapse("info a.lapse --json")), "dumps", 0);
}

static bool has_left_ids(const program *jvm) {
    return strstr(text_in(attach_with(jvm, ""), "engine_reason"), "an earlier recording");
}

TEST_ON_JDKS(direct_collectors, selection, a_large_heap_gets_the_direct_engine_before_its_first_dump) {
    program *jvm = start_jvm(java, "Chain 600000");
    expect_contains(succeeds(heaplapse("attach %d --file a.lapse", jvm->pid)),
                    "Engine: direct, because the heap is so large");
    json_t *state = json_of(heaplapse("status %d --json", jvm->pid));
    cr_expect(json_number_value(json_object_get(state, "pause_ms")) > 0);
    dump_of(jvm);
    cr_expect_str_eq(text_in(first_dump(), "engine"), "direct");
    expect_contains(succeeds(heaplapse("info a.lapse")), "direct, because the heap is so large");
}

TEST_ON_JDKS(direct_collectors, selection, few_objects_keep_tags_however_many_bytes_they_take) {
    program *jvm = start_jvm(java, "-Xmx3g Chain 1000");
    program_ask(jvm, "array");
    cr_expect_str_eq(text_in(attach_with(jvm, ""), "engine"), "tags");
    dump_of(jvm);
    stop_recording(jvm);
    cr_expect_str_eq(text_in(first_dump(), "engine"), "tags");
    cr_expect(!has_left_ids(jvm));
}

TEST_ON_JDKS(sampled_jdks, selection, tags_that_are_asked_for_stay_and_say_how_long_they_pause) {
    program *jvm = start_jvm(java, "Chain 2000000");
    outcome result = heaplapse("attach %d --engine tags --file a.lapse", jvm->pid);
    expect_failure(result, 0, "expect each dump of this heap to pause the program for about");
    expect_contains(result.out, "tags, because it was asked for");
    program_ask(jvm, "600000");
    dump_of(jvm);
    stop_recording(jvm);
    cr_expect_str_eq(text_in(first_dump(), "engine"), "tags");
    cr_expect(!has_left_ids(jvm));
}

TEST_ON_JDKS(direct_jdks, selection, addresses_choose_the_direct_engine) {
    cr_expect_str_eq(text_in(attach_with(start_jvm(java, "Chain 1"), "--addresses on"), "engine"), "direct");
    if (java->version < 25) return;
    expect_failure(heaplapse("attach %d --addresses on", start_jvm(java, "-XX:+UseZGC Chain 1")->pid), 1,
                   "set addresses to off");
}

TEST_ON_JDKS(direct_collectors, selection, traced_objects_keep_their_ids_through_the_handover) {
    program *jvm =
        start_recorded_jvm(java, "engine=auto,calls=Chain$Node,max-call-detail=3000", "Chain 1000");
    dump_of(jvm);
    program_ask(jvm, "520000");
    dump_of(jvm);
    stop_recording(jvm);
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    cr_expect_str_eq(text_in(row_in(info, "dumps", 1), "engine"), "direct");
    json_t *nodes = row_in(json_of(heaplapse("histogram a.lapse --class 'Chain$Node' --json")), "classes", 0);
    expect_number(number_in(nodes, "objects"), 520000);
    expect_number(number_in(nodes, "new"), 519000);
    expect_number(number_in(nodes, "died"), 0);
}

TEST_ON_JDKS(sampled_jdks, selection, a_forced_collection_counts_as_a_pause) {
    program *jvm = start_jvm(java, "-XX:+UseSerialGC Chain 1");
    json_int_t pauses[2];
    for (int forces = 0; forces < 2; forces++) {
        attach_with(jvm, text_of("--engine %s --gc %s", has_direct_engine(java) ? "direct" : "tags",
                                 forces ? "on" : "off"));
        dump_of(jvm);
        stop_recording(jvm);
        pauses[forces] = number_in(first_dump(), "pauses");
    }
    cr_expect(pauses[1] > 1 && (!has_direct_engine(java) || pauses[1] == pauses[0] + 1));
}

/* The JVM logs each frame that it deoptimises for a walk. */
TEST_WITH_EACH_ENGINE(selection, deep_stacks_are_walked_without_a_safepoint_for_each_frame) {
    if (java->version < 17) cr_skip_test("its walks deoptimise nothing");
    program *jvm = start_jvm(java, "-Xlog:safepoint:file=safepoints.log -Xbatch DeepStacks 300");
    cr_expect_str_eq(text_in(attach_with(jvm, java->is_direct ? "" : "--engine tags"), "engine"),
                     java->is_direct ? "direct" : "tags");
    dump_of(jvm);
    stop_recording(jvm);
    expect_contains(
        succeeds(shell("'%s/bin/jcmd' %d VM.flags -all | grep -w DoEscapeAnalysis", java->home, jvm->pid)),
        "= true");
    expect_number(program_finish(jvm), 0);
    expect_contains(file_text("safepoints.log"), "HeapWalkOperation");
    cr_expect(!strstr(file_text("safepoints.log"), "DeoptimizeFrame"));
    json_t *threads =
        row_in(json_of(heaplapse("histogram a.lapse --class java.lang.Thread --json")), "classes", 0);
    cr_expect(number_in(threads, "objects") >= 300);
}

/* Stamping 5 million objects would leave a full collection needing 80 MB, which this JVM could not get. */
TEST_ON_JDKS(direct_jdks, selection, ulimit_v_is_counted_before_any_header_is_written) {
    program *jvm = start_jvm(java, "-XX:+UseSerialGC -Xmx400m Chain 5000000");
    program_ask(jvm, "gc");
    attach_with(jvm, "");
    succeeds(shell("prlimit --pid %d --as=%lu", jvm->pid,
                   (process_status(jvm->pid, "VmSize:") + (200 << 10)) << 10));
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "ulimit can spare");
    wait_until(!is_recording(jvm));
    succeeds(shell("prlimit --pid %d --as=%lu", jvm->pid,
                   (process_status(jvm->pid, "VmSize:") + (30 << 10)) << 10));
    cr_expect_str_eq(program_ask(jvm, "4900000"), "4900000");
    cr_expect_str_eq(program_ask(jvm, "gc"), "4900000");
}

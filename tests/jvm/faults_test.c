/* Limits and faults end a dump or a recording, and never the JVM. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

SCRATCH_SUITE(faults);

static void start_dump_and_wait_for_its_walk(const program *jvm) {
    program_start(CLI " dump %d", jvm->pid);
    json_t *state = NULL;
    wait_until((state = json_of(heaplapse("status %d --json", jvm->pid))) &&
               (json_is_true(json_object_get(state, "dumping")) || number_in(state, "dumps") > 1));
}

TEST_ON_EACH_JDK(faults, max_pause_abandons_a_dump_and_ids_stay_right) {
    program *jvm = start_recorded_jvm(java, "max-pause=1s", "-Xmx1g Chain 1000");
    wait_until(heaplapse("dump %d", jvm->pid).status == 0);
    program_ask(jvm, "20000000");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "max-pause");
    program_ask(jvm, "1500");
    /* Until its table is swept, the dead objects' tags can make even a small walk slow. */
    program_ask(jvm, "gc");
    wait_until(heaplapse("dump %d", jvm->pid).status == 0);
    stop_recording(jvm);
    const model *recording = model_of("a.lapse");
    expect_contains(recording->abandoned.items[0], "max-pause");
    json_t *nodes = row_in(json_of(heaplapse("histogram a.lapse --json --class 'Chain$Node'")), "classes", 0);
    cr_expect(number_in(nodes, "new") == 500 && number_in(nodes, "survived") == 1000 &&
              number_in(nodes, "died") == 0);
    expect_contains(succeeds(heaplapse("info a.lapse")), "Abandoned at");
}

Test(faults, a_stalled_disk_abandons_the_dump_and_its_objects_are_new_in_the_next) {
    succeeds(shell("mkfifo pipe"));
    int held_open = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    fcntl(held_open, F_SETPIPE_SZ, 1 << 18);
    program *jvm = start_recorded_jvm(newest_jdk(), "file=pipe,max-wait=500ms", "Tangle 200000");
    program *request = program_start(CLI " dump %d", jvm->pid);
    wait_until(number_in(json_of(heaplapse("status %d --json", jvm->pid)), "file_bytes") > 200000);
    expect_responsive(jvm);

    program *disk = program_start("cat pipe >a.lapse");
    expect_number(program_finish(request), 1);
    expect_contains(program_log(request), "max-wait");
    wait_until(heaplapse("dump %d", jvm->pid).status == 0);
    stop_recording(jvm);
    program_finish(disk);
    close(held_open);
    json_t *nodes =
        row_in(json_of(heaplapse("histogram a.lapse --json --class 'Tangle$Node'")), "classes", 0);
    expect_number(number_in(nodes, "new"), 200000);
    succeeds(heaplapse("verify a.lapse"));
    expect_contains(text_in(row_in(json_of(heaplapse("info a.lapse --json")), "abandoned", 0), "reason"),
                    "disk");
}

Test(faults, a_disk_that_never_answers_holds_up_neither_stop_nor_exit) {
    for (int by_exit = 0; by_exit <= 1; by_exit++) {
        succeeds(shell("rm -f pipe && mkfifo pipe"));
        int held_open = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        program *jvm =
            start_recorded_jvm(newest_jdk(), "file=pipe,max-wait=100ms,interval=1ms", "Tangle 100000");
        wait_until(number_in(json_of(heaplapse("status %d --json", jvm->pid)), "file_bytes") > 30000);
        if (!by_exit) expect_failure(heaplapse("stop %d", jvm->pid), 1, "cannot write the file");
        expect_number(program_finish(jvm), 0);
        close(held_open);
    }
}

static void expect_disk_to_fill(program *jvm, const char *file, const char *reason) {
    dump_of(jvm);
    program_ask(jvm, "200000");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, reason);
    wait_until(strstr(program_log(jvm), "stopped recording"));
    cr_expect(strchr(program_log(jvm), '\n')[1] == 0, "it said more than one line");
    expect_responsive(jvm);
    expect_number(number_in(json_of(heaplapse("histogram %s --json", file)), "dump"), 1);
}

Test(faults, a_full_disk_ends_the_recording_and_keeps_its_dumps) {
    if (shell("unshare --mount true").status != 0) cr_skip_test("namespaces are not allowed here");
    program *jvm = when_ready(
        program_start("unshare --mount sh -c \"mkdir disk && mount -t tmpfs -o size=1m tmpfs disk && exec %s "
                      "-agentpath:\\\"\\$HEAPLAPSE_AGENT\\\"=file=disk/a.lapse Tangle 10\"",
                      java_command(newest_jdk())));
    expect_disk_to_fill(jvm, text_in(json_of(heaplapse("status %d --json", jvm->pid)), "file"),
                        "No space left");
}

Test(faults, a_limit_on_file_size_does_not_kill_the_jvm) {
    expect_disk_to_fill(
        when_ready(program_start("prlimit --fsize=1000000 %s -agentpath:" AGENT "=file=a.lapse Tangle 10",
                                 java_command(newest_jdk()))),
        "a.lapse", "File too large");
}

Test(faults, max_size_ends_with_a_whole_file) {
    program *jvm = start_recorded_jvm(newest_jdk(), "interval=0,max-size=1m", "Tangle 10000");
    wait_until(!is_recording(jvm));
    const model *recording = model_of("a.lapse");
    cr_assert(recording->status == HL_OK && recording->dumps.count > 1);
    expect_contains(recording->end_reason, "max-size");
    expect_responsive(jvm);
}

Test(faults, tags_that_would_not_fit_are_declined) {
    program *jvm = start_recorded_jvm(newest_jdk(), "max-memory=20m", "Chain 1000000");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "not enough memory");
    wait_until(!is_recording(jvm));
    expect_contains(model_of("a.lapse")->end_reason, "max-memory");

    /* The dead nodes make the heap look too large, and a count shows that it is not. */
    program_ask(jvm, "1000");
    attach_to(jvm, "--overwrite on --max-memory 20m");
    dump_of(jvm);
    program_ask(jvm, "1000000");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "not enough memory");
    wait_until(!is_recording(jvm));
    expect_number(model_of("a.lapse")->dumps.count, 1);
    expect_responsive(jvm);
}

Test(faults, attach_passes_on_every_warning) {
    const jdk *java = newest_jdk();
    succeeds(shell("cc -shared -fPIC -I'%s/include' -I'%s/include/linux' -o rival.so '" SOURCE_FOLDER
                   "/tests/programs/rival_sampler.c'",
                   java->home, java->home));
    program *jvm = start_jvm(java, "-agentpath:./rival.so Chain 1");
    outcome attached = heaplapse("attach %d --alloc 512k --calls 'com.absent.*'", jvm->pid);
    expect_number(attached.status, 0);
    expect_contains(attached.err, "recording without allocation stacks");
    expect_contains(attached.err, "no class that is loaded so far matches");
}

Test(faults, a_failed_write_does_not_hide_why_the_recording_was_ending) {
    succeeds(shell("mkfifo pipe"));
    int held_open = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    program *jvm = start_recorded_jvm(newest_jdk(), "file=pipe,max-memory=20m", "Chain 1000000");
    close(held_open);
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "not enough memory");
    wait_until(strstr(program_log(jvm), "stopped recording"));
    expect_contains(program_log(jvm), "not enough memory");
    expect_contains(program_log(jvm), "cannot write the file");
    expect_responsive(jvm);
}

TEST_WITH_EACH_ENGINE(faults, eight_threads_out_of_memory_get_one_dump) {
    const char *line =
        text_of("%s -Xmx32m -agentpath:" AGENT "=file=a.lapse,overwrite=on,on-oom=on", java_command(java));
    cr_expect_str_eq(succeeds(shell("%s Exhaust | tail -1", line)), "8\n");
    const model *recording = model_of("a.lapse");
    cr_assert(recording->status == HL_OK && recording->dumps.count == 1);
    cr_expect_str_eq(dump_in(recording, 1)->begin.trigger, "oom");
    cr_expect(count_of_type(dump_in(recording, 1), "Exhaust$Hog") > 1500);
    expect_failure(shell("%s -XX:+ExitOnOutOfMemoryError Exhaust", line), 3, "on-oom will not work");
    succeeds(heaplapse("info a.lapse"));
}

TEST_WITH_EACH_ENGINE(faults, on_exit_takes_a_last_dump) {
    program *jvm = start_recorded_jvm(java, "on-exit=on", "KnownHeap");
    program_tell(jvm, "exit");
    expect_number(program_finish(jvm), 7);
    const model *recording = model_of("a.lapse");
    cr_expect(recording->status == HL_OK && strcmp(dump_in(recording, 1)->begin.trigger, "exit") == 0);
    expect_number(count_of_type(dump_in(recording, 1), "KnownHeap$Kept"), 1000);
}

static program *jvm_in_its_second_dump(const jdk *java) {
    program *jvm = start_recorded_jvm(java, "overwrite=on", "Tangle 10");
    dump_of(jvm);
    program_ask(jvm, "400000");
    start_dump_and_wait_for_its_walk(jvm);
    return jvm;
}

TEST_ON_JDKS(sampled_engines, faults, exit_stop_and_kill_in_mid_dump_leave_finished_dumps) {
    program *jvm = jvm_in_its_second_dump(java);
    program_tell(jvm, "exit");
    expect_number(program_finish(jvm), 7);
    succeeds(heaplapse("verify a.lapse"));

    jvm = jvm_in_its_second_dump(java);
    stop_recording(jvm);
    expect_responsive(jvm);
    succeeds(heaplapse("verify a.lapse"));

    jvm = jvm_in_its_second_dump(java);
    kill(jvm->pid, SIGKILL);
    program_finish(jvm);
    outcome first = heaplapse("histogram a.lapse --dump 1 --json --class 'Tangle$Node'");
    expect_contains(first.err, "ends early");
    expect_number(number_in(row_in(json_of(first), "classes", 0), "objects"), 10);
}

Test(faults, counting_the_objects_keeps_within_the_memory_budget) {
    program *jvm = start_recorded_jvm(newest_jdk(), "max-memory=20m", "-Xmx400m Chain 1");
    program_ask(jvm, "same");
    uint64_t before = process_status(jvm->pid, "VmHWM:");
    dump_of(jvm);
    cr_expect(process_status(jvm->pid, "VmHWM:") < before + 100000);
}

Test(faults, attempts_that_keep_failing_come_ever_more_rarely) {
    program *jvm = start_recorded_jvm(newest_jdk(), "max-pause=1ms,interval=20ms", "Chain 100000");
    wait_until(number_in(json_of(heaplapse("status %d --json", jvm->pid)), "abandoned") >= 6);
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    cr_expect(number_in(row_in(info, "abandoned", 5), "time_ms") -
                  number_in(row_in(info, "abandoned", 4), "time_ms") >=
              640);
}

TEST_ON_EACH_JDK(faults, a_last_dump_forces_no_collection_that_could_not_finish) {
    if (java->version < 11) cr_skip_test("JDK 8 has no ZGC");
    program *jvm =
        start_recorded_jvm(java, "on-exit=on,gc=on", "-XX:+UnlockExperimentalVMOptions -XX:+UseZGC Chain 1");
    expect_number(program_finish(jvm), 0);
    expect_number(number_in(json_of(heaplapse("verify a.lapse --json")), "dumps"), 1);
}

Test(faults, a_heap_too_full_for_the_agent_is_named) {
    program *jvm = start_jvm(newest_jdk(), "-Xmx8m -XX:+UseSerialGC -XX:-UseTLAB Brimming");
    attach_to(jvm, "");
    stop_recording(jvm);
    cr_expect_str_eq(program_ask(jvm, ""), "ready");
    expect_failure(heaplapse("attach %d --on-oom on", jvm->pid), 1, "heap is too full");
    expect_number(program_finish(jvm), 0);
}

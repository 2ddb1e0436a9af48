/* Starting, steering and ending a recording. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

#include <signal.h>

SCRATCH_SUITE(control);

Test(control, ps_status_dump_and_stop_report_the_recording) {
    program *jvm = start_jvm(newest_jdk(), "KnownHeap");
    const char *own_row = text_of("ps | awk '$1 == %d {print $3, $4}'", jvm->pid);
    cr_expect_str_eq(succeeds(heaplapse("%s", own_row)), "no KnownHeap\n");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "is not being recorded");

    const char *file = text_in(json_of(heaplapse("attach %d --json", jvm->pid)), "file");
    expect_contains(file, text_of("/heaplapse-%d-2", jvm->pid));
    cr_expect_str_eq(succeeds(heaplapse("%s", own_row)), "yes KnownHeap\n");
    expect_number(number_in(json_of(heaplapse("dump %d --label 'før, x=1' --json", jvm->pid)), "dump"), 1);
    expect_failure(heaplapse("info '%s'", file), 0, "still being recorded, with 1 whole dump");
    json_t *status = json_of(heaplapse("status %d --json", jvm->pid));
    cr_expect(number_in(status, "dumps") == 1 && strcmp(text_in(status, "file"), file) == 0);
    expect_contains(succeeds(heaplapse("stop %d", jvm->pid)), "1 dump in");
    expect_failure(heaplapse("stop %d", jvm->pid), 1, "is not being recorded");

    const model *recording = model_of(file);
    cr_expect(recording->status == HL_OK && dump_in(recording, 1)->end.pause_ns > 0);
    cr_expect_str_eq(dump_in(recording, 1)->begin.label, "før, x=1");
}

Test(control, interval_and_count_end_with_a_whole_file_that_cat_can_follow) {
    program *jvm = start_recorded_jvm(newest_jdk(), "interval=300ms,count=3", "KnownHeap");
    cr_expect_str_eq(succeeds(heaplapse("cat a.lapse --follow | grep -E '^(end|closed)'")),
                     "end 1\nend 2\nend 3\nclosed\n");
    const model *recording = model_of("a.lapse");
    expect_contains(recording->end_reason, "count");
    cr_expect(dump_in(recording, 3)->begin.time_ms >= dump_in(recording, 2)->begin.time_ms + 300);
    wait_until(!is_recording(jvm));
    expect_responsive(jvm);
}

Test(control, run_passes_on_the_exit_status_and_signals) {
    const char *line =
        text_of(CLI " run --file a.lapse --overwrite on -- %s KnownHeap", java_command(newest_jdk()));
    program *jvm = when_ready(program_start("%s", line));
    program_tell(jvm, "exit");
    expect_number(program_finish(jvm), 7);
    jvm = when_ready(program_start("%s", line));
    kill(jvm->pid, SIGTERM);
    wait_until(process_status(jvm->pid, "VmRSS:") == 0);
    expect_number(program_finish(jvm), 128 + SIGTERM);
    succeeds(heaplapse("verify a.lapse"));
}

TEST_ON_EACH_JDK(control, awkward_paths_work_every_way) {
    succeeds(shell("mkdir 'a, b=c' && cp " AGENT " 'a, b=c/agent.so' && cp " AGENT " 'a, b.so'"));
    setenv("HEAPLAPSE_AGENT", "a, b=c/agent.so", 1);
    const char *const launchers[] = {"", "sh -c 'exec \"$@\"' sh"};
    expect_failure(heaplapse("run -- sh -c true"), 1, "set HEAPLAPSE_AGENT");
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        if (i > 0) setenv("HEAPLAPSE_AGENT", "a, b.so", 1);
        program *jvm =
            when_ready(program_start(CLI " run --file 'a, b=c/%zu\\\" %%%%.lapse' -- %s %s KnownHeap", i,
                                     launchers[i], java_command(java)));
        stop_recording(jvm);
        succeeds(heaplapse("verify 'a, b=c/%zu\\\" %%.lapse'", i));
        succeeds(heaplapse("attach %d --file 'a, b=c/x,y=%zu.lapse'", jvm->pid, i));
        stop_recording(jvm);
        succeeds(heaplapse("verify 'a, b=c/x,y=%zu.lapse'", i));
    }
}

Test(control, a_jvm_runs_on_when_its_agent_cannot_start) {
    program *jvm = start_recorded_jvm(newest_jdk(), "intervall=5s", "KnownHeap");
    cr_expect_str_eq(program_log(jvm),
                     "heaplapse: not recording: unknown option 'intervall'; did you mean 'interval'?\n");
    write_file("a.lapse", "precious", 8);
    jvm = start_recorded_jvm(newest_jdk(), "", "KnownHeap");
    expect_contains(program_log(jvm), "File exists");
    expect_failure(heaplapse("attach %d --file a.lapse", jvm->pid), 1, "set overwrite to on");
    expect_failure(heaplapse("attach %d --file no/a.lapse", jvm->pid), 1, "create its folder");
    cr_expect_str_eq(file_text("a.lapse"), "precious");
    attach_to(jvm, "--overwrite on");
    dump_of(jvm);
}

Test(control, a_second_recording_is_refused_and_the_first_goes_on) {
    succeeds(shell("cp " AGENT " copy.so"));
    program *jvm = start_recorded_jvm(newest_jdk(), "", "-agentpath:./copy.so=file=b.lapse KnownHeap");
    expect_contains(program_log(jvm), "being recorded already");
    expect_failure(heaplapse("attach %d", jvm->pid), 1, "being recorded already");
    program *other = start_jvm(newest_jdk(), "KnownHeap");
    expect_failure(heaplapse("attach %d --file a.lapse --overwrite on", other->pid), 1,
                   "another JVM is recording to it");
    dump_of(jvm);
    stop_recording(jvm);
    succeeds(heaplapse("verify a.lapse && ! test -e b.lapse"));
}

Test(control, works_after_a_clean_up_of_tmp) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "KnownHeap");
    succeeds(shell("rm /tmp/.heaplapse-%d-*", jvm->pid));
    dump_of(jvm);
}

Test(control, requests_that_come_together_each_get_their_dump) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "KnownHeap");
    cr_expect_str_eq(
        succeeds(shell("for i in 1 2 3 4 5; do " CLI " dump %d | cut -c 1-6 & done | sort", jvm->pid)),
        "Dump 1\nDump 2\nDump 3\nDump 4\nDump 5\n");
}

Test(control, the_agent_is_clean_under_the_sanitizers) {
    const char *runtime = shell("ldd " CLI " | awk '/libasan/ {printf $3}'").out;
    if (!*runtime) cr_skip_test("this build has no sanitizers");
    program *jvm = when_ready(program_start(
        "env LD_PRELOAD=%s ASAN_OPTIONS=handle_segv=0:detect_leaks=0 %s -agentpath:'" BUILD_FOLDER
        "/libheaplapse-agent.so'=file=a.lapse,interval=50ms,scan=full,count=8 Churn",
        runtime, java_command(newest_jdk())));
    succeeds(heaplapse("cat a.lapse --follow --dump 8 >/dev/null"));
    expect_number(program_finish(jvm), 0);
    cr_expect_str_empty(program_log(jvm));
    succeeds(heaplapse("verify a.lapse"));
}

/* Attaching harms nothing, and works across users and namespaces. */
#include "base/containers/array.h"
#include "base/os/clock.h"
#include "control/protocol.h"
#include "tests/support/jdks.h"

#include <signal.h>
#include <unistd.h>

SCRATCH_SUITE(attach);

#define AS_NOBODY "setpriv --reuid 65534 --regid 65534 --clear-groups --pdeathsig KILL "
#define AS_ANOTHER "setpriv --reuid 65533 --regid 65533 --clear-groups "

static void expect_no_litter(const program *jvm) {
    cr_expect_str_empty(shell("ls -d /tmp/.attach_pid%d /tmp/.heaplapse-agent-%d-*", jvm->pid, jvm->pid).out);
}

static void expect_refusal(program *process, const char *reason) {
    expect_failure(heaplapse("attach %d", process->pid), 1, reason);
    expect_responsive(process);
    expect_no_litter(process);
}

/* It answers as a fixture does, and SIGQUIT ends it. */
static program *start_impostor(const char *environment, const char *prelude) {
    return when_ready(program_start("env %s sh -c '%s echo ready; while read line; do echo pong; done'",
                                    environment, prelude));
}

Test(attach, a_process_that_is_not_java_is_not_signalled) {
    expect_refusal(start_impostor("", "trap exit QUIT;"), "is not a JVM");
    expect_failure(heaplapse("attach 2147483647"), 1, "there is no process");
}

Test(attach, openj9_and_a_host_that_only_links_the_jvm_are_not_signalled) {
    succeeds(shell("echo 'int stand_in;' | cc -shared -x c -o libjvm.so - && cp libjvm.so libj9vm29.so"));
    expect_refusal(start_impostor("LD_PRELOAD=./libjvm.so:./libj9vm29.so", "trap exit QUIT;"), "OpenJ9");
    expect_refusal(start_impostor("LD_PRELOAD=./libjvm.so", "trap exit QUIT;"), "could kill it");
}

Test(attach, the_signal_dispatcher_is_known_by_either_way_of_shortening_its_name) {
    const char source[] =
        "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n"
        "#include <sys/prctl.h>\n#include <unistd.h>\n"
        "void *run(void *name) { prctl(PR_SET_NAME, name); puts(\"ready\"); fflush(0); pause(); return 0; }\n"
        "int main(int count, char **words) { signal(SIGQUIT, _exit); prctl(PR_SET_NAME, \"VM Thread\");\n"
        "pthread_t other; pthread_create(&other, 0, run, words[1]); getchar(); }\n";
    write_file("stand_in.c", source, sizeof source - 1);
    succeeds(shell("cc -pthread stand_in.c -o stand_in && echo 'int a;' | cc -shared -x c -o libjvm.so -"));
    const char *names[] = {"Signal Dispatcher", "Signal ..atcher"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        program *stand_in = when_ready(program_start("env LD_PRELOAD=./libjvm.so ./stand_in '%s'", names[i]));
        heaplapse("attach %d", stand_in->pid);
        expect_number(program_finish(stand_in), SIGQUIT);
    }
}

TEST_ON_EACH_JDK(attach, xrs_works_by_its_socket_and_is_never_signalled) {
    program *jvm = start_jvm(java, "-Xrs KnownHeap");
    attach_to(jvm, "");
    stop_recording(jvm);
    succeeds(shell("rm /tmp/.java_pid%d", jvm->pid));
    expect_refusal(jvm, "-Xrs");
}

TEST_ON_EACH_JDK(attach, a_jvm_in_its_first_milliseconds_survives) {
    for (uint64_t delay = 0; delay <= 40; delay += 8) {
        program *jvm = program_start("%s Chain 1", java_command(java));
        sleep_ns(delay * MILLISECOND);
        succeeds(shell("'" PRODUCT_FOLDER "/heaplapse' attach %d", jvm->pid));
        cr_expect_str_eq(program_read_line(jvm), "ready");
        dump_of(jvm);
        expect_responsive(jvm);
        expect_number(program_finish(jvm), 0);
    }
}

TEST_ON_EACH_JDK(attach, a_jvm_that_forbids_it_is_told_apart) {
    expect_refusal(start_jvm(java, "-XX:+DisableAttachMechanism Chain 1"), "-XX:+DisableAttachMechanism");
    if (java->version < 11) return;
    expect_refusal(start_jvm(java, "-XX:-EnableDynamicAgentLoading Chain 1"),
                   "-XX:+EnableDynamicAgentLoading");
}

TEST_ON_JDKS(sampled_jdks, attach, the_last_word_on_attaching_counts_wherever_the_jvm_read_it) {
    if (java->version < 11) cr_skip_test("it has no argument files");
    static const char off[] = "# -XX:-DisableAttachMechanism\r\n\"-XX:+DisableAttachMechanism\"\r\n";
    write_file("off", off, sizeof off - 1);
    write_file("plain", "-XX:+DisableAttachMechanism\n", 28);
    static const struct {
        const char *variable;
        const char *arguments;
        bool is_disabled;
    } cases[] = {
        {"", "@off Chain 1", true},
        {"", "-XX:VMOptionsFile=$PWD/plain Chain 1", true},
        {"JDK_JAVA_OPTIONS=@off", "Chain 1", true},
        {"_JAVA_OPTIONS=-XX:+DisableAttachMechanism", "-XX:-DisableAttachMechanism Chain 1", true},
        {"JAVA_TOOL_OPTIONS=-XX:+DisableAttachMechanism", "-XX:-DisableAttachMechanism Chain 1", false},
        {"", "@off -XX:-DisableAttachMechanism Chain 1", false},
        {"", "Chain 1 -XX:+DisableAttachMechanism @off", false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program *jvm = when_ready(
            program_start("env %s %s %s", cases[i].variable, java_command(java), cases[i].arguments));
        if (cases[i].is_disabled) expect_refusal(jvm, "was started with -XX:+DisableAttachMechanism");
        if (!cases[i].is_disabled) attach_to(jvm, "--overwrite on");
        program_finish(jvm);
    }
}

TEST_ON_JDKS(sampled_jdks, attach, a_dump_that_waits_for_a_debugger_says_so) {
    program *jvm =
        program_start("%s -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0 Chain 1",
                      java_command(java));
    long port = strtol(strrchr(program_read_line(jvm), ' '), NULL, 10);
    attach_to(when_ready(jvm), "");
    program *debugger = program_start("'%s/bin/jdb' -attach 127.0.0.1:%ld", java->home, port);
    while (!strstr(program_read_line(debugger), "Initializing jdb")) continue;
    expect_contains(program_ask(debugger, "suspend"), "All threads suspended");
    program *asking = program_start(CLI " dump %d", jvm->pid);
    wait_until(strstr(program_log(asking), "If a debugger has suspended it"));
    program_ask(debugger, "resume");
    expect_contains(program_read_line(asking), "Dump 1 is in");
    expect_number(program_finish(asking), 0);
}

TEST_ON_EACH_JDK(attach, a_failed_load_is_not_taken_for_success) {
    program *jvm = start_jvm(java, "Chain 1");
    write_file("broken.so", "no library", 10);
    expect_failure(shell("HEAPLAPSE_AGENT=broken.so " CLI " attach %d", jvm->pid), 1,
                   "could not load the agent");
    expect_failure(heaplapse("attach %d --file /%01100d", jvm->pid, 0), 1, "accepts 1024");
    expect_responsive(jvm);
}

Test(attach, a_stopped_jvm_and_a_thread_id_are_refused) {
    program *jvm = start_jvm(newest_jdk(), "Chain 1");
    expect_failure(heaplapse("attach $(ls /proc/%d/task | grep -vx %d | head -1)", jvm->pid, jvm->pid), 1,
                   "is a thread of");
    kill(jvm->pid, SIGSTOP);
    wait_until(strstr(file_text(text_of("/proc/%d/status", jvm->pid)), "(stopped)"));
    expect_failure(heaplapse("attach %d", jvm->pid), 1, "is stopped");
    kill(jvm->pid, SIGCONT);
    expect_responsive(jvm);
}

Test(attach, options_that_jcmd_mangles_get_a_word_on_quoting) {
    program *jvm = start_jvm(newest_jdk(), "Chain 1");
    const char *load = text_of("'%s/bin/jcmd' %d JVMTI.agent_load " AGENT, newest_jdk()->home, jvm->pid);
    shell("%s file=a.lapse,interval=off", load);
    expect_contains(program_log(jvm), "quote the options twice");
    succeeds(shell("%s '\"file=a.lapse,interval=off\"'", load));
    dump_of(jvm);
}

/* A copy of what another user needs, since the checkout may be closed to them. */
static void share_with_other_users(const jdk *java) {
    if (geteuid() != 0) cr_skip_test("only root can act as other users");
    succeeds(shell("cp -r '" BUILD_FOLDER "/fixtures' '" PRODUCT_FOLDER "/heaplapse' . && chmod -R a+rX . && "
                   "mkdir -m 700 private && cp " AGENT " private/agent.so"));
    if (shell(AS_NOBODY "'%s/bin/java' -version", java->home).status != 0)
        cr_skip_test("no other user can run this JDK");
    setenv("HEAPLAPSE_AGENT", "private/agent.so", 1);
}

TEST_ON_EACH_JDK(attach, root_reaches_another_users_jvm_and_a_third_user_does_not) {
    share_with_other_users(java);
    program *jvm = when_ready(program_start(AS_NOBODY "%s -cp fixtures Chain 1", java_command(java)));
    expect_failure(heaplapse("attach %d --file here.lapse", jvm->pid), 1, "Permission denied");
    const char *file = text_in(json_of(heaplapse("attach %d --json", jvm->pid)), "file");
    succeeds(shell(AS_NOBODY "./heaplapse dump %d", jvm->pid));

    expect_failure(shell(AS_ANOTHER "./heaplapse stop %d", jvm->pid), 1, "run this as that user or as root");
    succeeds(shell("cc -o client '" SOURCE_FOLDER "/tests/programs/control_client.c' && chmod a+rx client"));
    control_name name = control_name_of(text_of("/proc/%d", jvm->pid), jvm->pid);
    expect_contains(succeeds(shell(AS_ANOTHER "./client %s", name.text)), "only the JVM's own user or root");

    stop_recording(jvm);
    succeeds(heaplapse("verify '%s' && rm '%s'", file, file));
    expect_no_litter(jvm);
    expect_number(program_finish(jvm), 0);
}

#define AS_CONTAINER "--mount --pid --net --fork --kill-child --mount-proc"

/* The JVM has a /tmp of its own, and so sees neither our folder nor the agent in it. */
static program *start_contained(const jdk *java, const char *unshare_flags, const char *user,
                                const char *mount_options) {
    if (shell("unshare %s true", unshare_flags).status != 0) cr_skip_test("namespaces are not allowed here");
    return when_ready(
        program_start("unshare %s sh -c \"mount -t tmpfs -o %s tmpfs /tmp && cp -r fixtures /tmp "
                      "&& cd / && exec %s %s -cp /tmp/fixtures Chain 1\"",
                      unshare_flags, mount_options, user, java_command(java)));
}

static long child_of(const program *outer) {
    return strtol(file_text(text_of("/proc/%d/task/%d/children", outer->pid, outer->pid)), NULL, 10);
}

static void check_namespaces(const jdk *java, const char *unshare_flags, const char *user,
                             const char *mount_options) {
    share_with_other_users(java);
    program *outer = start_contained(java, unshare_flags, user, mount_options);
    long child = child_of(outer);
    program jvm = {.pid = child ? (pid_t)child : outer->pid};
    const char *file = text_in(json_of(heaplapse("attach %d --json", jvm.pid)), "file");
    expect_contains(file, text_of("/proc/%d/root/tmp/heaplapse-%d-", jvm.pid, child ? 1 : jvm.pid));
    dump_of(&jvm);
    stop_recording(&jvm);
    expect_number(number_in(json_of(heaplapse("verify %s --json", file)), "dumps"), 1);
    cr_expect_str_empty(shell("ls -A /proc/%d/root/tmp | grep -E '^\\.(attach|heaplapse)'", jvm.pid).out);
    expect_number(program_finish(outer), 0);
}

TEST_ON_EACH_JDK(attach, across_mount_namespaces) {
    check_namespaces(java, "--mount", "", "rw");
}

TEST_ON_EACH_JDK(attach, across_pid_mount_and_network_namespaces_and_users_with_a_noexec_tmp) {
    check_namespaces(java, AS_CONTAINER, AS_NOBODY, "noexec");
}

Test(attach, to_containers_that_share_a_folder_at_one_time) {
    share_with_other_users(newest_jdk());
    long pids[3];
    for (size_t i = 0; i < COUNT_OF(pids); i++)
        pids[i] = child_of(start_contained(newest_jdk(), AS_CONTAINER, AS_NOBODY, "noexec"));
    for (int round = 0; round < 8; round++) {
        succeeds(shell("printf '%%s\\n' %ld %ld %ld | xargs -P 3 -I PID sh -c \"" CLI
                       " attach PID --overwrite on && " CLI " stop PID\"",
                       pids[0], pids[1], pids[2]));
    }
}

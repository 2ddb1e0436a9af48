/* The endpoint in a real JVM. */
#include "base/os/clock.h"
#include "tests/support/jdks.h"
#include "tests/support/strict_client.h"

#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

SCRATCH_SUITE(gcspy_live);

static const char *address_of(const program *jvm) {
    wait_until(is_recording(jvm));
    return text_in(json_of(heaplapse("status %d --json", jvm->pid)), "gcspy");
}

static off_t ticks(void) {
    struct stat file;
    return stat("ticks", &file) == 0 ? file.st_size : 0;
}

static void expect_held(void) {
    sleep_ns(100 * MILLISECOND); /* a suspended thread finishes its write */
    off_t before = ticks();
    sleep_ns(300 * MILLISECOND);
    expect_number(ticks(), before);
}

static void expect_running(void) {
    off_t before = ticks();
    wait_until(ticks() > before + 10);
}

static int64_t histogram_sum(const json_t *histogram, const char *key, const char *only_class) {
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(histogram, "classes")); i++) {
        const json_t *row = json_array_get(json_object_get(histogram, "classes"), i);
        const char *name = json_string_value(json_object_get(row, "class"));
        if (!only_class || strcmp(name, only_class) == 0)
            sum += json_integer_value(json_object_get(row, key));
    }
    return sum;
}

static void expect_sums_of_dump(const spy *client, int number) {
    const json_t *histogram = json_of(heaplapse("histogram a.lapse --json --dump %d", number));
    const char *const pairs[][3] = {{"Objects", "objects"},
                                    {"Used bytes", "bytes"},
                                    {"New objects", "new"},
                                    {"Survived objects", "survived"},
                                    {"Died objects", "died"},
                                    {"Int arrays", "objects", "int[]"},
                                    {"Byte arrays", "objects", "byte[]"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        int64_t expected = histogram_sum(histogram, pairs[i][1], pairs[i][2]);
        expect_number(spy_sum(spy_space_named(client, "Objects"), pairs[i][0]), expected);
        expect_number(spy_sum(spy_space_named(client, "Classes"), pairs[i][0]), expected);
    }
    const spy_space *heap = spy_space_named(client, "Heap");
    expect_number(spy_sum(heap, "Live bytes"), histogram_sum(histogram, "bytes", NULL));
    expect_number(spy_sum(heap, "Unreached bytes (mostly garbage)"),
                  histogram_sum(histogram, "unreached_bytes", NULL));
    expect_number(spy_sum(heap, "New objects"), histogram_sum(histogram, "new", NULL));
    expect_number(spy_sum(heap, "Roots"), spy_sum(spy_space_named(client, "Objects"), "Roots"));
    expect_number(spy_sum(heap, "Scalar objects") + spy_sum(heap, "Reference arrays") +
                      spy_sum(heap, "Primitive arrays"),
                  histogram_sum(histogram, "objects", NULL) +
                      histogram_sum(histogram, "unreached_objects", NULL));
    const int32_t *sizes = spy_stream_named(heap, "Used bytes")->values;
    cr_expect(heap->tiles > 100 && sizes[0] == sizes[heap->tiles - 2] && sizes[heap->tiles - 1] <= sizes[0]);
}

TEST_WITH_EACH_ENGINE(gcspy_live, tile_sums_equal_the_histogram_live_and_in_replay) {
    program *jvm = start_jvm(java, "KnownHeap");
    attach_to(jvm, "--gcspy 0 --scan full");
    spy *client = spy_connect(address_of(jvm), false);
    for (int number = 1; number <= 2; number++) {
        program_ask(jvm, "step");
        spy_await_event(client, "GC end");
        dump_of(jvm);
        spy_await_event(client, "Heap dump");
        expect_sums_of_dump(client, number);
    }
    stop_recording(jvm);
    spy_await(client, SPY_SHUTDOWN);

    spy *replay = spy_connect(
        strrchr(program_read_line(program_start(CLI " gcspy serve a.lapse --port 0 --pace 0")), ' ') + 1,
        false);
    spy_await(replay, SPY_SHUTDOWN);
    expect_sums_of_dump(replay, 2);
    cr_expect(client->counts[1] > 0 && memcmp(replay->counts, client->counts, sizeof client->counts) == 0);
}

TEST_ON_EACH_JDK(gcspy_live, a_pause_holds_every_thread_until_restart_or_loss) {
    program *jvm = start_recorded_jvm(java, "gcspy=0", "-Xcheck:jni Ticking");
    spy *client = spy_connect(address_of(jvm), false);
    spy_send(client, SPY_PAUSE_REQ);
    spy_await(client, SPY_PAUSE);
    expect_held();
    spy_send(client, SPY_PLAY_ONE);
    expect_number(spy_next(client), SPY_EVENT);
    expect_held();
    cr_expect(spy_is_silent_for(client, 0));
    spy_send(client, SPY_RESTART);
    expect_running();

    spy_send_filters(client, (spy_filter[]){{0}, {.pauses = true}, {0}});
    spy_await(client, SPY_PAUSE);
    cr_expect_str_eq(client->event_names[client->event], "GC start");
    expect_held();
    spy_hang_up(client);
    expect_running();

    spy_await(spy_connect(address_of(jvm), true), SPY_PAUSE);
    stop_recording(jvm);
    expect_running();
    expect_responsive(jvm);
    cr_expect_str_empty(program_log(jvm));
}

Test(gcspy_live, a_hold_ends_in_time_and_does_not_outlast_sigterm) {
    program *jvm = start_recorded_jvm(newest_jdk(), "gcspy=0,gcspy-max-hold=500ms", "Ticking");
    spy_await(spy_connect(address_of(jvm), true), SPY_PAUSE);
    expect_running();
    wait_until(strstr(program_log(jvm), "pause ran out"));

    jvm = start_recorded_jvm(newest_jdk(), "file=b.lapse,gcspy=0,gcspy-max-hold=off", "Ticking");
    spy_await(spy_connect(address_of(jvm), true), SPY_PAUSE);
    kill(jvm->pid, SIGTERM);
    expect_number(program_finish(jvm), 128 + SIGTERM);
}

TEST_ON_EACH_JDK(gcspy_live, gcspy_wait_holds_the_program_from_its_start_or_from_attach) {
    program *jvm =
        program_start(CLI " run --file b.lapse --gcspy 0 --gcspy-wait on -- %s Ticking", java_command(java));
    spy *client = spy_connect(address_of(jvm), true);
    expect_number(spy_next(client), SPY_PAUSE);
    expect_held();
    expect_number(ticks(), 0);
    spy_send(client, SPY_RESTART);
    stop_recording(when_ready(jvm));

    attach_to(jvm, "--gcspy 0 --gcspy-wait on");
    wait_until(strstr(strstr(program_log(jvm), "waits for a GCspy client") + 1, "waits for"));
    expect_held();
    spy_connect(address_of(jvm), false);
    expect_running();
}

Test(gcspy_live, a_debugger_keeps_its_right_to_suspend) {
    program *jvm = start_recorded_jvm(
        newest_jdk(), "gcspy=0",
        "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0 Ticking");
    spy *client = spy_connect(address_of(jvm), true);
    wait_until(strstr(program_log(jvm), "a debugger"));
    expect_number(spy_next(client), SPY_EVENT);
    expect_running();
}

Test(gcspy_live, a_port_that_is_taken_is_named) {
    const char *taken = address_of(start_recorded_jvm(newest_jdk(), "gcspy=0", "Chain 1"));
    program *jvm = start_jvm(newest_jdk(), "Chain 1");
    expect_failure(heaplapse("attach %d --file b.lapse --gcspy %s", jvm->pid, taken), 1,
                   "Address already in use");
    expect_contains(succeeds(heaplapse("attach %d --file b.lapse --gcspy 0", jvm->pid)),
                    "connect to 127.0.0.1:");
}

Test(gcspy_live, another_local_user_is_refused) {
    if (geteuid() != 0) cr_skip_test("only root can act as other users");
    program *jvm = start_recorded_jvm(newest_jdk(), "gcspy=0", "Ticking");
    succeeds(shell("install -m 755 '" PRODUCT_FOLDER "/heaplapse' ."));
    expect_failure(shell("setpriv --reuid 65534 --regid 65534 --clear-groups ./heaplapse gcspy print %s",
                         address_of(jvm)),
                   1, "its own user and root");
    expect_contains(succeeds(heaplapse("gcspy print %s --events 2", address_of(jvm))), "GC end");
}

/* A network of the test's own, in which a second address of the loopback device stands for another machine.
 */
static void enter_private_network(void) {
    if (unshare(CLONE_NEWNET) != 0) cr_skip_test("namespaces are not allowed here");
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    struct ifreq up = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK};
    struct ifreq alias = {.ifr_name = "lo:1", .ifr_addr = {AF_INET, {0, 0, 10, 9, 8, 7}}};
    cr_assert(ioctl(fd, SIOCSIFFLAGS, &up) == 0 && ioctl(fd, SIOCSIFADDR, &alias) == 0);
    close(fd);
}

Test(gcspy_live, a_remote_client_pauses_only_if_allowed) {
    enter_private_network();
    program *jvm = start_recorded_jvm(newest_jdk(), "gcspy=10.9.8.7:0", "Ticking");
    spy *client = spy_connect(address_of(jvm), true);
    spy_send_filters(client, (spy_filter[]){{0}, {.pauses = true, .delay_ms = 10000}, {0}});
    for (int i = 0; i < 40; i++) expect_number(spy_next(client), SPY_EVENT);
    expect_contains(program_log(jvm), "may not pause");
    stop_recording(jvm);

    attach_to(jvm, "--overwrite on --gcspy 10.9.8.7:0 --gcspy-remote-pause on");
    spy_await(spy_connect(address_of(jvm), true), SPY_PAUSE);
    expect_held();
}

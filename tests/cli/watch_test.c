/* watch beside real JVMs, scraped by Debian's Prometheus. */
#include "base/containers/array.h"
#include "tests/support/tomcat.h"

#include <signal.h>

SCRATCH_SUITE(watch);

#define PROMETHEUS "'" PRODUCT_FOLDER "/prometheus'"
#define PROMTOOL "'" PRODUCT_FOLDER "/promtool'"
#define RECIPES "'" SOURCE_FOLDER "/examples/always-on'"

/* Once the log has this text, what follows it up to one of the `stops`. */
static const char *logged_after(const program *running, const char *text, const char *stops) {
    wait_until(strstr(program_log(running), text));
    const char *start = strstr(program_log(running), text) + strlen(text);
    return text_of("%.*s", (int)strcspn(start, stops), start);
}

static const char *scrape(const program *watcher) {
    return succeeds(
        shell("curl -fs --noproxy '*' 'http://%s/metrics'", logged_after(watcher, "serving http://", "/")));
}

static void await_sample(const program *watcher, const char *sample) {
    wait_until(strstr(scrape(watcher), text_of("\nheaplapse_%s\n", sample)));
}

static void grow_and_dump(program *jvm, const char *command, int dumps) {
    for (int i = 0; i < dumps; i++) {
        program_ask(jvm, command);
        dump_of(jvm);
    }
}

Test(watch, tells_each_change_and_outlives_the_jvm) {
    program *watcher = program_start(
        CLI " watch a.lapse --metrics 0 --json --report r.html -- tee -a 'events; touch pwned' >printed");
    await_sample(watcher, "recording 0");
    program *jvm = start_recorded_jvm(newest_jdk(), "overwrite=backup", "LongRunning");
    grow_and_dump(jvm, "keep 1", 5);
    await_sample(watcher, "dumps_total 5");
    await_sample(watcher, "verdict{verdict=\"leak\"} 1");
    const char *metrics = scrape(watcher);
    json_t *last = row_in(json_of(heaplapse("info a.lapse --json")), "dumps", 4);
    expect_contains(metrics, text_of("\nheaplapse_live_bytes %lld\n", number_in(last, "bytes")));
    expect_contains(metrics, "\nheaplapse_leak_suspects 1\n");
    expect_contains(metrics, "heaplapse_holder_growth_bytes{holder=\"LongRunning.KEPT\"}");
    expect_contains(metrics, "heaplapse_exhaustion_seconds{resource=\"heap\"}");
    write_file("metrics", metrics, strlen(metrics));
    succeeds(shell(PROMTOOL " check metrics <metrics && test $(grep -c ^heaplapse_holder metrics) -le 11"));
    wait_until(strstr(file_text("events; touch pwned"), "\"report\": \"r.html\""));
    expect_contains(file_text("events; touch pwned"), "\"previous_verdict\": \"unknown\"");
    expect_contains(file_text("r.html"), "LongRunning.KEPT");

    kill(jvm->pid, SIGKILL);
    await_sample(watcher, "recording 0");
    jvm = start_recorded_jvm(newest_jdk(), "overwrite=backup", "LongRunning");
    await_sample(watcher, "verdict{verdict=\"unknown\"} 1");
    expect_contains(file_text("r.html"), "LongRunning.KEPT");
    grow_and_dump(jvm, "waste 1", 5);
    await_sample(watcher, "dumps_total 10");
    await_sample(watcher, "verdict{verdict=\"steady\"} 1");
    await_sample(watcher, "recordings_total 2");
    kill(watcher->pid, SIGTERM);
    expect_number(program_finish(watcher), 0);
    expect_contains(file_text("printed"), "\"verdict\": \"steady\"");
    expect_contains(file_text("r.html"), "LongRunning.KEPT");
}

Test(watch, a_second_suspect_is_told_though_the_verdict_stays) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "LongRunning");
    grow_and_dump(jvm, "keep 1", 4);
    program *watcher = program_start(CLI " watch a.lapse --metrics 0 >printed");
    await_sample(watcher, "leak_suspects 1");
    program_ask(jvm, "leak");
    for (int dumps = 4; !strstr(file_text("printed"), "LongRunning.SESSIONS"); dumps++) {
        cr_assert(dumps < 40, "%s", file_text("printed"));
        grow_and_dump(jvm, "keep 1", 1);
        await_sample(watcher, text_of("dumps_total %d", dumps + 1));
    }
    expect_contains(file_text("printed"), "leak: 2 suspects");
}

static void await_out_of_memory(const program *watcher) {
    wait_until(strstr(text_of("%s%s", file_text("printed"), program_log(watcher)), "\ntrue\n"));
    expect_contains(scrape(watcher), "\nheaplapse_last_out_of_memory_timestamp_seconds 1");
}

/* The watcher is held up, so that thinning, the last dump and the restart fall between two of its looks. */
Test(watch, an_out_of_memory_error_is_told_however_soon_the_jvm_is_restarted) {
    const char *const cases[][2] = {{"one/a.lapse", "one/a.lapse"}, {"each/%p.lapse", "each"}};
    succeeds(shell("mkdir one each"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *options = text_of("file=%s,overwrite=backup,on-oom=on,keep=1m", cases[i][0]);
        program *jvm = start_recorded_jvm(newest_jdk(), options, "-Xmx32m LongRunning");
        program *watcher = program_start(
            CLI " watch %s --metrics 0 --report %zu.html -- printenv HEAPLAPSE_OUT_OF_MEMORY >printed",
            cases[i][1], i);
        await_sample(watcher, "recordings_total 1");
        kill(watcher->pid, SIGSTOP);
        const char *inodes = succeeds(shell("ls -i one each"));
        while (strcmp(inodes, succeeds(shell("ls -i one each"))) == 0) dump_of(jvm);
        program_ask(jvm, "exhaust heap");
        program_finish(jvm);
        start_recorded_jvm(newest_jdk(), options, "LongRunning");
        kill(watcher->pid, SIGCONT);
        await_sample(watcher, "recordings_total 2");
        await_out_of_memory(watcher);
        expect_contains(file_text("printed"), "ran out of memory at dump");
        expect_contains(file_text(text_of("%zu.html", i)), "LongRunning.KEPT");
    }
}

Test(watch, an_out_of_memory_error_is_told_and_kept_though_its_dump_was_abandoned) {
    const char *options = "overwrite=backup,on-oom=on,max-pause=1ms,engine=tags";
    program *jvm = start_recorded_jvm(newest_jdk(), options, "-Xmx32m LongRunning");
    program *watcher =
        program_start(CLI " watch a.lapse --metrics 0 -- printenv HEAPLAPSE_OUT_OF_MEMORY >printed");
    program_ask(jvm, "exhaust heap");
    await_out_of_memory(watcher);
    expect_contains(file_text("printed"), "no dump shows that moment");
    program_finish(jvm);
    succeeds(shell("touch a.lapse.old"));
    start_recorded_jvm(newest_jdk(), options, "LongRunning");
    expect_contains(succeeds(heaplapse("info a.lapse.old")), "memory ran out, but ");
}

Test(watch, an_agent_at_its_limit_does_not_count_as_recording) {
    program *jvm = start_recorded_jvm(newest_jdk(), "count=1,on-oom=on", "LongRunning");
    program *watcher = program_start(CLI " watch a.lapse --metrics 0");
    await_sample(watcher, "recording 1");
    dump_of(jvm);
    await_sample(watcher, "recording 0");
    cr_expect(is_recording(jvm));
    expect_contains(scrape(watcher), "\nheaplapse_abandoned_dumps_total 0\n");
}

Test(watch, a_leak_is_no_longer_claimed_once_on_growth_falls_silent) {
    program *jvm = start_recorded_jvm(newest_jdk(), "on-growth=2m",
                                      "-XX:+UseSerialGC -Xms400m -Xmx400m -Xmn4m LongRunning");
    while (number_in(json_of(heaplapse("status %d --json", jvm->pid)), "dumps") < 6)
        program_ask(jvm, "keep 3");
    program_start(CLI " watch a.lapse >printed");
    wait_until(strstr(file_text("printed"), "unknown: the growth has stopped"));
    expect_contains(file_text("printed"), "LongRunning.KEPT");
}

Test(watch, goes_from_a_pid_to_the_next_recording_of_that_program) {
    program *jvm = start_recorded_jvm(newest_jdk(), "file=%p.lapse", "LongRunning");
    program *watcher = program_start(CLI " watch %d --metrics 0", jvm->pid);
    program *of_folder = program_start(CLI " watch .");
    await_sample(watcher, "recording 1");
    program_finish(jvm);
    start_recorded_jvm(newest_jdk(), "file=%p.lapse", "Chain 1");
    jvm = start_recorded_jvm(newest_jdk(), "file=%p.lapse", "LongRunning");
    wait_until(strstr(program_log(watcher), text_of("of JVM %d\n", jvm->pid)));
    await_sample(watcher, "recordings_total 2");
    expect_contains(logged_after(of_folder, "watching ", ","), ".lapse");
}

Test(watch, a_leak_that_begins_late_is_not_lost_among_the_earlier_dumps) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "LongRunning");
    grow_and_dump(jvm, "waste 1", 120);
    grow_and_dump(jvm, "keep 4", 9);
    program *watcher = program_start(CLI " watch a.lapse");
    expect_contains(program_read_line(watcher), "leak: 1 suspect in dumps 114 to 129");
}

/* The recipes take 12 dumps in an hour, and 2,016 in a week, which scripts/soak asks for. */
Test(watch, memory_stays_flat_while_it_judges_each_dump) {
    long total = (long)setting("HEAPLAPSE_WATCHED_DUMPS", 24);
    program *jvm = start_recorded_jvm(newest_jdk(), "keep=3m", "LongRunning");
    program *watcher = program_start("'" PRODUCT_FOLDER "/heaplapse' watch a.lapse --metrics 0 >printed");
    uint64_t early_peak = 0;
    for (long dump = 1; dump <= total; dump++) {
        dump_of(jvm);
        await_sample(watcher, text_of("dumps_total %ld", dump));
        uint64_t peak = process_status(watcher->pid, "VmHWM:");
        if (dump == 12) early_peak = peak;
        if (dump == 12 || dump % 504 == 0) cr_log_info("dump %ld: %lu KiB at the peak", dump, peak);
    }
    cr_expect(process_status(watcher->pid, "VmHWM:") < early_peak + 8192);
    await_sample(watcher, "watch_failures_total 0");
    await_sample(watcher, "verdict{verdict=\"steady\"} 1");
}

Test(watch, wrong_input_is_named) {
    succeeds(shell("echo 'some text that is long enough for a header' >notes.txt"));
    expect_failure(heaplapse("watch notes.txt"), 1, "not a heaplapse recording");
    expect_failure(heaplapse("watch a.lapse b.lapse"), 2, "one recording");
    expect_failure(heaplapse("watch a.lapse --metrics nonsense"), 2, "[HOST:]PORT");
    expect_failure(heaplapse("watch a.lapse --report notes.txt"), 1, "--overwrite");
}

static bool is_firing(const char *address, const char *job) {
    return strstr(
        shell(
            "curl -gfs --noproxy '*' "
            "'http://%s/api/v1/query?query=ALERTS{alertname=\"HeapLeak\",alertstate=\"firing\",job=\"%s\"}'",
            address, job)
            .out,
        "HeapLeak");
}

/* The rules are those that are shipped, but for how long a leak must last. */
Test(watch, prometheus_alerts_on_a_leaking_tomcat_and_not_on_a_healthy_one) {
    const char *const jobs[][2] = {{"leaking", "/sessions"}, {"healthy", "/"}};
    const char *settings = "global: {scrape_interval: 200ms, evaluation_interval: 200ms}\nrule_files: "
                           "[alerts.yml]\nscrape_configs:\n";
    succeeds(shell(PROMTOOL " check rules " RECIPES "/alerts.yml && sed 's/for: .*/for: 1s/' " RECIPES
                            "/alerts.yml >alerts.yml"));
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        program *server = start_tomcat(text_of("file=%s.lapse,keep=20m", jobs[i][0]));
        program *watcher = program_start(CLI " watch %s.lapse --metrics 0", jobs[i][0]);
        for (int round = 0; round < 6; round++)
            dump_tomcat_under_load(server, program_ask(server, "port"), jobs[i][1]);
        await_sample(watcher, "dumps_total 6");
        settings = text_of("%s- {job_name: %s, static_configs: [{targets: ['%s']}]}\n", settings, jobs[i][0],
                           logged_after(watcher, "serving http://", "/"));
    }
    write_file("prometheus.yml", settings, strlen(settings));
    program *prometheus = program_start(
        PROMETHEUS " --config.file prometheus.yml --storage.tsdb.path data --web.listen-address 127.0.0.1:0");
    const char *address = logged_after(prometheus, "\"Listening on\" address=", " \n");
    wait_until(is_firing(address, "leaking"));
    expect_contains(
        succeeds(
            shell("curl -gfs --noproxy '*' 'http://%s/api/v1/query?query=heaplapse_live_bytes'", address)),
        "healthy");
    cr_expect(!is_firing(address, "healthy"));
}

Test(watch, the_recipes_options_make_a_recording) {
    const char *const recipes[] = {"app.service", "kubernetes.yaml"};
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        const char *options = succeeds(shell("grep -o 'agent.so=[^\" ]*' " RECIPES
                                             "/%s | sed 's/[^,]*,//' | tr -d '\\n' | sed 's/%%%%/%%/'",
                                             recipes[i]));
        program *jvm = start_recorded_jvm(newest_jdk(), options, "LongRunning");
        expect_contains(succeeds(heaplapse("status %d", jvm->pid)), "armed");
        dump_of(jvm);
        expect_number(program_finish(jvm), 0);
        succeeds(heaplapse("verify a.lapse"));
    }
}

/* A recording that is left on: its disk stays bounded, and it outlives logrotate, a full disk and kills. */
#include "base/os/clock.h"
#include "tests/support/jdks.h"
#include "tests/support/model.h"
#include "tests/support/random.h"

#include <signal.h>
#include <sys/stat.h>

SCRATCH_SUITE(keep);

/* Its heap is touched at the start, and is soon collected, which frees the tags of dead objects. So its
 * resident memory can rise only by a fault of ours. */
#define SETTLED_JVM "-Xms32m -Xmx32m -Xmn2m -XX:+AlwaysPreTouch LongRunning"

/* Of the files that exist at one moment: the draft is looked at first, and again in case it took the other's
 * name. */
static uint64_t bytes_on_disk(const char *path, const char *draft) {
    struct stat whole = {0};
    struct stat part = {0};
    struct stat part_again = {0};
    stat(draft, &part);
    stat(path, &whole);
    bool is_same_draft = stat(draft, &part_again) == 0 && part_again.st_ino == part.st_ino;
    return (uint64_t)(whole.st_blocks + (is_same_draft ? part.st_blocks : 0)) * 512;
}

static json_int_t dumps_of(const program *jvm) {
    return number_in(json_of(shell("'" PRODUCT_FOLDER "/heaplapse' status %d --json", jvm->pid)), "dumps");
}

static json_t *last_row(const json_t *object, const char *key) {
    return row_in(object, key, json_array_size(json_object_get(object, key)) - 1);
}

static uint64_t most_bytes_until_the_end(const program *jvm) {
    uint64_t most = 0;
    for (unsigned polls = 1; polls % 500 != 0 || is_recording(jvm); polls++, sleep_ns(MILLISECOND)) {
        uint64_t bytes = bytes_on_disk("a.lapse", "a.lapse.part");
        most = bytes > most ? bytes : most;
    }
    return most;
}

TEST_ON_JDKS(sampled_engines, keep,
             a_small_leak_is_named_after_much_thinning_and_a_follower_hears_every_dump) {
    enum { DUMPS = 150, BUDGET = 900 << 10 };
    program *jvm = start_recorded_jvm(java, text_of("keep=%d,count=%d,interval=60ms", BUDGET, DUMPS),
                                      "LongRunning leak");
    program *follower =
        program_start("sh -c \"'" PRODUCT_FOLDER
                      "/heaplapse' cat a.lapse --follow | grep '^dump' | cut -d' ' -f2 >heard\"");
    wait_until(dumps_of(jvm) >= 10);
    json_int_t labelled = number_in(json_of(heaplapse("dump %d --label deploy --json", jvm->pid)), "dump");
    const char *before = succeeds(heaplapse("objects a.lapse --dump deploy --class 'LongRunning$Session'"));
    uint64_t most = most_bytes_until_the_end(jvm);
    cr_expect(most <= BUDGET && most > BUDGET / 2, "%lu bytes", most);

    json_t *info = json_of(heaplapse("info a.lapse --json"));
    size_t kept = json_array_size(json_object_get(info, "dumps"));
    cr_expect(kept >= 10 && kept < DUMPS, "%zu dumps", kept);
    expect_number(number_in(row_in(info, "dumps", 0), "dump"), 1);
    expect_number(number_in(last_row(info, "dumps"), "dump"), DUMPS);
    expect_number(number_in(json_of(heaplapse("histogram a.lapse --dump deploy --json")), "dump"), labelled);
    cr_expect(strcmp(before, succeeds(heaplapse(
                                 "objects a.lapse --dump deploy --class 'LongRunning$Session'"))) == 0);
    succeeds(heaplapse("verify a.lapse"));
    json_t *report = json_of(heaplapse("leaks a.lapse --json"));
    cr_assert(json_array_size(json_object_get(report, "suspects")) == 1, "%s",
              heaplapse("leaks a.lapse").out);
    expect_contains(text_in(row_in(report, "suspects", 0), "holder"), "LongRunning.SESSIONS");
    expect_number(program_finish(follower), 0);
    succeeds(shell("sort -nuc heard && test $(wc -l <heard) -ge %zu && test $(tail -1 heard) = %d", kept + 10,
                   DUMPS));
}

Test(keep, a_healthy_program_stays_steady_however_it_is_thinned) {
    program *jvm = start_recorded_jvm(newest_jdk(), "keep=700k,count=120,interval=20ms", "LongRunning");
    wait_until(!is_recording(jvm));
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    json_int_t second = number_in(row_in(info, "dumps", 1), "dump");
    cr_assert(second > 2);
    expect_failure(heaplapse("leaks a.lapse --from 2 --to %lld", second - 1), 1,
                   text_of("the nearest are 1 and %lld", second));
    cr_expect_str_eq(text_in(json_of(heaplapse("leaks a.lapse --json")), "verdict"), "steady", "%s",
                     heaplapse("leaks a.lapse").out);
}

Test(keep, a_budget_too_small_for_one_dump_says_what_would_do) {
    program *jvm = start_recorded_jvm(newest_jdk(), "keep=200k", "Tangle 200000");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "keep (200.0 KiB) is too small");
    wait_until(!is_recording(jvm));
    expect_contains(program_log(jvm), "too small for this heap; set it to at least");
    expect_contains(model_of("a.lapse")->end_reason, "too small");
    expect_failure(heaplapse("attach %d --keep 10k", jvm->pid), 2, "too small for any dump");
    succeeds(shell("mkfifo pipe"));
    expect_failure(heaplapse("attach %d --keep 10m --file pipe", jvm->pid), 1, "keep needs a plain file");
}

Test(keep, a_file_that_is_truncated_removed_or_rotated_is_begun_again) {
    const char *const blows[] = {": >a.lapse", "rm a.lapse", "truncate -s 50000 a.lapse",
                                 "mv a.lapse a.1 && : >a.lapse"};
    program *jvm = start_recorded_jvm(newest_jdk(), "alloc=8k", "LongRunning leak");
    dump_of(jvm);
    program *follower = program_start("sh -c \"" CLI " cat a.lapse --follow | grep --line-buffered '^end'\"");
    for (size_t i = 0; i < COUNT_OF(blows); i++) {
        dump_of(jvm);
        succeeds(shell("%s", blows[i]));
        if (i == 1) wait_until(heaplapse("info a.lapse").status == 0);
        dump_of(jvm);
        dump_of(jvm);
        const model *recording = model_of("a.lapse");
        expect_number(recording->dumps.count, 2);
        expect_number(dump_in(recording, 1)->begin.number, 3 * i + 3);
        expect_number(dump_in(recording, 1)->end.counts.born, dump_in(recording, 1)->end.counts.objects);
        cr_expect_str_eq(succeeds(shell("stat -c %%a a.lapse")), "600\n");
    }
    expect_contains(model_of("a.1")->end_reason, "moved");
    expect_contains(program_log(jvm), "truncated or removed, so a new file begins");
    while (strcmp(program_read_line(follower), "end 11") != 0) continue;
}

Test(keep, another_file_under_the_name_is_left_alone) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "LongRunning");
    succeeds(shell("echo mine >other && ln a.lapse b.lapse && mv other a.lapse"));
    dump_of(jvm);
    cr_expect_str_eq(file_text("a.lapse"), "mine\n");
    expect_number(model_of("b.lapse")->dumps.count, 1);
}

Test(keep, backup_spares_the_recording_of_the_run_before) {
    for (int run = 1; run <= 3; run++) {
        program *jvm = start_recorded_jvm(newest_jdk(), "overwrite=backup", "LongRunning");
        for (int i = 0; i < run; i++) dump_of(jvm);
        expect_number(program_finish(jvm), 0);
    }
    cr_expect(model_of("a.lapse")->dumps.count == 3 && model_of("a.lapse.old")->dumps.count == 2);
    for (int run = 1; run <= 2; run++)
        succeeds(shell("%s -agentpath:" AGENT "=file=a.lapse,overwrite=backup -version",
                       java_command(newest_jdk())));
    cr_expect(model_of("a.lapse")->dumps.count == 0 && model_of("a.lapse.old")->dumps.count == 3);
}

static void await_dumps(const program *jvm, json_int_t count) {
    for (json_int_t reached; (reached = dumps_of(jvm)) < count;) wait_until(dumps_of(jvm) > reached);
}

/* In a namespace of its own, so the folder is reached through /proc. */
static program *start_on_small_disk(const char *options) {
    if (shell("unshare --mount true").status != 0) cr_skip_test("namespaces are not allowed here");
    program *holder = when_ready(program_start("unshare --mount sh -c 'mkdir disk && mount -t tmpfs -o "
                                               "size=8m tmpfs disk && echo ready && exec cat'"));
    succeeds(shell("ln -s /proc/%d/cwd/disk small", holder->pid));
    return start_recorded_jvm(newest_jdk(), text_of("file=small/a.lapse,%s", options), SETTLED_JVM);
}

Test(keep, a_full_disk_loses_no_dump_and_leaves_room_for_the_last) {
    program *jvm = start_on_small_disk("keep=6m,on-oom=on");
    dump_of(jvm);
    shell("cat /dev/zero >small/filler");
    wait_until(strstr(heaplapse("dump %d", jvm->pid).err, "No space left"));
    succeeds(shell("rm small/filler"));
    dump_of(jvm);
    shell("cat /dev/zero >small/filler");
    program_ask(jvm, "exhaust heap");
    expect_number(program_finish(jvm), 0);
    const model *recording = model_of("small/a.lapse");
    cr_assert(recording->status == HL_OK && recording->dumps.count >= 3, "%s",
              heaplapse("info small/a.lapse").out);
    cr_expect_str_eq(dump_in(recording, recording->dumps.count)->begin.trigger, "oom");
}

Test(keep, thinning_waits_rather_than_fill_the_disk) {
    program *jvm = start_on_small_disk("keep=900k");
    succeeds(shell("head -c 7300k /dev/zero >small/filler"));
    while (!strstr(program_log(jvm), "too little room for the copy")) dump_of(jvm);
    json_int_t dumps = dumps_of(jvm);
    expect_number(model_of("small/a.lapse")->dumps.count, dumps);
    succeeds(shell("rm small/filler"));
    while (bytes_on_disk("small/a.lapse", "small/a.lapse.part") > 500 << 10) dump_of(jvm);
    expect_number(dump_in(model_of("small/a.lapse"), 1)->begin.number, 1);
}

/* Returns the last number that the file has. */
static json_int_t expect_sound_after_kill(json_int_t reported, json_int_t labelled) {
    json_t *verified = json_loads(heaplapse("verify small/a.lapse --json").out, 0, NULL);
    cr_expect_str_eq(text_in(verified, "status"), "truncated", "%s", text_in(verified, "error"));
    json_decref(verified);
    json_t *info = json_of(heaplapse("info small/a.lapse --json"));
    json_int_t last = number_in(last_row(info, "dumps"), "dump");
    cr_expect(number_in(row_in(info, "dumps", 0), "dump") == 1 && last >= reported);
    expect_number(number_in(json_of(heaplapse("histogram small/a.lapse --dump landmark --json")), "dump"),
                  labelled);
    return last;
}

/* scripts/soak runs it with 10,000 dumps. Half are in runs that grow longer, and half in one. Each is killed
 * while it thins, or a moment later. */
Test(keep, kills_and_a_full_disk_lose_nothing_and_memory_stays_flat) {
    const char *options = "keep=700k,interval=0,overwrite=on";
    json_int_t total = (json_int_t)setting("HEAPLAPSE_SOAK_DUMPS", 200);
    uint64_t state = 1;
    program *jvm = start_on_small_disk(options);
    for (json_int_t done = 0, length = 20; done < total;
         length = done < total / 2 ? length + 10 : total / 2) {
        program *follower =
            program_start("sh -c \"'" PRODUCT_FOLDER
                          "/heaplapse' cat small/a.lapse --follow | grep '^end' | cut -d' ' -f2 >heard\"");
        json_int_t labelled =
            number_in(json_of(heaplapse("dump %d --label landmark --json", jvm->pid)), "dump");
        await_dumps(jvm, length / 2);
        uint64_t resident = process_status(jvm->pid, "RssAnon:");
        shell("cat /dev/zero >small/filler; sleep 0.3; rm small/filler");
        await_dumps(jvm, length);
        json_int_t reported = dumps_of(jvm);
        uint64_t resident_later = process_status(jvm->pid, "RssAnon:");
        for (struct stat draft; stat("small/a.lapse.part", &draft) != 0;) sleep_ns(MILLISECOND);
        sleep_ns(random_below(&state, 150) * MILLISECOND);
        kill(jvm->pid, SIGKILL);
        program_finish(jvm);
        json_int_t last = expect_sound_after_kill(reported, labelled);
        program_finish(follower);
        succeeds(shell("sort -nuc heard && test $(tail -1 heard) = %lld", last));
        cr_expect(bytes_on_disk("small/a.lapse", "small/a.lapse.part") <= 700 << 10);
        cr_expect(length < 1000 || resident_later < resident + 8192);
        cr_log_info("%lld dumps, %ld heard; %lu KiB halfway, %lu at the end", last,
                    strtol(shell("wc -l <heard").out, NULL, 10), resident, resident_later);
        done += last;
        jvm = start_recorded_jvm(newest_jdk(), text_of("file=small/a.lapse,%s", options), SETTLED_JVM);
    }
}

/* What a dump says of the memory outside the heap, against the fixture, the JVM's own beans and /proc. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(resources);

enum { MIB = 1 << 20, WRAPPED_BYTES = 7 * MIB };

#define OUTSIDE "-XX:+UsePerfData -XX:+PerfDisableSharedMem -XX:MaxDirectMemorySize=200m Outside"

static json_int_t figure(size_t dump, const json_t *info, const char *key) {
    return number_in(json_object_get(row_in(info, "dumps", dump - 1), "resources"), key);
}

static void expect_near(json_int_t actual, json_int_t expected, json_int_t slack, const char *what) {
    cr_expect(llabs(actual - expected) <= slack, "%s is %lld, not about %lld", what, actual, expected);
}

/* Its bytes and kind, or "". */
static const char *buffer_line(hl_id id) {
    return shell("sed -n 's/^native_buffer %llu //p' buffers", (unsigned long long)id).out;
}

static void expect_known_buffers(void) {
    static const char *const expected[][2] = {{"owner", "3145728 direct\n"},
                                              {"bare", "7340032 direct\n"},
                                              {"mapped", "2097152 mapped\n"},
                                              {"mappedReadOnly", "1048576 mapped\n"}};
    static const char *const non_owners[] = {"slice",     "duplicate",   "readOnly",  "ints",
                                             "onlySlice", "mappedSlice", "freed",     "onHeap",
                                             "bareTwin",  "barePart",    "overOwner", "overFile"};
    const heap *dump = dump_in(model_of("a.lapse"), 1);
    succeeds(heaplapse("cat a.lapse --dump 1 | grep ^native_buffer >buffers"));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_str_eq(buffer_line(static_value(dump, "Outside", expected[i][0])), expected[i][1], "%s",
                         expected[i][0]);
    for (size_t i = 0; i < COUNT_OF(non_owners); i++)
        cr_expect_str_empty(buffer_line(static_value(dump, "Outside", non_owners[i])), "%s", non_owners[i]);
    hl_id attachment = field_pointer(dump, static_value(dump, "Outside", "onlySlice"), "att")->to;
    cr_expect_str_eq(buffer_line(attachment), "5000 direct\n");
}

TEST_WITH_EACH_ENGINE(resources, only_owners_have_native_bytes) {
    program *jvm = start_jvm(java, OUTSIDE);
    attach_to(jvm, "");
    dump_of(jvm);
    stop_recording(jvm);
    expect_known_buffers();
}

TEST_ON_JDKS(sampled_jdks, resources, owners_are_found_with_other_collectors_layouts_and_walks) {
    static const struct {
        int first_version;
        const char *options;
        const char *flags;
    } variants[] = {{17, "", "-XX:+UseZGC"},
                    {8, "values=on", "-XX:+UseSerialGC -XX:-UseCompressedOops"},
                    {25, "engine=direct", "-XX:+UseParallelGC -XX:+UseCompactObjectHeaders"}};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        if (java->version < variants[i].first_version ||
            (strstr(variants[i].options, "direct") && !has_direct_engine(java)))
            continue;
        program *jvm = start_recorded_jvm(java, text_of("overwrite=on,%s", variants[i].options),
                                          text_of("%s " OUTSIDE, variants[i].flags));
        dump_of(jvm);
        program_finish(jvm);
        expect_known_buffers();
    }
}

TEST_WITH_EACH_ENGINE(resources, figures_are_those_of_the_jvm_and_the_kernel) {
    program *jvm = start_recorded_jvm(java, "", OUTSIDE);
    static const char *const commands[] = {"threads 20", "open 50", "heap 40", "figures", "collect"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) program_ask(jvm, commands[i]);
    dump_of(jvm);
    json_int_t anonymous = (json_int_t)process_status(jvm->pid, "RssAnon:") * 1024;
    json_int_t in_files = (json_int_t)process_status(jvm->pid, "RssFile:") * 1024;
    json_t *truth = json_of((outcome){0, program_ask(jvm, "figures"), ""});
    json_int_t descriptors = strtol(succeeds(shell("ls /proc/%d/fd | wc -l", jvm->pid)), NULL, 10);
    json_int_t limit =
        strtol(succeeds(shell("awk '/open files/ {print $4}' /proc/%d/limits", jvm->pid)), NULL, 10);
    stop_recording(jvm);

    json_t *info = json_of(heaplapse("info a.lapse --json"));
    expect_number(figure(1, info, "heap_max"), number_in(truth, "heap_max"));
    expect_number(figure(1, info, "direct_max"), 200 * MIB);
    expect_number(figure(1, info, "mapped_bytes"), number_in(truth, "mapped"));
    expect_number(figure(1, info, "descriptor_limit"), limit);
    /* The JDK wraps a few small blocks of its own. */
    expect_near(figure(1, info, "direct_bytes"), number_in(truth, "direct") + WRAPPED_BYTES, MIB / 16,
                "direct");
    expect_near(figure(1, info, "metaspace_bytes"), number_in(truth, "metaspace"), MIB / 2, "Metaspace");
    expect_near(figure(1, info, "classes"), number_in(truth, "classes"), 20, "classes");
    expect_number(figure(1, info, "threads"), number_in(truth, "threads"));
    expect_near(figure(1, info, "descriptors"), descriptors, 2, "descriptors");
    expect_near(figure(1, info, "resident_bytes"), anonymous, 4 << 20, "resident");
    expect_near(figure(1, info, "resident_file_bytes"), in_files, 4 << 20, "resident in files");
    cr_expect(figure(1, info, "resident_heap_bytes") >= 40 << 20);
    cr_expect_str_eq(succeeds(heaplapse("cat a.lapse | grep -c '^thread .* idler-'")), "20\n");
    expect_contains(succeeds(heaplapse("info a.lapse")),
                    " of direct buffers (limit 200.0 MiB), 3.0 MiB mapped, ");
}

TEST_WITH_EACH_ENGINE(resources, only_a_malloc_leak_raises_native_memory) {
    enum { WARM_DUMPS = 3, SLACK = 12 * MIB };
    static const char *const commands[] = {"churn 50",  "churn 50", "churn 50",   "churn 50", "heap 48",
                                           "direct 48", "map 48",   "reserve 48", "malloc 48"};
    program *jvm = start_recorded_jvm(java, "", OUTSIDE);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        program_ask(jvm, commands[i]);
        dump_of(jvm);
    }
    stop_recording(jvm);
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    for (size_t i = WARM_DUMPS; i < COUNT_OF(commands); i++) {
        expect_near(figure(i + 1, info, "native_bytes") - figure(i, info, "native_bytes"),
                    i + 1 == COUNT_OF(commands) ? 48 * MIB : 0, SLACK, commands[i]);
    }
}

TEST_WITH_EACH_ENGINE(resources, a_full_heap_and_a_jvm_without_counters_give_the_rest) {
    succeeds(shell("%s -Xmx32m -agentpath:" AGENT "=file=a.lapse,on-oom=on,engine=%s Exhaust",
                   java_command(java), java->is_direct ? "direct" : "tags"));
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    expect_number(figure(1, info, "metaspace_bytes"), 0);
    expect_near(figure(1, info, "resident_heap_bytes"), 28 << 20, 4 << 20, "the heap");
    cr_expect(figure(1, info, "direct_max") > 0 && figure(1, info, "classes") > 0);
}

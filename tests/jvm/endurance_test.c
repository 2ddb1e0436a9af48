/* Long use leaves no trace. scripts/soak runs these at full length. */
#include "base/os/clock.h"
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(endurance);

typedef struct footprint {
    uint64_t kibibytes;
    uint64_t threads;
    uint64_t descriptors;
} footprint;

static footprint footprint_after_cycles(program *jvm, uint64_t cycles) {
    for (uint64_t i = 0; i < cycles; i++) {
        succeeds(shell("h='" PRODUCT_FOLDER
                       "/heaplapse' p=%d; \"$h\" attach $p --file a.lapse --overwrite on && "
                       "\"$h\" dump $p && \"$h\" stop $p",
                       jvm->pid));
    }
    wait_until(shell("grep -qs heaplapse /proc/%d/task/*/comm", jvm->pid).status != 0);
    return (footprint){process_status(jvm->pid, "RssAnon:"), process_status(jvm->pid, "Threads:"),
                       strtoull(shell("ls /proc/%d/fd | wc -l", jvm->pid).out, NULL, 10)};
}

/* The heap is touched in advance and nothing is compiled, so that only native memory can grow. */
#define STEADY_JVM "-Xint -XX:+UseSerialGC -Xms64m -Xmx64m -XX:+AlwaysPreTouch "

TEST_ON_EACH_JDK(endurance, attach_cycles_leave_memory_threads_and_descriptors_flat) {
    program *jvm = start_jvm(java, STEADY_JVM "Chain 20000");
    footprint before = footprint_after_cycles(jvm, 5);
    uint64_t cycles = setting("HEAPLAPSE_CYCLES", 25);
    footprint after = footprint_after_cycles(jvm, cycles);
    cr_log_info("JDK %d, %lu cycles: %lu to %lu KiB, %lu to %lu threads, %lu to %lu descriptors",
                java->version, cycles, before.kibibytes, after.kibibytes, before.threads, after.threads,
                before.descriptors, after.descriptors);
    expect_number(after.threads, before.threads);
    expect_number(after.descriptors, before.descriptors);
    cr_expect(after.kibibytes < before.kibibytes + 4096, "from %lu to %lu KiB", before.kibibytes,
              after.kibibytes);
}

TEST_ON_EACH_JDK(endurance, stop_gives_back_the_tags) {
    program *jvm = start_jvm(java, STEADY_JVM "Chain 1000000");
    uint64_t before = process_status(jvm->pid, "RssAnon:");
    attach_to(jvm, "");
    dump_of(jvm);
    uint64_t taken = process_status(jvm->pid, "RssAnon:") - before;
    stop_recording(jvm);
    uint64_t after = process_status(jvm->pid, "RssAnon:");
    cr_expect(after < before + taken / 3, "JDK %d took %lu KiB and kept %lu", java->version, taken,
              after - before);
}

static void check_churned_dump(const heap *dump, void *first_ids) {
    hl_id *ids = first_ids;
    hl_id array = static_value(dump, "KnownHeap", "KEPT");

    expect_number(count_of_type(dump, "KnownHeap$Kept"), 1000);
    size_t wrong = 0;
    hl_id id = element_of(dump, array, 0);
    for (size_t i = 0; i < 1000; i++, id = field_pointer(dump, id, "next")->to) {
        if (ids[i] == 0) ids[i] = id;
        wrong += ids[i] != id;
    }
    hl_id string_class = class_named(dump->recording, "java.lang.String")->object;
    for (size_t i = 0; i < dump->objects.count; i++) {
        const hl_object *object = &dump->objects.items[i].described;
        /* A class goes without its name only if it was unloaded at once, so no later dump can have its
         * objects. */
        wrong += strcmp(object->type->name, "(unloaded class)") == 0 && !dump->objects.items[i].is_new;
        if (strcmp(object->type->name, "Plugin") != 0) continue;
        const hl_pointer *referent = pointer_between(dump, object->id, string_class);
        wrong += referent && (referent->strength != HL_WEAK || !referent->field);
    }
    expect_number(wrong, 0);
    expect_connected(dump);
}

static void soak(const jdk *java, const char *flags) {
    program *jvm = start_jvm(java, text_of("-XX:+EnableDynamicAgentLoading -XX:+IgnoreUnrecognizedVMOptions "
                                           "-XX:MaxMetaspaceSize=200m %s Churn",
                                           flags));
    uint64_t unloaded_before = strtoull(program_ask(jvm, "unloaded"), NULL, 10);
    attach_to(jvm, "--interval 0");
    sleep_ns(setting("HEAPLAPSE_SOAK_SECONDS", 3) * SECOND);
    wait_until(strtoull(program_ask(jvm, "unloaded"), NULL, 10) > unloaded_before + 1000);
    uint64_t unloaded = strtoull(program_ask(jvm, "unloaded"), NULL, 10) - unloaded_before;
    uint64_t resident = process_status(jvm->pid, "VmRSS:");
    stop_recording(jvm);
    expect_responsive(jvm);
    expect_number(program_finish(jvm), 0);
    cr_expect_str_empty(program_log(jvm));

    hl_id ids[1000] = {0};
    const model *recording = model_check_each("a.lapse", check_churned_dump, ids);
    cr_expect(recording->status == HL_OK && recording->dumps.count >= 2 && recording->abandoned.count <= 1);
    cr_log_info("JDK %d %s: %zu dumps, %lu classes unloaded, %lu KiB resident", java->version, flags,
                recording->dumps.count, unloaded, resident);
}

TEST_ON_EACH_JDK(endurance, soak) {
    if (!getenv("HEAPLAPSE_SOAK_SECONDS")) cr_skip_test("scripts/soak runs this; the next is its short form");
    soak(java, "");
}

TEST_ON_JDKS(sampled_engines, endurance, soak_with_jni_checks) {
    soak(java, "-Xcheck:jni");
}

TEST_ON_EACH_JDK(endurance, threads_that_end_between_recordings_leave_nothing_dangling) {
    program *jvm = when_ready(program_start(
        "env LD_PRELOAD='" BUILD_FOLDER "/tests/libpoisoned-free.so' %s Departing", java_command(java)));
    attach_to(jvm, "--alloc 512k");
    stop_recording(jvm);
    cr_expect_str_eq(program_ask(jvm, "leave"), "gone");
    attach_to(jvm, "--alloc 512k --overwrite on");
    stop_recording(jvm);
    expect_number(program_finish(jvm), 0);
    expect_contains(program_log(jvm), "freed bytes written: 0\n");
}

/* What is particular to the direct engine: headers, its registry, its refusals and addresses. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(direct);

enum { KEPT = 4000, REPLACED = 1000, STEPS = 5 };

#define WORN_REGISTRY "-agentpath:'" BUILD_FOLDER "/tests/libworn-registry.so'="

/* The ids in one of the fixture's arrays. */
static hl_id *elements(const heap *dump, const char *field, size_t count) {
    hl_id *ids = kept_until_end(calloc(count, sizeof *ids), free);
    hl_id array = static_value(dump, "Headers", field);
    for (size_t i = 0; i < dump->pointers.count; i++) {
        const hl_pointer *each = &dump->pointers.items[i].described;
        if (each->from == array) ids[each->index] = each->to;
    }
    return ids;
}

static const model *expect_exact_identity(void) {
    const model *recording = model_of("a.lapse");
    cr_assert(recording->status == HL_OK && recording->dumps.count >= 2);
    const hl_id *first = elements(dump_in(recording, 1), "KEPT", KEPT);
    for (size_t number = 1; number <= recording->dumps.count; number++) {
        const heap *dump = dump_in(recording, number);
        const hl_id *kept = elements(dump, "KEPT", KEPT);
        const hl_id *replaced = elements(dump, "REPLACED", REPLACED);
        size_t wrong = 0;
        for (size_t i = 0; i < KEPT; i++)
            wrong += kept[i] != first[i] || object_in(dump, kept[i])->is_new != (number == 1);
        for (size_t i = 0; i < REPLACED; i++) wrong += !object_in(dump, replaced[i])->is_new;
        cr_expect(wrong == 0, "%zu wrong ids in dump %zu", wrong, number);
    }
    return recording;
}

static void step_and_dump(program *jvm, int steps) {
    dump_of(jvm);
    for (int i = 0; i < steps; i++) {
        cr_expect_str_eq(program_ask(jvm, "step"), "0", "a hash has changed");
        dump_of(jvm);
    }
}

TEST_ON_JDKS(direct_matrix, direct, identity_is_exact_for_locked_inflated_hashed_and_cloned_objects) {
    program *jvm = start_recorded_jvm(java, "", "-Xmn64m Headers");
    step_and_dump(jvm, STEPS);
    json_t *state = json_of(heaplapse("status %d --json", jvm->pid));
    cr_expect(number_in(state, "in_side_table") >= 1500 && number_in(state, "tagged") < 3000);
    /* By chance it passes 400 once in millions. */
    cr_expect(strtol(program_ask(jvm, "unevenness"), NULL, 10) < 400);
    expect_number(program_finish(jvm), 0);
    const model *recording = expect_exact_identity();
    hl_id interned = static_value(dump_in(recording, 1), "Headers", "comesAndGoes");
    cr_expect(!id_map_get(&dump_in(recording, 2)->positions, interned));
    cr_expect(object_in(dump_in(recording, 3), interned)->described.returned);
}

static void expect_engine(const program *jvm, const char *engine, const char *reason) {
    json_t *state = json_of(heaplapse("status %d --json", jvm->pid));
    cr_expect_str_eq(text_in(state, "engine"), engine);
    expect_contains(text_in(state, "engine_reason"), reason);
}

/* The interned string is out of reach as the engine changes, and comes back after it. */
TEST_ON_JDKS(direct_matrix, direct, a_heap_that_outgrows_tags_is_handed_over_with_every_id) {
    program *jvm = start_recorded_jvm(java, "engine=auto", "-Xmn64m Headers");
    dump_of(jvm);
    expect_engine(jvm, "tags", "small");
    program_ask(jvm, "swell");
    for (int i = 0; i < 3; i++) {
        cr_expect_str_eq(program_ask(jvm, "step"), "0", "a hash has changed");
        dump_of(jvm);
    }
    expect_engine(jvm, "direct", "large");
    cr_expect(number_in(json_of(heaplapse("status %d --json", jvm->pid)), "tagged") < 6000);
    expect_number(program_finish(jvm), 0);
    const model *recording = expect_exact_identity();
    hl_id interned = static_value(dump_in(recording, 1), "Headers", "comesAndGoes");
    cr_expect(object_in(dump_in(recording, 3), interned)->described.returned);
    const hl_counts *counts = &dump_in(recording, 2)->end.counts;
    cr_expect(counts->objects - counts->born > dump_in(recording, 1)->end.counts.objects * 9 / 10 - REPLACED);
    expect_contains(succeeds(heaplapse("info a.lapse")), "tags at first, and direct from dump 2");
}

enum { PARKED_THREADS = 4000, HOLDING_FRAMES = 6 };

/* Returns how many of the threads were read without the JVM, which alone gives depths. */
static size_t expect_parked_threads_locals(const heap *dump) {
    id_map held = {0};
    id_map holders = {0};
    id_map with_depths = {0};
    for (size_t i = 0; i < dump->pointers.count; i++) {
        const hl_pointer *each = &dump->pointers.items[i].described;
        if (strcmp(type_of(dump, each->to), "ParkedThreads$Held") != 0 || id_map_get(&held, each->to))
            continue;
        cr_assert(each->kind == HL_POINTER_LOCAL);
        cr_assert_str_eq(type_of(dump, each->from), "java.lang.VirtualThread");
        id_map_put(&held, each->to, 1);
        id_map_put(&holders, each->from, id_map_get(&holders, each->from) + 1);
        cr_assert(id_map_get(&holders, each->from) <= HOLDING_FRAMES);
        if (each->index != 0) id_map_put(&with_depths, each->from, 1);
    }
    expect_number(holders.count, PARKED_THREADS);
    expect_number(held.count, PARKED_THREADS * HOLDING_FRAMES);
    expect_connected(dump);
    size_t without_depths = holders.count - with_depths.count;
    id_map_free(&held);
    id_map_free(&holders);
    id_map_free(&with_depths);
    return without_depths;
}

/* A collection rewrites the stacks that it moves, so they are read before and after one. */
static size_t read_parked_threads(const jdk *java, const char *flags) {
    if (java->version < 21) cr_skip_test("JDK %d has no virtual threads", java->version);
    program *jvm =
        start_recorded_jvm(java, "", text_of("-Xmn160m %s ParkedThreads %d", flags, PARKED_THREADS));
    dump_of(jvm);
    program_ask(jvm, "collect");
    dump_of(jvm);
    const model *recording = model_of("a.lapse");
    expect_parked_threads_locals(dump_in(recording, 1));
    return expect_parked_threads_locals(dump_in(recording, 2));
}

TEST_ON_JDKS(direct_matrix, direct, each_of_many_parked_virtual_threads_holds_its_own_locals) {
    size_t without_depths = read_parked_threads(java, "-Xbatch");
    cr_expect(strstr(java->flags, "UseZGC") ? without_depths == 0
                                            : without_depths > 0 && without_depths <= PARKED_THREADS - 1000);
}

TEST_ON_JDKS(direct_jdks, direct, each_of_many_interpreted_virtual_threads_holds_its_own_locals) {
    expect_number(read_parked_threads(java, "-Xint -XX:+UseG1GC"), PARKED_THREADS - 1000);
}

TEST_ON_JDKS(direct_jdks, direct, a_jvm_that_the_first_release_stamped_keeps_its_kind_of_hash) {
    program *jvm = start_jvm(java, WORN_REGISTRY "version-1 Headers");
    attach_to(jvm, "");
    step_and_dump(jvm, 2);
    expect_number(program_finish(jvm), 0);
    expect_exact_identity();
}

TEST_ON_JDKS(direct_collectors, direct, identity_is_exact_when_all_hashes_collide) {
    program *jvm =
        start_recorded_jvm(java, "", "-XX:+UnlockExperimentalVMOptions -XX:hashCode=2 -Xshare:off Headers");
    step_and_dump(jvm, STEPS);
    json_t *state = json_of(heaplapse("status %d --json", jvm->pid));
    cr_expect(number_in(state, "in_side_table") <= 1 && number_in(state, "tagged") >= 1500);
    expect_number(program_finish(jvm), 0);
    expect_exact_identity();
}

TEST_ON_JDKS(direct_collectors, direct, later_recordings_are_exact_whichever_copy_or_engine_came_before) {
    program *jvm = start_jvm(java, "Headers");
    attach_to(jvm, "");
    step_and_dump(jvm, 1);
    stop_recording(jvm);
    hl_id first = elements(dump_in(expect_exact_identity(), 1), "KEPT", KEPT)[0];

    succeeds(shell("mkdir copy && cp '" PRODUCT_FOLDER "/heaplapse' " AGENT " copy"));
    succeeds(shell("copy/heaplapse attach %d --engine tags --file b.lapse", jvm->pid));
    dump_of(jvm);
    stop_recording(jvm);
    succeeds(shell("copy/heaplapse attach %d --interval off --file a.lapse --overwrite on", jvm->pid));
    expect_engine(jvm, "direct", "an earlier recording");
    step_and_dump(jvm, STEPS - 1);
    stop_recording(jvm);
    expect_number(elements(dump_in(expect_exact_identity(), 1), "KEPT", KEPT)[0], first);
}

static size_t extra_pauses(const model *recording) {
    size_t count = 0;
    for (size_t i = 0; i < recording->dumps.count; i++) count += recording->dumps.items[i].end.pauses - 1;
    return count;
}

TEST_ON_JDKS(direct_jdks, direct, ids_pass_2_to_the_31_and_dead_objects_short_ids_are_used_again) {
    program *trial = start_recorded_jvm(java, "count=1", "Headers");
    dump_of(trial);
    expect_number(program_finish(trial), 0);
    uint64_t enough_for_one_dump = dump_in(model_of("a.lapse"), 1)->end.counts.objects + 3000;

    program *jvm = start_recorded_jvm(java, "overwrite=on",
                                      text_of(WORN_REGISTRY "short_ids=%lu Headers", enough_for_one_dump));
    step_and_dump(jvm, 2 * STEPS);
    expect_number(program_finish(jvm), 0);
    const model *recording = expect_exact_identity();
    cr_expect(elements(dump_in(recording, 1), "KEPT", KEPT)[0] < INT32_MAX);
    cr_expect(elements(dump_in(recording, 2 * STEPS + 1), "REPLACED", REPLACED)[0] > INT32_MAX);
    cr_expect(dump_in(recording, 1)->end.pauses == 1 && extra_pauses(recording) >= 2);
}

TEST_ON_JDKS(direct_jdks, direct, dead_objects_entries_are_freed) {
    program *jvm = start_recorded_jvm(java, "", WORN_REGISTRY "entries Headers");
    step_and_dump(jvm, 3);
    expect_number(program_finish(jvm), 0);
    const model *recording = expect_exact_identity();
    cr_expect(dump_in(recording, 1)->end.pauses == 2 && extra_pauses(recording) == 1);
}

TEST_ON_EACH_JDK(direct, another_jvm_is_refused_with_the_reason_and_no_file_is_touched) {
    bool is_known = has_direct_engine(java);
    const char *flag = !is_known             ? ""
                       : java->version == 17 ? "-XX:+UseBiasedLocking"
                                             : "-XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC";
    const char *reason = !is_known             ? "JDK 17, 21, 25 or 26"
                         : java->version == 17 ? "UseBiasedLocking"
                                               : "G1, Parallel, Serial";
    write_file("a.lapse", "precious", 8);
    program *jvm = start_recorded_jvm(java, "engine=direct,overwrite=on", text_of("%s Chain 1", flag));
    expect_contains(program_log(jvm), reason);
    outcome result = heaplapse("attach %d --engine direct --file a.lapse --overwrite on", jvm->pid);
    expect_failure(result, 1, reason);
    expect_contains(result.err, "set engine to tags");
    cr_expect_str_eq(file_text("a.lapse"), "precious");
    expect_failure(heaplapse("attach %d --addresses on", jvm->pid), 1, reason);
    const char *said = succeeds(heaplapse("attach %d --file b.lapse", jvm->pid));
    expect_contains(said,
                    text_of("tags, because the direct engine cannot run in this JDK %d", java->version));
    expect_contains(said, reason);
    expect_failure(heaplapse("attach %d --engine tags --addresses on", jvm->pid), 2,
                   "needs 'engine' to be direct");
}

TEST_ON_JDKS(direct_jdks, direct, it_keeps_within_its_limits) {
    program *jvm = start_jvm(java, "-Xmx1g -Xmn700m -XX:+UseSerialGC Chain 9000000");
    attach_to(jvm, "--max-memory 200m");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "their headers in a full collection");
    wait_until(!is_recording(jvm));
    attach_to(jvm, "--overwrite on --max-pause 30ms");
    expect_failure(heaplapse("dump %d", jvm->pid), 1, "max-pause");
    stop_recording(jvm);
    expect_number(model_of("a.lapse")->abandoned.count, 1);
    expect_responsive(jvm);
}

typedef struct layout_seen {
    id_map addresses;
    uint64_t live_bytes;
    uint64_t unreached_bytes;
    uint64_t empty_slices;
    hl_heap_slice last;
    size_t misplaced;
} layout_seen;

static hl_flow on_addresses(void *context, const hl_addresses *event) {
    for (size_t i = 0; i < event->count; i++)
        cr_assert(id_map_put(&((layout_seen *)context)->addresses, event->items[i].object,
                             event->items[i].address));
    return HL_CONTINUE;
}

static hl_flow on_heap_slice(void *context, const hl_heap_slice *event) {
    layout_seen *seen = context;
    uint64_t live = event->scalar_bytes + event->reference_array_bytes + event->primitive_array_bytes;
    uint64_t size = live + event->unreached_bytes + event->empty_bytes;
    seen->misplaced += seen->last.address != 0 && (event->address <= seen->last.address ||
                                                   (event->address - seen->last.address) % size != 0);
    seen->live_bytes += live;
    seen->unreached_bytes += event->unreached_bytes;
    seen->empty_slices += event->empty_bytes == size;
    seen->last = *event;
    return HL_CONTINUE;
}

static void check_addresses(const jdk *java, bool scans) {
    program *jvm =
        start_recorded_jvm(java, scans ? "overwrite=on,addresses=on,scan=full" : "overwrite=on,addresses=on",
                           "-XX:+UseSerialGC -Xms256m -XX:-UseCompressedOops Headers");
    program_ask(jvm, "address");
    succeeds(shell("'%s/bin/jcmd' %d GC.run", java->home, jvm->pid));
    uint64_t known = strtoull(program_ask(jvm, "address"), NULL, 10);
    dump_of(jvm);
    expect_number(program_finish(jvm), 0);

    layout_seen seen = {0};
    hl_parser *parser = kept_until_end(hl_parser_create(), (void (*)(void *))hl_parser_free);
    hl_listener listener = {sizeof listener, &seen, .addresses = on_addresses, .heap_slice = on_heap_slice};
    cr_assert(hl_parser_add_listener(parser, &listener) == HL_OK &&
              hl_parser_read_file(parser, "a.lapse", 0) == HL_OK);
    const heap *dump = dump_in(model_of("a.lapse"), 1);
    hl_id first = elements(dump, "KEPT", KEPT)[0];
    expect_number(id_map_get(&seen.addresses, first), known);
    expect_contains(succeeds(heaplapse("cat a.lapse | grep '^address %lu '", first)),
                    text_of(" %lu\n", known));
    expect_number(seen.addresses.count, dump->objects.count);
    expect_number(seen.live_bytes, dump->end.counts.bytes);
    expect_number(seen.unreached_bytes, dump->end.unreached_bytes);
    cr_expect(seen.misplaced == 0 && seen.empty_slices > 0 && (seen.unreached_bytes > 0) == scans);
    id_map_free(&seen.addresses);
}

TEST_ON_JDKS(direct_jdks, direct, addresses_are_the_real_ones_and_slices_show_the_holes) {
    check_addresses(java, false);
    check_addresses(java, true);
}

TEST_ON_JDKS(direct_jdks, direct,
             a_collector_that_runs_through_the_pause_misses_no_pointer_of_a_virtual_thread) {
    if (java->version < 21) cr_skip_test("it has no virtual threads");
    program *jvm = start_recorded_jvm(
        java, "",
        "-XX:+UseG1GC -Xms1g -Xmx1g -Xmn600m -XX:SurvivorRatio=1 -XX:TargetSurvivorRatio=100 "
        "-XX:MaxTenuringThreshold=1 -XX:+ExplicitGCInvokesConcurrent RootScan");
    for (int round = 0; round < 5; round++) {
        program_ask(jvm, "begin");
        succeeds(shell("'" PRODUCT_FOLDER "/heaplapse' dump %d", jvm->pid));
        cr_expect_str_eq(program_ask(jvm, "end"), "0");
    }
}

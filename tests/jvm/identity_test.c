/* The events for java-fixtures/KnownHeap.java are exactly right, on every JVM. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

#include <stdio.h>

SCRATCH_SUITE(identity);

enum { DUMPS = 4, KEPT = 1000, ROTATION = 7, REPLACED = 200, ADDED = 50 };

static void expect_kept(const heap *dump, const heap *before) {
    hl_id array = static_value(dump, "KnownHeap", "KEPT");
    size_t wrong = 0;
    for (uint32_t i = 0; i < KEPT; i++) {
        hl_id id = element_of(dump, array, (i + ROTATION) % KEPT);
        wrong += object_in(dump, id)->is_new != !before;
        wrong += before && id != element_of(before, array, i);
        wrong += field_pointer(dump, id, "next")->to != element_of(dump, array, (i + ROTATION + 1) % KEPT);
    }
    expect_number(wrong, 0);
    expect_number(count_of_type(dump, "KnownHeap$Kept"), KEPT);
}

static void expect_replaced(const heap *dump) {
    hl_id array = static_value(dump, "KnownHeap", "REPLACED");
    size_t born = 0;
    for (uint32_t i = 0; i < REPLACED; i++) born += object_in(dump, element_of(dump, array, i))->is_new;
    expect_number(born, REPLACED);
    expect_number(count_of_type(dump, "KnownHeap$Replaced"), REPLACED);
}

static void expect_added(const heap *dump, const heap *before) {
    hl_id id = static_value(dump, "KnownHeap", "added");
    size_t born = 0;
    for (; before && object_in(dump, id)->is_new; born++) id = field_pointer(dump, id, "earlier")->to;
    if (before) cr_expect(born == ADDED && id == static_value(before, "KnownHeap", "added"));
    expect_number(count_of_type(dump, "KnownHeap$Added"), ADDED * dump->end.number);
}

static void expect_known_heap(void) {
    const model *recording = model_of("a.lapse");
    cr_assert(recording->status == HL_OK && recording->dumps.count == DUMPS);
    for (size_t number = 1; number <= DUMPS; number++) {
        const heap *before = number > 1 ? dump_in(recording, number - 1) : NULL;
        expect_kept(dump_in(recording, number), before);
        expect_replaced(dump_in(recording, number));
        expect_added(dump_in(recording, number), before);
        expect_connected(dump_in(recording, number));
    }
    hl_id lambda = static_value(dump_in(recording, 1), "KnownHeap", "comesAndGoes");
    expect_number(static_value(dump_in(recording, 3), "KnownHeap", "comesAndGoes"), lambda);
    expect_number(object_in(dump_in(recording, 3), lambda)->described.returned,
                  !id_map_get(&dump_in(recording, 2)->positions, lambda));
    json_t *row =
        row_in(json_of(heaplapse("histogram a.lapse --json --class 'KnownHeap$Replaced'")), "classes", 0);
    expect_number(number_in(row, "died"), REPLACED);
}

static void step_and_dump(program *jvm) {
    for (int i = 0; i < DUMPS; i++) {
        if (i > 0) program_ask(jvm, "step");
        dump_of(jvm);
    }
}

static void check_by_agentpath(const jdk *java, const char *options) {
    program *jvm = start_recorded_jvm(java, options, "KnownHeap");
    step_and_dump(jvm);
    expect_number(program_finish(jvm), 0);
    expect_known_heap();
}

static void check_by_attach(const jdk *java) {
    program *jvm = start_jvm(java, "KnownHeap");
    attach_to(jvm, "--overwrite on");
    step_and_dump(jvm);
    stop_recording(jvm);
    expect_responsive(jvm);
    expect_known_heap();
}

TEST_WITH_EACH_ENGINE(identity, by_agentpath) {
    check_by_agentpath(java, "");
}

TEST_WITH_EACH_ENGINE(identity, by_attach) {
    check_by_attach(java);
}

TEST_ON_EACH_JDK(identity, by_follow_references) {
    check_by_agentpath(java, "walk=follow");
}

static const char *const collectors[] = {"Serial", "Parallel", "G1", "Shenandoah", "Z"};
static const char *const layouts[] = {"", "-XX:-UseCompressedOops", "-XX:+UseCompactObjectHeaders"};

/* All of it with $HEAPLAPSE_MATRIX set. Otherwise each collector once on each JDK, the layouts taking turns.
 */
ParameterizedTestParameters(identity, matrix) {
    static jdk cells[512];
    size_t cell_count = 0;
    size_t count = 0;
    const jdk *found = all_jdks(&count);
    for (size_t i = 0; i < count; i++) {
        size_t layout_count = found[i].version >= 24 ? 3 : 2;
        for (size_t at = 0; at < (COUNT_OF(collectors) + 1) * layout_count; at++) {
            size_t collector = at / layout_count;
            bool is_generational_z = collector == COUNT_OF(collectors);
            if (is_generational_z && found[i].version != 21) continue;
            if (!getenv("HEAPLAPSE_MATRIX") && at % layout_count != (collector + i) % layout_count) continue;
            jdk *cell = &cells[cell_count++];
            *cell = found[i];
            snprintf(cell->flags, sizeof cell->flags, "-XX:+UnlockExperimentalVMOptions -XX:+Use%sGC %s%s",
                     is_generational_z ? "Z" : collectors[collector],
                     is_generational_z ? "-XX:+ZGenerational " : "", layouts[at % layout_count]);
        }
    }
    return cr_make_param_array(jdk, cells, cell_count);
}

ParameterizedTest(const jdk *java, identity, matrix) {
    const char *cell = text_of("JDK %d %s", java->version, strchr(java->flags, ' ') + 1);
    if (shell("%s -version", java_command(java)).status != 0)
        cr_skip_test("%s: the JDK does not have it", cell);
    cr_log_info("%s", cell);
    check_by_agentpath(java, "");
    check_by_attach(java);
    const json_t *properties = json_object_get(json_of(heaplapse("info a.lapse --json")), "properties");
    const char *collector = text_in(properties, "collector");
    expect_contains(java->flags, strcmp(collector, "ZGC") == 0 ? "UseZGC" : text_of("Use%sGC", collector));
}

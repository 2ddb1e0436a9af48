/* objects and path, against naive searches and on a known heap. */
#include "analysis/paths/object_paths.h"
#include "tests/support/jdks.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(objects);

enum { NODES = 24, POINTERS = 44, FAR = 1000 };

/* A pointer from 0 is a root. */
static void save_graph(hl_pointer *pointers, uint64_t seed) {
    static const hl_class type = {.number = 1, .name = "Node"};
    uint64_t state = seed << 32;
    synthetic *made = synthetic_begin();
    hub_class_def(&made->out, &type);
    synthetic_dump_begin(made, 1, "");
    for (hl_id id = 1; id <= NODES; id++) hub_new_obj(&made->out, &(hl_object){id, 16, &type, false});
    for (uint32_t i = 0; i < POINTERS; i++) {
        hl_id from = i < 2 ? 0 : 1 + random_below(&state, NODES);
        hl_id to = 1 + (seed % 2 ? from + NODES - 3 + random_below(&state, 6) : random_next(&state)) % NODES;
        pointers[i] = (hl_pointer){from, to, HL_POINTER_ELEMENT,
                                   from && random_below(&state, 9) == 0 ? HL_WEAK : HL_STRONG, .index = i};
        from ? hub_ptr(&made->out, &pointers[i]) : hub_root(&made->out, &(hl_root){.object = to});
    }
    synthetic_dump_end(made, 1);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
}

/* The count of objects on a shortest path to each, on which none leaves `blocked`. */
static void measure(const hl_pointer *pointers, hl_id blocked, bool follows_weak, uint32_t *lengths) {
    for (hl_id id = 0; id <= NODES; id++) lengths[id] = id ? FAR : 0;
    for (size_t step = 0; step < (size_t)NODES * POINTERS; step++) {
        const hl_pointer *each = &pointers[step % POINTERS];
        if (each->from != blocked && (follows_weak || each->strength == HL_STRONG) &&
            lengths[each->from] + 1 < lengths[each->to])
            lengths[each->to] = lengths[each->from] + 1;
    }
}

static bool paths_are_right(const object_paths *found, const hl_pointer *pointers, hl_id goal) {
    uint32_t lengths[NODES + 1];
    uint32_t counts[FAR + 1] = {0};
    measure(pointers, goal, false, lengths);
    size_t expected = 0;
    for (const hl_pointer *each = pointers; each < pointers + POINTERS; each++) {
        if (each->to != goal || each->from == goal || each->strength != HL_STRONG ||
            lengths[each->from] == FAR)
            continue;
        counts[lengths[each->from]]++;
        expected++;
    }
    bool ok = found->found == expected && found->paths.count == expected;
    for (size_t i = 0; ok && i < expected; i++) {
        const object_path *path = &found->paths.items[i];
        ok = counts[path->length]-- > 0 && (i == 0 || path[-1].length <= path->length);
        for (size_t at = 1; at < path->steps.count; at++) {
            const path_step *step = &path->steps.items[at];
            ok = ok && pointers[step->step.index].to == step->id &&
                 (step->id == goal) == (at + 1 == path->steps.count) &&
                 (step->repeats > 1 || pointers[step->step.index].from == step[-1].id);
        }
    }
    measure(pointers, goal, true, lengths);
    return ok && found->reach ==
                     (expected ? REACHED_STRONGLY : (reachability)(REACHED_WEAKLY + (lengths[goal] == FAR)));
}

Test(objects, paths_agree_with_a_search_that_stops_at_the_goal) {
    for (uint64_t seed = 1; seed <= 200; seed++) {
        hl_pointer pointers[POINTERS];
        save_graph(pointers, seed);
        hl_error error = {0};
        input file;
        source recording;
        cr_assert(input_open(&file, "a.lapse", READ_OFTEN, &error) &&
                  source_open(&recording, &file, NULL, (watcher){0}, &error));
        snapshot dump = snapshot_of(&recording, 1);
        for (uint32_t goal = 1; goal <= NODES; goal++) {
            object_paths found;
            cr_assert(object_paths_find(&found, &dump, goal, UINT64_MAX, &error) &&
                          paths_are_right(&found, pointers, goal),
                      "seed %lu, object %u", seed, goal);
            object_paths_free(&found);
        }
        snapshot_close(&dump);
        source_close(&recording);
        input_close(&file);
    }
}

Test(objects, garbage_is_told_from_what_only_references_reach) {
    static const hl_class type = {.number = 1, .name = "Node"};
    synthetic *made = synthetic_begin();
    hub_class_def(&made->out, &type);
    synthetic_dump_begin(made, 1, "");
    for (hl_id id = 1; id <= 4; id++) hub_new_obj(&made->out, &(hl_object){id, 16, &type, false});
    for (hl_id id = 1; id <= 3; id += 2)
        hub_ptr(&made->out, &(hl_pointer){id, id + 1, HL_POINTER_FIELD, .strength = HL_WEAK});
    hub_root(&made->out, &(hl_root){.object = 1});
    synthetic_dump_end(made, 1);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    expect_contains(succeeds(heaplapse("path a.lapse 2")), "only weak");
    expect_contains(succeeds(heaplapse("path a.lapse 3")), "it is garbage");
    cr_expect_str_eq(text_in(json_of(heaplapse("path a.lapse 4 --json")), "reached"), "no");
}

#define AS_LINES " --json | sed -n 's/.*\"id\": \\([0-9]*\\),.*\"born\": \\([0-9]*\\),.*/\\1 \\2/p'"

Test(objects, births_and_survival_agree_with_the_events) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        synthetic_save(random_recording(seed, 5, 400), "a.lapse");
        succeeds(heaplapse(
            "cat a.lapse | awk '$1 == \"dump\" {dump = $2} $1 == \"new_obj\" {born[$2] = dump} /_obj/ "
            "{last[$2, dump] = 1} "
            "END {for (id in born) if (last[id, 4]) print id, born[id], last[id, 5] + 0}' | sort -n >truth"));
        const char *const cases[][2] = {
            {"", "1"},
            {"--born 2", "$2 == 2"},
            {"--born-from 2 --born-to 3 --alive-at last", "$2 >= 2 && $2 <= 3 && $3"},
            {"--dead-by 5", "!$3"},
            {"--skip 7 --top 20", "NR > 7 && NR <= 27"}};
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            const char *expected = succeeds(shell("awk '%s {print $1, $2}' truth", cases[i][1]));
            cr_expect(*expected &&
                          strcmp(succeeds(heaplapse("objects a.lapse --dump 4 %s%s", cases[i][0], AS_LINES)),
                                 expected) == 0,
                      "seed %lu, %s", seed, cases[i][0]);
        }
        json_t *largest = json_of(heaplapse("dominators a.lapse --top 15 --json"));
        json_t *page = json_of(heaplapse("objects a.lapse --sort retained --skip 10 --top 5 --json"));
        for (size_t i = 0; i < 5; i++)
            expect_number(number_in(row_in(page, "objects", i), "id"),
                          number_in(row_in(largest, "objects", 10 + i), "id"));
    }
    expect_failure(heaplapse("objects a.lapse --dead-by 3"), 1, "choose an earlier one with --dump");
}

Test(objects, a_known_heap_is_listed_by_class_holder_and_label) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "KnownHeap");
    for (int i = 1; i <= 3; i++) {
        if (i > 1) program_ask(jvm, "step");
        succeeds(heaplapse("dump %d --label step-%d", jvm->pid, i));
    }
    stop_recording(jvm);
    json_t *added =
        json_of(heaplapse("objects a.lapse --class 'KnownHeap$Added' --born step-2 --sort retained --json"));
    json_t *first = row_in(added, "objects", 0);
    expect_number(json_array_size(json_object_get(added, "objects")), 50);
    cr_expect(number_in(first, "born") == 2 && number_in(first, "bytes") == 16 &&
              number_in(first, "retained_bytes") == 100 * 16);
    expect_number(number_in(json_of(heaplapse("objects a.lapse --under %lld --json", number_in(first, "id"))),
                            "row_count"),
                  100);
    expect_contains(succeeds(heaplapse("objects a.lapse --holder '*.REPLACED' --class '*Replaced'")),
                    "... and 170 more; --skip 30 shows the next");

    expect_number(number_in(json_of(heaplapse("histogram a.lapse --dump step-2 --json")), "dump"), 2);
    expect_contains(succeeds(heaplapse("cat a.lapse --dump step-2 | grep '^dump'")), "dump 2\n");
    json_t *statics = largest_of("a.lapse", "KnownHeap");
    cr_expect(strcmp(text_in(statics, "stands_for"), "KnownHeap") == 0 &&
              number_in(statics, "retained_bytes") > 150 * 16);
}

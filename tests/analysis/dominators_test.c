#include "snapshot/snapshot.h"
#include "tests/support/jdks.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(dominators);

enum { MOST_NODES = 60, MOST_EDGES = 150 };

/* Node 0 stands for the roots, and node 1 is the class of every node. The first root is a thread, and some of
 * its pointers are saved as the roots of its locals. */
typedef struct naive_graph {
    uint32_t nodes;
    size_t edges;
    hl_pointer pointers[MOST_EDGES];
} naive_graph;

static uint64_t size_of(hl_id node) {
    return node * node * UINT64_C(1000000007);
}

static uint64_t reachable_bytes(const naive_graph *naive, hl_id without) {
    bool reached[MOST_NODES + 1] = {true};
    uint64_t bytes = 0;
    for (uint32_t round = 0; round <= naive->nodes; round++) {
        for (const hl_pointer *each = naive->pointers; each < naive->pointers + naive->edges; each++) {
            if (!reached[each->from] || each->to == without || each->strength != HL_STRONG) continue;
            reached[each->to] = true;
            reached[1] = without != 1;
        }
    }
    for (hl_id node = 1; node <= naive->nodes; node++) bytes += reached[node] ? size_of(node) : 0;
    return bytes;
}

static naive_graph save_random_graph(uint64_t seed) {
    uint64_t state = seed << 32;
    naive_graph naive = {.nodes = 2 + (uint32_t)random_below(&state, MOST_NODES - 1)};
    naive.edges = 1 + random_below(&state, naive.nodes * 5 / 2);
    synthetic *made = synthetic_begin();
    hl_class type = {.number = 1, .name = "Node", .object = 1};
    hub_class_def(&made->out, &type);
    synthetic_dump_begin(made, 1, "");
    for (hl_id node = 1; node <= naive.nodes; node++)
        hub_new_obj(&made->out, &(hl_object){node, size_of(node), &type, false});
    for (size_t i = 0; i < naive.edges; i++) {
        hl_id from = i < 1 + seed % 3 ? 0 : 1 + random_below(&state, naive.nodes);
        hl_id to = 1 + (seed % 2 ? from + random_below(&state, 4) : random_next(&state)) % naive.nodes;
        bool is_weak = from != 0 && random_below(&state, 10) == 0;
        naive.pointers[i] = (hl_pointer){
            .from = from, .to = to, .kind = HL_POINTER_ELEMENT, .strength = is_weak ? HL_WEAK : HL_STRONG};
        hl_id thread = naive.pointers[0].to;
        if (from != 0 && !is_weak && random_below(&state, 8) == 0) {
            naive.pointers[i].from = thread;
            hub_root(&made->out, &(hl_root){to, HL_ROOT_STACK_LOCAL, .thread = thread});
        } else if (from != 0) {
            hub_ptr(&made->out, &naive.pointers[i]);
        } else {
            hub_root(&made->out, &(hl_root){to, .kind = i == 0 ? HL_ROOT_THREAD : HL_ROOT_JNI_GLOBAL});
        }
    }
    synthetic_dump_end(made, 1);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    return naive;
}

Test(dominators, agree_with_removing_each_object_in_turn) {
    for (uint64_t seed = 1; seed <= 600; seed++) {
        naive_graph naive = save_random_graph(seed);
        hl_error error = {0};
        input file;
        source recording = {0};
        snapshot dump = snapshot_of(&recording, 1);
        const dominator_tree *tree = &dump.dominators;
        bool ok = input_open(&file, "a.lapse", READ_OFTEN, &error) &&
                  source_open(&recording, &file, NULL, (watcher){0}, &error) &&
                  snapshot_dominators(&dump, &error);
        uint64_t all = reachable_bytes(&naive, 0);
        for (uint32_t node = 1; ok && node <= naive.nodes; node++) {
            uint64_t expected = all - reachable_bytes(&naive, node);
            ok = has_strong_path(tree, node) ? tree->retained[node] == expected : expected == 0;
        }
        cr_assert(ok, "seed %lu %s", seed, error.message);
        snapshot_close(&dump);
        source_close(&recording);
        input_close(&file);
    }
}

/* A list whose items an array also holds: deep enough to overflow a stack, and quadratic for Semi-NCA. */
Test(dominators, a_long_list_needs_no_stack_and_may_live_in_files) {
    enum { LENGTH = 300000 };
    synthetic *made = synthetic_begin();
    hl_class types[] = {{.number = 1, .name = "Link"}, {.number = 2, .name = "Item"}};
    hub_class_def(&made->out, &types[0]);
    hub_class_def(&made->out, &types[1]);
    synthetic_dump_begin(made, 1, "");
    for (hl_id id = 1; id <= 2 * LENGTH + 1; id++)
        hub_new_obj(&made->out, &(hl_object){id, 16, &types[id > LENGTH], false});
    for (hl_id id = 1; id <= LENGTH; id++) {
        if (id < LENGTH)
            hub_ptr(&made->out, &(hl_pointer){.from = id, .to = id + 1, .kind = HL_POINTER_FIELD});
        hub_ptr(&made->out,
                &(hl_pointer){.from = id, .to = id + LENGTH, .kind = HL_POINTER_FIELD, .index = 1});
        hub_ptr(&made->out,
                &(hl_pointer){.from = 2 * LENGTH + 1, .to = id + LENGTH, .kind = HL_POINTER_ELEMENT});
    }
    hub_root(&made->out, &(hl_root){.object = 1});
    hub_root(&made->out, &(hl_root){.object = 2 * LENGTH + 1});
    synthetic_dump_end(made, 1);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");

    json_t *report = json_of(heaplapse("dominators a.lapse --json --memory 100k"));
    expect_number(json_array_size(json_object_get(report, "objects")), 50);
    expect_number(number_in(row_in(report, "objects", 1), "retained_bytes"), 16 * (LENGTH - 1));
    expect_number(number_in(row_in(json_of(heaplapse("dominators a.lapse --json --by class --class Link")),
                                   "classes", 0),
                            "retained_bytes"),
                  16 * LENGTH);
    expect_contains(succeeds(heaplapse("path a.lapse %d", LENGTH)), "(that step comes 299,999 times)");
    expect_failure(shell("HEAPLAPSE_CACHE=off TMPDIR=missing " CLI " dominators a.lapse --memory 100k"), 1,
                   "set TMPDIR");
}

Test(dominators, agree_with_visualvm) {
    const jdk *java = newest_jdk();
    const char *const scenarios[] = {"Cache", "MutatedKey", "Listeners", "PendingFuture"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        program *jvm =
            start_recorded_jvm(java, "overwrite=on,gc=on", text_of("Leaks %s leaking", scenarios[i]));
        program_ask(jvm, "work");
        dump_of(jvm);
        stop_recording(jvm);
        const char *path = text_of("%s.hprof", scenarios[i]);
        const char *type = text_of("Leaks$%s", scenarios[i]);
        dump_hprof(java, jvm, "", path);
        long long theirs = strtoll(
            succeeds(shell("%s:" VISUALVM_JAR " VisualVmRetained %s '%s'", java_command(java), path, type)),
            NULL, 10);
        expect_number(number_in(largest_of("a.lapse", type), "retained_bytes"), theirs);
        expect_number(number_in(largest_of(path, type), "retained_bytes"), theirs);
    }
}

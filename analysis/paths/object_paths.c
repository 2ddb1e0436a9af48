#include "analysis/paths/object_paths.h"

#include "base/os/bulk.h"

enum { LONGEST_PERIOD = 8, LEAST_REPEATS = 3 };

typedef struct tracer {
    const graph *heap;
    uint32_t goal;
    uint64_t top;
    path_tree tree;
    uint32_t *nodes; /* of the current path, from its root */
    object_paths *result;
} tracer;

static bool steps_are_alike(const tracer *state, uint32_t one, uint32_t other) {
    const graph *heap = state->heap;
    uint32_t a = state->tree.edges[state->nodes[one]];
    uint32_t b = state->tree.edges[state->nodes[other]];
    return heap->types[state->nodes[one]] == heap->types[state->nodes[other]] &&
           heap->kinds[a] == heap->kinds[b] &&
           (heap->kinds[a] == HL_POINTER_ELEMENT || heap->indexes[a] == heap->indexes[b]);
}

/* How many times the steps from `start` repeat, and with what period. */
static path_step repetition_at(const tracer *state, uint32_t start, uint32_t count) {
    for (uint32_t period = 1; start > 0 && period <= LONGEST_PERIOD; period++) {
        uint32_t end = start + period;
        while (end < count && steps_are_alike(state, end, end - period)) end++;
        if (end <= count && (end - start) / period >= LEAST_REPEATS)
            return (path_step){.period = period, .repeats = (end - start) / period};
    }
    return (path_step){.period = 1, .repeats = 1};
}

/* The goal's last step is given, since the tree has only one. */
static bool add_path(tracer *state, uint32_t parent, uint32_t edge) {
    if (state->result->found++ >= state->top) return true;
    const graph *heap = state->heap;
    path_tree *tree = &state->tree;
    tree->parents[state->goal] = parent;
    tree->edges[state->goal] = edge;
    uint32_t count = 0;
    for (uint32_t node = state->goal; node != AT_START; node = tree->parents[node]) count++;
    for (uint32_t node = state->goal, at = count; node != AT_START; node = tree->parents[node])
        state->nodes[--at] = node;

    object_path path = {.length = count - 1, .thread = ""};
    if (tree->edges[state->nodes[0]] != AT_CLASS) {
        const graph_root *root = &heap->roots.items[tree->edges[state->nodes[0]]];
        path.thread =
            graph_thread_name(heap, root->kind == HL_ROOT_THREAD ? graph_id(heap, root->node) : root->thread);
    }
    bool ok = true;
    for (uint32_t at = 0; ok && at < count;) {
        path_step run = repetition_at(state, at, count);
        at += run.period * run.repeats;
        for (uint32_t i = at - run.period; ok && i < at; i++) {
            path_step next = i + 1 == at ? run : (path_step){.period = 1, .repeats = 1};
            next.step = hop_into(heap, tree, state->nodes[i]);
            next.id = graph_id(heap, state->nodes[i]);
            ok = array_push(&path.steps, next);
        }
    }
    if (ok && array_push(&state->result->paths, path)) return true;
    array_free(&path.steps);
    return false;
}

static bool add_paths(tracer *state) {
    const graph *heap = state->heap;
    const path_tree *tree = &state->tree;
    bool is_settled_class = tree->parents[state->goal] == AT_START && tree->edges[state->goal] == AT_CLASS;
    bool ok = !is_settled_class || add_path(state, AT_START, AT_CLASS);
    for (uint32_t i = 0; ok && i < heap->roots.count; i++) {
        if (heap->roots.items[i].node == state->goal) ok = add_path(state, AT_START, i);
    }
    for (uint32_t at = 0; ok && at < tree->count; at++) {
        uint32_t node = tree->order[at];
        if (node == state->goal) continue;
        EACH_EDGE(edge, heap, node) {
            if (graph_target(heap, edge) == state->goal) ok = ok && add_path(state, node, edge);
        }
        if (heap->class_nodes[heap->types[node]] == state->goal) ok = ok && add_path(state, node, 0);
    }
    return ok;
}

bool object_paths_find(object_paths *result, const graph *heap, uint32_t node, uint64_t top,
                       hl_error *error) {
    *result = (object_paths){0};
    tracer state = {.heap = heap, .goal = node, .top = top, .result = result};
    class_fact *facts = class_facts_learn(heap->recording, 0, error);
    bool *is_goal = NULL;
    BULK(state.nodes, (size_t)heap->node_count + 1, error);
    bool ok = BULK(is_goal, (size_t)heap->node_count + 1, error) != NULL;
    if (ok) is_goal[node] = true;
    ok = ok && path_tree_build(&state.tree, heap, (path_search){.facts = facts, .blocked = is_goal}, error) &&
         (add_paths(&state) || fail_memory(error));
    path_tree_free(&state.tree);
    bulk_free(state.nodes);
    bulk_free(is_goal);
    free(facts);
    return ok;
}

void object_paths_free(object_paths *result) {
    for (size_t i = 0; i < result->paths.count; i++) array_free(&result->paths.items[i].steps);
    array_free(&result->paths);
}

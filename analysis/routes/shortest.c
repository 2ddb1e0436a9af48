#include "analysis/routes/shortest.h"

#include "base/bulk.h"

static inline void reach(path_tree *tree, uint32_t node, uint32_t parent, uint32_t edge) {
    if (node == 0 || tree->parents[node] != 0) return;
    tree->parents[node] = parent;
    tree->edges[node] = edge;
    tree->order[tree->count++] = node;
}

static void spread(path_tree *tree, const graph *heap, const bool *blocked, uint32_t from) {
    enum { LOOK_AHEAD = 16 };
    for (uint32_t at = from; at < tree->count; at++) {
        if (at + 2 * LOOK_AHEAD < tree->count) {
            __builtin_prefetch(&heap->first_edges[tree->order[at + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(&heap->types[tree->order[at + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(&heap->targets[heap->first_edges[tree->order[at + LOOK_AHEAD]]]);
            uint32_t soon = heap->first_edges[tree->order[at + LOOK_AHEAD / 2]];
            for (int left = 2; left > 0 && soon != 0; left--, soon = graph_next_edge(heap, soon)) {
                __builtin_prefetch(&tree->parents[graph_target(heap, soon)]);
            }
        }
        uint32_t node = tree->order[at];
        if (blocked && blocked[node]) continue;
        EACH_EDGE(edge, heap, node) {
            reach(tree, graph_target(heap, edge), node, edge);
        }
        reach(tree, heap->class_nodes[heap->types[node]], node, 0);
    }
}

/* Threads come first, since a thread is often a local of its own as well. */
static int turn_of(hl_root_kind kind) {
    if (kind == HL_ROOT_THREAD) return 0;
    return kind == HL_ROOT_SYSTEM_CLASS || kind == HL_ROOT_JNI_GLOBAL ? 1 : 2;
}

static void reach_roots(path_tree *tree, const graph *heap, int turn) {
    for (uint32_t i = 0; i < heap->roots.count; i++) {
        if (turn_of(heap->roots.items[i].kind) == turn) reach(tree, heap->roots.items[i].node, AT_START, i);
    }
}

bool path_tree_build(path_tree *tree, const graph *heap, path_search search, hl_error *error) {
    *tree = (path_tree){0};
    BULK(tree->parents, (size_t)heap->node_count + 1, error);
    BULK(tree->edges, (size_t)heap->node_count + 1, error);
    if (!BULK(tree->order, (size_t)heap->node_count + 1, error)) return false;
    for (uint32_t number = 1; number <= heap->recording->classes.count; number++) {
        if (!search.facts[number].is_settled) continue;
        reach(tree, id_index_find(&heap->index, source_class(heap->recording, number)->object), AT_START,
              AT_CLASS);
    }
    reach_roots(tree, heap, 0);
    reach_roots(tree, heap, 1);
    if (search.locals_last) spread(tree, heap, search.blocked, 0);
    uint32_t done = search.locals_last ? tree->count : 0;
    reach_roots(tree, heap, 2);
    spread(tree, heap, search.blocked, done);
    return true;
}

void path_tree_free(path_tree *tree) {
    bulk_free(tree->parents);
    bulk_free(tree->edges);
    bulk_free(tree->order);
    *tree = (path_tree){0};
}

#include "analysis/routes/shortest.h"

#include "base/os/bulk.h"

static inline void reach(path_tree *tree, uint32_t node, uint32_t parent, uint32_t edge) {
    if (node == 0 || tree->parents[node] != 0) return;
    tree->parents[node] = parent;
    tree->edges[node] = edge;
    tree->order[tree->count++] = node;
}

/* References that have been cleared, and whose own pointers wait until nothing else leads anywhere. */
typedef struct postponed {
    const class_fact *facts;
    id_set with_referent;
    ARRAY(uint32_t) nodes;
} postponed;

static inline bool postpone(postponed *later, const graph *heap, uint32_t node) {
    return later->facts[heap->types[node]].traits & TRAIT_REFERENCE &&
           !id_set_has(&later->with_referent, node) && array_push(&later->nodes, node);
}

static inline void leave(path_tree *tree, const graph *heap, uint32_t node) {
    EACH_EDGE(edge, heap, node) {
        reach(tree, graph_target(heap, edge), node, edge);
    }
    reach(tree, heap->class_nodes[heap->types[node]], node, 0);
}

static void spread(path_tree *tree, const graph *heap, const bool *blocked, postponed *later, uint32_t from) {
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
        if (!(blocked && blocked[node]) && !(later && postpone(later, heap, node))) leave(tree, heap, node);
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

static void spread_steadily(path_tree *tree, const graph *heap, path_search search) {
    postponed later = {.facts = search.facts};
    for (size_t i = 0; i < heap->weak_pointers.count; i++) {
        if (heap->weak_pointers.items[i].strength != HL_STRONG)
            id_set_add(&later.with_referent, heap->weak_pointers.items[i].from);
    }
    spread(tree, heap, search.blocked, &later, 0);
    uint32_t done = tree->count;
    for (size_t i = 0; i < later.nodes.count; i++) leave(tree, heap, later.nodes.items[i]);
    spread(tree, heap, search.blocked, NULL, done);
    done = tree->count;
    reach_roots(tree, heap, 2);
    spread(tree, heap, search.blocked, NULL, done);
    id_set_free(&later.with_referent);
    array_free(&later.nodes);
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
    if (search.is_steady) {
        spread_steadily(tree, heap, search);
    } else {
        reach_roots(tree, heap, 2);
        spread(tree, heap, search.blocked, NULL, 0);
    }
    return true;
}

void path_tree_free(path_tree *tree) {
    bulk_free(tree->parents);
    bulk_free(tree->edges);
    bulk_free(tree->order);
    *tree = (path_tree){0};
}

#include "snapshot/columns/path_tree.h"

#include "base/os/bulk.h"

enum { TREE_PARENTS, TREE_EDGES, TREE_ORDER };

typedef struct growing_tree {
    uint32_t *parents;
    uint32_t *edges;
    uint32_t *order;
    uint32_t count;
} growing_tree;

static inline void reach(growing_tree *tree, uint32_t node, uint32_t parent, uint32_t edge) {
    if (node == 0 || tree->parents[node] != 0) return;
    tree->parents[node] = parent;
    tree->edges[node] = edge;
    tree->order[tree->count++] = node;
}

typedef ARRAY(uint32_t) node_list;

/* Nodes whose pointers wait until nothing else leads anywhere. */
typedef struct postponed {
    const class_fact *facts;
    const uint64_t *edges;
    node_list nodes;
} postponed;

static inline bool postpone(postponed *later, const graph *heap, uint32_t node) {
    return later->facts[heap->types[node]].traits & TRAIT_REFERENCE && array_push(&later->nodes, node);
}

static inline bool is_postponed(const postponed *later, uint32_t edge) {
    return later && later->edges && has_bit(later->edges, edge);
}

static inline void leave(growing_tree *tree, const graph *heap, const postponed *later, uint32_t node) {
    EACH_EDGE(edge, heap, node) {
        if (!is_postponed(later, edge)) reach(tree, graph_target(heap, edge), node, edge);
    }
    reach(tree, graph_class_link(heap, node), node, 0);
}

static void spread(growing_tree *tree, const graph *heap, postponed *later, uint32_t from) {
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
        if (!(later && postpone(later, heap, node))) leave(tree, heap, later, node);
    }
}

static void take_postponed_edges(growing_tree *tree, const graph *heap, postponed *later) {
    uint32_t done = tree->count;
    for (uint32_t at = 0; at < done; at++) {
        EACH_EDGE(edge, heap, tree->order[at]) {
            if (is_postponed(later, edge)) reach(tree, graph_target(heap, edge), tree->order[at], edge);
        }
    }
    later->edges = NULL;
    spread(tree, heap, later, done);
}

/* Threads come first, since a thread is often a local of its own as well. */
typedef enum root_turn { THREADS, GLOBALS, PROGRAMS_LOCALS, OTHER_ROOTS } root_turn;

static root_turn turn_of(const graph_root *root) {
    if (root->kind == HL_ROOT_THREAD) return THREADS;
    if (root->kind == HL_ROOT_SYSTEM_CLASS || root->kind == HL_ROOT_JNI_GLOBAL) return GLOBALS;
    return root->method && !is_jdk_name(root->method->owner->name) ? PROGRAMS_LOCALS : OTHER_ROOTS;
}

static void reach_roots(growing_tree *tree, const graph *heap, root_turn first, root_turn last) {
    for (uint32_t i = 0; i < heap->roots.count; i++) {
        root_turn turn = turn_of(&heap->roots.items[i]);
        if (turn >= first && turn <= last) reach(tree, heap->roots.items[i].node, AT_START, i);
    }
}

/* The settled classes come first in the tree's order. */
static void spread_steadily(growing_tree *tree, const graph *heap, path_search search, uint32_t classes) {
    postponed later = {search.facts, .edges = search.postponed_edges};
    for (uint32_t at = 0; at < classes; at++) {
        EACH_EDGE(edge, heap, tree->order[at]) {
            if (heap->kinds[edge] == HL_POINTER_STATIC && !is_postponed(&later, edge))
                reach(tree, graph_target(heap, edge), tree->order[at], edge);
        }
    }
    spread(tree, heap, &later, classes);
    if (later.edges) take_postponed_edges(tree, heap, &later);
    uint32_t done = tree->count;
    for (uint32_t at = 0; at < classes; at++) leave(tree, heap, NULL, tree->order[at]);
    for (size_t i = 0; i < later.nodes.count; i++) leave(tree, heap, NULL, later.nodes.items[i]);
    spread(tree, heap, NULL, done);
    for (root_turn turn = PROGRAMS_LOCALS; turn <= OTHER_ROOTS; turn++) {
        done = tree->count;
        reach_roots(tree, heap, turn, turn);
        spread(tree, heap, NULL, done);
    }
    array_free(&later.nodes);
}

/* HPROF lacks the fields of Class objects, and only one of those holds such a map. */
static void reach_class_values(growing_tree *tree, const graph *heap, const class_fact *facts) {
    uint32_t done = tree->count;
    for (uint32_t node = 1; node <= heap->node_count; node++) {
        if (tree->parents[node] == 0 && facts[heap->types[node]].traits & TRAIT_CONTAINER &&
            is_class_value_map(graph_type(heap, node)))
            reach(tree, node, AT_START, AT_CLASS);
    }
    spread(tree, heap, NULL, done);
}

static bool grow(growing_tree *tree, const graph *heap, path_search search, const node_list *settled,
                 hl_error *error) {
    BULK(tree->parents, (size_t)heap->node_count + 1, error);
    BULK(tree->edges, (size_t)heap->node_count + 1, error);
    if (!BULK(tree->order, (size_t)heap->node_count + 1, error)) return false;
    for (size_t i = 0; i < settled->count; i++) reach(tree, settled->items[i], AT_START, AT_CLASS);
    uint32_t classes = tree->count;
    reach_roots(tree, heap, THREADS, THREADS);
    reach_roots(tree, heap, GLOBALS, GLOBALS);
    if (search.is_steady) {
        spread_steadily(tree, heap, search, classes);
        if (!summary_has_identity(&heap->recording->summary)) reach_class_values(tree, heap, search.facts);
    } else {
        reach_roots(tree, heap, PROGRAMS_LOCALS, OTHER_ROOTS);
        spread(tree, heap, NULL, 0);
    }
    return true;
}

/* Which classes are settled depends on the whole file, so their nodes are a part of the tree's name in the
 * cache. */
bool path_tree_open(path_tree *tree, const graph *heap, path_search search, hl_error *error) {
    *tree = (path_tree){0};
    node_list settled = {0};
    for (uint32_t number = 1; number <= source_class_count(heap->recording); number++) {
        uint32_t node = search.facts[number].is_settled
                            ? id_index_find(&heap->index, source_class(heap->recording, number)->object)
                            : 0;
        if (node != 0 && !array_push(&settled, node)) (void)fail_memory(error);
    }
    hash128 variant =
        hash_bytes((hash128){search.is_steady, 0}, settled.items, settled.count * sizeof *settled.items);
    if (search.postponed_edges)
        variant = hash_bytes(variant, search.postponed_edges, (heap->edge_count / 64 + 1) * sizeof(uint64_t));
    column *columns = tree->set.columns;
    if (source_goes_on(heap->recording, heap->dump, error) &&
        !graph_load_derived(heap, &tree->set, "paths", variant)) {
        growing_tree grown = {0};
        bool ok = grow(&grown, heap, search, &settled, error);
        columns[TREE_PARENTS] = COLUMN(grown.parents, heap->node_count + 1);
        columns[TREE_EDGES] = COLUMN(grown.edges, heap->node_count + 1);
        columns[TREE_ORDER] = COLUMN(grown.order, grown.count);
        if (ok) column_set_store(&tree->set);
    }
    array_free(&settled);
    tree->parents = columns[TREE_PARENTS].items;
    tree->edges = columns[TREE_EDGES].items;
    tree->order = columns[TREE_ORDER].items;
    tree->count = (uint32_t)(columns[TREE_ORDER].bytes / sizeof *tree->order);
    return error->status == HL_OK;
}

void path_tree_close(path_tree *tree) {
    column_set_free(&tree->set);
}

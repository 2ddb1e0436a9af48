/* Lengauer and Tarjan's algorithm with path compression. Its simpler rival, Semi-NCA, is quadratic on a long
 * list whose items are also held elsewhere. */
#include "snapshot/columns/dominators.h"

#include "base/os/bulk.h"

/* An edge that the depth-first tree does not have. */
typedef struct cross_edge {
    uint32_t from;
    uint32_t to;
} cross_edge;

enum { LOOK_AHEAD = 16 };
enum { TREE_DOMINATORS, TREE_RETAINED, TREE_STRONG };

/* A *vertex* is a node's place in a depth-first order, in which each comes after its dominator. */
typedef struct builder {
    const graph *heap;
    uint32_t *vertices; /* by node; all else is by vertex */
    uint32_t *dominators;
    uint32_t count;
    uint32_t frozen;   /* edges to vertices up to this one do not count */
    uint32_t *parents; /* later, ancestors in the forest */
    uint32_t *semis;   /* until a vertex has its semidominator, where its cross edges start in `sources` */
    uint32_t *labels;
    uint32_t *stack; /* in the search, each level's next edge */
    cross_edge *cross_edges;
    uint32_t *sources; /* of the cross edges, in order of their targets */
    uint32_t cross_count;
    uint64_t *strong;
} builder;

/* In `vertices`: a thread whose turn as a root is still to come. No edge to a root counts. */
#define AWAITED UINT32_MAX

/* True if the node is new. */
static inline bool arrive(builder *state, uint32_t from, uint32_t node) {
    uint32_t vertex = state->vertices[node];
    if (vertex == 0) {
        state->vertices[node] = ++state->count;
        state->parents[state->count] = from;
        return true;
    }
    if (vertex > state->frozen && vertex != from && vertex != AWAITED)
        state->cross_edges[state->cross_count++] = (cross_edge){from, vertex};
    return false;
}

/* A counting sort. It is apart from the search, so that their cache misses can overlap. */
static void sort_cross_edges(builder *state) {
    const cross_edge *edges = state->cross_edges;
    for (uint32_t at = 0; at < state->cross_count; at++) state->semis[edges[at].to]++;
    for (uint32_t vertex = 1; vertex <= state->count; vertex++)
        state->semis[vertex] += state->semis[vertex - 1];
    for (uint32_t at = 0; at < state->cross_count; at++) {
        if (at + LOOK_AHEAD < state->cross_count)
            __builtin_prefetch(&state->semis[edges[at + LOOK_AHEAD].to]);
        state->sources[--state->semis[edges[at].to]] = edges[at].from;
    }
}

PREFETCHER prefetch_node(const builder *state, uint32_t node) {
    __builtin_prefetch(&state->vertices[node]);
    __builtin_prefetch(&state->heap->first_edges[node]);
    __builtin_prefetch(&state->heap->types[node]);
}

PREFETCHER prefetch_targets(const builder *state, uint32_t edge) {
    for (int left = 3; left > 0 && edge != 0; left--, edge = graph_next_edge(state->heap, edge))
        prefetch_node(state, graph_target(state->heap, edge));
}

/* In a long array, each of three later elements is brought one step nearer. */
PREFETCHER prefetch_elements(const builder *state, uint32_t edge) {
    enum { STEP = 3 };
    const graph *heap = state->heap;
    if (edge + 3 * STEP > heap->edge_count ||
        (heap->targets[edge] | heap->targets[edge + 1] | heap->targets[edge + 2] | heap->targets[edge + 3]) &
            LAST_EDGE)
        return;
    prefetch_node(state, graph_target(heap, edge + 3 * STEP));
    __builtin_prefetch(&heap->targets[heap->first_edges[graph_target(heap, edge + 2 * STEP)]]);
    prefetch_targets(state, heap->first_edges[graph_target(heap, edge + STEP)]);
}

/* A node's link to its class is followed first, on top of its own edges. */
static void search_from(builder *state, uint32_t vertex, uint32_t root) {
    const graph *heap = state->heap;
    uint32_t depth = 0;
    for (uint32_t node = root;;) {
        while (node != 0 && arrive(state, vertex, node)) {
            vertex = state->count;
            state->stack[++depth] = heap->first_edges[node];
            prefetch_targets(state, heap->first_edges[node]);
            node = graph_class_link(heap, node);
        }
        for (; depth > 0 && state->stack[depth] == 0; depth--) vertex = state->parents[vertex];
        if (depth == 0) return;
        prefetch_elements(state, state->stack[depth]);
        node = graph_target(heap, state->stack[depth]);
        state->stack[depth] = graph_next_edge(heap, state->stack[depth]);
    }
}

/* A thread's locals are searched while it is still the top of the search, as its last edges. */
static bool search_roots(builder *state, hl_error *error) {
    const graph *heap = state->heap;
    const graph_root *roots = heap->roots.items;
    id_map first_locals = {0}; /* a thread's node -> a root's position + 1 */
    uint32_t *next_locals = NULL;
    bool ok = BULK(next_locals, heap->roots.count + 1, error);
    for (size_t i = 0; i < heap->roots.count; i++) {
        if (roots[i].kind == HL_ROOT_THREAD) state->vertices[roots[i].node] = AWAITED;
    }
    for (size_t i = heap->roots.count; ok && i > 0; i--) {
        uint32_t thread = id_index_find(&heap->index, roots[i - 1].thread);
        uint64_t key = state->vertices[thread] == AWAITED ? thread : UINT64_MAX;
        next_locals[i] = (uint32_t)id_map_get(&first_locals, key);
        ok = id_map_put(&first_locals, key, i);
    }
    for (uint64_t at = id_map_get(&first_locals, UINT64_MAX); ok && at != 0; at = next_locals[at]) {
        uint32_t node = roots[at - 1].node;
        bool is_thread = state->vertices[node] == AWAITED;
        if (is_thread) state->vertices[node] = 0;
        search_from(state, 0, node);
        for (uint64_t local = is_thread ? id_map_get(&first_locals, node) : 0; local != 0;
             local = next_locals[local])
            search_from(state, state->vertices[node], roots[local - 1].node);
    }
    id_map_free(&first_locals);
    bulk_free(next_locals);
    return ok || fail_memory(error);
}

static void search(builder *state, hl_error *error) {
    const graph *heap = state->heap;
    if (!search_roots(state, error)) return;
    state->frozen = state->count;
    for (size_t i = 0; i < heap->weak_pointers.count; i++)
        search_from(state, 0, heap->weak_pointers.items[i].to);
    for (uint32_t node = 1; state->count < heap->node_count; node++) {
        if (state->vertices[node] == 0) search_from(state, 0, node);
    }
}

/* The vertex with the least semidominator on the forest's path to `vertex`. Those above `current` are linked.
 */
static inline uint32_t evaluate(builder *state, uint32_t vertex, uint32_t current) {
    uint32_t *parents = state->parents;
    uint32_t *labels = state->labels;
    uint32_t depth = 0;
    for (uint32_t at = vertex; parents[at] > current; at = parents[at]) state->stack[depth++] = at;
    while (depth > 0) {
        uint32_t at = state->stack[--depth];
        if (state->semis[labels[parents[at]]] < state->semis[labels[at]]) labels[at] = labels[parents[at]];
        parents[at] = parents[parents[at]];
    }
    return labels[vertex];
}

/* `dominators` first holds each vertex's bucket, then its link in a bucket, and then its result. */
static void empty_bucket(builder *state, uint32_t current) {
    uint32_t *dominators = state->dominators;
    for (uint32_t vertex = dominators[current], next = 0; vertex != 0; vertex = next) {
        next = dominators[vertex];
        uint32_t least = evaluate(state, vertex, current);
        dominators[vertex] = state->semis[least] < current ? least : current;
    }
}

PREFETCHER prefetch_vertex(const builder *state, uint32_t vertex) {
    __builtin_prefetch(&state->parents[vertex]);
    __builtin_prefetch(&state->labels[vertex]);
    __builtin_prefetch(&state->semis[vertex]);
}

/* The first steps of the paths that later edges will have evaluated. */
PREFETCHER prefetch_sources(const builder *state, uint32_t at) {
    if (at < LOOK_AHEAD) return;
    prefetch_vertex(state, state->sources[at - LOOK_AHEAD]);
    prefetch_vertex(state, state->parents[state->sources[at - LOOK_AHEAD / 2]]);
}

static void find_dominators(builder *state) {
    uint32_t *dominators = state->dominators;
    for (uint32_t current = state->count, at = state->cross_count; current > 0; current--) {
        empty_bucket(state, current);
        uint32_t semi = state->parents[current];
        while (at > state->semis[current]) {
            uint32_t from = state->sources[--at];
            prefetch_sources(state, at);
            uint32_t candidate = from < current ? from : state->semis[evaluate(state, from, current)];
            if (candidate < semi) semi = candidate;
        }
        state->semis[current] = semi;
        state->labels[current] = current;
        dominators[current] = semi == state->parents[current] ? semi : dominators[semi];
        if (semi != state->parents[current]) dominators[semi] = current;
    }
    empty_bucket(state, 0);
    dominators[0] = 0;
    for (uint32_t vertex = 1; vertex <= state->count; vertex++) {
        if (dominators[vertex] != state->semis[vertex]) dominators[vertex] = dominators[dominators[vertex]];
    }
}

/* Frees the array, and leaves the pointer null. */
static void discard(uint32_t **array) {
    bulk_free(*array);
    *array = NULL;
}

static void build_by_vertex(builder *state, graph *heap, hl_error *error) {
    size_t count = (size_t)heap->node_count + 1;
    BULK(state->vertices, count, error);
    BULK(state->parents, count, error);
    BULK(state->stack, count, error);
    /* Most of this is never touched. */
    size_t arrivals = heap->edge_count + heap->roots.count + heap->weak_pointers.count + count;
    if (BULK(state->cross_edges, arrivals, error)) search(state, error);
    column_set_release(&heap->set, 0);
    source_goes_on(heap->recording, heap->dump, error);
    BULK(state->semis, count, error);
    if (BULK(state->sources, state->cross_count, error)) sort_cross_edges(state);
    bulk_free(state->cross_edges);
    BULK(state->labels, count, error);
    if (BULK(state->dominators, count, error)) find_dominators(state);
    discard(&state->semis);
    discard(&state->stack);
    discard(&state->sources);
}

/* A multiple of 64, so that no two pieces share a word of bits. */
enum { PIECE_NODES = 1 << 18 };

static uint32_t end_of_piece(const builder *state, size_t piece) {
    return (piece + 1) * PIECE_NODES <= state->count ? (uint32_t)(piece + 1) * PIECE_NODES : state->count + 1;
}

/* `labels` becomes the node of each vertex. */
static bool name_vertices(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker, (void)error;
    const builder *state = context;
    for (uint32_t node = (uint32_t)piece * PIECE_NODES, end = end_of_piece(state, piece); node < end;
         node++) {
        state->labels[state->vertices[node]] = node;
        state->strong[node / 64] |= (uint64_t)(state->vertices[node] <= state->frozen) << node % 64;
    }
    return true;
}

/* `dominators` comes to hold nodes, and `parents` becomes the same by node. */
static bool name_dominators(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker, (void)error;
    const builder *state = context;
    for (uint32_t vertex = (uint32_t)piece * PIECE_NODES, end = end_of_piece(state, piece); vertex < end;
         vertex++)
        state->parents[state->labels[vertex]] = state->dominators[vertex] =
            state->labels[state->dominators[vertex]];
    return true;
}

static void add_up(const builder *state, uint64_t *retained) {
    const uint32_t *nodes = state->labels;
    for (uint32_t node = 1; node <= state->count; node++) retained[node] = graph_size(state->heap, node);
    for (uint32_t vertex = state->count; vertex > 0; vertex--) {
        if (vertex > 2 * LOOK_AHEAD) __builtin_prefetch(&retained[nodes[vertex - 2 * LOOK_AHEAD]]);
        retained[state->dominators[vertex]] += retained[nodes[vertex]];
    }
}

static bool build(column_set *set, graph *heap, hl_error *error) {
    builder state = {.heap = heap};
    size_t count = (size_t)heap->node_count + 1;
    uint64_t *retained = NULL;
    build_by_vertex(&state, heap, error);
    source_goes_on(heap->recording, heap->dump, error);
    BULK(state.strong, count / 64 + 1, error);
    parallel_run((parallel_job){&state, heap->node_count / PIECE_NODES + 1, .prepare = name_vertices}, error);
    discard(&state.vertices);
    parallel_run((parallel_job){&state, heap->node_count / PIECE_NODES + 1, .prepare = name_dominators},
                 error);
    if (BULK(retained, count, error)) add_up(&state, retained);
    discard(&state.labels);
    discard(&state.dominators);
    set->columns[TREE_DOMINATORS] = COLUMN(state.parents, count);
    set->columns[TREE_RETAINED] = COLUMN(retained, count);
    set->columns[TREE_STRONG] = COLUMN(state.strong, count / 64 + 1);
    if (retained) column_set_store(set);
    return retained;
}

bool dominators_open(dominator_tree *tree, graph *heap, hl_error *error) {
    *tree = (dominator_tree){.heap = heap};
    bool ok = graph_load_derived(heap, &tree->set, "dominators", NO_HASH) || build(&tree->set, heap, error);
    tree->dominators = tree->set.columns[TREE_DOMINATORS].items;
    tree->retained = tree->set.columns[TREE_RETAINED].items;
    tree->strong = tree->set.columns[TREE_STRONG].items;
    return ok;
}

void dominators_close(dominator_tree *tree) {
    column_set_free(&tree->set);
}

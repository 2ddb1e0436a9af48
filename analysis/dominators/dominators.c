/* Lengauer and Tarjan's algorithm with path compression. Its simpler rival, Semi-NCA, is quadratic on a long
 * list whose items are also held elsewhere. */
#include "analysis/dominators/dominators.h"

#include "analysis/graph/bulk.h"

/* An edge that the depth-first tree does not have, in a list for its target. */
typedef struct cross_edge {
    uint32_t from;
    uint32_t next;
} cross_edge;

typedef struct builder {
    const graph *heap;
    dominator_tree *tree;
    uint32_t count;
    uint32_t frozen;   /* edges to vertices up to this one do not count */
    uint32_t *parents; /* later, ancestors in the forest */
    uint32_t *semis;   /* until a vertex has its semidominator, the head of its cross edges */
    uint32_t *labels;
    uint32_t *stack; /* in the search, each level's next edge */
    cross_edge *cross_edges;
    uint32_t cross_count;
} builder;

/* True if the node is new. */
static inline bool arrive(builder *state, uint32_t from, uint32_t node) {
    uint32_t vertex = state->tree->vertices[node];
    if (vertex == 0) {
        state->tree->vertices[node] = ++state->count;
        state->parents[state->count] = from;
        return true;
    }
    if (vertex <= state->frozen || vertex == from) return false;
    uint32_t head = state->semis[vertex];
    if (from < vertex && head != 0 && state->cross_edges[head].from < vertex) {
        /* Of the edges from earlier vertices, only the earliest matters. */
        if (from < state->cross_edges[head].from) state->cross_edges[head].from = from;
    } else {
        state->cross_edges[++state->cross_count] = (cross_edge){from, head};
        state->semis[vertex] = state->cross_count;
    }
    return false;
}

/* A node's link to its class is followed first, on top of its own edges. */
static void search_from(builder *state, uint32_t root) {
    const graph *heap = state->heap;
    uint32_t vertex = 0;
    uint32_t depth = 0;
    for (uint32_t node = root;;) {
        while (node != 0 && arrive(state, vertex, node)) {
            vertex = state->count;
            state->stack[++depth] = heap->first_edges[node];
            node = heap->class_nodes[heap->types[node]];
        }
        for (; depth > 0 && state->stack[depth] == 0; depth--) vertex = state->parents[vertex];
        if (depth == 0) return;
        node = graph_target(heap, state->stack[depth]);
        state->stack[depth] = graph_next_edge(heap, state->stack[depth]);
    }
}

static void search(builder *state) {
    const graph *heap = state->heap;
    for (size_t i = 0; i < heap->roots.count; i++) search_from(state, heap->roots.items[i].node);
    state->frozen = state->tree->last_strong_vertex = state->count;
    for (size_t i = 0; i < heap->weak_pointers.count; i++)
        search_from(state, heap->weak_pointers.items[i].to);
    for (uint32_t node = 1; state->count < heap->node_count; node++) {
        if (state->tree->vertices[node] == 0) search_from(state, node);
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
    uint32_t *dominators = state->tree->dominators;
    for (uint32_t vertex = dominators[current], next = 0; vertex != 0; vertex = next) {
        next = dominators[vertex];
        uint32_t least = evaluate(state, vertex, current);
        dominators[vertex] = state->semis[least] < current ? least : current;
    }
}

static void find_dominators(builder *state) {
    uint32_t *dominators = state->tree->dominators;
    for (uint32_t current = state->count; current > 0; current--) {
        empty_bucket(state, current);
        uint32_t semi = state->parents[current];
        for (uint32_t at = state->semis[current]; at != 0; at = state->cross_edges[at].next) {
            uint32_t from = state->cross_edges[at].from;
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

static size_t most_cross_edges(const graph *heap) {
    size_t count = heap->roots.count + heap->weak_pointers.count + 1;
    for (uint32_t node = 1; node <= heap->node_count; node++) {
        count += heap->class_nodes[heap->types[node]] != 0;
        EACH_EDGE(edge, heap, node) {
            count++;
        }
    }
    return count;
}

bool dominators_build(dominator_tree *tree, graph *heap, bool may_drop_edges, hl_error *error) {
    *tree = (dominator_tree){.heap = heap};
    builder state = {.heap = heap, .tree = tree};
    size_t count = (size_t)heap->node_count + 1;
    BULK(tree->vertices, count, error);
    BULK(state.parents, count, error);
    BULK(state.semis, count, error);
    BULK(state.stack, count, error);
    if (BULK(state.cross_edges, most_cross_edges(heap), error)) search(&state);
    if (may_drop_edges) graph_drop_edges(heap);
    BULK(state.labels, count, error);
    if (BULK(tree->dominators, count, error)) find_dominators(&state);
    bulk_free(state.parents);
    bulk_free(state.semis);
    bulk_free(state.labels);
    bulk_free(state.stack);
    bulk_free(state.cross_edges);

    if (!BULK(tree->retained, count, error)) return false;
    for (uint32_t node = 1; node <= heap->node_count; node++)
        tree->retained[tree->vertices[node]] = graph_size(heap, node);
    for (uint32_t vertex = heap->node_count; vertex > 0; vertex--)
        tree->retained[tree->dominators[vertex]] += tree->retained[vertex];
    return true;
}

void dominators_free(dominator_tree *tree) {
    bulk_free(tree->vertices);
    bulk_free(tree->dominators);
    bulk_free(tree->retained);
}

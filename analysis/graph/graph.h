/* One dump as arrays. Its objects are nodes 1, 2, 3... in order of id. */
#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H

#include "analysis/source/source.h"
#include "base/containers/id_index.h"

/* In `targets`, on the last of a node's edges. */
#define LAST_EDGE (UINT32_C(1) << 31)

/* GCC drops a call to a function that only prefetches, unless it is inlined first. */
#define PREFETCHER static inline __attribute__((always_inline)) void

enum { GRAPH_MAX_NODES = INT32_MAX - 1 };
#define GRAPH_MAX_EDGES (UINT32_MAX - 1)

/* The kind of an object's link to its class. */
#define LINK_TO_CLASS ((hl_pointer_kind)0)

typedef struct graph_pointer {
    uint32_t from;
    uint32_t to;
    uint32_t index;
    uint8_t kind;
    uint8_t strength;
} graph_pointer;

typedef struct graph_root {
    uint32_t node;
    hl_root_kind kind;
    hl_id thread;
    uint32_t depth;
    const hl_method *method;
} graph_root;

typedef struct graph_sample {
    uint32_t node;
    const hl_frame *site;
} graph_sample;

typedef struct graph {
    const source *recording;
    uint32_t dump;
    uint32_t node_count;
    uint64_t pointer_count; /* of every strength */
    id_index index;
    uint32_t *types; /* class numbers */
    uint32_t *sizes; /* UINT32_MAX: in huge_sizes */
    id_map huge_sizes;

    /* Strong pointers. Those of a node lie together, from its first edge, which is 0 if it has none. */
    size_t edge_count;
    uint32_t *first_edges;
    uint32_t *targets;
    uint8_t *kinds; /* this and the next only if labels were asked for */
    uint32_t *indexes;

    uint32_t *class_nodes; /* by class number; 0 where a root makes the link to the class needless */
    ARRAY(graph_pointer) weak_pointers; /* referents, and the collector's own list of references */
    ARRAY(graph_root) roots;
    ARRAY(hl_thread) threads;
    ARRAY(graph_sample) samples;
    string_store strings;
} graph;

/* It reads the dump twice; `guest`, unless null, hears it once. Free the graph either way. */
bool graph_load(graph *heap, const source *recording, uint32_t dump, bool with_labels,
                const hl_listener *guest, hl_error *error);

/* The two halves of graph_load. The first only numbers the objects, and takes little memory. */
bool graph_index(graph *heap, const source *recording, uint32_t dump, const hl_listener *guest,
                 hl_error *error);
bool graph_fill(graph *heap, bool with_labels, hl_error *error);

void graph_drop_edges(graph *heap);
void graph_free(graph *heap);

/* "" if it has none. */
const char *graph_thread_name(const graph *heap, hl_id thread);

/* What a strong field of this name points to, or 0. It needs the labels. */
uint32_t graph_field_target(const graph *heap, uint32_t node, const char *name);

static inline uint32_t graph_target(const graph *heap, uint32_t edge) {
    return heap->targets[edge] & ~LAST_EDGE;
}

static inline uint32_t graph_next_edge(const graph *heap, uint32_t edge) {
    return heap->targets[edge] & LAST_EDGE ? 0 : edge + 1;
}

#define EACH_EDGE(edge, heap, node) \
    for (uint32_t(edge) = (heap)->first_edges[node]; (edge) != 0; (edge) = graph_next_edge(heap, edge))

static inline uint64_t graph_size(const graph *heap, uint32_t node) {
    return heap->sizes[node] != UINT32_MAX ? heap->sizes[node] : id_map_get(&heap->huge_sizes, node);
}

static inline const hl_class *graph_type(const graph *heap, uint32_t node) {
    return source_class(heap->recording, heap->types[node]);
}

static inline hl_id graph_id(const graph *heap, uint32_t node) {
    return id_index_id(&heap->index, node);
}

/* The class that the node stands for, if it is a java.lang.Class. */
static inline const hl_class *graph_mirrored(const graph *heap, uint32_t node) {
    return source_mirrored(heap->recording, graph_id(heap, node));
}

#endif

/* One dump as arrays. Its objects are nodes 1, 2, 3... in order of id. */
#ifndef SNAPSHOT_COLUMNS_GRAPH_H
#define SNAPSHOT_COLUMNS_GRAPH_H

#include "base/containers/bits.h"
#include "snapshot/columns/ids.h"

/* In `targets`, on the last of a node's edges. */
#define LAST_EDGE (UINT32_C(1) << 31)

enum { GRAPH_MAX_POINTERS = INT32_MAX - 1 };

/* The kind of an object's link to its class. */
#define LINK_TO_CLASS ((hl_pointer_kind)0)

typedef struct graph_pointer {
    uint32_t from;
    uint32_t to;
    uint32_t index;
    uint16_t kind;
    uint16_t strength;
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

/* Those that a search for dominators reads come first. */
enum {
    GRAPH_TYPES,
    GRAPH_FIRST_EDGES,
    GRAPH_TARGETS,
    GRAPH_WEAK_POINTERS,
    GRAPH_SIZES,
    GRAPH_KINDS,
    GRAPH_INDEXES,
    GRAPH_FACTS
};

/* The last column begins with the count of pointers, and then has these. */
typedef struct huge_size {
    uint64_t node;
    uint64_t bytes;
} huge_size;

typedef struct graph {
    const source *recording;
    uint32_t dump;
    uint32_t node_count;
    uint64_t pointer_count; /* of every strength */
    id_index index;         /* borrowed */
    const uint32_t *types;  /* class numbers */
    const uint32_t *sizes;  /* UINT32_MAX: in huge_sizes */
    id_map huge_sizes;

    /* Strong pointers. Those of a node lie together, from its first edge, which is 0 if it has none. A few
     * edges are of no node. */
    uint32_t edge_count;
    const uint32_t *first_edges;
    const uint32_t *targets;
    const uint8_t *kinds;
    const uint32_t *indexes;

    /* Referents, and the collector's own list of references, in order of `from`. */
    struct {
        const graph_pointer *items;
        size_t count;
    } weak_pointers;

    uint32_t *class_nodes; /* by class number; 0 where a root makes the link to the class needless */
    ARRAY(graph_root) roots;
    ARRAY(hl_thread) threads;
    ARRAY(graph_sample) samples;
    id_map thread_positions; /* id -> position in `threads` + 1 */
    string_store strings;

    hash128 variant; /* of what it is built from beside the dump */
    column_set set;
} graph;

/* Close it either way. */
bool graph_open(graph *heap, const source *recording, uint32_t dump, const dump_ids *ids, hl_error *error);
void graph_close(graph *heap);

/* As column_set_load, for columns that are built from the graph and from what `variant` is of. */
bool graph_load_derived(const graph *heap, column_set *set, const char *kind, hash128 variant);

/* The position of the first of the weak pointers that is from this node or a later one. */
size_t graph_first_weak(const graph *heap, uint32_t node);

/* "" if it has none. */
const char *graph_thread_name(const graph *heap, hl_id thread);

/* What a strong field of this name points to, or 0. */
uint32_t graph_field_target(const graph *heap, uint32_t node, const char *name);

/* The same for the subclass's field, where an ancestor has one of the same name. */
uint32_t graph_last_field_target(const graph *heap, uint32_t node, const char *name);

/* Likewise for a static field of the class that the node stands for, and for the referent of a Reference. */
uint32_t graph_static_target(const graph *heap, uint32_t node, const char *name);
uint32_t graph_referent(const graph *heap, uint32_t node);

/* The name of a static field of its own class that points to the node, as for an enum's constant; or null. */
const char *graph_constant_name(const graph *heap, uint32_t node);

static inline uint32_t graph_target(const graph *heap, uint32_t edge) {
    return heap->targets[edge] & ~LAST_EDGE;
}

static inline uint32_t graph_next_edge(const graph *heap, uint32_t edge) {
    return heap->targets[edge] & LAST_EDGE ? 0 : edge + 1;
}

#define EACH_EDGE(edge, heap, node) \
    for (uint32_t(edge) = (heap)->first_edges[node]; (edge) != 0; (edge) = graph_next_edge(heap, edge))

static inline graph_pointer graph_edge(const graph *heap, uint32_t from, uint32_t edge) {
    return (graph_pointer){from, graph_target(heap, edge), heap->indexes[edge], heap->kinds[edge], HL_STRONG};
}

/* The class that the object keeps alive, or 0. */
static inline uint32_t graph_class_link(const graph *heap, uint32_t node) {
    return heap->class_nodes[heap->types[node]];
}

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

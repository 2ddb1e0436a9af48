/* The dominator tree of a dump's strong pointers. An object retains all that only it keeps alive.
 * Objects without a strong path hang from the top of the tree, and take nothing from those that have one. */
#ifndef ANALYSIS_DOMINATORS_H
#define ANALYSIS_DOMINATORS_H

#include "analysis/graph/graph.h"

/* A *vertex* is a node's place in a depth-first order, in which each comes after its dominator. Vertex 0
 * stands for the roots. */
typedef struct dominator_tree {
    const graph *heap;
    uint32_t *vertices; /* by node */
    uint32_t *dominators;
    uint64_t *retained;
    uint32_t last_strong_vertex;
} dominator_tree;

/* With `may_drop_edges` it frees the graph's edges, to keep the peak low. Free the tree either way. */
bool dominators_build(dominator_tree *tree, graph *heap, bool may_drop_edges, hl_error *error);
void dominators_free(dominator_tree *tree);

static inline uint64_t retained_by(const dominator_tree *tree, uint32_t node) {
    return tree->retained[tree->vertices[node]];
}

#endif

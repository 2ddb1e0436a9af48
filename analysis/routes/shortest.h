/* A shortest strong path to every object. The statics of settled classes count as roots. */
#ifndef ANALYSIS_SHORTEST_H
#define ANALYSIS_SHORTEST_H

#include "analysis/graph/graph.h"
#include "analysis/routes/class_facts.h"

/* In `parents`. A path that begins at a settled class has AT_CLASS for its edge; one that begins at a root
 * has that root's position. An object's link to its class is edge 0. */
#define AT_START UINT32_MAX
#define AT_CLASS UINT32_MAX

typedef struct path_tree {
    uint32_t *parents; /* by node; 0 if it has no strong path */
    uint32_t *edges;   /* by node */
    uint32_t *order;   /* the nodes that have a path, each after its parent */
    uint32_t count;
} path_tree;

typedef struct path_search {
    const class_fact *facts;
    bool is_steady;      /* cleared references, and then locals, lead only to what nothing else holds */
    const bool *blocked; /* by node, or null: these are reached, and lead nowhere */
} path_search;

/* Free the tree either way. */
bool path_tree_build(path_tree *tree, const graph *heap, path_search search, hl_error *error);
void path_tree_free(path_tree *tree);

#endif

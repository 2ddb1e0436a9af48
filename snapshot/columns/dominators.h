/* The dominator tree of a dump's strong pointers. An object retains all that only it keeps alive, and a
 * thread keeps its locals alive. Objects without a strong path hang from the top of the tree, and take
 * nothing from those that have one. */
#ifndef SNAPSHOT_COLUMNS_DOMINATORS_H
#define SNAPSHOT_COLUMNS_DOMINATORS_H

#include "snapshot/columns/graph.h"

/* By node. Node 0 stands for the roots. */
typedef struct dominator_tree {
    const graph *heap;
    const uint32_t *dominators;
    const uint64_t *retained;
    const uint64_t *strong; /* a bit for each */
    column_set set;
} dominator_tree;

/* Building it gives back the memory of the graph's columns, to keep the peak low. Close it either way. */
bool dominators_open(dominator_tree *tree, graph *heap, hl_error *error);
void dominators_close(dominator_tree *tree);

static inline bool has_strong_path(const dominator_tree *tree, uint32_t node) {
    return has_bit(tree->strong, node);
}

#endif

/* The dominator tree with like objects merged, as a flame graph shows it. A *branch* is all the objects of
 * one class that hang from the objects of its parent by one field. The links of a chain or a tree share
 * theirs. */
#ifndef ANALYSIS_DOMINATORS_MERGED_TREE_H
#define ANALYSIS_DOMINATORS_MERGED_TREE_H

#include "analysis/routes/hop.h"
#include "snapshot/columns/dominators.h"

typedef struct branch {
    uint32_t parent; /* lower than its own number; branch 0 stands for the roots */
    uint32_t depth;
    uint64_t form;         /* its field and its class */
    const hl_field *field; /* null inside a collection, and where no field of the dominator points to it */
    uint32_t largest; /* the node that retains the most; 0 in the branch over all that has no strong path */
    uint64_t objects;
    uint64_t bytes;    /* of those */
    uint64_t retained; /* with the branches below */
} branch;

typedef struct merged_tree {
    const dominator_tree *tree;
    ARRAY(branch) branches;
    uint32_t *of_node;
} merged_tree;

/* Free it either way. */
bool merged_tree_build(merged_tree *merged, const dominator_tree *tree, hl_error *error);
void merged_tree_free(merged_tree *merged);

/* Such as "sessions: java.util.HashMap". */
void branch_put_name(buffer *out, const merged_tree *merged, uint32_t number);

#endif

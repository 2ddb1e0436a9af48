/* Which objects one object retains. The cost is that of the objects asked about, and not of the heap. */
#ifndef ANALYSIS_DOMINATORS_SUBTREE_H
#define ANALYSIS_DOMINATORS_SUBTREE_H

#include "base/os/bulk.h"
#include "snapshot/columns/dominators.h"

enum { UNKNOWN_PLACE, INSIDE_SUBTREE, OUTSIDE_SUBTREE };

typedef struct dominated_set {
    const dominator_tree *tree;
    uint32_t top;    /* 0 for all objects */
    uint8_t *places; /* by node, filled in as they are asked for; free it with bulk_free */
} dominated_set;

static inline bool dominated_set_open(dominated_set *set, const dominator_tree *tree, uint32_t top,
                                      hl_error *error) {
    *set = (dominated_set){tree, top, NULL};
    if (!BULK(set->places, (size_t)tree->heap->node_count + 1, error)) return false;
    set->places[0] = OUTSIDE_SUBTREE;
    set->places[top] = INSIDE_SUBTREE;
    return true;
}

/* The top itself counts. */
static inline bool is_dominated(const dominated_set *set, uint32_t node) {
    const uint32_t *dominators = set->tree->dominators;
    if (set->top == 0) return true;
    if (set->tree->retained[node] > set->tree->retained[set->top]) return false;
    uint32_t known = node;
    while (set->places[known] == UNKNOWN_PLACE) known = dominators[known];
    for (uint32_t at = node; at != known; at = dominators[at]) set->places[at] = set->places[known];
    return set->places[known] == INSIDE_SUBTREE;
}

#endif

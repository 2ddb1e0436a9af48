/* The objects, classes and loaders that retain the most. */
#ifndef ANALYSIS_RANKINGS_H
#define ANALYSIS_RANKINGS_H

#include "analysis/dominators/indirect.h"

typedef enum ranking_measure { BY_RETAINED, BY_SOFT, BY_NATIVE, BY_ALL } ranking_measure;

typedef struct ranking_query {
    uint64_t top;
    uint32_t under;            /* only what this node dominates; 0 for all */
    const char *class_pattern; /* or null; a class with statics and no instance stands in for its instances */
    bool folds_chains;         /* leave out an object whose dominator has its class */
    bool is_direct;            /* only the children of `under` */
    ranking_measure measure;   /* of objects, which need the table too */
    const indirect_table *indirect;
} ranking_query;

typedef struct ranked_object {
    uint32_t node;
    uint32_t parent;   /* its nearest dominator that is listed too, or 0 */
    uint64_t retained; /* by the query's measure */
    uint32_t edge;     /* one from its dominator, or 0 */
} ranked_object;

typedef struct ranked_group {
    const hl_class *type; /* for a loader, one of its classes */
    uint64_t objects;
    uint64_t bytes;
    uint64_t retained; /* by its objects, each counted unless another of them dominates it */
} ranked_group;

typedef ARRAY(ranked_object) object_ranking;
typedef ARRAY(ranked_group) group_ranking;

/* Largest first. */
bool rank_objects(object_ranking *rows, const dominator_tree *tree, const ranking_query *query,
                  hl_error *error);

uint64_t count_children(const dominator_tree *tree, uint32_t node);

/* All of them, whatever the query's `top`. A loader's objects are itself, its classes and their instances. */
bool rank_groups(group_ranking *rows, const dominator_tree *tree, bool by_loader, const ranking_query *query,
                 hl_error *error);

#endif

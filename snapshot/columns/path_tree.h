/* A shortest strong path to every object. The statics of settled classes count as roots. */
#ifndef SNAPSHOT_COLUMNS_PATH_TREE_H
#define SNAPSHOT_COLUMNS_PATH_TREE_H

#include "snapshot/classes/class_facts.h"
#include "snapshot/columns/graph.h"

/* In `parents`. A path that begins at a settled class, or at the values of one in an HPROF file, has AT_CLASS
 * for its edge; one that begins at a root has that root's position. An object's link to its class is edge 0.
 */
#define AT_START UINT32_MAX
#define AT_CLASS UINT32_MAX

typedef struct path_tree {
    const uint32_t *parents; /* by node; 0 if it has no strong path */
    const uint32_t *edges;   /* by node */
    const uint32_t *order;   /* the nodes that have a path, each after its parent */
    uint32_t count;
    column_set set;
} path_tree;

typedef struct path_search {
    const class_fact *facts;
    bool is_steady; /* references and a class's pointers other than its statics, then the program's locals,
                       and then the JDK's, lead only to what nothing else holds */
    const uint64_t *
        postponed_edges; /* null, or a bit for each; a steady search takes these just before the references */
} path_search;

/* Close it either way. */
bool path_tree_open(path_tree *tree, const graph *heap, path_search search, hl_error *error);
void path_tree_close(path_tree *tree);

#endif

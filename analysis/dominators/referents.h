/* What only soft references, or only those of finalizers, keep alive. */
#ifndef ANALYSIS_DOMINATORS_REFERENTS_H
#define ANALYSIS_DOMINATORS_REFERENTS_H

#include "snapshot/columns/graph.h"

/* Set the first group and zero the rest. */
typedef struct referent_search {
    const graph *heap;
    const uint64_t *strong; /* a bit for each node that has a strong path */

    /* Hears once of each object, after the one that points to it, with the reference that has a strong path
     * and leads to it first. False if memory is short. */
    bool (*visit)(void *context, graph_pointer into, uint32_t reference);
    void *context;

    uint64_t *visited; /* a bit for each; free it with bulk_free */
} referent_search;

/* A later search passes over what an earlier one has visited. */
bool referents_visit(referent_search *search, hl_strength strength, hl_error *error);

#endif

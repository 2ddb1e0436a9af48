/* What each object keeps alive beyond its retained size: through the soft references that it retains, and
 * outside the heap through its buffers. */
#ifndef ANALYSIS_DOMINATORS_INDIRECT_H
#define ANALYSIS_DOMINATORS_INDIRECT_H

#include "snapshot/columns/dominators.h"

typedef struct indirect_bytes {
    uint64_t node;
    uint64_t soft;
    uint64_t native;
} indirect_bytes;

typedef struct indirect_table {
    const indirect_bytes *items; /* of the few objects that have any, in order of node */
    size_t count;
    const uint64_t *softly_held; /* a bit for each node */
    column_set set;
} indirect_table;

/* Close it either way. */
bool indirect_open(indirect_table *table, const dominator_tree *tree, hl_error *error);
void indirect_close(indirect_table *table);

/* Node 0 has those of the whole heap. */
indirect_bytes indirect_of(const indirect_table *table, uint32_t node);

#endif

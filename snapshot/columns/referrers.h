/* The pointers to each object, of every strength, and the links of instances to their classes. */
#ifndef SNAPSHOT_COLUMNS_REFERRERS_H
#define SNAPSHOT_COLUMNS_REFERRERS_H

#include "snapshot/columns/graph.h"

/* Edge 0 is a link to a class. Past the graph's edges come its weak pointers. */
typedef struct referrer {
    uint32_t from;
    uint32_t edge;
} referrer;

typedef struct referrer_table {
    const uint32_t *starts; /* by node, and one more */
    const referrer *items;  /* each node's in order of `from`, the weak ones last */
    column_set set;
} referrer_table;

/* Close it either way. */
bool referrers_open(referrer_table *table, const graph *heap, hl_error *error);
void referrers_close(referrer_table *table);

#define EACH_REFERRER(each, table, node)                                  \
    for (const referrer *(each) = (table)->items + (table)->starts[node]; \
         (each) < (table)->items + (table)->starts[(node) + 1]; (each)++)

static inline bool referrer_is_strong(const graph *heap, const referrer *each) {
    return each->edge <= heap->edge_count;
}

static inline graph_pointer referrer_pointer(const graph *heap, const referrer *each) {
    if (each->edge == 0)
        return (graph_pointer){each->from, graph_class_link(heap, each->from), 0, LINK_TO_CLASS, HL_STRONG};
    return referrer_is_strong(heap, each) ? graph_edge(heap, each->from, each->edge)
                                          : heap->weak_pointers.items[each->edge - heap->edge_count - 1];
}

#endif

#ifndef SNAPSHOT_COLUMNS_GRAPH_BUILDER_H
#define SNAPSHOT_COLUMNS_GRAPH_BUILDER_H

#include "snapshot/columns/graph.h"

/* Fills the columns of a graph that has only its ids. `discovered` has, by class number, the index + 1 of the
 * field in which the collector lists references, or 0. */
bool graph_build(graph *heap, const uint32_t *discovered, hl_error *error);

#endif

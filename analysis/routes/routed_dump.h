/* A dump with a route for each of its objects. */
#ifndef ANALYSIS_ROUTES_ROUTED_DUMP_H
#define ANALYSIS_ROUTES_ROUTED_DUMP_H

#include "analysis/routes/routes.h"
#include "snapshot/snapshot.h"

/* It must not move. */
typedef struct routed_dump {
    snapshot columns;
    const graph *heap;
    const path_tree *tree;
    uint32_t *routes; /* by node */
} routed_dump;

/* Both of the next two. Free it either way. */
bool routed_dump_load(routed_dump *dump, const source *recording, uint32_t number, route_map *map,
                      hl_error *error);

/* Several dumps may be opened at once, but a map routes only one at a time. */
bool routed_dump_open(routed_dump *dump, const source *recording, uint32_t number, const class_fact *facts,
                      hl_error *error);
bool routed_dump_route(routed_dump *dump, route_map *map, hl_error *error);

/* The first in two halves, between which the graph tells which edges to postpone. Those may be null. */
bool routed_dump_open_graph(routed_dump *dump, const source *recording, uint32_t number, hl_error *error);
bool routed_dump_find_paths(routed_dump *dump, const class_fact *facts, const uint64_t *postponed_edges,
                            hl_error *error);

/* Accepts a zeroed one, and leaves it so. */
void routed_dump_free(routed_dump *dump);

#endif

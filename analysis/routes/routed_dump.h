/* A dump with a route for each of its objects. */
#ifndef ANALYSIS_ROUTED_DUMP_H
#define ANALYSIS_ROUTED_DUMP_H

#include "analysis/routes/routes.h"

typedef struct routed_dump {
    graph heap;
    path_tree tree;
    uint32_t *routes; /* by node */
} routed_dump;

/* For a zeroed one whose `heap` has been loaded with labels. */
bool routed_dump_route(routed_dump *dump, route_map *map, hl_error *error);

/* Loads and routes. Free it either way. */
bool routed_dump_load(routed_dump *dump, const source *recording, uint32_t number, route_map *map,
                      hl_error *error);
void routed_dump_free(routed_dump *dump);

#endif

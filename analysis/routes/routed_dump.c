#include "analysis/routes/routed_dump.h"

#include "base/os/bulk.h"

bool routed_dump_route(routed_dump *dump, route_map *map, hl_error *error) {
    if (!path_tree_build(&dump->tree, &dump->heap, (path_search){.facts = map->facts, .is_steady = true},
                         error))
        return false;
    dump->routes = routes_assign(map, &dump->heap, &dump->tree, error);
    return dump->routes != NULL;
}

bool routed_dump_load(routed_dump *dump, const source *recording, uint32_t number, route_map *map,
                      hl_error *error) {
    *dump = (routed_dump){0};
    return graph_load(&dump->heap, recording, number, true, NULL, error) &&
           routed_dump_route(dump, map, error);
}

void routed_dump_free(routed_dump *dump) {
    graph_free(&dump->heap);
    path_tree_free(&dump->tree);
    bulk_free(dump->routes);
    dump->routes = NULL;
}

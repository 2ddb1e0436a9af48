#include "analysis/routes/routed_dump.h"

#include "base/os/bulk.h"

bool routed_dump_open_graph(routed_dump *dump, const source *recording, uint32_t number, hl_error *error) {
    *dump = (routed_dump){.columns = snapshot_of(recording, number)};
    return (dump->heap = snapshot_graph(&dump->columns, error));
}

bool routed_dump_find_paths(routed_dump *dump, const class_fact *facts, const uint64_t *postponed_edges,
                            hl_error *error) {
    return (dump->tree = snapshot_paths(&dump->columns, (path_search){facts, true, postponed_edges}, error));
}

bool routed_dump_open(routed_dump *dump, const source *recording, uint32_t number, const class_fact *facts,
                      hl_error *error) {
    return routed_dump_open_graph(dump, recording, number, error) &&
           routed_dump_find_paths(dump, facts, NULL, error);
}

bool routed_dump_route(routed_dump *dump, route_map *map, hl_error *error) {
    return (dump->routes = routes_assign(map, dump->heap, dump->tree, error));
}

bool routed_dump_load(routed_dump *dump, const source *recording, uint32_t number, route_map *map,
                      hl_error *error) {
    return routed_dump_open(dump, recording, number, map->facts, error) &&
           routed_dump_route(dump, map, error);
}

void routed_dump_free(routed_dump *dump) {
    snapshot_close(&dump->columns);
    bulk_free(dump->routes);
    *dump = (routed_dump){0};
}

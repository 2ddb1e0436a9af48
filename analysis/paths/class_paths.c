#include "analysis/paths/class_paths.h"

#include "analysis/routes/routed_dump.h"
#include "base/os/bulk.h"

static int most_objects_first(const void *left, const void *right) {
    const merged_path *a = left;
    const merged_path *b = right;
    if (a->objects != b->objects) return a->objects > b->objects ? -1 : 1;
    return (a->route > b->route) - (a->route < b->route);
}

static bool merge(class_paths *result, const routed_dump *dump, const char *pattern, hl_error *error) {
    const graph *heap = dump->heap;
    merged_path *by_route = NULL;
    bool *is_matched = source_match_classes(heap->recording, pattern, error);
    bool ok = BULK(by_route, result->map.routes.count, error) && is_matched;
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        if (!is_matched[heap->types[node]]) continue;
        merged_path *path = &by_route[dump->routes[node]];
        if (path->objects++ == 0) path->example = graph_id(heap, node);
        path->route = dump->routes[node];
        path->bytes += graph_size(heap, node);
    }
    for (size_t i = 0; ok && i < result->map.routes.count; i++) {
        ok = by_route[i].objects == 0 || array_push(&result->paths, by_route[i]) || fail_memory(error);
    }
    bulk_free(by_route);
    free(is_matched);
    return ok;
}

bool class_paths_find(class_paths *result, const source *recording, uint32_t dump, const char *pattern,
                      hl_error *error) {
    *result = (class_paths){.facts = class_facts_learn(recording, 0, error)};
    result->map.facts = result->facts;
    routed_dump routed = {0};
    bool ok = result->facts && routed_dump_load(&routed, recording, dump, &result->map, error) &&
              merge(result, &routed, pattern, error);
    routed_dump_free(&routed);
    if (result->paths.count > 0)
        qsort(result->paths.items, result->paths.count, sizeof(merged_path), most_objects_first);
    return ok;
}

void class_paths_free(class_paths *result) {
    free(result->facts);
    routes_free(&result->map);
    array_free(&result->paths);
}

#include "analysis/leaks/stale.h"

#include "analysis/graph/bulk.h"

bool *find_stale(const routed_dump *dump, const class_fact *facts, hl_error *error) {
    const graph *heap = &dump->heap;
    const path_tree *tree = &dump->tree;
    bool *is_stale = NULL;
    if (!BULK(is_stale, (size_t)heap->node_count + 1, error)) return NULL;
    for (uint32_t node = 1; node <= heap->node_count; node++)
        is_stale[node] = facts[heap->types[node]].traits & TRAIT_REFERENCE;
    for (size_t i = 0; i < heap->weak_pointers.count; i++) {
        const graph_pointer *pointer = &heap->weak_pointers.items[i];
        if (pointer->strength != HL_STRONG && tree->parents[pointer->to] != 0)
            is_stale[pointer->from] = false;
    }
    for (uint32_t node = 1; node <= heap->node_count; node++) {
        uint32_t parent = tree->parents[node];
        if (!is_stale[node] || !(facts[heap->types[node]].traits & TRAIT_REFERENCE) || parent == 0 ||
            parent == AT_START)
            continue;
        if ((facts[heap->types[parent]].traits & (TRAIT_ENTRY | TRAIT_REFERENCE)) == TRAIT_ENTRY)
            is_stale[parent] = true;
    }
    for (uint32_t at = 0; at < tree->count; at++) {
        uint32_t node = tree->order[at];
        uint32_t parent = tree->parents[node];
        /* The next entry of the same collection is judged by itself. */
        if (parent != AT_START && is_stale[parent] && dump->routes[parent] != dump->routes[node])
            is_stale[node] = true;
    }
    return is_stale;
}

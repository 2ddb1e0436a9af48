#include "analysis/leaks/stale.h"

#include "analysis/graph/bulk.h"

enum { STALE_ITSELF = 1, HELD_BY_STALE = 2 };

uint8_t *find_stale(const routed_dump *dump, const class_fact *facts, hl_error *error) {
    const graph *heap = &dump->heap;
    const path_tree *tree = &dump->tree;
    uint8_t *is_stale = NULL;
    if (!BULK(is_stale, (size_t)heap->node_count + 1, error)) return NULL;
    for (uint32_t node = 1; node <= heap->node_count; node++)
        is_stale[node] = facts[heap->types[node]].traits & TRAIT_REFERENCE ? STALE_ITSELF : 0;
    for (size_t i = 0; i < heap->weak_pointers.count; i++) {
        const graph_pointer *pointer = &heap->weak_pointers.items[i];
        if (pointer->strength != HL_STRONG && tree->parents[pointer->to] != 0) is_stale[pointer->from] = 0;
    }
    for (uint32_t node = 1; node <= heap->node_count; node++) {
        uint32_t parent = tree->parents[node];
        if (!is_stale[node] || !(facts[heap->types[node]].traits & TRAIT_REFERENCE) || parent == 0 ||
            parent == AT_START)
            continue;
        if ((facts[heap->types[parent]].traits & (TRAIT_ENTRY | TRAIT_REFERENCE)) == TRAIT_ENTRY)
            is_stale[parent] = STALE_ITSELF;
    }
    for (uint32_t at = 0; at < tree->count; at++) {
        uint32_t node = tree->order[at];
        uint32_t parent = tree->parents[node];
        if (parent == AT_START || !is_stale[parent]) continue;
        /* The next entry of the same collection is judged by itself. */
        if (is_stale[parent] == HELD_BY_STALE || dump->routes[parent] != dump->routes[node])
            is_stale[node] = HELD_BY_STALE;
    }
    return is_stale;
}

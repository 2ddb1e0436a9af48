#include "analysis/leaks/stale.h"

#include "base/os/bulk.h"

#include <string.h>

enum { STALE_ITSELF = 1, HELD_BY_STALE = 2 };

static bool mark_what_stale_objects_hold(const routed_dump *dump, uint8_t *is_stale) {
    ARRAY(uint32_t) waiting = {0};
    bool ok = true;
    for (uint32_t node = 1; ok && node <= dump->heap->node_count; node++) {
        ok = is_stale[node] != STALE_ITSELF || array_push(&waiting, node);
        while (ok && waiting.count > 0) {
            uint32_t holder = waiting.items[--waiting.count];
            EACH_EDGE(edge, dump->heap, holder) {
                uint32_t held = graph_target(dump->heap, edge);
                if (dump->tree->parents[held] != holder || is_stale[held] & HELD_BY_STALE) continue;
                /* The next entry of the same collection is judged by itself. */
                if (is_stale[holder] == STALE_ITSELF && dump->routes[holder] == dump->routes[held]) continue;
                is_stale[held] |= HELD_BY_STALE;
                ok = ok && array_push(&waiting, held);
            }
            uint32_t type = dump->heap->class_nodes[dump->heap->types[holder]];
            if (type == 0 || dump->tree->parents[type] != holder || is_stale[type] & HELD_BY_STALE) continue;
            is_stale[type] |= HELD_BY_STALE;
            ok = ok && array_push(&waiting, type);
        }
    }
    array_free(&waiting);
    return ok;
}

/* An object's shortest path may lead through a stale one though the program holds it too. */
static bool unmark_what_others_hold(const routed_dump *dump, uint8_t *is_stale) {
    enum { BLOCK = 256 };
    ARRAY(uint32_t) waiting = {0};
    bool *block_has_any =
        calloc(dump->heap->node_count / BLOCK + 1, sizeof(bool)); /* it stays in the cache */
    bool ok = block_has_any;
    const uint8_t *end = is_stale + dump->heap->node_count + 1;
    for (const uint8_t *at = is_stale; ok && (at = memchr(at, HELD_BY_STALE, (size_t)(end - at))); at++)
        block_has_any[(at - is_stale) / BLOCK] = true;
    for (uint32_t node = 1; ok && node <= dump->heap->node_count; node++) {
        if (is_stale[node] || dump->tree->parents[node] == 0) continue;
        for (uint32_t holder = node; ok && holder != 0;
             holder = waiting.count ? waiting.items[--waiting.count] : 0) {
            EACH_EDGE(edge, dump->heap, holder) {
                uint32_t held = graph_target(dump->heap, edge);
                if (!block_has_any[held / BLOCK] || is_stale[held] != HELD_BY_STALE) continue;
                is_stale[held] = 0;
                ok = ok && array_push(&waiting, held);
            }
        }
    }
    free(block_has_any);
    array_free(&waiting);
    return ok;
}

uint8_t *find_stale(const routed_dump *dump, const class_fact *facts, hl_error *error) {
    const graph *heap = dump->heap;
    const path_tree *tree = dump->tree;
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
    if (mark_what_stale_objects_hold(dump, is_stale) && unmark_what_others_hold(dump, is_stale))
        return is_stale;
    bulk_free(is_stale);
    (void)fail_memory(error);
    return NULL;
}

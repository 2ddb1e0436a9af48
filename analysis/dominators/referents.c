#include "analysis/dominators/referents.h"

#include "base/os/bulk.h"

typedef ARRAY(uint32_t) node_list;

static bool reach(referent_search *search, node_list *pending, graph_pointer into, uint32_t reference) {
    if (has_bit(search->strong, into.to) || has_bit(search->visited, into.to)) return true;
    set_bit(search->visited, into.to);
    return search->visit(search->context, into, reference) && array_push(pending, into.to);
}

static bool spread(referent_search *search, node_list *pending, hl_strength strength, uint32_t reference) {
    const graph *heap = search->heap;
    const graph_pointer *weak = heap->weak_pointers.items;
    bool ok = true;
    while (ok && pending->count > 0) {
        uint32_t node = pending->items[--pending->count];
        EACH_EDGE(edge, heap, node)
        ok = ok && reach(search, pending, graph_edge(heap, node, edge), reference);
        for (size_t i = graph_first_weak(heap, node); i < heap->weak_pointers.count && weak[i].from == node;
             i++)
            ok = ok && (weak[i].strength != strength || reach(search, pending, weak[i], reference));
    }
    return ok;
}

bool referents_visit(referent_search *search, hl_strength strength, hl_error *error) {
    const graph *heap = search->heap;
    node_list pending = {0};
    bool ok = search->visited || BULK(search->visited, heap->node_count / 64 + 1, error);
    for (size_t i = 0; ok && i < heap->weak_pointers.count; i++) {
        graph_pointer each = heap->weak_pointers.items[i];
        if (each.strength == strength && has_bit(search->strong, each.from))
            ok = reach(search, &pending, each, each.from) && spread(search, &pending, strength, each.from);
    }
    array_free(&pending);
    return ok || fail_memory(error);
}

#include "analysis/leaks/measure/waiting.h"

#include "base/os/bulk.h"

typedef struct marker {
    const survey *taken;
    bool *is_waiting;
    ARRAY(uint32_t) pending;
} marker;

static uint16_t traits_at(const survey *taken, uint32_t node) {
    return taken->facts[taken->last.heap->types[node]].traits;
}

/* The collection's next entry, like any other reference, is judged by itself. */
static bool mark_from(marker *self, uint32_t start) {
    const routed_dump *last = &self->taken->last;
    self->is_waiting[start] = true;
    for (uint32_t node = start; node != 0;
         node = self->pending.count ? self->pending.items[--self->pending.count] : 0) {
        EACH_EDGE(edge, last->heap, node) {
            uint32_t held = graph_target(last->heap, edge);
            if (last->tree->parents[held] != node || self->is_waiting[held] ||
                last->routes[held] == last->routes[start] || traits_at(self->taken, held) & TRAIT_REFERENCE)
                continue;
            self->is_waiting[held] = true;
            if (!array_push(&self->pending, held)) return false;
        }
    }
    return true;
}

bool *find_waiting(const survey *taken, id_set *queued, id_set *was_active, hl_error *error) {
    const routed_dump *last = &taken->last;
    marker self = {.taken = taken};
    bool ok = BULK(self.is_waiting, (size_t)last->heap->node_count + 1, error);
    for (uint32_t node = 1; ok && node <= last->heap->node_count; node++) {
        if (!(traits_at(taken, node) & TRAIT_REFERENCE) || !survey_holds(taken, node)) continue;
        hl_id id = graph_id(last->heap, node);
        uint32_t referent = id_set_has(queued, id) ? 0 : graph_referent(last->heap, node);
        if (referent ? survey_holds(taken, referent) : !id_set_has(was_active, id)) continue;
        uint32_t parent = last->tree->parents[node];
        bool is_in_entry =
            parent != AT_START && (traits_at(taken, parent) & (TRAIT_ENTRY | TRAIT_REFERENCE)) == TRAIT_ENTRY;
        ok = mark_from(&self, node) && (!is_in_entry || mark_from(&self, parent));
    }
    array_free(&self.pending);
    if (ok) return self.is_waiting;
    bulk_free(self.is_waiting);
    (void)fail_memory(error);
    return NULL;
}

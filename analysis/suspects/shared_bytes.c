#include "analysis/suspects/shared_bytes.h"

#include "base/os/bulk.h"

/* Another holder is named if it has this share of a suspect. */
enum { LEAST_SHARE = 10 };

typedef struct other_holder {
    uint8_t suspect;
    hop step;
    uint64_t bytes;
} other_holder;

typedef struct sharer {
    const teller *told;
    const routed_dump *last;
    uint8_t *owners; /* by node: the suspect of an entry that nothing else has been found to hold */
    ARRAY(other_holder) others;
    id_map positions;
    ARRAY(uint32_t) pending;
} sharer;

/* Gives the bytes of the node and of all of its suspect's that it leads to. */
static uint64_t take_shared(sharer *self, uint32_t start, bool *ok) {
    const graph *heap = self->last->heap;
    uint8_t owner = self->owners[start];
    uint64_t bytes = 0;
    self->owners[start] = 0;
    for (uint32_t node = start; node != 0;
         node = self->pending.count ? self->pending.items[--self->pending.count] : 0) {
        bytes += graph_size(heap, node);
        uint32_t edge = heap->first_edges[node];
        for (uint32_t target = graph_class_link(heap, node);;
             target = graph_target(heap, edge), edge = graph_next_edge(heap, edge)) {
            if (self->owners[target] == owner) {
                self->owners[target] = 0;
                *ok &= array_push(&self->pending, target);
            }
            if (edge == 0) break;
        }
    }
    return bytes;
}

static bool credit(sharer *self, uint32_t node, const hop *step) {
    uint8_t owner = self->owners[node];
    uint64_t key = pair_key(pair_key(owner, (uintptr_t)step->field), (uintptr_t)step->method);
    bool ok = id_map_get(&self->positions, key) != 0 ||
              (array_push(&self->others, (other_holder){owner, *step, 0}) &&
               id_map_put(&self->positions, key, self->others.count));
    if (ok) self->others.items[id_map_get(&self->positions, key) - 1].bytes += take_shared(self, node, &ok);
    return ok;
}

static bool credit_pointer(sharer *self, uint32_t from, uint32_t edge) {
    const counted_dump *dump = self->told->dump;
    graph_pointer pointer = graph_edge(self->last->heap, from, edge);
    if (edge == 0)
        pointer = (graph_pointer){from, graph_class_link(self->last->heap, from), .kind = LINK_TO_CLASS};
    hop step = hop_along(self->last->heap, pointer);
    bool is_own_field = step.declarer && !hop_is_internal(&step, dump->taken.facts) &&
                        !(dump->taken.facts[step.declarer->number].traits & TRAIT_LIBRARY);
    return credit(self, pointer.to,
                  is_own_field
                      ? &step
                      : &survey_route(&dump->taken, dump->routes[self->last->routes[from]].blamed)->step);
}

static bool find_sharing(sharer *self) {
    const graph *heap = self->last->heap;
    const uint8_t *owners = self->owners;
    bool ok = true;
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        if (self->last->routes[node] == 0) continue;
        uint8_t own = self->told->routes[self->last->routes[node]].suspect;
        uint8_t of_class = owners[graph_class_link(heap, node)];
        if (of_class != 0 && of_class != own) ok = credit_pointer(self, node, 0);
        if (own != 0 && self->told->suspects->count == 1) continue;
        EACH_EDGE(edge, heap, node) {
            uint8_t other = owners[graph_target(heap, edge)];
            if (other != 0 && other != own) ok = ok && credit_pointer(self, node, edge);
        }
    }
    for (uint32_t i = 0; ok && i < heap->roots.count; i++) {
        uint32_t node = heap->roots.items[i].node;
        uint32_t thread = id_index_find(&heap->index, heap->roots.items[i].thread);
        if (owners[node] == 0 || self->last->tree->parents[node] == AT_START ||
            self->told->routes[self->last->routes[thread]].suspect == owners[node])
            continue;
        hop step = hop_by(heap, node, AT_START, i);
        ok = credit(self, node, &step);
    }
    return ok;
}

static bool name_others(const sharer *self) {
    const teller *told = self->told;
    size_t last = told->divided->census->dump_count - 1;
    for (size_t i = 0; i < told->suspects->count; i++)
        told->suspects->items[i].retained_bytes =
            division_count(told->divided, told->suspects->items[i].position, last)->held.bytes;
    for (size_t i = 0; i < self->others.count; i++) {
        const other_holder *each = &self->others.items[i];
        suspect *shared = &told->suspects->items[each->suspect - 1];
        bool is_named =
            each->bytes >= division_count(told->divided, shared->position, last)->held.bytes / LEAST_SHARE;
        bool is_its_own =
            each->step.field == shared->holder.field && each->step.method == shared->holder.method;
        if (is_named && !is_its_own && !array_push(&shared->other_holders, each->step)) return false;
        if (!is_named) shared->retained_bytes -= each->bytes;
    }
    return true;
}

bool shared_bytes_find(const teller *self, hl_error *error) {
    sharer state = {self, &self->dump->taken.last, .owners = NULL};
    if (!BULK(state.owners, (size_t)state.last->heap->node_count + 1, error)) return false;
    for (uint32_t node = 1; node <= state.last->heap->node_count; node++) {
        const told_route *own = &self->routes[state.last->routes[node]];
        state.owners[node] = own->is_structure ? 0 : own->suspect;
    }
    bool ok = find_sharing(&state) && name_others(&state);
    bulk_free(state.owners);
    array_free(&state.others);
    array_free(&state.pending);
    id_map_free(&state.positions);
    return ok || fail_memory(error);
}

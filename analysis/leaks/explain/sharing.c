#include "analysis/leaks/explain/sharing.h"

#include "base/os/bulk.h"

#include <string.h>

/* Each suspect is a position + 1, or 0. */
typedef struct route_share {
    uint32_t freed_by; /* its objects go when that suspect's holder lets go of its entries */
    uint32_t leads_to; /* it is on the way from that suspect's holder to its structure */
    bool is_let_go;    /* its objects are those entries */
} route_share;

typedef struct sharer {
    suspect_list *suspects;
    const naming *names;
    const survey *taken;
    route_share *routes;
    bool *is_shared; /* by node */
    ARRAY(uint32_t) pending;
    graph_pointer *lasting; /* by suspect: a pointer from a lasting holder */
} sharer;

/* As the queue of an executor is. The program's own field for that executor says more. */
static bool is_in_librarys_thread(const survey *taken, const suspect *leak) {
    const hop *root = &leak->path.items[0];
    return root->start == FROM_ROOT && root->root_kind == HL_ROOT_THREAD && leak->holder.declarer &&
           taken->facts[leak->holder.declarer->number].traits & TRAIT_LIBRARY &&
           strcmp(leak->holder.declarer->name, "java.lang.Thread") != 0;
}

static void mark_routes(sharer *self) {
    const survey *taken = self->taken;
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        uint32_t position = self->names->routes[number].suspect;
        route_share *own = &self->routes[number];
        own->freed_by = self->routes[survey_route(taken, number)->parent].freed_by;
        const tally *last = &taken->tallies[taken->points.count - 1][number];
        growth_form form = position ? self->suspects->items[position - 1].form : BY_ENTRIES;
        bool gains = last->of[OBJECTS] > taken->tallies[0][number].of[OBJECTS] ||
                     self->names->routes[number].is_entry || form == BY_SIZE;
        own->is_let_go = position != 0 && own->freed_by != position && gains;
        if (own->is_let_go) own->freed_by = position;
        own->is_let_go |= own->freed_by == position && position != 0 &&
                          self->names->found->roles[number] & ROLE_LINK &&
                          self->names->found->roles[number] & ROLE_STRUCTURE;
        if (own->freed_by != 0) self->suspects->items[own->freed_by - 1].retained_bytes += last->of[BYTES];
    }
    for (uint32_t i = 0; i < self->suspects->count; i++) {
        uint32_t number = self->suspects->items[i].top;
        uint32_t highest =
            is_in_librarys_thread(taken, &self->suspects->items[i]) ? 0 : holder_of(taken, number);
        for (; number >= highest && survey_route(taken, number)->depth > 1;
             number = survey_route(taken, number)->parent)
            self->routes[number].leads_to = i + 1;
    }
}

static inline bool share(sharer *self, uint32_t node) {
    const route_share *own = &self->routes[self->taken->last.routes[node]];
    if (own->freed_by == 0 || own->is_let_go || self->is_shared[node]) return true;
    self->is_shared[node] = true;
    self->suspects->items[own->freed_by - 1].retained_bytes -= graph_size(self->taken->last.heap, node);
    return array_push(&self->pending, node);
}

static bool is_below(const survey *taken, uint32_t number, uint32_t other) {
    while (number > other) number = survey_route(taken, number)->parent;
    return number == other;
}

static hop holder_by(const survey *taken, graph_pointer pointer) {
    hop step = hop_along(taken->last.heap, pointer);
    bool is_own_field = step.declarer && !hop_is_internal(&step, taken->facts) &&
                        !(taken->facts[step.declarer->number].traits & TRAIT_LIBRARY);
    return is_own_field
               ? step
               : survey_route(taken, blamed_for(taken, holder_of(taken, taken->last.routes[pointer.from])))
                     ->step;
}

/* Whoever holds the start of a tree or a chain holds all of it. A collection is emptied in one place. */
static bool note_alias(sharer *self, uint32_t position, graph_pointer pointer) {
    const survey *taken = self->taken;
    suspect *leak = &self->suspects->items[position - 1];
    uint32_t from = taken->last.routes[pointer.from];
    if (self->names->routes[from].suspect == position || pointer.kind == HL_POINTER_CONSTANT ||
        taken->facts[taken->last.heap->types[pointer.from]].traits & TRAIT_REFERENCE ||
        survey_route(taken, leak->top)->depth == 1 || survey_route(taken, leak->route)->step.mirrored ||
        is_below(taken, from, holder_of(taken, leak->top)))
        return true;
    hop holder = holder_by(taken, pointer);
    if (!holder.field || !holder.declarer) return true;
    graph_pointer *lasting = &self->lasting[position - 1];
    bool says_more = !is_in_librarys_thread(taken, leak) ||
                     !(taken->facts[holder.declarer->number].traits & TRAIT_LIBRARY);
    if (taken->last.routes[pointer.to] > taken->last.routes[lasting->to] && says_more &&
        !is_fickle(taken, &holder) &&
        (taken->births[pointer.from] == 0 || hop_along(taken->last.heap, pointer).field != holder.field))
        *lasting = pointer;
    return !(self->names->found->roles[leak->top] & ROLE_LINK) || suspect_add_holder(leak, &holder);
}

static bool note_pointers(sharer *self, uint32_t node) {
    const routed_dump *last = &self->taken->last;
    uint32_t own = self->is_shared[node] ? 0 : self->routes[last->routes[node]].freed_by;
    uint32_t type = graph_class_link(last->heap, node);
    bool ok = self->routes[last->routes[type]].freed_by == own || share(self, type);
    EACH_EDGE(edge, last->heap, node) {
        uint32_t target = graph_target(last->heap, edge);
        const route_share *to = &self->routes[last->routes[target]];
        if (to->freed_by != own) ok = ok && share(self, target);
        if (to->leads_to != 0 && to->leads_to != own && last->tree->edges[target] != edge)
            ok = ok && note_alias(self, to->leads_to, graph_edge(last->heap, node, edge));
    }
    return ok;
}

static bool lead_from(const survey *taken, suspect *leak, graph_pointer pointer) {
    hop_list path = {0};
    bool ok = route_steps(&taken->map, taken->last.routes[pointer.to], &path);
    size_t rest = path.count - survey_route(taken, taken->last.routes[pointer.to])->link.is_repeated;
    ok = ok && route_steps(&taken->map, taken->last.routes[pointer.from], &path) &&
         array_push(&path, hop_along(taken->last.heap, pointer));
    for (; ok && rest < leak->path.count; rest++) ok = array_push(&path, leak->path.items[rest]);
    array_free(&leak->path);
    leak->path = path;
    hop_list others = leak->other_holders;
    hop former = leak->holder;
    leak->holder = holder_by(taken, pointer);
    leak->other_holders = (hop_list){0};
    ok = ok && (!is_fickle(taken, &former) || suspect_add_holder(leak, &former));
    for (size_t i = 0; ok && i < others.count; i++) ok = suspect_add_holder(leak, &others.items[i]);
    array_free(&others);
    return ok;
}

/* The shortest path may come through an object that has just been made, such as a request. */
static bool goes_around_newborn(const survey *taken, graph_pointer pointer) {
    uint32_t parent = taken->last.tree->parents[pointer.to];
    return taken->births[pointer.from] == 0 && parent != AT_START &&
           taken->births[parent] + 1U == taken->points.count;
}

bool suspects_find_sharing(suspect_list *suspects, const naming *names, hl_error *error) {
    const survey *taken = names->taken;
    const graph *heap = taken->last.heap;
    sharer self = {suspects, names, taken, .pending = {0}};
    BULK(self.routes, taken->map.routes.count, error);
    BULK(self.is_shared, (size_t)heap->node_count + 1, error);
    bool ok = BULK(self.lasting, suspects->count, error);
    if (ok) mark_routes(&self);
    for (size_t i = 0; ok && i < heap->roots.count; i++) {
        uint32_t thread = taken->last.routes[id_index_find(&heap->index, heap->roots.items[i].thread)];
        uint32_t node = heap->roots.items[i].node;
        if (taken->last.tree->parents[node] != AT_START &&
            self.routes[thread].freed_by != self.routes[taken->last.routes[node]].freed_by)
            ok = share(&self, node);
    }
    for (uint32_t node = 1; ok && node <= heap->node_count; node++)
        ok = !survey_holds(taken, node) || note_pointers(&self, node);
    while (ok && self.pending.count > 0) ok = note_pointers(&self, self.pending.items[--self.pending.count]);
    for (size_t i = 0; ok && i < suspects->count; i++) {
        suspect *leak = &suspects->items[i];
        if (self.lasting[i].from != 0 &&
            (is_fickle(taken, &leak->holder) || is_in_librarys_thread(taken, leak) ||
             goes_around_newborn(taken, self.lasting[i])))
            ok = lead_from(taken, leak, self.lasting[i]);
    }
    array_free(&self.pending);
    bulk_free(self.routes);
    bulk_free(self.is_shared);
    bulk_free(self.lasting);
    return ok || fail_memory(error);
}

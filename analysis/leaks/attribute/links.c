#include "analysis/leaks/attribute/links.h"

#include "base/os/bulk.h"

typedef struct linker {
    holding_list *found;
    const survey *taken;
    link_list *links;
    bool *counts_repeats; /* by holding */
    id_set linked;        /* a holding and a node that it points to */
    id_set listed;
    id_map counts; /* by link_key */
} linker;

static uint64_t link_key(uint32_t from, uint32_t to, bool is_weak) {
    return (uint64_t)from << 32 | (uint64_t)to << 1 | is_weak;
}

static bool count_link(linker *self, uint32_t from, uint32_t node, bool is_weak) {
    uint64_t key = link_key(from, self->found->of_route[self->taken->last.routes[node]], is_weak);
    return !id_set_add(&self->linked, (uint64_t)from << 32 | (uint64_t)is_weak << 31 | node) ||
           id_map_put(&self->counts, key, id_map_get(&self->counts, key) + 1);
}

/* A link that would have been of one structure, had the search come this way first, joins the two. */
static void join_parts(linker *self, uint32_t node, uint32_t edge) {
    const graph *heap = self->taken->last.heap;
    const uint32_t *routes = self->taken->last.routes;
    const uint8_t wanted = ROLE_LINK | ROLE_STRUCTURE;
    uint32_t target = graph_target(heap, edge);
    bool is_next_link =
        survey_route(self->taken, routes[node])->link.is_repeated && heap->types[node] == heap->types[target];
    uint8_t role = self->found->roles[routes[target]] | (is_next_link ? ROLE_LINK : 0);
    if ((role & wanted) != wanted || survey_route(self->taken, routes[target])->depth == 1) return;
    hop step = {.kind = heap->kinds[edge], .index = heap->indexes[edge], .target = graph_type(heap, target)};
    uint32_t other = is_next_link ? routes[node] : route_known(&self->taken->map, routes[node], &step);
    if ((self->found->roles[other] & wanted) == wanted)
        holdings_join(self->found, self->found->of_route[other], self->found->of_route[routes[target]]);
}

static inline bool note_pointer(linker *self, uint32_t from, uint32_t node, uint32_t edge, uint32_t target) {
    uint32_t to = self->found->of_route[self->taken->last.routes[target]];
    if (to == 0 || to == from) return true;
    if (edge != 0 && self->taken->last.tree->edges[target] != edge) join_parts(self, node, edge);
    return from == 0 || self->taken->births[target] == 0 || count_link(self, from, target, false);
}

static bool note_strong(linker *self, uint32_t node) {
    const graph *heap = self->taken->last.heap;
    uint32_t number = self->taken->last.routes[node];
    uint32_t from = self->found->of_route[number];
    if (from == 0) return true;
    bool counts_repeats = self->counts_repeats[from] && self->found->roles[number] & ROLE_STRUCTURE;
    bool ok = note_pointer(self, from, node, 0, graph_class_link(heap, node));
    EACH_EDGE(edge, heap, node) {
        uint32_t target = graph_target(heap, edge);
        ok = ok && note_pointer(self, from, node, edge, target);
        if (counts_repeats && heap->kinds[edge] == HL_POINTER_ELEMENT)
            self->links->repeats[from] += !id_set_add(&self->listed, (uint64_t)from << 32 | target);
    }
    return ok;
}

/* A thread holds its locals, and a structure's own references follow their referents. */
static bool note_others(linker *self) {
    const routed_dump *last = &self->taken->last;
    const uint32_t *of_route = self->found->of_route;
    bool ok = true;
    for (size_t i = 0; ok && i < last->heap->roots.count; i++) {
        const graph_root *root = &last->heap->roots.items[i];
        uint32_t thread = id_index_find(&last->heap->index, root->thread);
        if (self->taken->births[thread] != 0)
            ok = note_pointer(self, of_route[last->routes[thread]], thread, 0, root->node);
    }
    for (size_t i = 0; ok && i < last->heap->weak_pointers.count; i++) {
        const graph_pointer *pointer = &last->heap->weak_pointers.items[i];
        uint32_t number = last->routes[pointer->from];
        if (pointer->strength != HL_STRONG && self->found->roles[number] & ROLE_STRUCTURE &&
            self->taken->births[pointer->from] != 0 && survey_holds(self->taken, pointer->to))
            ok = count_link(self, of_route[number], pointer->to, true);
    }
    return ok;
}

static int in_order(const void *left, const void *right) {
    const holding_link *a = left;
    const holding_link *b = right;
    return COMPARE(link_key(a->from, a->to, a->is_weak), link_key(b->from, b->to, b->is_weak));
}

static bool list_links(linker *self) {
    link_list *links = self->links;
    for (size_t i = 0; i < self->counts.capacity; i++) {
        id_map_slot slot = self->counts.slots[i];
        holding_link each = {holding_leader(self->found, (uint32_t)(slot.key >> 32)),
                             holding_leader(self->found, (uint32_t)slot.key >> 1), slot.key & 1,
                             (double)slot.value};
        if (each.from != each.to && !array_push(&links->all, each)) return false;
    }
    array_sort(&links->all, in_order);
    size_t kept = 0;
    for (size_t i = 0; i < links->all.count; i++) {
        bool is_same = kept > 0 && in_order(&links->all.items[kept - 1], &links->all.items[i]) == 0;
        if (is_same) links->all.items[kept - 1].count += links->all.items[i].count;
        if (!is_same) links->all.items[kept++] = links->all.items[i];
    }
    links->all.count = kept;
    return true;
}

static void follow_leaders(holding_list *found, double *repeats) {
    for (uint32_t position = 1; position < found->all.count; position++) {
        uint32_t leader = holding_leader(found, position);
        if (leader != position) repeats[leader] += repeats[position];
        if (leader != position) repeats[position] = 0;
        found->all.items[position].leader = leader;
    }
    for (uint32_t number = 1; number < found->taken->map.routes.count; number++)
        found->of_route[number] = found->all.items[found->of_route[number]].leader;
}

bool gains_only_pointers(const holding *each, const points *at) {
    return series_change(&each->of[POINTERS], at) > 0 &&
           series_change(&each->of[OBJECTS], at) < series_change(&each->of[POINTERS], at) / 4;
}

bool links_find(link_list *links, holding_list *found, hl_error *error) {
    *links = (link_list){0};
    linker self = {found, found->taken, links, .counts = {0}};
    BULK(links->repeats, found->all.count, error);
    if (!BULK(self.counts_repeats, found->all.count, error)) return false;
    follow_leaders(found, links->repeats);
    for (size_t i = 1; i < found->all.count; i++)
        self.counts_repeats[i] = gains_only_pointers(&found->all.items[i], &found->taken->points);
    bool ok = true;
    for (uint32_t node = 1; ok && node <= found->taken->last.heap->node_count; node++)
        ok = note_strong(&self, node);
    ok = ok && note_others(&self) && !self.linked.failed && !self.listed.failed && list_links(&self);
    follow_leaders(found, links->repeats);
    bulk_free(self.counts_repeats);
    id_set_free(&self.linked);
    id_set_free(&self.listed);
    id_map_free(&self.counts);
    return ok || fail_memory(error);
}

void links_free(link_list *links) {
    array_free(&links->all);
    bulk_free(links->repeats);
}

#include "analysis/objects/object_list.h"

#include "analysis/dominators/subtree.h"
#include "analysis/routes/routes.h"
#include "base/text/pattern.h"

typedef struct selector {
    const object_query *query;
    const graph *heap;
    bool *is_matched; /* by class number */
    births births;
    birth_log numbers;
    snapshot alive_at;
    snapshot dead_by;
    dominated_set under;
    uint32_t *routes; /* by node, and `is_held` by route; null unless a holder or a route is asked for */
    bool *is_held;
} selector;

static bool match_holders(selector *self, snapshot *dump, hl_error *error) {
    class_fact *facts = class_facts_learn(dump->recording, 0, error);
    route_map map = {.facts = facts};
    const path_tree *tree = snapshot_paths(dump, (path_search){.facts = facts, .is_steady = true}, error);
    bool ok = tree && (self->routes = routes_assign(&map, self->heap, tree, error)) &&
              BULK(self->is_held, map.routes.count, error);
    const object_query *query = self->query;
    buffer name = {0};
    for (uint32_t number = 0; ok && number < map.routes.count; number++) {
        if (query->like && self->routes[query->like] != number) continue;
        name.size = 0;
        route_put_holder(&name, &map, number);
        self->is_held[number] =
            !query->holder_pattern || pattern_matches(query->holder_pattern, buffer_string(&name));
    }
    ok = ok && (!name.failed || fail_memory(error));
    buffer_free(&name);
    routes_free(&map);
    free(facts);
    return ok;
}

static bool selector_open(selector *self, snapshot *dump, hl_error *error) {
    const object_query *query = self->query;
    self->heap = snapshot_graph(dump, error);
    self->alive_at = snapshot_of(dump->recording, query->alive_at);
    self->dead_by = snapshot_of(dump->recording, query->dead_by);
    return snapshot_dominators(dump, error) &&
           dominated_set_open(&self->under, &dump->dominators, query->under, error) &&
           (self->is_matched = source_match_classes(dump->recording, query->class_pattern, error)) &&
           births_open(&self->births, dump->recording, 1, dump->dump, error) &&
           log_births(&self->numbers, dump->recording, dump->dump, error) &&
           (!query->alive_at || snapshot_ids(&self->alive_at, error)) &&
           (!query->dead_by || snapshot_ids(&self->dead_by, error)) &&
           ((!query->holder_pattern && !query->like) || match_holders(self, dump, error));
}

static void selector_close(selector *self) {
    free(self->is_matched);
    births_close(&self->births);
    birth_log_free(&self->numbers);
    snapshot_close(&self->alive_at);
    snapshot_close(&self->dead_by);
    bulk_free(self->under.places);
    bulk_free(self->routes);
    bulk_free(self->is_held);
}

/* Its birth, or 0 if it does not meet the conditions. */
static uint32_t select_object(const selector *self, uint32_t node, hl_id id) {
    const object_query *query = self->query;
    if (!self->is_matched[self->heap->types[node]] || (self->routes && !self->is_held[self->routes[node]]))
        return 0;
    uint32_t born = birth_number(&self->numbers, self->heap->recording, birth_of(&self->births, id), id);
    bool meets = born >= query->born_from && (!query->born_to || born <= query->born_to) &&
                 (!query->alive_at || id_index_find(&self->alive_at.ids.all, id)) &&
                 (!query->dead_by || !id_index_find(&self->dead_by.ids.all, id)) &&
                 is_dominated(&self->under, node);
    return meets ? born : 0;
}

static uint64_t rank_of(const selector *self, uint32_t node, uint32_t born) {
    switch (self->query->order) {
    case ORDER_BY_RETAINED: return self->under.tree->retained[node];
    case ORDER_BY_BYTES: return graph_size(self->heap, node);
    case ORDER_BY_BIRTH: return born;
    default: return 0;
    }
}

static int higher_first(const void *left, const void *right) {
    const listed_object *a = left;
    const listed_object *b = right;
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->node, b->node);
}

/* Returns the rank that a further object must have. */
static uint64_t keep_first(object_list *list, object_order order, uint64_t count) {
    if (order != ORDER_BY_ID) array_sort(list, higher_first);
    if (list->count < count) return 0;
    list->count = count;
    return list->items[count - 1].rank + 1;
}

bool objects_list(object_list *list, snapshot *dump, const object_query *query, hl_error *error) {
    *list = (object_list){0};
    selector self = {.query = query};
    bool ok = selector_open(&self, dump, error);
    uint64_t wanted = query->top < UINT64_MAX - query->skip ? query->skip + query->top : UINT64_MAX;
    uint64_t least = 0;
    for (id_iterator iterator = {.index = &dump->heap.index}; ok && next_id(&iterator);) {
        uint32_t born = select_object(&self, iterator.number, iterator.id);
        if (born == 0) continue;
        list->found++;
        list->bytes += graph_size(self.heap, iterator.number);
        listed_object object = {rank_of(&self, iterator.number, born), iterator.number, born};
        if (object.rank < least || !(ok = BULK_RESERVE(list->items, list->count + 1, error))) continue;
        list->items[list->count++] = object;
        if (list->count / 2 > wanted) least = keep_first(list, query->order, wanted);
    }
    keep_first(list, query->order, wanted);
    selector_close(&self);
    return ok;
}

void object_list_free(object_list *list) {
    bulk_free(list->items);
}

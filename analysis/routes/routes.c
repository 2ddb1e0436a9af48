#include "analysis/routes/routes.h"

#include "base/os/bulk.h"

/* Nested collections keep routes of their own down to here. */
enum { FREE_NESTING_DEPTH = 48 };
enum { INDEX_BITS = 20, ROOT_LABELS = 16, RECENT_TRANSITIONS = 1024 };

typedef struct assigner {
    route_map *map;
    const graph *heap;
    const path_tree *tree;
    id_map_slot recent[RECENT_TRANSITIONS];
} assigner;

static uint32_t pointer_label(uint32_t kind, uint32_t index) {
    return kind << INDEX_BITS |
           (kind == HL_POINTER_FIELD || kind == HL_POINTER_STATIC ? index % (1 << INDEX_BITS) : 0);
}

static uint32_t label_of(const hop *step) {
    if (step->start == FROM_OBJECT) return pointer_label(step->kind, step->index);
    if (step->start == FROM_SETTLED_CLASS) return 0;
    return (ROOT_LABELS + step->root_kind) << INDEX_BITS |
           (step->method ? step->method->number : 0) % (1 << INDEX_BITS);
}

/* Each class object goes by the class that it stands for, so that their statics stay apart. */
static uint32_t target_key_of(const route_map *map, const hop *step) {
    return step->mirrored ? 2 * map->facts[step->mirrored->number].namesake + 1
                          : 2 * map->facts[step->target->number].namesake;
}

static uint64_t transition_key(uint32_t from, uint32_t label, uint32_t target_key) {
    return pair_key((uint64_t)from << 32 | label, target_key);
}

static uint16_t traits_of(const route_map *map, const hl_class *type) {
    return map->facts[type->number].traits;
}

static bool continues_chain(const route_map *map, const route *from, const route *next) {
    if (from->depth == 0) return false;
    uint16_t shared = traits_of(map, from->step.target) & traits_of(map, next->step.target);
    if (shared & TRAIT_CONTAINER && shared & TRAIT_ENTRY) return true;
    return from->target_key == next->target_key && !next->step.mirrored;
}

/* The route above that the same field led to, as in a tree whose children lie in lists; or 0. */
static uint32_t earlier_turn(const route_map *map, const route *next) {
    bool only_nests =
        hop_is_internal(&next->step, map->facts) && traits_of(map, next->step.target) & TRAIT_CONTAINER;
    if (only_nests && next->depth < FREE_NESTING_DEPTH) return 0;
    for (uint32_t at = next->parent; at != 0; at = map->routes.items[at].parent) {
        const route *above = &map->routes.items[at];
        if (above->label == next->label && above->target_key == next->target_key &&
            above->step.start == FROM_OBJECT &&
            map->facts[above->step.owner->number].namesake == map->facts[next->step.owner->number].namesake) {
            return at;
        }
    }
    return 0;
}

/* 0 if memory is short. */
static uint32_t find_or_add(route_map *map, route next) {
    route *from = &map->routes.items[next.parent];
    if (continues_chain(map, from, &next)) {
        if (!from->link.is_repeated) from->link = next.step;
        from->link.is_repeated = true;
        return next.parent;
    }
    uint32_t earlier = earlier_turn(map, &next);
    if (earlier != 0 && (from->turns_to == 0 || earlier < from->turns_to)) from->turns_to = earlier;
    if (earlier != 0) return earlier;
    if (next.parent != 0 && (map->routes.count >= MAX_ROUTES || next.depth > MAX_ROUTE_DEPTH))
        return next.parent;

    uint32_t number = (uint32_t)map->routes.count;
    /* Classes and roots of different types are no alternatives of each other. */
    uint64_t slot_key = (uint64_t)next.parent << 32 | next.label;
    next.slot = next.parent == 0 ? 0 : (uint32_t)id_map_get(&map->slots, slot_key);
    if (next.slot == 0 && next.parent != 0 && !id_map_put(&map->slots, slot_key, number)) return 0;
    if (next.slot == 0) next.slot = number;
    return array_push(&map->routes, next) ? number : 0;
}

uint32_t route_known(const route_map *map, uint32_t from, const hop *step) {
    return (uint32_t)id_map_get(&map->transitions,
                                transition_key(from, label_of(step), target_key_of(map, step)));
}

uint32_t route_after(route_map *map, uint32_t from, const hop *step) {
    uint32_t number = route_known(map, from, step);
    if (number != 0) return number;
    route next = {.parent = from,
                  .depth = map->routes.items[from].depth + 1,
                  .label = label_of(step),
                  .target_key = target_key_of(map, step),
                  .step = *step};
    number = find_or_add(map, next);
    bool is_kept = number == 0 || map->transitions.count >= (size_t)4 * MAX_ROUTES ||
                   id_map_put(&map->transitions, transition_key(from, next.label, next.target_key), number);
    return is_kept ? number : 0;
}

/* Most objects go the way of one just before them, and then need no hop. */
static uint32_t route_of(assigner *state, uint32_t node, uint32_t from) {
    const graph *heap = state->heap;
    const class_fact *fact = &state->map->facts[heap->types[node]];
    uint32_t edge = state->tree->edges[node];
    uint64_t key =
        from == 0 || fact->traits & TRAIT_MIRROR
            ? 0
            : transition_key(from, pointer_label(heap->kinds[edge], heap->indexes[edge]), 2 * fact->namesake);
    id_map_slot *recent = &state->recent[hash_mix(key) % RECENT_TRANSITIONS];
    if (key != 0 && recent->key == key) return (uint32_t)recent->value;
    uint32_t number = key ? (uint32_t)id_map_get(&state->map->transitions, key) : 0;
    if (number == 0) {
        hop step = hop_into(heap, state->tree, node);
        number = route_after(state->map, from, &step);
    }
    *recent = (id_map_slot){key, number};
    return number;
}

PREFETCHER prefetch_ahead(const assigner *state, const uint32_t *routes, uint32_t at) {
    enum { LOOK_AHEAD = 12 };
    const path_tree *tree = state->tree;
    if (at + 2 * LOOK_AHEAD >= tree->count) return;
    uint32_t far = tree->order[at + 2 * LOOK_AHEAD];
    uint32_t near = tree->order[at + LOOK_AHEAD];
    __builtin_prefetch(&tree->parents[far]);
    __builtin_prefetch(&tree->edges[far]);
    __builtin_prefetch(&state->heap->types[far]);
    __builtin_prefetch(&routes[far]);
    if (tree->parents[near] == AT_START) return;
    __builtin_prefetch(&routes[tree->parents[near]]);
    __builtin_prefetch(&state->heap->kinds[tree->edges[near]]);
    __builtin_prefetch(&state->heap->indexes[tree->edges[near]]);
}

uint32_t *routes_assign(route_map *map, const graph *heap, const path_tree *tree, hl_error *error) {
    uint32_t *routes = NULL;
    assigner state = {.map = map, .heap = heap, .tree = tree};
    bool ok = BULK(routes, (size_t)heap->node_count + 1, error) &&
              (map->routes.count > 0 || array_push(&map->routes, (route){0}));
    for (uint32_t at = 0; ok && at < tree->count; at++) {
        uint32_t node = tree->order[at];
        prefetch_ahead(&state, routes, at);
        routes[node] =
            route_of(&state, node, tree->parents[node] == AT_START ? 0 : routes[tree->parents[node]]);
        ok = routes[node] != 0;
    }
    if (ok) return routes;
    bulk_free(routes);
    (void)fail_memory(error);
    return NULL;
}

void routes_free(route_map *map) {
    array_free(&map->routes);
    id_map_free(&map->transitions);
    id_map_free(&map->slots);
}

bool route_steps(const route_map *map, uint32_t number, hop_list *steps) {
    steps->count = 0;
    for (; number != 0; number = map->routes.items[number].parent) {
        const route *each = &map->routes.items[number];
        if ((each->link.is_repeated && !array_push(steps, each->link)) || !array_push(steps, each->step))
            return false;
    }
    for (size_t i = 0; i < steps->count / 2; i++) {
        hop later = steps->items[i];
        steps->items[i] = steps->items[steps->count - 1 - i];
        steps->items[steps->count - 1 - i] = later;
    }
    return true;
}

uint32_t route_holder(const route_map *map, uint32_t number) {
    while (number != 0 && hop_is_internal(&map->routes.items[number].step, map->facts))
        number = map->routes.items[number].parent;
    return number;
}

void route_put_holder(buffer *out, const route_map *map, uint32_t number) {
    const hop *holder = &map->routes.items[route_holder(map, number)].step;
    if (number == 0) {
        buffer_put_string(out, "(no strong path)");
    } else if (holder->start == FROM_SETTLED_CLASS) {
        buffer_put_string(out, "(loaded classes)");
    } else {
        hop_put(out, holder, HOP_FULL);
    }
}

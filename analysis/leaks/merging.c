#include "analysis/leaks/merging.h"

typedef struct merger {
    pile_list *found;
    const survey *seen;
    uint32_t first_young;
    id_map strong_links; /* (from pile, to pile) -> pointers */
    id_map weak_links;
} merger;

static size_t leader_of(const pile_list *found, size_t position) {
    while (found->piles.items[position].merged_into != position)
        position = found->piles.items[position].merged_into;
    return position;
}

static void merge_into(pile_list *found, size_t follower, size_t leader) {
    found->piles.items[leader_of(found, follower)].merged_into = leader_of(found, leader);
}

static void merge_into_faster(pile_list *found, size_t one, size_t other) {
    size_t a = leader_of(found, one);
    size_t b = leader_of(found, other);
    merge_into(found, a > b ? a : b, a > b ? b : a);
}

/* Threads of different classes share their fields. */
static uint64_t holder_key(const survey *seen, uint32_t holder) {
    const route *each = &seen->map.routes.items[holder];
    const hop *above = &seen->map.routes.items[each->parent].step;
    bool is_of_thread = each->step.field && above->start == FROM_ROOT && above->root_kind == HL_ROOT_THREAD;
    return is_of_thread ? (uintptr_t)each->step.field : (uint64_t)each->slot << 1 | 1;
}

static bool merge_by_holder(merger *state) {
    id_map first_with = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < state->found->piles.count; i++) {
        uint64_t key = holder_key(state->seen, state->found->piles.items[i].holder);
        uint64_t earlier = id_map_get(&first_with, key);
        if (earlier != 0) merge_into_faster(state->found, i, earlier - 1);
        ok = earlier != 0 || id_map_put(&first_with, key, i + 1);
    }
    id_map_free(&first_with);
    return ok;
}

static bool note_link(const merger *state, id_map *links, uint32_t from, uint32_t to) {
    if (from < state->first_young || to < state->first_young) return true;
    uint64_t from_pile = state->found->of_route[state->seen->last->routes[from]];
    uint64_t to_pile = state->found->of_route[state->seen->last->routes[to]];
    uint64_t key = from_pile << 32 | to_pile;
    return from_pile == 0 || to_pile == 0 || from_pile == to_pile ||
           id_map_put(links, key, id_map_get(links, key) + 1);
}

static bool count_links(merger *state) {
    const graph *heap = state->seen->last->heap;
    bool ok = true;
    for (uint32_t node = state->first_young; ok && node <= heap->node_count; node++) {
        EACH_EDGE(edge, heap, node) {
            ok = ok && note_link(state, &state->strong_links, node, graph_target(heap, edge));
        }
        ok = ok && note_link(state, &state->strong_links, node, graph_class_link(heap, node));
    }
    for (size_t i = 0; ok && i < heap->weak_pointers.count; i++) {
        const graph_pointer *pointer = &heap->weak_pointers.items[i];
        if (pointer->strength != HL_STRONG)
            ok = note_link(state, &state->weak_links, pointer->from, pointer->to);
    }
    return ok;
}

static bool are_ends_of_one_chain(const merger *state, const pile *one, const pile *other) {
    const route *a = &state->seen->map.routes.items[one->route];
    const route *b = &state->seen->map.routes.items[other->route];
    return a->link.is_repeated && b->link.is_repeated && a->target_key == b->target_key;
}

static int by_key(const void *left, const void *right) {
    return COMPARE(((const id_map_slot *)left)->key, ((const id_map_slot *)right)->key);
}

/* It sorts the map's slots, since the order of merging decides which pile leads. */
static void merge_by_links(merger *state, id_map *links, bool are_weak) {
    if (links->count > 0) qsort(links->slots, links->capacity, sizeof *links->slots, by_key);
    for (size_t i = links->capacity - links->count; i < links->capacity; i++) {
        const id_map_slot *link = &links->slots[i];
        size_t from = (link->key >> 32) - 1;
        size_t to = (uint32_t)link->key - 1;
        const pile *pointing = &state->found->piles.items[from];
        bool most_point_there = !pointing->is_one_buffer &&
                                2 * link->value >= series_growth(&pointing->entries, state->seen->points);
        if (!most_point_there && !are_ends_of_one_chain(state, pointing, &state->found->piles.items[to]))
            continue;
        (are_weak ? merge_into : merge_into_faster)(state->found, from, to);
    }
}

bool piles_merge(pile_list *found, const survey *seen, hl_error *error) {
    if (found->piles.count < 2) return true;
    merger state = {.found = found, .seen = seen, .first_young = survey_first_young_node(seen)};
    bool ok = (merge_by_holder(&state) && count_links(&state)) || fail_memory(error);
    merge_by_links(&state, &state.weak_links, true);
    merge_by_links(&state, &state.strong_links, false);
    for (size_t i = 0; i < found->piles.count; i++) found->piles.items[i].merged_into = leader_of(found, i);
    id_map_free(&state.strong_links);
    id_map_free(&state.weak_links);
    return ok;
}

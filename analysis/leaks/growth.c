#include "analysis/leaks/growth.h"

#include "base/os/bulk.h"

/* Less than both of these over the whole range is noise. */
enum { NOTICEABLE_OBJECTS = 20, NOTICEABLE_BYTES = 16 << 10 };

/* Growth in which nothing is old must be this large, and as large again as what was there, to count. */
enum { NOTICEABLE_TURNOVER_BYTES = 64 << 10 };

enum {
    LEAST_GENERATIONS = 3,
    A_FEW_BUFFERS = 8,
    SMALL_ARRAY_BYTES = 2048,
    ENTRIES_FOR_A_CLASS = 4,
    PREFERENCE_FOR_OWN_CLASSES = 8
};

/* By route. The first three are kept at a slot's first route, for all the routes of the slot. */
typedef struct subtree {
    series slot_entries;
    series slot_old_entries;
    uint16_t slot_generations;
    series objects; /* on the route and below it */
    series bytes;
    series old_objects;
    series old_bytes;
    bool has_new_loaders;
    uint32_t best_child;
} subtree;

typedef struct finder {
    const survey *seen;
    const route *routes;
    subtree *subtrees;
    series settled_classes;
} finder;

static uint8_t target_traits(const finder *state, uint32_t number) {
    return state->seen->facts[state->routes[number].step.target->number].traits;
}

/* A loader matters more than its size says, and a program's own class says more than a String. */
static double weight_of(const finder *state, uint32_t number) {
    const subtree *below = &state->subtrees[number];
    double weight = (double)series_growth(&below->bytes, state->seen->points);
    if (below->has_new_loaders) return weight + (double)UINT64_MAX;
    return target_traits(state, number) & TRAIT_JDK ? weight : weight * PREFERENCE_FOR_OWN_CLASSES;
}

static void add_up(finder *state) {
    const survey *seen = state->seen;
    for (uint32_t number = (uint32_t)seen->map.routes.count - 1; number > 0; number--) {
        const route_tally *tally = &seen->tallies.items[number];
        subtree *own = &state->subtrees[number];
        subtree *slot = &state->subtrees[state->routes[number].slot];
        subtree *above = &state->subtrees[state->routes[number].parent];
        series_add(&own->objects, &tally->objects);
        series_add(&own->bytes, &tally->bytes);
        own->has_new_loaders |= target_traits(state, number) & TRAIT_LOADER &&
                                series_growth(&tally->objects, seen->points) >= LEAST_GENERATIONS;
        series_add(&own->old_objects, &tally->old_objects);
        series_add(&own->old_bytes, &tally->old_bytes);
        series_add(&above->old_objects, &own->old_objects);
        series_add(&above->old_bytes, &own->old_bytes);
        series_add(&slot->slot_entries, &tally->objects);
        series_add(&slot->slot_old_entries, &tally->old_objects);
        slot->slot_generations |= tally->generations;
        series_add(&above->objects, &own->objects);
        series_add(&above->bytes, &own->bytes);
        above->has_new_loaders |= own->has_new_loaders;
        if (weight_of(state, number) > (above->best_child ? weight_of(state, above->best_child) : 0))
            above->best_child = number;
    }
}

static void count_settled_classes(finder *state) {
    const survey *seen = state->seen;
    for (size_t point = 1; point < seen->points; point++) {
        for (uint32_t number = source_classes_by(seen->recording, seen->dumps[point - 1]) + 1;
             number <= source_classes_by(seen->recording, seen->dumps[point]); number++) {
            state->settled_classes.at[point] += seen->facts[number].is_settled;
        }
    }
}

/* Loaders and the JDK keep a few records for each class, and a program that loads classes lazily has no leak.
 */
static bool follows_class_loading(const finder *state, const pile *candidate) {
    for (size_t point = 1; point < state->seen->points; point++) {
        uint64_t allowed =
            candidate->entries.at[point - 1] + ENTRIES_FOR_A_CLASS * state->settled_classes.at[point];
        if (candidate->entries.at[point] > allowed) return false;
    }
    if (state->subtrees[candidate->route].has_new_loaders) return false;
    for (uint32_t at = candidate->slot; at != 0; at = state->routes[at].parent) {
        const hop *step = &state->routes[at].step;
        uint8_t traits = step->owner ? state->seen->facts[step->owner->number].traits : TRAIT_JDK;
        if (traits & TRAIT_LOADER) return true;
        if (!(traits & (TRAIT_JDK | TRAIT_CONTAINER)) &&
            !(step->declarer && state->seen->facts[step->declarer->number].traits & TRAIT_MIRROR))
            return false;
    }
    return true;
}

/* A field holds one object for each owner, unless it starts a chain. A small array that keeps its size, such
 * as a ring of recent values, holds no more than fits. */
static bool has_fixed_room(const finder *state, const pile *candidate) {
    size_t last = state->seen->points - 1;
    const route *slot = &state->routes[candidate->slot];
    const route_tally *owners = &state->seen->tallies.items[slot->parent];
    if (slot->step.start != FROM_OBJECT || owners->objects.at[last] == 0) return false;
    if (slot->step.kind == HL_POINTER_FIELD) return candidate->entries.at[last] <= owners->objects.at[last];
    uint64_t array_bytes = owners->bytes.at[last] / owners->objects.at[last];
    return slot->step.kind == HL_POINTER_ELEMENT && !state->routes[candidate->route].link.is_repeated &&
           !hop_is_internal(&state->routes[slot->parent].step, state->seen->facts) &&
           array_bytes <= SMALL_ARRAY_BYTES && owners->objects.at[0] > 0 &&
           array_bytes <= owners->bytes.at[0] / owners->objects.at[0] * 3 / 2;
}

static bool piles_up(const finder *state, const pile *candidate) {
    size_t points = state->seen->points;
    const series *entries = &candidate->entries;
    uint64_t grown = series_growth(&candidate->bytes, points);
    if (has_fixed_room(state, candidate) || !rises_steadily(entries, points) ||
        !rises_steadily(&candidate->bytes, points) ||
        (series_growth(&candidate->objects, points) < NOTICEABLE_OBJECTS && grown < NOTICEABLE_BYTES)) {
        return false;
    }
    unsigned generations = state->subtrees[candidate->slot].slot_generations;
    bool has_hit_its_bound = has_levelled_off(entries, points) && generations >> (points - 1);
    if (count_bits(generations) >= LEAST_GENERATIONS) return !has_hit_its_bound;
    return generations != 0 && rises_every_time(entries, points) &&
           series_growth(entries, points) >= NOTICEABLE_OBJECTS && grown >= NOTICEABLE_TURNOVER_BYTES &&
           grown >= candidate->bytes.at[0];
}

/* Short-lived entries can drown a leak. Where more die than stay, it is judged by those that outlive a dump.
 */
static bool piles_up_under_churn(const finder *state, pile *candidate, pile stayers) {
    size_t points = state->seen->points;
    stayers.route = candidate->route;
    stayers.entries.at[0] = stayers.entries.at[1];
    stayers.objects.at[0] = stayers.objects.at[1];
    stayers.bytes.at[0] = stayers.bytes.at[1];
    uint64_t deaths = 0;
    for (size_t point = 1; point < points; point++) {
        uint64_t before = candidate->entries.at[point - 1];
        if (before > stayers.entries.at[point]) deaths += before - stayers.entries.at[point];
    }
    if (deaths < series_growth(&stayers.entries, points) ||
        count_bits(state->subtrees[candidate->slot].slot_generations) < points - 1 ||
        !piles_up(state, &stayers)) {
        return false;
    }
    *candidate = stayers;
    return true;
}

/* What it gained beyond more buffers of the size that they had at first, as when more connections are open.
 */
static uint64_t growth_in_size(const pile *candidate, size_t points) {
    size_t first = 0;
    while (first < points - 1 && candidate->entries.at[first] == 0) first++;
    if (candidate->entries.at[first] == 0) return 0;
    uint64_t explained =
        candidate->bytes.at[first] / candidate->entries.at[first] * candidate->entries.at[points - 1];
    return candidate->bytes.at[points - 1] > explained ? candidate->bytes.at[points - 1] - explained : 0;
}

static bool swells(const finder *state, const pile *candidate) {
    size_t points = state->seen->points;
    const series *bytes = &candidate->bytes;
    return target_traits(state, candidate->route) & TRAIT_PRIMITIVE_ARRAY &&
           growth_in_size(candidate, points) >= NOTICEABLE_BYTES && candidate->entries.at[1] > 0 &&
           (candidate->entries.at[points - 1] <= candidate->entries.at[1] ||
            candidate->entries.at[points - 1] <= A_FEW_BUFFERS) &&
           (keeps_doubling(bytes, points) ||
            (rises_every_time(bytes, points) && rises_steadily(bytes, points)));
}

/* Down through collections to their elements, and on to a loader if loaders pile up there. */
static uint32_t what_accumulates(const finder *state, uint32_t number) {
    for (;; number = state->subtrees[number].best_child) {
        uint8_t traits = target_traits(state, number);
        bool goes_on =
            traits & TRAIT_CONTAINER || (state->subtrees[number].has_new_loaders && !(traits & TRAIT_LOADER));
        if (!goes_on || state->subtrees[number].best_child == 0) return number;
    }
}

/* Sums the routes of each slot. A candidate's route is its heaviest for now. */
static void gather_slots(const finder *state, pile *candidates, pile *stayers) {
    for (uint32_t number = 1; number < state->seen->map.routes.count; number++) {
        uint32_t slot = state->routes[number].slot;
        pile *candidate = &candidates[slot];
        candidate->slot = stayers[slot].slot = slot;
        stayers[slot].entries = state->subtrees[slot].slot_old_entries;
        series_add(&stayers[slot].objects, &state->subtrees[number].old_objects);
        series_add(&stayers[slot].bytes, &state->subtrees[number].old_bytes);
        candidate->entries = state->subtrees[slot].slot_entries;
        series_add(&candidate->objects, &state->subtrees[number].objects);
        series_add(&candidate->bytes, &state->subtrees[number].bytes);
        if (number == slot || weight_of(state, number) > weight_of(state, candidate->route))
            candidate->route = number;
    }
}

static int faster_first(const void *left, const void *right, void *points) {
    uint64_t a = series_growth(&((const pile *)left)->bytes, *(size_t *)points);
    uint64_t b = series_growth(&((const pile *)right)->bytes, *(size_t *)points);
    if (a != b) return a > b ? -1 : 1;
    return ((const pile *)left)->slot < ((const pile *)right)->slot ? -1 : 1;
}

/* Constants are resolved as code first runs, and are no more than the code. The JVM's own roots hold those of
 * the boot classes. */
static bool is_bounded_by_code(const finder *state, const route *each) {
    const hop *root = each->depth == 1 ? &each->step : &state->routes[each->parent].step;
    bool is_in_jvms_table = root->start == FROM_ROOT &&
                            (root->root_kind == HL_ROOT_SYSTEM_CLASS || root->root_kind == HL_ROOT_OTHER) &&
                            (each->depth == 1 || each->step.kind == HL_POINTER_ELEMENT);
    return is_in_jvms_table || each->step.start == FROM_SETTLED_CLASS ||
           each->step.kind == HL_POINTER_CONSTANT;
}

/* `of_route` is first only a mark for what lies in or below a slot that grows. */
static bool choose(const finder *state, pile *candidates, const pile *stayers, pile_list *found) {
    const survey *seen = state->seen;
    for (uint32_t number = 1; number < seen->map.routes.count; number++) {
        const route *each = &state->routes[number];
        found->of_route[number] = found->of_route[each->parent] | found->of_route[each->slot];
        pile *candidate = &candidates[number];
        if (found->of_route[number] || each->slot != number || is_bounded_by_code(state, each)) continue;
        candidate->is_one_buffer = swells(state, candidate);
        found->of_route[number] = candidate->is_one_buffer || piles_up(state, candidate) ||
                                  piles_up_under_churn(state, candidate, stayers[number]);
        if (!found->of_route[number] ||
            (!candidate->is_one_buffer && follows_class_loading(state, candidate)))
            continue;
        candidate->holder = route_holder(&seen->map, candidate->route);
        candidate->route = what_accumulates(state, candidate->route);
        if (state->routes[candidate->holder].step.start == FROM_ROOT &&
            target_traits(state, candidate->route) & TRAIT_LOADER) {
            candidate->holder = route_holder(&seen->map, candidate->route);
        }
        if (!array_push(&found->piles, *candidate)) return false;
    }
    return true;
}

/* Such a list gains no objects, so it is looked for where nothing else piles up. */
static bool choose_repeating(const finder *state, pile_list *found) {
    const survey *seen = state->seen;
    for (uint32_t number = (uint32_t)seen->map.routes.count - 1; number > 0; number--) {
        const route *each = &state->routes[number];
        const route_tally *tally = &seen->tallies.items[number];
        if (found->of_route[number] && each->step.kind == HL_POINTER_ELEMENT)
            found->of_route[each->parent] = 1;
        if (found->of_route[number] || series_growth(&tally->repeats, seen->points) < NOTICEABLE_OBJECTS ||
            tally->objects.at[seen->points - 1] > tally->objects.at[1] ||
            !rises_steadily(&tally->repeats, seen->points) || has_levelled_off(&tally->repeats, seen->points))
            continue;
        pile list = {each->slot,          number,         route_holder(&seen->map, number),
                     tally->repeats,      tally->repeats, .is_one_buffer = true,
                     .is_repeating = true};
        uint32_t slot_bytes = source_layout(seen->recording).reference_bytes;
        for (size_t point = 0; point < seen->points; point++)
            list.bytes.at[point] = tally->repeats.at[point] * slot_bytes;
        if (!array_push(&found->piles, list)) return false;
    }
    return true;
}

static void map_routes_to_piles(const finder *state, pile_list *found) {
    size_t count = state->seen->map.routes.count;
    size_t points = state->seen->points;
    if (found->piles.count > 0)
        qsort_r(found->piles.items, found->piles.count, sizeof(pile), faster_first, &points);
    for (uint32_t number = 1; number < count; number++) found->of_route[number] = 0;
    for (uint32_t i = 0; i < found->piles.count; i++) {
        found->piles.items[i].merged_into = i;
        found->of_route[found->piles.items[i].slot] = i + 1;
    }
    for (uint32_t number = 1; number < count; number++) {
        uint32_t own = found->of_route[state->routes[number].slot];
        found->of_route[number] = own ? own : found->of_route[state->routes[number].parent];
    }
}

bool piles_find(pile_list *found, const survey *seen, hl_error *error) {
    *found = (pile_list){0};
    finder state = {.seen = seen, .routes = seen->map.routes.items};
    pile *candidates = NULL;
    pile *stayers = NULL;
    BULK(stayers, seen->map.routes.count, error);
    BULK(state.subtrees, seen->map.routes.count, error);
    BULK(candidates, seen->map.routes.count, error);
    bool ok = BULK(found->of_route, seen->map.routes.count, error) != NULL;
    if (ok) {
        add_up(&state);
        count_settled_classes(&state);
        gather_slots(&state, candidates, stayers);
        ok = (choose(&state, candidates, stayers, found) && choose_repeating(&state, found)) ||
             fail_memory(error);
        map_routes_to_piles(&state, found);
    }
    bulk_free(state.subtrees);
    bulk_free(candidates);
    bulk_free(stayers);
    return ok;
}

void piles_free(pile_list *found) {
    array_free(&found->piles);
    bulk_free(found->of_route);
}

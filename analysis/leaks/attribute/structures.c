#include "analysis/leaks/attribute/structures.h"

#include "analysis/leaks/attribute/holdings.h"
#include "analysis/leaks/measure/trend.h"
#include "base/os/bulk.h"

#include <math.h>

static bool is_constant(const survey *taken, uint32_t number, measure what) {
    series values = survey_series(taken, number, what);
    return series_is_constant(&values, &taken->points);
}

static void mark_changes(const survey *taken, uint8_t *roles) {
    for (uint32_t number = (uint32_t)taken->map.routes.count - 1; number > 0; number--) {
        const tally *first = &taken->tallies[0][number];
        bool is_same = !(roles[number] & ROLE_CHANGES) && first->of[KEPT] == first->of[OBJECTS];
        for (measure what = OBJECTS; is_same && what < STAYED; what++)
            is_same = is_constant(taken, number, what);
        if (is_same) continue;
        roles[number] |= ROLE_CHANGES;
        roles[survey_route(taken, number)->parent] |= ROLE_CHANGES;
    }
}

/* A field that starts a chain somewhere does so everywhere, though it leads to a single link. */
static bool mark_chain_starts(const survey *taken, uint8_t *roles) {
    id_map starts = {0};
    bool ok = true;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t number = 1; ok && number < taken->map.routes.count; number++) {
            const route *each = survey_route(taken, number);
            if (!(roles[number] & ROLE_CHANGES) || !each->step.field ||
                hop_is_internal(&each->step, taken->facts))
                continue;
            uint64_t key = pair_key((uintptr_t)each->step.field, each->target_key);
            if (pass == 0 && each->link.is_repeated) ok = id_map_put(&starts, key, true);
            if (pass == 1 && id_map_get(&starts, key)) roles[number] |= ROLE_LINK;
        }
    }
    id_map_free(&starts);
    return ok;
}

/* Services that merely lead to others of their class are no tree: their number stays the same. */
static void mark_links(const survey *taken, uint8_t *roles) {
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        const route *each = survey_route(taken, number);
        if (each->link.is_repeated || each->depth == 1 || each->step.kind == HL_POINTER_DEFINED_CLASS ||
            survey_traits(taken, number) & TRAIT_ENTRY)
            roles[number] |= ROLE_LINK;
        if (each->turns_to == 0 || is_constant(taken, each->turns_to, OBJECTS)) continue;
        uint32_t top = survey_route(taken, each->turns_to)->parent;
        for (uint32_t at = number; at != top; at = survey_route(taken, at)->parent)
            roles[at] |= ROLE_LINK | ROLE_IN_CYCLE;
        roles[top] |= ROLE_LINK;
    }
}

static bool is_array(const hl_class *type) {
    return type->flags & HL_CLASS_ARRAY;
}

/* What tells its structure from others, or 0 if it is of its parent's. All the classes of a loader are one.
 */
static uint64_t structure_key(const survey *taken, const uint8_t *roles, uint32_t number) {
    const route *each = survey_route(taken, number);
    if (each->step.start == FROM_SETTLED_CLASS)
        return 2 * (each->step.mirrored ? each->step.mirrored->loader : 0) + 1;
    const route *parent = survey_route(taken, each->parent);
    if (roles[number] & ROLE_IN_CYCLE || (parent->step.mirrored && each->step.kind != HL_POINTER_STATIC &&
                                          each->step.kind != HL_POINTER_FIELD))
        return 0;
    if (!hop_is_internal(&each->step, taken->facts)) return 2 * (uint64_t)each->slot;
    bool is_collection =
        (survey_traits(taken, number) & (TRAIT_CONTAINER | TRAIT_ENTRY)) == TRAIT_CONTAINER &&
        !is_array(each->step.target);
    bool is_content = is_array(parent->step.target) || survey_traits(taken, each->parent) & TRAIT_ENTRY;
    return is_collection && is_content ? 2 * (uint64_t)number : 0;
}

static void add_route(structure *own, const survey *taken, uint32_t number, bool is_head, bool is_link) {
    series objects = survey_series(taken, number, OBJECTS);
    series elements = survey_series(taken, number, ELEMENTS);
    series bytes = survey_series(taken, number, BYTES);
    own->begins_with_link |= is_head && is_link;
    series_add(&own->heads, &objects, is_head);
    series_add(&own->links, &objects, is_link);
    series_add(&own->elements, &elements, 1);
    series_add(&own->bytes, &bytes, 1);
}

bool structures_find(structure_list *found, const survey *taken, uint8_t *roles, hl_error *error) {
    mark_changes(taken, roles);
    mark_links(taken, roles);
    id_map positions = {0};
    bool ok = mark_chain_starts(taken, roles) && BULK(found->of_route, taken->map.routes.count, error) &&
              array_push(&found->all, (structure){0});
    for (uint32_t number = 1; ok && number < taken->map.routes.count; number++) {
        if (!(roles[number] & ROLE_CHANGES)) continue;
        uint32_t parent = survey_route(taken, number)->parent;
        uint64_t key = structure_key(taken, roles, number);
        uint32_t position = key ? (uint32_t)id_map_get(&positions, key) : found->of_route[parent];
        if (position == 0) {
            position = (uint32_t)found->all.count;
            ok =
                array_push(&found->all, (structure){.parent = parent,
                                                    .is_content = hop_is_internal(
                                                        &survey_route(taken, number)->step, taken->facts)}) &&
                id_map_put(&positions, key, position);
        }
        found->of_route[number] = position;
        if (ok) add_route(&found->all.items[position], taken, number, key != 0, roles[number] & ROLE_LINK);
    }
    id_map_free(&positions);
    return ok || fail_memory(error);
}

void structures_free(structure_list *found) {
    array_free(&found->all);
    bulk_free(found->of_route);
    *found = (structure_list){0};
}

/* The pages of a tree and the links of a chain are no owners: new ones hang from old ones as a matter of
 * course. */
bool structures_count_young(structure_list *found, const survey *taken, const uint8_t *roles,
                            hl_error *error) {
    const routed_dump *last = &taken->last;
    uint32_t *anchors = NULL; /* by young node: the route of the nearest old object on its path */
    if (!BULK(anchors, (size_t)last->heap->node_count + 1, error)) return false;
    for (uint32_t at = 0; at < last->tree->count; at++) {
        uint32_t node = last->tree->order[at];
        if (taken->births[node] == 0) continue;
        uint32_t parent = last->tree->parents[node];
        anchors[node] = parent == AT_START           ? 0
                        : taken->births[parent] == 0 ? last->routes[parent]
                                                     : anchors[parent];
        structure *own = &found->all.items[found->of_route[last->routes[node]]];
        own->young++;
        own->young_of_old += anchors[node] >= own->parent && !(roles[own->parent] & ROLE_IN_CYCLE) &&
                             !survey_route(taken, own->parent)->link.is_repeated;
    }
    bulk_free(anchors);
    return true;
}

bool structure_grows_in_old_owners(const structure *each, const survey *taken) {
    const series *fill = fill_of(&each->links, &each->elements, &taken->points);
    return each->young_of_old >= series_change(fill, &taken->points) / 2 &&
           each->young_of_old >= each->young / 4 && trend_of(fill, &taken->points) == RISING;
}

const series *fill_of(const series *links, const series *elements, const points *at) {
    double in_links = series_change(links, at);
    double in_elements = series_change(elements, at);
    return in_elements > in_links ||
                   (in_links == 0 && in_elements == 0 && series_last(elements, at) > series_last(links, at))
               ? elements
               : links;
}

/* The change in `size` that more `units` of the usual size would make. */
static double change_explained(const series *size, const series *units, const points *at) {
    double last = series_last(units, at) > 0 ? series_last(size, at) / series_last(units, at) : 0;
    double first = units->at[0] > 0 ? size->at[0] / units->at[0] : last;
    return series_change(units, at) * (series_last(units, at) > 0 ? (first + last) / 2 : first);
}

bool structure_changes_by_itself(const structure *each, const survey *taken) {
    const points *at = &taken->points;
    series owners = each->is_content && !each->begins_with_link ? each->heads
                                                                : survey_series(taken, each->parent, OBJECTS);
    if (each->parent == 0 || series_is_constant(&owners, at) ||
        (!each->is_content && structure_grows_in_old_owners(each, taken)))
        return true;
    const series *size = fill_of(&each->links, &each->elements, at);
    if (series_change(size, at) == 0) size = &each->bytes;
    const series *units = each->begins_with_link ? &owners : &each->heads;
    return fabs(change_explained(size, units, at)) < fabs(series_change(size, at)) / 3 ||
           (trend_of(&owners, at) != RISING && trend_of(size, at) == RISING);
}

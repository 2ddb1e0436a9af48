#include "analysis/leaks/attribute/holdings.h"

#include "analysis/leaks/attribute/moves.h"
#include "base/os/bulk.h"

const series *holding_fill(const holding *each, const points *at) {
    return fill_of(&each->links, &each->of[ELEMENTS], at);
}

series holding_size(const holding *each) {
    series size = each->of[BYTES];
    series_add(&size, &each->of[NATIVE_BYTES], 1);
    return size;
}

static bool was_replaced(const survey *taken, uint32_t number) {
    const tally *first = &taken->tallies[0][number];
    return number != 0 && first->of[OBJECTS] > 0 && first->of[KEPT] == 0;
}

/* A chain of arrays is one collection. */
static bool is_chunk(const survey *taken, const route *each) {
    series links = survey_series(taken, each->parent, OBJECTS);
    return each->step.target->flags & HL_CLASS_ARRAY && survey_route(taken, each->parent)->link.is_repeated &&
           series_change(&links, &taken->points) > 0;
}

uint32_t holder_of(const survey *taken, uint32_t number) {
    for (;;) {
        number = route_holder(&taken->map, number);
        const route *each = survey_route(taken, number);
        bool has_passing_owner =
            each->depth > 2 && (was_replaced(taken, each->parent) || is_chunk(taken, each));
        if (each->depth <= 1 || (each->step.kind != HL_POINTER_DEFINED_CLASS && !has_passing_owner))
            return number;
        number = each->parent;
    }
}

uint32_t blamed_for(const survey *taken, uint32_t holder) {
    for (uint32_t at = holder; at != 0; at = route_holder(&taken->map, survey_route(taken, at)->parent)) {
        const hl_class *declarer = survey_route(taken, at)->step.declarer;
        if (declarer && !(taken->facts[declarer->number].traits & TRAIT_LIBRARY)) return at;
    }
    return holder;
}

uint32_t holding_leader(const holding_list *found, uint32_t position) {
    holding *all = found->all.items;
    for (; all[position].leader != position; position = all[position].leader)
        all[position].leader = all[all[position].leader].leader;
    return position;
}

static double growth_of(const holding_list *found, uint32_t position) {
    series size = holding_size(&found->all.items[position]);
    return series_change(&size, &found->taken->points);
}

void holdings_join(holding_list *found, uint32_t one, uint32_t other) {
    one = holding_leader(found, one);
    other = holding_leader(found, other);
    if (one == other) return;
    uint32_t leader = growth_of(found, one) > growth_of(found, other) ? one : other;
    holding *whole = &found->all.items[leader];
    holding *part = &found->all.items[leader == one ? other : one];
    for (measure what = 0; what < MEASURES; what++) series_add(&whole->of[what], &part->of[what], 1);
    series_add(&whole->links, &part->links, 1);
    series_add(&whole->entry_objects, &part->entry_objects, 1);
    series_add(&whole->entry_bytes, &part->entry_bytes, 1);
    whole->gained += part->gained;
    whole->loaders_gained += part->loaders_gained;
    *part = (holding){.head = part->head, .leader = leader};
}

static void add_route(holding_list *found, uint32_t number) {
    const survey *taken = found->taken;
    holding *own = &found->all.items[found->of_route[number]];
    bool is_structure = found->roles[number] & ROLE_STRUCTURE;
    for (measure what = 0; what < MEASURES; what++) {
        series values = survey_series(taken, number, what);
        series_add(&own->of[what], &values, is_structure || (what != POINTERS && what != ELEMENTS));
    }
    series objects = survey_series(taken, number, OBJECTS);
    series bytes = survey_series(taken, number, BYTES);
    double gained = series_change(&objects, &taken->points);
    series_add(&own->links, &objects, is_structure && found->roles[number] & ROLE_LINK);
    series_add(&own->entry_objects, &objects, gained != 0);
    series_add(&own->entry_bytes, &bytes, gained != 0);
    if (survey_traits(taken, number) & TRAIT_LOADER) own->loaders_gained += gained;
    own->is_moved_in |= is_structure && found->roles[number] & ROLE_MOVED_IN;
    uint32_t parent = survey_route(taken, number)->parent;
    series above = survey_series(taken, parent, OBJECTS);
    if (found->of_route[parent] != found->of_route[number] || series_change(&above, &taken->points) == 0)
        own->gained += gained;
}

static bool assign_routes(holding_list *found, const structure_list *structures) {
    const survey *taken = found->taken;
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        if (!(found->roles[number] & ROLE_CHANGES)) continue;
        structure *own = &structures->all.items[structures->of_route[number]];
        uint32_t next = (uint32_t)found->all.count;
        if (own->holding == 0) {
            own->is_holding = structure_changes_by_itself(own, taken);
            own->holding = own->is_holding ? next : found->of_route[survey_route(taken, number)->parent];
            if (own->is_holding &&
                !array_push(&found->all,
                            (holding){.head = number,
                                      .leader = next,
                                      .grows_in_old_owners = structure_grows_in_old_owners(own, taken)}))
                return false;
        }
        found->of_route[number] = own->holding;
        if (own->is_holding) found->roles[number] |= ROLE_STRUCTURE;
        add_route(found, number);
    }
    return true;
}

/* Such as one of two registries of one class. A chain or a tree may pass from one such object to another. */
static bool is_of_single_object(const holding_list *found, uint32_t head, uint32_t holder) {
    const survey *taken = found->taken;
    uint32_t owner = survey_route(taken, holder)->parent;
    return !(found->roles[head] & ROLE_LINK) && survey_route(taken, owner)->depth > 1 &&
           taken->tallies[taken->points.count - 1][owner].of[KEPT] == 1 &&
           taken->tallies[0][owner].of[KEPT] == 1;
}

/* One field of many objects is one holding, whichever paths lead to them. Collections within its collection
 * stay apart. */
static bool join_by_field(holding_list *found) {
    const survey *taken = found->taken;
    id_map first_with = {0};
    bool ok = true;
    for (uint32_t position = 1; ok && position < found->all.count; position++) {
        const route *head = survey_route(taken, found->all.items[position].head);
        uint32_t holder = route_holder(&taken->map, found->all.items[position].head);
        const hl_field *field = survey_route(taken, holder)->step.field;
        if (!field || is_of_single_object(found, found->all.items[position].head, holder)) continue;
        uint64_t key = pair_key(
            pair_key((uintptr_t)field, (uintptr_t)survey_route(taken, blamed_for(taken, holder))->step.field),
            head->depth > survey_route(taken, holder)->depth);
        uint64_t earlier = id_map_get(&first_with, key);
        if (earlier != 0) holdings_join(found, position, (uint32_t)earlier);
        ok = earlier != 0 || id_map_put(&first_with, key, position);
    }
    id_map_free(&first_with);
    return ok;
}

/* Moves change the tallies, so the structures are then found again. */
static bool find_structures(structure_list *structures, survey *taken, uint8_t *roles, hl_error *error) {
    bool has_moves = false;
    if (!structures_find(structures, taken, roles, error) ||
        !moves_settle(taken, structures, roles, &has_moves, error))
        return false;
    if (has_moves) structures_free(structures);
    return (!has_moves || structures_find(structures, taken, roles, error)) &&
           structures_count_young(structures, taken, roles, error);
}

bool holdings_find(holding_list *found, survey *taken, hl_error *error) {
    *found = (holding_list){.taken = taken};
    structure_list structures = {0};
    BULK(found->of_route, taken->map.routes.count, error);
    bool ok = BULK(found->roles, taken->map.routes.count, error) &&
              find_structures(&structures, taken, found->roles, error) &&
              ((array_push(&found->all, (holding){0}) && assign_routes(found, &structures) &&
                join_by_field(found)) ||
               fail_memory(error));
    structures_free(&structures);
    return ok;
}

void holdings_free(holding_list *found) {
    array_free(&found->all);
    bulk_free(found->of_route);
    bulk_free(found->roles);
}

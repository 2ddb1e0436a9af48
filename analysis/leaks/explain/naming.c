#include "analysis/leaks/explain/naming.h"

#include "analysis/leaks/judge/class_loading.h"
#include "base/os/bulk.h"

#include <math.h>
#include <string.h>

enum { PREFERENCE_FOR_OWN_CLASSES = 8 };

static uint32_t finding_at(const naming *names, uint32_t number) {
    return names->findings[names->found->of_route[number]].leader;
}

/* Where entries come and go, it is of those that stay. */
static double gained_on(const naming *names, uint32_t number, measure all, measure stayers) {
    const survey *taken = names->taken;
    bool by_stayers = names->findings[finding_at(names, number)].form == BY_STAYERS;
    series values = survey_series(taken, number, by_stayers ? stayers : all);
    return series_last(&values, &taken->points) - values.at[by_stayers];
}

/* A loader matters more than its size says, and a program's own class says more than a String. */
static double weight_of(const naming *names, uint32_t number) {
    const route_weight *own = &names->routes[number];
    if (number == 0) return 0;
    if (own->has_new_loaders) return own->grown + (double)UINT64_MAX;
    return survey_traits(names->taken, number) & (TRAIT_JDK | TRAIT_CONTAINER)
               ? own->grown
               : own->grown * PREFERENCE_FOR_OWN_CLASSES;
}

bool is_fickle(const survey *taken, const hop *holder) {
    return (holder->start == FROM_ROOT && holder->method) || survey_was_unset(taken, holder);
}

/* One that is there now comes first, and then one with a lasting holder. */
static bool is_better_top(const naming *names, uint32_t number, uint32_t other) {
    const survey *taken = names->taken;
    double claims[2];
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        uint32_t each = i == 0 ? number : other;
        claims[i] = 2 * (names->routes[each].grown > 0) +
                    !is_fickle(taken, &survey_route(taken, holder_of(taken, each))->step);
    }
    return claims[0] != claims[1] ? claims[0] > claims[1]
                                  : weight_of(names, number) > weight_of(names, other);
}

/* A few loaders that reflection made among many entries are not what piles up. */
static bool is_of_loaders(const naming *names, uint32_t position) {
    const points *at = &names->taken->points;
    double loaders = names->findings[position].loaders_gained;
    return loaders >= 2 &&
           loaders >= series_change(holding_fill(&names->found->all.items[position], at), at) / 16;
}

static bool is_top(const naming *names, uint32_t number) {
    return names->found->of_route[survey_route(names->taken, number)->parent] !=
           names->found->of_route[number];
}

bool naming_open(naming *names, const holding_list *found, const finding *findings, hl_error *error) {
    const survey *taken = found->taken;
    *names = (naming){taken, found, findings, NULL, NULL};
    BULK(names->routes, taken->map.routes.count, error);
    if (!BULK(names->tops, found->all.count, error)) return false;
    for (uint32_t number = (uint32_t)taken->map.routes.count - 1; number > 0; number--) {
        uint32_t position = found->of_route[number];
        if (position == 0) continue;
        route_weight *own = &names->routes[number];
        series native = survey_series(taken, number, NATIVE_BYTES);
        own->grown += gained_on(names, number, BYTES, STAYED_BYTES) + series_change(&native, &taken->points);
        own->has_new_loaders |= survey_traits(taken, number) & TRAIT_LOADER &&
                                gained_on(names, number, OBJECTS, STAYED) > 0 &&
                                is_of_loaders(names, finding_at(names, number));
        if (is_top(names, number) &&
            (names->tops[position] == 0 || is_better_top(names, number, names->tops[position])))
            names->tops[position] = number;
        uint32_t parent = survey_route(taken, number)->parent;
        if (finding_at(names, parent) != finding_at(names, number)) continue;
        route_weight *above = &names->routes[parent];
        above->grown += own->grown;
        above->has_new_loaders |= own->has_new_loaders;
        if (weight_of(names, number) > weight_of(names, above->best_child)) above->best_child = number;
    }
    return true;
}

void naming_close(naming *names) {
    bulk_free(names->routes);
    bulk_free(names->tops);
}

/* A field for any object, or an array of them, holds for someone else. So does one for a class of the
 * program's that outweighs the link. */
static bool is_content_of(const naming *names, uint32_t number, uint32_t link) {
    const hop *step = &survey_route(names->taken, number)->step;
    uint16_t traits = survey_traits(names->taken, number);
    if (traits & TRAIT_CONTAINER || names->found->roles[number] & ROLE_IN_CYCLE ||
        survey_route(names->taken, number)->target_key == survey_route(names->taken, link)->target_key)
        return false;
    double share = gained_on(names, number, OBJECTS, STAYED) / gained_on(names, link, OBJECTS, STAYED);
    bool is_for_any = step->field && strcmp(step->field->type, "java.lang.Object") == 0;
    bool outweighs = 2 * names->routes[number].grown >= names->routes[link].grown;
    return step->kind == HL_POINTER_ELEMENT
               ? share >= 2
               : share >= 0.3 && (is_for_any || (!(traits & TRAIT_JDK) && outweighs) ||
                                  (step->kind == HL_POINTER_FIELD && share >= 0.9 && outweighs &&
                                   !(traits & TRAIT_PRIMITIVE_ARRAY) &&
                                   survey_route(names->taken, link)->step.kind == HL_POINTER_ELEMENT));
}

/* The links of a list, a tree or a hash table that the program wrote itself are a collection's nodes too. */
static uint32_t content_of_own_structure(const naming *names, uint32_t number) {
    const route *each = survey_route(names->taken, number);
    bool is_in_tree =
        names->found->roles[number] & ROLE_IN_CYCLE || names->found->roles[each->parent] & ROLE_IN_CYCLE;
    bool is_link = names->found->roles[number] & ROLE_LINK && each->depth > 1;
    if (survey_traits(names->taken, number) & TRAIT_JDK || !(is_link || is_in_tree)) return number;
    for (uint32_t at = names->routes[number].best_child; at != 0; at = names->routes[at].best_child) {
        if (is_content_of(names, at, number) &&
            (is_link || survey_route(names->taken, at)->step.kind == HL_POINTER_ELEMENT))
            return at;
        if (!(survey_traits(names->taken, at) & TRAIT_CONTAINER || names->found->roles[at] & ROLE_LINK ||
              names->found->roles[survey_route(names->taken, at)->parent] & ROLE_IN_CYCLE))
            break;
    }
    return number;
}

uint32_t what_accumulates(const naming *names, uint32_t top) {
    for (uint32_t number = top;; number = names->routes[number].best_child) {
        uint16_t traits = survey_traits(names->taken, number);
        const route_weight *own = &names->routes[number];
        uint32_t child = own->best_child;
        bool leads_to_loader = own->has_new_loaders && !(traits & TRAIT_LOADER);
        bool has_referent = traits & TRAIT_REFERENCE && 2 * names->routes[child].grown > own->grown;
        bool is_one = gained_on(names, number, OBJECTS, STAYED) <= 0 && !(traits & TRAIT_MIRROR);
        if (child == 0) return number;
        if (!(traits & TRAIT_CONTAINER || leads_to_loader || has_referent || is_one))
            return traits & (TRAIT_LOADER | TRAIT_MIRROR) ? number : content_of_own_structure(names, number);
    }
}

suspect suspect_of(const naming *names, uint32_t position) {
    const finding *whole = &names->findings[position];
    const points *at = &names->taken->points;
    suspect leak = {position,
                    names->tops[position],
                    what_accumulates(names, names->tops[position]),
                    whole->form,
                    series_change(&whole->bytes, at),
                    series_change(&whole->native_bytes, at),
                    series_last(&whole->native_bytes, at),
                    whole->entry_objects,
                    .bytes = whole->entry_bytes,
                    .subjects = ""};
    if (leak.form == BY_STAYERS) leak.grown_bytes = fmax(leak.grown_bytes, series_change(&leak.bytes, at));
    return leak;
}

static bool is_same_holder(const hop *one, const hop *other) {
    return one->field == other->field &&
           (one->field || (one->start == other->start && one->method == other->method));
}

bool suspect_add_holder(suspect *leak, const hop *holder) {
    bool is_listed = is_same_holder(holder, &leak->holder) || leak->other_holders.count == MOST_OTHER_HOLDERS;
    for (size_t i = 0; i < leak->other_holders.count; i++)
        is_listed |= is_same_holder(holder, &leak->other_holders.items[i]);
    return is_listed || array_push(&leak->other_holders, *holder);
}

/* Those that a loader had at the first dump are roots, and so lie on other routes. */
static void count_earlier_classes(suspect *leak, const survey *taken) {
    const hop *named = &survey_route(taken, leak->route)->step;
    if (!named->mirrored || (named->start != FROM_SETTLED_CLASS && named->kind != HL_POINTER_DEFINED_CLASS))
        return;
    for (uint32_t number = 1; number <= source_classes_by(taken->recording, taken->points.dumps[0]);
         number++) {
        for (size_t point = 0; source_class(taken->recording, number)->loader == named->mirrored->loader &&
                               point < taken->points.count;
             point++)
            leak->entries.at[point]++;
    }
}

/* The classes of a loader that is never unloaded are roots, and are told as that loader's. */
static bool find_path(suspect *leak, const survey *taken) {
    const route *named = survey_route(taken, leak->route);
    uint32_t holder = holder_of(taken, leak->top);
    count_earlier_classes(leak, taken);
    if (survey_route(taken, holder)->step.start == FROM_ROOT &&
        survey_traits(taken, leak->route) & TRAIT_LOADER)
        holder = holder_of(taken, leak->route);
    uint32_t loader = named->step.start == FROM_SETTLED_CLASS
                          ? id_index_find(&taken->last.heap->index, named->step.mirrored->loader)
                          : 0;
    if (taken->last.routes[loader] != 0) holder = holder_of(taken, taken->last.routes[loader]);
    leak->holder = survey_route(taken, blamed_for(taken, holder))->step;
    if (taken->last.routes[loader] == 0) return route_steps(&taken->map, leak->route, &leak->path);
    return route_steps(&taken->map, taken->last.routes[loader], &leak->path) &&
           array_push(&leak->path, (hop){.owner = graph_type(taken->last.heap, loader),
                                         .kind = HL_POINTER_DEFINED_CLASS,
                                         .target = named->step.target,
                                         .mirrored = named->step.mirrored});
}

/* The two ends of a list, and the levels of a tree, lead to one kind of entry by several routes. */
static bool is_like_named(const naming *names, const suspect *leak, uint32_t number) {
    const route *each = survey_route(names->taken, number);
    const route *named = survey_route(names->taken, leak->route);
    bool is_link = names->found->roles[number] & ROLE_LINK;
    if (named->step.mirrored) return each->step.mirrored && (each->slot == named->slot || each->depth == 1);
    if (each->target_key != named->target_key)
        return each->slot == named->slot && is_link == !!(names->found->roles[leak->route] & ROLE_LINK);
    return !(survey_traits(names->taken, number) & TRAIT_JDK) ||
           (names->found->of_route[number] == names->found->of_route[leak->route] &&
            (each->label == named->label || is_link));
}

static bool mark_route(suspect *leak, naming *names, uint32_t number) {
    const survey *taken = names->taken;
    route_weight *own = &names->routes[number];
    const route_weight *above = &names->routes[survey_route(taken, number)->parent];
    own->is_below_entry = above->suspect == own->suspect && (above->is_entry || above->is_below_entry);
    own->is_entry = is_like_named(names, leak, number) &&
                    (!own->is_below_entry || names->found->roles[number] & ROLE_IN_CYCLE);
    series objects = survey_series(taken, number, leak->form == BY_STAYERS ? STAYED : OBJECTS);
    if (leak->form == BY_STAYERS) objects.at[0] = objects.at[1];
    series_add(&leak->entries, &objects, own->is_entry);

    uint32_t position = names->found->of_route[number];
    const finding *part = &names->findings[position];
    const hop *holder = &survey_route(taken, blamed_for(taken, holder_of(taken, number)))->step;
    bool holds = is_top(names, number) && above->suspect != own->suspect &&
                 (part->judged == LEAKS || part->is_rising) &&
                 !(survey_traits(taken, number) & TRAIT_REFERENCE && position != leak->position) &&
                 part->judged != FOLLOWS_KEYS && part->judged != CLASS_LOADING &&
                 taken->tallies[taken->points.count - 1][number].of[OBJECTS] > 0;
    return !holds || holder->start == FROM_SETTLED_CLASS ||
           survey_route(taken, leak->top)->step.root_kind == HL_ROOT_THREAD ||
           suspect_add_holder(leak, holder);
}

bool suspects_name(suspect_list *suspects, naming *names, hl_error *error) {
    id_map of_finding = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < suspects->count; i++)
        ok = find_path(&suspects->items[i], names->taken) &&
             id_map_put(&of_finding, suspects->items[i].position, i + 1);
    for (uint32_t number = 1; ok && number < names->taken->map.routes.count; number++) {
        uint32_t position =
            finding_at(names, number) ? (uint32_t)id_map_get(&of_finding, finding_at(names, number)) : 0;
        names->routes[number].suspect = position;
        ok = position == 0 || mark_route(&suspects->items[position - 1], names, number);
    }
    id_map_free(&of_finding);
    return ok || fail_memory(error);
}

#include "analysis/leaks/leaks.h"

#include "analysis/leaks/examples.h"
#include "analysis/leaks/merging.h"
#include "base/os/bulk.h"
#include "base/text/pattern.h"
#include "snapshot/columns/value_table.h"

typedef struct reporter {
    const survey *seen;
    const pile_list *found;
    size_t leader;
    hl_error *error;
} reporter;

/* The node's pile, if that is part of the current suspect. */
static const pile *pile_at(const reporter *state, uint32_t node) {
    uint32_t position = state->found->of_route[state->seen->last->routes[node]];
    const pile *found = position ? &state->found->piles.items[position - 1] : NULL;
    return found && found->merged_into == state->leader ? found : NULL;
}

static bool is_entry(const reporter *state, uint32_t node) {
    const pile *within = pile_at(state, node);
    return within && state->seen->map.routes.items[state->seen->last->routes[node]].slot == within->slot;
}

/* What would be freed if its entries were let go. */
static bool measure_retained(const reporter *state, suspect *result) {
    const routed_dump *dump = state->seen->last;
    bool *is_blocked = NULL;
    path_tree rest = {0};
    if (!BULK(is_blocked, (size_t)dump->heap->node_count + 1, state->error)) return false;
    for (uint32_t node = 1; node <= dump->heap->node_count; node++) is_blocked[node] = is_entry(state, node);
    bool ok = path_tree_open(&rest, dump->heap,
                             (path_search){.facts = state->seen->facts, .blocked = is_blocked}, state->error);
    for (uint32_t node = 1; ok && node <= dump->heap->node_count; node++) {
        bool is_freed = is_blocked[node] || (dump->tree->parents[node] != 0 && rest.parents[node] == 0);
        if (is_freed) result->retained_bytes += graph_size(dump->heap, node);
    }
    path_tree_close(&rest);
    bulk_free(is_blocked);
    return ok;
}

static bool count_generations(const reporter *state, suspect *result) {
    const survey *seen = state->seen;
    const routed_dump *dump = seen->last;
    uint32_t first_young = survey_first_young_node(seen);
    id_set dumps = {0};
    for (uint32_t node = 1; node <= dump->heap->node_count; node++) {
        if (seen->is_stale[node]) continue;
        bool is_typical = dump->routes[node] == state->found->piles.items[state->leader].route;
        if (is_typical && (result->example == 0 ||
                           (node >= first_young && result->example <= seen->births.highest_ids[0]))) {
            result->example = graph_id(dump->heap, node);
        }
        if (!is_entry(state, node)) continue;
        uint32_t birth =
            node < first_young ? seen->dumps[0] : birth_of(&seen->births, graph_id(dump->heap, node));
        result->generations += id_set_add(&dumps, birth);
    }
    bool ok = !dumps.failed || fail_memory(state->error);
    id_set_free(&dumps);
    return ok;
}

static bool find_site(const reporter *state, suspect *result) {
    const graph *heap = state->seen->last->heap;
    uint32_t first_young = survey_first_young_node(state->seen);
    id_map counts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < heap->samples.count; i++) {
        const graph_sample *sample = &heap->samples.items[i];
        if (sample->node < first_young || !pile_at(state, sample->node)) continue;
        uint64_t count = id_map_get(&counts, sample->site->number) + 1;
        ok = id_map_put(&counts, sample->site->number, count) || fail_memory(state->error);
        result->samples++;
        if (count > result->site_samples) result->site = sample->site;
        if (count > result->site_samples) result->site_samples = count;
    }
    id_map_free(&counts);
    return ok;
}

static bool is_listed_holder(const suspect *result, const hop *holder) {
    bool is_listed = holder->field == result->holder.field;
    for (size_t i = 0; i < result->other_holders.count; i++)
        is_listed |= holder->field == result->other_holders.items[i].field;
    return is_listed;
}

/* A field of the JDK's is not one that the user can fix, so a field of the program's above it takes the
 * blame. */
static const hop *blame(const survey *seen, const pile *part) {
    const route *routes = seen->map.routes.items;
    for (uint32_t at = part->holder; at != 0; at = route_holder(&seen->map, routes[at].parent)) {
        const hl_class *declarer = routes[at].step.declarer;
        if (declarer && !(seen->facts[declarer->number].traits & TRAIT_JDK)) return &routes[at].step;
    }
    return &routes[part->holder].step;
}

static bool sum_piles(const reporter *state, suspect *result) {
    const route_map *map = &state->seen->map;
    const pile *leader = &state->found->piles.items[state->leader];
    *result = (suspect){.leader = state->leader,
                        .holder = *blame(state->seen, leader),
                        .is_one_buffer = leader->is_one_buffer,
                        .is_repeating = leader->is_repeating};
    for (size_t i = 0; i < state->found->piles.count; i++) {
        const pile *part = &state->found->piles.items[i];
        if (part->merged_into != state->leader) continue;
        series_add(&result->objects, &part->objects);
        series_add(&result->bytes, &part->bytes);
        const hop *holder = blame(state->seen, part);
        if (!is_listed_holder(result, holder) && !array_push(&result->other_holders, *holder)) return false;
        /* The two ends of a linked list, or the same field of two classes of thread. */
        const hop *named = &map->routes.items[part->route].step;
        if (holder->field == result->holder.field &&
            named->target == map->routes.items[leader->route].step.target) {
            series_add(&result->entries, part->is_repeating
                                             ? &part->entries
                                             : &state->seen->tallies.items[part->route].objects);
        }
    }
    return route_steps(map, leader->route, &result->path) &&
           (!leader->is_repeating ||
            array_push(&result->path, state->seen->tallies.items[leader->route].repeated));
}

static bool is_asked_for(const suspect *result, const leak_query *query, size_t points) {
    bool matches = !query->class_pattern;
    for (size_t i = 0; !matches && i < result->path.count; i++) {
        const hop *step = &result->path.items[i];
        matches =
            pattern_matches(query->class_pattern, step->mirrored ? step->mirrored->name : step->target->name);
    }
    return matches && series_growth(&result->bytes, points) >= query->least_bytes &&
           series_growth(&result->objects, points) >= query->least_objects;
}

static void suspect_free(suspect *result) {
    array_free(&result->path);
    array_free(&result->other_holders);
}

static int faster_first(const void *left, const void *right, void *points) {
    uint64_t a = series_growth(&((const suspect *)left)->bytes, *(size_t *)points);
    uint64_t b = series_growth(&((const suspect *)right)->bytes, *(size_t *)points);
    return a != b ? COMPARE(b, a)
                  : COMPARE(((const suspect *)left)->leader, ((const suspect *)right)->leader);
}

static bool add_suspect(leak_report *report, const reporter *state, const leak_query *query) {
    suspect result;
    bool ok = sum_piles(state, &result);
    bool is_wanted = ok && is_asked_for(&result, query, report->seen.points);
    if (is_wanted && array_push(&report->suspects, result)) return true;
    suspect_free(&result);
    return (ok && !is_wanted) || fail_memory(state->error);
}

static bool investigate(const reporter *state, suspect *result) {
    if (source_has_values(state->seen->recording) && !result->is_repeating)
        examples_choose(result, state->seen, state->found->piles.items[state->leader].route);
    return measure_retained(state, result) && count_generations(state, result) && find_site(state, result);
}

bool leaks_find(leak_report *report, const source *recording, const leak_query *query, hl_error *error) {
    *report = (leak_report){0};
    pile_list found = {0};
    bool ok = survey_take(&report->seen, recording, query->first_dump, query->last_dump, error) &&
              piles_find(&found, &report->seen, error) && piles_merge(&found, &report->seen, error);
    for (size_t i = 0; ok && i < found.piles.count; i++) {
        if (found.piles.items[i].merged_into == i)
            ok = add_suspect(report, &(reporter){&report->seen, &found, i, error}, query);
    }
    if (report->suspects.count > 0) {
        qsort_r(report->suspects.items, report->suspects.count, sizeof(suspect), faster_first,
                &report->seen.points);
    }
    report->found = report->suspects.count;
    while (report->suspects.count > query->top || report->suspects.count > MOST_SUSPECTS)
        suspect_free(&report->suspects.items[--report->suspects.count]);
    for (size_t i = 0; ok && i < report->suspects.count; i++) {
        suspect *each = &report->suspects.items[i];
        ok = investigate(&(reporter){&report->seen, &found, each->leader, error}, each);
    }
    piles_free(&found);
    return ok &&
           (report->suspects.count == 0 || !source_has_values(recording) || examples_describe(report, error));
}

void leaks_free(leak_report *report) {
    for (size_t i = 0; i < report->suspects.count; i++) suspect_free(&report->suspects.items[i]);
    array_free(&report->suspects);
    string_store_free(&report->texts);
    survey_free(&report->seen);
}

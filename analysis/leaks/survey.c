#include "analysis/leaks/survey.h"

#include "analysis/leaks/stale.h"
#include "base/os/bulk.h"

/* Smaller arrays are many, and hold too few repeats to matter. */
enum { LEAST_REPEATING_BYTES = 56 };

/* Workers open several dumps at once, and count them in order. */
typedef struct surveyor {
    survey *result;
    routed_dump *dumps[MOST_WORKERS];
} surveyor;

/* Ids rise with time, so those that came after a point come last. */
static uint32_t first_node_after(const survey *result, size_t point) {
    return 1 + id_index_count_up_to(&result->last->heap->index,
                                    result->births.highest_ids[result->dumps[point] - result->dumps[0]]);
}

/* `arrays` has the last array that pointed to each object whose path lies elsewhere. */
static bool count_repeats(survey *result, uint32_t array, size_t point, id_map *arrays) {
    const routed_dump *dump = result->last;
    route_tally *tally = &result->tallies.items[dump->routes[array]];
    uint32_t last_repeat = 0;
    EACH_EDGE(edge, dump->heap, array) {
        uint32_t item = graph_target(dump->heap, edge);
        bool is_parent = dump->tree->parents[item] == array;
        if (is_parent ? dump->tree->edges[item] != edge : id_map_get(arrays, item) == array) {
            tally->repeats.at[point]++;
            last_repeat = edge;
        } else if (!is_parent && !id_map_put(arrays, item, array)) {
            return false;
        }
    }
    graph_pointer example = {array, graph_target(dump->heap, last_repeat), 0, HL_POINTER_ELEMENT, HL_STRONG};
    if (last_repeat != 0) tally->repeated = hop_along(dump->heap, example);
    return true;
}

static bool is_lists_array(const survey *result, uint32_t node) {
    const graph *heap = result->last->heap;
    if (graph_size(heap, node) < LEAST_REPEATING_BYTES || heap->first_edges[node] == 0 ||
        heap->kinds[heap->first_edges[node]] != HL_POINTER_ELEMENT)
        return false;
    const hop *step = &result->map.routes.items[result->last->routes[node]].step;
    return step->kind == HL_POINTER_FIELD && hop_is_internal(step, result->facts) &&
           !(result->facts[heap->types[graph_target(heap, heap->first_edges[node])]].traits & TRAIT_ENTRY);
}

static bool count_dump(survey *result, size_t point, hl_error *error) {
    routed_dump *dump = result->last;
    uint32_t first_new_node = point > 0 ? first_node_after(result, point - 1) : 1;
    if (!routed_dump_route(dump, &result->map, error)) return false;
    result->is_stale = find_stale(dump, result->facts, error);
    if (!result->is_stale) return false;
    while (result->tallies.count < result->map.routes.count) {
        if (!array_push(&result->tallies, (route_tally){0})) return fail_memory(error);
    }
    id_map arrays = {0};
    bool ok = true;
    for (uint32_t node = 1; ok && node <= dump->heap->node_count; node++) {
        if (dump->routes[node] == 0 || result->is_stale[node]) continue;
        ok = !is_lists_array(result, node) || count_repeats(result, node, point, &arrays);
        route_tally *tally = &result->tallies.items[dump->routes[node]];
        tally->objects.at[point]++;
        tally->bytes.at[point] += graph_size(dump->heap, node);
        if (node >= first_new_node) continue;
        tally->old_objects.at[point]++;
        tally->old_bytes.at[point] += graph_size(dump->heap, node);
    }
    id_map_free(&arrays);
    return ok || fail_memory(error);
}

uint32_t survey_first_young_node(const survey *result) {
    return first_node_after(result, 0);
}

static void note_generations(survey *result) {
    const routed_dump *dump = result->last;
    for (uint32_t node = survey_first_young_node(result); node <= dump->heap->node_count; node++) {
        if (result->is_stale[node]) continue;
        uint32_t birth = birth_of(&result->births, graph_id(dump->heap, node));
        size_t point = 0;
        while (result->dumps[point] < birth) point++;
        result->tallies.items[dump->routes[node]].generations |= (uint16_t)(1U << point);
    }
}

static void free_dump(routed_dump **dump) {
    if (*dump) routed_dump_free(*dump);
    free(*dump);
    *dump = NULL;
}

static bool open_point(void *context, size_t point, size_t worker, hl_error *error) {
    surveyor *self = context;
    const survey *result = self->result;
    free_dump(&self->dumps[worker]);
    return (self->dumps[worker] = malloc(sizeof(routed_dump))) &&
           routed_dump_open(self->dumps[worker], result->recording, result->dumps[point], result->facts,
                            error);
}

static bool count_point(void *context, size_t point, size_t worker, hl_error *error) {
    surveyor *self = context;
    survey *result = self->result;
    result->last = self->dumps[worker];
    bool ok = count_dump(result, point, error);
    if (point + 1 == result->points) {
        self->dumps[worker] = NULL;
        return ok;
    }
    bulk_free(result->is_stale);
    result->is_stale = NULL;
    result->last = NULL;
    return ok;
}

bool survey_take(survey *result, const source *recording, uint32_t first, uint32_t last, hl_error *error) {
    *result = (survey){.recording = recording, .map = {.pins_rare_objects = true}};
    result->points = last - first < MOST_POINTS ? last - first + 1 : MOST_POINTS;
    for (size_t i = 0; i < result->points; i++)
        result->dumps[i] = first + (uint32_t)((last - first) * i / (result->points - 1));
    result->map.facts = result->facts = class_facts_learn(recording, first, error);
    surveyor self = {.result = result};
    bool ok = result->facts && births_open(&result->births, recording, first, last, error) &&
              parallel_run((parallel_job){&self, result->points, snapshots_at_once(recording, first, last),
                                          open_point, count_point},
                           error);
    for (size_t i = 0; i < MOST_WORKERS; i++) free_dump(&self.dumps[i]);
    if (ok) note_generations(result);
    return ok;
}

void survey_free(survey *result) {
    free_dump(&result->last);
    bulk_free(result->is_stale);
    free(result->facts);
    routes_free(&result->map);
    array_free(&result->tallies);
    births_close(&result->births);
}

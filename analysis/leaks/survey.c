#include "analysis/leaks/survey.h"

#include "analysis/leaks/stale.h"
#include "base/os/bulk.h"

#include <pthread.h>

/* Smaller arrays are many, and hold too few repeats to matter. */
enum { LEAST_REPEATING_BYTES = 56 };

/* A dump is indexed, filled and counted. Three threads do that for three dumps at a time. */
typedef struct fetch {
    survey *result;
    size_t point;
    graph heap;
    uint32_t first_new_node;
    hl_error error;
} fetch;

static uint32_t first_node_after(const graph *heap, hl_id id) {
    uint32_t low = 1;
    for (uint32_t high = heap->node_count + 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (graph_id(heap, middle) > id) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static void *index_dump(void *argument) {
    fetch *job = argument;
    survey *result = job->result;
    uint32_t dump = result->dumps[job->point];
    uint32_t first_skipped = job->point > 0 ? result->dumps[job->point - 1] + 1 : dump;
    hl_id highest_so_far = result->births.highest_id;
    hl_listener registrar = births_listener(&result->births);
    if ((first_skipped == dump ||
         source_play(result->recording, first_skipped, dump - 1, &registrar, 1, &job->error)) &&
        graph_index(&job->heap, result->recording, dump, &registrar, &job->error))
        job->first_new_node = first_node_after(&job->heap, highest_so_far);
    return NULL;
}

static void *fill_dump(void *argument) {
    fetch *job = argument;
    graph_fill(&job->heap, true, &job->error);
    return NULL;
}

/* `arrays` has the last array that pointed to each object whose path lies elsewhere. */
static bool count_repeats(survey *result, uint32_t array, size_t point, id_map *arrays) {
    const routed_dump *dump = &result->last;
    route_tally *tally = &result->tallies.items[dump->routes[array]];
    uint32_t last_repeat = 0;
    EACH_EDGE(edge, &dump->heap, array) {
        uint32_t item = graph_target(&dump->heap, edge);
        bool is_parent = dump->tree.parents[item] == array;
        if (is_parent ? dump->tree.edges[item] != edge : id_map_get(arrays, item) == array) {
            tally->repeats.at[point]++;
            last_repeat = edge;
        } else if (!is_parent && !id_map_put(arrays, item, array)) {
            return false;
        }
    }
    graph_pointer example = {array, graph_target(&dump->heap, last_repeat), 0, HL_POINTER_ELEMENT, HL_STRONG};
    if (last_repeat != 0) tally->repeated = hop_along(&dump->heap, example);
    return true;
}

static bool is_lists_array(const survey *result, uint32_t node) {
    const graph *heap = &result->last.heap;
    if (graph_size(heap, node) < LEAST_REPEATING_BYTES || heap->first_edges[node] == 0 ||
        heap->kinds[heap->first_edges[node]] != HL_POINTER_ELEMENT)
        return false;
    const hop *step = &result->map.routes.items[result->last.routes[node]].step;
    return step->kind == HL_POINTER_FIELD && hop_is_internal(step, result->facts) &&
           !(result->facts[heap->types[graph_target(heap, heap->first_edges[node])]].traits & TRAIT_ENTRY);
}

/* Takes over the graph. */
static bool count_dump(survey *result, fetch *job, hl_error *error) {
    size_t point = job->point;
    routed_dump *dump = &result->last;
    dump->heap = job->heap;
    job->heap = (graph){0};
    if (!routed_dump_route(dump, &result->map, error)) return false;
    result->is_stale = find_stale(dump, result->facts, error);
    if (!result->is_stale) return false;
    while (result->tallies.count < result->map.routes.count) {
        if (!array_push(&result->tallies, (route_tally){0})) return fail_memory(error);
    }
    id_map arrays = {0};
    bool ok = true;
    for (uint32_t node = 1; ok && node <= dump->heap.node_count; node++) {
        if (dump->routes[node] == 0 || result->is_stale[node]) continue;
        ok = !is_lists_array(result, node) || count_repeats(result, node, point, &arrays);
        route_tally *tally = &result->tallies.items[dump->routes[node]];
        tally->objects.at[point]++;
        tally->bytes.at[point] += graph_size(&dump->heap, node);
        if (node >= job->first_new_node) continue;
        tally->old_objects.at[point]++;
        tally->old_bytes.at[point] += graph_size(&dump->heap, node);
    }
    id_map_free(&arrays);
    return ok || fail_memory(error);
}

uint32_t survey_first_young_node(const survey *result) {
    return first_node_after(&result->last.heap, result->births.highest_ids.items[0]);
}

static void note_generations(survey *result) {
    const routed_dump *dump = &result->last;
    for (uint32_t node = survey_first_young_node(result); node <= dump->heap.node_count; node++) {
        if (result->is_stale[node]) continue;
        uint32_t birth = birth_of(&result->births, graph_id(&dump->heap, node));
        size_t point = 0;
        while (result->dumps[point] < birth) point++;
        result->tallies.items[dump->routes[node]].generations |= (uint16_t)(1U << point);
    }
}

static void forget_dump(survey *result) {
    routed_dump_free(&result->last);
    bulk_free(result->is_stale);
    result->is_stale = NULL;
}

/* Indexes one dump, fills the one before, and counts the one before that, as far as there are such. */
static bool take_turn(survey *result, size_t turn, fetch *jobs, hl_error *error) {
    void *(*const stages[])(void *) = {index_dump, fill_dump};
    pthread_t threads[COUNT_OF(stages)];
    bool is_started[COUNT_OF(stages)] = {0};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (turn - i >= result->points) continue;
        is_started[i] = pthread_create(&threads[i], NULL, stages[i], &jobs[turn - i]) == 0;
        if (!is_started[i]) stages[i](&jobs[turn - i]);
    }
    bool ok = turn < COUNT_OF(stages) || count_dump(result, &jobs[turn - COUNT_OF(stages)], error);
    if (turn <= result->points) forget_dump(result);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (is_started[i]) pthread_join(threads[i], NULL);
        if (!ok || turn - i >= result->points || jobs[turn - i].error.status == HL_OK) continue;
        *error = jobs[turn - i].error;
        ok = false;
    }
    return ok;
}

bool survey_take(survey *result, const source *recording, uint32_t first, uint32_t last, hl_error *error) {
    *result =
        (survey){.recording = recording, .map = {.pins_rare_objects = true}, .births = {.first_dump = first}};
    result->points = last - first < MOST_POINTS ? last - first + 1 : MOST_POINTS;
    for (size_t i = 0; i < result->points; i++)
        result->dumps[i] = first + (uint32_t)((last - first) * i / (result->points - 1));
    result->map.facts = result->facts = class_facts_learn(recording, first, error);
    if (!result->facts) return false;

    fetch jobs[MOST_POINTS] = {0};
    for (size_t point = 0; point < result->points; point++)
        jobs[point] = (fetch){.result = result, .point = point};
    bool ok = true;
    for (size_t turn = 0; ok && turn < result->points + 2; turn++) ok = take_turn(result, turn, jobs, error);
    for (size_t point = 0; point < result->points; point++) graph_free(&jobs[point].heap);
    if (ok && result->is_stale) note_generations(result);
    return ok;
}

void survey_free(survey *result) {
    forget_dump(result);
    free(result->facts);
    routes_free(&result->map);
    array_free(&result->tallies);
    births_free(&result->births);
}

#include "analysis/suspects/path_census.h"

#include "analysis/dominators/referents.h"
#include "analysis/values/native_buffers.h"
#include "base/os/bulk.h"

typedef struct counter {
    counted_dump *dump;
    hl_error *error;
} counter;

static bool count_soft(void *context, graph_pointer into, uint32_t reference) {
    counted_dump *dump = ((counter *)context)->dump;
    const routed_dump *last = &dump->taken.last;
    dump->routes[last->routes[reference]].own.soft_bytes += graph_size(last->heap, into.to);
    return true;
}

static bool extend_route(void *context, graph_pointer into, uint32_t reference) {
    (void)reference;
    survey *taken = &((counter *)context)->dump->taken;
    hop step = hop_along(taken->last.heap, into);
    return (taken->last.routes[into.to] = route_after(&taken->map, taken->last.routes[into.from], &step));
}

static bool count_objects(counted_dump *dump, hl_error *error) {
    survey *taken = &dump->taken;
    const graph *heap = taken->last.heap;
    const uint32_t *routes = taken->last.routes;
    uint64_t *strong = NULL;
    if (!BULK(strong, heap->node_count / 64 + 1, error)) return false;
    for (uint32_t node = 1; node <= heap->node_count; node++)
        strong[node / 64] |= (uint64_t)(routes[node] != 0) << node % 64;
    referent_search search = {heap, strong, count_soft, &(counter){dump, error}, NULL};
    bool ok = BULK(dump->routes, taken->map.routes.count, error) && referents_visit(&search, HL_SOFT, error);
    search.visit = extend_route;
    ok = ok && referents_visit(&search, HL_FINAL, error) &&
         BULK_RESERVE(dump->routes, taken->map.routes.count, error) &&
         BULK(dump->unreached, (size_t)source_class_count(heap->recording) + 1, error);
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        path_count *own = &dump->routes[routes[node]].own;
        own->objects++;
        own->bytes += graph_size(heap, node);
        bool is_array =
            (taken->facts[heap->types[node]].traits & (TRAIT_CONTAINER | TRAIT_ENTRY)) == TRAIT_CONTAINER &&
            heap->kinds[heap->first_edges[node]] == HL_POINTER_ELEMENT;
        EACH_EDGE(edge, heap, is_array ? node : 0) own->elements++;
        if (routes[node] == 0 && !has_bit(search.visited, node))
            dump->unreached[heap->types[node]] += graph_size(heap, node);
    }
    native_buffer_list buffers = {0};
    ok = ok && native_buffers_find(&buffers, heap, error);
    for (size_t i = 0; ok && i < buffers.count; i++)
        dump->routes[routes[buffers.items[i].node]].own.native_bytes += buffers.items[i].bytes;
    array_free(&buffers);
    bulk_free(search.visited);
    bulk_free(strong);
    return ok;
}

static bool is_programs(const survey *taken, const hop *step) {
    const hl_class *declarer =
        step->start == FROM_ROOT && step->method ? step->method->owner : step->declarer;
    return declarer && !(taken->facts[declarer->number].traits & TRAIT_LIBRARY) &&
           !hop_is_internal(step, taken->facts);
}

/* A collection may change the class of its nodes or arrays as it grows. */
static uint64_t key_of(const survey *taken, const hop *step, uint32_t parent, buffer *scratch) {
    scratch->size = 0;
    if (!hop_is_internal(step, taken->facts)) {
        hop_put(scratch, step, HOP_FULL);
    } else if (step->field) {
        buffer_put_string(scratch, step->field->name);
    }
    return text_key(text_key(parent, buffer_string(scratch)), step->mirrored ? step->mirrored->name : "");
}

/* 0 if memory is short. */
static uint32_t holder_named(path_census *census, const survey *taken, uint32_t blamed, buffer *scratch) {
    scratch->size = 0;
    /* Each finalizer is in two lists, and either may be the shorter way to it. */
    if (strcmp(survey_route(taken, blamed)->step.target->name, "java.lang.ref.Finalizer") == 0) {
        buffer_put_string(scratch, "java.lang.ref.Finalizer.queue");
    } else {
        route_put_holder(scratch, &taken->map, blamed);
    }
    const char *name = buffer_string(scratch);
    uint64_t key = text_key(0, name);
    if (id_map_get(&census->holder_numbers, key) == 0 && string_store_keep(&census->holders, &name))
        id_map_put(&census->holder_numbers, key, census->holders.copies.count);
    return (uint32_t)id_map_get(&census->holder_numbers, key);
}

static bool place_route(path_census *census, counted_dump *dump, uint32_t number, buffer *scratch) {
    const survey *taken = &dump->taken;
    const hop *step = &survey_route(taken, number)->step;
    counted_route *own = &dump->routes[number];
    const counted_route *above = &dump->routes[survey_route(taken, number)->parent];
    counted_path made = {above->path,
                         .last_step = step->field ? text_key(0, step->field->name) : step->kind,
                         .field = field_key(step),
                         .is_internal = hop_is_internal(step, taken->facts),
                         .leads_to_class = step->mirrored,
                         .leads_to_loader = survey_traits(taken, number) & TRAIT_LOADER,
                         .leads_to_thread = class_descends_from(step->target, "java.lang.Thread")};
    bool has_programs_above =
        above->blamed != 0 && is_programs(taken, &survey_route(taken, above->blamed)->step);
    own->blamed =
        made.is_internal || (has_programs_above && !is_programs(taken, step)) ? above->blamed : number;
    made.is_programs = has_programs_above || is_programs(taken, step);
    uint64_t key = key_of(taken, step, above->path, scratch);
    if ((own->path = (uint32_t)id_map_get(&census->path_numbers, key)) != 0) return true;
    own->path = (uint32_t)census->paths.count;
    made.holder = own->blamed == number ? holder_named(census, taken, number, scratch)
                                        : census->paths.items[above->path].holder;
    return made.holder != 0 && array_push(&census->paths, made) &&
           id_map_put(&census->path_numbers, key, own->path);
}

static bool find_routes(survey *taken, const field_use *fields, uint32_t position, hl_error *error) {
    routed_dump *last = &taken->last;
    if (!routed_dump_open_graph(last, taken->recording, position, error)) return false;
    uint64_t *edges = fields->postpones ? field_use_intermittent_edges(fields, last->heap, error) : NULL;
    bool ok = routed_dump_find_paths(last, taken->facts, edges, error);
    bulk_free(edges);
    return ok && routed_dump_route(last, &taken->map, error);
}

bool counted_dump_open(counted_dump *dump, path_census *census, const source *recording, uint32_t position,
                       hl_error *error) {
    *dump = (counted_dump){.taken.recording = recording};
    survey *taken = &dump->taken;
    taken->map.facts = taken->facts = class_facts_learn(recording, 0, error);
    bool ok = taken->facts && find_routes(taken, &census->fields, position, error) &&
              count_objects(dump, error) &&
              (census->paths.count > 0 || array_push(&census->paths, (counted_path){0}));
    buffer scratch = {0};
    for (uint32_t number = 1; ok && number < taken->map.routes.count; number++)
        ok = place_route(census, dump, number, &scratch);
    ok = ok && !scratch.failed;
    buffer_free(&scratch);
    return ok || fail_memory(error);
}

static uint64_t class_key(uint32_t path, const hl_class *type) {
    return text_key(path, type->name);
}

uint64_t path_census_objects(const path_census *census, size_t dump, uint32_t path, const hl_class *type) {
    return id_map_get(&census->objects_by_class[dump], class_key(path, type));
}

bool path_census_add(path_census *census, const counted_dump *dump, hl_error *error) {
    const survey *taken = &dump->taken;
    bool ok = true;
    census->dump_count++;
    for (size_t i = 0; ok && i < census->dump_count; i++)
        ok = BULK_RESERVE(census->counts[i], census->paths.count, error);
    for (uint32_t number = 0; ok && number < taken->map.routes.count; number++)
        path_count_add(&census->counts[census->dump_count - 1][dump->routes[number].path],
                       dump->routes[number].own);
    id_map *by_class = &census->objects_by_class[census->dump_count - 1];
    for (uint32_t number = 1; ok && number < taken->map.routes.count; number++) {
        uint64_t key = class_key(dump->routes[number].path, survey_route(taken, number)->step.target);
        ok = id_map_put(by_class, key, id_map_get(by_class, key) + dump->routes[number].own.objects);
    }
    return ok || fail_memory(error);
}

void counted_dump_free(counted_dump *dump) {
    survey_free(&dump->taken);
    bulk_free(dump->routes);
    bulk_free(dump->unreached);
    *dump = (counted_dump){0};
}

void path_census_clear(path_census *census) {
    array_free(&census->paths);
    for (size_t i = 0; i < MOST_POINTS; i++) {
        bulk_free(census->counts[i]);
        id_map_free(&census->objects_by_class[i]);
    }
    string_store_free(&census->holders);
    id_map_free(&census->path_numbers);
    id_map_free(&census->holder_numbers);
    *census = (path_census){.fields = census->fields};
}

void path_census_free(path_census *census) {
    path_census_clear(census);
    field_use_free(&census->fields);
}

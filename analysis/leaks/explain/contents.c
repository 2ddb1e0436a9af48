#include "analysis/leaks/explain/contents.h"

#include "snapshot/columns/births.h"

/* A majority vote on what a collection's parts point to. */
typedef struct ballot {
    graph_pointer pointer;
    uint64_t lead;
    uint64_t young; /* the suspect's objects so far, for drawing specimens */
} ballot;

typedef struct examiner {
    suspect_list *suspects;
    const naming *names;
    const survey *taken;
    ballot *ballots;
    births exact;       /* only if the points leave some dumps out */
    id_set generations; /* a suspect and a dump */
} examiner;

static bool ends_inside_collection(const survey *taken, const suspect *leak) {
    const route *named = survey_route(taken, leak->route);
    uint16_t traits = survey_traits(taken, leak->route);
    return leak->form != BY_SIZE && traits & TRAIT_CONTAINER &&
           (traits & TRAIT_ENTRY || named->step.target->flags & HL_CLASS_ARRAY);
}

static void vote(ballot *box, const survey *taken, graph_pointer pointer) {
    const graph *heap = taken->last.heap;
    if (taken->facts[heap->types[pointer.to]].traits & TRAIT_ENTRY ||
        class_descends_from(graph_type(heap, pointer.to), "java.lang.ref.ReferenceQueue"))
        return;
    if (box->lead == 0) box->pointer = pointer;
    heap->types[pointer.to] == heap->types[box->pointer.to] ? box->lead++ : box->lead--;
}

static uint32_t birth_at(const examiner *self, uint32_t node) {
    const survey *taken = self->taken;
    bool is_exact = self->exact.dump_count == 0 || taken->births[node] == 0;
    return is_exact ? taken->points.dumps[taken->births[node]]
                    : birth_of(&self->exact, graph_id(taken->last.heap, node));
}

/* The oldest that was born in the range is the surest to have leaked. */
static bool is_better_example(const examiner *self, const suspect *leak, uint32_t node) {
    const survey *taken = self->taken;
    if (leak->example == 0) return true;
    uint32_t depth = survey_route(taken, taken->last.routes[node])->depth;
    uint32_t best_depth = survey_route(taken, taken->last.routes[leak->example])->depth;
    return depth != best_depth ? depth > best_depth
                               : taken->births[leak->example] == 0 && taken->births[node] != 0;
}

/* A reservoir, with a hash in place of chance so that the answer is always the same. */
static void draw(suspect *leak, ballot *box, uint32_t node) {
    uint64_t place = leak->specimen_count < MOST_SPECIMENS
                         ? leak->specimen_count++
                         : hash_mix(hash_mix(box->young)) % (box->young + 1);
    if (place < MOST_SPECIMENS) leak->specimens[place] = node;
    box->young++;
}

static void examine(examiner *self, uint32_t node, const bool *is_on_path) {
    const survey *taken = self->taken;
    uint32_t number = taken->last.routes[node];
    const route_weight *marks = &self->names->routes[number];
    suspect *leak = &self->suspects->items[marks->suspect - 1];
    bool stands_for_referent =
        number == survey_route(taken, leak->route)->parent && survey_traits(taken, number) & TRAIT_REFERENCE;
    if (marks->is_entry || stands_for_referent)
        leak->generations +=
            id_set_add(&self->generations, (uint64_t)marks->suspect << 32 | birth_at(self, node));
    bool are_threads = survey_route(taken, leak->route)->depth == 1;
    if (taken->births[node] != 0 && (marks->is_entry || !are_threads))
        draw(leak, &self->ballots[marks->suspect - 1], node);
    if (is_on_path[number] && is_better_example(self, leak, node)) leak->example = node;
    if (number != leak->route || !ends_inside_collection(taken, leak)) return;
    EACH_EDGE(edge, taken->last.heap, node)
    vote(&self->ballots[marks->suspect - 1], taken, graph_edge(taken->last.heap, node, edge));
}

static bool end_path(const examiner *self, suspect *leak, const ballot *box) {
    const survey *taken = self->taken;
    const holding *held = &self->names->found->all.items[leak->position];
    leak->example_id = leak->example ? graph_id(taken->last.heap, leak->example) : 0;
    if (!ends_inside_collection(taken, leak)) return true;
    leak->entries = leak->form == BY_REPEATS ? held->of[POINTERS] : *holding_fill(held, &taken->points);
    if (box->pointer.to != 0) return array_push(&leak->path, hop_along(taken->last.heap, box->pointer));
    while (leak->path.count > 1 && hop_is_internal(&leak->path.items[leak->path.count - 1], taken->facts))
        leak->path.count--;
    return true;
}

static bool find_sites(const examiner *self) {
    const graph *heap = self->taken->last.heap;
    id_map counts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < heap->samples.count; i++) {
        const graph_sample *sample = &heap->samples.items[i];
        uint32_t position = self->names->routes[self->taken->last.routes[sample->node]].suspect;
        if (position == 0 || self->taken->births[sample->node] == 0) continue;
        suspect *leak = &self->suspects->items[position - 1];
        uint64_t key = (uint64_t)position << 32 | sample->site->number;
        uint64_t count = id_map_get(&counts, key) + 1;
        ok = id_map_put(&counts, key, count);
        leak->samples++;
        if (count > leak->site_samples) leak->site = sample->site;
        if (count > leak->site_samples) leak->site_samples = count;
    }
    id_map_free(&counts);
    return ok;
}

bool suspects_find_contents(suspect_list *suspects, const naming *names, hl_error *error) {
    const survey *taken = names->taken;
    const points *at = &taken->points;
    examiner self = {suspects, names, taken, .ballots = calloc(suspects->count, sizeof(ballot))};
    bool *is_on_path = calloc(taken->map.routes.count, sizeof *is_on_path);
    bool ok = self.ballots && is_on_path &&
              (at->dumps[at->count - 1] - at->dumps[0] < at->count ||
               births_open(&self.exact, taken->recording, at->dumps[0], at->dumps[at->count - 1], error));
    for (size_t i = 0; ok && i < suspects->count; i++) {
        for (uint32_t number = suspects->items[i].route; names->routes[number].suspect == i + 1;
             number = survey_route(taken, number)->parent)
            is_on_path[number] = true;
    }
    for (uint32_t node = 1; ok && node <= taken->last.heap->node_count; node++) {
        if (names->routes[taken->last.routes[node]].suspect != 0) examine(&self, node, is_on_path);
    }
    for (size_t i = 0; ok && i < suspects->count; i++)
        ok = end_path(&self, &suspects->items[i], &self.ballots[i]);
    ok = ok && !self.generations.failed && find_sites(&self);
    free(is_on_path);
    free(self.ballots);
    births_close(&self.exact);
    id_set_free(&self.generations);
    return ok || fail_memory(error);
}

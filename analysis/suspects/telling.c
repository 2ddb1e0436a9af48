#include "analysis/suspects/telling.h"

#include "analysis/leaks/explain/examples.h"
#include "analysis/leaks/explain/sentences.h"
#include "analysis/leaks/judge/class_loading.h"
#include "analysis/loaders/loaders.h"
#include "analysis/suspects/shared_bytes.h"
#include "analysis/threads/names.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"
#include "base/text/quantity.h"
#include "base/text/text.h"

#include <math.h>

enum { PREFERENCE_FOR_OWN_CLASSES = 8 };

static uint64_t objects_on(const counted_dump *dump, uint32_t number) {
    return number ? dump->routes[number].own.objects : 1;
}

/* Of every class, where each object may have a class of its own, as proxies do. */
static uint64_t objects_on_path(const teller *self, uint32_t number) {
    const path_census *census = self->divided->census;
    return census->counts[census->dump_count - 1][self->dump->routes[number].path].objects;
}

static bool is_of_virtual_threads(const counted_dump *dump, uint32_t number) {
    return objects_on(dump, number) >= WEIGHTY_THREADS &&
           is_virtual_thread_class(survey_route(&dump->taken, number)->step.target);
}

/* Over several dumps, it is the part that is new. */
static double own_weight(const teller *self, uint32_t number) {
    const path_census *census = self->divided->census;
    const counted_route *own = &self->dump->routes[number];
    double last = (double)path_weight(census->counts[census->dump_count - 1][own->path]);
    double first = census->dump_count > 1 ? (double)path_weight(census->counts[0][own->path]) : 0;
    return last > first ? (double)path_weight(own->own) * (1 - first / last) : 0;
}

/* A loader matters more than its size says, and a program's own class says more than a String. */
static double claim_of(const teller *self, uint32_t number) {
    const told_route *own = &self->routes[number];
    if (number == 0 || own->has_loaders) return number ? own->weight + (double)UINT64_MAX : 0;
    return own->weight * (survey_traits(&self->dump->taken, number) & (TRAIT_JDK | TRAIT_CONTAINER)
                              ? 1
                              : PREFERENCE_FOR_OWN_CLASSES);
}

static bool has_many_loaders(const teller *self, const suspect *told) {
    const division *divided = self->divided;
    const holder_count *last = division_count(divided, told->position, divided->census->dump_count - 1);
    return last->loaders >= WEIGHTY_LOADERS && last->loaders >= last->entries / 16;
}

static void weigh_routes(teller *self, const uint8_t *suspect_of_holder) {
    const survey *taken = &self->dump->taken;
    for (uint32_t number = 1; number < taken->map.routes.count; number++)
        self->routes[number].suspect =
            suspect_of_holder[self->divided->holders[self->dump->routes[number].path]];
    for (uint32_t number = (uint32_t)taken->map.routes.count - 1; number > 0; number--) {
        told_route *own = &self->routes[number];
        if (own->suspect == 0) continue;
        suspect *told = &self->suspects->items[own->suspect - 1];
        own->weight += own_weight(self, number);
        own->has_loaders |= survey_traits(taken, number) & TRAIT_LOADER && has_many_loaders(self, told);
        own->has_virtual_threads = self->routes[own->heaviest_child].has_virtual_threads ||
                                   is_of_virtual_threads(self->dump, number);
        told_route *above = &self->routes[survey_route(taken, number)->parent];
        if (above->suspect != own->suspect) {
            if (told->top == 0 || own->weight >= self->routes[told->top].weight) told->top = number;
            continue;
        }
        above->weight += own->weight;
        above->has_loaders |= own->has_loaders;
        if (claim_of(self, number) > claim_of(self, above->heaviest_child)) above->heaviest_child = number;
    }
}

static void mark_trees(const teller *self) {
    const survey *taken = &self->dump->taken;
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        uint32_t turn = survey_route(taken, number)->turns_to;
        if (turn == 0 ||
            objects_on(self->dump, turn) <= 2 * objects_on(self->dump, survey_route(taken, turn)->parent))
            continue;
        for (uint32_t at = number; at >= turn; at = survey_route(taken, at)->parent)
            self->routes[at].is_in_tree = true;
    }
}

/* Many threads or frames are only where their contents are kept, unless it is their number that rises. */
static uint64_t objects_before_accumulating(const teller *self, uint32_t top) {
    const path_census *census = self->divided->census;
    const route *first = survey_route(&self->dump->taken, top);
    uint32_t path = self->dump->routes[top].path;
    if (first->parent != 0)
        return objects_on(self->dump, first->parent) < objects_on(self->dump, top)
                   ? objects_on(self->dump, first->parent)
                   : objects_on(self->dump, top);
    bool rises = census->counts[census->dump_count - 1][path].objects >=
                 census->counts[0][path].objects + WEIGHTY_THREADS;
    return rises || first->link.is_repeated ? 1 : objects_on(self->dump, top);
}

/* The pages of a tree that the program wrote hold their contents in arrays. */
static bool is_page(const teller *self, uint32_t number) {
    const survey *taken = &self->dump->taken;
    uint32_t child = self->routes[number].heaviest_child;
    return (self->routes[number].is_in_tree ||
            self->routes[survey_route(taken, number)->parent].is_in_tree) &&
           (self->routes[child].is_in_tree || survey_traits(taken, child) & TRAIT_CONTAINER ||
            survey_traits(taken, self->routes[child].heaviest_child) & TRAIT_CONTAINER);
}

/* Each class has a route of its own. It is the loader's if that has none. */
static uint32_t last_class_of(const survey *taken, uint32_t loader) {
    uint32_t number = (uint32_t)taken->map.routes.count - 1;
    while (number > loader &&
           !(survey_route(taken, number)->parent == loader && survey_route(taken, number)->step.mirrored))
        number--;
    return number;
}

static bool is_table(const survey *taken, uint32_t number) {
    const hop *step = &survey_route(taken, number)->step;
    return step->target->flags & HL_CLASS_ARRAY && step->field && hop_is_internal(step, taken->facts) &&
           survey_traits(taken, number) & TRAIT_CONTAINER;
}

/* It is the first on its way that is as many, and no mere part of a collection. */
static bool is_element(const teller *self, uint32_t number, uint32_t start) {
    const survey *taken = &self->dump->taken;
    uint32_t parent = survey_route(taken, number)->parent;
    return number > start &&
           (survey_traits(taken, parent) & TRAIT_ENTRY ||
            survey_route(taken, number)->step.kind == HL_POINTER_ELEMENT) &&
           !(survey_traits(taken, number) & TRAIT_ENTRY);
}

/* It goes down through collections, and through single objects, to the first that are many. Their structure
 * begins at the field where they multiply, which for a tree is the field that leads to its root. */
static void find_what_accumulates(const teller *self, suspect *told) {
    const survey *taken = &self->dump->taken;
    uint64_t few = objects_before_accumulating(self, told->top);
    uint32_t start = 0;
    const holder_count *whole =
        division_count(self->divided, told->position, self->divided->census->dump_count - 1);
    bool is_of_classes =
        whole->classes >= LEAST_MADE_CLASSES && whole->classes >= whole->entries / 16 && whole->loaders == 1;
    for (told->route = told->top;; told->route = self->routes[told->route].heaviest_child) {
        const told_route *own = &self->routes[told->route];
        uint16_t traits = survey_traits(taken, told->route);
        bool are_many = (own->has_loaders ? objects_on_path(self, told->route)
                                          : objects_on(self->dump, told->route)) >= 2 * few;
        bool schedules_threads =
            traits & TRAIT_JDK && own->has_virtual_threads && !is_of_virtual_threads(self->dump, told->route);
        if (are_many && start == 0 && survey_route(taken, told->route)->parent != 0) start = told->route;
        bool has_main_part = 2 * self->routes[own->heaviest_child].weight >= own->weight;
        bool is_passed = traits & TRAIT_CONTAINER || (own->has_loaders && !(traits & TRAIT_LOADER)) ||
                         (has_main_part && (traits & TRAIT_REFERENCE || schedules_threads || !are_many ||
                                            is_page(self, told->route)));
        if (is_of_classes && traits & TRAIT_LOADER) {
            start = told->route;
            told->route = last_class_of(taken, told->route);
            break;
        }
        if (own->heaviest_child == 0 || !is_passed) break;
    }
    /* Of many small collections, their tables may be the largest part, but are not what piles up. */
    if (start != 0 && is_table(taken, told->route)) {
        while (told->route != start && !is_element(self, told->route, start))
            told->route = survey_route(taken, told->route)->parent;
    }
    told->top = route_holder(&taken->map, start ? start : told->route);
    while (self->routes[told->top].is_in_tree && survey_route(taken, told->top)->parent != 0)
        told->top = route_holder(&taken->map, survey_route(taken, told->top)->parent);
}

/* What an array holds many times may lie on any other route. */
static bool lead_to_element(const teller *self, suspect *told) {
    const survey *taken = &self->dump->taken;
    const graph *heap = taken->last.heap;
    uint32_t array = 0;
    for (uint32_t node = 1; node <= heap->node_count && array == 0; node++) {
        if (taken->last.routes[node] == told->route &&
            heap->kinds[heap->first_edges[node]] == HL_POINTER_ELEMENT)
            array = node;
    }
    return route_steps(&taken->map, told->route, &told->path) &&
           (array == 0 ||
            array_push(&told->path, hop_along(heap, graph_edge(heap, array, heap->first_edges[array]))));
}

static bool name_suspect(teller *self, suspect *told) {
    const survey *taken = &self->dump->taken;
    find_what_accumulates(self, told);
    told->holder = survey_route(taken, self->dump->routes[told->top].blamed)->step;
    bool is_array = survey_route(taken, told->route)->step.target->flags & HL_CLASS_ARRAY;
    if (told->form == BY_ENTRIES && is_array &&
        objects_on(self->dump, told->route) <= suspect_owners(self->dump, told))
        told->form = BY_SIZE;
    if (told->form == BY_REPEATS) return lead_to_element(self, told);
    const route *end = survey_route(taken, told->route);
    told->entries = division_instances(self->divided, self->dump->routes[told->route].path, end->step.target);
    size_t last = self->divided->census->dump_count - 1;
    if (told->form == BY_ENTRIES && last > 0 && told->entries.at[last] <= told->entries.at[0] &&
        is_string_class(end->step.target))
        told->form = BY_SIZE;
    for (uint32_t at = end->link.is_repeated || told->route == told->top ? told->route : end->parent; at != 0;
         at = survey_route(taken, at)->parent)
        self->routes[at].is_structure = true;
    return route_steps(&taken->map, told->route, &told->path);
}

uint64_t suspect_owners(const counted_dump *dump, const suspect *told) {
    const route *top = survey_route(&dump->taken, told->top);
    uint64_t above = top->parent || top->link.is_repeated ? objects_on(dump, top->parent) : UINT64_MAX;
    return above < objects_on(dump, told->top) ? above : objects_on(dump, told->top);
}

/* They are spread evenly over its objects. The example must have a path, which a finalizer's referent lacks.
 */
static void draw_specimens(const teller *self) {
    const routed_dump *last = &self->dump->taken.last;
    uint64_t passed[MOST_TOLD_HOLDERS] = {0};
    for (uint32_t node = 1; node <= last->heap->node_count; node++) {
        uint32_t number = last->routes[node];
        uint8_t position = self->routes[number].suspect;
        suspect *told = position ? &self->suspects->items[position - 1] : NULL;
        if (!told) continue;
        if (number == told->route &&
            passed[position - 1]++ * MOST_SPECIMENS >= told->specimen_count * objects_on(self->dump, number))
            told->specimens[told->specimen_count++] = node;
        bool is_on_path = number == told->route || self->routes[number].is_structure;
        if (is_on_path && number > last->routes[told->example] && last->tree->parents[node] != 0)
            told->example = node;
    }
}

static const char *name_of_specimen(const graph *heap, const suspect *told, size_t position) {
    return graph_thread_name(heap, graph_id(heap, told->specimens[position]));
}

/* Nothing tells the threads that pile up from the JVM's own, but that their names are alike. */
static void keep_numbered_threads(const graph *heap, suspect *told) {
    uint32_t kept[MOST_SPECIMENS];
    size_t count = 0;
    for (size_t i = 0; i < told->specimen_count; i++) {
        size_t alike = 0;
        for (size_t other = 0; other < told->specimen_count; other++)
            alike +=
                differing_numbers(name_of_specimen(heap, told, i), name_of_specimen(heap, told, other)) != 0;
        if (alike >= told->specimen_count / 4 && alike > 0) kept[count++] = told->specimens[i];
    }
    if (count > 0) memcpy(told->specimens, kept, count * sizeof *kept);
    if (count > 0) told->specimen_count = count;
}

static void choose_examples(const survey *taken, suspect *told) {
    const graph *heap = taken->last.heap;
    keep_numbered_threads(heap, told);
    uint32_t middle = told->specimen_count ? told->specimens[told->specimen_count / 2] : 0;
    if (middle != 0 && survey_holds(taken, middle)) told->example = middle;
    told->example_id = middle || told->example ? graph_id(heap, middle ? middle : told->example) : 0;
    told->example_count = told->specimen_count < MOST_EXAMPLES ? told->specimen_count : MOST_EXAMPLES;
    for (size_t i = 0; i < told->example_count; i++) {
        uint32_t node = told->specimens[i * told->specimen_count / told->example_count];
        told->examples[i] =
            (leak_example){graph_id(heap, node), node, .key_node = example_key_of(taken, node)};
    }
}

bool teller_find_objects(teller *self, hl_error *error) {
    uint8_t *suspect_of_holder = NULL;
    BULK(self->routes, self->dump->taken.map.routes.count, error);
    if (!BULK(suspect_of_holder, division_holder_count(self->divided) + 1, error)) return false;
    for (size_t i = 0; i < self->suspects->count; i++)
        suspect_of_holder[self->suspects->items[i].position] = (uint8_t)(i + 1);
    weigh_routes(self, suspect_of_holder);
    mark_trees(self);
    bulk_free(suspect_of_holder);
    for (size_t i = 0; i < self->suspects->count; i++) {
        if (!name_suspect(self, &self->suspects->items[i])) return fail_memory(error);
    }
    if (self->suspects->count == 0) return true;
    draw_specimens(self);
    for (size_t i = 0; i < self->suspects->count; i++)
        choose_examples(&self->dump->taken, &self->suspects->items[i]);
    return shared_bytes_find(self, error);
}

static bool read_few_values(const teller *self, value_table *values, hl_error *error) {
    const graph *heap = self->dump->taken.last.heap;
    uint64_t *chosen = NULL;
    if (!BULK(chosen, heap->node_count / 64 + 1, error)) return false;
    for (const suspect *told = self->suspects->items; told < self->suspects->items + self->suspects->count;
         told++) {
        portrait_choose(chosen, heap, loader_name_node(heap, told->example));
        for (size_t i = 0; i < told->example_count; i++) {
            portrait_choose(chosen, heap, told->examples[i].node);
            portrait_choose(chosen, heap, told->examples[i].key_node);
        }
    }
    bool ok = value_table_open_chosen(values, heap, chosen, error);
    bulk_free(chosen);
    return ok;
}

static void put_amounts(circumstances *around, const teller *self, const suspect *told) {
    uint64_t count = (uint64_t)told->entries.at[0];
    buffer_put_string(&around->amount, count == 1 ? "one" : grouped_text(count).text);
    buffer_put_byte(&around->amount, ' ');
    buffer_put_string(&around->amount, survey_route(&self->dump->taken, told->route)->step.target->name);
    buffer_put_string(&around->amount, count == 1 ? "" : " objects");
    if (suspect_owners(self->dump, told) > 1)
        buffer_put_string(&around->owners, grouped_text(suspect_owners(self->dump, told)).text);
}

/* Every thread has the same field for its thread-locals, so the key's field says more. */
static void blame_key(const survey *taken, suspect *told) {
    const routed_dump *last = &taken->last;
    uint32_t entry = told->example;
    while (entry != AT_START && !text_ends_with(graph_type(last->heap, entry)->name, "$ThreadLocalMap$Entry"))
        entry = last->tree->parents[entry];
    uint32_t key = entry == AT_START ? 0 : graph_referent(last->heap, entry);
    for (size_t i = 0; i < told->example_count; i++) {
        if (class_descends_from(graph_type(last->heap, told->examples[i].key_node ? told->examples[i].key_node
                                                                                  : told->example),
                                "java.lang.ThreadLocal"))
            told->examples[i].key_node = 0;
    }
    hop step = survey_holds(taken, key) ? hop_holding(last->heap, last->tree, taken->facts, key) : (hop){0};
    if (step.field && told->subject_count == 1 && told->holder.declarer &&
        is_jdk_name(told->holder.declarer->name))
        told->holder = step;
}

bool teller_put_in_words(teller *self, const value_table *values, hl_error *error) {
    survey *taken = &self->dump->taken;
    value_table few = {0};
    if (self->suspects->count == 0) return true;
    if (!values && source_has_values(taken->recording) && read_few_values(self, &few, error)) values = &few;
    bool ok = BULK(taken->births, (size_t)taken->last.heap->node_count + 1, error);
    if (ok) memset(taken->births, true, (size_t)taken->last.heap->node_count + 1);
    for (suspect *told = self->suspects->items; ok && told < self->suspects->items + self->suspects->count;
         told++) {
        circumstances around = {0};
        if (self->divided->census->dump_count == 1) put_amounts(&around, self, told);
        if (!values) told->example_count = 0;
        ok = circumstances_find(&around, told, taken, values) &&
             suspect_put_in_words(told, &around, self->texts);
        if (ok && told->kind == KIND_THREAD_LOCAL) blame_key(taken, told);
        ok = ok && (!values || examples_describe(told, values, self->texts));
        circumstances_free(&around);
    }
    value_table_close(&few);
    return ok || fail_memory(error);
}

void teller_free(teller *self) {
    bulk_free(self->routes);
}

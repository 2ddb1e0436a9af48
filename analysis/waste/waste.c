#include "analysis/waste/waste.h"

#include "analysis/waste/arrays.h"
#include "base/os/bulk.h"

typedef struct waste_finder {
    waste_report *report;
    const graph *heap;

    bool *is_charged;    /* by node: an array that a string has been charged for */
    id_map first_copies; /* these three from a key to a node, or to a position + 1 */
    id_map strings;
    id_map collections;
} waste_finder;

static const hop *step_of(const waste_report *report, uint32_t route_number) {
    return &report->map.routes.items[route_number].step;
}

static bool is_string(const waste_finder *self, uint32_t node) {
    return self->report->dump.routes[node] != 0 && is_string_class(graph_type(self->heap, node));
}

static bool is_collections_array(const waste_finder *self, uint32_t node) {
    const routed_dump *dump = &self->report->dump;
    const hl_class *type = graph_type(self->heap, node);
    if (dump->routes[node] == 0 || !(type->flags & HL_CLASS_ARRAY) ||
        self->report->facts[type->number].traits & TRAIT_PRIMITIVE_ARRAY)
        return false;
    hop step = hop_into(self->heap, dump->tree, node);
    return step.kind == HL_POINTER_FIELD && hop_is_internal(&step, self->report->facts);
}

static uint32_t holder_of(const waste_report *report, uint32_t node) {
    return route_holder(&report->map, report->dump.routes[node]);
}

/* A literal lies in a constant pool or the like, where no one can change it. */
static bool is_in_field(const waste_report *report, uint32_t holder) {
    const hl_field *field = step_of(report, holder)->field;
    return field && *field->name != '<';
}

/* Boyer and Moore's vote, which needs no table. */
static void vote_for_holder(const waste_report *report, duplicate_string *group, uint32_t node) {
    uint32_t holder = holder_of(report, node);
    if (!is_in_field(report, holder) && is_in_field(report, group->holder)) return;
    if (group->holder_lead == 0 || !is_in_field(report, group->holder)) {
        group->holder = holder;
        group->holder_lead = 0;
    }
    if (step_of(report, group->holder)->field == step_of(report, holder)->field) {
        group->holder_lead++;
        group->node = node;
    } else {
        group->holder_lead--;
    }
}

/* False if memory is short. */
static bool note_string(waste_finder *self, uint32_t node) {
    waste_report *report = self->report;
    string_contents string;
    if (!value_table_string(report->values, node, &string)) return true;
    const hl_array *array = &string.array;
    uint64_t digest =
        array->count == array->length ? digest_of(array->elements, array_stored_bytes(array)) : array->digest;
    if (digest == 0) return true;
    uint64_t key = pair_key(digest, string.is_utf16);
    uint64_t bytes = graph_size(self->heap, node) +
                     (self->is_charged[string.array_node] ? 0 : graph_size(self->heap, string.array_node));
    self->is_charged[string.array_node] = true;
    uint32_t first = (uint32_t)id_map_get(&self->first_copies, key);
    if (first == 0) return id_map_put(&self->first_copies, key, node);
    if (id_map_get(&self->strings, key) == 0 &&
        !(array_push(&report->strings, (duplicate_string){first, 1, 0, holder_of(report, first), 1}) &&
          id_map_put(&self->strings, key, report->strings.count)))
        return false;
    duplicate_string *group = &report->strings.items[id_map_get(&self->strings, key) - 1];
    group->copies++;
    group->wasted_bytes += bytes;
    report->string_bytes += bytes;
    vote_for_holder(report, group, node);
    return true;
}

/* The outermost of the objects that make up one collection, as a HashSet is to its HashMap. */
static uint32_t collection_of(const waste_finder *self, uint32_t array) {
    enum { MOST_WRAPPERS = 8 };
    const routed_dump *dump = &self->report->dump;
    uint32_t node = dump->tree->parents[array];
    for (int i = 0; i < MOST_WRAPPERS; i++) {
        hop step = hop_into(self->heap, dump->tree, node);
        if (step.kind != HL_POINTER_FIELD || !hop_is_internal(&step, self->report->facts) ||
            self->report->facts[step.owner->number].traits & TRAIT_ENTRY)
            break;
        node = dump->tree->parents[node];
    }
    return node;
}

/* False if memory is short. */
static bool note_array(waste_finder *self, uint32_t node) {
    waste_report *report = self->report;
    hl_array array;
    uint64_t used = 0;
    EACH_EDGE(edge, self->heap, node) used++;
    if (!value_table_array(report->values, node, &array) || used * SPARSE_BELOW_ONE_IN >= array.length)
        return true;
    uint32_t holder = holder_of(report, node);
    const hop *step = step_of(report, holder);
    uint32_t collection = collection_of(self, node);
    bool is_nested = report->dump.routes[collection] != holder;
    uint64_t key = pair_key(pair_key(step->field ? (uintptr_t)step->field : holder, is_nested),
                            self->heap->types[collection]);
    if (id_map_get(&self->collections, key) == 0 &&
        !(array_push(&report->collections, (sparse_collections){.holder = holder, .is_nested = is_nested}) &&
          id_map_put(&self->collections, key, report->collections.count)))
        return false;
    sparse_collections *group = &report->collections.items[id_map_get(&self->collections, key) - 1];
    if (array.length > group->most_slots) group->node = collection;
    if (array.length > group->most_slots) group->most_slots = array.length;
    group->collections++;
    group->empty += used == 0;
    group->slots += array.length;
    group->used_slots += used;
    group->wasted_bytes += (array.length - used) * report->reference_bytes;
    report->collection_bytes += (array.length - used) * report->reference_bytes;
    return true;
}

static int larger_first(uint64_t a, uint64_t b, uint32_t a_node, uint32_t b_node) {
    return a != b ? (a < b) - (a > b) : (a_node > b_node) - (a_node < b_node);
}

static int compare_strings(const void *left, const void *right) {
    const duplicate_string *a = left;
    const duplicate_string *b = right;
    return larger_first(a->wasted_bytes, b->wasted_bytes, a->node, b->node);
}

static int compare_collections(const void *left, const void *right) {
    const sparse_collections *a = left;
    const sparse_collections *b = right;
    return larger_first(a->wasted_bytes, b->wasted_bytes, a->node, b->node);
}

static bool examine(waste_finder *self, hl_error *error) {
    waste_report *report = self->report;
    for (uint32_t node = 1; node <= self->heap->node_count; node++) {
        if ((is_string(self, node) && !note_string(self, node)) ||
            (is_collections_array(self, node) && !note_array(self, node)))
            return fail_memory(error);
    }
    if (report->strings.count > 0)
        qsort(report->strings.items, report->strings.count, sizeof(duplicate_string), compare_strings);
    if (report->collections.count > 0)
        qsort(report->collections.items, report->collections.count, sizeof(sparse_collections),
              compare_collections);
    return true;
}

bool waste_find(waste_report *report, const source *recording, uint32_t dump, hl_error *error) {
    *report = (waste_report){.facts = class_facts_learn(recording, 0, error)};
    report->map.facts = report->facts;
    report->reference_bytes = source_layout(recording).reference_bytes;
    waste_finder self = {.report = report};
    bool ok = report->facts && routed_dump_load(&report->dump, recording, dump, &report->map, error) &&
              (report->values = snapshot_values(&report->dump.columns, error));
    self.heap = report->dump.heap;
    ok = ok && BULK(self.is_charged, (size_t)self.heap->node_count + 1, error) && examine(&self, error) &&
         waste_find_in_arrays(report, error);
    bulk_free(self.is_charged);
    id_map_free(&self.first_copies);
    id_map_free(&self.strings);
    id_map_free(&self.collections);
    return ok;
}

void waste_free(waste_report *report) {
    array_free(&report->strings);
    array_free(&report->collections);
    for (waste_kind kind = 0; kind < WASTE_KINDS; kind++) array_free(&report->groups[kind]);
    routed_dump_free(&report->dump);
    routes_free(&report->map);
    free(report->facts);
}

#include "analysis/waste/arrays.h"

#include "analysis/values/portraits.h"
#include "base/os/bulk.h"
#include "base/text/text.h"

/* A shorter array is not worth a sparse form. */
enum { LEAST_SPARSE_LENGTH = 64 };

/* Of a primitive array. */
typedef struct array_summary {
    uint32_t node;
    uint32_t length;
    uint32_t used;   /* elements that are not zero; its length if they are not all known */
    uint64_t digest; /* 0 if unknown */
} array_summary;

typedef struct array_finder {
    waste_report *report;
    const graph *heap;
    id_map positions;    /* of groups + 1 */
    id_map first_copies; /* a class and a digest -> true */
    id_map zero_digests; /* by a count of bytes */
} array_finder;

typedef struct array_reader {
    WORKER_STATE array_finder *all;
    ARRAY(array_summary) found;
    bool lacks_memory;
} array_reader;

/* A string or a collection has its array for someone else, as a library's other objects do. */
static uint32_t holder_of(const waste_report *report, uint32_t node) {
    uint32_t nearest = route_holder(&report->map, report->dump.routes[node]);
    for (uint32_t at = nearest; at != 0; at = report->map.routes.items[at].parent) {
        const hop *step = &report->map.routes.items[at].step;
        if (step->declarer && !(report->facts[step->declarer->number].traits & TRAIT_LIBRARY)) return at;
    }
    return nearest;
}

static bool add_to_group(array_finder *self, waste_kind kind, uint32_t node, uint64_t bytes, bool is_empty) {
    waste_report *report = self->report;
    wasteful_list *groups = &report->groups[kind];
    uint32_t holder = holder_of(report, node);
    const hl_field *field = report->map.routes.items[holder].step.field;
    uint64_t key = pair_key(pair_key(field ? (uintptr_t)field : holder, kind), self->heap->types[node]);
    if (id_map_get(&self->positions, key) == 0 &&
        !(array_push(groups, (wasteful_group){.holder = holder, .node = node}) &&
          id_map_put(&self->positions, key, groups->count)))
        return false;
    wasteful_group *group = &groups->items[id_map_get(&self->positions, key) - 1];
    if (graph_size(self->heap, node) > graph_size(self->heap, group->node)) group->node = node;
    group->objects++;
    group->empty += is_empty;
    group->wasted_bytes += bytes;
    report->group_bytes[kind] += bytes;
    return true;
}

static uint32_t count_used(const hl_array *array) {
    size_t width = primitive_bytes(array->type);
    const uint8_t *bytes = array->elements;
    uint32_t used = 0;
    for (size_t i = 0; i < array->count && used <= array->count / SPARSE_BELOW_ONE_IN; i++) {
        uint8_t bits = 0;
        for (size_t at = 0; at < width; at++) bits |= bytes[i * width + at];
        used += bits != 0;
    }
    return used;
}

static const hop *step_into(const waste_report *report, uint32_t node) {
    return &report->map.routes.items[report->dump.routes[node]].step;
}

static hl_flow on_array(void *context, const hl_array *event) {
    array_reader *self = context;
    const waste_report *report = self->all->report;
    uint32_t node = id_index_find(&self->all->heap->index, event->object);
    const hl_class *owner = step_into(report, node)->owner;
    if (!event->type || report->dump.routes[node] == 0 || (owner && is_string_class(owner)))
        return HL_CONTINUE;
    bool is_whole = event->count == event->length;
    array_summary found = {node, event->length, is_whole ? count_used(event) : event->length,
                           is_whole ? digest_of(event->elements, array_stored_bytes(event)) : event->digest};
    self->lacks_memory |= !array_push(&self->found, found);
    return HL_CONTINUE;
}

/* A recording has only the digest of a long array. */
static bool is_digest_of_zeros(array_finder *self, uint64_t digest, size_t bytes) {
    if (digest == 0 || bytes == 0 || bytes > MAX_DIGESTED_BYTES) return false;
    void *zeros = id_map_get(&self->zero_digests, bytes) == 0 ? calloc(bytes, 1) : NULL;
    if (zeros) (void)id_map_put(&self->zero_digests, bytes, digest_of(zeros, bytes));
    free(zeros);
    return id_map_get(&self->zero_digests, bytes) == digest;
}

static bool note_primitives(array_finder *self, array_summary each) {
    size_t width = primitive_bytes(primitive_elements_of(graph_type(self->heap, each.node)));
    if (each.used == each.length && is_digest_of_zeros(self, each.digest, each.length * width)) each.used = 0;
    if (each.length >= LEAST_SPARSE_LENGTH && (uint64_t)each.used * SPARSE_BELOW_ONE_IN < each.length)
        return add_to_group(self, SPARSE_ARRAYS, each.node, (each.length - each.used) * width,
                            each.used == 0);
    uint64_t key = pair_key(each.digest, self->heap->types[each.node]);
    if (each.digest == 0 || id_map_get(&self->first_copies, key) == 0)
        return id_map_put(&self->first_copies, key, true);
    return add_to_group(self, DUPLICATE_ARRAYS, each.node, graph_size(self->heap, each.node), false);
}

static bool take_arrays(void *context, hl_error *error) {
    array_reader *self = context;
    bool ok = !self->lacks_memory;
    for (size_t i = 0; ok && i < self->found.count; i++)
        ok = note_primitives(self->all, self->found.items[i]);
    self->found.count = 0;
    return ok || fail_memory(error);
}

static hl_flow pass_value(void *context, const hl_value *event) {
    (void)context, (void)event;
    return HL_CONTINUE;
}

static bool read_primitives(array_finder *self, hl_error *error) {
    array_reader workers[MOST_WORKERS];
    for (size_t i = 0; i < MOST_WORKERS; i++) workers[i] = (array_reader){.all = self};
    part_reader reader = {{sizeof(hl_listener), .value = pass_value, .array = on_array},
                          workers,
                          sizeof *workers,
                          take_arrays,
                          {WHOLE_ARRAYS, NULL}};
    bool ok = source_play_parts(self->heap->recording, self->heap->dump, &reader, error);
    for (size_t i = 0; i < MOST_WORKERS; i++) array_free(&workers[i].found);
    return ok;
}

/* Those inside a collection are counted with that. */
static bool note_references(array_finder *self, uint32_t node) {
    const waste_report *report = self->report;
    const hop *step = step_into(report, node);
    hl_array array;
    uint64_t used = 0;
    EACH_EDGE(edge, self->heap, node) used++;
    if ((step->kind == HL_POINTER_FIELD && hop_is_internal(step, report->facts)) ||
        !value_table_array(report->values, node, &array) || array.length < LEAST_SPARSE_LENGTH ||
        used * SPARSE_BELOW_ONE_IN >= array.length)
        return true;
    return add_to_group(self, SPARSE_ARRAYS, node, (array.length - used) * report->reference_bytes,
                        used == 0);
}

/* The number itself would take the place of the pointer to its box. The JDK's own caches must stay. */
static bool note_box(array_finder *self, uint32_t node) {
    const waste_report *report = self->report;
    const hl_class *holder = report->map.routes.items[holder_of(report, node)].step.declarer;
    const char *name = graph_type(self->heap, node)->name;
    if (!holder || text_starts_with(holder->name, "java.lang.")) return true;
    uint64_t width = text_ends_with(name, "Long") || text_ends_with(name, "Double") ? 8 : 4;
    return add_to_group(self, BOXES, node, graph_size(self->heap, node) + report->reference_bytes - width,
                        false);
}

static int more_wasteful_first(const void *left, const void *right) {
    const wasteful_group *a = left;
    const wasteful_group *b = right;
    return a->wasted_bytes != b->wasted_bytes ? COMPARE(b->wasted_bytes, a->wasted_bytes)
                                              : COMPARE(a->node, b->node);
}

bool waste_find_in_arrays(waste_report *report, hl_error *error) {
    array_finder self = {report, .heap = report->dump.heap};
    enum { OTHER, BOX, REFERENCES } *forms = NULL;
    bool ok = BULK(forms, (size_t)source_class_count(self.heap->recording) + 1, error) &&
              read_primitives(&self, error);
    for (uint32_t number = 1; ok && number <= source_class_count(self.heap->recording); number++) {
        const hl_class *type = source_class(self.heap->recording, number);
        if (is_box_class(type) && text_starts_with(type->name, "java.lang.")) forms[number] = BOX;
        if (hl_class_kind(type) == HL_REFERENCE_ARRAY) forms[number] = REFERENCES;
    }
    for (uint32_t node = 1; ok && node <= self.heap->node_count; node++) {
        if (report->dump.routes[node] != 0 && forms[self.heap->types[node]] != OTHER)
            ok = forms[self.heap->types[node]] == BOX ? note_box(&self, node) : note_references(&self, node);
    }
    for (waste_kind kind = 0; kind < WASTE_KINDS; kind++)
        array_sort(&report->groups[kind], more_wasteful_first);
    bulk_free(forms);
    id_map_free(&self.positions);
    id_map_free(&self.first_copies);
    id_map_free(&self.zero_digests);
    return ok || fail_memory(error);
}

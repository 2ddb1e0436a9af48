#include "snapshot/columns/graph.h"

#include "base/os/bulk.h"
#include "snapshot/classes/class_traits.h"
#include "snapshot/classes/field_iterator.h"
#include "snapshot/columns/graph_builder.h"

typedef struct record_reader {
    graph *heap;
    hl_error *error;
} record_reader;

static hl_flow on_root(void *context, const hl_root *event) {
    const record_reader *self = context;
    graph_root root = {id_index_find(&self->heap->index, event->object), event->kind, event->thread,
                       event->depth, event->method};
    return flow_of(root.node ? array_push(&self->heap->roots, root)
                             : fail_inconsistent(self->heap->dump, self->error));
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    graph *heap = ((record_reader *)context)->heap;
    hl_thread thread = *event;
    return flow_of(string_store_keep(&heap->strings, &thread.name) && array_push(&heap->threads, thread) &&
                   id_map_put(&heap->thread_positions, thread.object, heap->threads.count));
}

static hl_flow on_allocation(void *context, const hl_allocation *event) {
    const record_reader *self = context;
    graph_sample sample = {id_index_find(&self->heap->index, event->object), event->site};
    return flow_of(sample.node ? array_push(&self->heap->samples, sample)
                               : fail_inconsistent(self->heap->dump, self->error));
}

static bool link_classes(graph *heap, hl_error *error) {
    id_set rooted = {0};
    for (size_t i = 0; i < heap->roots.count; i++) {
        if (heap->roots.items[i].kind == HL_ROOT_SYSTEM_CLASS) id_set_add(&rooted, heap->roots.items[i].node);
    }
    bool ok = (!rooted.failed || fail_memory(error)) &&
              BULK(heap->class_nodes, (size_t)source_class_count(heap->recording) + 1, error);
    for (uint32_t number = 1; ok && number <= source_classes_by(heap->recording, heap->dump); number++) {
        uint32_t node = id_index_find(&heap->index, source_class(heap->recording, number)->object);
        heap->class_nodes[number] = id_set_has(&rooted, node) ? 0 : node;
    }
    id_set_free(&rooted);
    return ok;
}

static uint32_t discovered_in(const hl_class *type) {
    for (field_iterator iterator = fields_of(type); next_field(&iterator);) {
        if (strcmp(iterator.field->name, "discovered") == 0 &&
            strcmp(iterator.declarer->name, "java.lang.ref.Reference") == 0)
            return iterator.index + 1;
    }
    return 0;
}

/* A class may get its fields after the dump, so the field that this finds is a part of the graph's name in
 * the cache. */
static bool load_or_build(graph *heap, const dump_ids *ids, hl_error *error) {
    size_t count = (size_t)source_classes_by(heap->recording, heap->dump) + 1;
    uint32_t *discovered = calloc(count, sizeof *discovered);
    if (!discovered) return fail_memory(error);
    for (uint32_t number = 1; number < count; number++) {
        const hl_class *type = source_class(heap->recording, number);
        if (discovered[class_number(type->superclass)] || strcmp(type->name, "java.lang.ref.Reference") == 0)
            discovered[number] = discovered_in(type);
    }
    heap->variant = hash_bytes(NO_HASH, discovered, count * sizeof *discovered);
    if (!column_set_load(&heap->set, ids->set.store, ids->set.key, "graph", heap->variant) &&
        graph_build(heap, discovered, error))
        column_set_store(&heap->set);
    free(discovered);
    return error->status == HL_OK;
}

static bool bind_columns(graph *heap, hl_error *error) {
    const column *columns = heap->set.columns;
    heap->types = columns[GRAPH_TYPES].items;
    heap->sizes = columns[GRAPH_SIZES].items;
    heap->first_edges = columns[GRAPH_FIRST_EDGES].items;
    heap->targets = columns[GRAPH_TARGETS].items;
    heap->kinds = columns[GRAPH_KINDS].items;
    heap->indexes = columns[GRAPH_INDEXES].items;
    heap->edge_count = (uint32_t)(columns[GRAPH_KINDS].bytes - 1);
    heap->weak_pointers.items = columns[GRAPH_WEAK_POINTERS].items;
    heap->weak_pointers.count = columns[GRAPH_WEAK_POINTERS].bytes / sizeof(graph_pointer);
    const uint64_t *facts = columns[GRAPH_FACTS].items;
    heap->pointer_count = facts[0];
    for (size_t at = 1; at < columns[GRAPH_FACTS].bytes / sizeof *facts; at += 2) {
        if (!id_map_put(&heap->huge_sizes, facts[at], facts[at + 1])) return fail_memory(error);
    }
    return true;
}

bool graph_open(graph *heap, const source *recording, uint32_t dump, const dump_ids *ids, hl_error *error) {
    *heap = (graph){
        .recording = recording, .dump = dump, .node_count = (uint32_t)ids->all.count, .index = ids->all};
    hl_listener listener = {sizeof listener, &(record_reader){heap, error}, .root = on_root,
                            .thread = on_thread, .allocation = on_allocation};
    return source_play(recording, dump, dump, &listener, error) && link_classes(heap, error) &&
           load_or_build(heap, ids, error) && bind_columns(heap, error);
}

void graph_close(graph *heap) {
    column_set_free(&heap->set);
    bulk_free(heap->class_nodes);
    id_map_free(&heap->huge_sizes);
    id_map_free(&heap->thread_positions);
    array_free(&heap->roots);
    array_free(&heap->threads);
    array_free(&heap->samples);
    string_store_free(&heap->strings);
    *heap = (graph){0};
}

bool graph_load_derived(const graph *heap, column_set *set, const char *kind, hash128 variant) {
    return column_set_load(set, heap->set.store, heap->set.key, kind,
                           hash_bytes(heap->variant, &variant, sizeof variant));
}

size_t graph_first_weak(const graph *heap, uint32_t node) {
    size_t low = 0;
    for (size_t high = heap->weak_pointers.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (heap->weak_pointers.items[middle].from < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const char *graph_thread_name(const graph *heap, hl_id thread) {
    uint64_t position = id_map_get(&heap->thread_positions, thread);
    return position ? heap->threads.items[position - 1].name : "";
}

static const hl_field *static_of(const graph *heap, const hl_class *type, uint32_t edge) {
    return heap->kinds[edge] == HL_POINTER_STATIC ? hl_class_field(type, heap->indexes[edge]) : NULL;
}

uint32_t graph_static_target(const graph *heap, uint32_t node, const char *name) {
    const hl_class *type = node ? graph_mirrored(heap, node) : NULL;
    EACH_EDGE(edge, heap, type ? node : 0) {
        const hl_field *field = static_of(heap, type, edge);
        if (field && strcmp(field->name, name) == 0) return graph_target(heap, edge);
    }
    return 0;
}

const char *graph_constant_name(const graph *heap, uint32_t node) {
    for (const hl_class *type = graph_type(heap, node); type; type = type->superclass) {
        EACH_EDGE(edge, heap, id_index_find(&heap->index, type->object)) {
            const hl_field *field = graph_target(heap, edge) == node ? static_of(heap, type, edge) : NULL;
            if (field) return field->name;
        }
    }
    return NULL;
}

uint32_t graph_referent(const graph *heap, uint32_t node) {
    for (size_t i = graph_first_weak(heap, node);
         i < heap->weak_pointers.count && heap->weak_pointers.items[i].from == node; i++) {
        if (heap->weak_pointers.items[i].strength != HL_STRONG) return heap->weak_pointers.items[i].to;
    }
    return 0;
}

uint32_t graph_last_field_target(const graph *heap, uint32_t node, const char *name) {
    field_iterator iterator = fields_of(graph_type(heap, node));
    bool has_field = false;
    while (!has_field && next_field(&iterator)) has_field = strcmp(iterator.field->name, name) == 0;
    EACH_EDGE(edge, heap, has_field ? node : 0) {
        if (heap->kinds[edge] == HL_POINTER_FIELD && heap->indexes[edge] == iterator.index)
            return graph_target(heap, edge);
    }
    return 0;
}

uint32_t graph_field_target(const graph *heap, uint32_t node, const char *name) {
    uint32_t target = 0;
    uint32_t lowest = UINT32_MAX; /* a subclass may have a field of the same name */
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] == HL_POINTER_ELEMENT) break;
        if (heap->kinds[edge] != HL_POINTER_FIELD) continue;
        const hl_field *field = hl_class_field(graph_type(heap, node), heap->indexes[edge]);
        if (!field || strcmp(field->name, name) != 0 || heap->indexes[edge] > lowest) continue;
        lowest = heap->indexes[edge];
        target = graph_target(heap, edge);
    }
    return target;
}

#include "analysis/graph/graph.h"

#include "base/os/bulk.h"
#include "format/events/hub.h"

#include <string.h>

typedef struct loader {
    graph *heap;
    hl_error *error;
    bool with_labels;
    id_set ids;

    /* Nearly all of an object's pointers come together. The rest are stragglers, and join them at the end. */
    uint32_t edge_count;
    hl_id run_id;
    uint32_t run_node;
    bool run_is_late;
    ARRAY(graph_pointer) stragglers;

    hl_id last_id;
    uint32_t last_node;
    const hl_field *discovered;
} loader;

static hl_flow note_id(void *context, const hl_object *event) {
    id_set_add(&((loader *)context)->ids, event->id);
    return HL_CONTINUE;
}

static hl_flow count_pointer(void *context, const hl_pointer *event) {
    (void)event;
    ((loader *)context)->heap->pointer_count++;
    return HL_CONTINUE;
}

static hl_flow inconsistent(loader *load) {
    return flow_of(fail(load->error, HL_DAMAGED,
                        "dump %u mentions an object that it does not have; heaplapse verify says which",
                        load->heap->dump));
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    if (strcmp(event->name, "java.lang.ref.Reference") != 0) return HL_CONTINUE;
    for (uint32_t i = 0; i < event->field_count; i++) {
        if (strcmp(event->fields[i].name, "discovered") == 0)
            ((loader *)context)->discovered = &event->fields[i];
    }
    return HL_CONTINUE;
}

static hl_flow on_object(void *context, const hl_object *event) {
    loader *load = context;
    graph *heap = load->heap;
    uint32_t node = id_index_find(&heap->index, event->id);
    load->last_id = event->id;
    load->last_node = node;
    heap->types[node] = event->type->number;
    heap->sizes[node] = event->size < UINT32_MAX ? (uint32_t)event->size : UINT32_MAX;
    if (node == 0) return inconsistent(load);
    return flow_of(event->size < UINT32_MAX || id_map_put(&heap->huge_sizes, node, event->size));
}

/* It is the last of its node's until another follows. */
static inline void append_edge(loader *load, const graph_pointer *pointer, bool continues_run) {
    graph *heap = load->heap;
    uint32_t edge = ++load->edge_count;
    if (continues_run) heap->targets[edge - 1] &= ~LAST_EDGE;
    if (!continues_run) heap->first_edges[pointer->from] = edge;
    heap->targets[edge] = pointer->to | LAST_EDGE;
    if (!load->with_labels) return;
    heap->kinds[edge] = pointer->kind;
    heap->indexes[edge] = pointer->index;
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    loader *load = context;
    graph *heap = load->heap;
    if (event->from != load->run_id) {
        load->run_id = event->from;
        load->run_node = id_index_find(&heap->index, event->from);
        load->run_is_late = heap->first_edges[load->run_node] != 0;
    }
    graph_pointer pointer = {
        load->run_node, event->to == load->last_id ? load->last_node : id_index_find(&heap->index, event->to),
        event->index, (uint8_t)event->kind, (uint8_t)event->strength};
    if (pointer.from == 0 || pointer.to == 0 || load->edge_count >= heap->pointer_count)
        return inconsistent(load);
    if (event->strength != HL_STRONG || (event->field && event->field == load->discovered)) {
        return flow_of(array_push(&heap->weak_pointers, pointer));
    }
    if (load->run_is_late) return flow_of(array_push(&load->stragglers, pointer));
    append_edge(load, &pointer, heap->first_edges[pointer.from] != 0);
    return HL_CONTINUE;
}

static hl_flow on_root(void *context, const hl_root *event) {
    loader *load = context;
    graph *heap = load->heap;
    const hl_method *method =
        event->method ? heap->recording->methods.items[event->method->number - 1] : NULL;
    graph_root root = {id_index_find(&heap->index, event->object), event->kind, event->thread, event->depth,
                       method};
    return root.node == 0 ? inconsistent(load) : flow_of(array_push(&heap->roots, root));
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    graph *heap = ((loader *)context)->heap;
    hl_thread thread = *event;
    return flow_of(string_store_keep(&heap->strings, &thread.name) && array_push(&heap->threads, thread));
}

static hl_flow on_allocation(void *context, const hl_allocation *event) {
    graph *heap = ((loader *)context)->heap;
    graph_sample sample = {id_index_find(&heap->index, event->object),
                           heap->recording->frames.items[event->site->number - 1]};
    return sample.node == 0 ? inconsistent(context) : flow_of(array_push(&heap->samples, sample));
}

static bool index_objects(loader *load, const hl_listener *guest) {
    graph *heap = load->heap;
    hl_listener listeners[2] = {{.struct_size = sizeof(hl_listener),
                                 .context = load,
                                 .new_obj = note_id,
                                 .surv_obj = note_id,
                                 .ptr = count_pointer}};
    if (guest) listeners[1] = *guest;
    if (!source_play(heap->recording, heap->dump, heap->dump, listeners, guest ? 2 : 1, load->error))
        return false;
    if (!id_index_build(&heap->index, &load->ids)) return fail_memory(load->error);
    heap->node_count = (uint32_t)heap->index.count;
    return (heap->index.count <= GRAPH_MAX_NODES && heap->pointer_count <= GRAPH_MAX_EDGES / 2) ||
           fail(load->error, HL_OVER_LIMIT,
                "a dump to analyse may have at most %d objects and as many pointers", GRAPH_MAX_NODES);
}

static int by_source(const void *left, const void *right) {
    const graph_pointer *a = left;
    const graph_pointer *b = right;
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    return a->index != b->index ? (a->index > b->index) - (a->index < b->index)
                                : (a->to > b->to) - (a->to < b->to);
}

/* Each node's edges are copied once at most, so there is room for twice the pointers. */
static void place_stragglers(loader *load) {
    graph *heap = load->heap;
    graph_pointer *stragglers = load->stragglers.items;
    if (!stragglers) return;
    qsort(stragglers, load->stragglers.count, sizeof *stragglers, by_source);
    for (size_t i = 0; i < load->stragglers.count; i++) {
        uint32_t node = stragglers[i].from;
        uint32_t first = i > 0 && stragglers[i - 1].from == node ? 0 : heap->first_edges[node];
        for (uint32_t edge = first; edge != 0; edge = graph_next_edge(heap, edge)) {
            graph_pointer copy = {.from = node, .to = graph_target(heap, edge)};
            if (load->with_labels) copy.index = heap->indexes[edge];
            if (load->with_labels) copy.kind = heap->kinds[edge];
            append_edge(load, &copy, edge != first);
        }
        append_edge(load, &stragglers[i], true);
    }
}

static void link_classes(graph *heap) {
    const source *recording = heap->recording;
    for (uint32_t number = 1; number <= recording->classes.count; number++) {
        heap->class_nodes[number] = id_index_find(&heap->index, source_class(recording, number)->object);
    }
    for (size_t i = 0; i < heap->roots.count; i++) {
        const graph_root *root = &heap->roots.items[i];
        const hl_class *mirrored =
            root->kind == HL_ROOT_SYSTEM_CLASS ? graph_mirrored(heap, root->node) : NULL;
        if (mirrored) heap->class_nodes[mirrored->number] = 0;
    }
}

static bool read_objects(loader *load) {
    graph *heap = load->heap;
    size_t nodes = (size_t)heap->node_count + 1;
    size_t edges = 2 * heap->pointer_count + 1; /* the second half is mostly never touched */
    BULK(heap->types, nodes, load->error);
    BULK(heap->sizes, nodes, load->error);
    BULK(heap->first_edges, nodes, load->error);
    BULK(heap->targets, edges, load->error);
    if (load->with_labels) BULK(heap->kinds, edges, load->error);
    if (load->with_labels) BULK(heap->indexes, edges, load->error);
    hl_listener listener = {.struct_size = sizeof listener,
                            .context = load,
                            .class_def = on_class_def,
                            .new_obj = on_object,
                            .surv_obj = on_object,
                            .ptr = on_ptr,
                            .root = on_root,
                            .thread = on_thread,
                            .allocation = on_allocation};
    if (!BULK(heap->class_nodes, heap->recording->classes.count + 1, load->error) ||
        !source_play(heap->recording, heap->dump, heap->dump, &listener, 1, load->error)) {
        return false;
    }
    place_stragglers(load);
    link_classes(heap);
    heap->edge_count = load->edge_count;
    return true;
}

bool graph_index(graph *heap, const source *recording, uint32_t dump, const hl_listener *guest,
                 hl_error *error) {
    *heap = (graph){.recording = recording, .dump = dump};
    loader load = {.heap = heap, .error = error};
    bool ok = index_objects(&load, guest);
    id_set_free(&load.ids);
    return ok;
}

bool graph_fill(graph *heap, bool with_labels, hl_error *error) {
    loader load = {.heap = heap, .error = error, .with_labels = with_labels};
    bool ok = read_objects(&load);
    array_free(&load.stragglers);
    return ok;
}

bool graph_load(graph *heap, const source *recording, uint32_t dump, bool with_labels,
                const hl_listener *guest, hl_error *error) {
    return graph_index(heap, recording, dump, guest, error) && graph_fill(heap, with_labels, error);
}

const char *graph_thread_name(const graph *heap, hl_id thread) {
    for (size_t i = 0; i < heap->threads.count; i++) {
        if (heap->threads.items[i].object == thread) return heap->threads.items[i].name;
    }
    return "";
}

uint32_t graph_field_target(const graph *heap, uint32_t node, const char *name) {
    uint32_t target = 0;
    uint32_t lowest = UINT32_MAX; /* a subclass may have a field of the same name */
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] != HL_POINTER_FIELD) break;
        const hl_field *field = hl_class_field(graph_type(heap, node), heap->indexes[edge]);
        if (!field || strcmp(field->name, name) != 0 || heap->indexes[edge] > lowest) continue;
        lowest = heap->indexes[edge];
        target = graph_target(heap, edge);
    }
    return target;
}

void graph_drop_edges(graph *heap) {
    bulk_free(heap->first_edges);
    bulk_free(heap->targets);
    bulk_free(heap->kinds);
    bulk_free(heap->indexes);
    heap->first_edges = heap->targets = heap->indexes = NULL;
    heap->kinds = NULL;
}

void graph_free(graph *heap) {
    graph_drop_edges(heap);
    id_index_free(&heap->index);
    bulk_free(heap->types);
    bulk_free(heap->sizes);
    bulk_free(heap->class_nodes);
    id_map_free(&heap->huge_sizes);
    array_free(&heap->weak_pointers);
    array_free(&heap->roots);
    array_free(&heap->threads);
    array_free(&heap->samples);
    string_store_free(&heap->strings);
    *heap = (graph){0};
}

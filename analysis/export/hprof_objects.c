/* What was not recorded is zero, and an array with no recorded length is as long as its size allows. */
#include "analysis/export/hprof_parts.h"

/* A record's length has 32 bits. HotSpot cuts its arrays for this too. */
#define MAX_ELEMENT_BYTES (UINT32_MAX - 64)

typedef struct object_writer {
    hprof_exporter *all;
    const graph *heap;
    heap_layout layout;
    size_t next_weak;
    id_map thread_names;           /* an array's node -> position in the graph's threads + 1 */
    ARRAY(graph_pointer) pointers; /* of the current object */
} object_writer;

static int by_place(const void *left, const void *right) {
    const graph_pointer *a = left;
    const graph_pointer *b = right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
                              : (a->index > b->index) - (a->index < b->index);
}

static void gather_pointers(object_writer *self, uint32_t node) {
    const graph *heap = self->heap;
    self->pointers.count = 0;
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] == HL_POINTER_FIELD || heap->kinds[edge] == HL_POINTER_ELEMENT)
            require(self->all, array_push(&self->pointers, (graph_pointer){.to = graph_target(heap, edge),
                                                                           .index = heap->indexes[edge]}));
    }
    for (; self->next_weak < heap->weak_pointers.count &&
           heap->weak_pointers.items[self->next_weak].from <= node;
         self->next_weak++) {
        const graph_pointer *weak = &heap->weak_pointers.items[self->next_weak];
        if (weak->from == node)
            require(self->all,
                    array_push(&self->pointers, (graph_pointer){.to = weak->to, .index = weak->index}));
    }
}

static bool store_field(uint8_t *room, const exported_class *type, uint32_t index, hl_primitive kind,
                        uint64_t bits) {
    const field_place *place = place_of(type, index);
    if (!place || place->type != kind) return false;
    hprof_store(room + place->offset, bits, hprof_stored_bytes(kind));
    return true;
}

/* As roots, they and their thread would hide what holds it. Gives the array's id, or 0 if there are none. */
static hl_id put_locals(object_writer *self, uint32_t node) {
    hprof_exporter *all = self->all;
    const graph *heap = self->heap;
    hl_id id = HL_MAX_ID + source_class_count(heap->recording) + node;
    uint64_t count = 0;
    EACH_EDGE(edge, heap, node) count += heap->kinds[edge] == HL_POINTER_LOCAL;
    if (count == 0) return 0;
    begin_object(all, HPROF_OBJECT_ARRAY, id, 4 + HPROF_ID_BYTES + count * HPROF_ID_BYTES);
    hprof_put(&all->out, count, 4);
    put_id(all, all->object_array_class);
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] == HL_POINTER_LOCAL) put_id(all, graph_id(heap, graph_target(heap, edge)));
    }
    return id;
}

static void put_instance(object_writer *self, uint32_t node, hl_id id, const exported_class *type) {
    hprof_exporter *all = self->all;
    hl_id locals = type->added.count > 0 ? put_locals(self, node) : 0;
    begin_object(all, HPROF_INSTANCE, id, HPROF_ID_BYTES + 4 + (uint64_t)type->instance_bytes);
    put_id(all, type->address);
    hprof_put(&all->out, type->instance_bytes, 4);
    uint8_t *room = hprof_put_room(&all->out, type->instance_bytes);
    if (!room) return;
    if (locals != 0) store_field(room, type, LOCALS_FIELD, HL_NOT_PRIMITIVE, locals);
    for (size_t i = 0; i < self->pointers.count; i++) {
        const graph_pointer *each = &self->pointers.items[i];
        if (!store_field(room, type, each->index, HL_NOT_PRIMITIVE, graph_id(self->heap, each->to)))
            require(all, array_push(&all->orphans, each->to));
    }
    EACH_VALUE(value, all->values, node) {
        if (!value->is_array) store_field(room, type, value->index, (hl_primitive)value->type, value->bits);
    }
}

static hl_array contents_of(const object_writer *self, uint32_t node, hl_primitive type) {
    hl_array array;
    if (!value_table_array(self->all->values, node, &array) || array.type != type)
        array = (hl_array){.type = type,
                           .length = layout_array_length(&self->layout, type, graph_size(self->heap, node))};
    uint32_t most = (uint32_t)(MAX_ELEMENT_BYTES / hprof_stored_bytes(type));
    if (array.length > most) array.length = most;
    return array;
}

static void put_references(object_writer *self, uint32_t node, hl_id id, const exported_class *type) {
    hprof_exporter *all = self->all;
    uint64_t length = contents_of(self, node, HL_NOT_PRIMITIVE).length;
    begin_object(all, HPROF_OBJECT_ARRAY, id, 4 + HPROF_ID_BYTES + length * HPROF_ID_BYTES);
    hprof_put(&all->out, length, 4);
    put_id(all, type->address);
    if (self->pointers.count > 1)
        qsort(self->pointers.items, self->pointers.count, sizeof(graph_pointer), by_place);
    uint64_t next = 0;
    for (size_t i = 0; i < self->pointers.count; i++) {
        const graph_pointer *each = &self->pointers.items[i];
        if (each->index < next || each->index >= length) {
            require(all, array_push(&all->orphans, each->to));
            continue;
        }
        hprof_put_zeros(&all->out, (each->index - next) * HPROF_ID_BYTES);
        put_id(all, graph_id(self->heap, each->to));
        next = (uint64_t)each->index + 1;
    }
    hprof_put_zeros(&all->out, (length - next) * HPROF_ID_BYTES);
}

static void put_primitives(object_writer *self, uint32_t node, hl_id id, hl_primitive type) {
    hprof_exporter *all = self->all;
    hl_array array = contents_of(self, node, type);
    uint64_t thread = id_map_get(&self->thread_names, node);
    const char *name = thread ? self->heap->threads.items[thread - 1].name : "";
    if (*name) array.length = array.count = (uint32_t)strlen(name);
    size_t element_bytes = primitive_bytes(type);
    begin_object(all, HPROF_PRIMITIVE_ARRAY, id, 4 + 1 + (uint64_t)array.length * element_bytes);
    hprof_put(&all->out, array.length, 4);
    hprof_put(&all->out, type, 1);
    for (const char *at = name; *at; at++)
        hprof_put(&all->out, (uint8_t)*at < 0x80 ? (uint8_t)*at : '?', element_bytes);
    uint8_t *room = *name || array.count == 0 ? NULL : hprof_put_room(&all->out, array_stored_bytes(&array));
    if (room) hprof_swap(room, array.elements, array.count, type);
    hprof_put_zeros(&all->out, (uint64_t)(array.length - array.count) * element_bytes);
}

/* Every recording has these, and other tools look for them in the heap. */
static void find_thread_names(object_writer *self) {
    const graph *heap = self->heap;
    for (size_t i = 0; i < heap->threads.count && !source_has_values(heap->recording); i++) {
        uint32_t name =
            graph_field_target(heap, id_index_find(&heap->index, heap->threads.items[i].object), "name");
        uint32_t array = name ? graph_field_target(heap, name, "value") : 0;
        require(self->all, array == 0 || id_map_put(&self->thread_names, array, i + 1));
    }
}

static bool is_reference_array(const hprof_exporter *self, uint32_t node) {
    return graph_type(self->heap, node)->flags & HL_CLASS_ARRAY &&
           !self->classes[self->heap->types[node]].element_type;
}

static void put_object(object_writer *self, uint32_t node) {
    hl_id id = graph_id(self->heap, node);
    const exported_class *type = &self->all->classes[self->heap->types[node]];
    if (source_mirrored(self->heap->recording, id)) return;
    gather_pointers(self, node);
    if (type->element_type) {
        put_primitives(self, node, id, type->element_type);
    } else {
        (is_reference_array(self->all, node) ? put_references : put_instance)(self, node, id, type);
    }
}

void export_objects(hprof_exporter *self) {
    graph *heap = self->heap;
    object_writer writer = {.all = self, .heap = heap, .layout = source_layout(heap->recording)};
    find_thread_names(&writer);
    /* MAT takes pointers to be compressed if an array begins where the one before it in the file would still
     * go on. */
    bool turns_arrays = writer.layout.reference_bytes == HPROF_ID_BYTES;
    for (uint32_t node = 1; node <= heap->node_count && self->out.error->status == HL_OK; node++) {
        if (!turns_arrays || !is_reference_array(self, node)) put_object(&writer, node);
    }
    for (uint32_t node = heap->node_count; turns_arrays && node > 0 && self->out.error->status == HL_OK;
         node--) {
        if (is_reference_array(self, node)) put_object(&writer, node);
    }
    id_map_free(&writer.thread_names);
    array_free(&writer.pointers);
}

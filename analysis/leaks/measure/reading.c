#include "analysis/leaks/measure/reading.h"

#include "base/os/bulk.h"

/* The place of its word in `held_ids`, or SIZE_MAX if the object has departed. */
static inline size_t survivors_word(const reading *self, hl_id id) {
    const id_index *index = &self->taken->last.heap->index;
    const index_page *page = id_index_page(index, id);
    if (!page) return SIZE_MAX;
    size_t word = (size_t)(page - index->pages) * INDEX_PAGE_WORDS + id % ID_SET_PAGE_IDS / 64;
    return self->taken->held_ids[word] >> id % 64 & 1 ? word : SIZE_MAX;
}

/* A pointer often leads to the object just before it. */
static inline bool survives(const reading *self, hl_id id) {
    return id == self->last_survivor || survivors_word(self, id) != SIZE_MAX;
}

static hl_flow on_object(void *context, const hl_object *event) {
    reading *self = context;
    size_t word = survivors_word(self, event->id);
    if (event->id > self->highest_id) self->highest_id = event->id;
    if (word == SIZE_MAX) return flow_of(departed_add_object(&self->gone, event, self->error));
    self->survivors[word] |= UINT64_C(1) << event->id % 64;
    self->last_survivor = event->id;
    return HL_CONTINUE;
}

static inline bool count_element(reading *self, hl_id array, hl_id element) {
    bool is_next = self->arrays.count == 0 || self->arrays.items[self->arrays.count - 1].id != array;
    if (is_next && !array_push(&self->arrays, (array_fill){.id = array})) return false;
    array_fill *fill = &self->arrays.items[self->arrays.count - 1];
    fill->pointers++;
    fill->elements += is_next || element != self->last_element;
    self->last_element = element;
    return true;
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    reading *self = context;
    if (event->kind == HL_POINTER_ELEMENT && !count_element(self, event->from, event->to)) return HL_STOP;
    uint64_t field = survey_field_key(self->taken, event->holder, event->kind, event->index);
    if (field != 0 && !id_map_get(&self->set_fields, field) && !id_map_put(&self->set_fields, field, 1))
        return HL_STOP;
    if (event->strength != HL_STRONG) id_set_add(&self->with_referent, event->from);
    if (event->field && event->field == self->taken->next_reference)
        id_set_add(&self->gone.queued, event->from);
    return flow_of(survives(self, event->to) || departed_add_pointer(&self->gone, event, self->error));
}

static hl_flow on_root(void *context, const hl_root *event) {
    reading *self = context;
    return flow_of(survives(self, event->object) || array_push(&self->gone.roots, *event));
}

static hl_flow on_native_buffer(void *context, const hl_native_buffer *event) {
    return flow_of(array_push(&((reading *)context)->buffers, *event));
}

static bool take_pointer(reading *self, graph_pointer pointer) {
    const graph *heap = self->taken->last.heap;
    hl_pointer event = {graph_id(heap, pointer.from), graph_id(heap, pointer.to),
                        (hl_pointer_kind)pointer.kind, (hl_strength)pointer.strength, .index = pointer.index};
    return survey_holds(self->taken, pointer.to) || departed_add_pointer(&self->gone, &event, self->error);
}

static bool read_node(reading *self, uint32_t node, hl_id id) {
    const graph *heap = self->taken->last.heap;
    bool is_held = survey_holds(self->taken, node);
    uint16_t traits = self->taken->facts[heap->types[node]].traits;
    if (is_held && !(traits & (TRAIT_CONTAINER | TRAIT_REFERENCE))) return true;
    bool ok = is_held ||
              departed_add_object(&self->gone,
                                  &(hl_object){id, graph_size(heap, node), .type = graph_type(heap, node)},
                                  self->error);
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] == HL_POINTER_ELEMENT)
            ok = ok && count_element(self, id, graph_target(heap, edge));
        if (!is_held) ok = ok && take_pointer(self, graph_edge(heap, node, edge));
        if (traits & TRAIT_REFERENCE && self->taken->next_reference &&
            hl_class_field(graph_type(heap, node), heap->indexes[edge]) == self->taken->next_reference)
            id_set_add(&self->gone.queued, id);
    }
    return ok;
}

static bool read_graph(reading *self) {
    const graph *heap = self->taken->last.heap;
    bool ok = true;
    for (id_iterator iterator = {.index = &heap->index}; ok && next_id(&iterator);)
        ok = read_node(self, iterator.number, iterator.id);
    for (size_t i = 0; ok && i < heap->weak_pointers.count; i++) {
        if (heap->weak_pointers.items[i].strength != HL_STRONG)
            ok = take_pointer(self, heap->weak_pointers.items[i]);
    }
    return ok || fail_memory(self->error);
}

bool reading_take(reading *self, const survey *taken, size_t point, hl_error *error) {
    *self = (reading){.taken = taken, .error = error};
    uint32_t dump = taken->points.dumps[point];
    bool is_last = point + 1 == taken->points.count;
    hl_listener all = {sizeof all,
                       self,
                       .new_obj = on_object,
                       .surv_obj = on_object,
                       .ptr = on_ptr,
                       .root = on_root,
                       .native_buffer = on_native_buffer};
    hl_listener buffers = {sizeof buffers, self, .native_buffer = on_native_buffer};
    return BULK(self->survivors, taken->last.heap->index.page_count * INDEX_PAGE_WORDS, error) &&
           source_play(taken->recording, dump, dump, is_last ? &buffers : &all, error) &&
           (!is_last || read_graph(self)) &&
           (!(self->with_referent.failed || self->gone.queued.failed) || fail_memory(error));
}

void reading_free(reading *self) {
    bulk_free(self->survivors);
    departed_free(&self->gone);
    array_free(&self->arrays);
    array_free(&self->buffers);
    id_map_free(&self->set_fields);
    id_set_free(&self->with_referent);
    *self = (reading){0};
}

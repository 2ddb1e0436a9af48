#include "format/sorted/layer_writer.h"

#include "base/os/pages.h"
#include "format/columns.h"
#include "format/sorted/chain_reader.h"
#include "format/sorted/entry_encoder.h"

typedef struct layer_writer {
    const layer_order *order;
    buffer *out;
    size_t start;
    layer_cost cost;
    hl_error *error;

    entry_list list;
    uint64_t stored[LIST_COUNT];
    uint64_t edit[EDIT_COLUMNS]; /* the one that is growing */
    buffer edits[1 + EDIT_COLUMNS];
    uint32_t edit_count; /* in those */

    const decoded_entry *old; /* the base's next entry, or null after its last */
    chain_reader base;
    entry_encoder encoder;
} layer_writer;

static bool put_section(layer_writer *self, section_kind kind, const buffer *parts, size_t count) {
    const layer_order *order = self->order;
    section_header header = {.kind = (uint16_t)kind,
                             .flags = order->base ? SECTION_REQUIRED | SECTION_OF_CHANGES : SECTION_REQUIRED,
                             .dump = order->number};
    if (!section_put(self->out, order->zstd, header, parts, count, self->error)) return false;
    self->cost.bytes = self->out->size - self->start;
    /* Its answer no longer matters, since giving up would take more memory. It tells the owner of progress.
     */
    order->dump->may_grow(order->dump->context, sorter_bytes(order->dump));
    return self->cost.bytes <= order->most.bytes && self->cost.entries <= order->most.entries &&
           self->cost.edits <= order->most.edits;
}

static bool flush_entries(layer_writer *self) {
    if (self->encoder.count == 0) return true;
    self->stored[self->list] += self->encoder.count;
    self->cost.entries += self->encoder.count;
    entry_encoder_seal(&self->encoder);
    bool ok =
        put_section(self, section_of_list(self->list), self->encoder.parts, COUNT_OF(self->encoder.parts));
    entry_encoder_reset(&self->encoder);
    return ok;
}

static bool flush_edits(layer_writer *self) {
    if (self->edit_count == 0) return true;
    buffer_put_varint(self->edits, self->list);
    columns_put_sizes(self->edits, self->edits + 1, EDIT_COLUMNS);
    self->cost.edits += self->edit_count;
    bool ok = put_section(self, SECTION_EDITS, self->edits, COUNT_OF(self->edits));
    for (size_t i = 0; i < COUNT_OF(self->edits); i++) self->edits[i].size = 0;
    self->edit_count = 0;
    return ok;
}

static bool end_edit(layer_writer *self) {
    for (int i = 0; i < EDIT_COLUMNS; i++) {
        buffer_put_varint(&self->edits[1 + i], self->edit[i]);
        self->edit[i] = 0;
    }
    return ++self->edit_count < SECTION_ENTRIES || flush_edits(self);
}

/* A failure sets the error, and looks like the end. */
static inline void next_old(layer_writer *self) {
    chain_reader *base = &self->base;
    self->old = NULL;
    if (base->left == 0 && !chain_reader_next_run(base, self->error)) return;
    base->left--;
    self->old = self->list == LIST_OBJECTS ? entry_decode_object(&base->layer->decoder)
                                           : entry_decode_pointer(&base->layer->decoder);
    if (!self->old) fail_sorted_dump(self->error);
}

static inline bool keep_old(layer_writer *self) {
    if ((self->edit[EDIT_DROPPED] || self->edit[EDIT_ADDED]) && !end_edit(self)) return false;
    self->edit[EDIT_KEPT]++;
    next_old(self);
    return true;
}

static void drop_old(layer_writer *self) {
    self->edit[EDIT_DROPPED]++;
    next_old(self);
}

static bool note_added(layer_writer *self) {
    self->edit[EDIT_ADDED]++;
    return self->encoder.count < SECTION_ENTRIES || (self->error->status == HL_OK && flush_entries(self));
}

static void begin_list(layer_writer *self, entry_list list) {
    const chain *base = self->order->base;
    self->list = list;
    if (!base) return;
    chain_reader_start(&self->base, list, base->pieces[list].items, base->pieces[list].count);
    next_old(self);
}

static bool end_list(layer_writer *self) {
    while (self->old) drop_old(self);
    return self->error->status == HL_OK && flush_entries(self) &&
           (!self->order->base || (end_edit(self) && flush_edits(self)));
}

static bool begin_pointers(layer_writer *self) {
    if (!end_list(self)) return false;
    begin_list(self, LIST_POINTERS);
    return self->error->status == HL_OK;
}

static bool take_object(void *context, const object_entry *object) {
    layer_writer *self = context;
    while (self->old && self->old->object.id < object->id) drop_old(self);
    const decoded_entry *old = self->old;
    if (old && old->object.id == object->id && object->state == OBJECT_SURVIVED &&
        old->shape.type == object->type && old->object.size == object->size)
        return keep_old(self);
    entry_encode_object(&self->encoder, object);
    return note_added(self);
}

static inline int compare_with_old(const decoded_entry *old, const pointer_entry *pointer) {
    const hl_pointer *event = &old->pointer;
    return pointer_order(&(pointer_entry){event->from, event->to, event->index, .kind = (uint8_t)event->kind},
                         pointer);
}

static bool take_pointer(void *context, const pointer_entry *pointer) {
    layer_writer *self = context;
    if (self->list == LIST_OBJECTS && !begin_pointers(self)) return false;
    int order = 1;
    while (self->old && (order = compare_with_old(self->old, pointer)) < 0) drop_old(self);
    if (order == 0 && self->old->shape.type == pointer->holder &&
        self->old->shape.strength == pointer->strength)
        return keep_old(self);
    entry_encode_pointer(&self->encoder, pointer);
    return note_added(self);
}

static bool write_all(layer_writer *self) {
    const layer_order *order = self->order;
    if (order->base && !chain_resolve(order->base, self->error)) return false;
    begin_list(self, LIST_OBJECTS);
    if (!sorter_play(order->dump, &(entry_sink){self, take_object, take_pointer}) ||
        (self->list == LIST_OBJECTS && !begin_pointers(self)) || !end_list(self))
        return false;
    for (int list = 0; list < LIST_COUNT; list++) buffer_put_varint(self->edits, self->stored[list]);
    return put_section(self, SECTION_GRAPH_END, self->edits, 1);
}

bool layer_write(buffer *out, const layer_order *order, layer_cost *cost, hl_error *error) {
    layer_writer *self = pages_create(sizeof *self, SMALL_PAGES);
    if (!self) return fail_memory(error);
    self->order = order;
    self->out = out;
    self->start = out->size;
    self->error = error;
    self->base.of = order->base;
    bool ok = write_all(self);
    if (!ok) out->size = self->start;
    *cost = self->cost;
    if (order->base) chain_forget_pieces(order->base);
    chain_reader_free(&self->base);
    entry_encoder_free(&self->encoder);
    for (size_t i = 0; i < COUNT_OF(self->edits); i++) buffer_free(&self->edits[i]);
    pages_free(self, sizeof *self);
    return ok;
}

#include "query/answers/members.h"

#include "analysis/values/value_text.h"
#include "snapshot/classes/field_iterator.h"

/* A primitive has no target, and has a value only if those were recorded. */
const shape member_shape =
    SHAPE(Member, TEXT(name), TEXT(type), TEXT(value, OPTIONAL, HEAP_VALUE),
          RECORD(target, item_part_shape, OPTIONAL, NULLABLE), TEXT(strength, OPTIONAL));

typedef struct member_lister {
    const dominator_tree *tree;
    portraits *values;
    uint32_t node;
    page wanted;
    json_t *rows;
    uint64_t count;
    ARRAY(graph_pointer) pointers; /* one that has been listed leads to node 0 */
    id_map positions;              /* a kind and an index -> a position in `pointers` + 1 */
} member_lister;

static uint64_t key_of(unsigned kind, uint32_t index) {
    return (uint64_t)kind << 32 | index;
}

static bool note_pointer(member_lister *self, graph_pointer pointer) {
    return pointer.kind == HL_POINTER_ELEMENT ||
           (array_push(&self->pointers, pointer) &&
            id_map_put(&self->positions, key_of(pointer.kind, pointer.index), self->pointers.count));
}

static bool note_pointers(member_lister *self) {
    const graph *heap = self->tree->heap;
    bool ok = true;
    EACH_EDGE(edge, heap, self->node) ok = ok && note_pointer(self, graph_edge(heap, self->node, edge));
    for (size_t at = graph_first_weak(heap, self->node);
         at < heap->weak_pointers.count && heap->weak_pointers.items[at].from == self->node; at++)
        ok = ok && note_pointer(self, heap->weak_pointers.items[at]);
    return ok;
}

/* Null unless it is on the page. */
static json_t *next_row(member_lister *self) {
    return page_holds(self->wanted, self->count++) ? append_object(self->rows) : NULL;
}

static void put_target(json_t *row, const member_lister *self, graph_pointer pointer) {
    put_item_part(row, "target", self->tree, self->values, pointer.to);
    if (pointer.to != 0) put_text(row, "strength", hl_strength_name((hl_strength)pointer.strength));
}

static void put_primitive(json_t *row, const member_lister *self, const field_iterator *at) {
    int64_t bits = 0;
    EACH_VALUE(value, self->values->values, self->node) {
        if (value->index == at->index) bits = (int64_t)value->bits;
    }
    buffer text = {0};
    value_put(&text, field_type(at->field), bits);
    put_buffer(row, "value", &text);
}

static void put_field(member_lister *self, const field_iterator *at) {
    hl_pointer_kind kind = at->field->is_static ? HL_POINTER_STATIC : HL_POINTER_FIELD;
    uint64_t position = id_map_get(&self->positions, key_of(kind, at->index));
    graph_pointer pointer = position ? self->pointers.items[position - 1] : (graph_pointer){0};
    if (position) self->pointers.items[position - 1].to = 0;
    json_t *row = next_row(self);
    if (!row) return;
    put_text(row, "name", at->field->name);
    put_text(row, "type", at->field->type);
    if (!field_type(at->field)) put_target(row, self, pointer);
    if (field_type(at->field) && self->values) put_primitive(row, self, at);
}

static void put_undeclared(member_lister *self, graph_pointer pointer) {
    json_t *row = next_row(self);
    if (!row) return;
    hop step = hop_along(self->tree->heap, pointer);
    put_value(row, "name",
              json_sprintf("<%s>", step.field ? step.field->name : hl_pointer_kind_name(step.kind)));
    put_text(row, "type", "");
    put_target(row, self, pointer);
}

bool put_members(json_t *answer, const dominator_tree *tree, portraits *values, uint32_t node, page wanted) {
    member_lister self = {tree, values, node, wanted, .rows = put_array(answer, "members")};
    bool ok = note_pointers(&self);
    const hl_class *mirrored = graph_mirrored(tree->heap, node);
    field_iterator at = fields_of(mirrored ? mirrored : graph_type(tree->heap, node));
    while (ok && next_field(&at) && (!mirrored || at.declarer == mirrored)) {
        if (at.field->is_static == (mirrored != NULL)) put_field(&self, &at);
    }
    for (size_t i = 0; ok && i < self.pointers.count; i++) {
        if (self.pointers.items[i].to != 0) put_undeclared(&self, self.pointers.items[i]);
    }
    put_number(answer, "member_count", self.count);
    array_free(&self.pointers);
    id_map_free(&self.positions);
    return ok;
}

#include "analysis/routes/hop.h"

#include <stdio.h>
#include <string.h>

hop hop_between(const source *recording, const hl_object *from, const hl_object *to, hl_pointer_kind kind,
                uint32_t index) {
    const hl_class *mirrored = source_mirrored(recording, from->id);
    hop step = {.owner = mirrored ? mirrored : from->type,
                .kind = kind,
                .index = index,
                .target = to->type,
                .mirrored = source_mirrored(recording, to->id)};
    if (kind == HL_POINTER_FIELD || kind == HL_POINTER_STATIC) {
        const hl_class *holder = kind == HL_POINTER_FIELD ? from->type : step.owner;
        step.field = hl_class_field(holder, index);
        step.declarer = class_declaring(holder, index);
    }
    return step;
}

hop hop_along(const graph *heap, graph_pointer pointer) {
    hl_object from = {graph_id(heap, pointer.from), .type = graph_type(heap, pointer.from)};
    hl_object to = {graph_id(heap, pointer.to), .type = graph_type(heap, pointer.to)};
    return hop_between(heap->recording, &from, &to, (hl_pointer_kind)pointer.kind, pointer.index);
}

hop hop_into(const graph *heap, const path_tree *tree, uint32_t node) {
    return hop_by(heap, node, tree->parents[node], tree->edges[node]);
}

hop hop_by(const graph *heap, uint32_t node, uint32_t parent, uint32_t edge) {
    if (parent != AT_START)
        return hop_along(heap,
                         (graph_pointer){parent, node, heap->indexes[edge], heap->kinds[edge], HL_STRONG});
    hop step = {.target = graph_type(heap, node), .mirrored = graph_mirrored(heap, node)};
    step.start = edge == AT_CLASS ? FROM_SETTLED_CLASS : FROM_ROOT;
    if (edge == AT_CLASS && is_class_value_map(step.target)) {
        static const hl_field unlisted = {"classValueMap", "java.lang.ClassValue$ClassValueMap", false};
        step.start = FROM_ROOT;
        step.field = &unlisted;
    } else if (edge != AT_CLASS) {
        step.root_kind = heap->roots.items[edge].kind;
        step.method = heap->roots.items[edge].method;
    }
    return step;
}

static const char *name_in(const hl_class *type, hop_style style) {
    return style == HOP_SHORT ? short_class_name(type->name) : type->name;
}

static void put_root(buffer *out, const hop *step, hop_style style) {
    if (step->start == FROM_SETTLED_CLASS) {
        hop_put_target(out, step, style);
    } else if (step->field) {
        buffer_put_string(out, style == HOP_SHORT ? "Class." : "java.lang.Class.");
        buffer_put_string(out, step->field->name);
    } else if (step->method) {
        buffer_put_string(out, "local in ");
        buffer_put_string(out, name_in(step->method->owner, style));
        buffer_put_byte(out, '.');
        buffer_put_string(out, step->method->name);
    } else {
        buffer_put_string(out, hl_root_kind_name(step->root_kind));
        buffer_put_string(out, " root");
    }
}

static void put_element(buffer *out, const hop *step, hop_style style) {
    const char *name = name_in(step->owner, style);
    char index[16] = "[*]";
    if (style == HOP_EXACT && !step->is_repeated) snprintf(index, sizeof index, "[%u]", step->index);
    size_t length = strlen(name);
    buffer_put(out, name, length >= 2 ? length - 2 : length);
    buffer_put_string(out, index);
}

void hop_put(buffer *out, const hop *step, hop_style style) {
    if (step->start != FROM_OBJECT) {
        put_root(out, step, style);
    } else if (step->kind == HL_POINTER_ELEMENT) {
        put_element(out, step, style);
    } else if (step->field && step->declarer) {
        bool is_class_objects_own =
            strcmp(step->declarer->name, "java.lang.Class") == 0 && step->owner != step->declarer;
        buffer_put_string(out, name_in(is_class_objects_own ? step->owner : step->declarer, style));
        buffer_put_string(out, is_class_objects_own ? ".class." : ".");
        buffer_put_string(out, step->field->name);
    } else {
        buffer_put_string(out, name_in(step->owner, style));
        buffer_put_string(out, ".<");
        buffer_put_string(out, step->kind == LINK_TO_CLASS ? "class" : hl_pointer_kind_name(step->kind));
        buffer_put_byte(out, '>');
    }
    if (step->is_repeated) buffer_put_string(out, " (repeated)");
}

void hop_put_target(buffer *out, const hop *step, hop_style style) {
    if (step->mirrored) buffer_put_string(out, "class ");
    buffer_put_string(out, name_in(step->mirrored ? step->mirrored : step->target, style));
}

bool hop_is_internal(const hop *step, const class_fact *facts) {
    if (step->start != FROM_OBJECT || step->kind == HL_POINTER_ELEMENT) return step->start == FROM_OBJECT;
    const hl_class *declarer = step->declarer ? step->declarer : step->owner;
    bool is_own_field_of_subclass = declarer->superclass &&
                                    facts[declarer->superclass->number].traits & TRAIT_CONTAINER &&
                                    !(facts[declarer->number].traits & TRAIT_LIBRARY);
    return step->kind == HL_POINTER_FIELD && facts[declarer->number].traits & TRAIT_CONTAINER &&
           !is_own_field_of_subclass;
}

hop hop_holding(const graph *heap, const path_tree *tree, const class_fact *facts, uint32_t node) {
    hop step = hop_into(heap, tree, node);
    while (hop_is_internal(&step, facts)) step = hop_into(heap, tree, node = tree->parents[node]);
    return step;
}

void hops_put_folded(buffer *out, const hop *steps, size_t count, const class_fact *facts) {
    for (size_t i = 0; i < count; i++) {
        const hop *step = &steps[i];
        bool is_internal = hop_is_internal(step, facts);
        if (step->start == FROM_SETTLED_CLASS || (is_internal && i > 0 && hop_is_internal(step - 1, facts)))
            continue;
        /* Elements that point at each other are held by their collection all the same. */
        if (step->is_repeated && i + 1 == count && hop_is_internal(step - 1, facts)) continue;
        if (is_internal && step->kind != HL_POINTER_ELEMENT) {
            buffer_put_string(out, short_class_name(step->owner->name));
            buffer_put_string(out, "[*]");
        } else {
            hop_put(out, step, HOP_SHORT);
        }
        buffer_put_string(out, " -> ");
    }
    if (count > 0) hop_put_target(out, &steps[count - 1], HOP_SHORT);
}

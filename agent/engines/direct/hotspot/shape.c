#include "agent/engines/direct/hotspot/shape.h"

#include "agent/engines/direct/hotspot/fields.h"

#include <stdlib.h>

/* The layout helper's bytes, from the highest: a tag, the header's size, the type, log2 of an element's size.
 */
static void describe_array(shape *form, const hotspot *spot, uint32_t helper) {
    enum { REFERENCES_TAG = 2 };
    *form = (shape){.kind = helper >> 30 == REFERENCES_TAG ? SHAPE_REFERENCE_ARRAY : SHAPE_PRIMITIVE_ARRAY,
                    .fixed_bytes = helper >> 16 & UINT8_MAX,
                    .extent_at = spot->length_at,
                    .element_shift = helper & UINT8_MAX};
    if (form->kind == SHAPE_PRIMITIVE_ARRAY) form->element_type = (hl_primitive)(helper >> 8 & UINT8_MAX);
}

/* The layout helper is the size, with a flag in its lowest bit. */
static void describe_instance(shape *form, const hotspot *spot, address klass, uint32_t helper) {
    if (klass_is(spot, klass, "java/lang/Class")) {
        *form = (shape){.kind = SHAPE_MIRROR, .extent_at = spot->meta.mirror_words, .element_shift = 3};
        return;
    }
    *form = (shape){.fixed_bytes = helper & ~(uint32_t)(WORD_BYTES - 1)};
    /* Only the JVM's own has a flag in its helper. */
    if (helper & 1 && klass_is(spot, klass, "jdk/internal/vm/StackChunk")) {
        form->kind = SHAPE_STACK_CHUNK;
        form->extent_at = field_offset(spot, klass, "size");
    }
    if (klass_is(spot, klass, "java/lang/VirtualThread")) form->kind = SHAPE_VIRTUAL_THREAD;
    for (address each = klass; each != 0; each = klass_super(spot, each)) {
        if (klass_is(spot, each, "java/lang/ClassLoader")) form->kind = SHAPE_LOADER;
        if (klass_is(spot, each, "java/nio/DirectByteBuffer")) form->kind = SHAPE_BUFFER;
        form->field_count += listed_field_count(spot, each);
    }
}

/* Takes `field_count` to count fields of every kind, and leaves it counting references. */
static void find_fields(const hotspot *spot, address klass, shape *form) {
    uint32_t end = first_field_index(spot, klass) + listed_field_count(spot, klass);
    form->primitives = (primitive_field *)(form->fields + form->field_count);
    form->field_count = 0;
    for (address each = klass; each != 0; each = klass_super(spot, each)) {
        end -= listed_field_count(spot, each);
        uint32_t index = end;
        for (field_reader field = fields_of(spot, each); field_next(&field); index += field.is_listed) {
            if (!field.is_listed || field.is_static) continue;
            if (field.is_reference) {
                form->fields[form->field_count++] = (reference_field){field.offset, index};
            } else {
                form->primitives[form->primitive_count++] =
                    (primitive_field){field.offset, index, primitive_of_code(field.type_code)};
            }
        }
    }
}

shape *shape_create(const hotspot *spot, address klass) {
    uint32_t helper = read_u32(klass + spot->meta.layout_helper);
    shape start;
    if (klass_is_array(spot, klass)) {
        describe_array(&start, spot, helper);
    } else {
        describe_instance(&start, spot, klass, helper);
    }
    shape *form =
        malloc(sizeof *form + start.field_count * (sizeof(reference_field) + sizeof(primitive_field)));
    if (!form) return NULL;
    *form = start;
    form->klass = klass;
    form->mirror = klass_mirror(spot, klass);
    if (form->field_count > 0) find_fields(spot, klass, form);
    return form;
}

uint64_t shape_size(const hotspot *spot, const shape *form, uint32_t extent) {
    uint64_t rest = (uint64_t)extent << form->element_shift;
    if (form->kind == SHAPE_STACK_CHUNK) {
        /* Its words, and a bit for each place where a pointer could be
         * (oops/instanceStackChunkKlass.inline.hpp). */
        uint64_t places = (uint64_t)extent * WORD_BYTES / spot->reference_bytes;
        rest = (extent + (places + 63) / 64) * WORD_BYTES;
    }
    return (form->fixed_bytes + rest + spot->alignment - 1) & ~(uint64_t)(spot->alignment - 1);
}

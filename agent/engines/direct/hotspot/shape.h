/* What the objects of one class look like: their size, and where their pointers are. */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_SHAPE_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_SHAPE_H

#include "agent/engines/direct/hotspot/layout.h"
#include "format/events/primitive.h"

typedef enum shape_kind {
    SHAPE_PLAIN,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_REFERENCE_ARRAY,
    SHAPE_MIRROR, /* java.lang.Class. Its pointers are for class_links.h to find. */
    SHAPE_LOADER,
    SHAPE_BUFFER, /* one of bytes outside the heap */
    SHAPE_VIRTUAL_THREAD,
    SHAPE_STACK_CHUNK
} shape_kind;

typedef struct reference_field {
    uint32_t offset;
    uint32_t index; /* as JVMTI numbers it */
} reference_field;

typedef struct primitive_field {
    uint32_t offset;
    uint32_t index;
    hl_primitive type;
} primitive_field;

typedef struct shape {
    address klass;
    address mirror;
    uint32_t number; /* for its owner to set */
    shape_kind kind;
    uint32_t fixed_bytes;
    uint32_t extent_at; /* where an object has the number that the rest of its size follows from, or 0 */
    uint32_t element_shift;
    uint32_t field_count;
    hl_primitive element_type;
    uint32_t primitive_count;
    primitive_field *primitives; /* they lie after the fields */
    reference_field fields[];
} shape;

/* Null if memory is short. Free it with free. */
shape *shape_create(const hotspot *spot, address klass);

/* It needs no pause. */
uint64_t shape_size(const hotspot *spot, const shape *form, uint32_t extent);

static inline uint32_t shape_extent(const shape *form, address object) {
    return form->extent_at ? read_u32(object + form->extent_at) : 0;
}

/* 0 for a class of the shared archive that has not been loaded. */
static inline address klass_mirror(const hotspot *spot, address klass) {
    address handle = read_word(klass + spot->meta.java_mirror);
    return handle ? read_word(handle) : 0;
}

/* The layout helper of an array class is negative (oops/klass.hpp). */
static inline bool klass_is_array(const hotspot *spot, address klass) {
    return read_u32(klass + spot->meta.layout_helper) >> 31;
}

#endif

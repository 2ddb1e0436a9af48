#include "format/sorted/entry_encoder.h"

#include "base/containers/id_map.h"
#include "format/columns.h"

#include <string.h>

/* Larger values go to a column, where they do not multiply the shapes. */
enum { MAX_SHAPE_SIZE = 256, MAX_SHAPE_STEP = 2 };

/* Nearer targets are worth coding from the source, though that spoils a run of equal ones. */
enum { NEAR_SOURCE = 1 << 12 };

static void put(entry_encoder *encoder, int column, uint64_t value) {
    buffer_put_varint(&encoder->parts[1 + column], value);
}

static uint32_t add_shape(entry_encoder *encoder, const entry_shape *shape) {
    const uint64_t fields[] = {shape->type, shape->kind,        shape->strength,
                               shape->gap,  shape->number_mode, shape->number};
    for (size_t i = 0; i < COUNT_OF(fields); i++) put(encoder, ENTRY_SHAPES, fields[i]);
    encoder->shapes[encoder->shape_count] = (encoded_shape){.shape = *shape};
    return ++encoder->shape_count;
}

static inline encoded_shape *put_step(entry_encoder *encoder, const entry_shape *shape) {
    uint64_t words[2];
    _Static_assert(sizeof words == sizeof *shape, "a shape has no padding");
    memcpy(words, shape, sizeof words);
    for (size_t at = hash_mix(hash_mix(words[0]) + words[1]);; at++) {
        uint32_t *slot = &encoder->slots[at % COUNT_OF(encoder->slots)];
        if (*slot == 0) *slot = add_shape(encoder, shape);
        encoded_shape *known = &encoder->shapes[*slot - 1];
        if (memcmp(&known->shape, shape, sizeof *shape) != 0) continue;
        put(encoder, ENTRY_STEPS, *slot - 1);
        encoder->count++;
        return known;
    }
}

static uint16_t code_gap(entry_encoder *encoder, hl_id id) {
    uint64_t gap = id - encoder->last_id;
    encoder->last_id = id;
    if (gap < GAP_IN_COLUMN) return (uint16_t)gap;
    put(encoder, ENTRY_GAPS, gap);
    return GAP_IN_COLUMN;
}

void entry_encode_object(entry_encoder *encoder, const object_entry *object) {
    entry_shape shape = {.type = object->type, .kind = object->state, .gap = code_gap(encoder, object->id)};
    if (object->size <= MAX_SHAPE_SIZE) {
        shape.number = (uint32_t)object->size;
    } else {
        shape.number_mode = NUMBER_IN_COLUMN;
        put(encoder, ENTRY_NUMBERS, object->size);
    }
    if (object->state == OBJECT_BORN_EARLIER) {
        put(encoder, ENTRY_FAR, zigzag((uint64_t)object->born - encoder->last_number));
        encoder->last_number = object->born;
    }
    put_step(encoder, &shape);
}

static void code_index(entry_encoder *encoder, const pointer_entry *pointer, entry_shape *shape) {
    uint32_t step = pointer->index - (shape->gap == 0 ? encoder->last_number : 0);
    encoder->last_number = pointer->index;
    if (pointer->kind == HL_POINTER_FIELD || pointer->kind == HL_POINTER_STATIC || pointer->index == 0) {
        shape->number = pointer->index;
    } else if (step <= MAX_SHAPE_STEP) {
        shape->number_mode = NUMBER_IS_STEP;
        shape->number = step;
    } else {
        shape->number_mode = NUMBER_IN_COLUMN;
        put(encoder, ENTRY_NUMBERS, step);
    }
}

void entry_encode_pointer(entry_encoder *encoder, const pointer_entry *pointer) {
    entry_shape shape = {.type = pointer->holder,
                         .kind = pointer->kind,
                         .strength = pointer->strength,
                         .gap = code_gap(encoder, pointer->from)};
    code_index(encoder, pointer, &shape);
    encoded_shape *known = put_step(encoder, &shape);
    uint64_t from_last = zigzag(pointer->to - known->last_target);
    uint64_t from_source = zigzag(pointer->to - pointer->from);
    uint64_t code =
        from_source <= from_last && from_source < NEAR_SOURCE ? from_source << 1 | 1 : from_last << 1;
    buffer_put_byte(&encoder->parts[1 + ENTRY_NEAR], code < UINT8_MAX ? (uint8_t)code : UINT8_MAX);
    if (code >= UINT8_MAX) put(encoder, ENTRY_FAR, code);
    known->last_target = pointer->to;
}

void entry_encoder_seal(entry_encoder *encoder) {
    buffer *directory = &encoder->parts[0];
    buffer_put_varint(directory, encoder->count);
    buffer_put_varint(directory, encoder->shape_count);
    columns_put_sizes(directory, encoder->parts + 1, ENTRY_COLUMNS);
}

void entry_encoder_reset(entry_encoder *encoder) {
    for (size_t part = 0; part < COUNT_OF(encoder->parts); part++) encoder->parts[part].size = 0;
    encoder->count = encoder->last_number = encoder->shape_count = 0;
    encoder->last_id = 0;
    memset(encoder->slots, 0, sizeof encoder->slots);
}

void entry_encoder_free(entry_encoder *encoder) {
    for (size_t part = 0; part < COUNT_OF(encoder->parts); part++) buffer_free(&encoder->parts[part]);
}

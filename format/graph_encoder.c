#include "format/graph_encoder.h"

#include "base/containers/id_map.h"
#include "format/columns.h"

#include <string.h>

/* Larger values go to a column, where they do not multiply the shapes. */
enum { MAX_SHAPE_SIZE = 256, MAX_SHAPE_GAP = 8, MAX_SHAPE_POP = 12 };

/* Nearer targets are worth coding from the source, though that spoils a run of equal ones. */
enum { NEAR_SOURCE = 1 << 10 };

static void put(graph_encoder *encoder, int column, uint64_t value) {
    buffer_put_varint(&encoder->parts[1 + column], value);
}

static size_t add_shape(graph_encoder *encoder, const graph_shape *shape) {
    const uint64_t fields[] = {shape->object,     shape->id_mode,  shape->type,   shape->size,
                               shape->kind,       shape->strength, shape->holder, shape->source,
                               shape->index_mode, shape->index};
    for (size_t i = 0; i < COUNT_OF(fields); i++) put(encoder, COLUMN_SHAPES, fields[i]);
    encoder->shapes[encoder->shape_count] = (known_shape){.shape = *shape};
    return ++encoder->shape_count;
}

static known_shape *put_step(graph_encoder *encoder, const graph_shape *shape) {
    uint64_t words[3];
    _Static_assert(sizeof words == sizeof *shape, "a shape has no padding");
    memcpy(words, shape, sizeof words);
    size_t at = hash_mix(hash_mix(hash_mix(words[0]) + words[1]) + words[2]);
    for (;; at++) {
        uint16_t *slot = &encoder->shape_slots[at % COUNT_OF(encoder->shape_slots)];
        if (*slot == 0) *slot = (uint16_t)add_shape(encoder, shape);
        known_shape *known = &encoder->shapes[*slot - 1];
        if (memcmp(&known->shape, shape, sizeof *shape) != 0) continue;
        put(encoder, COLUMN_STEPS, *slot - 1U);
        encoder->steps++;
        return known;
    }
}

static uint16_t code_source(graph_encoder *encoder, hl_id source) {
    graph_history *history = &encoder->history;
    if (source == history->source) return SOURCE_SAME;
    for (uint32_t passed = 0; passed < history->stack_depth; passed++) {
        if (history_peek(history, passed) != source) continue;
        history_pop_source(history, passed);
        if (passed <= MAX_SHAPE_POP) return (uint16_t)(SOURCE_POP + passed);
        put(encoder, COLUMN_SOURCES, passed);
        return SOURCE_POP_MANY;
    }
    put(encoder, COLUMN_SOURCES, zigzag(source - history->last_jump));
    history_jump_source(history, source);
    return SOURCE_JUMP;
}

static void code_pointer(graph_encoder *encoder, const pointer_entry *pointer, graph_shape *shape) {
    shape->kind = pointer->kind;
    shape->strength = pointer->strength;
    shape->holder = pointer->holder;
    shape->source = code_source(encoder, pointer->from);
    uint32_t gap = pointer->index - encoder->history.index;
    encoder->history.index = pointer->index;
    if (pointer->kind == HL_POINTER_FIELD || pointer->kind == HL_POINTER_STATIC || pointer->index == 0) {
        shape->index = pointer->index;
    } else if (gap <= MAX_SHAPE_GAP) {
        shape->index_mode = INDEX_GAP;
        shape->index = gap;
    } else {
        shape->index_mode = INDEX_GAP_IN_COLUMN;
        put(encoder, COLUMN_GAPS, gap);
    }
}

static uint8_t code_id(graph_encoder *encoder, uint8_t object, hl_id id) {
    const id_lane *lane = history_lane(&encoder->history, object);
    if (id == lane->last + 1) return ID_NEXT;
    if (id == lane->before_jump + 1) return ID_RESUME;
    uint64_t from_last = zigzag(id - lane->last);
    uint64_t from_source = zigzag(id - encoder->history.source);
    put(encoder, COLUMN_IDS, from_last <= from_source ? from_last : from_source);
    return from_last <= from_source ? ID_FROM_LAST : ID_FROM_SOURCE;
}

static void put_waiting_object(graph_encoder *encoder) {
    graph_shape *shape = &encoder->waiting;
    if (shape->object == OBJECT_NONE) return;
    shape->id_mode = code_id(encoder, shape->object, encoder->waiting_id);
    if (shape->size == 0) put(encoder, COLUMN_SIZES, encoder->waiting_size);
    history_note_object(&encoder->history, shape, encoder->waiting_id);
    put_step(encoder, shape);
    shape->object = OBJECT_NONE;
}

void graph_encode_object(graph_encoder *encoder, const object_entry *object) {
    put_waiting_object(encoder);
    encoder->waiting =
        (graph_shape){.object = object->state == OBJECT_BORN_EARLIER ? OBJECT_NEW : object->state,
                      .type = object->type,
                      .size = object->size <= MAX_SHAPE_SIZE ? (uint32_t)object->size : 0};
    encoder->waiting_id = object->id;
    encoder->waiting_size = object->size;
}

void graph_encode_pointer(graph_encoder *encoder, const pointer_entry *pointer) {
    if (encoder->waiting.object != OBJECT_NONE && encoder->waiting_id == pointer->to) {
        code_pointer(encoder, pointer, &encoder->waiting);
        put_waiting_object(encoder);
        return;
    }
    put_waiting_object(encoder);
    graph_shape shape = {0};
    code_pointer(encoder, pointer, &shape);
    known_shape *known = put_step(encoder, &shape);
    uint64_t from_last = zigzag(pointer->to - known->last_target);
    uint64_t from_source = zigzag(pointer->to - pointer->from);
    bool use_source = from_source < from_last && from_source < NEAR_SOURCE;
    put(encoder, COLUMN_TARGETS, use_source ? from_source << 1 | 1 : from_last << 1);
    known->last_target = pointer->to;
}

bool graph_encoder_seal(graph_encoder *encoder) {
    put_waiting_object(encoder);
    buffer *directory = &encoder->parts[0];
    directory->size = 0;
    buffer_put_varint(directory, encoder->steps);
    buffer_put_varint(directory, encoder->shape_count);
    columns_put_sizes(directory, encoder->parts + 1, COLUMN_COUNT);
    return encoder->steps > 0;
}

void graph_encoder_reset(graph_encoder *encoder) {
    for (int part = 0; part < GRAPH_PARTS; part++) encoder->parts[part].size = 0;
    encoder->steps = 0;
    encoder->shape_count = 0;
    encoder->waiting.object = OBJECT_NONE;
    memset(&encoder->history, 0, offsetof(graph_history, stack));
    memset(encoder->shape_slots, 0, sizeof encoder->shape_slots);
}

void graph_encoder_free(graph_encoder *encoder) {
    for (int part = 0; part < GRAPH_PARTS; part++) buffer_free(&encoder->parts[part]);
}

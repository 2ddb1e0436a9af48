#include "format/values.h"

#include "format/columns.h"
#include "format/events/primitive.h"
#include "format/graph.h"

/* A head is a kind in its two lowest bits, and above them a primitive type. */
enum { KIND_FIELD, KIND_STATIC, KIND_ARRAY, KIND_DIGESTED_ARRAY, KIND_COUNT };
enum { SECTION_BYTES = 2 << 20 };

static buffer *column(value_encoder *encoder, int number) {
    return &encoder->parts[1 + number];
}

static void put_head(value_encoder *encoder, unsigned kind, hl_primitive type, hl_id object) {
    buffer_put_varint(column(encoder, VALUE_HEADS), type * KIND_COUNT + kind);
    buffer_put_varint(column(encoder, VALUE_IDS), zigzag(object - encoder->last_object));
    encoder->last_object = object;
}

void values_put_value(value_encoder *encoder, const hl_value *value) {
    put_head(encoder, value->is_static ? KIND_STATIC : KIND_FIELD, value->type, value->object);
    buffer_put_varint(column(encoder, VALUE_HEADS), value->holder->number);
    buffer_put_varint(column(encoder, VALUE_HEADS), value->index);
    buffer_put_varint(column(encoder, VALUE_NUMBERS), zigzag((uint64_t)value->bits));
}

void values_put_array(value_encoder *encoder, const hl_array *array) {
    put_head(encoder, array->digest ? KIND_DIGESTED_ARRAY : KIND_ARRAY, array->type, array->object);
    buffer_put_varint(column(encoder, VALUE_HEADS), array->count);
    buffer_put_varint(column(encoder, VALUE_HEADS), array->length - array->count);
    if (array->digest) buffer_put_varint(column(encoder, VALUE_NUMBERS), array->digest);
    if (array->count) buffer_put(column(encoder, VALUE_ELEMENTS), array->elements, array_stored_bytes(array));
}

bool values_are_full(const value_encoder *encoder) {
    size_t bytes = 0;
    for (int part = 1; part < VALUE_PARTS; part++) bytes += encoder->parts[part].size;
    return bytes >= SECTION_BYTES;
}

bool values_seal(value_encoder *encoder) {
    encoder->parts[0].size = 0;
    columns_put_sizes(&encoder->parts[0], encoder->parts + 1, VALUE_COLUMNS);
    return encoder->last_object != 0;
}

void values_reset(value_encoder *encoder) {
    for (int part = 0; part < VALUE_PARTS; part++) encoder->parts[part].size = 0;
    encoder->last_object = 0;
}

void values_free(value_encoder *encoder) {
    for (int part = 0; part < VALUE_PARTS; part++) buffer_free(&encoder->parts[part]);
}

static bool take_value(cursor *columns, const catalog *known, hl_value *value) {
    value->holder = catalog_class(known, cursor_varint(&columns[VALUE_HEADS]));
    value->index = cursor_u32(&columns[VALUE_HEADS]);
    value->field = hl_class_field(value->holder, value->index);
    value->bits = (int64_t)unzigzag(cursor_varint(&columns[VALUE_NUMBERS]));
    return value->holder && is_primitive(value->type);
}

static bool take_array(cursor *columns, bool has_digest, hl_array *array) {
    array->count = (uint32_t)cursor_at_most(&columns[VALUE_HEADS], HL_MAX_ARRAY_ELEMENTS);
    array->length = array->count + (uint32_t)cursor_at_most(&columns[VALUE_HEADS], INT32_MAX);
    if (has_digest) array->digest = cursor_varint(&columns[VALUE_NUMBERS]);
    cursor *elements = &columns[VALUE_ELEMENTS];
    if (!array_is_sound(array) || array_stored_bytes(array) > cursor_left(elements)) return false;
    array->elements = elements->at;
    elements->at += array_stored_bytes(array);
    return true;
}

static bool is_damaged(hl_error *error) {
    return fail(error, HL_DAMAGED, "a section of values breaks the format's rules");
}

bool values_decode(cursor section, const catalog *known, const hub *listeners, hl_error *error) {
    cursor columns[VALUE_COLUMNS];
    if (!columns_take(&section, columns, VALUE_COLUMNS)) return is_damaged(error);
    for (hl_id object = 0; cursor_left(&columns[VALUE_HEADS]) > 0;) {
        uint64_t head = cursor_at_most(&columns[VALUE_HEADS], UINT8_MAX);
        uint64_t kind = head % KIND_COUNT;
        object += unzigzag(cursor_varint(&columns[VALUE_IDS]));
        hl_value value = {
            .object = object, .type = (hl_primitive)(head / KIND_COUNT), .is_static = kind == KIND_STATIC};
        hl_array array = {.object = object, .type = value.type};
        bool is_sound = kind < KIND_ARRAY ? take_value(columns, known, &value)
                                          : take_array(columns, kind == KIND_DIGESTED_ARRAY, &array);
        for (int i = 0; i < VALUE_COLUMNS; i++) is_sound &= !columns[i].failed;
        if (!is_sound || !is_id(object)) return is_damaged(error);
        if (!(kind < KIND_ARRAY ? hub_value(listeners, &value) : hub_array(listeners, &array)))
            return fail(error, HL_STOPPED, "a listener stopped");
    }
    for (int i = 0; i < VALUE_COLUMNS; i++) {
        if (cursor_left(&columns[i]) > 0) return is_damaged(error);
    }
    return true;
}

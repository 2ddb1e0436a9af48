/* Java's primitive types, as they lie in memory. */
#ifndef FORMAT_EVENTS_PRIMITIVE_H
#define FORMAT_EVENTS_PRIMITIVE_H

#include <heaplapse/events.h>

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements go from a heap to a file as they are");

/* Longer arrays get no digest, which would lengthen a pause past its checks. */
enum { MAX_DIGESTED_BYTES = 16 << 20 };

static inline bool is_primitive(uint64_t type) {
    return type >= HL_BOOLEAN && type <= HL_LONG;
}

static inline size_t primitive_bytes(hl_primitive type) {
    return (size_t)1 << (type & 3);
}

/* As hl_value has it. */
static inline int64_t primitive_read(hl_primitive type, const void *place) {
    union {
        uint8_t boolean;
        int8_t byte;
        uint16_t character;
        int16_t small;
        uint32_t real;
        int32_t integer;
        int64_t wide;
    } value;
    switch (type) {
    case HL_BOOLEAN: return memcpy(&value, place, 1), value.boolean;
    case HL_BYTE: return memcpy(&value, place, 1), value.byte;
    case HL_CHAR: return memcpy(&value, place, 2), value.character;
    case HL_SHORT: return memcpy(&value, place, 2), value.small;
    case HL_FLOAT: return memcpy(&value, place, 4), value.real;
    case HL_INT: return memcpy(&value, place, 4), value.integer;
    default: return memcpy(&value, place, 8), value.wide;
    }
}

/* Each gives HL_NOT_PRIMITIVE for any other type. A code is the letter in a descriptor. */
hl_primitive primitive_of_code(char code);
hl_primitive primitive_named(const char *name, size_t length);

char primitive_code(hl_primitive type);

/* Of the elements of an array class. */
hl_primitive primitive_elements_of(const hl_class *type);

static inline size_t array_stored_bytes(const hl_array *array) {
    return array->count * primitive_bytes(array->type);
}

static inline bool array_is_sound(const hl_array *array) {
    return array->length <= INT32_MAX && array->count <= array->length &&
           array->count <= HL_MAX_ARRAY_ELEMENTS &&
           (is_primitive(array->type) || (array->type == HL_NOT_PRIMITIVE && array->count == 0));
}

/* For a primitive array with all of its elements: sets the count and the digest. */
void array_cap(hl_array *array, uint32_t most_elements);

/* Whether a pause should look at its clock after each such array, once it is capped. */
static inline bool array_is_slow(const hl_array *array) {
    return array->digest != 0 || array_stored_bytes(array) > 2048;
}

/* Never 0. It tells arrays apart, and is no defence against one made to match. */
uint64_t digest_of(const void *bytes, size_t size);

#endif

#include "format/events/primitive.h"

#include "base/containers/id_map.h"

/* From HL_BOOLEAN on. */
static const char codes[] = "ZCFDBSIJ";

hl_primitive primitive_of_code(char code) {
    const char *found = code ? strchr(codes, code) : NULL;
    return found ? (hl_primitive)(HL_BOOLEAN + (found - codes)) : HL_NOT_PRIMITIVE;
}

char primitive_code(hl_primitive type) {
    return codes[type - HL_BOOLEAN];
}

hl_primitive primitive_named(const char *name, size_t length) {
    for (hl_primitive type = HL_BOOLEAN; type <= HL_LONG; type++) {
        const char *own = hl_primitive_name(type);
        if (strlen(own) == length && memcmp(own, name, length) == 0) return type;
    }
    return HL_NOT_PRIMITIVE;
}

hl_primitive primitive_elements_of(const hl_class *type) {
    size_t length = strlen(type->name);
    return type->flags & HL_CLASS_ARRAY && length > 2 ? primitive_named(type->name, length - 2)
                                                      : HL_NOT_PRIMITIVE;
}

void array_cap(hl_array *array, uint32_t most_elements) {
    size_t bytes = array->length * primitive_bytes(array->type);
    array->count = array->length < most_elements ? array->length : most_elements;
    bool may_be_text = array->type == HL_BYTE || array->type == HL_CHAR;
    array->digest = may_be_text && array->count < array->length && bytes <= MAX_DIGESTED_BYTES
                        ? digest_of(array->elements, bytes)
                        : 0;
}

/* In four lanes, so that their multiplications overlap. */
uint64_t digest_of(const void *bytes, size_t size) {
    uint64_t lanes[4] = {size};
    for (size_t at = 0; at < size; at += sizeof lanes) {
        uint64_t words[4] = {0};
        if (size - at >= sizeof words) {
            memcpy(words, (const char *)bytes + at, sizeof words);
        } else {
            memcpy(words, (const char *)bytes + at, size - at);
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) lanes[i] = hash_mix(lanes[i] + hash_mix(words[i]) + 1);
    }
    return pair_key(pair_key(lanes[0], lanes[1]), pair_key(lanes[2], lanes[3]));
}

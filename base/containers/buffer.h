/* Bytes being written. A failed allocation is remembered, so callers check once, at the end. */
#ifndef BASE_CONTAINERS_BUFFER_H
#define BASE_CONTAINERS_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VARINT_MAX_BYTES = 10 };

typedef struct buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed;
} buffer;

bool buffer_grow(buffer *out, size_t extra);
void buffer_put(buffer *out, const void *bytes, size_t size);
void buffer_put_string(buffer *out, const char *text); /* without its NUL */
void buffer_free(buffer *out);

/* The contents with a NUL after them, borrowed; "" after a failure. */
const char *buffer_string(buffer *out);

static inline bool buffer_reserve(buffer *out, size_t extra) {
    return (out->bytes && out->capacity - out->size >= extra) || buffer_grow(out, extra);
}

static inline void buffer_put_byte(buffer *out, uint8_t byte) {
    if (buffer_reserve(out, 1)) out->bytes[out->size++] = byte;
}

static inline void buffer_put_varint(buffer *out, uint64_t value) {
    if (!buffer_reserve(out, VARINT_MAX_BYTES)) return;
    uint8_t *at = out->bytes + out->size;
    for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    out->size = (size_t)(at - out->bytes);
}

/* A difference, modulo 2^64, as a number that is small when the difference is small either way. */
static inline uint64_t zigzag(uint64_t difference) {
    return (difference << 1) ^ (0 - (difference >> 63));
}

static inline uint64_t unzigzag(uint64_t code) {
    return (code >> 1) ^ (0 - (code & 1));
}

#endif

/* Untrusted bytes being read. A bad read gives 0 and is remembered, so callers check once. */
#ifndef BASE_CONTAINERS_CURSOR_H
#define BASE_CONTAINERS_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cursor {
    const uint8_t *at;
    const uint8_t *end;
    bool failed;
} cursor;

static inline cursor cursor_over(const uint8_t *bytes, size_t size) {
    return (cursor){bytes, size ? bytes + size : bytes, false};
}

static inline size_t cursor_left(const cursor *in) {
    return (size_t)(in->end - in->at);
}

static inline uint64_t cursor_fail(cursor *in) {
    in->failed = true;
    in->at = in->end;
    return 0;
}

static inline uint64_t cursor_varint(cursor *in) {
    uint64_t value = 0;
    for (unsigned shift = 0; in->at != in->end; shift += 7) {
        uint8_t byte = *in->at++;
        if (shift == 63 && byte > 1) break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    return cursor_fail(in);
}

static inline uint64_t cursor_at_most(cursor *in, uint64_t limit) {
    uint64_t value = cursor_varint(in);
    return value <= limit ? value : cursor_fail(in);
}

static inline uint32_t cursor_u32(cursor *in) {
    return (uint32_t)cursor_at_most(in, UINT32_MAX);
}

/* A varint length and that many bytes. */
static inline cursor cursor_slice(cursor *in) {
    uint64_t size = cursor_varint(in);
    if (size > cursor_left(in)) size = cursor_fail(in);
    cursor slice = cursor_over(in->at, size);
    slice.failed = in->failed;
    in->at = slice.end;
    return slice;
}

#endif

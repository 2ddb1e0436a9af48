#include "base/containers/buffer.h"

#include "base/containers/array.h"

#include <string.h>

bool buffer_grow(buffer *out, size_t extra) {
    if (extra < SIZE_MAX - out->size) {
        out->bytes = array_grown(out->bytes, &out->capacity, out->size + extra, 1);
        if (out->bytes && out->capacity - out->size >= extra) return true;
    }
    out->failed = true;
    return false;
}

void buffer_put(buffer *out, const void *bytes, size_t size) {
    if (size == 0 || !buffer_reserve(out, size)) return;
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void buffer_put_string(buffer *out, const char *text) {
    buffer_put(out, text, strlen(text));
}

const char *buffer_string(buffer *out) {
    if (out->failed || !buffer_reserve(out, 1)) return "";
    out->bytes[out->size] = 0;
    return (const char *)out->bytes;
}

void buffer_free(buffer *out) {
    free(out->bytes);
    *out = (buffer){0};
}

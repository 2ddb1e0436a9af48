/* The columns of a graph or values section: their count, their sizes, and then their bytes. */
#ifndef FORMAT_COLUMNS_H
#define FORMAT_COLUMNS_H

#include "base/containers/buffer.h"
#include "base/containers/cursor.h"

static inline void columns_put_sizes(buffer *out, const buffer *columns, size_t count) {
    buffer_put_varint(out, count);
    for (size_t i = 0; i < count; i++) buffer_put_varint(out, columns[i].size);
}

/* A later minor version may have more than are known. */
static inline bool columns_take(cursor *section, cursor *columns, size_t known) {
    enum { MAX_COLUMNS = 64 };
    uint64_t sizes[MAX_COLUMNS] = {0};
    uint64_t count = cursor_at_most(section, MAX_COLUMNS);
    for (uint64_t i = 0; i < count; i++) sizes[i] = cursor_varint(section);
    if (section->failed || count < known) return false;
    for (size_t i = 0; i < known; i++) {
        if (sizes[i] > cursor_left(section)) return false;
        columns[i] = cursor_over(section->at, sizes[i]);
        section->at += sizes[i];
    }
    return true;
}

#endif

/* The buffers of a dump that own memory outside the heap. */
#ifndef ANALYSIS_VALUES_NATIVE_BUFFERS_H
#define ANALYSIS_VALUES_NATIVE_BUFFERS_H

#include "snapshot/columns/graph.h"

typedef struct native_buffer {
    uint32_t node;
    uint64_t bytes;
} native_buffer;

typedef ARRAY(native_buffer) native_buffer_list;

/* An agent records them, and in an HPROF file their fields tell. Mapped files are left out, since the kernel
 * can drop their pages. Free the list either way. */
bool native_buffers_find(native_buffer_list *found, const graph *heap, hl_error *error);

#endif

/* Cuts the heap, in the order of a full scan, into slices of equal bytes. */
#ifndef AGENT_HEAP_SLICES_H
#define AGENT_HEAP_SLICES_H

#include "agent/identity.h"

typedef struct heap_slicer {
    uint64_t slice_bytes;
    uint64_t position;
    hl_heap_slice slices[HL_MAX_HEAP_SLICES];
} heap_slicer;

/* Null if memory is short. Free it with free. */
heap_slicer *heap_slicer_create(uint64_t expected_bytes);

/* Returns the slice in which the object starts, valid until the next call. */
hl_heap_slice *heap_slicer_add(heap_slicer *slicer, hl_object_kind kind, uint64_t size, bool is_reached);

size_t heap_slicer_count(const heap_slicer *slicer);

#endif

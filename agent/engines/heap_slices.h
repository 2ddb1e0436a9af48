/* Cuts the heap into slices of equal bytes: by address if the engine records those, and otherwise in the
 * order in which the objects are added. */
#ifndef AGENT_ENGINES_HEAP_SLICES_H
#define AGENT_ENGINES_HEAP_SLICES_H

#include "agent/engines/engine.h"

typedef struct heap_slicer {
    uint64_t heap_start; /* 0 unless it goes by address */
    uint64_t slice_bytes;
    uint64_t end; /* of all that was added */
    size_t capacity;
    hl_heap_slice *slices;
    id_map root_counts;
} heap_slicer;

/* False if memory is short. Free it either way. */
bool heap_slicer_open(heap_slicer *slicer, const engine *way, const attempt *current);
void heap_slicer_free(heap_slicer *slicer);

void heap_slicer_add(heap_slicer *slicer, hl_object_kind kind, uint64_t size, recognition object);
bool heap_slicer_deliver(heap_slicer *slicer, const hub *listeners);

#endif

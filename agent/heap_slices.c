#include "agent/heap_slices.h"

#include <string.h>

enum { SMALLEST_SLICE = 4096 };

heap_slicer *heap_slicer_create(uint64_t expected_bytes) {
    heap_slicer *slicer = calloc(1, sizeof *slicer);
    if (!slicer) return NULL;
    slicer->slice_bytes = SMALLEST_SLICE;
    while (slicer->slice_bytes < expected_bytes / (HL_MAX_HEAP_SLICES / 2)) slicer->slice_bytes *= 2;
    return slicer;
}

static void join(hl_heap_slice *into, hl_heap_slice next) {
    into->scalar_bytes += next.scalar_bytes;
    into->reference_array_bytes += next.reference_array_bytes;
    into->primitive_array_bytes += next.primitive_array_bytes;
    into->unreached_bytes += next.unreached_bytes;
    for (size_t i = 0; i < COUNT_OF(next.objects); i++) into->objects[i] += next.objects[i];
    into->born += next.born;
    into->survived += next.survived;
    into->roots += next.roots;
    into->continues = next.continues;
}

static void double_slices(heap_slicer *slicer) {
    for (size_t i = 0; i < HL_MAX_HEAP_SLICES / 2; i++) {
        slicer->slices[i] = slicer->slices[2 * i];
        join(&slicer->slices[i], slicer->slices[2 * i + 1]);
    }
    memset(slicer->slices + HL_MAX_HEAP_SLICES / 2, 0, sizeof slicer->slices / 2);
    slicer->slice_bytes *= 2;
}

static uint64_t *bytes_of(hl_heap_slice *slice, hl_object_kind kind, bool is_reached) {
    if (!is_reached) return &slice->unreached_bytes;
    if (kind == HL_SCALAR) return &slice->scalar_bytes;
    return kind == HL_REFERENCE_ARRAY ? &slice->reference_array_bytes : &slice->primitive_array_bytes;
}

hl_heap_slice *heap_slicer_add(heap_slicer *slicer, hl_object_kind kind, uint64_t size, bool is_reached) {
    while (slicer->position + size >= slicer->slice_bytes * HL_MAX_HEAP_SLICES) double_slices(slicer);
    hl_heap_slice *first = &slicer->slices[slicer->position >> __builtin_ctzll(slicer->slice_bytes)];
    first->objects[kind]++;
    for (hl_heap_slice *slice = first; size > 0; slice++) {
        uint64_t room = slicer->slice_bytes - (slicer->position & (slicer->slice_bytes - 1));
        uint64_t part = size < room ? size : room;
        *bytes_of(slice, kind, is_reached) += part;
        slicer->position += part;
        size -= part;
        slice->continues = size > 0;
    }
    return first;
}

size_t heap_slicer_count(const heap_slicer *slicer) {
    return (slicer->position + slicer->slice_bytes - 1) / slicer->slice_bytes;
}

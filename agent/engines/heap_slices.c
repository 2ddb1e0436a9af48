#include "agent/engines/heap_slices.h"

#include "base/os/pages.h"

#include <string.h>

/* A heap may use a small part of its addresses, so the slices by address are many, and most stay untouched.
 */
enum { SMALLEST_SLICE = 4096, SLICES_BY_ADDRESS = 1 << 16 };

bool heap_slicer_open(heap_slicer *slicer, const engine *way, const attempt *current) {
    *slicer = (heap_slicer){.heap_start = way->heap_start,
                            .slice_bytes = SMALLEST_SLICE,
                            .capacity = way->heap_start ? SLICES_BY_ADDRESS : HL_MAX_HEAP_SLICES};
    uint64_t expected_bytes = way->heap_start ? current->heap.committed : current->heap.used;
    while (slicer->slice_bytes < expected_bytes / (HL_MAX_HEAP_SLICES / 2) ||
           slicer->slice_bytes * slicer->capacity <= way->heap_bytes)
        slicer->slice_bytes *= 2;
    slicer->slices = pages_create(slicer->capacity * sizeof *slicer->slices, SMALL_PAGES);
    for (size_t i = 0; i < current->roots.roots.count; i++) {
        hl_id id = current->roots.roots.items[i].described.object;
        if (!id_map_put(&slicer->root_counts, id, id_map_get(&slicer->root_counts, id) + 1)) return false;
    }
    return slicer->slices != NULL;
}

void heap_slicer_free(heap_slicer *slicer) {
    pages_free(slicer->slices, slicer->capacity * sizeof *slicer->slices);
    id_map_free(&slicer->root_counts);
}

static size_t slice_count(const heap_slicer *slicer) {
    return (slicer->end + slicer->slice_bytes - 1) / slicer->slice_bytes;
}

static uint64_t filled_bytes(const hl_heap_slice *slice) {
    return slice->scalar_bytes + slice->reference_array_bytes + slice->primitive_array_bytes +
           slice->unreached_bytes;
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
    for (size_t i = 0; i < slicer->capacity / 2; i++) {
        slicer->slices[i] = slicer->slices[2 * i];
        join(&slicer->slices[i], slicer->slices[2 * i + 1]);
    }
    memset(slicer->slices + slicer->capacity / 2, 0, slicer->capacity / 2 * sizeof *slicer->slices);
    slicer->slice_bytes *= 2;
}

static uint64_t *bytes_of(hl_heap_slice *slice, hl_object_kind kind, bool is_reached) {
    if (!is_reached) return &slice->unreached_bytes;
    if (kind == HL_SCALAR) return &slice->scalar_bytes;
    return kind == HL_REFERENCE_ARRAY ? &slice->reference_array_bytes : &slice->primitive_array_bytes;
}

void heap_slicer_add(heap_slicer *slicer, hl_object_kind kind, uint64_t size, recognition object) {
    uint64_t position = slicer->heap_start ? object.address - slicer->heap_start : slicer->end;
    while (position + size >= slicer->slice_bytes * slicer->capacity) double_slices(slicer);
    if (position + size > slicer->end) slicer->end = position + size;
    hl_heap_slice *slice = &slicer->slices[position >> __builtin_ctzll(slicer->slice_bytes)];
    slice->objects[kind]++;
    if (object.id != 0) {
        *(object.is_new ? &slice->born : &slice->survived) += 1;
        slice->roots += id_map_get(&slicer->root_counts, object.id);
    }
    for (; size > 0; slice++) {
        uint64_t room = slicer->slice_bytes - (position & (slicer->slice_bytes - 1));
        uint64_t part = size < room ? size : room;
        *bytes_of(slice, kind, object.id != 0) += part;
        position += part;
        size -= part;
        slice->continues |= size > 0;
    }
}

/* How many slices there are if each hole is cut short at so many. */
static size_t count_shown(const heap_slicer *slicer, size_t longest_hole) {
    size_t shown = 0;
    for (size_t i = 0, hole = 0; i < slice_count(slicer); i++) {
        hole = filled_bytes(&slicer->slices[i]) ? 0 : hole + 1;
        shown += hole <= longest_hole;
    }
    return shown;
}

bool heap_slicer_deliver(heap_slicer *slicer, const hub *listeners) {
    while (count_shown(slicer, 1) > HL_MAX_HEAP_SLICES) double_slices(slicer);
    size_t longest_hole = HL_MAX_HEAP_SLICES;
    while (count_shown(slicer, longest_hole) > HL_MAX_HEAP_SLICES) longest_hole /= 2;
    for (size_t i = 0, hole = 0; i < slice_count(slicer); i++) {
        hl_heap_slice slice = slicer->slices[i];
        hole = filled_bytes(&slice) ? 0 : hole + 1;
        if (slicer->heap_start) {
            slice.address = slicer->heap_start + i * slicer->slice_bytes;
            slice.empty_bytes = slicer->slice_bytes - filled_bytes(&slice);
        }
        if (hole <= longest_hole && !hub_heap_slice(listeners, &slice)) return false;
    }
    return true;
}

#include "agent/engines/direct/stacks/oop_maps.h"

#include "agent/engines/direct/hotspot/unsigned5.h"

/* An entry is a register or stack slot, with one of these in its two lowest bits (compiler/oopMap.hpp). */
enum { WIDE_OOP, NARROW_OOP, CALLEE_SAVED, DERIVED_OOP, TYPE_BITS = 2, STACK_SLOT_BYTES = 4 };

/* The JVM exports this number in a variable of pointer type (code/vmreg.cpp). */
static uint32_t learn_first_stack_register(vm_tables *tables) {
    address place = vm_static_address(tables, "VMRegImpl", "stack0");
    return place ? (uint32_t)read_word(place) : 0;
}

void oop_maps_open(oop_maps *maps, vm_tables tables, int version) {
    vm_tables *from = &tables;
    code_layout layout = {
        .heaps = vm_static_address(from, "CodeCache", "_heaps"),
        .length_at = vm_field_offset(from, "GrowableArrayBase", "_len"),
        .items_at = vm_field_offset(from, "GrowableArray<int>", "_data"),
        .memory_at = vm_field_offset(from, "CodeHeap", "_memory"),
        .segments_at = vm_field_offset(from, "CodeHeap", "_segmap"),
        .segment_shift_at = vm_field_offset(from, "CodeHeap", "_log2_segment_size"),
        .low_at = vm_field_offset(from, "VirtualSpace", "_low"),
        .high_at = vm_field_offset(from, "VirtualSpace", "_high"),
        .block_bytes = vm_type_size(from, "HeapBlock"),
        .used_at = vm_field_offset(from, "HeapBlock::Header", "_used"),
        .code_at = vm_field_offset(from, "CodeBlob", version >= 25 ? "_code_offset" : "_code_begin"),
        .code_is_offset = version >= 25,
        .frame_words_at = vm_field_offset(from, "CodeBlob", "_frame_size"),
        .maps_at = vm_field_offset(from, "CodeBlob", "_oop_maps"),
        .set_bytes = vm_type_size(from, "ImmutableOopMapSet"),
        .map_bytes = vm_type_size(from, "ImmutableOopMap"),
        .first_stack_register = learn_first_stack_register(from)};
    if (tables.is_incomplete) layout.heaps = 0;
    *maps = (oop_maps){.layout = layout};
}

void oop_maps_free(oop_maps *maps) {
    id_map_free(&maps->positions);
    array_free(&maps->frames);
    array_free(&maps->slots);
}

/* A code heap has a byte for each segment, which says how far to step back towards its block's first
 * (memory/heap.cpp). */
static address blob_at(const code_layout *layout, address code) {
    enum { FREE_SEGMENT = 0xff };
    address heaps = read_word(layout->heaps);
    for (uint32_t i = 0; i < read_u32(heaps + layout->length_at); i++) {
        address heap = read_word(read_word(heaps + layout->items_at) + (address)i * WORD_BYTES);
        address low = read_word(heap + layout->memory_at + layout->low_at);
        if (code < low || code >= read_word(heap + layout->memory_at + layout->high_at)) continue;
        address steps = read_word(heap + layout->segments_at + layout->low_at);
        uint32_t shift = read_u32(heap + layout->segment_shift_at);
        uint64_t segment = (code - low) >> shift;
        if (read_u8(steps + segment) == FREE_SEGMENT) return 0;
        while (read_u8(steps + segment) > 0) segment -= read_u8(steps + segment);
        address block = low + (segment << shift);
        return read_u8(block + layout->used_at) ? block + layout->block_bytes : 0;
    }
    return 0;
}

/* A set is a count, then pairs of an offset in the code and an offset among the maps, then the maps. */
static address map_at(const code_layout *layout, address blob, address return_address) {
    enum { PAIR_BYTES = 8 };
    address set = read_word(blob + layout->maps_at);
    if (set == 0) return 0;
    address code =
        layout->code_is_offset ? blob + read_u32(blob + layout->code_at) : read_word(blob + layout->code_at);
    address pairs = set + layout->set_bytes;
    address end = pairs + (address)read_u32(set) * PAIR_BYTES;
    for (address pair = pairs; pair < end; pair += PAIR_BYTES) {
        if (code + read_u32(pair) == return_address) return end + read_u32(pair + PAIR_BYTES / 2);
    }
    return 0;
}

/* Across a call, the frame pointer is the only register that can hold a reference
 * (cpu/x86/smallRegisterMap_x86.inline.hpp, and the same for aarch64). Only stubs save others. */
static bool read_slots(oop_maps *maps, address map) {
    address next = map + maps->layout.map_bytes;
    for (uint32_t left = read_u32(map); left > 0; left--) {
        uint32_t entry = take_number(&next);
        uint32_t type = entry % (1 << TYPE_BITS);
        int32_t slot = (int32_t)(entry >> TYPE_BITS) - (int32_t)maps->layout.first_stack_register;
        if (type == CALLEE_SAVED) return false;
        if (type == DERIVED_OOP) {
            take_number(&next);
        } else if (!array_push(&maps->slots,
                               (oop_slot){slot < 0 ? -LINK_WORDS * WORD_BYTES : slot * STACK_SLOT_BYTES,
                                          type == NARROW_OOP})) {
            return false;
        }
    }
    return true;
}

frame_map oop_maps_find(oop_maps *maps, address return_address) {
    if (return_address == 0 || maps->layout.heaps == 0) return (frame_map){0};
    uint64_t position = id_map_get(&maps->positions, return_address);
    if (position != 0) return maps->frames.items[position - 1];
    frame_map found = {.first_slot = (uint32_t)maps->slots.count};
    address blob = blob_at(&maps->layout, return_address);
    address map = blob ? map_at(&maps->layout, blob, return_address) : 0;
    if (map != 0 && read_slots(maps, map)) {
        found.frame_words = read_u32(blob + maps->layout.frame_words_at);
        found.slot_count = (uint32_t)maps->slots.count - found.first_slot;
    }
    if (array_push(&maps->frames, found))
        (void)id_map_put(&maps->positions, return_address, maps->frames.count);
    return found;
}

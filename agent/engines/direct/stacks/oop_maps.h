/* Where a compiled frame keeps its references, from the oop maps that the compilers leave for the collector.
 * It is for JDK 21 and later, and what it finds holds for one pause. */
#ifndef AGENT_ENGINES_DIRECT_STACKS_OOP_MAPS_H
#define AGENT_ENGINES_DIRECT_STACKS_OOP_MAPS_H

#include "agent/jvm/vm_structs.h"
#include "base/containers/array.h"
#include "base/containers/id_map.h"

/* Below a frame's stack pointer lie its callee's saved frame pointer and return address. */
enum { LINK_WORDS = 2 };

typedef struct oop_slot {
    int32_t offset; /* in bytes from the stack pointer */
    bool is_narrow;
} oop_slot;

typedef struct frame_map {
    uint32_t frame_words; /* 0 if no compiled method has a plain oop map for that address */
    uint32_t first_slot;
    uint32_t slot_count;
} frame_map;

typedef struct code_layout {
    address heaps; /* 0 if the JVM's tables lack something */
    uint32_t length_at, items_at;
    uint32_t memory_at, segments_at, segment_shift_at, low_at, high_at;
    uint32_t block_bytes, used_at;
    uint32_t code_at, frame_words_at, maps_at;
    bool code_is_offset;
    uint32_t set_bytes, map_bytes;
    uint32_t first_stack_register;
} code_layout;

typedef struct oop_maps {
    code_layout layout;
    id_map positions; /* a return address -> 1 more than its place among the frames */
    ARRAY(frame_map) frames;
    ARRAY(oop_slot) slots;
} oop_maps;

void oop_maps_open(oop_maps *maps, vm_tables tables, int version);
void oop_maps_free(oop_maps *maps);

/* The map of the frame that `return_address` returns to. It also has no words if memory is short. */
frame_map oop_maps_find(oop_maps *maps, address return_address);

#endif

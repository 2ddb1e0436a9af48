#include "agent/jvm/allocations.h"

/* Past this, objects with a stack that is new go without. */
enum { MOST_FRAMES = 1 << 19 };

/* Null if there is no room, or a listener refused. */
static const hl_frame *frame_for(allocations *known, const hl_frame *caller, const code_place *place,
                                 const hub *listeners) {
    uint64_t key = pair_key((uintptr_t)place, caller ? caller->number : 0);
    uint64_t number = id_map_get(&known->frame_numbers, key);
    if (number != 0) return known->frames.items[number - 1];
    hl_frame *frame =
        known->frames.count < MOST_FRAMES && array_reserve(&known->frames, known->frames.count + 1)
            ? malloc(sizeof *frame)
            : NULL;
    if (!frame || !id_map_put(&known->frame_numbers, key, known->frames.count + 1)) {
        free(frame);
        return NULL;
    }
    known->frames.items[known->frames.count++] = frame;
    *frame = (hl_frame){
        (uint32_t)known->frames.count, place->line, caller, place->class_name, place->method, place->file};
    return hub_frame_def(listeners, frame) ? frame : NULL;
}

static const hl_frame *site_of(allocations *known, const sample *taken, const hub *listeners) {
    const hl_frame *frame = NULL;
    for (uint32_t i = taken->depth; i-- > 0;) {
        frame = frame_for(known, frame, taken->places[i], listeners);
        if (!frame) break;
    }
    return frame;
}

bool allocation_deliver(allocations *known, sample *taken, hl_id id, const hub *listeners) {
    if (!taken->site) taken->site = site_of(known, taken, listeners);
    return !taken->site || hub_allocation(listeners, &(hl_allocation){id, taken->site});
}

void allocations_free(allocations *known, const jvm *vm) {
    sampler_stop(vm, &known->samples);
    for (size_t i = 0; i < known->frames.count; i++) free(known->frames.items[i]);
    array_free(&known->frames);
    id_map_free(&known->frame_numbers);
}

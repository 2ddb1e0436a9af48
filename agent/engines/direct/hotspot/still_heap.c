#include "agent/engines/direct/hotspot/still_heap.h"

#define PATIENCE (60 * SECOND)
#define POLL_TIME (2 * MILLISECOND)

/* The bits for forwarded objects, evacuation, updating references and weak roots
 * (gc/shenandoah/shenandoahHeap.hpp). */
enum { UNSETTLED_STATES = 1 | 4 | 8 | 16 };

typedef struct gate {
    const shenandoah_layout *layout;
    const walk_visitor *visitor;
    bool has_looked;
    bool is_still;
} gate;

/* Regions are never freed, so it needs no pause. */
static bool has_collection_set(const shenandoah_layout *layout) {
    for (uint64_t i = 0; i < layout->region_count; i++) {
        const uint32_t *place = memory_at(read_word(layout->regions + i * WORD_BYTES) + layout->state_at);
        uint32_t state = __atomic_load_n(place, __ATOMIC_RELAXED);
        if (state == layout->collected_states[0] || state == layout->collected_states[1]) return true;
    }
    return false;
}

static bool is_still(const shenandoah_layout *layout) {
    address thread = read_word(read_word(read_word(layout->thread_list) + layout->threads_at));
    return !(read_u8(thread + layout->gc_state_at) & UNSETTLED_STATES) && !has_collection_set(layout);
}

static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    gate *self = context;
    if (!self->has_looked) self->is_still = is_still(self->layout);
    self->has_looked = true;
    return self->is_still ? self->visitor->root(self->visitor->context, root, object) : WALK_ABORT;
}

static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    const gate *self = context;
    return self->is_still ? self->visitor->reference(self->visitor->context, reference, object) : WALK_ABORT;
}

bool walk_still_heap(const hotspot *spot, const jvm *vm, pause_meter *meter, bool *use_follow,
                     const walk_visitor *visitor, hl_error *error) {
    if (spot->collector != SHENANDOAH) return walk_in_pause(vm, meter, use_follow, visitor, error);
    for (uint64_t end = monotonic_ns() + PATIENCE; is_still_wanted(meter); sleep_ns(POLL_TIME)) {
        if (monotonic_ns() > end) pause_give_up(meter, GAVE_UP_MOVING);
        if (has_collection_set(&spot->shenandoah)) continue;
        gate state = {.layout = &spot->shenandoah, .visitor = visitor};
        walk_visitor gated = {&state, on_root, on_reference, .materialises = visitor->materialises};
        if (!walk_in_pause(vm, meter, use_follow, &gated, error)) return false;
        if (state.is_still) return true;
    }
    return false;
}

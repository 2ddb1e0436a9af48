#include "agent/engines/direct/marking/census.h"

#include "agent/engines/direct/hotspot/last_root.h"
#include "agent/engines/direct/hotspot/still_heap.h"
#include "agent/engines/direct/marking/marking.h"

typedef struct census {
    marking marks;
    root_countdown own_roots;
    bool is_over;
} census;

static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    census *self = context;
    const proven_layout *layout = self->marks.layout;
    address place = reported_object(object->tag_place);
    if (self->is_over || !is_in_heap(&layout->spot, place)) return WALK_ABORT;
    marking_add(&self->marks, place);
    self->is_over =
        !marking_spread(&self->marks) || is_last_root(&self->own_roots, layout->own_root_store, root, place);
    return self->is_over ? WALK_ABORT : WALK_PASS;
}

static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    (void)context, (void)reference, (void)object;
    return WALK_ABORT;
}

bool census_take(const proven_layout *layout, const jvm *vm, pause_meter *meter, uint64_t most, bool *is_past,
                 hl_error *error) {
    worker_pool alone;
    worker_pool_open(&alone, 1);
    census self = {
        .marks = {layout, &(tagged_refs){0}, &(buffer_layout){0}, &alone, meter, .most_weight = most}};
    bool ok = (marking_open(&self.marks, 0) || fail_memory(error)) &&
              walk_still_heap(&layout->spot, vm, meter, &(bool){false},
                              &(walk_visitor){&self, on_root, .reference = on_reference}, error) &&
              (!atomic_load(&self.marks.has_failed) || fail_memory(error));
    *is_past = atomic_load(&self.marks.is_stopped);
    marking_free(&self.marks);
    worker_pool_close(&alone);
    return ok;
}

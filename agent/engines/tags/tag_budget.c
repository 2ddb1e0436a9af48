#include "agent/engines/tags/tag_budget.h"

#include "agent/jvm/walk.h"

enum { SMALLEST_OBJECT_BYTES = 8, VISIT_STACK_BYTES_PER_POINTER = 24 };

typedef struct object_counter {
    pause_meter *meter;
    uint64_t left;
    uint64_t pointers_left;
} object_counter;

static walk_verdict enter_root(void *context, const walk_root *root, walk_object *object) {
    (void)root;
    (void)object;
    const object_counter *counter = context;
    return pause_may_go_on(counter->meter) ? WALK_ENTER : WALK_ABORT;
}

/* Each object refers to its class once. Without tags, any pointer may put an entry on the JVM's visit stack,
 * so the count is given up before that could pass the budget. */
static walk_verdict count_reference(void *context, const walk_reference *reference, walk_object *object) {
    (void)object;
    object_counter *counter = context;
    if (reference->kind != WALK_TO_CLASS && counter->pointers_left-- == 0) return WALK_ABORT;
    if (reference->kind == WALK_TO_CLASS && counter->left-- == 0)
        pause_give_up(counter->meter, GAVE_UP_TAG_BUDGET);
    return pause_may_go_on(counter->meter) ? WALK_ENTER : WALK_ABORT;
}

bool tag_budget_suffices(const jvm *vm, bool *use_follow, const heap_usage *heap, uint64_t budget,
                         pause_meter *meter, hl_error *error) {
    if (heap->used / SMALLEST_OBJECT_BYTES < budget) return true;
    object_counter counter = {meter, budget, budget * BYTES_PER_TAG / VISIT_STACK_BYTES_PER_POINTER};
    pause_begin(meter);
    bool ok = walk_heap(
        vm, use_follow,
        &(walk_visitor){.context = &counter, .root = enter_root, .reference = count_reference}, error);
    pause_end(meter);
    return ok && meter->reason == GOING_ON;
}

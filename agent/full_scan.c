#include "agent/full_scan.h"

typedef struct scan {
    class_table *classes;
    pause_meter *meter;
    hl_unreached unnamed;
} scan;

static jint JNICALL count_object(jlong class_tag, jlong size, jlong *tag, jint length, void *context) {
    (void)length;
    scan *state = context;
    if (!pause_may_go_on(state->meter)) return JVMTI_VISIT_ABORT;
    if (identity_is_reached(state->classes->ids, (uint64_t)*tag)) return 0;
    class_record *type = classes_find(state->classes, (uint64_t)class_tag);
    hl_unreached *tally = type ? &type->unreached : &state->unnamed;
    tally->objects++;
    tally->bytes += (uint64_t)size;
    return 0;
}

bool full_scan(class_table *classes, pause_meter *meter, const hub *listeners, hl_error *error) {
    for (size_t i = 0; i < classes->loaded.count; i++) {
        class_record *record = classes->loaded.items[i];
        record->unreached = (hl_unreached){.type = &record->described};
    }
    scan state = {.classes = classes, .meter = meter};
    jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = count_object};
    pause_begin(meter);
    bool ok = JVMTI_CHECKED(classes->vm, error, IterateThroughHeap, 0, NULL, &callbacks, &state);
    pause_end(meter);
    if (!ok || meter->reason != GOING_ON) return false;
    for (size_t i = 0; i < classes->loaded.count; i++) {
        const hl_unreached *tally = &classes->loaded.items[i]->unreached;
        if (tally->objects > 0 && !hub_unreached(listeners, tally)) return false;
    }
    return state.unnamed.objects == 0 || hub_unreached(listeners, &state.unnamed);
}

#include "agent/engines/full_scan.h"

#include "agent/engines/heap_slices.h"

typedef struct scan {
    class_table *classes;
    engine *way;
    pause_meter *meter;
    hl_unreached unnamed;
    heap_slicer slicer;
} scan;

static jint JNICALL count_object(jlong class_tag, jlong size, jlong *tag, jint length, void *context) {
    (void)length;
    scan *state = context;
    if (!pause_may_go_on(state->meter)) return JVMTI_VISIT_ABORT;
    class_record *type = classes_find(state->classes, (uint64_t)class_tag);
    recognition object = state->way->recognise(state->way, tag);
    heap_slicer_add(&state->slicer, type ? type->kind : HL_SCALAR, (uint64_t)size, object);
    if (object.id == 0) {
        hl_unreached *tally = type ? &type->unreached : &state->unnamed;
        tally->objects++;
        tally->bytes += (uint64_t)size;
    }
    return 0;
}

static bool deliver(scan *state, const hub *listeners) {
    for (size_t i = 0; i < state->classes->loaded.count; i++) {
        const hl_unreached *tally = &state->classes->loaded.items[i]->unreached;
        if (tally->objects > 0 && !hub_unreached(listeners, tally)) return false;
    }
    if (!heap_slicer_deliver(&state->slicer, listeners)) return false;
    return state->unnamed.objects == 0 || hub_unreached(listeners, &state->unnamed);
}

bool full_scan(knowledge *known, engine *way, attempt *current) {
    scan state = {.classes = &known->classes, .way = way, .meter = &current->meter};
    for (size_t i = 0; i < known->classes.loaded.count; i++) {
        class_record *record = known->classes.loaded.items[i];
        record->unreached = (hl_unreached){.type = &record->described};
    }
    bool ok = heap_slicer_open(&state.slicer, way, current) || fail_memory(current->error);
    if (ok) {
        jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = count_object};
        pause_begin(state.meter);
        ok = JVMTI_CHECKED(known->vm, current->error, IterateThroughHeap, 0, NULL, &callbacks, &state);
        pause_end(state.meter);
    }
    ok = ok && state.meter->reason == GOING_ON && deliver(&state, known->listeners);
    heap_slicer_free(&state.slicer);
    return ok;
}

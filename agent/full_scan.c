#include "agent/full_scan.h"

#include "agent/heap_slices.h"

typedef struct scan {
    class_table *classes;
    pause_meter *meter;
    hl_unreached unnamed;
    heap_slicer *slicer;
    id_map root_counts;
} scan;

static jint JNICALL count_object(jlong class_tag, jlong size, jlong *tag, jint length, void *context) {
    (void)length;
    scan *state = context;
    if (!pause_may_go_on(state->meter)) return JVMTI_VISIT_ABORT;
    const identities *ids = state->classes->ids;
    class_record *type = classes_find(state->classes, (uint64_t)class_tag);
    bool is_reached = identity_is_reached(ids, (uint64_t)*tag);
    hl_heap_slice *slice =
        heap_slicer_add(state->slicer, type ? type->kind : HL_SCALAR, (uint64_t)size, is_reached);
    if (is_reached) {
        uint64_t mark = identity_mark(ids, (uint64_t)*tag);
        *(mark & MARK_ANNOUNCED ? &slice->survived : &slice->born) += 1;
        slice->roots += id_map_get(&state->root_counts, mark_id(mark));
    } else {
        hl_unreached *tally = type ? &type->unreached : &state->unnamed;
        tally->objects++;
        tally->bytes += (uint64_t)size;
    }
    return 0;
}

static bool prepare(scan *state, const root_list *roots) {
    for (size_t i = 0; i < state->classes->loaded.count; i++) {
        class_record *record = state->classes->loaded.items[i];
        record->unreached = (hl_unreached){.type = &record->described};
    }
    for (size_t i = 0; i < roots->roots.count; i++) {
        hl_id id = roots->roots.items[i].described.object;
        if (!id_map_put(&state->root_counts, id, id_map_get(&state->root_counts, id) + 1)) return false;
    }
    return state->slicer != NULL;
}

static bool deliver(const scan *state, const hub *listeners) {
    for (size_t i = 0; i < state->classes->loaded.count; i++) {
        const hl_unreached *tally = &state->classes->loaded.items[i]->unreached;
        if (tally->objects > 0 && !hub_unreached(listeners, tally)) return false;
    }
    for (size_t i = 0; i < heap_slicer_count(state->slicer); i++) {
        if (!hub_heap_slice(listeners, &state->slicer->slices[i])) return false;
    }
    return state->unnamed.objects == 0 || hub_unreached(listeners, &state->unnamed);
}

bool full_scan(class_table *classes, const root_list *roots, uint64_t heap_used, pause_meter *meter,
               const hub *listeners, hl_error *error) {
    scan state = {.classes = classes, .meter = meter, .slicer = heap_slicer_create(heap_used)};
    bool ok = prepare(&state, roots) || fail_memory(error);
    if (ok) {
        jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = count_object};
        pause_begin(meter);
        ok = JVMTI_CHECKED(classes->vm, error, IterateThroughHeap, 0, NULL, &callbacks, &state);
        pause_end(meter);
    }
    ok = ok && meter->reason == GOING_ON && deliver(&state, listeners);
    id_map_free(&state.root_counts);
    free(state.slicer);
    return ok;
}

#include "agent/engines/full_scan.h"

#include "agent/engines/heap_slices.h"
#include "agent/jvm/walk.h"

typedef struct scan {
    class_table *classes;
    engine *way;
    hl_unreached unnamed;
    heap_slicer slicer;
} scan;

static void count_object(void *context, const walk_object *met) {
    scan *state = context;
    class_record *type = classes_find(state->classes, met->class_tag);
    recognition object = state->way->recognise(state->way, met->tag_place);
    heap_slicer_add(&state->slicer, type ? type->kind : HL_SCALAR, met->size, object);
    if (object.id == 0) {
        hl_unreached *tally = type ? &type->unreached : &state->unnamed;
        tally->objects++;
        tally->bytes += met->size;
    }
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
    scan state = {.classes = &known->classes, .way = way};
    for (size_t i = 0; i < known->classes.loaded.count; i++) {
        class_record *record = known->classes.loaded.items[i];
        record->unreached = (hl_unreached){.type = &record->described};
    }
    bool ok = (heap_slicer_open(&state.slicer, way, current) || fail_memory(current->error)) &&
              scan_in_pause(known->vm, &current->meter, count_object, &state, current->error) &&
              deliver(&state, known->listeners);
    heap_slicer_free(&state.slicer);
    return ok;
}

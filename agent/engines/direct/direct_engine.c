#include "agent/engines/direct/direct_engine.h"

#include "agent/engines/direct/ids/header_ids.h"
#include "agent/engines/direct/marking/census.h"
#include "agent/engines/direct/snapshot/snapshot_engine.h"
#include "agent/engines/direct/zgc/zgc_engine.h"
#include "agent/engines/walk/walk_census.h"

const engine_kind direct_engine_kind = {
    .name = "direct", .figure_names = {[FIGURE_TAGGED] = "tagged", [FIGURE_IN_SIDE_TABLE] = "in_side_table"}};

direct_verdict direct_judge(const jvm *vm, const recording_options *options) {
    direct_verdict verdict = hotspot_judge(vm);
    return verdict == DIRECT_FITS && options->addresses && vm_flag_is_on(*vm->ti, "UseZGC")
               ? DIRECT_NO_ADDRESSES
               : verdict;
}

bool direct_has_left_ids(void) {
    return registry_has_ids();
}

direct_verdict direct_prove(direct_setup **setup, const jvm *vm, jthread thread, pause_meter *meter) {
    direct_setup *made = calloc(1, sizeof *made);
    direct_verdict verdict = made ? hotspot_prove(&made->layout, vm, thread, meter) : DIRECT_NO_ROOM;
    if (verdict == DIRECT_FITS) verdict = registry_open(&made->registered);
    if (verdict == DIRECT_FITS) {
        *setup = made;
    } else {
        free(made);
    }
    return verdict;
}

bool direct_weigh_heap(const direct_setup *setup, const jvm *vm, pause_meter *meter, uint64_t objects,
                       bool *is_heavier, hl_error *error) {
    enum { POINTERS_PER_OBJECT = 4 };
    if (setup->layout.spot.collector != ZGC)
        return census_take(&setup->layout, vm, meter, objects, is_heavier, error);
    census_budget left = {objects, objects * POINTERS_PER_OBJECT, .stops_at_long_array = true};
    bool ok = walk_census(vm, meter, &left, error);
    *is_heavier = left.objects == 0 || left.pointers == 0;
    return ok;
}

engine *direct_engine_create(knowledge *known, const direct_setup *setup, attempt *handover,
                             hl_error *error) {
    engine *made = setup->layout.spot.collector == ZGC
                       ? zgc_engine_create(known, setup, error)
                       : snapshot_engine_create(known, setup, handover, error);
    if (made) made->kind = &direct_engine_kind;
    return made;
}

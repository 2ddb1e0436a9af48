#include "gclog/event.h"

gc_event gc_event_of(gc_type type) {
    return (gc_event){.type = type,
                      .id = NAN,
                      .start = NO_STAMP,
                      .at = NAN,
                      .ns = NAN,
                      .before = NAN,
                      .after = NAN,
                      .committed = NAN,
                      .limit = NAN,
                      .reclaimed = NAN};
}

const char *gc_type_name(gc_type type) {
    static const char *const names[] = {
        [GC_PAUSE] = "pause", [GC_CONCURRENT] = "concurrent", [GC_CYCLE] = "cycle", [GC_STALL] = "stall"};
    return names[type];
}

const char *gc_collector_name(gc_collector collector) {
    static const char *const names[] = {
        [NO_COLLECTOR] = "", [SERIAL] = "Serial",         [PARALLEL] = "Parallel", [CMS] = "CMS",
        [G1] = "G1",         [SHENANDOAH] = "Shenandoah", [ZGC] = "ZGC",           [EPSILON] = "Epsilon"};
    return names[collector];
}

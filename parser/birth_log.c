#include "parser/birth_log.h"

#include "format/events/hub.h"

uint32_t birth_log_find(const birth_log *log, hl_id id) {
    uint64_t late = id_map_get(&log->latecomers, id);
    if (late != 0) return (uint32_t)late;
    size_t low = 0;
    for (size_t high = log->boundaries.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (id > log->boundaries.items[middle].object) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < log->boundaries.count ? log->boundaries.items[low].dump : 0;
}

static hl_flow on_birth(void *context, const hl_birth *event) {
    ((birth_log *)context)->announced = *event;
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    birth_log *log = context;
    hl_birth born = log->announced.object == event->id ? log->announced : (hl_birth){event->id, log->dump};
    if (log->boundaries.count == 0) return flow_of(array_push(&log->boundaries, born));
    hl_birth *last = &log->boundaries.items[log->boundaries.count - 1];
    if (born.object <= last->object)
        return flow_of(birth_log_find(log, born.object) == born.dump ||
                       (log->most_latecomers != 0 && log->latecomers.count == log->most_latecomers) ||
                       id_map_put(&log->latecomers, born.object, born.dump));
    if (last->dump != born.dump) return flow_of(array_push(&log->boundaries, born));
    last->object = born.object;
    return HL_CONTINUE;
}

hl_listener birth_log_listener(birth_log *log) {
    return (hl_listener){sizeof(hl_listener), log, .new_obj = on_new_obj, .birth = on_birth};
}

void birth_log_free(birth_log *log) {
    array_free(&log->boundaries);
    id_map_free(&log->latecomers);
}

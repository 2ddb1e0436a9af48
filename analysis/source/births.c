#include "analysis/source/births.h"

#include "format/events/hub.h"

static hl_flow on_object(void *context, const hl_object *event) {
    births *record = context;
    if (event->id > record->highest_id) record->highest_id = event->id;
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    births *record = context;
    size_t earlier = record->highest_ids.count;
    if (earlier == 0 || event->id > record->highest_ids.items[earlier - 1]) return on_object(context, event);
    return flow_of(id_map_put(&record->latecomers, event->id, record->first_dump + earlier));
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    (void)event;
    births *record = context;
    return flow_of(array_push(&record->highest_ids, record->highest_id));
}

hl_listener births_listener(births *record) {
    return (hl_listener){.struct_size = sizeof(hl_listener),
                         .context = record,
                         .new_obj = on_new_obj,
                         .surv_obj = on_object,
                         .dump_end = on_dump_end};
}

uint32_t birth_of(const births *record, hl_id id) {
    uint64_t late = id_map_get(&record->latecomers, id);
    if (late != 0) return (uint32_t)late;
    size_t low = 0;
    for (size_t high = record->highest_ids.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (id > record->highest_ids.items[middle]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return record->first_dump + (uint32_t)low;
}

void births_free(births *record) {
    array_free(&record->highest_ids);
    id_map_free(&record->latecomers);
}

#include "agent/recording/triggers/triggers.h"

#include "agent/recording/agenda.h"

#include <string.h>

#define QUICK_POLL_TIME (10 * MILLISECOND)
#define POLL_TIME (100 * MILLISECOND)

triggers triggers_of(dumper *dumps) {
    knowledge *known = &dumps->known;
    heap_usage heap = heap_gauge_read(&dumps->gauge, known->vm);
    triggers self = {dumps,
                     growth_marks_of(known->options->on_growth, heap.max, heap.used),
                     heap_after_gc_of(known->vm),
                     {0}};
    if (known->options->on_oom) self.buffers = buffer_shortage_of(known->vm, &known->resources.pools);
    return self;
}

uint64_t triggers_poll(triggers *self) {
    const knowledge *known = &self->dumps->known;
    bool watches_growth = known->options->on_growth != UNLIMITED;
    uint64_t used = watches_growth ? heap_after_gc_read(&self->readings,
                                                        heap_gauge_read(&self->dumps->gauge, known->vm).used)
                                   : 0;
    if (used != 0) agenda_set_growth(growth_note_collection(&self->growth, used));
    if (self->buffers.reserve &&
        buffers_are_running_out(&self->buffers, known->vm, &known->resources.pools)) {
        agenda_foresee_out_of_memory();
        self->buffers.reserve = NULL;
    }
    if (watches_growth && heap_after_gc_is_near(&self->readings)) return QUICK_POLL_TIME;
    return self->buffers.reserve || (watches_growth && self->readings.is_concurrent) ? POLL_TIME : SECOND;
}

void triggers_note_dump(triggers *self, const dump_order *order, uint64_t live_bytes) {
    if (self->growth.rise == UNLIMITED) return;
    growth_note_dump(&self->growth, live_bytes, strcmp(order->trigger, "growth") == 0);
    agenda_set_growth(false);
}

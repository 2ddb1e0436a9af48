#include "agent/recording/triggers/heap_after_gc.h"

#include "agent/recording/triggers/gc_events.h"
#include "base/os/clock.h"

#define PROMPT_TIME (5 * MILLISECOND)

heap_after_gc heap_after_gc_of(const jvm *vm) {
    vm_tables tables = vm_tables_open(*vm->ti);
    address heap = vm_static_address(&tables, "Universe", "_collectedHeap");
    uint32_t count_at = vm_field_offset(&tables, "CollectedHeap", "_total_collections");
    heap_after_gc self = {.is_concurrent = collects_concurrently(vm),
                          .collections_at = tables.is_incomplete ? 0 : read_word(heap) + count_at};
    if (self.collections_at) self.collections = read_u32(self.collections_at);
    return self;
}

/* A late reading has new garbage in it, so it is believed only as far as the one before bears it out. */
static uint64_t believe(heap_after_gc *self, uint64_t reading, bool is_late) {
    uint64_t before = self->reading;
    self->reading = reading;
    return is_late && before < reading ? before : reading;
}

/* No event says when such a collector has freed what it can, so that is taken to be where the use stops
 * falling. */
static uint64_t read_concurrent(heap_after_gc *self, uint64_t used) {
    uint64_t before = self->sample;
    bool has_ended = self->is_falling && used >= before;
    self->is_falling = used < before;
    self->sample = used;
    return has_ended ? believe(self, before, used > before) : 0;
}

bool heap_after_gc_is_near(const heap_after_gc *self) {
    return self->is_concurrent &&
           (self->is_falling || monotonic_ns() - gc_events_last_finish() < 300 * MILLISECOND);
}

uint64_t heap_after_gc_read(heap_after_gc *self, uint64_t used) {
    if (self->is_concurrent) return read_concurrent(self, used);
    uint64_t pause_end = gc_events_last_finish();
    if (pause_end == self->last_pause_end) return 0;
    self->last_pause_end = pause_end;
    uint32_t collections = self->collections_at ? read_u32(self->collections_at) : self->collections + 1;
    if (collections == self->collections) return 0;
    self->collections = collections;
    return believe(self, used, monotonic_ns() - pause_end > PROMPT_TIME);
}

/* Reads the heap's use after each collection. The JVM's callbacks may ask it nothing, so the recorder reads
 * it a moment later. */
#ifndef AGENT_RECORDING_TRIGGERS_HEAP_AFTER_GC_H
#define AGENT_RECORDING_TRIGGERS_HEAP_AFTER_GC_H

#include "agent/jvm/facts.h"
#include "agent/jvm/vm_structs.h"

typedef struct heap_after_gc {
    bool is_concurrent;
    address collections_at; /* of the JVM's count, which leaves out the pauses of concurrent marking; or 0 */
    uint32_t collections;
    uint64_t last_pause_end;
    uint64_t sample;
    bool is_falling;
    uint64_t reading;
} heap_after_gc;

heap_after_gc heap_after_gc_of(const jvm *vm);

/* Give it the heap's use after each pause, and several times a second. It returns 0 unless a collection has
 * ended. */
uint64_t heap_after_gc_read(heap_after_gc *self, uint64_t used);

/* Whether a collector that runs beside the program may be freeing memory now, so that the use should be read
 * often. */
bool heap_after_gc_is_near(const heap_after_gc *self);

#endif

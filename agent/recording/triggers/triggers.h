/* What the recorder looks at between its tasks, to put a dump on the agenda. */
#ifndef AGENT_RECORDING_TRIGGERS_TRIGGERS_H
#define AGENT_RECORDING_TRIGGERS_TRIGGERS_H

#include "agent/recording/dump.h"
#include "agent/recording/triggers/buffer_shortage.h"
#include "agent/recording/triggers/growth.h"
#include "agent/recording/triggers/heap_after_gc.h"

typedef struct triggers {
    const dumper *dumps;
    growth_marks growth;
    heap_after_gc readings;
    buffer_shortage buffers;
} triggers;

triggers triggers_of(dumper *dumps);

/* Returns how soon it wants to be called again. */
uint64_t triggers_poll(triggers *self);

void triggers_note_dump(triggers *self, const dump_order *order, uint64_t live_bytes);

#endif

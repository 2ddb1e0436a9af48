/* Takes dumps with either engine, on the recorder's thread. */
#ifndef AGENT_RECORDING_DUMP_H
#define AGENT_RECORDING_DUMP_H

#include "agent/engines/selection.h"

typedef struct dumper {
    knowledge known;
    engine_selection *selected;
    engine *engine;
    heap_gauge gauge;
    uint32_t finished_dumps;
} dumper;

typedef struct dump_order {
    const char *trigger;
    const char *label;
    const JNIEnv *exhausted_thread; /* the one that ran out of memory, or null */
    const atomic_bool *cancelled;
    uint64_t collection_ns; /* for which a collection that was forced for it has paused the program */
    atomic_uint_fast64_t *listeners_room; /* is set to the native memory that they may hold */
    const hl_error *refusal;              /* set by a listener that stops this dump only */
} dump_order;

typedef enum dump_outcome {
    DUMP_FINISHED,
    DUMP_ABANDONED,
    DUMP_FATAL /* abandoned too, and the recording must end */
} dump_outcome;

typedef struct dump_result {
    dump_outcome outcome;
    uint64_t pause_ns;
    engine_status engine;
    bool is_hopeless; /* for a reason of its own, whatever became of the listeners */
    hl_error why;     /* unless it finished; unset if it was a listener that failed */
} dump_result;

/* Null on failure. It keeps local references in the current frame, and adds a listener to classes and
 * pointers, which only it may then send. */
dumper *dumper_create(const jvm *vm, const recording_options *options, engine_selection *selected,
                      hub *listeners, hl_error *error);
void dumper_free(dumper *self);

dump_result dumper_dump(dumper *self, const dump_order *order);

#endif

/* Takes dumps with the tags engine, on the recorder's thread. */
#ifndef AGENT_DUMP_H
#define AGENT_DUMP_H

#include "agent/allocations.h"
#include "agent/hidden_edges.h"
#include "agent/jvm_facts.h"

#include <stdatomic.h>

typedef struct dumper {
    const jvm *vm;
    const recording_options *options;
    const hub *listeners;
    identities ids;
    class_table classes;
    hidden_layout layout;
    heap_gauge gauge;
    allocations allocations;
    pipeline pipeline;
    bool use_follow;
    bool has_tagged;
    uint32_t finished_dumps;
} dumper;

typedef struct dump_order {
    const char *trigger;
    const char *label;
    const atomic_bool *cancelled;
} dump_order;

typedef enum dump_outcome {
    DUMP_FINISHED,
    DUMP_ABANDONED,
    DUMP_FATAL /* abandoned too, and the recording must end */
} dump_outcome;

typedef struct dump_result {
    dump_outcome outcome;
    uint64_t pause_ns;
    hl_error why; /* unless it finished; unset if it was a listener that failed */
} dump_result;

/* Null on failure. It keeps local references in the current frame. */
dumper *dumper_create(const jvm *vm, const recording_options *options, const hub *listeners, hl_error *error);
void dumper_free(dumper *self);

dump_result dumper_dump(dumper *self, const dump_order *order);

#endif

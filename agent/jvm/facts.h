/* What a recording says about its JVM. The command line is left out, since it may hold secrets. */
#ifndef AGENT_JVM_FACTS_H
#define AGENT_JVM_FACTS_H

#include "agent/jvm/jvm.h"
#include "control/options.h"
#include "format/events/hub.h"

typedef struct heap_usage {
    uint64_t used;
    uint64_t committed;
    uint64_t max;
} heap_usage;

/* It allocates nothing in the Java heap, so it works when that is full. */
typedef struct heap_gauge {
    jobject runtime;
    jmethodID free_memory;
    jmethodID total_memory;
    jmethodID max_memory;
} heap_gauge;

/* Keeps local references in the current frame. */
bool heap_gauge_open(heap_gauge *gauge, const jvm *vm, hl_error *error);
heap_usage heap_gauge_read(const heap_gauge *gauge, const jvm *vm);

/* ZGC and Shenandoah free memory while the program runs. */
bool collects_concurrently(const jvm *vm);

bool jvm_is_openj9(const jvm *vm);

/* Logs what the user should know about this JVM with these options. */
void jvm_facts_warn(const jvm *vm, const recording_options *options);

/* Sends the `recording` event. */
bool jvm_facts_announce(const jvm *vm, const recording_options *options, uint64_t start_ms,
                        const char *engine, const char *engine_reason, const hub *listeners);

#endif

/* Reads what the JVM and the kernel count, while the program runs. It allocates nothing in the Java heap, and
 * leaves at 0 what it cannot learn. */
#ifndef AGENT_JVM_RESOURCES_H
#define AGENT_JVM_RESOURCES_H

#include "agent/jvm/buffer_pools.h"
#include "agent/jvm/classes.h"
#include "agent/jvm/facts.h"
#include "agent/jvm/vm_structs.h"

typedef struct resource_gauge {
    buffer_pools pools;
    address metaspace; /* a counter */
    address heap_start;
    uint64_t heap_bytes; /* all that is reserved */
    bool heap_is_shared_memory;
} resource_gauge;

/* It takes a zeroed gauge. */
void resource_gauge_open(resource_gauge *gauge, const jvm *vm);
void resource_gauge_close(resource_gauge *gauge, const jvm *vm);

/* The resident bytes that are neither the Java heap nor a mapped file, or 0. */
uint64_t resident_outside_heap(const resource_gauge *gauge);

/* `engine_bytes` is what the engine keeps between dumps. */
hl_resources resource_gauge_read(const resource_gauge *gauge, const class_table *classes, heap_usage heap,
                                 uint64_t engine_bytes);

#endif

/* Java code throws the OutOfMemoryError for direct buffers, so the JVM tells no agent. But the thread first
 * sleeps for half a second in all, in the hope that some are freed, and that can be seen. */
#ifndef AGENT_RECORDING_TRIGGERS_BUFFER_SHORTAGE_H
#define AGENT_RECORDING_TRIGGERS_BUFFER_SHORTAGE_H

#include "agent/jvm/buffer_pools.h"

typedef struct buffer_shortage {
    jmethodID reserve; /* null if this JDK has no such method */
    uint64_t first_seen;
} buffer_shortage;

/* It has the JVM initialise java.nio.Bits, and tells the pools of it. */
buffer_shortage buffer_shortage_of(const jvm *vm, buffer_pools *pools);

/* Ask some ten times a second. It looks at no thread while under half of the limit is used. */
bool buffers_are_running_out(buffer_shortage *self, const jvm *vm, const buffer_pools *pools);

#endif

/* The number of a loaded class among the names, which is kept in its tag. */
#ifndef AGENT_CALLS_RECEIVER_TYPES_H
#define AGENT_CALLS_RECEIVER_TYPES_H

#include "agent/jvm/jvm.h"
#include "base/containers/buffer.h"

/* With the tracer's environment. 0 on failure. */
uint32_t type_number(const jvm *vm, jclass type);

/* Appends it as in Java source; "" for null. Returns whether the class is hidden. */
bool class_name_put(buffer *out, const jvm *vm, jclass type);

#endif

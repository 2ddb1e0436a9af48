#ifndef AGENT_CALLS_BYTECODE_STACK_MAPS_H
#define AGENT_CALLS_BYTECODE_STACK_MAPS_H

#include "agent/calls/bytecode/code_plan.h"

/* The contents of a StackMapTable (JVMS 4.7.4): the old frames, moved, and one for each handler that is
 * added. `old` is empty if the method had none. */
void stack_maps_put(buffer *out, code_plan *plan, cursor old, uint32_t throwable_class);

#endif

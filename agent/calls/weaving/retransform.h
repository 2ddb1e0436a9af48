/* Has the JVM pass the chosen classes that are already loaded through the weaver again. */
#ifndef AGENT_CALLS_WEAVING_RETRANSFORM_H
#define AGENT_CALLS_WEAVING_RETRANSFORM_H

#include "agent/jvm/jvm.h"

typedef enum retransforming { TO_TRACE, TO_RESTORE } retransforming;

/* With the tracer's environment. Returns how many it has changed. */
int retransform_chosen(const jvm *vm, retransforming purpose);

#endif

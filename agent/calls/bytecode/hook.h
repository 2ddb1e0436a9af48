/* The class that rewritten code calls. Every loader hands java.* to the boot loader, and the JVM lets a
 * module whose classes an agent has changed read that loader's unnamed module. */
#ifndef AGENT_CALLS_BYTECODE_HOOK_H
#define AGENT_CALLS_BYTECODE_HOOK_H

#include "agent/calls/bytecode/class_file.h"

/* Another release of the agent may find this class already there: change its name with any change here. */
#define HOOK_CLASS "java/heaplapse/Calls"

/* (the receiver or null, the method's number, the event) */
#define HOOK_METHOD "on"
#define HOOK_DESCRIPTOR "(Ljava/lang/Object;II)V"

/* What that calls: (the receiver, its identity hash, the thread, the method's number, the event) */
#define HOOK_NATIVE "note"
#define HOOK_NATIVE_DESCRIPTOR "(Ljava/lang/Object;ILjava/lang/Thread;II)V"

typedef enum hook_event {
    HOOK_ENTER, /* a constructor has no receiver yet */
    HOOK_RETURN,
    HOOK_THROW,
    HOOK_CHAIN, /* a constructor is about to call super(...) or this(...), unless that is Object's */
    HOOK_BIND   /* that call has returned, so here is the receiver */
} hook_event;

void hook_put_class(buffer *out);

#endif

/* JNI's MonitorEnter always inflates a lock. Only a synchronized method takes the kind that programs mostly
 * have, so this defines a class with one. */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_THIN_LOCK_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_THIN_LOCK_H

#include "agent/jvm/jvm.h"

/* An object of that class. Null if the heap is full. Leaves local references in the current frame. */
jobject thin_lock_create(const jvm *vm);

/* Calls the function while the object is locked, or not at all. */
void thin_lock_run(const jvm *vm, jobject lock, void (*run)(void *context), void *context);

#endif

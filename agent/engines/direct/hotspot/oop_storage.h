/* The JVM's stores of handles (gc/shared/oopStorage.hpp, oopStorage.inline.hpp). */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_OOP_STORAGE_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_OOP_STORAGE_H

#include "agent/engines/direct/hotspot/layout.h"

/* 0 if none has this name. */
address oop_storage_find(const jvm *vm, const char *name);

/* During a pause. It leaves out null. */
void oop_storage_visit(address store, void (*visit)(void *context, address object), void *context);

#endif

/* HotSpot describes its own structures in tables that it exports for debuggers (vmStructs.cpp). */
#ifndef AGENT_HOTSPOT_VM_STRUCTS_H
#define AGENT_HOTSPOT_VM_STRUCTS_H

#include <stdbool.h>

/* Whether a boolean -XX flag exists and is on. `in_libjvm` is any address in the JVM's library. */
bool vm_flag_is_on(const void *in_libjvm, const char *name);

#endif

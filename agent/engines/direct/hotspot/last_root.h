/* JDK 17 ends a walk with a pass over the whole heap, garbage included, unless the walk is aborted among the
 * roots (ObjectMarker::done in prims/jvmtiTagMap.cpp). So it pays to know which root is the last. The last to
 * be reported are the JVM's own, as HL_ROOT_OTHER, from its store of handles named "VM Global". */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_LAST_ROOT_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_LAST_ROOT_H

#include "agent/engines/direct/hotspot/layout.h"

/* 0 in a later JDK, or if the store is not found. */
address own_roots_find(const hotspot *spot, const jvm *vm);

typedef struct own_roots {
    uint64_t count;
    address last;
} own_roots;

/* During a pause. */
own_roots own_roots_read(address store);

#endif

/* The pointers of a snapshot that are in no record: those of classes, loaders and virtual threads' stacks. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_CLASS_POINTERS_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_CLASS_POINTERS_H

#include "agent/engines/direct/ids/attendance.h"
#include "agent/engines/direct/snapshot/resolution.h"

/* After the objects. It also adds a root for each boot class that the JVM gave none. */
bool class_pointers_deliver(const resolution *known, attendance *roll);

#endif

/* The pointers of a snapshot that are in no record: those of classes, loaders and virtual threads' stacks. */
#ifndef AGENT_DIRECT_CLASS_POINTERS_H
#define AGENT_DIRECT_CLASS_POINTERS_H

#include "agent/direct/attendance.h"
#include "agent/direct/resolution.h"

/* After the objects. It also adds a root for each boot class that the JVM gave none. */
bool class_pointers_deliver(const resolution *known, attendance *roll);

#endif

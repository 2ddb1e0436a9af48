/* The primitive fields and array elements of a snapshot's objects, in the snapshot's order. An instance has
 * the bytes of its fields, an array its digest and first elements, and a class a list of its statics. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_VALUE_COPY_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_VALUE_COPY_H

#include "agent/engines/direct/snapshot/resolution.h"

/* In the pause, once the snapshot is taken. False, with the error or the meter's reason set, if it gives up.
 */
bool values_copy(capture *shot, uint64_t most_bytes);

bool values_deliver(const resolution *known);

#endif

/* Gives each dump the stacks of its sampled objects. A stack is defined when a dump first needs it. */
#ifndef AGENT_JVM_ALLOCATIONS_H
#define AGENT_JVM_ALLOCATIONS_H

#include "agent/jvm/sampler.h"
#include "base/containers/id_map.h"
#include "format/events/hub.h"

/* Zeroed to begin with. */
typedef struct allocations {
    sample_list samples;
    ARRAY(hl_frame *) frames;
    id_map frame_numbers; /* (caller, place) -> number */
} allocations;

/* For a sample whose object is in the current dump. */
bool allocation_deliver(allocations *known, sample *taken, hl_id id, const hub *listeners);

/* Stops the sampler too. */
void allocations_free(allocations *known, const jvm *vm);

#endif

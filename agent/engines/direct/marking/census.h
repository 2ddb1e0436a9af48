/* Counts the reachable objects by marking them. It writes to none, and takes a few hundredths of the time of
 * a walk. */
#ifndef AGENT_ENGINES_DIRECT_MARKING_CENSUS_H
#define AGENT_ENGINES_DIRECT_MARKING_CENSUS_H

#include "agent/engines/direct/hotspot/proof.h"

/* Takes one pause, which ends once the heap's weight (see marking.h) is past `most`. */
bool census_take(const proven_layout *layout, const jvm *vm, pause_meter *meter, uint64_t most, bool *is_past,
                 hl_error *error);

#endif

/* Frees the tickets and claims of objects that are gone. An object that no walk reaches may yet be alive, as
 * an interned string is, so this takes a pause of its own for a pass over the whole heap. */
#ifndef AGENT_ENGINES_DIRECT_RECLAIM_H
#define AGENT_ENGINES_DIRECT_RECLAIM_H

#include "agent/engines/direct/ids/permit.h"
#include "agent/engines/engine.h"

/* Freeing tickets breaks up their table, so it is for when they have run out. */
typedef enum reclaimed { CLAIMS_ONLY, CLAIMS_AND_TICKETS } reclaimed;

bool reclaim(const direct_permit *permit, const jvm *vm, reclaimed what, attempt *current);

#endif

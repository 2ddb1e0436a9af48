/* The direct engine under ZGC, whose pointers only the JVM can follow. The JVM walks the heap as it does for
 * tags, and the ids are in the headers. */
#ifndef AGENT_ENGINES_DIRECT_ZGC_ZGC_ENGINE_H
#define AGENT_ENGINES_DIRECT_ZGC_ZGC_ENGINE_H

#include "agent/engines/direct/ids/registry.h"
#include "agent/engines/engine.h"

/* As direct_engine_create, but for the kind. It takes over tags as its walks meet them. */
engine *zgc_engine_create(knowledge *known, const direct_setup *setup, hl_error *error);

#endif

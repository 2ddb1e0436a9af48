/* The direct engine where it traces the heap itself: under every collector but ZGC. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_SNAPSHOT_ENGINE_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_SNAPSHOT_ENGINE_H

#include "agent/engines/direct/ids/registry.h"
#include "agent/engines/engine.h"

/* As direct_engine_create, but for the kind. */
engine *snapshot_engine_create(knowledge *known, const direct_setup *setup, attempt *handover,
                               hl_error *error);

#endif

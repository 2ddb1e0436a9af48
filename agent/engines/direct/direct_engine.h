/* The engine that keeps ids in object headers and traces the heap itself. docs/direct.md gives the design. */
#ifndef AGENT_ENGINES_DIRECT_DIRECT_ENGINE_H
#define AGENT_ENGINES_DIRECT_DIRECT_ENGINE_H

#include "agent/engines/direct/ids/permit.h"
#include "agent/engines/engine.h"

/* Opens the class table too. Null on failure. It keeps local references in the current frame. */
engine *direct_engine_create(knowledge *known, const direct_permit *permit, hl_error *error);

#endif

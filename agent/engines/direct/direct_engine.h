/* The engine that keeps ids in object headers and traces the heap itself. docs/direct.md gives the design. */
#ifndef AGENT_ENGINES_DIRECT_DIRECT_ENGINE_H
#define AGENT_ENGINES_DIRECT_DIRECT_ENGINE_H

#include "agent/engines/engine.h"

extern const engine_kind direct_engine_kind;

/* Whether the heap is large, and the JVM's version and flags suit the engine. It leaves local references in
 * the current frame. */
bool direct_would_help(const jvm *vm);

#endif

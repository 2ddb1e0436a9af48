/* The engine that keeps each id in a JVMTI tag, and has the JVM walk the heap. */
#ifndef AGENT_ENGINES_TAGS_TAG_ENGINE_H
#define AGENT_ENGINES_TAGS_TAG_ENGINE_H

#include "agent/engines/engine.h"

extern const engine_kind tag_engine_kind;

/* It opens the class table, and keeps local references in the current frame. Null on failure. */
engine *tag_engine_create(knowledge *known, hl_error *error);

#endif

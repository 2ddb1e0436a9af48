/* The engine that keeps each id in a JVMTI tag. It uses only supported JVMTI, and works on every HotSpot. */
#ifndef AGENT_ENGINES_TAGS_TAG_ENGINE_H
#define AGENT_ENGINES_TAGS_TAG_ENGINE_H

#include "agent/engines/engine.h"

/* Opens the class table too. Null on failure. It keeps local references in the current frame. */
engine *tag_engine_create(knowledge *known, hl_error *error);

#endif

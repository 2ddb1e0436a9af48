/* The engine that keeps each id in a JVMTI tag. It uses only supported JVMTI, and works on every HotSpot. */
#ifndef AGENT_ENGINES_TAGS_TAG_ENGINE_H
#define AGENT_ENGINES_TAGS_TAG_ENGINE_H

#include "agent/engines/engine.h"

extern const engine_kind tag_engine_kind;

#endif

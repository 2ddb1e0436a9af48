/* Shenandoah's threads rest in a pause, but may leave objects half moved and dead ones still referred to.
 * Such a pause is ended at once and taken again later, so the engine only ever reads a heap that is idle or
 * being marked, as G1's is. */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_STILL_HEAP_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_STILL_HEAP_H

#include "agent/engines/direct/hotspot/layout.h"
#include "agent/jvm/walk.h"

/* As walk_in_pause, from the roots. The visitor gets no values, and hears only of a pause that will do. */
bool walk_still_heap(const hotspot *spot, const jvm *vm, pause_meter *meter, bool *use_follow,
                     const walk_visitor *visitor, hl_error *error);

#endif

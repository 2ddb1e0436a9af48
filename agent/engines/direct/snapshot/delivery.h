/* Turns a snapshot into events, while the program runs. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_DELIVERY_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_DELIVERY_H

#include "agent/engines/direct/ids/id_history.h"
#include "agent/engines/direct/snapshot/capture.h"

/* It may leave local references in the current frame. */
bool snapshot_deliver(capture *shot, id_history *history, const engine *way);

#endif

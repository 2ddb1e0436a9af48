/* Turns a snapshot into events, while the program runs. */
#ifndef AGENT_DIRECT_DELIVERY_H
#define AGENT_DIRECT_DELIVERY_H

#include "agent/direct/attendance.h"
#include "agent/direct/capture.h"

/* It may leave local references in the current frame. */
bool snapshot_deliver(capture *shot, attendance *roll, const engine *way);

#endif

/* Collections, as the JVM reports them. Its callbacks run inside the collector's pause and may only take
 * note, so the recorder passes them on afterwards. */
#ifndef AGENT_RECORDING_TRIGGERS_GC_EVENTS_H
#define AGENT_RECORDING_TRIGGERS_GC_EVENTS_H

#include "format/events/hub.h"

#include <jvmti.h>

/* Forgets any that wait. If they are urgent the recorder is woken for each, and otherwise for a batch. */
void gc_events_reset(bool are_urgent);

void JNICALL gc_events_on_start(jvmtiEnv *ti);
void JNICALL gc_events_on_finish(jvmtiEnv *ti);

size_t gc_events_waiting(void);

/* When the latest pause ended, by monotonic_ns; 0 before the first. */
uint64_t gc_events_last_finish(void);

/* The oldest of those that wait. */
bool gc_events_deliver_one(const hub *listeners);

#endif

/* Turns a cut into events. */
#ifndef AGENT_CALLS_COUNTING_CALL_REPORT_H
#define AGENT_CALLS_COUNTING_CALL_REPORT_H

#include "agent/calls/counting/instances.h"
#include "agent/calls/counting/threads.h"

/* Zeroed to begin with. */
typedef struct call_report {
    call_cut cut;
    departure_list collected;
} call_report;

/* `thread_id` is Thread's field. False if a listener refuses. */
bool call_report_deliver(call_report *self, const jvm *vm, jfieldID thread_id, const hub *listeners);
void call_report_free(call_report *self);

#endif

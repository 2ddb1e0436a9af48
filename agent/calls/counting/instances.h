/* The objects that receive traced calls, found by their identity hashes and held weakly.
 *
 * One that a dump has met keeps that id. Any other is given its id here, and is tagged with it just before
 * the next pause; so one that dies young costs no tag. No lock is held across a call to the JVM. */
#ifndef AGENT_CALLS_COUNTING_INSTANCES_H
#define AGENT_CALLS_COUNTING_INSTANCES_H

#include "agent/calls/counting/tally.h"
#include "agent/engines/engine.h"

typedef struct departure {
    hl_id object;
    uint32_t type;
} departure;

typedef ARRAY(departure) departure_list;

/* At most `limit` are followed at a time. */
void instances_open(knowledge *known, uint64_t limit);
void instances_close(void); /* once the gate is off */

/* On any thread, with the tracer's environment. It sets no method; the object may be HL_FOLDED, and the type
 * 0. A folded one may come with an exception pending. */
call_side instance_of(const jvm *vm, jobject object, uint32_t hash);

/* The rest are for the recorder. */
void instances_tag_new(void);

/* As that, but with no tags, for when no pause follows. Returns how many it had before. */
size_t instances_adopt_new(void);

/* Of those that either has met. */
void instances_sweep(departure_list *collected);

#endif

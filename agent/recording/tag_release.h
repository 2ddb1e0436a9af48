#ifndef AGENT_RECORDING_TAG_RELEASE_H
#define AGENT_RECORDING_TAG_RELEASE_H

#include "agent/jvm/facts.h"

#include <stdint.h>

/* Disposes of the environment, and returns its tags' memory to the system. Gives the time of the disposal, in
 * which the JVM cannot reach a safepoint: a program that needs a collection then stands still. JVMTI has no
 * way to drop tags in slices that costs less. */
uint64_t release_tags(JavaVM *machine, jvmtiEnv *ti, uint64_t tags_given);

/* Returns what malloc has freed to the system. False if the C library does that by itself. */
bool trim_malloc(void);

/* A JVM frees a disposed environment's empty table, of 600 KB or more, only in its next collection. Call this
 * as each recording ends: after several with no collection between them, it asks an idle, small heap for one.
 */
void collect_if_tables_pile_up(const jvm *vm, heap_usage heap);

#endif

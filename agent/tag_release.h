#ifndef AGENT_TAG_RELEASE_H
#define AGENT_TAG_RELEASE_H

#include "agent/jvm_facts.h"

#include <stdint.h>

/* Disposes of the environment, and returns its tags' memory to the system. After many tags that takes a few
 * seconds, in which the program runs. */
void release_tags(JavaVM *machine, jvmtiEnv *ti, uint64_t tags_given);

/* A JVM frees a disposed environment's empty table, of 600 KB or more, only in its next collection. Call this
 * as each recording ends: after several with no collection between them, it asks an idle, small heap for one.
 */
void collect_if_tables_pile_up(const jvm *vm, heap_usage heap);

#endif

/* From JDK 16 a heap walk first has the JVM allocate the objects that compiled frames hold in registers
 * (runtime/escapeBarrier.cpp). All threads stand still for that, no callback can end it, and each such frame
 * costs a safepoint of its own. The JVM leaves it out if DoEscapeAnalysis is off as the walk is asked for. */
#ifndef AGENT_JVM_ESCAPE_BARRIER_H
#define AGENT_JVM_ESCAPE_BARRIER_H

#include "agent/jvm/jvm.h"

#include <stdint.h>

/* With at most so many frames on all stacks, the barrier takes under a tenth of a second. */
enum { FRAMES_WORTH_THE_BARRIER = 2000 };

/* The Java frames of all platform threads, or some number above `most`. 0 on a JDK that has no barrier. */
uint64_t count_frames(const jvm *vm, uint64_t most);

/* Call the first just before a walk, and the second from its callbacks and after it. */
void escape_barrier_skip(const jvm *vm);
void escape_barrier_restore(void);

#endif

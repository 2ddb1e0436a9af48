/* A heap walk crashes JDK 21 and later if it enters a VirtualThread whose constructor has not yet set `cont`
 * (is_vthread_alive in prims/jvmtiEnvBase.cpp). JVMTI cannot read a field during a walk, so this does. */
#ifndef AGENT_JVM_UNFINISHED_THREAD_H
#define AGENT_JVM_UNFINISHED_THREAD_H

#include "agent/jvm/classes.h"
#include "agent/jvm/vm_structs.h"

/* Before a recording's first dump. It tags the class. */
bool unfinished_threads_learn(class_table *classes, hl_error *error);
void unfinished_threads_forget(void);

bool is_virtual_thread_class(uint64_t class_tag);

/* Both are for a pause: the first for a VirtualThread, the second for any object as a callback has it. */
bool is_unfinished_thread(address thread);
bool reports_unfinished_thread(jlong class_tag, jlong size, const jlong *tag);

#endif

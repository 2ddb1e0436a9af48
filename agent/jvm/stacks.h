/* The threads' states and stacks. They are read just after a pause, one thread at a time, so they add nothing
 * to it. Where memory or time is short, a dump goes without some. */
#ifndef AGENT_JVM_STACKS_H
#define AGENT_JVM_STACKS_H

#include "agent/jvm/classes.h"
#include "base/containers/id_map.h"
#include "base/text/string_store.h"

enum { MOST_FRAMES_IN_A_DUMP = 100000 };

/* A frame of a virtual thread in which the pause found a local. JVMTI lists no such threads. */
typedef struct virtual_frame {
    hl_id thread;
    uint32_t depth;
    jmethodID method;
} virtual_frame;

/* Zeroed to begin with. */
typedef struct stack_list {
    const JNIEnv *exhausted_thread; /* the one that ran out of memory, or null */
    ARRAY(virtual_frame) virtual_frames;
    ARRAY(hl_stack) stacks;
    ARRAY(hl_stack_frame) frames;
    id_map places; /* a method and a location -> a position in `frames` + 1 */
    string_store files;
    uint64_t spent_ns;
} stack_list;

/* In a pause too. A thread's frames must come together, innermost first. */
void stacks_note_virtual(stack_list *list, virtual_frame frame);

/* Call these two while a listing holds the classes, so that none is unloaded under them. */
bool stacks_take(stack_list *list, class_table *classes, jthread thread, hl_id id, hl_error *error);
bool stacks_take_virtual(stack_list *list, class_table *classes, hl_error *error);

bool stacks_deliver(const stack_list *list, const hub *listeners);
void stacks_free(stack_list *list);

#endif

/* Every thread's traced stack, and the counts so far. A thread is found by its Java id, so a virtual one is
 * like any other, and it has a stack only while it is in traced code. */
#ifndef AGENT_CALLS_COUNTING_THREADS_H
#define AGENT_CALLS_COUNTING_THREADS_H

#include "agent/calls/counting/call_stack.h"
#include "agent/jvm/jvm.h"

typedef struct active_call {
    uint64_t thread;
    uint32_t depth; /* 0 is the innermost */
    call_side side;
} active_call;

/* What happened since the one before. Zeroed to begin with. */
typedef struct call_cut {
    ARRAY(tally_row) rows; /* several may be the same frame */
    ARRAY(active_call) active;
    bool lacks_memory;
} call_cut;

/* Between two cuts, at most `limit` rows name objects. */
void threads_open(uint64_t limit);
void threads_close(void);

/* On the thread itself, with the tracer's environment. */
void threads_note(const jvm *vm, uint64_t thread, hook_event event, call_side side);

/* The last also counts the calls that wait for a constructor, and has no active ones. */
void threads_cut(call_cut *cut, bool is_last);

#endif

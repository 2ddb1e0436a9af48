/* One thread's traced frames, and the calls that they make.
 *
 * A constructor has no receiver until its chained call returns. Until then the call that entered it, and the
 * calls that it makes, wait to be counted. */
#ifndef AGENT_CALLS_COUNTING_CALL_STACK_H
#define AGENT_CALLS_COUNTING_CALL_STACK_H

#include "agent/calls/bytecode/hook.h"
#include "agent/calls/counting/chains.h"
#include "agent/calls/counting/tally.h"

typedef enum frame_stage { FRAME_RUNNING, FRAME_UNBOUND, FRAME_CHAINING } frame_stage;

typedef struct traced_frame {
    call_side side;
    frame_stage stage;
    bool is_chained; /* the frame below called it as super(...) or this(...) */
    size_t first_waiting;
} traced_frame;

typedef struct call_stack {
    chain_node node; /* by the thread's id */
    ARRAY(traced_frame) frames;
    ARRAY(tally_row) waiting;
    tally *counts;
    atomic_int_fast64_t *room;
    bool lacks_memory;
    bool is_dormant; /* it may be over, and nothing has happened since that was noticed */
} call_stack;

/* `side` has the method, and for an instance's entry or a binding also the object and its type. */
void call_stack_note(call_stack *self, hook_event event, call_side side);

/* No handler can cover a chained call, so if an untraced constructor throws, its caller's frame is left
 * behind. Before entering this method: if the top frame may be such a one, its class, and in *count how many
 * constructors of that class the thread must really be in. Otherwise 0. */
uint32_t call_stack_doubt(const call_stack *self, uint32_t method, size_t *count);

/* Whether all of its frames may be such. */
bool call_stack_may_be_over(const call_stack *self);
void call_stack_drop_top(call_stack *self);

void call_stack_free(call_stack *self);

#endif

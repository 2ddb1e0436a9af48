/* Where a method's instructions go once the hooks are among them. Each hook takes 8 bytes, so a switch keeps
 * its padding. */
#ifndef AGENT_CALLS_BYTECODE_CODE_PLAN_H
#define AGENT_CALLS_BYTECODE_CODE_PLAN_H

#include "agent/calls/bytecode/instructions.h"

enum { HOOK_BYTES = 8, HANDLER_BYTES = HOOK_BYTES + 1 };

/* Set the first group and zero the rest. */
typedef struct code_plan {
    const class_file *file;
    cursor code;
    bool is_constructor;

    const char *obstacle; /* the first reason why it cannot be rewritten */
    ARRAY(uint32_t)
    moved;             /* by the old pc, up to the end: where a jump to it goes; 0 inside an instruction */
    uint32_t chain_pc; /* of a constructor's call of super(...) or this(...) */
    cursor chained_class;
    bool announces_chain;
} code_plan;

void plan_make(code_plan *plan);
void plan_free(code_plan *plan);
void plan_refuse(code_plan *plan, const char *obstacle);

/* Both refuse the plan if that is no instruction. The second also does if the jump passes the chained call.
 */
uint32_t plan_moved(code_plan *plan, int64_t pc);
uint32_t plan_jump(code_plan *plan, uint32_t from, int64_t to);

/* Where the handlers that are added begin. */
static inline uint32_t plan_body_end(const code_plan *plan) {
    return plan->moved.items[plan->moved.count - 1];
}

#define MALFORMED "its code is malformed"
#define UNUSUAL_CONSTRUCTOR "it does not call another constructor in one plain place"

#endif

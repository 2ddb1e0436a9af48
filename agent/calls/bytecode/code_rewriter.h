/* Puts the hooks into one method. It adds no local, so the old stack map frames only move. */
#ifndef AGENT_CALLS_BYTECODE_CODE_REWRITER_H
#define AGENT_CALLS_BYTECODE_CODE_REWRITER_H

#include "agent/calls/bytecode/code_plan.h"

/* Indices of constants. */
typedef struct hook_constants {
    uint32_t hook;
    uint32_t method_number;
    uint32_t throwable_class;
    uint32_t stack_map_name;
} hook_constants;

/* From the contents of a Code attribute to new ones, which are of no use if the plan then has an obstacle.
 * The plan needs its `file` and `is_constructor`. */
void code_rewrite(buffer *out, code_plan *plan, cursor attribute, bool is_static,
                  const hook_constants *constants);

#endif

#include "agent/calls/bytecode/code_plan.h"

#include <string.h>

enum { MOST_CODE_BYTES = 0xffff };

void plan_refuse(code_plan *plan, const char *obstacle) {
    if (!plan->obstacle) plan->obstacle = obstacle;
}

static uint32_t operand_of(const instruction *each) {
    return (uint32_t)each->bytes.at[1] << 8 | each->bytes.at[2];
}

/* Each `new` is followed by its own constructor's call, so the call that is left over is the chained one. */
static void find_chain(code_plan *plan) {
    const class_file *file = plan->file;
    size_t unfinished = 0;
    size_t found = 0;
    instruction each;
    for (uint32_t pc = 0; instruction_at(plan->code, pc, &each); pc = instruction_end(&each)) {
        if (found == 0 && (stores_in_local_0(&each) || is_return(&each)))
            plan_refuse(plan, UNUSUAL_CONSTRUCTOR);
        unfinished += each.opcode == OP_NEW;
        if (each.opcode != OP_INVOKESPECIAL ||
            !bytes_are(constant_method_name(file, operand_of(&each)), "<init>"))
            continue;
        if (unfinished > 0) {
            unfinished--;
            continue;
        }
        found++;
        plan->chain_pc = pc;
        plan->chained_class = constant_method_class(file, operand_of(&each));
    }
    bool is_relative = bytes_match(plan->chained_class, constant_class_name(file, file->this_class)) ||
                       bytes_match(plan->chained_class, constant_class_name(file, file->superclass));
    if (found != 1 || unfinished != 0 || !is_relative || plan->chain_pc == 0)
        plan_refuse(plan, UNUSUAL_CONSTRUCTOR);
    plan->announces_chain = !bytes_are(plan->chained_class, "java/lang/Object");
}

void plan_make(code_plan *plan) {
    size_t length = cursor_left(&plan->code);
    if (length == 0 || length > MOST_CODE_BYTES || !array_reserve(&plan->moved, length + 1)) {
        plan_refuse(plan, MALFORMED);
        return;
    }
    plan->moved.count = length + 1;
    memset(plan->moved.items, 0, plan->moved.count * sizeof *plan->moved.items);
    if (plan->is_constructor) find_chain(plan);
    uint32_t added = HOOK_BYTES;
    uint32_t pc = 0;
    for (instruction each; instruction_at(plan->code, pc, &each); pc = instruction_end(&each)) {
        plan->moved.items[pc] = pc + added;
        if (is_return(&each)) added += HOOK_BYTES;
        if (plan->is_constructor && pc == plan->chain_pc) added += HOOK_BYTES * (1U + plan->announces_chain);
    }
    plan->moved.items[length] = pc + added;
    if (pc != length) plan_refuse(plan, MALFORMED);
    if (pc + added + HANDLER_BYTES * (1U + plan->is_constructor) > MOST_CODE_BYTES)
        plan_refuse(plan, "its code would pass the JVM's limit of 64 KiB");
}

void plan_free(code_plan *plan) {
    array_free(&plan->moved);
}

uint32_t plan_moved(code_plan *plan, int64_t pc) {
    uint32_t moved = pc >= 0 && (size_t)pc < plan->moved.count ? plan->moved.items[pc] : 0;
    if (moved == 0) plan_refuse(plan, MALFORMED);
    return moved;
}

uint32_t plan_jump(code_plan *plan, uint32_t from, int64_t to) {
    if (plan->is_constructor && (from <= plan->chain_pc) != (to <= plan->chain_pc))
        plan_refuse(plan, UNUSUAL_CONSTRUCTOR);
    if (to == (int64_t)cursor_left(&plan->code)) plan_refuse(plan, MALFORMED);
    return plan_moved(plan, to);
}

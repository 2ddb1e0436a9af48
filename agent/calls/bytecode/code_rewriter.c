#include "agent/calls/bytecode/code_rewriter.h"

#include "agent/calls/bytecode/hook.h"

enum { HOOK_STACK = 3, FIRST_VERSION_WITH_STACK_MAPS = 50, CHAINED_CALL_BYTES = 3, HANDLER_ROW_BYTES = 8 };

static void put_hook(buffer *out, const hook_constants *constants, hook_event event, bool has_receiver) {
    put_big(out, has_receiver ? OP_ALOAD_0 : OP_ACONST_NULL, 1);
    put_big(out, OP_LDC_W << 16 | constants->method_number, 3);
    put_big(out, OP_ICONST_0 + (uint32_t)event, 1);
    put_big(out, OP_INVOKESTATIC << 16 | constants->hook, 3);
}

static void put_instruction(buffer *out, code_plan *plan, const instruction *each) {
    cursor rest = each->bytes;
    for (uint32_t place = each->first_jump; place != 0; place = next_jump(each, place)) {
        put_bytes(out, take_bytes(&rest, (size_t)(each->bytes.at + place - rest.at)));
        take_bytes(&rest, each->jump_bytes);
        int64_t offset =
            (int64_t)plan_jump(plan, each->pc, jump_target(each, place)) - plan_moved(plan, each->pc);
        if (each->jump_bytes == 2 && offset != (int16_t)offset)
            plan_refuse(plan, "one of its jumps would pass 32 KiB");
        put_big(out, (uint32_t)offset, each->jump_bytes);
    }
    put_bytes(out, rest);
}

static void put_code(buffer *out, code_plan *plan, bool is_static, const hook_constants *constants) {
    uint32_t handlers = 1U + plan->is_constructor;
    put_big(out, plan_body_end(plan) + handlers * HANDLER_BYTES, 4);
    put_hook(out, constants, HOOK_ENTER, !is_static && !plan->is_constructor);
    instruction each;
    for (uint32_t pc = 0; instruction_at(plan->code, pc, &each); pc = instruction_end(&each)) {
        bool chains = plan->is_constructor && pc == plan->chain_pc;
        if (is_return(&each)) put_hook(out, constants, HOOK_RETURN, false);
        if (chains && plan->announces_chain) put_hook(out, constants, HOOK_CHAIN, false);
        put_instruction(out, plan, &each);
        if (chains) put_hook(out, constants, HOOK_BIND, true);
    }
    for (uint32_t i = 0; i < handlers; i++) {
        put_hook(out, constants, HOOK_THROW, false);
        put_big(out, OP_ATHROW, 1);
    }
}

static void put_handler(buffer *out, uint32_t start, uint32_t end, uint32_t handler, uint32_t type) {
    put_big(out, start << 16 | end, 4);
    put_big(out, handler << 16 | type, 4);
}

/* Ours come last. The verifier lets none cover the chained call. */
static void put_handlers(buffer *out, code_plan *plan, cursor *in) {
    uint32_t count = take_big(in, 2);
    if (count > UINT16_MAX - 2) plan_refuse(plan, "it has too many exception handlers");
    put_big(out, count + 1 + plan->is_constructor, 2);
    for (cursor rows = take_bytes(in, count * HANDLER_ROW_BYTES); cursor_left(&rows) > 0;) {
        uint32_t start = take_big(&rows, 2);
        uint32_t end = take_big(&rows, 2);
        uint32_t handler = plan_jump(plan, start, take_big(&rows, 2));
        if (plan->is_constructor && start <= plan->chain_pc && end > plan->chain_pc)
            plan_refuse(plan, UNUSUAL_CONSTRUCTOR);
        put_handler(out, plan_moved(plan, start), plan_moved(plan, end), handler, take_big(&rows, 2));
    }
    uint32_t end = plan_body_end(plan);
    uint32_t chained_call = plan_moved(plan, plan->chain_pc) + HOOK_BYTES * (uint32_t)plan->announces_chain;
    put_handler(out, plan->is_constructor ? chained_call + CHAINED_CALL_BYTES : HOOK_BYTES, end, end, 0);
    if (plan->is_constructor) put_handler(out, HOOK_BYTES, chained_call, end + HANDLER_BYTES, 0);
}

/* For line numbers and the ranges of locals, which may name any byte. The first hook is part of what began at
 * 0. */
static uint32_t roughly_moved(const code_plan *plan, uint32_t pc) {
    if (pc == 0) return 0;
    if (pc >= plan->moved.count) pc = (uint32_t)plan->moved.count - 1;
    return plan->moved.items[pc] ? plan->moved.items[pc] : UINT32_MAX;
}

static void put_debug_table(buffer *out, code_plan *plan, cursor in, bool is_of_locals) {
    uint32_t count = take_big(&in, 2);
    put_big(out, count, 2);
    for (; count > 0 && !in.failed; count--) {
        uint32_t start = take_big(&in, 2);
        uint32_t end = roughly_moved(plan, start + (is_of_locals ? take_big(&in, 2) : 0));
        start = roughly_moved(plan, start);
        if (start == UINT32_MAX || end == UINT32_MAX)
            plan_refuse(plan, "its debugging tables point into instructions");
        put_big(out, start, 2);
        if (is_of_locals) put_big(out, end - start, 2);
        put_bytes(out, take_bytes(&in, is_of_locals ? 6 : 2));
    }
    if (in.failed) plan_refuse(plan, MALFORMED);
}

/* The JVM reads no others, and they may hold offsets. */
enum { ONE_ITEM = 64, RESERVED = 128, ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
enum { TYPE_UNINITIALIZED_THIS = 6, TYPE_OBJECT = 7, TYPE_UNINITIALIZED = 8 };

typedef struct frame_copier {
    buffer *out;
    code_plan *plan;
    cursor in;
    int64_t old_pc;
    int64_t new_pc;
} frame_copier;

static void copy_types(frame_copier *self, uint32_t count) {
    for (; count > 0 && !self->in.failed; count--) {
        uint32_t tag = take_big(&self->in, 1);
        put_big(self->out, tag, 1);
        if (tag == TYPE_OBJECT) put_big(self->out, take_big(&self->in, 2), 2);
        if (tag == TYPE_UNINITIALIZED) put_big(self->out, plan_moved(self->plan, take_big(&self->in, 2)), 2);
        if (tag == TYPE_UNINITIALIZED_THIS && self->old_pc > self->plan->chain_pc)
            plan_refuse(self->plan, UNUSUAL_CONSTRUCTOR);
    }
}

static void put_frame_head(frame_copier *self, uint32_t kind, uint32_t pc) {
    put_big(self->out, kind, 1);
    put_big(self->out, (uint32_t)(pc - self->new_pc - 1), 2);
    self->new_pc = pc;
}

/* Always in the forms with a long offset. */
static void copy_frame(frame_copier *self) {
    uint32_t kind = take_big(&self->in, 1);
    if (kind >= RESERVED && kind < ONE_ITEM_EXTENDED) cursor_fail(&self->in);
    self->old_pc += 1 + (kind < RESERVED ? kind % ONE_ITEM : take_big(&self->in, 2));
    if (kind < RESERVED) kind = kind < ONE_ITEM ? SAME_EXTENDED : ONE_ITEM_EXTENDED;
    put_frame_head(self, kind, plan_jump(self->plan, (uint32_t)self->old_pc, self->old_pc));
    if (kind == ONE_ITEM_EXTENDED) copy_types(self, 1);
    if (kind > SAME_EXTENDED && kind < FULL) copy_types(self, kind - SAME_EXTENDED);
    for (int list = 0; kind == FULL && list < 2; list++) {
        uint32_t count = take_big(&self->in, 2);
        put_big(self->out, count, 2);
        copy_types(self, count);
    }
}

/* The contents of a StackMapTable (JVMS 4.7.4): the old frames, moved, and one for each handler that is
 * added. `old` is empty if the method had none. */
static void put_stack_maps(buffer *out, code_plan *plan, cursor old, uint32_t throwable_class) {
    frame_copier self = {out, plan, old, -1, -1};
    uint32_t count = cursor_left(&old) ? take_big(&self.in, 2) : 0;
    uint32_t handlers = 1U + plan->is_constructor;
    put_big(out, count + handlers, 2);
    for (; count > 0 && !self.in.failed; count--) copy_frame(&self);
    if (self.in.failed || cursor_left(&self.in) > 0) plan_refuse(plan, MALFORMED);
    /* The second is for a constructor's code before its chained call. */
    for (uint32_t i = 0; i < handlers; i++) {
        put_frame_head(&self, FULL, plan_body_end(plan) + i * HANDLER_BYTES);
        put_big(out, i, 2);
        if (i == 1) put_big(out, TYPE_UNINITIALIZED_THIS, 1);
        put_big(out, 1, 2);
        put_big(out, TYPE_OBJECT << 16 | throwable_class, 3);
    }
}

static void put_attributes(buffer *out, code_plan *plan, cursor *in, const hook_constants *constants) {
    buffer kept = {0};
    uint32_t kept_count = 0;
    cursor stack_maps = {0};
    for (uint32_t count = take_big(in, 2); count > 0 && !in->failed; count--) {
        uint32_t name_index = take_big(in, 2);
        cursor name = constant_text(plan->file, name_index);
        cursor contents = take_bytes(in, take_big(in, 4));
        if (bytes_are(name, "StackMapTable")) stack_maps = contents;
        bool is_of_locals =
            bytes_are(name, "LocalVariableTable") || bytes_are(name, "LocalVariableTypeTable");
        if (!is_of_locals && !bytes_are(name, "LineNumberTable")) continue;
        size_t begun = attribute_begin(&kept, name_index);
        put_debug_table(&kept, plan, contents, is_of_locals);
        attribute_end(&kept, begun);
        kept_count++;
    }
    if (plan->file->major_version >= FIRST_VERSION_WITH_STACK_MAPS) {
        size_t begun = attribute_begin(&kept, constants->stack_map_name);
        put_stack_maps(&kept, plan, stack_maps, constants->throwable_class);
        attribute_end(&kept, begun);
        kept_count++;
    }
    if (kept_count > UINT16_MAX) plan_refuse(plan, MALFORMED);
    put_big(out, kept_count, 2);
    put_bytes(out, cursor_over(kept.bytes, kept.size));
    out->failed |= kept.failed;
    buffer_free(&kept);
}

void code_rewrite(buffer *out, code_plan *plan, cursor attribute, bool is_static,
                  const hook_constants *constants) {
    uint32_t stack = take_big(&attribute, 2);
    uint32_t locals = take_big(&attribute, 2);
    plan->code = take_bytes(&attribute, take_big(&attribute, 4));
    plan_make(plan);
    stack = (stack ? stack : 1) + HOOK_STACK;
    if (stack > UINT16_MAX) plan_refuse(plan, "its operand stack is too deep");
    if (plan->obstacle) return;
    put_big(out, stack << 16 | locals, 4);
    put_code(out, plan, is_static, constants);
    put_handlers(out, plan, &attribute);
    put_attributes(out, plan, &attribute, constants);
    if (attribute.failed || cursor_left(&attribute) > 0) plan_refuse(plan, MALFORMED);
}

#include "agent/calls/bytecode/stack_maps.h"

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

static void put_head(frame_copier *self, uint32_t kind, uint32_t pc) {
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
    put_head(self, kind, plan_jump(self->plan, (uint32_t)self->old_pc, self->old_pc));
    if (kind == ONE_ITEM_EXTENDED) copy_types(self, 1);
    if (kind > SAME_EXTENDED && kind < FULL) copy_types(self, kind - SAME_EXTENDED);
    for (int list = 0; kind == FULL && list < 2; list++) {
        uint32_t count = take_big(&self->in, 2);
        put_big(self->out, count, 2);
        copy_types(self, count);
    }
}

void stack_maps_put(buffer *out, code_plan *plan, cursor old, uint32_t throwable_class) {
    frame_copier self = {out, plan, old, -1, -1};
    uint32_t count = cursor_left(&old) ? take_big(&self.in, 2) : 0;
    uint32_t handlers = 1U + plan->is_constructor;
    put_big(out, count + handlers, 2);
    for (; count > 0 && !self.in.failed; count--) copy_frame(&self);
    if (self.in.failed || cursor_left(&self.in) > 0) plan_refuse(plan, MALFORMED);
    /* The second is for a constructor's code before its chained call. */
    for (uint32_t i = 0; i < handlers; i++) {
        put_head(&self, FULL, plan_body_end(plan) + i * HANDLER_BYTES);
        put_big(out, i, 2);
        if (i == 1) put_big(out, TYPE_UNINITIALIZED_THIS, 1);
        put_big(out, 1, 2);
        put_big(out, TYPE_OBJECT << 16 | throwable_class, 3);
    }
}

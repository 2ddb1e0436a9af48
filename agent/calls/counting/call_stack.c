#include "agent/calls/counting/call_stack.h"

#include "agent/calls/names.h"

/* For each constructor. Further calls are counted as its class's, with no instance. */
enum { MOST_WAITING = 256 };

static traced_frame *top_of(const call_stack *self) {
    return self->frames.count ? &self->frames.items[self->frames.count - 1] : NULL;
}

static void count(call_stack *self, tally_row row) {
    self->lacks_memory |= !tally_add(self->counts, row, self->room);
}

static void count_call_from(call_stack *self, const traced_frame *caller, call_side callee, bool constructs) {
    tally_row row = {caller ? caller->side : (call_side){0}, callee, constructs, 1};
    if (caller && caller->stage != FRAME_RUNNING) {
        for (size_t i = self->waiting.count; i-- > caller->first_waiting;) {
            tally_row *same = &self->waiting.items[i];
            if (same->callee.object != callee.object || same->callee.method != callee.method ||
                same->callee.type != callee.type || same->constructs != constructs)
                continue;
            same->count++;
            return;
        }
        if (self->waiting.count - caller->first_waiting < MOST_WAITING && array_push(&self->waiting, row))
            return;
        row.caller.object = HL_FOLDED;
    }
    count(self, row);
}

/* For the top frame, a constructor's, once its receiver is known or never will be. */
static void settle(call_stack *self, traced_frame *frame) {
    for (size_t i = frame->first_waiting; i < self->waiting.count; i++) {
        tally_row row = self->waiting.items[i];
        row.caller = frame->side;
        /* It was chained to through an untraced class. */
        if (row.callee.object == row.caller.object && row.callee.object != HL_FOLDED) row.constructs = false;
        count(self, row);
    }
    self->waiting.count = frame->first_waiting;
    frame->stage = FRAME_RUNNING;
    count_call_from(self, frame > self->frames.items ? frame - 1 : NULL, frame->side,
                    !frame->is_chained && frame->side.object != 0);
}

static bool is_chained_to(const traced_frame *top, const traced_method *facts) {
    return top && top->stage == FRAME_CHAINING && facts->chained_class != 0 &&
           facts->owner == names_facts(top->side.method)->chained_class;
}

static void enter(call_stack *self, call_side side) {
    const traced_method *facts = names_facts(side.method);
    const traced_frame *caller = top_of(self);
    if (side.type == 0) side.type = facts->owner;
    traced_frame frame = {side, FRAME_RUNNING, is_chained_to(caller, facts), self->waiting.count};
    if (facts->chained_class == 0) {
        count_call_from(self, caller, side, false);
    } else {
        frame.stage = FRAME_UNBOUND;

        if (caller && frame.is_chained) frame.side.type = caller->side.type;
    }
    self->lacks_memory |= !array_push(&self->frames, frame);
}

/* An exception ends a constructor, and with it those that chained to it. */
void call_stack_drop_top(call_stack *self) {
    for (traced_frame *frame = top_of(self); frame;) {
        if (frame->stage != FRAME_RUNNING) settle(self, frame);
        self->frames.count--;
        if (!frame->is_chained) return;
        call_side thrown = frame->side;
        frame = top_of(self);
        if (frame) frame->side = (call_side){thrown.object, thrown.type, frame->side.method};
    }
}

static bool awaits(const traced_frame *frame, hook_event event) {
    if (event == HOOK_BIND) return frame->stage != FRAME_RUNNING;
    if (event == HOOK_THROW) return frame->stage != FRAME_CHAINING;
    return frame->stage == (event == HOOK_CHAIN ? FRAME_UNBOUND : FRAME_RUNNING);
}

/* Drops the frames above it, which were left behind. Null for a method that began before the tracing. */
static traced_frame *return_to(call_stack *self, hook_event event, uint32_t method) {
    size_t depth = self->frames.count;
    while (depth > 0 && !(self->frames.items[depth - 1].side.method == method &&
                          awaits(&self->frames.items[depth - 1], event)))
        depth--;
    if (depth == 0) return NULL;
    self->frames.items[depth < self->frames.count ? depth : 0].is_chained = false;
    while (self->frames.count > depth) call_stack_drop_top(self);
    return top_of(self);
}

void call_stack_note(call_stack *self, hook_event event, call_side side) {
    if (event == HOOK_ENTER) enter(self, side);
    traced_frame *frame = event == HOOK_ENTER ? NULL : return_to(self, event, side.method);
    if (!frame) return;
    if (event == HOOK_RETURN) self->frames.count--;
    if (event == HOOK_THROW) call_stack_drop_top(self);
    if (event == HOOK_CHAIN) frame->stage = FRAME_CHAINING;
    if (event == HOOK_BIND && side.type != 0) frame->side = side;
    if (event == HOOK_BIND) settle(self, frame);
}

bool call_stack_may_be_over(const call_stack *self) {
    for (size_t i = 0; i < self->frames.count; i++) {
        if (self->frames.items[i].stage != FRAME_CHAINING) return false;
    }
    return true;
}

uint32_t call_stack_doubt(const call_stack *self, uint32_t method, size_t *count) {
    const traced_frame *top = top_of(self);
    if (!top || top->stage != FRAME_CHAINING || is_chained_to(top, names_facts(method))) return 0;
    uint32_t owner = names_facts(top->side.method)->owner;
    *count = 0;
    for (const traced_frame *each = self->frames.items; each <= top; each++) {
        const traced_method *facts = names_facts(each->side.method);
        *count += facts->owner == owner && facts->chained_class != 0;
    }
    return owner;
}

void call_stack_free(call_stack *self) {
    if (!self) return;
    array_free(&self->frames);
    array_free(&self->waiting);
    free(self);
}

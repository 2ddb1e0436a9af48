#include "gclog/sequence.h"

#include "gclog/naming.h"
#include "gclog/scan.h"

void sequence_open(sequence *self, gc_listener listener) {
    *self = (sequence){.listener = listener};
    runs_open(&self->clock, &self->listener);
}

static void tell(const sequence *self, gc_event *event) {
    event->collector = self->clock.stretch.collector;
    if (self->listener.event) self->listener.event(self->listener.context, event);
}

static void release(sequence *self) {
    if (self->is_holding) tell(self, &self->held);
    self->is_holding = false;
}

void sequence_end(sequence *self) {
    release(self);
    runs_end(&self->clock);
}

void sequence_start(sequence *self, gc_stamp stamp, gc_collector collector) {
    release(self);
    runs_note_start(&self->clock, stamp);
    sequence_suggest(self, collector);
    self->has_seen_start = true;
}

/* The inner one begins later, so it has the higher id, and ends first. */
static bool encloses(const gc_event *outer, const gc_event *inner) {
    if (!(outer->id < inner->id && outer->ns >= inner->ns)) return false;
    if (begins(outer->kind, "Pause Young")) return inner->is_full && inner->id - outer->id <= 2;
    return begins(outer->kind, "Pause Remark") && begins(inner->cause, "CMS Final Remark");
}

void sequence_add(sequence *self, gc_event *event, gc_stamp stamp, bool stamps_end) {
    if (event->type == GC_PAUSE) {
        event->is_full |= self->is_upgrading && begins(event->kind, "Pause Degenerated");
        self->is_upgrading = false;
    }
    if (self->is_holding && event->type == GC_PAUSE && encloses(event, &self->held)) {
        event->is_full = self->held.is_full;
        self->is_holding = false;
    } else if (runs_is_restart(&self->clock, event, stamp)) {
        sequence_end(self);
    }
    /* A phase of CMS may end between the inner pause and the outer. */
    if (event->type != GC_CONCURRENT || self->clock.stretch.collector != CMS) release(self);
    if (!sequence_knows_collector(self)) sequence_suggest(self, collector_of_event(event));
    runs_place(&self->clock, event, stamp, stamps_end);
    if (event->type == GC_PAUSE) {
        self->held = *event;
        self->is_holding = true;
    } else {
        tell(self, event);
    }
}

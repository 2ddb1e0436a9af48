#include "analysis/gc/capacity.h"

#include "gclog/scan.h"

static void begin_stretch(capacity *self) {
    self->cycle_end = gc_event_of(GC_CYCLE);
    self->first_at = self->first_bytes = self->latest_at = self->latest_bytes = NAN;
    self->is_swept = false;
}

void capacity_open(capacity *self) {
    *self = (capacity){0};
    for (size_t i = 0; i < HEAP_MEASURES; i++) self->measures[i] = (extent){NAN, NAN, NAN, 0, 0};
    begin_stretch(self);
}

static void measure(capacity *self, heap_measure which, double bytes) {
    extent *old = &self->measures[which];
    if (!isnan(bytes))
        *old = (extent){fmin(old->least, bytes), fmax(old->most, bytes), bytes, old->sum + bytes,
                        old->count + 1};
}

static void note_result(capacity *self, const gc_event *event, bool is_concurrent, bool is_whole) {
    if (isnan(event->after)) return;
    measure(self, HEAP_AFTER, event->after);
    if (is_concurrent) measure(self, HEAP_AFTER_CONCURRENT, event->after);
    if (event->is_full) measure(self, HEAP_AFTER_FULL, event->after);
    exhaustion_add_collection(&self->room, event, is_whole, self->allocated);
    if (self->reading_count++ == 0) self->has_times = !isnan(event->at);
    double at = self->has_times ? event->at + gc_event_seconds(event) : (double)self->reading_count;
    floors_add(
        &self->floors,
        (heap_floor){.at = at, .allocated = self->allocated, .bytes = event->after, .is_whole = is_whole});
}

static bool is_young(const gc_event *event) {
    return strstr(event->kind, "(Young)") || strstr(event->kind, "(YOUNG)") || begins(event->kind, "Minor");
}

static void end_cycle(capacity *self) {
    note_result(self, &self->cycle_end, true, !is_young(&self->cycle_end));
    self->cycle_end.after = NAN;
}

/* No line says that a cycle is over, and the phase that frees its garbage has changed over the years. */
static void follow_shenandoah(capacity *self, const gc_event *event) {
    const char *kind = event->kind;
    if (begins_with_any(kind, "Pause Init Mark|Pause Full|Pause Degenerated|Pause Final Mark"))
        end_cycle(self);
    if (begins(kind, "Concurrent evacuation")) self->cycle_end.after = NAN;
    if (!isnan(event->after) &&
        begins_with_any(kind, "Concurrent cleanup|Concurrent reset bitmaps|Pause Final Update Refs"))
        self->cycle_end = *event;
    if (event->is_full || begins(kind, "Pause Degenerated"))
        note_result(self, event, !event->is_full, event->is_full || !is_young(event));
}

static void follow_pause(capacity *self, const gc_event *event) {
    const char *kind = event->kind;
    bool only_marks = begins_with_any(kind, "Pause Remark|GC remark|GC (CMS") ||
                      (begins(kind, "Pause Initial Mark") && event->collector != G1);
    if (only_marks && !event->is_full) return;
    bool ends_cycle = self->is_swept || begins_with_any(kind, "Pause Cleanup|GC cleanup");
    bool is_mixed = strstr(kind, "(Mixed)") || strstr(kind, "(mixed)") || begins(kind, "Pause Mixed");
    note_result(self, event, ends_cycle && !event->is_full, ends_cycle || is_mixed || event->is_full);
    self->is_swept = false;
}

static void count_allocation(capacity *self, const gc_event *event) {
    if (isnan(self->first_bytes)) {
        self->first_at = event->at;
        self->first_bytes = self->latest_bytes = event->before;
    }
    if (!isnan(event->reclaimed)) {
        self->allocated += event->reclaimed + event->after - self->latest_bytes;
    } else {
        self->allocated +=
            fmax(0, event->before - self->latest_bytes) + fmax(0, event->after - event->before);
        self->is_allocation_least |= event->collector == ZGC;
    }
    self->latest_at = event->at + gc_event_seconds(event);
    self->latest_bytes = event->after;
}

void capacity_add(capacity *self, const gc_event *event) {
    measure(self, HEAP_BEFORE, event->before);
    measure(self, HEAP_COMMITTED, event->committed);
    if (!isnan(event->after) && !isnan(event->at)) count_allocation(self, event);
    if (event->type == GC_STALL) {
        exhaustion_add_stall(&self->room, event);
    } else if (event->collector == SHENANDOAH) {
        follow_shenandoah(self, event);
    } else if (event->type == GC_PAUSE) {
        follow_pause(self, event);
    } else if (event->type == GC_CYCLE) {
        note_result(self, event, true, !is_young(event));
    } else {
        self->is_swept |= begins_with_any(event->kind, "Concurrent Sweep|CMS-concurrent-sweep");
    }
}

static double span_of(const trend *judged) {
    return judged->floor_count ? judged->floors[judged->floor_count - 1].at - judged->floors[0].at : 0;
}

void capacity_end_stretch(capacity *self, const gc_stretch *stretch) {
    end_cycle(self);
    if (!isnan(self->first_bytes)) {
        self->allocated += stretch->has_start ? self->first_bytes : 0;
        self->allocating_seconds += self->latest_at - (stretch->has_start ? stretch->from : self->first_at);
    }
    begin_stretch(self);
    if (stretch->ends_in_gap || self->reading_count == 0) return;
    trend judged = floor_trend_judge(&self->floors);
    exhaustion_end(&self->room);
    if (self->room.is_found) judged.verdict = TREND_EXHAUSTED;
    if (judged.verdict > self->judged.verdict ||
        (judged.verdict == self->judged.verdict && span_of(&judged) >= span_of(&self->judged))) {
        self->judged = judged;
        self->judged_room = self->room;
        self->judged_run = stretch->run;
        self->is_trend_timed = self->has_times;
    }
    self->floors = (floor_series){0};
    self->room = (exhaustion){0};
    self->reading_count = 0;
}

double capacity_allocation_rate(const capacity *self) {
    return self->allocating_seconds > 0 && self->allocated > 0 ? self->allocated / self->allocating_seconds
                                                               : NAN;
}

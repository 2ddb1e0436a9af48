#include "analysis/gc/gc_figures.h"

void gc_figures_open(gc_figures *self, time_window window, bool wants_chart) {
    *self = (gc_figures){.window = window, .wants_chart = wants_chart, .from = NAN, .to = NAN, .origin = NAN};
    capacity_open(&self->heap);
}

/* An edge of the window may cut it. */
static double ns_within(time_window window, const gc_event *event) {
    double before = fmax(0, window.from - event->at);
    double after = fmax(0, event->at + event->ns / 1e9 - window.to);
    return before + after > 0 ? fmax(0, event->ns - (before + after) * 1e9) : event->ns;
}

static void on_event(void *context, const gc_event *event) {
    gc_figures *self = context;
    if (event->type == GC_PAUSE) self->stretch_pause_ns += ns_within(self->window, event);
    if (!window_holds(self->window, event) || self->lacks_memory) return;
    self->event_count++;
    capacity_add(&self->heap, event);
    size_t group = 0;
    double at = isnan(event->at) ? (double)self->event_count : event->at;
    self->lacks_memory = !latency_add(&self->times, event, &group) ||
                         (self->wants_chart && !chart_add(&self->chart, event, at, group));
}

static void on_stretch(void *context, const gc_stretch *whole) {
    gc_figures *self = context;
    gc_stretch stretch = *whole;
    if (stretch.from < self->window.from) {
        stretch.from = self->window.from;
        stretch.has_start = false;
    }
    if (stretch.to > self->window.to) stretch.to = self->window.to;
    capacity_end_stretch(&self->heap, &stretch);
    self->has_collector[stretch.collector] = true;
    self->runs_without_start += stretch.run > self->runs && stretch.run > 1 && !whole->has_start;
    self->runs = stretch.run;
    self->gaps += stretch.ends_in_gap;
    self->origin = stretch.origin;
    self->is_uptime = stretch.is_uptime;
    if (stretch.to >= stretch.from) {
        self->from = fmin(self->from, stretch.from);
        self->to = fmax(self->to, stretch.to);
        self->running_seconds += stretch.to - stretch.from;
        self->paused_seconds += self->stretch_pause_ns / 1e9;
    }
    self->stretch_pause_ns = 0;
    self->lacks_memory |= !chart_break(&self->chart);
}

static void on_unknown_line(void *context, const gc_line *line) {
    gc_figures *self = context;
    self->unknown_lines++;
    if (line->is_loss && self->lost_lines++ == 0)
        self->first_lost = (gc_line){line->file, line->number, "", true};
}

gc_listener gc_figures_listener(gc_figures *self) {
    return (gc_listener){self, on_event, on_stretch, on_unknown_line};
}

void gc_figures_free(gc_figures *self) {
    latency_free(&self->times);
    chart_free(&self->chart);
}

double gc_figures_throughput(const gc_figures *self) {
    /* A lone pause says nothing of the time around it. Stamps are in whole ms. */
    if (!(self->running_seconds > 0) ||
        (self->times.pauses.count == 1 && self->running_seconds < self->paused_seconds + 0.002))
        return NAN;
    return fmax(0, 100 * (self->running_seconds - self->paused_seconds) / self->running_seconds);
}

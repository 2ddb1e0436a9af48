#include "gclog/runs.h"

#include "gclog/scan.h"

/* A JVM that names its collector later than this counts from something else, as timenanos does. */
#define LONGEST_START_SECONDS 600
/* Threads write their lines a little out of order. */
#define DISORDER_SECONDS 1
#define DISORDER_IDS 2

static void begin(run_clock *self, uint32_t run) {
    self->stretch = (gc_stretch){.run = run, .from = NAN, .to = NAN, .origin = self->earlier_origin};
    self->has_events = false;
    self->offset = self->before_silence = self->latest_uptime = self->highest_id = NAN;
}

void runs_open(run_clock *self, const gc_listener *listener) {
    *self = (run_clock){.listener = listener, .earlier_origin = NAN, .earlier_end = NAN};
    begin(self, 1);
}

static void tell(const run_clock *self) {
    if (self->listener->stretch) self->listener->stretch(self->listener->context, &self->stretch);
}

void runs_end(run_clock *self) {
    if (!self->has_events) return;
    tell(self);
    self->earlier_origin = self->stretch.origin;
    self->earlier_end = fmax(self->earlier_end, self->stretch.to);
    begin(self, self->stretch.run + 1);
}

static void set_axis(run_clock *self, gc_stamp stamp, double seconds_before) {
    self->counts_uptime = !isnan(stamp.uptime);
    double count = self->counts_uptime ? stamp.uptime : stamp.wall;
    double first = self->counts_uptime && self->stretch.has_start ? 0 : count - seconds_before;
    self->stretch.is_uptime = self->counts_uptime && isnan(self->earlier_end);
    self->offset = stamp.wall - self->earlier_origin - count;
    if (isnan(self->offset)) self->offset = self->stretch.is_uptime ? 0 : fmax(0, self->earlier_end) - first;
    self->stretch.from = first + self->offset;
    self->stretch.origin = self->earlier_origin;
    self->stretch.to = NAN;
}

static double on_axis(run_clock *self, gc_stamp stamp) {
    double at = (self->counts_uptime ? stamp.uptime : stamp.wall) + self->offset;
    if (isnan(self->stretch.origin)) self->stretch.origin = stamp.wall - at;
    return isnan(at) ? stamp.wall - self->stretch.origin : at;
}

void runs_note_time(run_clock *self, gc_stamp stamp) {
    if (isnan(stamp.uptime) && isnan(stamp.wall)) return;
    if (isnan(self->offset)) set_axis(self, stamp, 0);
    double at = on_axis(self, stamp);
    if (at > self->stretch.to + DISORDER_SECONDS && !self->counts_uptime)
        self->before_silence = self->stretch.to;
    if (at > self->stretch.to || isnan(self->stretch.to)) self->stretch.to = at;
}

void runs_note_start(run_clock *self, gc_stamp stamp) {
    if (!isnan(self->before_silence)) self->stretch.to = self->before_silence;
    runs_end(self);
    begin(self, self->stretch.run);
    self->stretch.has_start = !(stamp.uptime > LONGEST_START_SECONDS);
    runs_note_time(self, stamp);
}

bool runs_is_restart(const run_clock *self, const gc_event *event, gc_stamp stamp) {
    if (event->type != GC_PAUSE)
        return stamp.uptime < self->latest_uptime / 2 &&
               stamp.uptime < self->latest_uptime - DISORDER_SECONDS;
    if (stamp.uptime < self->latest_uptime - DISORDER_SECONDS || stamp.uptime < self->latest_uptime / 2)
        return true;
    return event->id == 0 && self->highest_id > 1 &&
           begins_with_any(event->kind, "Pause Young|Pause Init Mark|Pause Mark Start");
}

static void skip_gap(run_clock *self, double at) {
    self->stretch.to = fmin(self->stretch.to, self->before_silence);
    self->stretch.ends_in_gap = true;
    tell(self);
    self->stretch.ends_in_gap = self->stretch.has_start = false;
    self->stretch.from = self->stretch.to = at;
}

void runs_place(run_clock *self, gc_event *event, gc_stamp stamp, bool stamps_end) {
    double seconds = gc_event_seconds(event);
    double lead = stamps_end ? seconds : 0;
    bool has_stamp = !isnan(stamp.uptime) || !isnan(stamp.wall);
    /* The lines before the first event may have been the program's. */
    bool is_misled = !self->has_events && self->counts_uptime == isnan(stamp.uptime);
    if (has_stamp && (isnan(self->offset) || is_misled)) set_axis(self, stamp, lead);
    if (!has_stamp && !self->has_events) self->offset = self->stretch.from = self->stretch.to = NAN;
    event->run = self->stretch.run;
    event->start = (gc_stamp){stamp.uptime - lead, stamp.wall - lead};
    event->at = has_stamp ? on_axis(self, stamp) - lead : self->stretch.to;
    if (self->has_changed_file && event->id > self->highest_id + DISORDER_IDS) skip_gap(self, event->at);
    if (event->type == GC_PAUSE) self->stretch.from = fmin(self->stretch.from, event->at);
    self->stretch.to = fmax(self->stretch.to, event->at + seconds);
    if (!isnan(stamp.uptime)) self->latest_uptime = stamp.uptime;
    self->highest_id = fmax(self->highest_id, event->id);
    self->before_silence = NAN;
    self->has_changed_file &= isnan(event->id);
    self->has_events = true;
}

/* Puts events on one axis of time, and finds where a JVM was restarted or a file is missing. */
#ifndef GCLOG_RUNS_H
#define GCLOG_RUNS_H

#include "gclog/event.h"

typedef struct run_clock {
    const gc_listener *listener;
    gc_stretch stretch;
    bool has_events;
    bool counts_uptime;    /* and not the wall clock */
    double offset;         /* from that count to the axis; NAN until a line has a stamp */
    double before_silence; /* where the stretch stood before lines that may be the next JVM's first */
    double latest_uptime;  /* of an event */
    double highest_id;
    bool has_changed_file; /* since the last event */
    double earlier_origin; /* as the earlier runs left them */
    double earlier_end;
} run_clock;

void runs_open(run_clock *self, const gc_listener *listener);

/* A line that a JVM writes as it starts. */
void runs_note_start(run_clock *self, gc_stamp stamp);

/* Any other line of the JVM's that is no event. */
void runs_note_time(run_clock *self, gc_stamp stamp);

/* Whether it must be another JVM's. If so, call runs_end. */
bool runs_is_restart(const run_clock *self, const gc_event *event, gc_stamp stamp);

/* Sets its run and its start, from the stamp of its start or of its end. */
void runs_place(run_clock *self, gc_event *event, gc_stamp stamp, bool stamps_end);

void runs_end(run_clock *self);

#endif

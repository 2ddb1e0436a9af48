/* Throughput, latency and capacity from a GC log, in memory that does not grow with it. */
#ifndef ANALYSIS_GC_FIGURES_H
#define ANALYSIS_GC_FIGURES_H

#include "analysis/gc/capacity.h"
#include "analysis/gc/chart.h"
#include "analysis/gc/latency.h"

typedef struct time_window {
    double from; /* on the log's axis; either may be NAN */
    double to;
} time_window;

static inline bool window_holds(time_window window, const gc_event *event) {
    return !(event->at < window.from || event->at > window.to);
}

typedef struct gc_figures {
    time_window window;
    bool wants_chart;

    latency times;
    capacity heap;
    gc_chart chart;
    uint64_t event_count;
    uint64_t unknown_lines;
    uint64_t lost_lines; /* those of them that are parts of events */
    gc_line first_lost;  /* without its text */
    bool has_collector[COLLECTOR_COUNT];
    uint32_t runs;
    uint32_t runs_without_start; /* after the first */
    uint32_t gaps;
    double from; /* on the axis */
    double to;
    double origin;
    bool is_uptime;
    double running_seconds; /* these two count only the stretches that have times */
    double paused_seconds;
    double stretch_pause_ns;
    bool lacks_memory;
} gc_figures;

void gc_figures_open(gc_figures *self, time_window window, bool wants_chart);
gc_listener gc_figures_listener(gc_figures *self);
void gc_figures_free(gc_figures *self);

/* In percent, or NAN. */
double gc_figures_throughput(const gc_figures *self);

#endif

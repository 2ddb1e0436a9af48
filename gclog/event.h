/* What a GC log tells. A figure that the log does not give is NAN. */
#ifndef GCLOG_EVENT_H
#define GCLOG_EVENT_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum gc_type { GC_PAUSE, GC_CONCURRENT, GC_CYCLE, GC_STALL, GC_TYPE_COUNT } gc_type;

typedef enum gc_collector {
    NO_COLLECTOR,
    SERIAL,
    PARALLEL,
    CMS,
    G1,
    SHENANDOAH,
    ZGC,
    EPSILON,
    COLLECTOR_COUNT
} gc_collector;

typedef struct gc_stamp {
    double uptime; /* seconds */
    double wall;   /* seconds since 1970 */
} gc_stamp;

#define NO_STAMP ((gc_stamp){NAN, NAN})

enum { GC_NAME_BYTES = 96 };

typedef struct gc_event {
    gc_type type;
    gc_collector collector; /* as far as is known by now */
    bool is_full;           /* it is a full collection, or has one inside */
    uint32_t run;           /* from 1: each start of a JVM begins one */
    double id;
    gc_stamp start;
    double at; /* its start, in seconds on the log's own axis, which goes on through restarts */
    double ns;
    double before; /* bytes */
    double after;
    double committed;
    double limit;     /* the most that the heap may be, roughly; only ZGC says */
    double reclaimed; /* where the log says, since the last event that had it */
    char kind[GC_NAME_BYTES];
    char cause[GC_NAME_BYTES]; /* for a stall, the thread; may be empty */
} gc_event;

/* A time that the log covers without a break. It is told after its events. */
typedef struct gc_stretch {
    uint32_t run;
    gc_collector collector;
    double from; /* on the axis */
    double to;
    double origin;    /* the axis's zero, in seconds since 1970 */
    bool has_start;   /* the JVM's start is in it */
    bool is_uptime;   /* the axis is the JVM's uptime */
    bool ends_in_gap; /* the run goes on in a later file, and what came between is missing */
} gc_stretch;

/* A line that was not understood. */
typedef struct gc_line {
    size_t file; /* from 0, in the order of reading */
    uint64_t number;
    const char *text;
    bool is_loss; /* it is part of an event, which the figures therefore lack */
} gc_line;

/* Any callback may be null. */
typedef struct gc_listener {
    void *context;
    void (*event)(void *context, const gc_event *event);
    void (*stretch)(void *context, const gc_stretch *stretch);
    void (*unknown_line)(void *context, const gc_line *line);
} gc_listener;

gc_event gc_event_of(gc_type type);

const char *gc_type_name(gc_type type);
const char *gc_collector_name(gc_collector collector);

static inline double gc_event_seconds(const gc_event *event) {
    return isnan(event->ns) ? 0 : event->ns / 1e9;
}

#endif

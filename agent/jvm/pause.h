/* Times the pauses of one dump, and tells a callback when to give up. */
#ifndef AGENT_JVM_PAUSE_H
#define AGENT_JVM_PAUSE_H

#include "base/os/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef enum give_up {
    GOING_ON,
    GAVE_UP_CANCELLED,
    GAVE_UP_MAX_PAUSE,
    GAVE_UP_SLOW_DISK,
    GAVE_UP_BACKLOG,
    GAVE_UP_TAG_BUDGET,
    GAVE_UP_SUSPENDED,
    GAVE_UP_MOVING,   /* the collector never stopped moving objects */
    GAVE_UP_EXHAUSTED /* of ids or memory */
} give_up;

struct pause_meter;

/* Keeps other threads from giving out or reading ids. If `hold` gives up, it sets the reason and holds
 * nothing. */
typedef struct id_guard {
    bool (*hold)(struct pause_meter *meter);
    void (*release)(void);
} id_guard;

/* Set the first group and zero the rest. */
typedef struct pause_meter {
    uint64_t allowed_ns;
    const atomic_bool *cancelled;
    const id_guard *guard; /* null while only the recorder handles ids */
    uint64_t total_ns;
    uint32_t count;
    uint64_t started;
    uint64_t deadline;
    uint32_t ticks;
    give_up reason;
} pause_meter;

/* Around any pause or other work that changes ids. */
static inline bool ids_hold(pause_meter *meter) {
    return !meter->guard || meter->guard->hold(meter);
}

static inline void ids_release(const pause_meter *meter) {
    if (meter->guard) meter->guard->release();
}

static inline void pause_begin(pause_meter *meter) {
    uint64_t left = meter->allowed_ns > meter->total_ns ? meter->allowed_ns - meter->total_ns : 0;
    meter->started = monotonic_ns();
    meter->deadline = left < UINT64_MAX - meter->started ? meter->started + left : UINT64_MAX;
    meter->ticks = 0;
}

static inline void pause_end(pause_meter *meter) {
    meter->total_ns += monotonic_ns() - meter->started;
    meter->count++;
}

/* Keeps the first reason. */
static inline void pause_give_up(pause_meter *meter, give_up reason) {
    if (meter->reason == GOING_ON) meter->reason = reason;
}

/* For the work that follows a pause. */
static inline bool is_still_wanted(pause_meter *meter) {
    if (atomic_load_explicit(meter->cancelled, memory_order_relaxed)) pause_give_up(meter, GAVE_UP_CANCELLED);
    return meter->reason == GOING_ON;
}

static inline bool pause_has_time(pause_meter *meter) {
    if (is_still_wanted(meter) && monotonic_ns() >= meter->deadline) pause_give_up(meter, GAVE_UP_MAX_PAUSE);
    return meter->reason == GOING_ON;
}

/* The same for a callback that comes often. */
static inline bool pause_may_go_on(pause_meter *meter) {
    enum { TICKS_PER_CHECK = 1024 };
    return meter->ticks++ % TICKS_PER_CHECK == 0 ? pause_has_time(meter) : meter->reason == GOING_ON;
}

#endif

/* Carries a walk's objects and pointers to the listeners on another thread, through bounded memory.
 * While it is drained, its owner may call the listeners directly. */
#ifndef AGENT_ENGINES_WALK_PIPELINE_H
#define AGENT_ENGINES_WALK_PIPELINE_H

#include "agent/jvm/identity.h"
#include "base/text/error.h"
#include "format/events/hub.h"

#include <pthread.h>

/* Kinds of step that tell of the object `to`. A value's bits are in `size`. An array has its length in
 * `index`, its digest in `size` and its count of elements in `from`, and they lie in the steps that follow.
 */
enum { STEP_VALUE = 253, STEP_STATIC_VALUE, STEP_ARRAY };

/* An object, a pointer, or a pointer and the object that it leads to. */
typedef struct step {
    hl_id from;
    hl_id to;
    uint64_t size;
    const hl_class *type;
    const hl_class *holder;
    uint32_t index;
    uint8_t sighting;
    uint8_t kind; /* 0: no pointer */
    uint8_t strength;
    uint8_t primitive;
} step;

enum { PIPELINE_CHUNKS = 16, CHUNK_STEPS = 1 << 14 };

typedef struct pipeline {
    step *at;
    step *end;
    uint64_t patience_ns;     /* how much longer the walk may wait for room, in all */
    const uint64_t *deadline; /* and when it must stop waiting in any case */

    const hub *listeners;
    step *steps;
    size_t chunk_sizes[PIPELINE_CHUNKS];
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t submitted;
    uint64_t delivered;
    bool discarding;
    bool refused; /* a listener asked to stop */
    bool closing;
} pipeline;

bool pipeline_open(pipeline *line, const hub *listeners, hl_error *error);
void pipeline_close(pipeline *line); /* accepts a zeroed one */

bool pipeline_advance(pipeline *line);

/* How many steps so many bytes of elements take. */
static inline size_t steps_for(size_t bytes) {
    return (bytes + sizeof(step) - 1) / sizeof(step);
}

/* Room for up to a chunk of steps. Null if the wait was too long, or a listener refused. */
static inline step *pipeline_next(pipeline *line, size_t count) {
    if ((size_t)(line->end - line->at) < count && !pipeline_advance(line)) return NULL;
    line->at += count;
    return line->at - count;
}

/* Waits until the listeners are idle, having had every step or, with `discard`, perhaps not.
 * False if one refused. */
bool pipeline_drain(pipeline *line, bool discard);

bool step_deliver(const hub *listeners, const step *next);

#endif

/* What differs between the two ways of keeping ids, and what they share. */
#ifndef AGENT_ENGINES_ENGINE_H
#define AGENT_ENGINES_ENGINE_H

#include "agent/engines/pause.h"
#include "agent/jvm/facts.h"
#include "agent/jvm/roots.h"
#include "agent/jvm/sampler.h"

/* Keeps other threads from giving out ids. If `hold` gives up, it sets the reason and holds nothing. */
typedef struct id_guard {
    bool (*hold)(pause_meter *meter);
    void (*release)(void);
} id_guard;

/* For a whole recording. */
typedef struct knowledge {
    const jvm *vm;
    const recording_options *options;
    const hub *listeners;
    identities ids;
    class_table classes;
    allocations allocations;
    bool wants_peek;       /* so the engine must get ready for it */
    const id_guard *guard; /* null while only the recorder gives out ids */
} knowledge;

/* Around any pause that reads or gives ids. */
static inline bool ids_hold(const knowledge *known, pause_meter *meter) {
    return !known->guard || known->guard->hold(meter);
}

static inline void ids_release(const knowledge *known) {
    if (known->guard) known->guard->release();
}

/* Objects whose ids cost memory outside the heap, as of the latest dump. */
typedef struct exception_counts {
    uint64_t tagged;
    uint64_t in_side_table;
} exception_counts;

/* At one dump. */
typedef struct attempt {
    heap_usage heap;
    uint64_t spare_bytes; /* of native memory */
    pause_meter meter;
    root_list roots;
    exception_counts exceptions;
    bool is_hopeless; /* a later one would fail in the same way */
    hl_error *error;
} attempt;

/* An object that a pass over the whole heap meets. */
typedef struct recognition {
    hl_id id; /* 0 unless this attempt reached it */
    bool is_new;
    uint64_t address; /* 0 unless addresses are recorded */
} recognition;

/* The first member of each engine. A function that fails sets the error or the meter's reason, unless it was
 * a listener that refused. */
typedef struct engine {
    const char *name;
    uint64_t tags_given;
    uint64_t heap_start; /* with the next, the range of addresses, if they are recorded */
    uint64_t heap_bytes;

    /* Before the listeners hear of the dump. */
    bool (*prepare)(struct engine *self, attempt *current);
    /* Delivers the objects and all that names them. It may leave local references in the current frame. */
    bool (*trace)(struct engine *self, attempt *current);
    recognition (*recognise)(struct engine *self, const jlong *tag);
    /* Optional. On any thread, between pauses: the id of an object that has a hash and no tag, or 0. */
    hl_id (*peek)(const struct engine *self, const jvm *vm, jobject object);
    /* After it the listeners are idle. False if the recording cannot go on. */
    bool (*conclude)(struct engine *self, attempt *current, bool is_finished);
    void (*release)(struct engine *self);
} engine;

/* For an attempt that needs more memory than it has. It is false. */
bool attempt_lacks_memory(attempt *current, const recording_options *options, const char *for_what);

#endif

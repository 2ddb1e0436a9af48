/* The interface of an engine, which keeps ids and traces the heap, and what the engines share. */
#ifndef AGENT_ENGINES_ENGINE_H
#define AGENT_ENGINES_ENGINE_H

#include "agent/jvm/buffers.h"
#include "agent/jvm/facts.h"
#include "agent/jvm/pause.h"
#include "agent/jvm/resources.h"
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
    buffer_census buffers;
    resource_gauge resources;
    bool wants_read_id;    /* other threads will call the engine's read_id */
    const id_guard *guard; /* null while only the recorder gives out ids */
} knowledge;

/* Around any pause that reads or gives ids. */
static inline bool ids_hold(const knowledge *known, pause_meter *meter) {
    return !known->guard || known->guard->hold(meter);
}

static inline void ids_release(const knowledge *known) {
    if (known->guard) known->guard->release();
}

/* What an engine counts at a dump, for the status. Its kind names them. */
enum { MAX_ENGINE_FIGURES = 2 };
typedef struct engine_figures {
    uint64_t values[MAX_ENGINE_FIGURES];
} engine_figures;

/* At one dump. */
typedef struct attempt {
    heap_usage heap;
    uint64_t spare_bytes; /* of native memory */
    pause_meter meter;
    root_list roots;
    engine_figures figures;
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
    const struct engine_kind *kind;
    uint64_t tags_given;
    uint64_t kept_bytes; /* of native memory between dumps, as of the latest trace */
    uint64_t heap_start; /* with the next, the range of addresses, if they are recorded */
    uint64_t heap_bytes;

    /* Before the listeners hear of the dump. */
    bool (*prepare)(struct engine *self, attempt *current);
    /* Delivers the objects and all that names them, and adds the buffers to their census. It may leave local
     * references in the current frame. */
    bool (*trace)(struct engine *self, attempt *current);
    recognition (*recognise)(struct engine *self, const jlong *tag);
    /* Optional. On any thread, between pauses: the id of an object that has a hash and no tag, or 0. */
    hl_id (*read_id)(const struct engine *self, const jvm *vm, jobject object);
    /* After it the listeners are idle. False if the recording cannot go on. */
    bool (*conclude)(struct engine *self, attempt *current, bool is_finished);
    void (*release)(struct engine *self);
} engine;

/* An engine, before a recording has one. */
typedef struct engine_kind {
    const char *name;
    const char *figure_names[MAX_ENGINE_FIGURES]; /* keys of the status; the unused are null */

    /* Both are optional, and return START_OK or why the engine cannot run in this JVM. The first may come
     * while the JVM loads, and has no JNI. The second has the recorder's thread, not yet started, and may
     * leave local references in the current frame. Its caller frees the setup with free, whatever it
     * returns. */
    int (*judge)(const jvm *vm, hl_error *error);
    int (*admit)(void **setup, const jvm *vm, jthread thread, hl_error *error);

    /* It borrows the setup, opens the class table, and keeps local references in the current frame. Null on
     * failure. */
    engine *(*create)(knowledge *known, const void *setup, hl_error *error);
} engine_kind;

/* The JVM's own limits do not count our native memory. This is what an attempt may take without getting the
 * JVM killed. */
uint64_t spare_native_bytes(const recording_options *options, const heap_usage *heap);

/* Sets the error of an attempt that needs more memory than it has, and returns false. */
bool attempt_lacks_memory(attempt *current, const recording_options *options, const char *for_what);

#endif

/* The interface of an engine, which keeps ids and traces the heap, and what the engines share. */
#ifndef AGENT_ENGINES_ENGINE_H
#define AGENT_ENGINES_ENGINE_H

#include "agent/jvm/buffers.h"
#include "agent/jvm/facts.h"
#include "agent/jvm/pause.h"
#include "agent/jvm/resources.h"
#include "agent/jvm/roots.h"
#include "agent/jvm/sampler.h"

/* On any thread, between pauses: the id of an object that has a hash and no tag, or 0. */
typedef struct id_reader {
    hl_id (*read)(const void *context, const jvm *vm, jobject object);
    const void *context;
} id_reader;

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
    const id_reader *_Atomic reader; /* null while all ids are in tags */
    const id_guard *guard;           /* for each meter */
} knowledge;

/* What an engine counts at a dump, for the status. Its kind names them. */
enum { MAX_ENGINE_FIGURES = 2 };
typedef struct engine_figures {
    uint64_t values[MAX_ENGINE_FIGURES];
} engine_figures;

/* A walk takes about a tenth of a second to report the locals of so many frames. */
enum { MANY_FRAMES = 50000 };

/* At one dump. */
typedef struct attempt {
    heap_usage heap;
    uint64_t spare_bytes; /* of native memory */
    atomic_uint_fast64_t
        *listeners_room; /* the part of that which listeners may hold; an engine may lower it */
    uint64_t frames;     /* on all stacks, or some number above MANY_FRAMES */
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

/* For one whose tag a walk keeps up to date. */
static inline recognition recognise_tag(const identities *ids, uint64_t tag) {
    if (!identity_is_reached(ids, tag)) return (recognition){0};
    uint64_t id_word = identity_word(ids, tag);
    return (recognition){.id = id_word_id(id_word), .is_new = !(id_word & ID_WORD_ANNOUNCED)};
}

/* The first member of each engine. A function that fails sets the error or the meter's reason, unless it was
 * a listener that refused. */
typedef struct engine {
    const struct engine_kind *kind;
    uint64_t tags_given;
    uint64_t kept_bytes; /* of native memory between dumps, as of the latest trace */
    uint64_t heap_start; /* with the next, the range of addresses, if they are recorded */
    uint64_t heap_bytes;

    /* Optional. Before the listeners hear of the dump. */
    bool (*prepare)(struct engine *self, attempt *current);
    /* Delivers the objects and all that names them, and adds the buffers to their census. It may leave local
     * references in the current frame. */
    bool (*trace)(struct engine *self, attempt *current);
    recognition (*recognise)(struct engine *self, const jlong *tag);
    /* After it the listeners are idle. False if the recording cannot go on. */
    bool (*conclude)(struct engine *self, attempt *current, bool is_finished);
    void (*release)(struct engine *self);
} engine;

typedef struct engine_kind {
    const char *name;
    const char *figure_names[MAX_ENGINE_FIGURES]; /* keys of the status; the unused are null */

} engine_kind;

/* The JVM's own limits do not count our native memory. This is what an attempt may take without getting the
 * JVM killed. */
uint64_t spare_native_bytes(const recording_options *options, const heap_usage *heap);

/* Sets the error of an attempt that needs more memory than it has, and returns false. */
bool attempt_lacks_memory(attempt *current, const recording_options *options, const char *for_what);

#endif

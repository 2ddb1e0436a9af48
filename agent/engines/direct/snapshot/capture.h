/* The pause of a dump. JVMTI stops the program and reports the roots and the stacks; the rest is our own
 * work. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_CAPTURE_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_CAPTURE_H

#include "agent/engines/direct/hotspot/last_root.h"
#include "agent/engines/direct/ids/header_ids.h"
#include "agent/engines/direct/snapshot/snapshot.h"
#include "agent/engines/direct/stacks/stack_chunks.h"
#include "agent/engines/engine.h"
#include "agent/jvm/walk.h"

typedef struct captured_root {
    address object;
    address thread; /* of a local */
    walk_root reported;
    size_t spare; /* for a thread, the one that was pointed at it */
} captured_root;

/* A class that lives as long as its loader does, by their tagged refs. The boot loader has none. */
typedef struct dependent {
    jweak type;
    jweak loader;
} dependent;

typedef enum capture_outcome {
    CAPTURE_FAILED,
    CAPTURE_DONE,
    CAPTURE_NEEDS_SPARES,
    CAPTURE_NEEDS_SHORT_IDS,
    CAPTURE_NEEDS_TABLE /* a larger side table than is worth making in a pause */
} capture_outcome;

/* Set the first group and zero the rest. */
typedef struct capture {
    knowledge *known;
    const direct_setup *setup;
    header_ids *ids;
    tagged_refs *refs;
    worker_pool *workers;
    attempt *current;

    marking marks;
    snapshot copy;
    snapshot values; /* only its bytes; see value_copy.h */
    ARRAY(captured_root) roots;
    ARRAY(address) sampled; /* as the recording's samples are ordered */
    ARRAY(dependent) dependents;
    capture_outcome outcome;
    uint64_t live_bytes; /* once it is delivered */

    bool has_begun;
    bool is_over;
    address own_thread; /* which no dump shows */
    address last_root;  /* locals aside */
    bool last_root_is_thread;
    root_countdown own_roots;
    address visited; /* the thread that the JVM is visiting, once the roots are done */
    address planted; /* in a field of that thread */
    address planted_at;
    uint64_t planted_count;
    chunk_reader chunks;
    bool has_read_chunks; /* since the marks last spread */
} capture;

/* The tagged refs must be prepared. Free it either way. */
capture_outcome capture_take(capture *shot, uint64_t expected_bytes, bool *use_follow);
void capture_free(capture *shot);

#endif

/* Finds the reachable objects, during a pause, and writes to none.
 *
 * Following pointers as they come would miss the cache at nearly every object. So a thread takes one stretch
 * of the heap at a time, follows the pointers that stay inside it, and only sets a bit for the others. Sweeps
 * over those bits go on until none is left. While little waits, as along a linked list, one thread follows
 * all. */
#ifndef AGENT_ENGINES_DIRECT_MARKING_MARKING_H
#define AGENT_ENGINES_DIRECT_MARKING_MARKING_H

#include "agent/engines/direct/hotspot/proof.h"
#include "agent/engines/direct/ids/tagged_refs.h"
#include "agent/engines/direct/marking/heap_map.h"
#include "agent/engines/direct/marking/shape_table.h"
#include "agent/engines/direct/marking/worker_pool.h"
#include "agent/jvm/buffers.h"
#include "agent/jvm/pause.h"

/* A pointer that is neither an element nor a field of an ordinary object. */
typedef struct link_found {
    address from;
    address to;
    uint32_t index;
    hl_pointer_kind kind;
} link_found;

/* A class's name, or with an index, that of a class in its constant pool that is not resolved. */
typedef struct class_name {
    address mirror;
    address name;
    uint32_t index;
} class_name;

/* What one thread has come across. */
typedef struct findings {
    ARRAY(link_found) links;
    ARRAY(class_name) names;
    ARRAY(address) virtual_threads; /* whose stacks are yet to be read */
    ARRAY(found_buffer) buffers;    /* by address */
    shape_cache *shapes;
} findings;

typedef struct array_part {
    address first;
    uint32_t count;
} array_part;

typedef struct marking {
    const proven_layout *layout;
    const tagged_refs *refs;
    const buffer_layout *buffers;
    worker_pool *workers;
    pause_meter *meter;
    /* 0, or where one worker stops. The weight is in objects that a walk with tags takes as long for. */
    uint64_t most_weight;

    heap_map map;
    shape_table shapes;
    findings found[MAX_WORKERS];
    atomic_bool has_failed; /* for lack of memory */
    atomic_bool is_stopped; /* by that, by the meter, or by the weight */

    struct marker *markers;
    pthread_mutex_t parts_lock;
    ARRAY(array_part) parts; /* of long arrays, to be shared out */
    atomic_size_t next_task;
} marking;

/* Set the first group and zero the rest. False if memory is short. Free it either way. */
bool marking_open(marking *marks, uint64_t used_bytes);
void marking_free(marking *marks);

/* These are for the thread that has the pause. */
void marking_add(marking *marks, address object);
void marking_add_link(marking *marks, link_found pointer);

/* An object that is set so is never visited. It must be unset before the map is read. */
void marking_set_reached(marking *marks, address object, bool is_reached);

/* Until all that was added leads nowhere new. False if it was stopped. */
bool marking_spread(marking *marks);

/* 0 if none is left. */
address marking_take_virtual_thread(marking *marks);

#endif

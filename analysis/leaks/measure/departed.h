/* The objects of one point that the last dump no longer holds strongly, and a route for each. */
#ifndef ANALYSIS_LEAKS_MEASURE_DEPARTED_H
#define ANALYSIS_LEAKS_MEASURE_DEPARTED_H

#include "analysis/leaks/measure/survey.h"

typedef struct departed_object {
    hl_id id;
    uint64_t size;
    uint32_t type;
    uint32_t route;         /* 0 until it has one */
    uint32_t first_pointer; /* a position + 1, or 0 */
    bool is_waiting;        /* it is held through a soft reference, or one that has yet to be finalized */
} departed_object;

/* A pointer to one of them. */
typedef struct departed_pointer {
    hl_id from;
    hl_id to;
    uint32_t index;
    uint32_t next; /* of the same object */
    uint8_t kind;
    uint8_t strength;
} departed_pointer;

/* Zeroed to begin with. The first two lists are bulk arrays. */
typedef struct departed {
    departed_object *objects;
    size_t object_count;
    departed_pointer *pointers;
    size_t pointer_count;
    ARRAY(hl_root) roots;
    id_set queued; /* references, departed or not, that the collector has queued */
    id_index index;
} departed;

bool departed_add_object(departed *gone, const hl_object *object, hl_error *error);
bool departed_add_pointer(departed *gone, const hl_pointer *pointer, hl_error *error);

/* Leads routes on from the objects that are still held, and from roots. Ways that the last dump knows come
 * first, so that a structure's old parts count with its new ones. */
bool departed_route(departed *gone, survey *taken, hl_error *error);

/* After that. Null if it is none of them. */
static inline departed_object *departed_find(const departed *gone, hl_id id) {
    uint32_t number = id_index_find(&gone->index, id);
    return number ? &gone->objects[number - 1] : NULL;
}

void departed_free(departed *gone);

#endif

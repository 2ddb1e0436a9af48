/* An object in the snapshot: a head, then its extent if its shape has one, then its references as the heap
 * has them. */
#ifndef AGENT_ENGINES_DIRECT_MARKING_RECORD_H
#define AGENT_ENGINES_DIRECT_MARKING_RECORD_H

#include "agent/engines/direct/hotspot/header.h"
#include "agent/engines/direct/hotspot/shape.h"

/* For a loop that is compiled once for each size of reference. */
#define SPECIALISED static inline __attribute__((always_inline))

/* What a head's key is: for the first two a hash, and for the others a position among the tagged refs or the
 * spares.
 */
typedef enum key_kind { KEY_STAMPED, KEY_IN_TABLE, KEY_TAGGED, KEY_SPARE } key_kind;

typedef struct record_head {
    uint32_t kind : 2;
    uint32_t shape : 30;
    uint32_t key;
} record_head;

static inline record_head head_of(const shape *form, key_kind kind, uint32_t key) {
    return (record_head){kind & 3, form->number & UINT32_MAX >> 2, key};
}

/* The class table needs tags on these, and it may meet one before any pause does. */
static inline bool is_always_tagged(const shape *form) {
    return form->kind == SHAPE_MIRROR || form->kind == SHAPE_LOADER;
}

static inline uint32_t reference_count(const shape *form, uint32_t extent) {
    return form->kind == SHAPE_REFERENCE_ARRAY ? extent : form->field_count;
}

static inline uint64_t record_bytes(const hotspot *spot, const shape *form, uint32_t extent) {
    return sizeof(record_head) + (form->extent_at ? sizeof extent : 0) +
           (uint64_t)reference_count(form, extent) * spot->reference_bytes;
}

#endif

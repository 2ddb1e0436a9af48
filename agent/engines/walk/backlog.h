/* Steps that must wait until after a walk, because a class was loaded or prepared just before it began. */
#ifndef AGENT_ENGINES_WALK_BACKLOG_H
#define AGENT_ENGINES_WALK_BACKLOG_H

#include "agent/engines/walk/pipeline.h"
#include "agent/jvm/classes.h"
#include "base/containers/id_map.h"

enum { BACKLOG_MAX_STEPS = 1 << 20 };

typedef struct waiting_step {
    step step;
    uint64_t class_tag; /* of the object's type, or the pointer's holder; 0 for none */
} waiting_step;

/* Zeroed to begin with. */
typedef struct backlog {
    ARRAY(waiting_step) objects;
    ARRAY(waiting_step) pointers;
    id_map positions; /* id -> position in objects + 1 */
} backlog;

/* Both are false if it is full. The second takes values and lengths too. */
bool backlog_add_object(backlog *later, const step *object, uint64_t class_tag);
bool backlog_add_pointer(backlog *later, const step *pointer, uint64_t holder_tag);

static inline bool backlog_has(const backlog *later, hl_id id) {
    return id_map_get(&later->positions, id) != 0;
}

static inline void backlog_note_class(backlog *later, hl_id id, uint64_t class_tag) {
    uint64_t position = id_map_get(&later->positions, id);
    if (position != 0) later->objects.items[position - 1].class_tag = class_tag;
}

static inline void step_set_holder(step *pointer, const class_record *holder) {
    pointer->holder = &holder->described;
    pointer->strength = (uint8_t)class_strength_of(holder, (hl_pointer_kind)pointer->kind, pointer->index);
}

/* After a fresh listing of the classes: publishes them, delivers the steps, and empties it. */
bool backlog_deliver(backlog *later, class_table *classes, const hub *listeners, hl_error *error);
void backlog_free(backlog *later);

#endif

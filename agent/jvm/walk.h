/* JVMTI's two walks from the roots behind one interface. The program is paused while a visitor runs, and the
 * visitor must not call the JVM.
 *
 * HotSpot reports a thread just before its locals, and an object's class before its other references. */
#ifndef AGENT_JVM_WALK_H
#define AGENT_JVM_WALK_H

#include "agent/jvm/jvm.h"
#include "agent/jvm/pause.h"

#include <heaplapse/events.h>

typedef enum walk_verdict { WALK_ENTER, WALK_PASS, WALK_ABORT } walk_verdict;

typedef struct walk_object {
    uint64_t tag; /* the visitor may change it */
    uint64_t class_tag;
    uint64_t size;
    const jlong *tag_place; /* as the JVM passed it */
    jint length;            /* of an array, if FollowReferences gave it; otherwise -1 */
} walk_object;

typedef struct walk_root {
    hl_root_kind kind;
    uint64_t thread_tag;
    uint32_t depth;
    jmethodID method;
} walk_root;

/* The kind of a reference from an object to its class. From a class, the older walk means its superclass. */
#define WALK_TO_CLASS ((hl_pointer_kind)0)

typedef struct walk_reference {
    hl_pointer_kind kind;
    uint64_t referrer_tag;
    uint32_t index;
} walk_reference;

typedef struct walk_visitor {
    void *context;
    walk_verdict (*root)(void *context, const walk_root *root, walk_object *object);
    walk_verdict (*reference)(void *context, const walk_reference *reference, walk_object *object);

    /* Optional, and both need FollowReferences. The events lack their object and holder, and the array is
     * whole. */
    walk_verdict (*value)(void *context, hl_value *value, uint64_t tag, uint64_t class_tag);
    walk_verdict (*array)(void *context, hl_array *array, uint64_t tag);

    jobject start;     /* null for the roots; it needs FollowReferences too */
    bool materialises; /* the objects that compiled frames hold in registers; see escape_barrier.h */
} walk_visitor;

/* Uses IterateOverReachableObjects, unless *use_follow is set. It sets that if the JVM lacks the function. */
bool walk_heap(const jvm *vm, bool *use_follow, const walk_visitor *visitor, hl_error *error);

/* The same as a pause of the meter's, with its ids held. False too if the meter has given up. */
bool walk_in_pause(const jvm *vm, pause_meter *meter, bool *use_follow, const walk_visitor *visitor,
                   hl_error *error);

/* Likewise a pass over every object, garbage included. */
typedef void object_visitor(void *context, const walk_object *object);
bool scan_in_pause(const jvm *vm, pause_meter *meter, object_visitor *visit, void *context, hl_error *error);

#endif

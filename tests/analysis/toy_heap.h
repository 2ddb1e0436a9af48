/* A heap that a test builds and changes as a program would, and that records what is reachable in it. */
#ifndef TESTS_ANALYSIS_TOY_HEAP_H
#define TESTS_ANALYSIS_TOY_HEAP_H

#include "tests/support/synthetic.h"

typedef struct toy {
    hl_object described;
    uint64_t native_bytes;
    const hl_class *mirrored; /* if it is a class, whose slots are then its static fields */
    bool is_weak;             /* its first slot */
    bool was_dumped;
    bool is_reached;
    size_t slot_count;
    struct toy *slots[]; /* its fields or elements */
} toy;

typedef struct toy_heap {
    synthetic *made;
    hub out;
    ARRAY(toy *) objects; /* in order of id */
    ARRAY(hl_class *) classes;
    uint32_t dumps;
    const hl_class *object_array;
    const hl_class *byte_array;
} toy_heap;

toy_heap *toy_heap_begin(void);

/* Closes the recording, writes it, and frees the heap. */
void toy_heap_save(toy_heap *heap, const char *path);

/* `fields` are names of references, joined by spaces. */
const hl_class *toy_class(toy_heap *heap, const char *name, const hl_class *superclass, const char *fields);

/* A class with static fields. Returns its java.lang.Class. */
toy *toy_statics(toy_heap *heap, const char *name, const char *fields);

toy *toy_new(toy_heap *heap, const hl_class *type);
toy *toy_array(toy_heap *heap, size_t length);
toy *toy_bytes(toy_heap *heap, size_t length);

typedef struct toy_weight {
    int64_t bytes;
    int64_t native_bytes;
} toy_weight;

/* Of all that it reaches strongly. */
toy_weight toy_weigh(toy_heap *heap, toy *start);

/* The classes are the roots. `resources` may be null. */
void toy_dump(toy_heap *heap, uint64_t time_ms, const hl_resources *resources);

#endif

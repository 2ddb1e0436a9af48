/* A whole recording in memory, with naive queries. */
#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include "base/containers/array.h"
#include "base/containers/id_map.h"
#include "tests/support/shell.h"

#include <heaplapse/parser.h>

typedef struct model_object {
    hl_object described;
    bool is_new;
    size_t last_pointer; /* position + 1 of the latest pointer from it */
} model_object;

typedef struct model_pointer {
    hl_pointer described;
    size_t earlier; /* likewise, of the one before from the same object */
} model_pointer;

typedef struct heap {
    hl_dump begin;
    hl_dump_end end;
    ARRAY(model_object) objects;
    id_map positions;
    ARRAY(model_pointer) pointers;
    ARRAY(hl_root) roots;
    ARRAY(hl_thread) threads;
    ARRAY(hl_unreached) unreached;
    const struct model *recording;
} heap;

typedef struct model {
    hl_parser *parser;
    hl_status status;
    ARRAY(const hl_class *) classes;
    ARRAY(heap) dumps;
    ARRAY(const char *) abandoned; /* the reasons */
    const char *end_reason;
    heap current;
} model;

/* Requires that verify finds no fault but, perhaps, an early end. It lasts until the test ends. */
const model *model_of(const char *path);

/* For files too large to keep: each dump is freed once `check` has seen it. */
const model *model_check_each(const char *path, void (*check)(const heap *dump, void *context),
                              void *context);

/* These require what they look for to exist. */
const heap *dump_in(const model *recording, size_t number);
const model_object *object_in(const heap *dump, hl_id id);
const hl_class *class_named(const model *recording, const char *name);
const hl_pointer *field_pointer(const heap *dump, hl_id from, const char *field);
hl_id static_value(const heap *dump, const char *class_name, const char *field);
hl_id element_of(const heap *dump, hl_id array, uint32_t index);
hl_id first_of_type(const heap *dump, const char *name);

const char *type_of(const heap *dump, hl_id id);
size_t count_of_type(const heap *dump, const char *name);

/* Null if there is none. */
const hl_pointer *pointer_between(const heap *dump, hl_id from, hl_id to);
const hl_root *root_of(const heap *dump, hl_id id);

/* Every object can be reached from a root, by pointers and from objects to their classes. */
void expect_connected(const heap *dump);

#endif

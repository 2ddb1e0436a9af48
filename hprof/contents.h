/* What the objects of an HPROF file hold. */
#ifndef HPROF_CONTENTS_H
#define HPROF_CONTENTS_H

#include "hprof/classes.h"

/* Goes through an instance's fields, or a class's statics. */
typedef struct field_walk {
    const hprof_file *file;
    cursor in;
    const imported_class *declarer;
    uint32_t position;
    bool is_static;

    /* Of the field last read. */
    const hl_field *field;
    uint32_t index;
    hl_primitive type;
    uint64_t raw; /* an address, or a primitive's bits without their sign */
} field_walk;

static inline field_walk walk_fields(const class_list *classes, const hprof_record *instance) {
    const imported_class *type = class_of(classes, instance);
    return (field_walk){.file = &classes->index->file,
                        .in = instance->body,
                        .declarer = type,
                        .position = type->dumped.static_count};
}

static inline field_walk walk_statics(const class_list *classes, const imported_class *type) {
    return (field_walk){
        .file = &classes->index->file, .in = type->dumped.statics, .declarer = type, .is_static = true};
}

static inline bool walk_next(field_walk *walk) {
    if (walk->is_static) {
        if (walk->position == walk->declarer->dumped.static_count) return false;
        hprof_skip(&walk->in, walk->file->id_bytes + 1);
    } else if (walk->position == walk->declarer->described.field_count) {
        if (!walk->declarer->next_with_fields) return false;
        walk->declarer = walk->declarer->next_with_fields;
        walk->position = walk->declarer->dumped.static_count;
    }
    walk->field = &walk->declarer->described.fields[walk->position];
    walk->type = walk->declarer->types[walk->position];
    walk->index = walk->declarer->described.first_field_index + walk->position++;
    walk->raw = hprof_take(&walk->in, hprof_value_bytes(walk->file, walk->type));
    return !walk->in.failed;
}

/* 0 if it has no such field. */
uint64_t walk_to_field(field_walk walk, const char *name);

/* Of an instance. Its tag is 0 if there is none. */
hprof_record object_in_field(const class_list *classes, const hprof_record *instance, const char *name);

bool walk_has_field(field_walk walk, const char *name);

/* For `most_elements`: all of them, in the file's order of bytes. */
#define WHOLE_ARRAYS UINT32_MAX

/* Its elements last until `scratch` is next used. False if memory is short. */
bool array_of(const hprof_record *object, uint32_t most_elements, buffer *scratch, hl_array *array);

/* Appends the start of the String or char[] at an address, if there is one. */
void put_string_at(buffer *out, const class_list *classes, uint64_t address);

#endif

#ifndef SNAPSHOT_CLASSES_FIELD_ROLL_H
#define SNAPSHOT_CLASSES_FIELD_ROLL_H

#include "format/events/primitive.h"

/* Goes through the fields of a class, and then those of each ancestor. */
typedef struct field_roll {
    const hl_class *declarer;
    uint32_t position;
    uint32_t first_index;

    /* Of the field last read. */
    const hl_field *field;
    uint32_t index;
} field_roll;

static inline field_roll fields_of(const hl_class *type) {
    return (field_roll){.declarer = type, .first_index = type->first_field_index};
}

static inline bool next_field(field_roll *roll) {
    for (; roll->position == roll->declarer->field_count; roll->position = 0) {
        if (!(roll->declarer = roll->declarer->superclass)) return false;
        roll->first_index -= roll->declarer->field_count;
    }
    roll->field = &roll->declarer->fields[roll->position];
    roll->index = roll->first_index + roll->position++;
    return true;
}

static inline hl_primitive field_type(const hl_field *field) {
    return primitive_named(field->type, strlen(field->type));
}

#endif

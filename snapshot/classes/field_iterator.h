#ifndef SNAPSHOT_CLASSES_FIELD_ITERATOR_H
#define SNAPSHOT_CLASSES_FIELD_ITERATOR_H

#include "format/events/primitive.h"

/* Goes through the fields of a class, and then those of each ancestor. */
typedef struct field_iterator {
    const hl_class *declarer;
    uint32_t position;
    uint32_t first_index;

    /* Of the field last read. */
    const hl_field *field;
    uint32_t index;
} field_iterator;

static inline field_iterator fields_of(const hl_class *type) {
    return (field_iterator){.declarer = type, .first_index = type->first_field_index};
}

static inline bool next_field(field_iterator *iterator) {
    for (; iterator->position == iterator->declarer->field_count; iterator->position = 0) {
        if (!(iterator->declarer = iterator->declarer->superclass)) return false;
        iterator->first_index -= iterator->declarer->field_count;
    }
    iterator->field = &iterator->declarer->fields[iterator->position];
    iterator->index = iterator->first_index + iterator->position++;
    return true;
}

static inline hl_primitive field_type(const hl_field *field) {
    return primitive_named(field->type, strlen(field->type));
}

#endif

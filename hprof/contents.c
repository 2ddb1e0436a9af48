#include "hprof/contents.h"

#include "base/text/text.h"

enum { MAX_STRING_ELEMENTS = 1024, MAX_FIELDS_SEARCHED = 4096 };

uint64_t walk_to_field(field_walk walk, const char *name) {
    uint64_t found = 0;
    /* The last is the one that the JDK's class declares, and not a subclass's. */
    for (int left = MAX_FIELDS_SEARCHED; left > 0 && walk_next(&walk); left--) {
        if (strcmp(walk.field->name, name) == 0) found = walk.raw;
    }
    return found;
}

bool walk_has_field(field_walk walk, const char *name) {
    for (int left = MAX_FIELDS_SEARCHED; left > 0 && walk_next(&walk); left--) {
        if (strcmp(walk.field->name, name) == 0) return true;
    }
    return false;
}

bool array_of(const hprof_record *object, uint32_t most_elements, buffer *scratch, hl_array *array) {
    *array = (hl_array){.type = object->type, .length = object->length, .elements = object->body.at};
    if (object->type == HL_NOT_PRIMITIVE) return true;
    size_t present = cursor_left(&object->body) / primitive_bytes(object->type);
    if (present == object->length) array_cap(array, most_elements);
    if (present < object->length) array->count = present < most_elements ? (uint32_t)present : most_elements;
    if (primitive_bytes(object->type) == 1 || most_elements == WHOLE_ARRAYS) return true;
    if (!buffer_reserve(scratch, array_stored_bytes(array) + 1)) return false;
    hprof_swap(scratch->bytes, object->body.at, array->count, object->type);
    array->elements = scratch->bytes;
    return true;
}

static hprof_record object_at(const class_list *classes, uint64_t address) {
    hl_id id = hprof_id_at(classes->index, address);
    return id ? hprof_object(classes->index, id) : (hprof_record){0};
}

hprof_record object_in_field(const class_list *classes, const hprof_record *instance, const char *name) {
    return object_at(
        classes, instance->tag == HPROF_INSTANCE ? walk_to_field(walk_fields(classes, instance), name) : 0);
}

void put_string_at(buffer *out, const class_list *classes, uint64_t address) {
    hprof_record object = object_at(classes, address);
    bool is_utf16 = false;
    if (object.tag == HPROF_INSTANCE) {
        is_utf16 = walk_to_field(walk_fields(classes, &object), "coder") != 0;
        object = object_at(classes, walk_to_field(walk_fields(classes, &object), "value"));
    }
    if (object.type != HL_BYTE && object.type != HL_CHAR) return;
    if (object.length > MAX_STRING_ELEMENTS) object.length = MAX_STRING_ELEMENTS;
    size_t bytes = object.length * primitive_bytes(object.type);
    if (cursor_left(&object.body) < bytes) return;
    uint8_t elements[2 * MAX_STRING_ELEMENTS];
    hprof_swap(elements, object.body.at, object.length, object.type);
    text_put_java(out, elements, bytes, is_utf16 || object.type == HL_CHAR);
}

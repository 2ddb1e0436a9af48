#include "agent/engines/direct/snapshot/value_copy.h"

#include "agent/engines/direct/hotspot/fields.h"
#include "base/os/pages.h"

/* One that has no type ends a class's list. */
typedef struct static_value {
    int64_t bits;
    uint32_t index;
    hl_primitive type;
} static_value;

typedef struct value_copier {
    capture *shot;
    uint64_t most_bytes;
} value_copier;

static bool grow(const value_copier *self, size_t size) {
    enum { LEAST_GROWTH = 1 << 20 };
    snapshot *copy = &self->shot->values;
    uint64_t capacity = copy->size + size + copy->size / 8 + LEAST_GROWTH;
    if (capacity > self->most_bytes) capacity = self->most_bytes;
    if (capacity <= copy->size + size)
        return attempt_lacks_memory(self->shot->current, self->shot->known->options,
                                    "the objects and their values");
    char *bytes = copy->bytes ? pages_resize(copy->bytes, copy->capacity, capacity)
                              : pages_create(capacity, HUGE_PAGES);
    if (!bytes) {
        pause_give_up(&self->shot->current->meter, GAVE_UP_EXHAUSTED);
        return false;
    }
    copy->bytes = bytes;
    copy->capacity = capacity;
    return true;
}

static inline bool put(const value_copier *self, const void *bytes, size_t size) {
    snapshot *copy = &self->shot->values;
    if (copy->capacity - copy->size <= size && !grow(self, size)) return false;
    memcpy(copy->bytes + copy->size, bytes, size);
    copy->size += size;
    return true;
}

static bool copy_statics(const value_copier *self, address object) {
    const hotspot *spot = &self->shot->setup->layout.spot;
    address klass = linked_klass_of(spot, object);
    uint32_t index = klass ? first_field_index(spot, klass) : 0;
    for (field_reader field = klass ? fields_of(spot, klass) : (field_reader){0}; field_next(&field);
         index += field.is_listed) {
        if (!field.is_listed || !field.is_static || field.is_reference) continue;
        hl_primitive type = primitive_of_code(field.type_code);
        static_value value = {primitive_read(type, memory_at(object + field.offset)), index, type};
        if (value.bits != 0 && !put(self, &value, sizeof value)) return false;
    }
    return put(self, &(static_value){0}, sizeof(static_value));
}

static bool copy_array(const value_copier *self, const snapshot_reader *reader) {
    hl_array array = {.type = reader->form->element_type,
                      .length = reader->extent,
                      .elements = memory_at(reader->object + reader->form->fixed_bytes)};
    array_cap(&array, (uint32_t)self->shot->known->options->max_array);
    return (!array_is_slow(&array) || pause_has_time(&self->shot->current->meter)) &&
           (array.count == array.length || put(self, &array.digest, sizeof array.digest)) &&
           put(self, array.elements, array_stored_bytes(&array));
}

bool values_copy(capture *shot, uint64_t most_bytes) {
    value_copier self = {shot, most_bytes};
    snapshot_trim(&shot->copy);
    bool ok = grow(&self, 0);
    for (snapshot_reader reader = {.shot = shot}; ok && snapshot_next(&reader);) {
        const shape *form = reader.form;
        ok = pause_may_go_on(&shot->current->meter) &&
             (form->kind != SHAPE_MIRROR || copy_statics(&self, reader.object)) &&
             (form->kind != SHAPE_PRIMITIVE_ARRAY || copy_array(&self, &reader));
        for (uint32_t i = 0; ok && i < form->primitive_count; i++)
            ok = put(&self, memory_at(reader.object + form->primitives[i].offset),
                     primitive_bytes(form->primitives[i].type));
    }
    return ok;
}

static bool deliver_statics(const resolution *known, address object, hl_id id, const char **next) {
    const knowledge *recording = known->shot->known;
    const class_record *holder = classes_find(&recording->classes, id_map_get(&known->tags, object));
    for (static_value each;;) {
        memcpy(&each, *next, sizeof each);
        *next += sizeof each;
        if (each.type == HL_NOT_PRIMITIVE) return true;
        if (holder && !hub_value(recording->listeners, &(hl_value){id, each.type, each.bits, true, each.index,
                                                                   &holder->described, NULL}))
            return false;
    }
}

static bool deliver_array(const snapshot_reader *reader, hl_id id, const char **next) {
    const knowledge *recording = reader->shot->known;
    hl_array array = {.object = id, .type = reader->form->element_type, .length = reader->extent};
    if (array.type != HL_NOT_PRIMITIVE) {
        array.count = array.length < recording->options->max_array ? array.length
                                                                   : (uint32_t)recording->options->max_array;
        if (array.count < array.length) {
            memcpy(&array.digest, *next, sizeof array.digest);
            *next += sizeof array.digest;
        }
        array.elements = *next;
        *next += array_stored_bytes(&array);
    }
    return hub_array(recording->listeners, &array);
}

bool values_deliver(const resolution *known) {
    const capture *shot = known->shot;
    const char *next = shot->values.bytes;
    const hl_id *id = known->ids;
    bool ok = true;
    for (snapshot_reader reader = {.shot = shot}; ok && snapshot_next(&reader); id++) {
        const shape *form = reader.form;
        bool is_array = form->kind == SHAPE_PRIMITIVE_ARRAY || form->kind == SHAPE_REFERENCE_ARRAY;
        ok = is_still_wanted(&shot->current->meter) &&
             (form->kind != SHAPE_MIRROR || deliver_statics(known, reader.object, *id, &next)) &&
             (!is_array || deliver_array(&reader, *id, &next));
        for (const primitive_field *field = form->primitives;
             ok && field != form->primitives + form->primitive_count; field++) {
            hl_value value = {*id,   field->type,  primitive_read(field->type, next),
                              false, field->index, &known->types.items[reader.head.shape]->described,
                              NULL};
            next += primitive_bytes(field->type);
            ok = value.bits == 0 || hub_value(shot->known->listeners, &value);
        }
    }
    return ok;
}

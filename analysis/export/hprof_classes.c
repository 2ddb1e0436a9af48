/* A class's pointers that are no statics become statics with names in angle brackets, as in HotSpot's own
 * files. */
#include "analysis/export/hprof_parts.h"
#include "snapshot/classes/field_iterator.h"

#include <stdio.h>

enum { MAX_LISTED = UINT16_MAX };

typedef struct listed_field {
    uint64_t name;
    hl_primitive type;
    uint64_t bits;
} listed_field;

typedef struct class_record {
    ARRAY(listed_field) statics;
    ARRAY(listed_field) fields;
    hl_id signers;
    hl_id domain;
} class_record;

/* java/lang/String, [I, [Ljava/lang/String; */
static void put_internal_name(buffer *out, const hl_class *type) {
    size_t length = strlen(type->name);
    for (; type->flags & HL_CLASS_ARRAY && length > 2 && memcmp(type->name + length - 2, "[]", 2) == 0;
         length -= 2)
        buffer_put_byte(out, '[');
    bool is_array = out->size > 0;
    hl_primitive element = is_array ? primitive_named(type->name, length) : HL_NOT_PRIMITIVE;
    if (is_array) buffer_put_byte(out, (uint8_t)(element ? primitive_code(element) : 'L'));
    for (size_t i = 0; !element && i < length; i++)
        buffer_put_byte(out, (uint8_t)(type->name[i] == '.' ? '/' : type->name[i]));
    if (is_array && !element) buffer_put_byte(out, ';');
}

/* After its superclass. */
static void measure(hprof_exporter *self, const hl_class *type) {
    exported_class *own = &self->classes[type->number];
    const exported_class *super = &self->classes[type->superclass ? type->superclass->number : 0];
    own->place_count = super->place_count + type->field_count;
    own->lowest_index = type->first_field_index - super->place_count;
    own->instance_bytes = super->instance_bytes;
    for (uint32_t i = 0; i < type->field_count; i++)
        own->instance_bytes +=
            type->fields[i].is_static ? 0 : (uint32_t)hprof_stored_bytes(field_type(&type->fields[i]));
    for (size_t i = 0; i < own->added.count; i++)
        own->instance_bytes += (uint32_t)hprof_stored_bytes(own->added.items[i].place.type);
}

const field_place *place_of(const exported_class *type, uint32_t index) {
    for (size_t i = 0; i < type->added.count; i++) {
        if (type->added.items[i].index == index) return &type->added.items[i].place;
    }
    const field_place *place =
        index - type->lowest_index < type->place_count ? &type->places[index - type->lowest_index] : NULL;
    return place && place->offset != NO_PLACE ? place : NULL;
}

static void add_field(hprof_exporter *self, uint32_t node, uint32_t index, hl_primitive kind) {
    enum { MOST_ADDED = 1024 };
    exported_class *own = &self->classes[self->heap->types[node]];
    size_t at = 0;
    while (at < own->added.count && own->added.items[at].index != index) at++;
    if (at == own->added.count && at < MOST_ADDED)
        require(self, array_push(&own->added, (added_field){index, {0, kind}}));
}

static void find_added_fields(hprof_exporter *self, uint32_t node) {
    const graph *heap = self->heap;
    const hl_class *type = graph_type(heap, node);
    bool is_known = type->flags & HL_CLASS_FIELDS_KNOWN;
    if (type->flags & HL_CLASS_ARRAY) return;
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] == HL_POINTER_LOCAL) add_field(self, node, LOCALS_FIELD, HL_NOT_PRIMITIVE);
        if (heap->kinds[edge] == HL_POINTER_FIELD && !is_known)
            add_field(self, node, heap->indexes[edge], HL_NOT_PRIMITIVE);
    }
    EACH_VALUE(value, self->values, is_known ? 0 : node)
    add_field(self, node, value->index, (hl_primitive)value->type);
}

static void place_fields(hprof_exporter *self, const hl_class *type) {
    exported_class *own = &self->classes[type->number];
    own->places = calloc((size_t)own->place_count + 1, sizeof *own->places);
    require(self, own->places);
    uint32_t offset = 0;
    uint32_t end = own->place_count;
    for (const hl_class *declarer = type; own->places && declarer; declarer = declarer->superclass) {
        end -= declarer->field_count;
        for (uint32_t i = 0; i < declarer->field_count; i++) {
            field_place place = {declarer->fields[i].is_static ? NO_PLACE : offset,
                                 field_type(&declarer->fields[i])};
            own->places[end + i] = place;
            if (place.offset != NO_PLACE) offset += (uint32_t)hprof_stored_bytes(place.type);
        }
        exported_class *level = &self->classes[declarer->number];
        for (size_t i = 0; i < level->added.count; i++) {
            if (level == own) level->added.items[i].place.offset = offset;
            offset += (uint32_t)hprof_stored_bytes(level->added.items[i].place.type);
        }
    }
}

static uint32_t node_of(const hprof_exporter *self, const hl_class *type) {
    uint32_t node = id_index_find(&self->heap->index, type->object);
    return node != 0 && graph_mirrored(self->heap, node) == type ? node : 0;
}

/* Those of the dump, and those that its objects need. One that has no object of its own gets an id past all
 * others. */
static void choose_classes(hprof_exporter *self) {
    const source *recording = self->heap->recording;
    for (uint32_t node = 1; node <= self->heap->node_count; node++) find_added_fields(self, node);
    for (uint32_t number = 1; number <= source_class_count(recording); number++)
        measure(self, source_class(recording, number));
    for (uint32_t node = 1; node <= self->heap->node_count; node++) {
        exported_class *type = &self->classes[self->heap->types[node]];
        if (type->address == 0) place_fields(self, graph_type(self->heap, node));
        type->address = 1;
    }
    for (uint32_t number = (uint32_t)source_class_count(recording); number > 0; number--) {
        const hl_class *type = source_class(recording, number);
        exported_class *own = &self->classes[number];
        if (own->address == 0 && node_of(self, type) == 0) continue;
        own->address = node_of(self, type) ? type->object : HL_MAX_ID + number;
        own->element_type = primitive_elements_of(type);
        if (type->superclass) self->classes[type->superclass->number].address = 1;
        if (strcmp(type->name, "java.lang.Object") == 0) self->object_class = own->address;
        if (strcmp(type->name, "java.lang.Object[]") == 0) self->object_array_class = own->address;
        if (type->field_count + own->added.count > MAX_LISTED)
            error_set(self->out.error, HL_OVER_LIMIT,
                      "HPROF allows a class at most %d fields, and %.200s has more", MAX_LISTED, type->name);
    }
}

static void list_link(hprof_exporter *self, class_record *record, uint32_t node, uint32_t edge) {
    const graph *heap = self->heap;
    hl_pointer_kind kind = (hl_pointer_kind)heap->kinds[edge];
    hl_id target = graph_id(heap, graph_target(heap, edge));
    if (kind == HL_POINTER_SIGNERS) record->signers = target;
    if (kind == HL_POINTER_DOMAIN) record->domain = target;
    if (kind >= HL_POINTER_SUPERCLASS && kind <= HL_POINTER_DOMAIN && kind != HL_POINTER_INTERFACE) return;
    const hl_field *field =
        kind == HL_POINTER_FIELD ? hl_class_field(graph_type(heap, node), heap->indexes[edge]) : NULL;
    char name[128];
    snprintf(name, sizeof name, "<%.100s>", field ? field->name : hl_pointer_kind_name(kind));
    require(self, record->statics.count < MAX_LISTED
                      ? array_push(&record->statics,
                                   (listed_field){hprof_text_id(&self->out, name), HL_NOT_PRIMITIVE, target})
                      : array_push(&self->orphans, graph_target(heap, edge)));
}

static void list_added(hprof_exporter *self, const exported_class *type, class_record *record) {
    for (size_t i = 0; i < type->added.count; i++) {
        const added_field *each = &type->added.items[i];
        char name[32] = "<locals>";
        if (each->index != LOCALS_FIELD) snprintf(name, sizeof name, "<field %u>", each->index);
        require(self, array_push(&record->fields,
                                 (listed_field){hprof_text_id(&self->out, name), each->place.type, 0}));
    }
}

static void list_fields(hprof_exporter *self, const hl_class *type, class_record *record) {
    const graph *heap = self->heap;
    uint32_t node = node_of(self, type);
    id_map statics = {0}; /* index + 1 -> bits, and then -> position + 1 */
    EACH_VALUE(value, self->values, node)
    require(self, id_map_put(&statics, (uint64_t)value->index + 1, value->bits));
    for (uint32_t i = 0; i < type->field_count; i++) {
        uint64_t key = (uint64_t)type->first_field_index + i + 1;
        listed_field field = {hprof_text_id(&self->out, type->fields[i].name), field_type(&type->fields[i]),
                              id_map_get(&statics, key)};
        bool is_static = type->fields[i].is_static;
        /* VisualVM takes a pointer's size from the gap between this offset and another, which is 0 here. */
        if (!source_has_values(heap->recording) && strcmp(type->name, "java.lang.Class$Atomic") == 0 &&
            strcmp(type->fields[i].name, "annotationTypeOffset") == 0 && field.type == HL_LONG)
            field.bits = source_layout(heap->recording).reference_bytes;
        require(self,
                (is_static ? array_push(&record->statics, field) : array_push(&record->fields, field)) &&
                    id_map_put(&statics, key, is_static && !field.type ? record->statics.count : 0));
    }
    EACH_EDGE(edge, heap, node) {
        bool is_own_static = heap->kinds[edge] == HL_POINTER_STATIC &&
                             heap->indexes[edge] - type->first_field_index < type->field_count;
        uint64_t position = is_own_static ? id_map_get(&statics, (uint64_t)heap->indexes[edge] + 1) : 0;
        if (position - 1 < record->statics.count) {
            record->statics.items[position - 1].bits = graph_id(heap, graph_target(heap, edge));
        } else {
            list_link(self, record, node, edge);
        }
    }
    id_map_free(&statics);
}

static void put_list(hprof_exporter *self, const listed_field *fields, size_t count, bool has_values) {
    hprof_put(&self->out, count, 2);
    for (size_t i = 0; i < count; i++) {
        put_id(self, fields[i].name);
        hprof_put(&self->out, fields[i].type ? fields[i].type : HPROF_REFERENCE, 1);
        if (has_values) hprof_put(&self->out, fields[i].bits, hprof_stored_bytes(fields[i].type));
    }
}

static void put_class(hprof_exporter *self, const hl_class *type, const class_record *record) {
    const exported_class *own = &self->classes[type->number];
    uint64_t bytes = 6 * HPROF_ID_BYTES + 4 + 3 * 2 +
                     (record->statics.count + record->fields.count) * (HPROF_ID_BYTES + 1);
    for (size_t i = 0; i < record->statics.count; i++)
        bytes += hprof_stored_bytes(record->statics.items[i].type);
    begin_object(self, HPROF_CLASS, own->address, bytes);
    hl_id super = type->superclass ? self->classes[type->superclass->number].address : self->object_class;
    put_id(self, super == own->address ? 0 : super);
    put_id(self, id_index_find(&self->heap->index, type->loader) ? type->loader : 0);
    put_id(self, record->signers);
    put_id(self, record->domain);
    hprof_put_zeros(&self->out, 2 * (uint64_t)HPROF_ID_BYTES);
    hprof_put(&self->out, own->instance_bytes, 4);
    put_list(self, NULL, 0, true);
    put_list(self, record->statics.items, record->statics.count, true);
    put_list(self, record->fields.items, record->fields.count, false);
}

static void put_name(hprof_exporter *self, const hl_class *type, const class_record *record) {
    (void)record;
    buffer name = {0};
    put_internal_name(&name, type);
    uint64_t text = hprof_text_id(&self->out, buffer_string(&name));
    buffer_free(&name);
    hprof_begin(&self->out, HPROF_LOAD_CLASS, 2 * (uint64_t)(4 + HPROF_ID_BYTES));
    hprof_put(&self->out, type->number, 4);
    put_id(self, self->classes[type->number].address);
    hprof_put(&self->out, EMPTY_TRACE, 4);
    put_id(self, text);
}

/* The first time, listing the fields writes their names. */
static void put_each(hprof_exporter *self,
                     void (*put)(hprof_exporter *, const hl_class *, const class_record *)) {
    const source *recording = self->heap->recording;
    self->orphans.count = 0;
    for (uint32_t number = 1; number <= source_class_count(recording) && self->out.error->status == HL_OK;
         number++) {
        if (self->classes[number].address == 0) continue;
        class_record record = {0};
        list_fields(self, source_class(recording, number), &record);
        list_added(self, &self->classes[number], &record);
        put(self, source_class(recording, number), &record);
        array_free(&record.statics);
        array_free(&record.fields);
    }
}

void export_class_names(hprof_exporter *self) {
    choose_classes(self);
    put_each(self, put_name);
}

void export_classes(hprof_exporter *self) {
    put_each(self, put_class);
}

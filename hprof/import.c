#include "hprof/import.h"

#include "base/text/quantity.h"
#include "format/events/type_name.h"
#include "hprof/contents.h"
#include "hprof/roots.h"
#include "hprof/sizes.h"

typedef struct importer {
    hprof_index index;
    class_list classes;
    heap_layout layout;
    uint32_t max_array;
    const hub *listeners;
    hl_error *error;
    buffer scratch;
} importer;

static bool announce(importer *self) {
    static const char *const places[] = {"java.lang.VersionProps", "sun.misc.Version"};
    buffer version = {0};
    for (size_t i = 0; version.size == 0 && i < COUNT_OF(places); i++) {
        const imported_class *type = boot_class_named(&self->classes, places[i]);
        if (type)
            put_string_at(&version, &self->classes,
                          walk_to_field(walk_statics(&self->classes, type), "java_runtime_version"));
    }
    hl_property properties[] = {{"jvm_version", buffer_string(&version)},
                                {"compressed_pointers", self->layout.reference_bytes == 4 ? "on" : "off"},
                                {"compact_headers", self->layout.header_bytes == 8 ? "on" : "off"},
                                {"values", self->max_array ? "on" : "off"}};
    uint64_t time_ms = self->index.file.time_ms;
    bool ok = hub_recording(self->listeners, &(hl_recording){time_ms, 0, COUNT_OF(properties), properties});
    buffer_free(&version);
    for (size_t i = 0; ok && i < self->classes.numbered.count; i++)
        ok = hub_class_def(self->listeners, &self->classes.numbered.items[i]->described);
    return ok &&
           hub_dump_begin(self->listeners, &(hl_dump){1, time_ms, self->index.is_whole ? "" : "cut short",
                                                      "import", HPROF_ENGINE, 0, 0});
}

static bool deliver_objects(importer *self) {
    hl_address items[HL_MAX_ADDRESSES];
    hl_addresses batch = {0, items};
    for (hl_id id = 1; id <= self->index.addresses.count; id++) {
        hprof_record record = hprof_object(&self->index, id);
        hl_object object = {id, size_of_object(&self->classes, &self->layout, &record),
                            &class_of(&self->classes, &record)->described, false};
        if (!hub_new_obj(self->listeners, &object)) return false;
        if (self->max_array == 0) continue;
        items[batch.count++] = (hl_address){id, record.address};
        if (batch.count < HL_MAX_ADDRESSES && id < self->index.addresses.count) continue;
        if (!hub_addresses(self->listeners, &batch)) return false;
        batch.count = 0;
    }
    return true;
}

static inline bool point(const importer *self, hl_pointer pointer, uint64_t address) {
    pointer.to = hprof_id_at(&self->index, address);
    return pointer.to == 0 || hub_ptr(self->listeners, &pointer);
}

static inline bool deliver_fields(const importer *self, hl_id id, field_walk walk) {
    const imported_class *holder = walk.declarer;
    hl_pointer pointer = {.from = id,
                          .kind = walk.is_static ? HL_POINTER_STATIC : HL_POINTER_FIELD,
                          .holder = &holder->described};
    bool ok = true;
    while (ok && walk_next(&walk)) {
        if (walk.raw == 0) continue;
        if (walk.type == HL_NOT_PRIMITIVE) {
            pointer.strength = walk.field == holder->referent ? holder->strength : HL_STRONG;
            pointer.index = walk.index;
            pointer.field = walk.field;
            ok = point(self, pointer, walk.raw);
        } else if (self->max_array) {
            ok = hub_value(self->listeners,
                           &(hl_value){id, walk.type, primitive_read(walk.type, &walk.raw), walk.is_static,
                                       walk.index, pointer.holder, walk.field});
        }
    }
    return ok;
}

static bool deliver_array(importer *self, hl_id id, hprof_record *record) {
    hl_array array;
    if (self->max_array) {
        if (!array_of(record, self->max_array, &self->scratch, &array)) return fail_memory(self->error);
        array.object = id;
        if (!hub_array(self->listeners, &array)) return false;
    }
    hl_pointer pointer = {
        .from = id, .kind = HL_POINTER_ELEMENT, .holder = &class_of(&self->classes, record)->described};
    for (; record->tag == HPROF_OBJECT_ARRAY && cursor_left(&record->body) > 0; pointer.index++) {
        if (!point(self, pointer, hprof_take(&record->body, self->index.file.id_bytes))) return false;
    }
    return true;
}

static bool deliver_class(const importer *self, hl_id id, const imported_class *type) {
    const hprof_class *dumped = &type->dumped;
    bool ok = point(self, (hl_pointer){.from = id, .kind = HL_POINTER_SUPERCLASS}, dumped->superclass) &&
              point(self, (hl_pointer){.from = id, .kind = HL_POINTER_LOADER}, dumped->loader) &&
              point(self, (hl_pointer){.from = id, .kind = HL_POINTER_SIGNERS}, dumped->signers) &&
              point(self, (hl_pointer){.from = id, .kind = HL_POINTER_DOMAIN}, dumped->domain);
    cursor constants = dumped->constants;
    for (uint32_t i = 0; ok && i < dumped->constant_count; i++) {
        hl_pointer pointer = {
            .from = id, .kind = HL_POINTER_CONSTANT, .index = (uint32_t)hprof_take(&constants, 2)};
        hl_primitive kind = hprof_take_type(&constants);
        uint64_t raw = hprof_take(&constants, hprof_value_bytes(&self->index.file, kind));
        ok = kind != HL_NOT_PRIMITIVE || point(self, pointer, raw);
    }
    hl_pointer kept_alive = {.from = type->described.loader, .to = id, .kind = HL_POINTER_DEFINED_CLASS};
    return ok && deliver_fields(self, id, walk_statics(&self->classes, type)) &&
           (kept_alive.from == 0 || !class_lives_as_long_as_loader(&type->described) ||
            hub_ptr(self->listeners, &kept_alive));
}

static bool deliver_contents(importer *self) {
    bool ok = true;
    for (hl_id id = 1; ok && id <= self->index.addresses.count; id++) {
        hprof_record record = hprof_object(&self->index, id);
        if (record.tag == HPROF_INSTANCE) {
            ok = deliver_fields(self, id, walk_fields(&self->classes, &record));
        } else if (record.tag == HPROF_CLASS) {
            ok = deliver_class(self, id, class_at(&self->classes, record.address));
        } else {
            ok = deliver_array(self, id, &record);
        }
    }
    return ok;
}

static bool deliver(importer *self) {
    self->layout = sizes_learn(&self->classes);
    return announce(self) && deliver_objects(self) && deliver_contents(self) &&
           hprof_deliver_roots(&self->classes, self->listeners, self->error) &&
           hub_dump_end(self->listeners, &(hl_dump_end){.number = 1}) &&
           (!self->index.is_whole ||
            hub_recording_end(self->listeners,
                              &(hl_recording_end){self->index.file.time_ms, "imported from HPROF"}));
}

hl_status hprof_import(const uint8_t *bytes, size_t size, uint32_t max_array, const hub *listeners,
                       hl_error *error) {
    importer self = {.max_array = max_array, .listeners = listeners, .error = error};
    if (hprof_index_build(&self.index, bytes, size, error) &&
        class_list_build(&self.classes, &self.index, error)) {
        if (!deliver(&self)) error_set(error, HL_STOPPED, "a listener stopped");
        if (!self.index.is_whole)
            error_set(error, HL_TRUNCATED,
                      "the HPROF file is cut short after %s objects; what the missing ones held has no path "
                      "to a root",
                      grouped_text(self.index.addresses.count).text);
    }
    class_list_free(&self.classes);
    hprof_index_free(&self.index);
    buffer_free(&self.scratch);
    return error->status;
}

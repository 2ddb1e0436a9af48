#include "hprof/import.h"

#include "base/containers/bits.h"
#include "base/text/quantity.h"
#include "format/events/type_name.h"
#include "hprof/fillers.h"
#include "hprof/roots.h"
#include "hprof/sizes.h"

/* Pointers wait in a ring while the index's entries for their targets are fetched. */
enum { WAITING_POINTERS = 16 };

typedef struct importer {
    const hprof_index *index;
    const class_list *classes;
    heap_layout layout;
    uint32_t max_array;
    bool wants_pointers;
    const hub *listeners;
    hl_error *error;
    id_set *pointed_to; /* null if it does not look for fillers */
    buffer scratch;
    hl_pointer waiting[WAITING_POINTERS]; /* with an address for `to`, which is 0 in an empty place */
    size_t next_place;
} importer;

static bool announce(importer *self) {
    static const char *const places[] = {"java.lang.VersionProps", "sun.misc.Version"};
    buffer version = {0};
    for (size_t i = 0; version.size == 0 && i < COUNT_OF(places); i++) {
        const imported_class *type = boot_class_named(self->classes, places[i]);
        if (type)
            put_string_at(&version, self->classes,
                          walk_to_field(walk_statics(self->classes, type), "java_runtime_version"));
    }
    short_text shortened = grouped_text(self->index->shortened_arrays);
    hl_property properties[] = {{"jvm_version", buffer_string(&version)},
                                {"compressed_pointers", self->layout.reference_bytes == 4 ? "on" : "off"},
                                {"compact_headers", self->layout.header_bytes == 8 ? "on" : "off"},
                                {"values", self->max_array ? "on" : "off"},
                                {0},
                                {0}};
    size_t property_count = COUNT_OF(properties) - 2;
    short_text nameless = grouped_text(self->classes->nameless_count);
    if (self->index->shortened_arrays)
        properties[property_count++] = (hl_property){"shortened_arrays", shortened.text};
    if (self->classes->nameless_count)
        properties[property_count++] = (hl_property){"nameless_classes", nameless.text};
    uint64_t time_ms = self->index->file.time_ms;
    bool ok = hub_recording(self->listeners, &(hl_recording){time_ms, 0, property_count, properties});
    buffer_free(&version);
    for (size_t i = 0; ok && i < self->classes->numbered.count; i++)
        ok = hub_class_def(self->listeners, &self->classes->numbered.items[i]->described);
    return ok &&
           hub_dump_begin(self->listeners, &(hl_dump){1, time_ms, self->index->is_whole ? "" : "cut short",
                                                      "import", HPROF_ENGINE, 0, 0});
}

static inline bool deliver_object(const importer *self, hl_id id, const hprof_record *record) {
    const imported_class *type = class_of(self->classes, record);
    uint64_t bytes = size_of_object(self->classes, &self->layout, record);
    if (self->pointed_to && record->type == HL_INT && is_filler(bytes, id_set_has(self->pointed_to, id)))
        type = self->classes->filler;
    return hub_new_obj(self->listeners, &(hl_object){id, bytes, &type->described, false});
}

static bool deliver_objects(importer *self) {
    hl_address items[HL_MAX_ADDRESSES];
    hl_addresses batch = {0, items};
    for (hl_id id = 1; id <= self->index->addresses.count; id++) {
        hprof_record record = hprof_object(self->index, id);
        if (!deliver_object(self, id, &record)) return false;
        if (self->max_array == 0) continue;
        items[batch.count++] = (hl_address){id, record.address};
        if (batch.count < HL_MAX_ADDRESSES && id < self->index->addresses.count) continue;
        if (!hub_addresses(self->listeners, &batch)) return false;
        batch.count = 0;
    }
    return true;
}

/* Delivers the pointer that has waited longest, and gives its place to another. */
static inline bool take_turn(importer *self, const hl_pointer *pointer, uint64_t address) {
    hl_pointer *place = &self->waiting[self->next_place++ % WAITING_POINTERS];
    place->to = hprof_id_at(self->index, place->to);
    bool ok = place->to == 0 || hub_ptr(self->listeners, place);
    *place = *pointer;
    place->to = address;
    return ok;
}

static inline bool point(importer *self, hl_pointer pointer, uint64_t address) {
    if (address == 0 || !self->wants_pointers) return true;
    id_index_prefetch(&self->index->addresses, address >> self->index->address_shift);
    return take_turn(self, &pointer, address);
}

static bool deliver_waiting(importer *self) {
    bool ok = true;
    for (size_t i = 0; ok && i < WAITING_POINTERS; i++) ok = take_turn(self, &(hl_pointer){0}, 0);
    return ok;
}

static inline bool deliver_fields(importer *self, hl_id id, field_walk walk) {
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
        .from = id, .kind = HL_POINTER_ELEMENT, .holder = &class_of(self->classes, record)->described};
    for (; record->tag == HPROF_OBJECT_ARRAY && cursor_left(&record->body) > 0; pointer.index++) {
        if (!point(self, pointer, hprof_take(&record->body, self->index->file.id_bytes))) return false;
    }
    return true;
}

static bool deliver_class(importer *self, hl_id id, uint64_t address) {
    const imported_class *type = class_at(self->classes, address);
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
        uint64_t raw = hprof_take(&constants, hprof_value_bytes(&self->index->file, kind));
        ok = kind != HL_NOT_PRIMITIVE || point(self, pointer, raw);
    }
    hl_pointer kept_alive = {.from = type->described.loader, .kind = HL_POINTER_DEFINED_CLASS};
    return ok && deliver_fields(self, id, walk_statics(self->classes, type)) &&
           (kept_alive.from == 0 || !class_lives_as_long_as_loader(&type->described) ||
            point(self, kept_alive, address));
}

static inline bool deliver_contents(importer *self, hl_id id, hprof_record *record) {
    if (record->tag == HPROF_INSTANCE) return deliver_fields(self, id, walk_fields(self->classes, record));
    if (record->tag == HPROF_CLASS) return deliver_class(self, id, record->address);
    return deliver_array(self, id, record);
}

static bool deliver_all_contents(importer *self) {
    for (hl_id id = 1; id <= self->index->addresses.count; id++) {
        hprof_record record = hprof_object(self->index, id);
        if (!deliver_contents(self, id, &record)) return false;
    }
    return deliver_waiting(self);
}

static importer importer_of(const hprof_heap *heap, uint32_t max_array, const hub *listeners,
                            hl_error *error) {
    return (importer){&heap->index, &heap->classes, heap->layout, max_array, hub_wants_graph(listeners),
                      listeners,    .error = error};
}

/* Frees the importer. */
static bool finish(importer *self, bool has_delivered) {
    buffer_free(&self->scratch);
    return has_delivered || fail(self->error, HL_STOPPED, "a listener stopped");
}

static bool conclude(hprof_heap *heap, const importer *self) {
    return threads_deliver(&heap->threads, self->listeners, self->error) &&
           hprof_deliver_roots(&heap->threads, self->listeners, self->error) &&
           hub_dump_end(self->listeners, &(hl_dump_end){.number = 1}) &&
           (!heap->index.is_whole ||
            hub_recording_end(self->listeners,
                              &(hl_recording_end){heap->index.file.time_ms, "imported from HPROF"}));
}

bool hprof_heap_open(hprof_heap *heap, const hprof_bytes *bytes, hl_error *error) {
    *heap = (hprof_heap){0};
    return hprof_index_build(&heap->index, bytes, error) &&
           class_list_build(&heap->classes, &heap->index, error) &&
           ((sizes_learn(&heap->classes, &heap->layout) &&
             thread_list_build(&heap->threads, &heap->classes)) ||
            fail_memory(error));
}

void hprof_heap_close(hprof_heap *heap) {
    thread_list_free(&heap->threads);
    class_list_free(&heap->classes);
    hprof_index_free(&heap->index);
}

bool hprof_deliver_outline(hprof_heap *heap, const hub *listeners, hl_error *error) {
    importer self = importer_of(heap, 1, listeners, error);
    return finish(&self, announce(&self) && conclude(heap, &self));
}

static bool has_chosen(const hprof_index *index, const hprof_part *part, const uint64_t *chosen) {
    if (part->lowest_address > part->highest_address) return false;
    uint64_t bits = 0;
    hl_id last = hprof_id_at(index, part->highest_address);
    for (hl_id word = hprof_id_at(index, part->lowest_address) / 64; bits == 0 && word <= last / 64; word++)
        bits = chosen[word];
    return bits != 0;
}

bool hprof_deliver_part(const hprof_heap *heap, size_t part, hprof_reading wanted, const hub *listeners,
                        hl_error *error) {
    importer self = importer_of(heap, hub_wants_values(listeners) ? wanted.max_array : 0, listeners, error);
    hprof_part rest = hprof_part_at(self.index, part, error);
    if (wanted.chosen && !has_chosen(self.index, &rest, wanted.chosen)) return true;
    bool ok = true;
    for (hprof_record record; ok && hprof_next_in(&rest, &record);) {
        hl_id id = hprof_is_object(&record) ? hprof_id_at(self.index, record.address) : 0;
        if (wanted.chosen && !has_bit(wanted.chosen, id)) continue;
        if (id != 0 && (!self.index->has_repeats || self.index->objects[id] == record.start))
            ok = deliver_object(&self, id, &record) && deliver_contents(&self, id, &record);
    }
    ok = ok && deliver_waiting(&self) &&
         (part + 1 < self.index->parts.count || hprof_deliver_virtual_locals(&heap->threads, listeners));
    return finish(&self, ok) && error->status == HL_OK && hprof_leave(&self.index->parts.items[part], error);
}

void hprof_tell_cut(uint64_t objects, hl_error *error) {
    error_set(
        error, HL_TRUNCATED,
        "the HPROF file is cut short after %s objects; what the missing ones held has no path to a root",
        grouped_text(objects).text);
}

static hl_flow note_pointer(void *pointed_to, const hl_pointer *event) {
    id_set_add(pointed_to, event->to);
    return HL_CONTINUE;
}

static bool find_pointed_to(const hprof_heap *heap, id_set *pointed_to, hl_error *error) {
    hl_listener listener = {sizeof listener, pointed_to, .ptr = note_pointer};
    importer self = importer_of(heap, 0, &(hub){{&listener, 1, 1}}, error);
    for (size_t i = 0; i < heap->index.roots.count; i++) {
        uint64_t address = hprof_record_at(&heap->index.file, heap->index.roots.items[i]).address;
        id_set_add(pointed_to, hprof_id_at(&heap->index, address));
    }
    return finish(&self, deliver_all_contents(&self)) && (!pointed_to->failed || fail_memory(error));
}

hl_status hprof_import(const hprof_bytes *bytes, uint32_t max_array, const hub *listeners, hl_error *error) {
    hprof_heap heap;
    id_set pointed_to = {0};
    if (hprof_heap_open(&heap, bytes, error) &&
        (!heap.classes.filler || find_pointed_to(&heap, &pointed_to, error))) {
        importer self = importer_of(&heap, max_array, listeners, error);
        if (heap.classes.filler) self.pointed_to = &pointed_to;
        finish(&self, announce(&self) && deliver_objects(&self) && deliver_all_contents(&self) &&
                          hprof_deliver_virtual_locals(&heap.threads, listeners) && conclude(&heap, &self));
        if (!heap.index.is_whole) hprof_tell_cut(heap.index.addresses.count, error);
    }
    id_set_free(&pointed_to);
    hprof_heap_close(&heap);
    return error->status;
}

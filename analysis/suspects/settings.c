#include "analysis/suspects/settings.h"

#include "analysis/values/collections.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"

/* A class that has a map of properties in a static field. */
typedef struct property_reader {
    const graph *heap;
    uint32_t owner;
    uint32_t map;
    uint64_t *chosen;
    value_table values;
    portraits texts;
    const char *wanted;
    uint32_t found;
} property_reader;

static uint32_t class_named(const graph *heap, const char *name) {
    const hl_class *type = source_class_named(heap->recording, name);
    return type ? id_index_find(&heap->index, type->object) : 0;
}

static bool choose_property(void *context, collection_item item) {
    const property_reader *self = context;
    portrait_choose(self->chosen, self->heap, item.key);
    portrait_choose(self->chosen, self->heap, item.value);
    return true;
}

static bool match_property(void *context, collection_item item) {
    property_reader *self = context;
    const char *key = plain_value_of(&self->texts, item.key);
    if (key && strcmp(key, self->wanted) == 0) self->found = item.value;
    return self->found == 0;
}

/* False without an error if there is no such map. Close it either way. */
static bool reader_open(property_reader *self, const graph *heap, uint32_t owner, const char *field,
                        hl_error *error) {
    *self = (property_reader){heap, owner, .map = owner ? graph_static_target(heap, owner, field) : 0};
    if (self->map == 0 || !BULK(self->chosen, heap->node_count / 64 + 1, error)) return false;
    set_bit(self->chosen, owner);
    bool ok = collection_walk(heap, NULL, self->map, choose_property, self) &&
              value_table_open_chosen(&self->values, heap, self->chosen, error);
    self->texts = portraits_of(&self->values);
    return ok;
}

static void reader_close(property_reader *self) {
    portraits_free(&self->texts);
    value_table_close(&self->values);
    bulk_free(self->chosen);
}

/* Null if there is none. */
static const char *property_of(property_reader *self, const char *key) {
    self->wanted = key;
    collection_walk(self->heap, NULL, self->map, match_property, self);
    return plain_value_of(&self->texts, self->found);
}

bool settings_put_command(buffer *out, const graph *heap, hl_error *error) {
    property_reader self;
    const char *command = reader_open(&self, heap, class_named(heap, "java.lang.System"), "props", error)
                              ? property_of(&self, "sun.java.command")
                              : NULL;
    if (command) buffer_put_string(out, command);
    reader_close(&self);
    return error->status == HL_OK;
}

static void note_direct_limit(void *bytes, const hl_field *field, const char *value) {
    if (strcmp(field->name, "directMemory") == 0) *(uint64_t *)bytes = strtoull(value, NULL, 10);
}

/* HPROF does not have it. But unless the limit of direct buffers is set, the JDK takes the heap's for it. Up
 * to JDK 11 the property is then -1. */
bool settings_find_heap_limit(uint64_t *bytes, const graph *heap, hl_error *error) {
    *bytes = source_dump(heap->recording, heap->dump)->resources.heap_max;
    if (*bytes != 0 || !source_has_values(heap->recording)) return true;
    uint32_t owner = class_named(heap, "jdk.internal.misc.VM");
    property_reader self;
    if (reader_open(&self, heap, owner ? owner : class_named(heap, "sun.misc.VM"), "savedProps", error)) {
        const char *given = property_of(&self, "sun.nio.MaxDirectMemorySize");
        if (given ? strcmp(given, "-1") == 0 : owner != 0)
            portraits_list_fields(&self.texts, self.owner, note_direct_limit, bytes);
    }
    reader_close(&self);
    return error->status == HL_OK;
}

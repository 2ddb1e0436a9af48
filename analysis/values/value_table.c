#include "analysis/values/value_table.h"

#include "base/os/bulk.h"
#include "base/text/text.h"
#include "format/events/hub.h"

/* It reads twice: to measure, and then to fill. */
typedef struct value_loader {
    value_table *table;
    const bool *is_wanted;
    uint64_t used;
    uint64_t room;
} value_loader;

bool source_has_values(const source *recording) {
    return strcmp(summary_property(&recording->summary, "values"), "on") == 0;
}

static hl_flow keep(value_loader *load, hl_id object, kept_value value, const void *elements, size_t bytes) {
    value_table *table = load->table;
    uint32_t node = id_index_find(&table->heap->index, object);
    if (node == 0 || (load->is_wanted && !load->is_wanted[node])) return HL_CONTINUE;
    uint64_t position = load->used;
    load->used += 1 + (bytes + sizeof value - 1) / sizeof value;
    if (load->used > load->room) return HL_CONTINUE;
    value.next = table->firsts[node];
    table->firsts[node] = position;
    table->values[position] = value;
    if (bytes > 0) memcpy(&table->values[position + 1], elements, bytes);
    return HL_CONTINUE;
}

static hl_flow on_value(void *context, const hl_value *event) {
    kept_value value = {.bits = (uint64_t)event->bits,
                        .index = event->index,
                        .type = (uint8_t)event->type,
                        .is_static = event->is_static};
    return keep(context, event->object, value, NULL, 0);
}

static hl_flow on_array(void *context, const hl_array *event) {
    kept_value value = {.bits = event->digest,
                        .index = event->length,
                        .count = event->count,
                        .type = (uint8_t)event->type,
                        .is_array = true};
    return keep(context, event->object, value, event->elements, array_stored_bytes(event));
}

bool value_table_load(value_table *table, const graph *heap, const bool *is_wanted, hl_error *error) {
    *table = (value_table){.heap = heap};
    value_loader load = {.table = table, .is_wanted = is_wanted, .used = 1};
    hl_listener listener = {
        .struct_size = sizeof listener, .context = &load, .value = on_value, .array = on_array};
    if (!source_play(heap->recording, heap->dump, heap->dump, &listener, 1, error)) return false;
    load.room = load.used;
    load.used = 1;
    BULK(table->firsts, (size_t)heap->node_count + 1, error);
    return BULK(table->values, load.room, error) &&
           (load.room == 1 || source_play(heap->recording, heap->dump, heap->dump, &listener, 1, error));
}

void value_table_free(value_table *table) {
    bulk_free(table->firsts);
    bulk_free(table->values);
    *table = (value_table){0};
}

int64_t value_table_field(const value_table *table, uint32_t node, const char *name) {
    EACH_VALUE(value, table, node) {
        const hl_field *field =
            value->is_array ? NULL : hl_class_field(graph_type(table->heap, node), value->index);
        if (field && strcmp(field->name, name) == 0) return (int64_t)value->bits;
    }
    return 0;
}

bool value_table_array(const value_table *table, uint32_t node, hl_array *array) {
    const kept_value *value = &table->values[table->firsts[node]];
    *array = (hl_array){0, (hl_primitive)value->type, value->index, value->count, value + 1, value->bits};
    return value->is_array;
}

bool is_string_class(const hl_class *type) {
    return strcmp(type->name, "java.lang.String") == 0;
}

void want_string(bool *is_wanted, const graph *heap, uint32_t node) {
    is_wanted[node] = is_wanted[graph_field_target(heap, node, "value")] = true;
}

bool value_table_string(const value_table *table, uint32_t node, string_contents *string) {
    string->array_node = graph_field_target(table->heap, node, "value");
    if (!value_table_array(table, string->array_node, &string->array)) return false;
    bool has_bytes = string->array.type == HL_BYTE;
    string->is_utf16 = !has_bytes || value_table_field(table, node, "coder") != 0;
    string->length = string->array.length >> (has_bytes && string->is_utf16);
    return has_bytes || string->array.type == HL_CHAR;
}

bool string_put(buffer *out, const string_contents *string, uint32_t most_chars) {
    size_t chars = array_stored_bytes(&string->array) >> string->is_utf16;
    if (chars > most_chars) chars = most_chars;
    if (chars > string->length) chars = string->length;
    const uint8_t *bytes = string->array.elements;
    bool splits_a_pair =
        string->is_utf16 && chars > 0 && chars < string->length && bytes[2 * chars - 1] >> 2 == 0xd8 >> 2;
    chars -= splits_a_pair;
    text_put_java(out, bytes, chars << string->is_utf16, string->is_utf16);
    return chars == string->length;
}

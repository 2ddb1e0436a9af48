#include "snapshot/columns/value_table.h"

#include "base/os/bulk.h"
#include "base/text/text.h"
#include "format/events/hub.h"

enum { VALUES_FIRSTS, VALUES_ITEMS };

typedef struct builder {
    uint32_t *firsts;
    kept_value *values;
    size_t count;
    const uint64_t *chosen;
} builder;

typedef struct worker {
    WORKER_STATE builder *all;
    id_index index;
    ARRAY(kept_value) values; /* each with its node for `next` */
    bool lacks_memory;
} worker;

static size_t units_of(const kept_value *value) {
    return 1 +
           (value->count * primitive_bytes((hl_primitive)value->type) + sizeof *value - 1) / sizeof *value;
}

static hl_flow keep(worker *self, hl_id object, kept_value value, const void *elements, size_t bytes) {
    value.next = id_index_find(&self->index, object);
    if (self->all->chosen && !has_bit(self->all->chosen, value.next)) return HL_CONTINUE;
    size_t end = self->values.count + units_of(&value);
    self->lacks_memory |= !array_reserve(&self->values, end);
    if (value.next == 0 || self->lacks_memory) return HL_CONTINUE;
    self->values.items[end - 1] = (kept_value){0};
    self->values.items[self->values.count] = value;
    if (bytes > 0) memcpy(&self->values.items[self->values.count + 1], elements, bytes);
    self->values.count = end;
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

static bool commit(void *context, hl_error *error) {
    worker *self = context;
    builder *all = self->all;
    size_t end = all->count + self->values.count;
    if (end > UINT32_MAX) return fail(error, HL_OVER_LIMIT, "a dump's values may take at most 96 GiB");
    if (self->lacks_memory || !BULK_RESERVE(all->values, end, error)) return fail_memory(error);
    if (self->values.count > 0)
        memcpy(all->values + all->count, self->values.items, self->values.count * sizeof(kept_value));
    for (; all->count < end; all->count += units_of(&all->values[all->count])) {
        kept_value *value = &all->values[all->count];
        uint32_t *first = &all->firsts[value->next];
        value->next = *first;
        *first = (uint32_t)all->count;
    }
    self->values.count = 0;
    return true;
}

static bool build(column_set *set, const graph *heap, const uint64_t *chosen, hl_error *error) {
    builder all = {.count = 1, .chosen = chosen};
    worker workers[MOST_WORKERS];
    for (size_t i = 0; i < MOST_WORKERS; i++) workers[i] = (worker){.all = &all, .index = heap->index};
    part_reader reader = {{sizeof(hl_listener), .value = on_value, .array = on_array},
                          workers,
                          sizeof *workers,
                          commit,
                          {chosen ? HL_MAX_ARRAY_ELEMENTS : 0, chosen}};
    BULK(all.firsts, (size_t)heap->node_count + 1, error);
    bool ok = BULK(all.values, 1, error) && source_play_parts(heap->recording, heap->dump, &reader, error);
    for (size_t i = 0; i < MOST_WORKERS; i++) array_free(&workers[i].values);
    set->columns[VALUES_FIRSTS] = COLUMN(all.firsts, heap->node_count + 1);
    set->columns[VALUES_ITEMS] = COLUMN(all.values, all.count);
    if (ok && all.count > 1 && !chosen) column_set_store(set);
    return ok;
}

bool value_table_open_chosen(value_table *table, const graph *heap, const uint64_t *chosen, hl_error *error) {
    *table = (value_table){.heap = heap};
    bool ok = (!chosen && graph_load_derived(heap, &table->set, "values", NO_HASH)) ||
              build(&table->set, heap, chosen, error);
    table->firsts = table->set.columns[VALUES_FIRSTS].items;
    table->values = table->set.columns[VALUES_ITEMS].items;
    return ok;
}

bool value_table_open(value_table *table, const graph *heap, hl_error *error) {
    return value_table_open_chosen(table, heap, NULL, error);
}

void value_table_close(value_table *table) {
    column_set_free(&table->set);
}

int64_t value_table_field(const value_table *table, uint32_t node, const char *name) {
    const kept_value *found = NULL; /* a subclass may have a field of the same name */
    EACH_VALUE(value, table, node) {
        const hl_field *field =
            value->is_array ? NULL : hl_class_field(graph_type(table->heap, node), value->index);
        if (field && strcmp(field->name, name) == 0 && (!found || value->index < found->index)) found = value;
    }
    return found ? (int64_t)found->bits : 0;
}

bool value_table_array(const value_table *table, uint32_t node, hl_array *array) {
    const kept_value *value = &table->values[table->firsts[node]];
    *array = (hl_array){0, (hl_primitive)value->type, value->index, value->count, value + 1, value->bits};
    return value->is_array;
}

bool is_string_class(const hl_class *type) {
    return strcmp(type->name, "java.lang.String") == 0;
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

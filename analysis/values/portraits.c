#include "analysis/values/portraits.h"

#include "analysis/source/class_traits.h"
#include "analysis/source/field_roll.h"
#include "analysis/values/value_text.h"
#include "base/bulk.h"
#include "base/text.h"

#include <stdio.h>

enum { FIELDS_SHOWN = 6, FIELDS_EXAMINED = 64, CHARS_FOR_AN_ELEMENT = 8 };

static bool is_box(const hl_class *type) {
    static const char *const names[] = {"Integer", "Long",   "Short", "Byte",          "Character",
                                        "Boolean", "Double", "Float", "AtomicInteger", "AtomicLong"};
    for (size_t i = 0; text_starts_with(type->name, "java.") && i < COUNT_OF(names); i++) {
        if (strcmp(short_class_name(type->name), names[i]) == 0) return true;
    }
    return false;
}

/* The String that says all about the node, or 0. */
static uint32_t text_of(const graph *heap, uint32_t node) {
    if (class_descends_from(graph_type(heap, node), "java.lang.Enum"))
        return graph_field_target(heap, node, "name");
    return is_string_class(graph_type(heap, node)) ? node : 0;
}

static void want_alone(portraits *set, uint32_t node) {
    set->is_wanted[node] = true;
    uint32_t text = text_of(set->heap, node);
    if (text != 0) want_string(set->is_wanted, set->heap, text);
}

bool portraits_open(portraits *set, const graph *heap, hl_error *error) {
    *set = (portraits){.heap = heap};
    return BULK(set->is_wanted, (size_t)heap->node_count + 1, error);
}

void portraits_want(portraits *set, uint32_t node) {
    if (node == 0) return;
    want_alone(set, node);
    int left = FIELDS_EXAMINED;
    EACH_EDGE(edge, set->heap, node) {
        if (left-- == 0 || set->heap->kinds[edge] != HL_POINTER_FIELD) break;
        want_alone(set, graph_target(set->heap, edge));
    }
}

bool portraits_load(portraits *set, hl_error *error) {
    return value_table_load(&set->values, set->heap, set->is_wanted, error);
}

void portraits_free(portraits *set) {
    bulk_free(set->is_wanted);
    value_table_free(&set->values);
    buffer_free(&set->text);
}

/* A string, an enum constant or a boxed number. False for anything else. */
static bool put_simple(portraits *set, uint32_t node, uint32_t most_chars) {
    const hl_class *type = graph_type(set->heap, node);
    uint32_t text = text_of(set->heap, node);
    string_contents string;
    if (text != 0 && value_table_string(&set->values, text, &string)) {
        if (text == node) buffer_put_byte(&set->text, '"');
        bool is_whole = string_put(&set->text, &string, most_chars);
        if (text == node) buffer_put_byte(&set->text, '"');
        if (!is_whole) buffer_put_string(&set->text, "...");
        return true;
    }
    for (uint32_t i = 0; i < type->field_count && i < FIELDS_EXAMINED; i++) {
        const hl_field *field = &type->fields[i];
        if (field->is_static || strcmp(field->name, "value") != 0 || !field_type(field) || !is_box(type))
            continue;
        value_put(&set->text, field_type(field), value_table_field(&set->values, node, "value"));
        return true;
    }
    return false;
}

static bool put_field(portraits *set, uint32_t node, const field_roll *roll) {
    if (field_type(roll->field)) {
        int64_t bits = 0;
        EACH_VALUE(value, &set->values, node) {
            if (value->index == roll->index) bits = (int64_t)value->bits;
        }
        value_put(&set->text, field_type(roll->field), bits);
        return true;
    }
    EACH_EDGE(edge, set->heap, node) {
        uint32_t target = graph_target(set->heap, edge);
        if (set->heap->kinds[edge] == HL_POINTER_FIELD && set->heap->indexes[edge] == roll->index)
            return set->is_wanted[target] && put_simple(set, target, BRIEF_PORTRAIT / 2);
    }
    return false;
}

static void put_instance(portraits *set, uint32_t node) {
    buffer *out = &set->text;
    const hl_class *type = graph_type(set->heap, node);
    buffer_put_string(out, short_class_name(type->name));
    int shown = 0;
    int examined = 0;
    for (field_roll roll = fields_of(type);
         shown <= FIELDS_SHOWN && examined < FIELDS_EXAMINED && next_field(&roll);) {
        if (roll.field->is_static) continue;
        examined++;
        size_t before = out->size;
        buffer_put_string(out, shown ? ", " : "{");
        buffer_put_string(out, roll.field->name);
        buffer_put_byte(out, '=');
        bool has_value = put_field(set, node, &roll);
        shown += has_value;
        if (!has_value || shown > FIELDS_SHOWN) out->size = before;
    }
    buffer_put_string(out, shown > FIELDS_SHOWN ? ", ...}" : "}");
    if (shown == 0) out->size = 0;
}

const char *portrait_of(portraits *set, uint32_t node, uint32_t most_chars) {
    set->text.size = 0;
    hl_array array;
    if (node == 0 || graph_mirrored(set->heap, node)) return "";
    if (value_table_array(&set->values, node, &array)) {
        char length[32];
        snprintf(length, sizeof length, "length %u%s", array.length, array.count ? ": " : "");
        buffer_put_string(&set->text, length);
        if (array.count)
            elements_put(&set->text, &array,
                         most_chars < FULL_PORTRAIT ? most_chars / CHARS_FOR_AN_ELEMENT : most_chars, ", ");
    } else if (!put_simple(set, node, most_chars)) {
        put_instance(set, node);
    }
    return buffer_string(&set->text);
}

void portraits_list_fields(portraits *set, uint32_t node,
                           void (*tell)(void *context, const hl_field *field, const char *value),
                           void *context) {
    const hl_class *mirrored = graph_mirrored(set->heap, node);
    id_map known = {0};
    EACH_VALUE(value, &set->values, node) {
        if (!id_map_put(&known, (uint64_t)value->index + 1, value->bits)) set->text.failed = true;
    }
    field_roll roll = fields_of(mirrored ? mirrored : graph_type(set->heap, node));
    while (next_field(&roll) && (!mirrored || roll.declarer == mirrored)) {
        if (roll.field->is_static != (mirrored != NULL) || !field_type(roll.field)) continue;
        set->text.size = 0;
        value_put(&set->text, field_type(roll.field), (int64_t)id_map_get(&known, (uint64_t)roll.index + 1));
        tell(context, roll.field, buffer_string(&set->text));
    }
    id_map_free(&known);
}

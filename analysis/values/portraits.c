#include "analysis/values/portraits.h"

#include "analysis/values/value_text.h"
#include "base/text/text.h"
#include "snapshot/classes/class_traits.h"
#include "snapshot/classes/field_iterator.h"

#include <inttypes.h>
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

static bool is_builder(const hl_class *type) {
    return type->superclass && strcmp(type->superclass->name, "java.lang.AbstractStringBuilder") == 0;
}

void portraits_free(portraits *set) {
    buffer_free(&set->text);
}

static void put_quoted(buffer *out, const string_contents *string, uint32_t most_chars) {
    buffer_put_byte(out, '"');
    buffer_put_string(out, string_put(out, string, most_chars) ? "\"" : "\"...");
}

static void put_uuid(portraits *set, uint32_t node) {
    uint64_t high = (uint64_t)value_table_field(set->values, node, "mostSigBits");
    uint64_t low = (uint64_t)value_table_field(set->values, node, "leastSigBits");
    char text[40];
    snprintf(text, sizeof text, "%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
             high >> 32, high >> 16 & UINT16_MAX, high & UINT16_MAX, low >> 48, low << 16 >> 16);
    buffer_put_string(&set->text, text);
}

/* A text, an enum constant, a class, a UUID or a boxed number. False for anything else. */
static bool put_simple(portraits *set, uint32_t node, uint32_t most_chars) {
    const hl_class *type = graph_type(set->heap, node);
    const hl_class *mirrored = graph_mirrored(set->heap, node);
    bool is_uuid = strcmp(type->name, "java.util.UUID") == 0;
    if (mirrored) buffer_put_string(&set->text, short_class_name(mirrored->name));
    if (mirrored) buffer_put_string(&set->text, ".class");
    if (is_uuid) put_uuid(set, node);
    if (mirrored || is_uuid) return true;
    uint32_t text = is_builder(type) ? node : text_of(set->heap, node);
    string_contents string;
    if (text != 0 && value_table_string(set->values, text, &string)) {
        if (is_builder(type)) string.length = (uint32_t)value_table_field(set->values, node, "count");
        if (text == node) put_quoted(&set->text, &string, most_chars);
        if (text != node && !string_put(&set->text, &string, most_chars))
            buffer_put_string(&set->text, "...");
        return true;
    }
    for (uint32_t i = 0; i < type->field_count && i < FIELDS_EXAMINED; i++) {
        const hl_field *field = &type->fields[i];
        if (field->is_static || strcmp(field->name, "value") != 0 || !field_type(field) || !is_box(type))
            continue;
        value_put(&set->text, field_type(field), value_table_field(set->values, node, "value"));
        return true;
    }
    return false;
}

/* The order in which fields get the few places. */
typedef enum interest { TELLING, ONLY_A_CLASS, ZERO, NOTHING } interest;

static interest put_field(portraits *set, uint32_t node, const field_iterator *iterator) {
    if (field_type(iterator->field)) {
        int64_t bits = 0;
        EACH_VALUE(value, set->values, node) {
            if (value->index == iterator->index) bits = (int64_t)value->bits;
        }
        value_put(&set->text, field_type(iterator->field), bits);
        return bits ? TELLING : ZERO;
    }
    EACH_EDGE(edge, set->heap, node) {
        uint32_t target = graph_target(set->heap, edge);
        if (set->heap->kinds[edge] != HL_POINTER_FIELD || set->heap->indexes[edge] != iterator->index)
            continue;
        if (put_simple(set, target, BRIEF_PORTRAIT / 2)) return TELLING;
        buffer_put_string(&set->text, short_class_name(graph_type(set->heap, target)->name));
        return ONLY_A_CLASS;
    }
    return NOTHING;
}

/* Gives the count of fields so far, which is one more than are shown if some are left out. */
static int put_fields(portraits *set, uint32_t node, interest wanted, int count) {
    buffer *out = &set->text;
    int examined = 0;
    for (field_iterator iterator = fields_of(graph_type(set->heap, node));
         count <= FIELDS_SHOWN && examined < FIELDS_EXAMINED && next_field(&iterator);) {
        if (iterator.field->is_static) continue;
        examined++;
        size_t before = out->size;
        buffer_put_string(out, count ? ", " : "{");
        buffer_put_string(out, iterator.field->name);
        buffer_put_byte(out, '=');
        bool is_wanted = put_field(set, node, &iterator) == wanted;
        count += is_wanted;
        if (!is_wanted || count > FIELDS_SHOWN) out->size = before;
    }
    return count;
}

static void put_instance(portraits *set, uint32_t node) {
    buffer_put_string(&set->text, short_class_name(graph_type(set->heap, node)->name));
    int count = 0;
    for (interest wanted = TELLING; wanted < NOTHING; wanted++) count = put_fields(set, node, wanted, count);
    buffer_put_string(&set->text, count > FIELDS_SHOWN ? ", ...}" : "}");
    if (count == 0) set->text.size = 0;
}

static bool looks_like_text(const hl_array *array) {
    bool is_text = array->type == HL_BYTE || array->type == HL_CHAR;
    for (uint32_t i = 0; is_text && i < array->count; i++) {
        int64_t code =
            primitive_read(array->type, (const char *)array->elements + i * primitive_bytes(array->type));
        is_text = code >= ' ' || code == '\n' || code == '\r' || code == '\t';
    }
    return is_text;
}

static void put_array(buffer *out, const hl_array *array, uint32_t most_chars) {
    buffer_put_string(out, "length ");
    text_put_number(out, array->length);
    if (array->count == 0) return;
    buffer_put_string(out, ": ");
    if (looks_like_text(array)) {
        put_quoted(
            out,
            &(string_contents){.array = *array, .is_utf16 = array->type == HL_CHAR, .length = array->length},
            most_chars);
    } else {
        elements_put(out, array, most_chars < FULL_PORTRAIT ? most_chars / CHARS_FOR_AN_ELEMENT : most_chars,
                     ", ");
    }
}

const char *portrait_of(portraits *set, uint32_t node, uint32_t most_chars) {
    set->text.size = 0;
    hl_array array;
    if (node == 0) return "";
    if (value_table_array(set->values, node, &array)) {
        put_array(&set->text, &array, most_chars);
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
    EACH_VALUE(value, set->values, node) {
        if (!id_map_put(&known, (uint64_t)value->index + 1, value->bits)) set->text.failed = true;
    }
    field_iterator iterator = fields_of(mirrored ? mirrored : graph_type(set->heap, node));
    while (next_field(&iterator) && (!mirrored || iterator.declarer == mirrored)) {
        if (iterator.field->is_static != (mirrored != NULL) || !field_type(iterator.field)) continue;
        set->text.size = 0;
        value_put(&set->text, field_type(iterator.field),
                  (int64_t)id_map_get(&known, (uint64_t)iterator.index + 1));
        tell(context, iterator.field, buffer_string(&set->text));
    }
    id_map_free(&known);
}

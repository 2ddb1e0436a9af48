#include "analysis/values/portraits.h"

#include "analysis/values/collections.h"
#include "analysis/values/jdk_values.h"
#include "analysis/values/value_text.h"
#include "base/text/text.h"
#include "snapshot/classes/class_traits.h"
#include "snapshot/classes/field_iterator.h"

enum { FIELDS_SHOWN = 6, ITEMS_SHOWN = 3, FIELDS_EXAMINED = 64 };

bool is_box_class(const hl_class *type) {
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

/* A text, an enum constant, a class, a date, a boxed number or the like. False for anything else. */
static bool put_simple(portraits *set, uint32_t node, uint32_t most_chars) {
    const hl_class *type = graph_type(set->heap, node);
    const hl_class *mirrored = graph_mirrored(set->heap, node);

    if (mirrored) buffer_put_string(&set->text, short_class_name(mirrored->name));
    if (mirrored) buffer_put_string(&set->text, ".class");
    if (mirrored || jdk_value_put(&set->text, set->values, node, most_chars)) return true;
    uint32_t text = is_builder(type) ? node : text_of(set->heap, node);
    string_contents string;
    if (text != 0 && value_table_string(set->values, text, &string)) {
        if (is_builder(type)) string.length = (uint32_t)value_table_field(set->values, node, "count");
        if (text == node) quoted_put(&set->text, &string, most_chars);
        if (text != node && !string_put(&set->text, &string, most_chars))
            buffer_put_string(&set->text, "...");
        return true;
    }
    for (uint32_t i = is_box_class(type) ? 0 : type->field_count; i < type->field_count; i++) {
        const hl_field *field = &type->fields[i];
        if (field->is_static || strcmp(field->name, "value") != 0 || !field_type(field)) continue;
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

static void put_array(buffer *out, const hl_array *array, uint32_t most_chars) {
    buffer_put_string(out, "length ");
    text_put_number(out, array->length);
    if (array->count == 0) return;
    buffer_put_string(out, ": ");
    array_put(out, array, most_chars);
}

typedef struct lister {
    portraits *set;
    bool is_map;
    size_t count;
} lister;

static void put_element(portraits *set, uint32_t node) {
    if (node == 0 || !put_simple(set, node, BRIEF_PORTRAIT / 4))
        buffer_put_string(&set->text, node ? short_class_name(graph_type(set->heap, node)->name) : "null");
}

static bool list_item(void *context, collection_item item) {
    lister *self = context;
    buffer *out = &self->set->text;
    if (self->count > 0) buffer_put_string(out, self->count < ITEMS_SHOWN ? ", " : ", ...");
    if (self->count++ == ITEMS_SHOWN) return false;
    if (self->is_map) put_element(self->set, item.key);
    if (self->is_map) buffer_put_byte(out, '=');
    put_element(self->set, item.value);
    return true;
}

static bool put_collection(portraits *set, uint32_t node) {
    const hl_class *type = graph_type(set->heap, node);
    lister listed = {set, collection_kind_of(type) == OF_ENTRIES, 0};
    buffer_put_string(&set->text, short_class_name(type->name));
    buffer_put_byte(&set->text, listed.is_map ? '{' : '[');
    bool is_known = collection_walk(set->heap, set->values, node, list_item, &listed);
    buffer_put_byte(&set->text, listed.is_map ? '}' : ']');
    if (!is_known) set->text.size = 0;
    return is_known;
}

const char *plain_value_of(portraits *set, uint32_t node) {
    string_contents string;
    set->text.size = 0;
    const hl_class *type = node ? graph_type(set->heap, node) : NULL;
    if (type && (is_string_class(type) || is_builder(type)) &&
        value_table_string(set->values, node, &string)) {
        if (is_builder(type)) string.length = (uint32_t)value_table_field(set->values, node, "count");
        string_put(&set->text, &string, UINT32_MAX);
    } else if (node == 0 || !put_simple(set, node, FULL_PORTRAIT)) {
        return NULL;
    }
    return buffer_string(&set->text);
}

typedef struct chooser {
    uint64_t *chosen;
    const graph *heap;
    size_t items;
} chooser;

/* A zoned date, the deepest of values, is three steps from its zone's text. */
static void choose_value(const chooser *self, uint32_t node) {
    enum { MOST_STEPS = 3, MOST_PARTS = 64 };
    uint32_t parts[MOST_PARTS] = {node};
    size_t count = 1;
    for (size_t step = 0, at = 0; step <= MOST_STEPS; step++) {
        for (size_t end = count; at < end; at++) {
            set_bit(self->chosen, parts[at]);
            EACH_EDGE(edge, self->heap, parts[at]) {
                if (self->heap->kinds[edge] != HL_POINTER_FIELD || count == MOST_PARTS) break;
                parts[count++] = graph_target(self->heap, edge);
            }
        }
    }
}

static bool choose_item(void *context, collection_item item) {
    chooser *self = context;
    choose_value(self, item.key);
    choose_value(self, item.value);
    return ++self->items < ITEMS_SHOWN;
}

void portrait_choose(uint64_t *chosen, const graph *heap, uint32_t node) {
    chooser self = {chosen, heap, 0};
    choose_value(&self, node);
    EACH_EDGE(edge, heap, node) {
        if (heap->kinds[edge] != HL_POINTER_FIELD) break;
        choose_value(&self, graph_target(heap, edge));
    }
    if (node != 0 && !(graph_type(heap, node)->flags & HL_CLASS_ARRAY))
        collection_walk(heap, NULL, node, choose_item, &self);
}

const char *portrait_of(portraits *set, uint32_t node, uint32_t most_chars) {
    set->text.size = 0;
    hl_array array;
    if (node == 0) return "";
    if (value_table_array(set->values, node, &array)) {
        put_array(&set->text, &array, most_chars);
    } else if (!put_simple(set, node, most_chars) && !put_collection(set, node)) {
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

#include <heaplapse/events.h>

#include <string.h>

/* Bounds the cost of a look-up in a file that claims an absurd hierarchy. */
enum { MAX_INHERITANCE_DEPTH = 1024 };

#define NAME_CASE(name, value, text) \
    case name: return text;

const char *hl_status_name(hl_status status) {
    switch (status) { HL_STATUSES(NAME_CASE) }
    return "unknown";
}

const char *hl_pointer_kind_name(hl_pointer_kind kind) {
    switch (kind) { HL_POINTER_KINDS(NAME_CASE) }
    return "unknown";
}

const char *hl_strength_name(hl_strength strength) {
    switch (strength) { HL_STRENGTHS(NAME_CASE) }
    return "unknown";
}

const char *hl_root_kind_name(hl_root_kind kind) {
    switch (kind) { HL_ROOT_KINDS(NAME_CASE) }
    return "unknown";
}

const char *hl_thread_state_name(hl_thread_state state) {
    switch (state) { HL_THREAD_STATES(NAME_CASE) }
    return "unknown";
}

const char *hl_primitive_name(hl_primitive type) {
    switch (type) {
        HL_PRIMITIVES(NAME_CASE)
    default: return "unknown";
    }
}

double hl_value_real(const hl_value *value) {
    union {
        int64_t bits;
        float narrow;
        double wide;
    } number = {value->bits};
    return value->type == HL_FLOAT ? number.narrow : number.wide;
}

const char *hl_version(void) {
    return HL_VERSION;
}

const hl_field *hl_class_field(const hl_class *type, uint32_t index) {
    if (!type || !(type->flags & HL_CLASS_FIELDS_KNOWN)) return NULL;
    int64_t position = (int64_t)index - type->first_field_index;
    for (int depth = 0; position < 0; depth++) {
        type = type->superclass;
        if (!type || !(type->flags & HL_CLASS_FIELDS_KNOWN) || depth == MAX_INHERITANCE_DEPTH) return NULL;
        position += type->field_count;
    }
    return position < type->field_count ? &type->fields[position] : NULL;
}

hl_object_kind hl_class_kind(const hl_class *type) {
    static const char *const names[] = {[HL_INT_ARRAY] = "int[]",
                                        "long[]",
                                        "double[]",
                                        "float[]",
                                        "short[]",
                                        "byte[]",
                                        "char[]",
                                        "boolean[]"};
    if (!(type->flags & HL_CLASS_ARRAY)) return HL_SCALAR;
    for (int kind = HL_INT_ARRAY; kind < HL_OBJECT_KIND_COUNT; kind++) {
        if (strcmp(type->name, names[kind]) == 0) return (hl_object_kind)kind;
    }
    return HL_REFERENCE_ARRAY;
}

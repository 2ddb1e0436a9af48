#include "agent/jvm/class_fields.h"

#include "base/text/text.h"
#include "format/events/type_name.h"

#include <string.h>

/* The name and the type share one allocation. */
static bool describe_field(const jvm *vm, jclass type, jfieldID id, hl_field *field, hl_error *error) {
    char *name = NULL;
    char *signature = NULL;
    jint modifiers = 0;
    if (!JVMTI_CHECKED(vm, error, GetFieldModifiers, type, id, &modifiers) ||
        !JVMTI_CHECKED(vm, error, GetFieldName, type, id, &name, &signature, NULL)) {
        return false;
    }
    buffer text = {0};
    text_put_valid(&text, name);
    buffer_put_byte(&text, 0);
    size_t type_offset = text.size;
    type_name_put(&text, signature);
    buffer_put_byte(&text, 0);
    char *copy = text.failed ? NULL : malloc(text.size);
    if (copy) {
        memcpy(copy, text.bytes, text.size);
        *field = (hl_field){copy, copy + type_offset, modifiers & MODIFIER_STATIC};
    }
    buffer_free(&text);
    jvm_deallocate(vm, name);
    jvm_deallocate(vm, signature);
    return copy || fail_memory(error);
}

static bool describe_fields(const jvm *vm, jclass type, hl_class *described, hl_error *error) {
    jint count = 0;
    jfieldID *ids = NULL;
    if (!JVMTI_CHECKED(vm, error, GetClassFields, type, &count, &ids)) return false;
    hl_field *fields = calloc((size_t)count + 1, sizeof *fields);
    described->fields = fields;
    bool ok = fields || fail_memory(error);
    for (jint i = 0; ok && i < count; i++) {
        ok = describe_field(vm, type, ids[i], &fields[i], error);
        described->field_count += ok;
    }
    jvm_deallocate(vm, ids);
    return ok;
}

static uint32_t declared_referent(const hl_class *type) {
    if (type->loader != 0 || strcmp(type->name, "java.lang.ref.Reference") != 0) return NO_REFERENT;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].name && strcmp(type->fields[i].name, "referent") == 0) return i;
    }
    return NO_REFERENT;
}

/* JVMTI counts the fields of every interface first, then those of Object down to the class. */
static void number_fields(class_record *record) {
    const class_record *super = (const class_record *)record->described.superclass;
    uint32_t interface_fields = 0;
    for (size_t i = 0; i < record->interfaces.count; i++) {
        interface_fields += record->interfaces.items[i]->declared_fields;
    }
    record->declared_fields = record->described.field_count;
    record->inherited_fields = super ? super->inherited_fields + super->declared_fields : 0;
    record->described.first_field_index = interface_fields + record->inherited_fields;

    uint32_t declared = declared_referent(&record->described);
    if (declared != NO_REFERENT) {
        record->referent_position = record->inherited_fields + declared;
    } else if (super) {
        record->referent_position = super->referent_position;
    }
    if (record->referent_position != NO_REFERENT) {
        record->referent_index = interface_fields + record->referent_position;
    }
}

bool class_fields_learn(const jvm *vm, jclass type, class_record *record, hl_error *error) {
    if (!describe_fields(vm, type, &record->described, error)) {
        class_fields_drop(record);
        return false;
    }
    number_fields(record);
    record->described.flags |= HL_CLASS_FIELDS_KNOWN;
    return true;
}

void class_fields_drop(class_record *record) {
    hl_class *type = &record->described;
    for (uint32_t i = 0; i < type->field_count; i++) free((char *)type->fields[i].name);
    free((hl_field *)type->fields);
    type->fields = NULL;
    type->field_count = 0;
}

#include "agent/jvm/classes.h"

#include "base/text/text.h"
#include "format/events/type_name.h"

#include <string.h>

static class_record *learn_class(class_table *table, jclass type, hl_error *error);

bool classes_open(class_table *table, hl_error *error) {
    table->class_class = jvm_find_class(table->vm, "java/lang/Class");
    if (!table->class_class) return fail(error, HL_UNSUPPORTED, "the JVM has no java.lang.Class");
    table->class_class_tag = classes_tag_object(table, table->class_class, error);
    return table->class_class_tag != 0;
}

static bool tell_observer(const class_table *table, jobject object, uint64_t tag) {
    return !table->observer.note || table->observer.note(table->observer.context, table->vm, object, tag);
}

static bool recall(const class_table *table, jobject object, uint64_t *id_word) {
    return !table->observer.recall || table->observer.recall(table->observer.context, object, id_word);
}

uint64_t classes_tag_object(class_table *table, jobject object, hl_error *error) {
    jlong tag = 0;
    if (!JVMTI_CHECKED(table->vm, error, GetTag, object, &tag)) return 0;
    if (tag != 0) return (uint64_t)tag;
    bool is_mirror = JNI(table->vm, IsInstanceOf, object, table->class_class);
    uint64_t fresh = 0;
    if (!is_mirror && !recall(table, object, &fresh))
        return fail(error, HL_NO_MEMORY, "an object's header could not be read");
    if (fresh == 0) fresh = identity_new_tag(table->ids, is_mirror);
    if (fresh == 0) return fail(error, HL_OVER_LIMIT, "object ids or memory have run out");
    if (!tell_observer(table, object, fresh)) return fail_memory(error);
    return JVMTI_CHECKED(table->vm, error, SetTag, object, (jlong)fresh) ? fresh : 0;
}

hl_id classes_reached_id(const class_table *table, jobject object) {
    jlong tag = 0;
    if (JVMTI(table->vm, GetTag, object, &tag) != JVMTI_ERROR_NONE) return 0;
    uint64_t id_word = (uint64_t)tag;
    if (tag == 0 && !recall(table, object, &id_word)) return 0;
    return identity_is_reached(table->ids, id_word) ? identity_id(table->ids, id_word) : 0;
}

void classes_tag_as(class_table *table, jobject object, hl_id id) {
    jlong tag = 0;
    JVMTI(table->vm, GetTag, object, &tag);
    if (tag == 0 && tell_observer(table, object, id)) JVMTI(table->vm, SetTag, object, (jlong)id);
}

/* A copy of its own size, or null. It frees the buffer. */
static char *take_text(buffer *text) {
    const char *string = buffer_string(text);
    char *copy = text->failed ? NULL : strdup(string);
    buffer_free(text);
    return copy;
}

static char *valid_copy(const char *modified_utf8) {
    buffer text = {0};
    text_put_valid(&text, modified_utf8);
    return take_text(&text);
}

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

/* Frees their names and keeps their numbers. */
static void drop_fields(class_record *record) {
    hl_class *type = &record->described;
    for (uint32_t i = 0; i < type->field_count; i++) free((char *)type->fields[i].name);
    free((hl_field *)type->fields);
    type->fields = NULL;
    type->field_count = 0;
}

/* Takes a prepared class whose record lists its interfaces. Those, and its superclass, must have fields. */
static bool learn_fields(const jvm *vm, jclass type, class_record *record, hl_error *error) {
    if (!describe_fields(vm, type, &record->described, error)) {
        drop_fields(record);
        return false;
    }
    number_fields(record);
    record->described.flags |= HL_CLASS_FIELDS_KNOWN;
    return true;
}

static void free_method(method_record *method) {
    free((char *)method->described.name);
    free((char *)method->described.descriptor);
    free(method);
}

static void free_record(class_record *record) {
    for (method_record *next = NULL; record->methods; record->methods = next) {
        next = record->methods->next;
        free_method(record->methods);
    }
    drop_fields(record);
    array_free(&record->interfaces);
    free((char *)record->described.name);
    free(record);
}

static bool queue_for_publishing(class_table *table, class_record *record, hl_error *error) {
    if (record->awaits_publishing) return true;
    record->awaits_publishing = array_push(&table->unpublished_classes, record);
    return record->awaits_publishing || fail_memory(error);
}

static hl_strength strength_of(const hl_class *type) {
    hl_strength own = type->loader == 0 ? strength_named(type->name) : HL_STRONG;
    if (own != HL_STRONG) return own;
    return type->superclass ? ((const class_record *)type->superclass)->strength : HL_STRONG;
}

/* Takes over the name, which may be null after a failed allocation. */
static class_record *add_record(class_table *table, uint64_t tag, hl_class described, hl_error *error) {
    class_record *record = described.name ? malloc(sizeof *record) : NULL;
    if (!record || !array_push(&table->loaded, record)) {
        free(record);
        free((char *)described.name);
        (void)fail_memory(error);
        return NULL;
    }
    described.number = ++table->class_count;
    described.object = identity_id(table->ids, tag);
    *record = (class_record){.described = described,
                             .tag = tag,
                             .listed_in = table->listing,
                             .referent_position = NO_REFERENT,
                             .referent_index = NO_REFERENT,
                             .strength = strength_of(&described),
                             .kind = hl_class_kind(&described)};
    mirror *slot = identity_mirror(table->ids, tag);
    if (slot) slot->record = record;
    return queue_for_publishing(table, record, error) ? record : NULL;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than the JVM went to load the class

/* Releases the reference. A null class is no failure. */
static bool learn_relative(class_table *table, jclass type, const hl_class **described, hl_error *error) {
    if (!type) return true;
    class_record *record = learn_class(table, type, error);
    jvm_release(table->vm, type);
    *described = record ? &record->described : NULL;
    return record != NULL;
}

static bool learn_loader(class_table *table, jclass type, hl_class *described, hl_error *error) {
    jobject loader = NULL;
    if (!JVMTI_CHECKED(table->vm, error, GetClassLoader, type, &loader)) return false;
    if (!loader) return true;
    described->loader = identity_id(table->ids, classes_tag_object(table, loader, error));
    jclass loader_class = JNI(table->vm, GetObjectClass, loader);
    jvm_release(table->vm, loader);
    return learn_relative(table, loader_class, &described->loader_class, error) && described->loader != 0;
}

static class_record *name_class(class_table *table, jclass type, uint64_t tag, hl_error *error) {
    const jvm *vm = table->vm;
    hl_class described = {0};
    jboolean is_interface = JNI_FALSE;
    char *signature = NULL;
    if (!learn_relative(table, JNI(vm, GetSuperclass, type), &described.superclass, error) ||
        !learn_loader(table, type, &described, error) ||
        !JVMTI_CHECKED(vm, error, IsInterface, type, &is_interface) ||
        !JVMTI_CHECKED(vm, error, GetClassSignature, type, &signature, NULL)) {
        return NULL;
    }
    buffer name = {0};
    if (type_name_put(&name, signature)) described.flags |= HL_CLASS_HIDDEN;
    if (is_interface) described.flags |= HL_CLASS_INTERFACE;
    if (signature[0] == '[') described.flags |= HL_CLASS_ARRAY | HL_CLASS_FIELDS_KNOWN;
    jvm_deallocate(vm, signature);
    described.name = take_text(&name);
    return add_record(table, tag, described, error);
}

static bool add_interface(class_record *record, class_record *interface) {
    for (size_t i = 0; i < record->interfaces.count; i++) {
        if (record->interfaces.items[i] == interface) return true;
    }
    return array_push(&record->interfaces, interface);
}

/* False without an error if the parent is not prepared. */
static bool inherit_from(class_table *table, class_record *record, jclass type, hl_error *error) {
    const hl_class *described = NULL;
    if (!learn_relative(table, type, &described, error)) return false;
    class_record *parent = (class_record *)described;
    if (!parent) return true;
    if (!class_has_fields(parent)) return false;
    bool ok = !(described->flags & HL_CLASS_INTERFACE) || add_interface(record, parent);
    for (size_t i = 0; ok && i < parent->interfaces.count; i++) {
        ok = add_interface(record, parent->interfaces.items[i]);
    }
    return ok || fail_memory(error);
}

static bool learn_fields_if_prepared(class_table *table, jclass type, class_record *record, hl_error *error) {
    const jvm *vm = table->vm;
    jint count = 0;
    jclass *interfaces = NULL;
    jvmtiError result = JVMTI(vm, GetImplementedInterfaces, type, &count, &interfaces);
    if (result == JVMTI_ERROR_CLASS_NOT_PREPARED) return true;
    if (!jvm_check(vm, result, "GetImplementedInterfaces", error)) return false;
    bool is_ready = inherit_from(table, record, JNI(vm, GetSuperclass, type), error);
    for (jint i = 0; i < count; i++) is_ready &= inherit_from(table, record, interfaces[i], error);
    jvm_deallocate(vm, interfaces);
    if (!is_ready) return error->status == HL_OK;
    if (!learn_fields(vm, type, record, error)) return false;
    if (table->boot_classes.note && record->described.loader == 0)
        table->boot_classes.note(table->boot_classes.context, type, &record->described);
    return queue_for_publishing(table, record, error);
}

static class_record *learn_class(class_table *table, jclass type, hl_error *error) {
    uint64_t tag = classes_tag_object(table, type, error);
    if (tag == 0) return NULL;
    class_record *record = classes_find(table, tag);
    if (!record) record = name_class(table, type, tag, error);
    if (!record) return NULL;
    record->listed_in = table->listing;
    return class_has_fields(record) || learn_fields_if_prepared(table, type, record, error) ? record : NULL;
}

// NOLINTEND(misc-no-recursion)

bool classes_list(class_table *table, class_listing *listing, hl_error *error) {
    *listing = (class_listing){0};
    if (!JVMTI_CHECKED(table->vm, error, GetLoadedClasses, &listing->count, &listing->classes)) return false;
    table->listing++;
    for (jint i = 0; i < listing->count; i++) {
        if (!learn_class(table, listing->classes[i], error)) return false;
    }
    return true;
}

void classes_release_listing(const class_table *table, class_listing *listing) {
    for (jint i = 0; i < listing->count; i++) jvm_release(table->vm, listing->classes[i]);
    jvm_deallocate(table->vm, listing->classes);
    *listing = (class_listing){0};
}

bool classes_lost_reached(const class_table *table) {
    for (size_t i = 0; i < table->loaded.count; i++) {
        const class_record *record = table->loaded.items[i];
        if (record->listed_in != table->listing && identity_is_reached(table->ids, record->tag)) return true;
    }
    return false;
}

uint64_t classes_count_listed(const class_table *table) {
    uint64_t count = 0;
    for (size_t i = 0; i < table->loaded.count; i++) {
        const class_record *record = table->loaded.items[i];
        count += record->listed_in == table->listing && !(record->described.flags & HL_CLASS_ARRAY);
    }
    return count;
}

void classes_forget_unloaded(class_table *table) {
    size_t kept = 0;
    for (size_t i = 0; i < table->loaded.count; i++) {
        class_record *record = table->loaded.items[i];
        if (record->listed_in == table->listing || record->awaits_publishing) {
            table->loaded.items[kept++] = record;
            continue;
        }
        mirror *slot = identity_mirror(table->ids, record->tag);
        if (slot) slot->record = NULL;
        free_record(record);
    }
    table->loaded.count = kept;
}

class_record *classes_named_or_stand_in(class_table *table, uint64_t tag, hl_error *error) {
    class_record *record = classes_find(table, tag);
    return record ? record : add_record(table, tag, (hl_class){.name = strdup("(unloaded class)")}, error);
}

static const hl_method *add_method(class_table *table, class_record *owner, jmethodID id, hl_error *error) {
    char *name = NULL;
    char *descriptor = NULL;
    if (JVMTI(table->vm, GetMethodName, id, &name, &descriptor, NULL) != JVMTI_ERROR_NONE) return NULL;
    method_record *method = calloc(1, sizeof *method);
    if (method) {
        hl_method described = {table->method_count + 1, &owner->described, valid_copy(name),
                               valid_copy(descriptor)};
        *method = (method_record){described, id, owner->methods};
    }
    jvm_deallocate(table->vm, name);
    jvm_deallocate(table->vm, descriptor);
    if (!method || !method->described.name || !method->described.descriptor ||
        !array_push(&table->unpublished_methods, method)) {
        if (method) free_method(method);
        (void)fail_memory(error);
        return NULL;
    }
    table->method_count++;
    owner->methods = method;
    return &method->described;
}

const hl_method *classes_method(class_table *table, jmethodID id, hl_error *error) {
    jclass type = NULL;
    const hl_class *described = NULL;
    if (JVMTI(table->vm, GetMethodDeclaringClass, id, &type) != JVMTI_ERROR_NONE ||
        !learn_relative(table, type, &described, error) || !described) {
        return NULL;
    }
    class_record *owner = (class_record *)described;
    for (const method_record *known = owner->methods; known; known = known->next) {
        if (known->id == id) return &known->described;
    }
    return add_method(table, owner, id, error);
}

static uint64_t described_size(const hl_class *type) {
    enum { OVERHEAD = 64 };
    uint64_t size = sizeof *type + OVERHEAD + strlen(type->name);
    for (uint32_t i = 0; i < type->field_count; i++) {
        size += OVERHEAD + strlen(type->fields[i].name) + strlen(type->fields[i].type);
    }
    return size;
}

bool classes_publish(class_table *table, const hub *listeners) {
    bool ok = true;
    for (size_t i = 0; i < table->unpublished_classes.count; i++) {
        class_record *record = table->unpublished_classes.items[i];
        ok = ok && hub_class_def(listeners, &record->described);
        table->described_bytes += described_size(&record->described);
        drop_fields(record);
        record->awaits_publishing = false;
    }
    for (size_t i = 0; ok && i < table->unpublished_methods.count; i++) {
        ok = hub_method_def(listeners, &table->unpublished_methods.items[i]->described);
    }
    table->unpublished_classes.count = table->unpublished_methods.count = 0;
    return ok;
}

void classes_free(class_table *table) {
    for (size_t i = 0; i < table->loaded.count; i++) free_record(table->loaded.items[i]);
    array_free(&table->loaded);
    array_free(&table->unpublished_classes);
    array_free(&table->unpublished_methods);
}

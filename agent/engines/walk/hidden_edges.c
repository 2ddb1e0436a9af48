#include "agent/engines/walk/hidden_edges.h"

#include <string.h>

static bool learn_field(hidden_layout *layout, const class_table *classes, class_object_field field,
                        hl_error *error) {
    const jvm *vm = classes->vm;
    jint modifiers = 0;
    char *name = NULL;
    char *signature = NULL;
    if (!JVMTI_CHECKED(vm, error, GetFieldModifiers, classes->class_class, field.id, &modifiers) ||
        !JVMTI_CHECKED(vm, error, GetFieldName, classes->class_class, field.id, &name, &signature, NULL)) {
        return false;
    }
    field.walk_reports_it = strcmp(name, "classLoader") == 0 || strcmp(name, "protectionDomain") == 0 ||
                            strcmp(name, "signers") == 0;
    bool is_pointer = !(modifiers & MODIFIER_STATIC) && (*signature == 'L' || *signature == '[');
    jvm_deallocate(vm, name);
    jvm_deallocate(vm, signature);
    return !is_pointer || array_push(&layout->fields, field) || fail_memory(error);
}

static bool learn_primitive_classes(hidden_layout *layout, const jvm *vm, hl_error *error) {
    for (size_t i = 0; i < PRIMITIVE_CLASS_COUNT; i++) {
        jclass type = jvm_primitive_class(vm, i);
        if (type && !array_push(&layout->primitive_classes, type)) return fail_memory(error);
    }
    return true;
}

/* The system class loader and its parents, read from fields so that no Java code runs. */
static bool learn_lasting_loaders(hidden_layout *layout, class_table *classes, hl_error *error) {
    const jvm *vm = classes->vm;
    jclass type = jvm_find_class(vm, "java/lang/ClassLoader");
    jobject loader = jvm_static_object(vm, type, "scl", "Ljava/lang/ClassLoader;");
    if (!loader) return true;
    jfieldID parent = JNI(vm, GetFieldID, type, "parent", "Ljava/lang/ClassLoader;");
    if (jvm_threw(vm)) return true;
    for (; loader; loader = JNI(vm, GetObjectField, loader, parent)) {
        uint64_t tag = classes_tag_object(classes, loader, error);
        if (tag == 0) return false;
        if (!array_push(&layout->lasting_loaders, identity_id(classes->ids, tag))) return fail_memory(error);
    }
    return true;
}

bool hidden_layout_learn(hidden_layout *layout, class_table *classes, hl_error *error) {
    jint count = 0;
    jfieldID *ids = NULL;
    bool ok = JVMTI_CHECKED(classes->vm, error, GetClassFields, classes->class_class, &count, &ids);
    for (jint i = 0; ok && i < count; i++) {
        ok = learn_field(layout, classes, (class_object_field){.id = ids[i], .position = (uint32_t)i}, error);
    }
    jvm_deallocate(classes->vm, ids);
    return ok && learn_primitive_classes(layout, classes->vm, error) &&
           learn_lasting_loaders(layout, classes, error);
}

void hidden_layout_free(hidden_layout *layout) {
    array_free(&layout->fields);
    array_free(&layout->primitive_classes);
    array_free(&layout->lasting_loaders);
}

/* Takes over the local reference. False if no walk has reached the object, and none will. */
static bool want(hidden_edges *found, jobject object, uint64_t tag) {
    const identities *ids = found->classes->ids;
    bool is_reached = identity_is_reached(ids, tag);
    if (!is_reached && found->may_walk_again && id_set_add(&found->wanted, identity_id(ids, tag))) {
        found->wanted_count++;
        return true;
    }
    jvm_release(found->classes->vm, object);
    return is_reached || found->may_walk_again;
}

static bool add_field_edges(hidden_edges *found, jclass type, uint64_t tag, bool is_linked, hl_error *error) {
    class_table *classes = found->classes;
    hl_id id = identity_id(classes->ids, tag);
    if (!id_set_add(&found->fields_read, id)) return true;
    const hl_class *holder = &classes_find(classes, classes->class_class_tag)->described;
    for (size_t i = 0; i < found->layout->fields.count; i++) {
        const class_object_field *field = &found->layout->fields.items[i];
        jobject value =
            is_linked && field->walk_reports_it ? NULL : JNI(classes->vm, GetObjectField, type, field->id);
        if (!value) continue;
        uint64_t value_tag = classes_tag_object(classes, value, error);
        if (value_tag == 0) return false;
        step edge = {.from = id,
                     .to = identity_id(classes->ids, value_tag),
                     .holder = holder,
                     .index = holder->first_field_index + field->position,
                     .kind = HL_POINTER_FIELD};
        if (edge.to == 0 || !want(found, value, value_tag)) continue;
        if (!array_push(&found->edges, edge)) return fail_memory(error);
    }
    return true;
}

static bool add_boot_class(hidden_edges *found, jclass type, uint64_t tag, hl_error *error) {
    if (!want(found, JNI(found->classes->vm, NewLocalRef, type), tag)) return true;
    return array_push(&found->boot_classes, identity_id(found->classes->ids, tag)) || fail_memory(error);
}

static bool is_lasting(const hidden_layout *layout, hl_id loader) {
    for (size_t i = 0; i < layout->lasting_loaders.count; i++) {
        if (layout->lasting_loaders.items[i] == loader) return true;
    }
    return false;
}

static uint64_t loader_tag_of(class_table *classes, jclass type, hl_error *error) {
    jobject loader = NULL;
    if (!JVMTI_CHECKED(classes->vm, error, GetClassLoader, type, &loader) || !loader) return 0;
    uint64_t tag = classes_tag_object(classes, loader, error);
    jvm_release(classes->vm, loader);
    return tag;
}

static bool link_to_loader(hidden_edges *found, jclass type, const class_record *record, hl_error *error) {
    class_table *classes = found->classes;
    const hl_class *described = &record->described;
    if (!class_lives_as_long_as_loader(described) || id_set_has(&found->linked_to_loader, described->object))
        return true;
    if (described->loader == 0) {
        id_set_add(&found->linked_to_loader, described->object);
        return add_boot_class(found, type, record->tag, error);
    }
    uint64_t loader_tag = loader_tag_of(classes, type, error);
    if (loader_tag == 0) return error->status == HL_OK;
    if (!identity_is_reached(classes->ids, loader_tag) && !is_lasting(found->layout, described->loader))
        return true;
    if (!want(found, JNI(classes->vm, NewLocalRef, type), record->tag)) return true;
    id_set_add(&found->linked_to_loader, described->object);
    step edge = {.from = described->loader, .to = described->object, .kind = HL_POINTER_DEFINED_CLASS};
    return array_push(&found->edges, edge) || fail_memory(error);
}

static bool gather_class(hidden_edges *found, jclass type, hl_error *error) {
    uint64_t tag = classes_tag_object(found->classes, type, error);
    const class_record *record = classes_find(found->classes, tag);
    if (!record || !link_to_loader(found, type, record, error)) return false;
    bool is_alive =
        identity_is_reached(found->classes->ids, tag) || id_set_has(&found->wanted, record->described.object);
    bool is_linked = class_has_fields(record) && !(record->described.flags & HL_CLASS_ARRAY);
    return !is_alive || add_field_edges(found, type, tag, is_linked, error);
}

static bool gather_primitive_class(hidden_edges *found, jclass type, hl_error *error) {
    uint64_t tag = classes_tag_object(found->classes, type, error);
    if (tag == 0) return false;
    if (id_set_has(&found->fields_read, identity_id(found->classes->ids, tag))) return true;
    return add_boot_class(found, type, tag, error) && add_field_edges(found, type, tag, false, error);
}

bool hidden_edges_gather(hidden_edges *found, const class_listing *listing, hl_error *error) {
    found->wanted_count = 0;
    for (size_t i = 0; i < found->layout->primitive_classes.count; i++) {
        if (!gather_primitive_class(found, found->layout->primitive_classes.items[i], error)) return false;
    }
    for (jint i = 0; i < listing->count; i++) {
        if (!gather_class(found, listing->classes[i], error)) return false;
    }
    return !(found->wanted.failed || found->fields_read.failed || found->linked_to_loader.failed) ||
           fail_memory(error);
}

bool hidden_edges_deliver(const hidden_edges *found, root_list *roots, const hub *listeners,
                          hl_error *error) {
    for (size_t i = 0; i < found->boot_classes.count; i++) {
        if (!roots_add_boot_class(roots, found->boot_classes.items[i])) return fail_memory(error);
    }
    for (size_t i = 0; i < found->edges.count; i++) {
        if (!step_deliver(listeners, &found->edges.items[i])) return false;
    }
    return true;
}

void hidden_edges_free(hidden_edges *found) {
    id_set_free(&found->wanted);
    id_set_free(&found->fields_read);
    id_set_free(&found->linked_to_loader);
    array_free(&found->edges);
    array_free(&found->boot_classes);
}

#include "agent/engines/direct/snapshot/class_pointers.h"

typedef struct name_index {
    const resolution *known;
    id_map name_of;     /* a class's id -> its name */
    id_map by_name;     /* (loader, name) -> a class's id */
    id_map loader_pins; /* id -> handle */
    id_set asked;       /* loaders' ids + 1 */
} name_index;

#define EACH_FINDINGS(found, shot) \
    for (const findings *(found) = (shot)->marks.found; (found) < (shot)->marks.found + MAX_CREW; (found)++)

static class_record *record_at(const resolution *known, address mirror_object) {
    return classes_find(&known->shot->known->classes, id_map_get(&known->tags, mirror_object));
}

static bool deliver_link(const resolution *known, const link_found *each) {
    const knowledge *recording = known->shot->known;
    hl_pointer pointer = {.from = resolved_id(known, each->from),
                          .to = resolved_id(known, each->to),
                          .kind = each->kind,
                          .index = each->index};
    const class_record *holder = NULL;
    if (each->kind == HL_POINTER_FIELD)
        holder = classes_find(&recording->classes, recording->classes.class_class_tag);
    if (each->kind == HL_POINTER_STATIC) holder = record_at(known, each->from);
    if (holder) pointer.holder = &holder->described;
    return pointer.from == 0 || pointer.to == 0 || hub_ptr(recording->listeners, &pointer);
}

/* A loader that reflection makes for its accessors looks up names in its parent (classfile/javaClasses.cpp).
 */
static jobject deciding_loader(const name_index *index, const hl_class *type) {
    const jvm *vm = index->known->shot->known->vm;
    jweak handle = memory_at(id_map_get(&index->loader_pins, type->loader));
    jobject loader = handle ? JNI(vm, NewLocalRef, handle) : NULL;
    if (!loader || strcmp(type->loader_class->name, "jdk.internal.reflect.DelegatingClassLoader") != 0)
        return loader;
    jclass loader_class = JNI(vm, GetObjectClass, loader);
    jfieldID field = JNI(vm, GetFieldID, loader_class, "parent", "Ljava/lang/ClassLoader;");
    jobject parent = jvm_threw(vm) ? NULL : JNI(vm, GetObjectField, loader, field);
    jvm_release(vm, loader_class);
    jvm_release(vm, loader);
    return parent;
}

/* Indexes the classes that this one's loader knows by name. False if memory is short. */
static bool ask_loader(name_index *index, const hl_class *type) {
    if (!id_set_add(&index->asked, type->loader + 1)) return true;
    const knowledge *recording = index->known->shot->known;
    const jvm *vm = recording->vm;
    jobject loader = type->loader ? deciding_loader(index, type) : NULL;
    class_listing listing = {0};
    JVMTI(vm, GetClassLoaderClasses, loader, &listing.count, &listing.classes);
    bool ok = true;
    for (jint i = 0; ok && i < listing.count; i++) {
        jlong tag = 0;
        JVMTI(vm, GetTag, listing.classes[i], &tag);
        hl_id id = identity_id(&recording->ids, (uint64_t)tag);
        address name = id ? id_map_get(&index->name_of, id) : 0;
        ok = name == 0 || id_map_put(&index->by_name, pair_key(type->loader, name), id);
    }
    classes_release_listing(&recording->classes, &listing);
    jvm_release(vm, loader);
    return ok;
}

static bool index_names(name_index *index) {
    const capture *shot = index->known->shot;
    for (size_t i = 0; i < shot->pinned->all.count; i++) {
        const pin *each = &shot->pinned->all.items[i];
        if (!(each->tag & TAG_IS_SLOT) &&
            !id_map_put(&index->loader_pins, mark_id(each->tag), (address)each->handle))
            return false;
    }
    EACH_FINDINGS(found, shot) {
        for (const class_name *each = found->names.items; each < found->names.items + found->names.count;
             each++) {
            if (each->index == 0 &&
                !id_map_put(&index->name_of, resolved_id(index->known, each->mirror), each->name))
                return false;
        }
    }
    return true;
}

static bool deliver_named_constant(name_index *index, const class_name *constant) {
    const capture *shot = index->known->shot;
    const class_record *owner = constant->index ? record_at(index->known, constant->mirror) : NULL;
    if (!owner) return true;
    if (!ask_loader(index, &owner->described)) return fail_memory(shot->current->error);
    hl_pointer pointer = {.from = owner->described.object,
                          .to =
                              id_map_get(&index->by_name, pair_key(owner->described.loader, constant->name)),
                          .kind = HL_POINTER_CONSTANT,
                          .index = constant->index};
    return pointer.to == 0 || hub_ptr(shot->known->listeners, &pointer);
}

static bool deliver_findings(const resolution *known) {
    name_index index = {.known = known};
    bool ok = index_names(&index) || fail_memory(known->shot->current->error);
    EACH_FINDINGS(found, known->shot) {
        for (size_t i = 0; ok && i < found->links.count; i++)
            ok = deliver_link(known, &found->links.items[i]);
        for (size_t i = 0; ok && i < found->names.count; i++)
            ok = deliver_named_constant(&index, &found->names.items[i]);
    }
    id_map_free(&index.name_of);
    id_map_free(&index.by_name);
    id_map_free(&index.loader_pins);
    id_set_free(&index.asked);
    return ok;
}

bool class_pointers_deliver(const resolution *known, attendance *roll) {
    const knowledge *recording = known->shot->known;
    attempt *current = known->shot->current;
    bool ok = deliver_findings(known);
    for (size_t i = 0; ok && i < recording->classes.loaded.count; i++) {
        const hl_class *type = &recording->classes.loaded.items[i]->described;
        if (!class_lives_as_long_as_loader(type) || !id_set_has(&roll->current, type->object)) continue;
        if (type->loader == 0) {
            ok = roots_add_boot_class(&current->roots, type->object) || fail_memory(current->error);
        } else if (id_set_has(&roll->current, type->loader)) {
            ok = hub_ptr(
                recording->listeners,
                &(hl_pointer){.from = type->loader, .to = type->object, .kind = HL_POINTER_DEFINED_CLASS});
        }
    }
    return ok;
}

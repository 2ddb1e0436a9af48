#include "agent/engines/direct/ids/tagged_refs.h"

static jweak weak_reference(const jvm *vm, jobject object) {
    jweak handle = JNI(vm, NewWeakGlobalRef, object);
    return jvm_threw(vm) ? NULL : handle;
}

bool tagged_refs_add(void *context, const jvm *vm, jobject object, uint64_t tag) {
    tagged_refs *set = context;
    jweak handle = array_reserve(&set->all, set->all.count + 1) ? weak_reference(vm, object) : NULL;
    if (handle) set->all.items[set->all.count++] = (tagged_ref){handle, tag};
    return handle != NULL;
}

void tagged_refs_drop_spares(tagged_refs *set, const jvm *vm) {
    for (size_t i = 0; i < set->spares.count; i++) {
        if (set->spares.items[i]) JNI(vm, DeleteWeakGlobalRef, set->spares.items[i]);
    }
    array_free(&set->spares);
    id_map_free(&set->by_address);
    free(set->filter);
    set->filter = NULL;
}

void tagged_refs_free(tagged_refs *set, const jvm *vm) {
    tagged_refs_drop_spares(set, vm);
    for (size_t i = 0; i < set->all.count; i++) JNI(vm, DeleteWeakGlobalRef, set->all.items[i].handle);
    array_free(&set->all);
}

bool tagged_refs_prepare(tagged_refs *set, const jvm *vm, size_t spare_count) {
    size_t kept = 0;
    for (size_t i = 0; i < set->all.count; i++) {
        bool is_dead = JNI(vm, IsSameObject, set->all.items[i].handle, NULL);
        if (is_dead) JNI(vm, DeleteWeakGlobalRef, set->all.items[i].handle);
        if (!is_dead) set->all.items[kept++] = set->all.items[i];
    }
    set->all.count = kept;
    atomic_store(&set->spares_wanted, 0);
    jclass anything = jvm_find_class(vm, "java/lang/Object");
    bool ok = anything && array_reserve(&set->spares, spare_count);
    while (ok && set->spares.count < spare_count) {
        jweak spare = weak_reference(vm, anything);
        if (spare) set->spares.items[set->spares.count++] = spare;
        ok = spare != NULL;
    }
    jvm_release(vm, anything);
    return ok;
}

bool tagged_refs_locate(tagged_refs *set) {
    if (!set->filter) set->filter = calloc(ADDRESS_FILTER_WORDS, sizeof *set->filter);
    if (!set->filter) return false;
    for (size_t i = 0; i < set->all.count; i++) {
        address object = *handle_slot(set->all.items[i].handle);
        if (object != 0 && !id_map_put(&set->by_address, object, i + 1)) return false;
        *filter_word(set, object) |= filter_bit(object);
    }
    return true;
}

size_t tagged_refs_use_spare(tagged_refs *set, address object) {
    size_t position = atomic_fetch_add(&set->spares_wanted, 1);
    if (position < set->spares.count) *handle_slot(set->spares.items[position]) = object;
    return position;
}

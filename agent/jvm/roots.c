#include "agent/jvm/roots.h"

#include "base/text/text.h"

#include <string.h>

enum { MAX_THREAD_NAME_BYTES = 4096 };

bool roots_add(root_list *list, found_root root, bool is_class) {
    if (is_class) id_set_add(&list->rooted_classes, root.described.object);
    return array_push(&list->roots, root) && !list->rooted_classes.failed;
}

bool roots_add_boot_class(root_list *list, hl_id object) {
    return id_set_has(&list->rooted_classes, object) ||
           roots_add(list, (found_root){.described = {.object = object, .kind = HL_ROOT_SYSTEM_CLASS}}, true);
}

bool roots_name_methods(root_list *list, class_table *classes, hl_error *error) {
    /* Older JVMs can crash on the jmethodID of an unloaded class. Better to lose the names. */
    if (classes_lost_reached(classes)) return true;
    id_map first_use = {0};
    for (size_t i = 0; error->status == HL_OK && i < list->roots.count; i++) {
        found_root *root = &list->roots.items[i];
        if (!root->method) continue;
        uint64_t earlier = id_map_get(&first_use, (uintptr_t)root->method);
        if (earlier != 0) {
            root->described.method = list->roots.items[earlier - 1].described.method;
        } else {
            root->described.method = classes_method(classes, root->method, error);
            if (!id_map_put(&first_use, (uintptr_t)root->method, i + 1)) (void)fail_memory(error);
        }
    }
    id_map_free(&first_use);
    return error->status == HL_OK;
}

bool thread_deliver(const jvm *vm, jthread thread, hl_id id, const hub *listeners) {
    jvmtiThreadInfo info = {0};
    if (JVMTI(vm, GetThreadInfo, thread, &info) != JVMTI_ERROR_NONE) return true;
    jvm_release(vm, info.thread_group);
    jvm_release(vm, info.context_class_loader);
    if (strnlen(info.name, MAX_THREAD_NAME_BYTES) == MAX_THREAD_NAME_BYTES)
        info.name[MAX_THREAD_NAME_BYTES] = 0;
    buffer name = {0};
    text_put_valid(&name, info.name);
    jvm_deallocate(vm, info.name);
    bool ok = hub_thread(listeners, &(hl_thread){id, buffer_string(&name)});
    buffer_free(&name);
    return ok;
}

bool roots_deliver(const root_list *list, const hub *listeners) {
    for (size_t i = 0; i < list->roots.count; i++) {
        if (!hub_root(listeners, &list->roots.items[i].described)) return false;
    }
    return stacks_deliver(&list->stacks, listeners);
}

void roots_free(root_list *list) {
    array_free(&list->roots);
    id_set_free(&list->rooted_classes);
    stacks_free(&list->stacks);
}

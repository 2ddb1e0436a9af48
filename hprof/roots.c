#include "hprof/roots.h"

#include "format/events/type_name.h"

static hl_root_kind kind_of(unsigned tag) {
    switch (tag) {
    case HPROF_ROOT_JNI_GLOBAL: return HL_ROOT_JNI_GLOBAL;
    case HPROF_ROOT_JNI_LOCAL:
    case HPROF_ROOT_NATIVE_STACK: return HL_ROOT_JNI_LOCAL;
    case HPROF_ROOT_JAVA_FRAME: return HL_ROOT_STACK_LOCAL;
    case HPROF_ROOT_STICKY_CLASS: return HL_ROOT_SYSTEM_CLASS;
    case HPROF_ROOT_JNI_MONITOR:
    case HPROF_ROOT_MONITOR: return HL_ROOT_MONITOR;
    case HPROF_ROOT_THREAD: return HL_ROOT_THREAD;
    default: return HL_ROOT_OTHER;
    }
}

typedef struct imported_root {
    hl_root described;
    const imported_thread *thread; /* that it is, or is a local of */
    bool has_frame;
} imported_root;

static imported_root root_at(const thread_list *threads, size_t position) {
    const hprof_index *index = threads->classes->index;
    hprof_record record = hprof_record_at(&index->file, index->roots.items[position]);
    imported_root root = {.described = {hprof_id_at(index, record.address), .kind = kind_of(record.tag)}};
    bool is_local = root.described.kind == HL_ROOT_JNI_LOCAL || root.described.kind == HL_ROOT_STACK_LOCAL;
    if (is_local || root.described.kind == HL_ROOT_THREAD) root.thread = thread_take(threads, &record.body);
    if (!is_local || !root.thread) return root;
    uint64_t depth = hprof_take(&record.body, 4);
    root.has_frame = !record.body.failed && depth != HPROF_NO_FRAME;
    root.described.thread = root.thread->id;
    root.described.depth = root.has_frame ? (uint32_t)depth : 0;
    return root;
}

bool hprof_deliver_roots(thread_list *threads, const hub *listeners, hl_error *error) {
    const class_list *classes = threads->classes;
    id_set rooted_classes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < classes->index->roots.count; i++) {
        imported_root root = root_at(threads, i);
        if (root.described.object == 0 || (root.thread && root.thread->is_virtual) ||
            (root.described.kind == HL_ROOT_SYSTEM_CLASS &&
             !id_set_add(&rooted_classes, root.described.object)))
            continue;
        hl_stack_frame frame = {0};
        ok = !root.has_frame ||
             thread_find_frame(threads, root.thread, root.described.depth, &frame, listeners, error);
        root.described.method = frame.method;
        ok = ok && hub_root(listeners, &root.described);
    }
    /* A file that is cut short has its classes, but may lack their loaders and all roots. */
    for (size_t i = 0; ok && i < classes->numbered.count; i++) {
        const imported_class *type = classes->numbered.items[i];
        hl_root root = {.object = type->described.object, .kind = HL_ROOT_SYSTEM_CLASS};
        bool is_of_boot_loader = type->dumped.loader == 0 && class_lives_as_long_as_loader(&type->described);
        if (root.object != 0 && (is_of_boot_loader || !classes->index->is_whole) &&
            id_set_add(&rooted_classes, root.object))
            ok = hub_root(listeners, &root);
    }
    id_set_free(&rooted_classes);
    return ok;
}

bool hprof_deliver_virtual_locals(const thread_list *threads, const hub *listeners) {
    for (size_t i = 0; hub_wants_pointers(listeners) && i < threads->classes->index->roots.count; i++) {
        imported_root root = root_at(threads, i);
        hl_pointer local = {root.described.thread, root.described.object, HL_POINTER_LOCAL,
                            .index = root.described.depth};
        if (local.from != 0 && local.to != 0 && root.thread->is_virtual && !hub_ptr(listeners, &local))
            return false;
    }
    return true;
}

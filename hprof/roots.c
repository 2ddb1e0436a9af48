#include "hprof/roots.h"

#include "format/events/type_name.h"
#include "hprof/contents.h"

typedef struct root_reader {
    class_list *classes;
    const hprof_index *index;
    const hub *listeners;
    hl_error *error;
    id_map threads; /* these two from a thread's serial number + 1 */
    id_map traces;
    id_map method_numbers; /* from a frame's id */
    id_set rooted_classes;
} root_reader;

static hl_root_kind kind_of(unsigned tag) {
    switch (tag) {
    case HPROF_ROOT_JNI_GLOBAL: return HL_ROOT_JNI_GLOBAL;
    case HPROF_ROOT_JNI_LOCAL:
    case HPROF_ROOT_NATIVE_STACK: return HL_ROOT_JNI_LOCAL;
    case HPROF_ROOT_JAVA_FRAME: return HL_ROOT_STACK_LOCAL;
    case HPROF_ROOT_STICKY_CLASS: return HL_ROOT_SYSTEM_CLASS;
    case HPROF_ROOT_MONITOR: return HL_ROOT_MONITOR;
    case HPROF_ROOT_THREAD: return HL_ROOT_THREAD;
    default: return HL_ROOT_OTHER;
    }
}

static bool deliver_thread(root_reader *self, hprof_record *root) {
    hl_id id = hprof_id_at(self->index, root->address);
    if (root->tag != HPROF_ROOT_THREAD || id == 0) return true;
    uint64_t key = hprof_take(&root->body, 4) + 1;
    if (!id_map_put(&self->threads, key, id) ||
        !id_map_put(&self->traces, key, hprof_take(&root->body, 4) + 1))
        return fail_memory(self->error);
    hprof_record thread = hprof_object(self->index, id);
    buffer name = {0};
    if (thread.tag == HPROF_INSTANCE)
        put_string_at(&name, self->classes, walk_to_field(walk_fields(self->classes, &thread), "name"));
    bool ok = hub_thread(self->listeners, &(hl_thread){id, buffer_string(&name)});
    buffer_free(&name);
    return ok;
}

/* 0 if the thread's stack is not so deep. */
static uint64_t frame_at(const root_reader *self, uint64_t thread_key, uint64_t depth) {
    const hprof_index *index = self->index;
    cursor trace = hprof_look_up(index, &index->traces, id_map_get(&self->traces, thread_key));
    hprof_skip(&trace, 12 + depth * index->file.id_bytes);
    return hprof_take(&trace, index->file.id_bytes);
}

/* *found is null if the file does not name it. */
static bool find_method(root_reader *self, uint64_t frame_id, const hl_method **found) {
    const hprof_index *index = self->index;
    catalog *memory = &self->classes->memory;
    *found = catalog_method(memory, id_map_get(&self->method_numbers, frame_id));
    cursor frame = hprof_look_up(index, &index->frames, frame_id);
    hprof_skip(&frame, index->file.id_bytes);
    uint64_t name = hprof_take(&frame, index->file.id_bytes);
    uint64_t descriptor = hprof_take(&frame, index->file.id_bytes);
    hprof_skip(&frame, index->file.id_bytes);
    const imported_class *owner =
        class_at(self->classes, id_map_get(&index->class_serials, hprof_take(&frame, 4) + 1));
    if (*found || !owner || frame.failed) return true;
    hl_method *method = catalog_allocate(memory, sizeof *method, self->error);
    if (!method || !array_push(&memory->methods, method) ||
        !id_map_put(&self->method_numbers, frame_id, memory->methods.count))
        return fail_memory(self->error);
    *method = (hl_method){(uint32_t)memory->methods.count, &owner->described,
                          class_list_keep_text(self->classes, name, self->error),
                          class_list_keep_text(self->classes, descriptor, self->error)};
    *found = method;
    return method->name && method->descriptor && hub_method_def(self->listeners, method);
}

static bool deliver_root(root_reader *self, hprof_record *record) {
    hl_root root = {.object = hprof_id_at(self->index, record->address), .kind = kind_of(record->tag)};
    if (root.object == 0 ||
        (root.kind == HL_ROOT_SYSTEM_CLASS && !id_set_add(&self->rooted_classes, root.object)))
        return true;
    if (root.kind == HL_ROOT_JNI_LOCAL || root.kind == HL_ROOT_STACK_LOCAL) {
        uint64_t key = hprof_take(&record->body, 4) + 1;
        uint64_t depth = hprof_take(&record->body, 4);
        bool has_frame = !record->body.failed && depth != HPROF_NO_FRAME;
        root.thread = id_map_get(&self->threads, key);
        root.depth = has_frame ? (uint32_t)depth : 0;
        if (has_frame && !find_method(self, frame_at(self, key, depth), &root.method)) return false;
    }
    return hub_root(self->listeners, &root);
}

static bool for_each_root(root_reader *self, bool (*deliver)(root_reader *, hprof_record *)) {
    for (size_t i = 0; i < self->index->roots.count; i++) {
        hprof_record record = hprof_record_at(&self->index->file, self->index->roots.items[i]);
        if (!deliver(self, &record)) return false;
    }
    return true;
}

bool hprof_deliver_roots(class_list *classes, const hub *listeners, hl_error *error) {
    root_reader self = {.classes = classes, .index = classes->index, .listeners = listeners, .error = error};
    bool ok = for_each_root(&self, deliver_thread) && for_each_root(&self, deliver_root);
    /* A file that is cut short has its classes, but may lack their loaders and all roots. */
    for (size_t i = 0; ok && i < classes->numbered.count; i++) {
        const imported_class *type = classes->numbered.items[i];
        hl_root root = {.object = type->described.object, .kind = HL_ROOT_SYSTEM_CLASS};
        bool is_of_boot_loader = type->dumped.loader == 0 && class_lives_as_long_as_loader(&type->described);
        if (root.object != 0 && (is_of_boot_loader || !self.index->is_whole) &&
            id_set_add(&self.rooted_classes, root.object))
            ok = hub_root(listeners, &root);
    }
    id_map_free(&self.threads);
    id_map_free(&self.traces);
    id_map_free(&self.method_numbers);
    id_set_free(&self.rooted_classes);
    return ok;
}

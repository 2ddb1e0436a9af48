#include "hprof/threads.h"

#include "base/text/text.h"
#include "format/events/thread_state.h"
#include "hprof/contents.h"

enum { TRACE_HEAD_BYTES = 12, NATIVE_LINE = -3 };

static const imported_class *ancestor_named(const imported_class *type, const char *name) {
    while (type && strcmp(type->described.name, name) != 0) type = type->super;
    return type;
}

bool thread_list_build(thread_list *threads, class_list *classes) {
    *threads = (thread_list){.classes = classes};
    const hprof_index *index = classes->index;
    for (size_t i = 0; i < index->roots.count; i++) {
        hprof_record root = hprof_record_at(&index->file, index->roots.items[i]);
        imported_thread found = {.id = hprof_id_at(index, root.address)};
        if (root.tag != HPROF_ROOT_THREAD || found.id == 0) continue;
        uint64_t key = hprof_take(&root.body, 4) + 1;
        if (id_map_get(&threads->positions, key) != 0) continue;
        found.trace = hprof_take(&root.body, 4) + 1;
        hprof_record thread = hprof_object(index, found.id);
        /* In a file that is cut short, what holds it may be missing. */
        found.is_virtual =
            index->is_whole && ancestor_named(class_of(classes, &thread), "java.lang.VirtualThread");
        if (!array_push(&threads->all, found) || !id_map_put(&threads->positions, key, threads->all.count))
            return false;
    }
    return true;
}

void thread_list_free(thread_list *threads) {
    array_free(&threads->all);
    id_map_free(&threads->positions);
    id_map_free(&threads->method_numbers);
    id_map_free(&threads->file_names);
}

const imported_thread *thread_take(const thread_list *threads, cursor *in) {
    uint64_t position = id_map_get(&threads->positions, hprof_take(in, 4) + 1);
    return position && !in->failed ? &threads->all.items[position - 1] : NULL;
}

/* The numbers differ between JDKs, and the class has a constant for each. */
static hl_thread_state virtual_state(const class_list *classes, const imported_class *type, uint64_t state) {
    static const struct {
        const char *start;
        hl_thread_state state;
    } names[] = {{"NEW", HL_THREAD_NEW},
                 {"TERMINATED", HL_THREAD_TERMINATED},
                 {"TIMED_", HL_THREAD_TIMED_WAITING},
                 {"PARK", HL_THREAD_WAITING},
                 {"PINNED", HL_THREAD_WAITING},
                 {"WAIT", HL_THREAD_WAITING},
                 {"BLOCK", HL_THREAD_BLOCKED}};
    for (field_walk walk = walk_statics(classes, type); walk_next(&walk);) {
        for (size_t i = 0; walk.type == HL_INT && walk.raw == state && i < COUNT_OF(names); i++) {
            if (text_starts_with(walk.field->name, names[i].start)) return names[i].state;
        }
    }
    return HL_THREAD_RUNNABLE;
}

static hl_thread_state state_of(const class_list *classes, hprof_record thread) {
    const imported_class *virtual = ancestor_named(class_of(classes, &thread), "java.lang.VirtualThread");
    if (virtual)
        return virtual_state(classes, virtual, walk_to_field(walk_fields(classes, &thread), "state"));
    /* From JDK 19 the status lies in an object of its own. */
    if (!walk_has_field(walk_fields(classes, &thread), "threadStatus"))
        thread = object_in_field(classes, &thread, "holder");
    return thread.tag == HPROF_INSTANCE && walk_has_field(walk_fields(classes, &thread), "threadStatus")
               ? thread_state_of(walk_to_field(walk_fields(classes, &thread), "threadStatus"))
               : HL_THREAD_UNKNOWN;
}

static const hl_method *define_method(thread_list *threads, hl_method described, uint64_t key,
                                      hl_error *error) {
    catalog *memory = &threads->classes->memory;
    hl_method *method = catalog_allocate(memory, sizeof *method, error);
    if (!method || !described.name || !described.descriptor || !array_push(&memory->methods, method) ||
        !id_map_put(&threads->method_numbers, key, memory->methods.count)) {
        (void)fail_memory(error);
        return NULL;
    }
    *method = described;
    method->number = (uint32_t)memory->methods.count;
    return method;
}

static const char *file_named(thread_list *threads, uint64_t text, hl_error *error) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the map holds pointers
    const char *name = text ? (const char *)(uintptr_t)id_map_get(&threads->file_names, text) : "";
    if (name) return name;
    name = class_list_keep_text(threads->classes, text, error);
    if (name && (strcmp(name, "?") == 0 || strcmp(name, "Unknown Source") == 0)) name = "";
    if (name && !id_map_put(&threads->file_names, text, (uintptr_t)name)) (void)fail_memory(error);
    return name ? name : "";
}

static cursor frames_of(const hprof_index *index, const imported_thread *thread) {
    cursor trace = hprof_look_up(index, &index->traces, thread->trace);
    hprof_skip(&trace, TRACE_HEAD_BYTES);
    return trace;
}

bool thread_find_frame(thread_list *threads, const imported_thread *thread, uint64_t depth,
                       hl_stack_frame *frame, const hub *listeners, hl_error *error) {
    class_list *classes = threads->classes;
    const hprof_index *index = classes->index;
    size_t id_bytes = index->file.id_bytes;
    cursor trace = frames_of(index, thread);
    hprof_skip(&trace, depth * id_bytes);
    cursor in = hprof_look_up(index, &index->frames, hprof_take(&trace, id_bytes));
    hprof_skip(&in, id_bytes);
    uint64_t name = hprof_take(&in, id_bytes);
    uint64_t descriptor = hprof_take(&in, id_bytes);
    uint64_t file = hprof_take(&in, id_bytes);
    const imported_class *owner =
        class_at(classes, id_map_get(&index->class_serials, hprof_take(&in, 4) + 1));
    int32_t line = (int32_t)hprof_take(&in, 4);
    *frame = (hl_stack_frame){.file = ""};
    if (!owner || in.failed || trace.failed) return true;
    uint64_t key = pair_key(pair_key(owner->described.number, name), descriptor);
    *frame = (hl_stack_frame){catalog_method(&classes->memory, id_map_get(&threads->method_numbers, key)),
                              line > 0 ? (uint32_t)line : 0,
                              line == NATIVE_LINE ? NATIVE_METHOD_FILE : file_named(threads, file, error)};
    if (frame->method) return error->status == HL_OK;
    frame->method =
        define_method(threads,
                      (hl_method){0, &owner->described, class_list_keep_text(classes, name, error),
                                  class_list_keep_text(classes, descriptor, error)},
                      key, error);
    return frame->method && hub_method_def(listeners, frame->method);
}

static bool deliver_thread(thread_list *threads, const imported_thread *thread, const hub *listeners,
                           hl_error *error) {
    const class_list *classes = threads->classes;
    hprof_record object = hprof_object(classes->index, thread->id);
    hl_stack_frame frames[HL_MAX_STACK_FRAMES];
    hl_stack stack = {.thread = thread->id, .frames = frames};
    buffer name = {0};
    if (object.tag == HPROF_INSTANCE) {
        put_string_at(&name, classes, walk_to_field(walk_fields(classes, &object), "name"));
        stack.state = state_of(classes, object);
    }
    bool ok = hub_thread(listeners, &(hl_thread){thread->id, buffer_string(&name)});
    buffer_free(&name);
    cursor trace = frames_of(classes->index, thread);
    size_t count = cursor_left(&trace) / classes->index->file.id_bytes;
    for (; ok && stack.count < count && stack.count < HL_MAX_STACK_FRAMES; stack.count++)
        ok = thread_find_frame(threads, thread, stack.count, &frames[stack.count], listeners, error);
    /* HotSpot puts the error's constructor on top of the stack that caused the dump. */
    stack.ran_out_of_memory = ok && stack.count > 0 && frames->method &&
                              strcmp(frames->method->owner->name, "java.lang.OutOfMemoryError") == 0;
    return ok && hub_stack(listeners, &stack);
}

bool threads_deliver(thread_list *threads, const hub *listeners, hl_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < threads->all.count; i++)
        ok = deliver_thread(threads, &threads->all.items[i], listeners, error);
    return ok;
}

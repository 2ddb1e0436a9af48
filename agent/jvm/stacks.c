#include "agent/jvm/stacks.h"

#include "base/os/clock.h"
#include "format/events/thread_state.h"

/* Before JDK 16 each stack takes a short safepoint. */
#define MOST_TIME_IN_A_DUMP (1000 * MILLISECOND)

enum { IN_NATIVE_CODE = -1, NO_LOCATION = -2 };

void stacks_note_virtual(stack_list *list, virtual_frame frame) {
    size_t count = list->virtual_frames.count;
    const virtual_frame *known = list->virtual_frames.items;
    bool is_known =
        count > 0 && known[count - 1].thread == frame.thread && known[count - 1].depth >= frame.depth;
    if (!is_known && frame.method && frame.depth < HL_MAX_STACK_FRAMES && count < MOST_FRAMES_IN_A_DUMP)
        (void)array_push(&list->virtual_frames, frame);
}

static const char *source_file_of(stack_list *list, const jvm *vm, jmethodID method) {
    jclass type = NULL;
    char *name = NULL;
    if (JVMTI(vm, GetMethodDeclaringClass, method, &type) == JVMTI_ERROR_NONE)
        JVMTI(vm, GetSourceFileName, type, &name);
    jvm_release(vm, type);
    const char *kept = name;
    if (!name || !string_store_keep(&list->files, &kept)) kept = "";
    jvm_deallocate(vm, name);
    return kept;
}

/* There must be room for it. */
static void add_frame(stack_list *list, class_table *classes, jvmtiFrameInfo place, hl_error *error) {
    hl_stack_frame *frame = &list->frames.items[list->frames.count++];
    uint64_t key = pair_key((uintptr_t)place.method, (uint64_t)place.location);
    uint64_t earlier = id_map_get(&list->places, key);
    *frame = earlier ? list->frames.items[earlier - 1] : (hl_stack_frame){.file = ""};
    if (earlier || !place.method) return;
    frame->method = classes_method(classes, place.method, error);
    if (frame->method && place.location != NO_LOCATION) frame->line = jvm_line_at(classes->vm, &place);
    if (frame->method)
        frame->file = place.location == IN_NATIVE_CODE ? NATIVE_METHOD_FILE
                                                       : source_file_of(list, classes->vm, place.method);
    (void)id_map_put(&list->places, key, list->frames.count);
}

static bool has_room(stack_list *list, size_t frames) {
    return list->frames.count + frames <= 2 * (size_t)MOST_FRAMES_IN_A_DUMP &&
           array_reserve(&list->frames, list->frames.count + frames);
}

/* HotSpot keeps a thread's JNIEnv inside its own record, whose address is in Thread.eetop. */
static bool has_environment(const jvm *vm, jthread thread, const JNIEnv *environment) {
    jthread own = NULL;
    if (JVMTI(vm, GetCurrentThread, &own) != JVMTI_ERROR_NONE) return false;
    jclass type = JNI(vm, GetObjectClass, own);
    jfieldID record = JNI(vm, GetFieldID, type, "eetop", "J");
    bool matches = !jvm_threw(vm) && record &&
                   (uintptr_t)environment - (uintptr_t)JNI(vm, GetLongField, thread, record) ==
                       (uintptr_t)vm->jni - (uintptr_t)JNI(vm, GetLongField, own, record);
    jvm_release(vm, type);
    jvm_release(vm, own);
    return matches;
}

bool stacks_take(stack_list *list, class_table *classes, jthread thread, hl_id id, hl_error *error) {
    const jvm *vm = classes->vm;
    jint state = 0;
    if (JVMTI(vm, GetThreadState, thread, &state) != JVMTI_ERROR_NONE) return true;
    bool ran_out = list->exhausted_thread && has_environment(vm, thread, list->exhausted_thread);
    jvmtiFrameInfo places[HL_MAX_STACK_FRAMES];
    jint count = 0;
    uint64_t started = monotonic_ns();
    bool is_wanted =
        ran_out || (list->spent_ns < MOST_TIME_IN_A_DUMP && list->frames.count < MOST_FRAMES_IN_A_DUMP);
    if (!is_wanted ||
        JVMTI(vm, GetStackTrace, thread, 0, HL_MAX_STACK_FRAMES, places, &count) != JVMTI_ERROR_NONE ||
        !has_room(list, (size_t)count))
        count = 0;
    list->spent_ns += monotonic_ns() - started;
    hl_stack taken = {id, thread_state_of((uint64_t)state), ran_out, (uint32_t)count, NULL};
    if (!array_push(&list->stacks, taken)) return true;
    for (jint i = 0; i < count; i++) add_frame(list, classes, places[i], error);
    return error->status == HL_OK;
}

bool stacks_take_virtual(stack_list *list, class_table *classes, hl_error *error) {
    /* Older JVMs can crash on the jmethodID of an unloaded class. */
    if (classes_lost_reached(classes)) return true;
    for (size_t i = 0; i < list->virtual_frames.count && error->status == HL_OK; i++) {
        const virtual_frame *each = &list->virtual_frames.items[i];
        bool begins = i == 0 || each[-1].thread != each->thread;
        if (!has_room(list, (size_t)each->depth + 1) ||
            (begins && !array_push(&list->stacks, (hl_stack){.thread = each->thread})))
            break;
        hl_stack *stack = &list->stacks.items[list->stacks.count - 1];
        for (; stack->count <= each->depth; stack->count++)
            add_frame(list, classes,
                      (jvmtiFrameInfo){stack->count == each->depth ? each->method : NULL, NO_LOCATION},
                      error);
    }
    return error->status == HL_OK;
}

bool stacks_deliver(const stack_list *list, const hub *listeners) {
    static const hl_stack_frame none;
    size_t first_frame = 0;
    for (size_t i = 0; i < list->stacks.count; i++) {
        hl_stack each = list->stacks.items[i];
        each.frames = each.count > 0 ? list->frames.items + first_frame : &none;
        first_frame += each.count;
        if (!hub_stack(listeners, &each)) return false;
    }
    return true;
}

void stacks_free(stack_list *list) {
    array_free(&list->virtual_frames);
    array_free(&list->stacks);
    array_free(&list->frames);
    id_map_free(&list->places);
    string_store_free(&list->files);
}

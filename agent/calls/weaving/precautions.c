#include "agent/calls/weaving/precautions.h"

#include "agent/calls/bytecode/hook.h"
#include "agent/calls/names.h"
#include "base/os/clock.h"

#include <string.h>

enum { SEES_HOOK = 1, HIDES_HOOK = 2 };
enum { SAMPLES = 4, MOST_FRAMES = 5 };

static bool can_load_hook(const jvm *vm, jobject loader) {
    char name[] = HOOK_CLASS;
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    jclass type = jvm_find_class(vm, "java/lang/Class");
    jmethodID for_name = type ? JNI(vm, GetStaticMethodID, type, "forName",
                                    "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;")
                              : NULL;
    jstring text = !jvm_threw(vm) && for_name ? JNI(vm, NewStringUTF, name) : NULL;
    jobject found = !jvm_threw(vm) && text
                        ? JNI(vm, CallStaticObjectMethod, type, for_name, text, JNI_FALSE, loader)
                        : NULL;
    return !jvm_threw(vm) && found;
}

bool loader_sees_hook(const jvm *vm, jobject loader) {
    jlong tag = SEES_HOOK;
    void *being_asked = NULL;
    if (loader) JVMTI(vm, GetTag, loader, &tag);
    if (tag != 0) return tag == SEES_HOOK;
    /* To answer, a loader may define classes. */
    JVMTI(vm, GetThreadLocalStorage, NULL, &being_asked);
    if (being_asked) return false;
    JVMTI(vm, SetThreadLocalStorage, NULL, loader);
    tag = can_load_hook(vm, loader) ? SEES_HOOK : HIDES_HOOK;
    JVMTI(vm, SetThreadLocalStorage, NULL, NULL);
    JVMTI(vm, SetTag, loader, tag);
    return tag == SEES_HOOK;
}

static bool only_starts_threads(const jvm *vm, jmethodID method) {
    jclass owner = NULL;
    buffer name = {0};
    JVMTI(vm, GetMethodDeclaringClass, method, &owner);
    bool is_plumbing =
        class_name_put(&name, vm, owner) || strcmp(buffer_string(&name), "java.lang.Thread") == 0;
    buffer_free(&name);
    jvm_release(vm, owner);
    return is_plumbing;
}

static bool is_busy_in_first_method(const jvm *vm, const jvmtiStackInfo *stack) {
    bool is_busy = stack->frame_count > 0 && stack->frame_count < MOST_FRAMES &&
                   (stack->state & (JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_IN_NATIVE)) ==
                       JVMTI_THREAD_STATE_RUNNABLE;
    for (jint depth = 1; is_busy && depth < stack->frame_count; depth++)
        is_busy = only_starts_threads(vm, stack->frame_buffer[depth].method);
    return is_busy;
}

void find_busy_classes(const jvm *vm, class_list *found) {
    ARRAY(jmethodID) seen = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        jvmtiStackInfo *stacks = NULL;
        jint count = 0;
        size_t earlier = seen.count;
        sleep_ns(10 * MILLISECOND);
        JVMTI(vm, GetAllStackTraces, MOST_FRAMES, &stacks, &count);
        for (jint i = 0; i < count; i++) {
            jvm_release(vm, stacks[i].thread);
            if (!is_busy_in_first_method(vm, &stacks[i]) ||
                !array_push(&seen, stacks[i].frame_buffer[0].method))
                continue;
            jclass owner = NULL;
            for (size_t at = 0; !owner && at < earlier; at++) {
                if (seen.items[at] == seen.items[seen.count - 1])
                    JVMTI(vm, GetMethodDeclaringClass, seen.items[at], &owner);
            }
            if (owner) (void)array_push(found, owner);
        }
        jvm_deallocate(vm, stacks);
    }
    array_free(&seen);
}

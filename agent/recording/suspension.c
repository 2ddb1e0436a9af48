#include "agent/recording/suspension.h"

#include <string.h>

/* JDK 21's additions, by their positions, since the headers may be older. */
enum {
    VIRTUAL_THREADS_BIT = 44,
    SUSPEND_ALL_VIRTUAL = 118,
    RESUME_ALL_VIRTUAL = 119,
    FIRST_JDK_WITH_THEM = 21
};

static const jvmtiCapabilities can_suspend = {.can_suspend = 1};

static jvmtiCapabilities virtual_threads_capability(void) {
    unsigned words[sizeof(jvmtiCapabilities) / sizeof(unsigned)] = {0};
    words[VIRTUAL_THREADS_BIT / 32] = 1U << VIRTUAL_THREADS_BIT % 32;
    jvmtiCapabilities capability;
    memcpy(&capability, words, sizeof capability);
    return capability;
}

static bool call_on_virtual_threads(const jvm *vm, int position) {
    jvmtiError(JNICALL * function)(jvmtiEnv *, jint, const jthread *) = NULL;
    memcpy(&function, (void *const *)*vm->ti + position - 1, sizeof function);
    jthread no_exceptions = NULL;
    return function && function(vm->ti, 0, &no_exceptions) == JVMTI_ERROR_NONE;
}

/* Suspending a carrier does not stop the virtual thread that is mounted on it. */
static bool suspend_virtual_threads(const jvm *vm) {
    jvmtiCapabilities capability = virtual_threads_capability();
    return jvm_major_version(vm->ti) >= FIRST_JDK_WITH_THEM &&
           JVMTI(vm, AddCapabilities, &capability) == JVMTI_ERROR_NONE &&
           call_on_virtual_threads(vm, SUSPEND_ALL_VIRTUAL);
}

static bool is_exempt(const jvm *vm, jthread thread, jthread self) {
    jvmtiThreadInfo info = {0};
    if (JNI(vm, IsSameObject, thread, self) || JVMTI(vm, GetThreadInfo, thread, &info) != JVMTI_ERROR_NONE)
        return true;
    bool serves_the_operator =
        strcmp(info.name, "Signal Dispatcher") == 0 || strcmp(info.name, "Attach Listener") == 0 ||
        strcmp(info.name, "SIGTERM handler") == 0 || strcmp(info.name, "SIGINT handler") == 0;
    jvm_deallocate(vm, info.name);
    jvm_release(vm, info.thread_group);
    jvm_release(vm, info.context_class_loader);
    return serves_the_operator;
}

/* Returns how many it added. */
static size_t suspend_running_threads(suspension *held, const jvm *vm, jthread self) {
    size_t before = held->threads.count;
    jint count = 0;
    jthread *threads = NULL;
    JVMTI(vm, GetAllThreads, &count, &threads);
    for (jint i = 0; i < count; i++) {
        if (!is_exempt(vm, threads[i], self) && array_reserve(&held->threads, held->threads.count + 1) &&
            JVMTI(vm, SuspendThread, threads[i]) == JVMTI_ERROR_NONE) {
            held->threads.items[held->threads.count++] = threads[i];
        } else {
            jvm_release(vm, threads[i]);
        }
    }
    jvm_deallocate(vm, threads);
    return held->threads.count - before;
}

bool suspension_begin(suspension *held, const jvm *vm, hl_error *error) {
    if (JVMTI(vm, AddCapabilities, &can_suspend) != JVMTI_ERROR_NONE) {
        return fail(error, HL_UNSUPPORTED,
                    "a debugger or another agent has the only right to suspend this JVM's threads");
    }
    jthread self = NULL;
    if (!JVMTI_CHECKED(vm, error, GetCurrentThread, &self)) {
        JVMTI(vm, RelinquishCapabilities, &can_suspend);
        return false;
    }
    held->has_virtual_threads = suspend_virtual_threads(vm);
    /* Until no thread is left that could start another. */
    while (suspend_running_threads(held, vm, self) > 0) continue;
    jvm_release(vm, self);
    return true;
}

void suspension_end(suspension *held, const jvm *vm) {
    for (size_t i = 0; i < held->threads.count; i++) {
        JVMTI(vm, ResumeThread, held->threads.items[i]);
        jvm_release(vm, held->threads.items[i]);
    }
    array_free(&held->threads);
    if (held->has_virtual_threads) {
        jvmtiCapabilities capability = virtual_threads_capability();
        call_on_virtual_threads(vm, RESUME_ALL_VIRTUAL);
        JVMTI(vm, RelinquishCapabilities, &capability);
    }
    JVMTI(vm, RelinquishCapabilities, &can_suspend);
}

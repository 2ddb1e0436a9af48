#include "agent/recording/triggers/buffer_shortage.h"

#include "base/os/clock.h"

#include <string.h>

/* Buffers that are garbage have been freed well within this. */
#define HOPELESS_AFTER (90 * MILLISECOND)

static jmethodID method_named(const jvm *vm, jclass type, const char *wanted) {
    jint count = 0;
    jmethodID *methods = NULL;
    jmethodID found = NULL;
    JVMTI(vm, GetClassMethods, type, &count, &methods);
    for (jint i = 0; !found && i < count; i++) {
        char *name = NULL;
        JVMTI(vm, GetMethodName, methods[i], &name, NULL, NULL);
        if (name && strcmp(name, wanted) == 0) found = methods[i];
        jvm_deallocate(vm, name);
    }
    jvm_deallocate(vm, methods);
    return found;
}

buffer_shortage buffer_shortage_of(const jvm *vm, buffer_pools *pools) {
    bool is_jdk_8 = jvm_major_version(vm->ti) < 9;
    jclass bits = jvm_find_class(vm, "java/nio/Bits");
    jclass limits = jvm_find_class(vm, is_jdk_8 ? "sun/misc/VM" : "jdk/internal/misc/VM");
    if (bits) buffer_pools_learn(pools, vm, bits, "java.nio.Bits");
    if (limits) buffer_pools_learn(pools, vm, limits, is_jdk_8 ? "sun.misc.VM" : "jdk.internal.misc.VM");
    buffer_shortage self = {bits ? method_named(vm, bits, "reserveMemory") : NULL, 0};
    jvm_release(vm, bits);
    jvm_release(vm, limits);
    return self;
}

static bool sleeps_in(const jvm *vm, jthread thread, jmethodID method) {
    enum { TOP_FRAMES = 6 };
    jint state = 0;
    jint count = 0;
    jvmtiFrameInfo frames[TOP_FRAMES];
    JVMTI(vm, GetThreadState, thread, &state);
    if (state & JVMTI_THREAD_STATE_SLEEPING) JVMTI(vm, GetStackTrace, thread, 0, TOP_FRAMES, frames, &count);
    while (count > 0 && frames[count - 1].method != method) count--;
    return count > 0;
}

static bool has_sleeper(const buffer_shortage *self, const jvm *vm) {
    jint count = 0;
    jthread *threads = NULL;
    bool is_found = false;
    if (!jvm_enter_frame(vm, &(hl_error){0})) return false;
    JVMTI(vm, GetAllThreads, &count, &threads);
    for (jint i = 0; !is_found && i < count; i++) is_found = sleeps_in(vm, threads[i], self->reserve);
    jvm_deallocate(vm, threads);
    jvm_leave_frame(vm);
    return is_found;
}

bool buffers_are_running_out(buffer_shortage *self, const jvm *vm, const buffer_pools *pools) {
    hl_resources figures = {0};
    buffer_pools_read(pools, vm, &figures);
    bool is_short = self->reserve && figures.direct_max > 0 &&
                    figures.direct_bytes >= figures.direct_max / 2 && has_sleeper(self, vm);
    if (!is_short || self->first_seen == 0) self->first_seen = is_short ? monotonic_ns() : 0;
    return is_short && monotonic_ns() - self->first_seen >= HOPELESS_AFTER;
}

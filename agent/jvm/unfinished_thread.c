#include "agent/jvm/unfinished_thread.h"

#include <string.h>

enum { FIRST_JDK = 21 };

/* Generational ZGC colours the low bits of a null (gc/z/zAddress.hpp). */
enum { LEAST_WIDE_REFERENCE = 1 << 16 };

/* Only one recording runs at a time. */
static struct {
    uint64_t class_tag; /* 0 on earlier JDKs */
    uint64_t field_offset;
    bool is_compressed;
} known;

static jlong offset_of(const jvm *vm, jclass owner, const char *field) {
    jobject unsafe = NULL;
    jmethodID method =
        jvm_unsafe_method(vm, "objectFieldOffset", "(Ljava/lang/Class;Ljava/lang/String;)J", &unsafe);
    jstring name = method ? JNI(vm, NewStringUTF, field) : NULL;
    jlong offset = !jvm_threw(vm) && name ? JNI(vm, CallLongMethod, unsafe, method, owner, name) : 0;
    return jvm_threw(vm) ? 0 : offset;
}

/* FindClass would initialise it, and so start the scheduler. */
static jclass find_loaded(const jvm *vm, const char *signature) {
    jint count = 0;
    jclass *classes = NULL;
    jclass found = NULL;
    JVMTI(vm, GetLoadedClasses, &count, &classes);
    for (jint i = 0; !found && i < count; i++) {
        char *own = NULL;
        if (JVMTI(vm, GetClassSignature, classes[i], &own, NULL) == JVMTI_ERROR_NONE &&
            strcmp(own, signature) == 0)
            found = classes[i];
        jvm_deallocate(vm, own);
    }
    jvm_deallocate(vm, classes);
    return found;
}

bool unfinished_threads_learn(class_table *classes, hl_error *error) {
    const jvm *vm = classes->vm;
    if (jvm_major_version(vm->ti) < FIRST_JDK) return true;
    if (!jvm_enter_frame(vm, error)) return false;
    jclass type = find_loaded(vm, "Ljava/lang/VirtualThread;");
    jlong offset = type ? offset_of(vm, type, "cont") : 0;
    known.field_offset = (uint64_t)offset;
    known.is_compressed = vm_flag_is_on(*vm->ti, "UseCompressedOops");
    known.class_tag = offset > 0 ? classes_tag_object(classes, type, error) : 0;
    jvm_leave_frame(vm);
    return known.class_tag != 0 ||
           fail(error, HL_UNSUPPORTED, "this JVM's virtual threads are not as expected, or its heap is full");
}

void unfinished_threads_forget(void) {
    known.class_tag = 0;
}

bool is_unfinished_thread(address thread) {
    address field = thread + known.field_offset;
    return known.is_compressed ? read_u32(field) == 0 : read_word(field) < LEAST_WIDE_REFERENCE;
}

bool is_virtual_thread_class(uint64_t class_tag) {
    return class_tag == known.class_tag && class_tag != 0;
}

bool reports_unfinished_thread(jlong class_tag, jlong size, const jlong *tag) {
    return is_virtual_thread_class((uint64_t)class_tag) && tag[-1] == size &&
           is_unfinished_thread(reported_object(tag));
}

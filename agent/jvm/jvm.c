#include "agent/jvm/jvm.h"

#include <string.h>

/* The most that HotSpot grants. It allocates nothing for it; only -Xcheck:jni counts. */
enum { LOCAL_CAPACITY = 65536 };

bool jvm_check(const jvm *vm, jvmtiError result, const char *function, hl_error *error) {
    if (result == JVMTI_ERROR_NONE) return true;
    char *name = NULL;
    JVMTI(vm, GetErrorName, result, &name);
    error_set(error, result == JVMTI_ERROR_OUT_OF_MEMORY ? HL_NO_MEMORY : HL_UNSUPPORTED,
              "the JVM answered %s with %s", function, name ? name : "an unknown error");
    jvm_deallocate(vm, name);
    return false;
}

int jvm_major_version(jvmtiEnv *ti) {
    jint version = 0;
    (*ti)->GetVersionNumber(ti, &version);
    return (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
}

bool jvm_threw(const jvm *vm) {
    if (!(*vm->jni)->ExceptionCheck(vm->jni)) return false;
    (*vm->jni)->ExceptionClear(vm->jni);
    return true;
}

void jvm_deallocate(const jvm *vm, void *memory) {
    if (memory) JVMTI(vm, Deallocate, memory);
}

void jvm_release(const jvm *vm, jobject local) {
    if (local) JNI(vm, DeleteLocalRef, local);
}

bool jvm_enter_frame(const jvm *vm, hl_error *error) {
    for (jint capacity = LOCAL_CAPACITY; capacity > 0; capacity /= 16) {
        if (JNI(vm, PushLocalFrame, capacity) == JNI_OK) return true;
        jvm_threw(vm);
    }
    return fail_memory(error);
}

void jvm_leave_frame(const jvm *vm) {
    JNI(vm, PopLocalFrame, NULL);
}

jclass jvm_find_class(const jvm *vm, const char *name) {
    jclass type = JNI(vm, FindClass, name);
    return jvm_threw(vm) ? NULL : type;
}

jobject jvm_static_object(const jvm *vm, jclass type, const char *name, const char *signature) {
    if (!type) return NULL;
    jfieldID field = JNI(vm, GetStaticFieldID, type, name, signature);
    return jvm_threw(vm) ? NULL : JNI(vm, GetStaticObjectField, type, field);
}

jfieldID jvm_declared_field(const jvm *vm, jclass type, const char *name, const char *signature) {
    jint count = 0;
    jfieldID *fields = NULL;
    jfieldID found = NULL;
    if (JVMTI(vm, GetClassFields, type, &count, &fields) != JVMTI_ERROR_NONE) return NULL;
    for (jint i = 0; !found && i < count; i++) {
        char *own_name = NULL;
        char *own_signature = NULL;
        if (JVMTI(vm, GetFieldName, type, fields[i], &own_name, &own_signature, NULL) == JVMTI_ERROR_NONE &&
            strcmp(own_name, name) == 0 && strcmp(own_signature, signature) == 0)
            found = fields[i];
        jvm_deallocate(vm, own_name);
        jvm_deallocate(vm, own_signature);
    }
    jvm_deallocate(vm, fields);
    return found;
}

jmethodID jvm_unsafe_method(const jvm *vm, const char *name, const char *signature, jobject *unsafe) {
    jclass type = jvm_find_class(vm, "jdk/internal/misc/Unsafe");
    *unsafe = jvm_static_object(vm, type, "theUnsafe", "Ljdk/internal/misc/Unsafe;");
    jmethodID method = *unsafe ? JNI(vm, GetMethodID, type, name, signature) : NULL;
    return jvm_threw(vm) ? NULL : method;
}

jclass jvm_primitive_class(const jvm *vm, size_t position) {
    static const char *const wrappers[PRIMITIVE_CLASS_COUNT] = {
        "java/lang/Boolean", "java/lang/Byte",  "java/lang/Character", "java/lang/Short", "java/lang/Integer",
        "java/lang/Long",    "java/lang/Float", "java/lang/Double",    "java/lang/Void"};
    return jvm_static_object(vm, jvm_find_class(vm, wrappers[position]), "TYPE", "Ljava/lang/Class;");
}

uint32_t jvm_line_at(const jvm *vm, const jvmtiFrameInfo *frame) {
    jint count = 0;
    jvmtiLineNumberEntry *lines = NULL;
    if (JVMTI(vm, GetLineNumberTable, frame->method, &count, &lines) != JVMTI_ERROR_NONE) return 0;
    jvmtiLineNumberEntry best = {.start_location = -1};
    for (jint i = 0; i < count; i++) {
        if (lines[i].start_location <= frame->location && lines[i].start_location >= best.start_location)
            best = lines[i];
    }
    jvm_deallocate(vm, lines);
    return (uint32_t)best.line_number;
}

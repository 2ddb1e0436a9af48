/* Small helpers over JNI and JVMTI. */
#ifndef AGENT_JVM_JVM_H
#define AGENT_JVM_JVM_H

#include "base/text/error.h"

#include <jvmti.h>

enum { MODIFIER_STATIC = 0x0008 };

/* For one thread. */
typedef struct jvm {
    jvmtiEnv *ti;
    JNIEnv *jni;
} jvm;

#define JVMTI(vm, function, ...) ((*(vm)->ti)->function((vm)->ti, __VA_ARGS__))
#define JNI(vm, function, ...) ((*(vm)->jni)->function((vm)->jni, __VA_ARGS__))

/* Whether `result` is success; otherwise it sets the error, naming `function`. */
bool jvm_check(const jvm *vm, jvmtiError result, const char *function, hl_error *error);
#define JVMTI_CHECKED(vm, error, function, ...) \
    jvm_check(vm, JVMTI(vm, function, __VA_ARGS__), #function, error)

/* 1 for JDK 8. */
int jvm_major_version(jvmtiEnv *ti);

/* Clears any pending exception, and says whether there was one. */
bool jvm_threw(const jvm *vm);

/* Both accept null. */
void jvm_deallocate(const jvm *vm, void *memory);
void jvm_release(const jvm *vm, jobject local);

/* A frame that takes any number of local references. Leaving it releases them all. */
bool jvm_enter_frame(const jvm *vm, hl_error *error);
void jvm_leave_frame(const jvm *vm);

/* Null if absent, with no exception pending. Each accepts a null class. */
jclass jvm_find_class(const jvm *vm, const char *name);
jobject jvm_static_object(const jvm *vm, jclass type, const char *name, const char *signature);

/* Of a field that the class declares, or null. Unlike JNI's lookups it neither initialises the class nor
 * allocates an exception. */
jfieldID jvm_declared_field(const jvm *vm, jclass type, const char *name, const char *signature);

/* A method of jdk.internal.misc.Unsafe, and the object to call it on. Null if either is absent. */
jmethodID jvm_unsafe_method(const jvm *vm, const char *name, const char *signature, jobject *unsafe);

/* The class of a primitive type or of void, which no listing of classes has. */
enum { PRIMITIVE_CLASS_COUNT = 9 };
jclass jvm_primitive_class(const jvm *vm, size_t position);

/* 0 if it is not known. */
uint32_t jvm_line_at(const jvm *vm, const jvmtiFrameInfo *frame);

#endif

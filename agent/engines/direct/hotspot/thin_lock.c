#include "agent/engines/direct/hotspot/thin_lock.h"

#include <string.h>

#define CLASS_NAME "heaplapse/LockProbe"

/* final class LockProbe { synchronized native void run(); } */
static const char class_file[] = "\312\376\272\276\0\0\0\64" /* the magic number and Java 8's version */
                                 "\0\7"                      /* six constants */
                                 "\1\0\23" CLASS_NAME "\7\0\1"
                                 "\1\0\20java/lang/Object\7\0\3"
                                 "\1\0\3run\1\0\3()V"
                                 "\0\60\0\2\0\4"         /* its flags, itself and its superclass */
                                 "\0\0\0\0"              /* no interfaces and no fields */
                                 "\0\1\1\40\0\5\0\6\0\0" /* the method */
                                 "\0\0";                 /* no attributes */

/* Only one proof runs at a time. */
static struct {
    void (*run)(void *context);
    void *context;
} due;

static void JNICALL run_locked(JNIEnv *jni, jobject lock) {
    (void)jni, (void)lock;
    due.run(due.context);
}

jobject thin_lock_create(const jvm *vm) {
    static bool is_defined;
    jclass type =
        is_defined ? NULL
                   : JNI(vm, DefineClass, CLASS_NAME, NULL, (const jbyte *)class_file, sizeof class_file - 1);
    /* Another copy of the agent may have defined it. */
    if (jvm_threw(vm) || !type) type = jvm_find_class(vm, CLASS_NAME);
    if (!type) return NULL;
    is_defined = true;
    JNINativeMethod native = {"run", "()V", NULL};
    memcpy(&native.fnPtr, &(__typeof__(run_locked) *){run_locked}, sizeof native.fnPtr);
    JNI(vm, RegisterNatives, type, &native, 1);
    jobject lock = jvm_threw(vm) ? NULL : JNI(vm, AllocObject, type);
    return jvm_threw(vm) ? NULL : lock;
}

void thin_lock_run(const jvm *vm, jobject lock, void (*run)(void *context), void *context) {
    due.run = run;
    due.context = context;
    jmethodID method = JNI(vm, GetMethodID, JNI(vm, GetObjectClass, lock), "run", "()V");
    if (!jvm_threw(vm)) JNI(vm, CallVoidMethod, lock, method);
    jvm_threw(vm);
}

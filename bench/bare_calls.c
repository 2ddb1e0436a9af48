/* The peer of call tracing: JVMTI's method events, which only find the receiver's tag. */
#include <jvmti.h>

static jlong last_tag;

static void JNICALL on_entry(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jmethodID method) {
    (void)jni;
    jint modifiers = 0;
    jobject receiver = NULL;
    jlong tag = 0;
    enum { STATIC_OR_NATIVE = 0x108 };
    (*ti)->GetMethodModifiers(ti, method, &modifiers);
    if (modifiers & STATIC_OR_NATIVE || (*ti)->GetLocalInstance(ti, thread, 0, &receiver) != JVMTI_ERROR_NONE)
        return;
    if ((*ti)->GetTag(ti, receiver, &tag) == JVMTI_ERROR_NONE && tag == 0)
        (*ti)->SetTag(ti, receiver, ++last_tag);
}

static void JNICALL on_exit_method(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jmethodID method,
                                   jboolean threw, jvalue result) {
    (void)ti, (void)jni, (void)thread, (void)method, (void)threw, (void)result;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *machine, char *options, void *reserved) {
    (void)options, (void)reserved;
    jvmtiEnv *ti = NULL;
    jvmtiCapabilities wanted = {.can_tag_objects = 1,
                                .can_access_local_variables = 1,
                                .can_generate_method_entry_events = 1,
                                .can_generate_method_exit_events = 1};
    jvmtiEventCallbacks callbacks = {.MethodEntry = on_entry, .MethodExit = on_exit_method};
    return (*machine)->GetEnv(machine, (void **)&ti, JVMTI_VERSION_1_2) ||
           (*ti)->AddCapabilities(ti, &wanted) ||
           (*ti)->SetEventCallbacks(ti, &callbacks, sizeof callbacks) ||
           (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_METHOD_ENTRY, NULL) ||
           (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_METHOD_EXIT, NULL);
}

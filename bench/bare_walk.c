/* The least that object identity can cost through JVMTI: each load tags what is reachable and writes nothing.
 */
#include <jvmti.h>

static jvmtiEnv *ti;
static jlong last_id;

static jvmtiIterationControl visit(jlong *tag) {
    if (*tag == 0) *tag = ++last_id;
    return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl JNICALL on_root(jvmtiHeapRootKind kind, jlong class_tag, jlong size, jlong *tag,
                                             void *data) {
    (void)kind, (void)class_tag, (void)size, (void)data;
    return visit(tag);
}

static jvmtiIterationControl JNICALL on_local(jvmtiHeapRootKind kind, jlong class_tag, jlong size, jlong *tag,
                                              jlong thread_tag, jint depth, jmethodID method, jint slot,
                                              void *data) {
    (void)kind, (void)class_tag, (void)size, (void)thread_tag, (void)depth, (void)method, (void)slot,
        (void)data;
    return visit(tag);
}

static jvmtiIterationControl JNICALL on_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size,
                                                  jlong *tag, jlong referrer_tag, jint index, void *data) {
    (void)kind, (void)class_tag, (void)size, (void)referrer_tag, (void)index, (void)data;
    return visit(tag);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved) {
    (void)options, (void)reserved;
    if (!ti && ((*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_2) != JNI_OK ||
                (*ti)->AddCapabilities(ti, &(jvmtiCapabilities){.can_tag_objects = 1}) != JVMTI_ERROR_NONE)) {
        return JNI_ERR;
    }
    return (jint)(*ti)->IterateOverReachableObjects(ti, on_root, on_local, on_reference, NULL);
}

/* An agent that takes the JVM's allocation sampler, as a profiler would. */
#include <jvmti.h>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)options, (void)reserved;
    jvmtiEnv *ti = NULL;
    if ((*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
    return (jint)(*ti)->AddCapabilities(ti,
                                        &(jvmtiCapabilities){.can_generate_sampled_object_alloc_events = 1});
}

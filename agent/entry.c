/* The only symbols that the agent exports. */
#include "agent/recording/recorder.h"

#include <jvmti.h>

/* Any other answer would end the JVM, and the program matters more than its recording. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    recorder_start(vm, options, false);
    return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    return recorder_start(vm, options, true);
}

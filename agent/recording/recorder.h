/* One recording, from its options to its closed file. */
#ifndef AGENT_RECORDING_RECORDER_H
#define AGENT_RECORDING_RECORDER_H

#include <jni.h>
#include <stdbool.h>

/* Returns START_OK, or logs why not and returns a code from control/protocol.h. Unless it is an attach, the
 * recording starts once the JVM is initialized. */
int recorder_start(JavaVM *machine, const char *options_text, bool is_attach);

#endif

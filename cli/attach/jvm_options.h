/* The options that a running JVM was given, wherever it read them. */
#ifndef CLI_ATTACH_JVM_OPTIONS_H
#define CLI_ATTACH_JVM_OPTIONS_H

#include "cli/attach/target.h"

/* Whether the last of these two that the JVM read was `on`. `off` may be null. Options files count as they
 * are now. */
bool jvm_has_option(const target *process, const char *on, const char *off);

/* Appends its main class, module or jar, and none of the arguments, which may hold secrets. */
void jvm_put_main(buffer *out, const target *process);

#endif

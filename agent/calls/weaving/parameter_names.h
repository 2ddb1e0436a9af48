/* Before JDK 21, retransforming a class loses the names of its parameters, by which frameworks bind values:
 * the JVM leaves them out of the class file that it rebuilds (prims/jvmtiClassFileReconstituter.cpp). So they
 * are read through reflection beforehand, and put back. */
#ifndef AGENT_CALLS_WEAVING_PARAMETER_NAMES_H
#define AGENT_CALLS_WEAVING_PARAMETER_NAMES_H

#include "agent/calls/bytecode/class_file.h"
#include "agent/jvm/jvm.h"

/* With the tracer's environment. False if the class would lose some. */
bool parameter_names_save(const jvm *vm, jclass type);
void parameter_names_forget(void);

/* On any thread. False if it has changed nothing. */
bool parameter_names_restore(buffer *out, const uint8_t *bytes, size_t size);

#endif

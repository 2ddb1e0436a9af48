/* Classes that the hooks would harm. Each function needs the tracer's environment. */
#ifndef AGENT_CALLS_WEAVING_PRECAUTIONS_H
#define AGENT_CALLS_WEAVING_PRECAUTIONS_H

#include "agent/jvm/jvm.h"
#include "base/containers/array.h"

/* A loader may refuse even java.*, and its classes would then fail at their first hook. It asks each once. */
bool loader_sees_hook(const jvm *vm, jobject loader);

#define HIDDEN_HOOK "its loader does not let it see java.heaplapse.Calls"

typedef ARRAY(jclass) class_list;

/* Once a class is changed, HotSpot only interprets the calls of it that were running. That slows for good a
 * thread that is busy in its very first method, so this lists such methods' classes, as local references. */
void find_busy_classes(const jvm *vm, class_list *found);

#endif

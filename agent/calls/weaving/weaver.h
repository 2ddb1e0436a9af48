/* Gives the chosen classes their hooks, as they load or by retransforming them, and takes the hooks out
 * again. */
#ifndef AGENT_CALLS_WEAVING_WEAVER_H
#define AGENT_CALLS_WEAVING_WEAVER_H

#include "agent/jvm/jvm.h"

/* With the tracer's environment. The first returns how many loaded classes it has changed, or -1. */
int weaver_start(const jvm *vm, const char *patterns, hl_error *error);
void weaver_stop(const jvm *vm, bool restores);

#endif

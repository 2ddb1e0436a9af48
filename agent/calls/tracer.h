/* Counts the calls of the classes that the option `calls` chooses. For the recorder's thread; each function
 * but the first does nothing unless that has succeeded.
 *
 * There is one tracer, and its locks and its JVMTI environment are never freed: a method that was running
 * when its class was restored goes on calling the hooks. */
#ifndef AGENT_CALLS_TRACER_H
#define AGENT_CALLS_TRACER_H

#include "agent/engines/engine.h"

/* Returns how many loaded classes it traces, or -1. Traced threads give out ids, so it sets the recording's
 * guard. */
int tracer_start(knowledge *known, hl_error *error);

/* As a dump begins: takes the calls so far, unless those of an abandoned dump still wait. */
void tracer_cut(void);

/* As a dump ends. False if a listener refuses. */
bool tracer_deliver(void);

/* Delivers the calls since the last dump, and restores the classes unless the JVM is exiting. */
void tracer_stop(bool is_exiting);

/* After that. It waits for any thread that is giving an object its id. */
void tracer_close(bool is_exiting);

#endif

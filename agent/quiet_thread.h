#ifndef AGENT_QUIET_THREAD_H
#define AGENT_QUIET_THREAD_H

#include "base/error.h"

#include <pthread.h>

/* Starts a thread that the JVM does not know, with signals blocked so that it takes none of the JVM's. */
bool quiet_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                        hl_error *error);

#endif

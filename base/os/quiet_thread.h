#ifndef BASE_OS_QUIET_THREAD_H
#define BASE_OS_QUIET_THREAD_H

#include "base/text/error.h"

#include <pthread.h>

/* Starts a thread with signals blocked, so that it takes none of its host program's. */
bool quiet_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                        hl_error *error);

#endif

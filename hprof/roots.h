#ifndef HPROF_ROOTS_H
#define HPROF_ROOTS_H

#include "hprof/threads.h"

/* The file's roots, and a root for each class of the boot loader that has none. If a listener stops, the
 * error is not set. */
bool hprof_deliver_roots(thread_list *threads, const hub *listeners, hl_error *error);

/* The pointers that stand for the roots of virtual threads. */
bool hprof_deliver_virtual_locals(const thread_list *threads, const hub *listeners);

#endif

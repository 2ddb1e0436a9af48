#ifndef HPROF_ROOTS_H
#define HPROF_ROOTS_H

#include "format/events/hub.h"
#include "hprof/classes.h"

/* The file's roots and threads, and a root for each class of the boot loader that has none. If a listener
 * stops, the error is not set. */
bool hprof_deliver_roots(class_list *classes, const hub *listeners, hl_error *error);

#endif

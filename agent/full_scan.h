/* The pass over the whole heap that scan=full adds. The program runs between the walk and this pass, so what
 * it finds is called unreached, not garbage. */
#ifndef AGENT_FULL_SCAN_H
#define AGENT_FULL_SCAN_H

#include "agent/pause.h"
#include "agent/roots.h"

/* Tells the listeners, class by class, what this attempt did not reach, and gives them the heap in slices. It
 * tags nothing. */
bool full_scan(class_table *classes, const root_list *roots, uint64_t heap_used, pause_meter *meter,
               const hub *listeners, hl_error *error);

#endif

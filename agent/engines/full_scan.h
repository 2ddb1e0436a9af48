/* The pass over the whole heap that scan=full adds. The program runs between the walk and this pass, so what
 * it finds is called unreached, not garbage. */
#ifndef AGENT_ENGINES_FULL_SCAN_H
#define AGENT_ENGINES_FULL_SCAN_H

#include "agent/engines/engine.h"

/* Tells the listeners, class by class, what this attempt did not reach, and gives them the heap in slices. It
 * gives no id. */
bool full_scan(knowledge *known, engine *way, attempt *current);

#endif

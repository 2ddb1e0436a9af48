/* The counters that HotSpot keeps for jstat, read in its own memory (runtime/perfMemory.hpp). */
#ifndef AGENT_JVM_PERF_COUNTERS_H
#define AGENT_JVM_PERF_COUNTERS_H

#include "agent/jvm/vm_structs.h"

/* Where a 64-bit counter lies, or 0 if there is none, as with -XX:-UsePerfData. The JVM leaves the counters
 * mapped until the process ends. */
address perf_counter_address(vm_tables tables, const char *name);

#endif

#ifndef BASE_OS_SPARE_MEMORY_H
#define BASE_OS_SPARE_MEMORY_H

#include <stdint.h>

/* What this process can still take before it is refused, throttled or killed: the least of the machine's
 * available memory and the room under each cgroup limit above it, ulimit -d and strict overcommit. `root` is
 * "" outside tests. UINT64_MAX if unknown. */
uint64_t spare_memory(const char *root);

/* Likewise the room under ulimit -v. */
uint64_t spare_address_space(const char *root);

/* The least of the cgroup limits, or 0 if there is none. */
uint64_t memory_limit(const char *root);

uint64_t resident_memory(void);

#endif

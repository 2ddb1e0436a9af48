#ifndef BASE_OS_SPARE_MEMORY_H
#define BASE_OS_SPARE_MEMORY_H

#include <stdint.h>

/* What this process can still take before the kernel kills something: the least of the machine's available
 * memory and the room under each cgroup limit above it. `root` is "" outside tests. UINT64_MAX if unknown. */
uint64_t spare_memory(const char *root);

/* The least of those limits, or 0 if there is none. */
uint64_t memory_limit(const char *root);

uint64_t resident_memory(void);

#endif

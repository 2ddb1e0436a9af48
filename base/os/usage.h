/* What this process holds, as the kernel counts it. Each figure is 0 if the kernel does not say. */
#ifndef BASE_OS_USAGE_H
#define BASE_OS_USAGE_H

#include "base/containers/array.h"

#include <stdint.h>

/* In bytes. No page is in two of them. */
typedef struct resident_set {
    uint64_t anonymous;
    uint64_t huge; /* from hugetlbfs */
    uint64_t file;
    uint64_t shared; /* System V memory, and files that exist only in memory */
} resident_set;

resident_set resident_set_read(void);

/* It reads the page tables a short stretch at a time, and touches no page. The range must be mapped. */
uint64_t resident_bytes_in(uintptr_t start, uint64_t bytes);

typedef struct address_range {
    uint64_t start;
    uint64_t end;
} address_range;
typedef ARRAY(address_range) address_ranges;

/* Adds the writable memory that no file backs, in rising order, with neighbours joined. */
bool anonymous_ranges_read(address_ranges *ranges);

uint64_t open_descriptors(void);
uint64_t descriptor_limit(void);

#endif

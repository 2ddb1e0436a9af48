/* What readers and writers of hl_resources share. */
#ifndef FORMAT_EVENTS_RESOURCES_H
#define FORMAT_EVENTS_RESOURCES_H

#include <heaplapse/events.h>

/* Its members, in the order of the struct and of its record. */
// clang-format off
#define RESOURCE_FIGURES(X) \
    X(heap_max) X(direct_bytes) X(direct_max) X(mapped_bytes) X(metaspace_bytes) X(classes) X(threads) \
    X(descriptors) X(descriptor_limit) X(resident_bytes) X(resident_heap_bytes) X(agent_bytes) X(memory_limit) \
    X(resident_file_bytes) X(untouched_bytes)
// clang-format on

/* The resident memory that no other figure explains, or 0 if that is unknown. */
static inline uint64_t resources_native_bytes(const hl_resources *figures) {
    uint64_t whole = figures->resident_bytes + figures->untouched_bytes;
    uint64_t explained = figures->resident_heap_bytes + figures->direct_bytes + figures->metaspace_bytes +
                         figures->agent_bytes;
    return figures->resident_heap_bytes != 0 && whole > explained ? whole - explained : 0;
}

#endif

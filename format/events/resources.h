/* The members of hl_resources, in its order, which is also that of its record. */
#ifndef FORMAT_EVENTS_RESOURCES_H
#define FORMAT_EVENTS_RESOURCES_H

// clang-format off
#define RESOURCE_FIGURES(X) \
    X(heap_max) X(direct_bytes) X(direct_max) X(mapped_bytes) X(metaspace_bytes) X(classes) X(threads) \
    X(descriptors) X(descriptor_limit) X(resident_bytes) X(resident_heap_bytes) X(agent_bytes) X(memory_limit) \
    X(resident_file_bytes)
// clang-format on

#endif

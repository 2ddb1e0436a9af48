#include "agent/engines/engine.h"

#include "base/os/spare_memory.h"
#include "base/text/quantity.h"

enum { OWN_BUFFER_BYTES = 32 << 20, MALLOC_ARENA_BYTES = 64 << 20 };

static uint64_t less(uint64_t bytes, uint64_t kept_back) {
    return bytes > kept_back ? bytes - kept_back : 0;
}

uint64_t spare_native_bytes(const recording_options *options, const heap_usage *heap) {
    if (options->max_memory != UNLIMITED) return options->max_memory;
    uint64_t spare = spare_memory("");
    /* The heap may yet grow into some of it. */
    uint64_t resident = resident_memory() < heap->committed ? resident_memory() : heap->committed;
    uint64_t growth = less(heap->max, resident);
    uint64_t memory = less(spare, OWN_BUFFER_BYTES + (growth < spare / 8 * 7 ? growth : spare / 8 * 7));
    /* The heap has all its addresses already, and glibc takes its own an arena at a time. */
    uint64_t addresses = less(spare_address_space(""), OWN_BUFFER_BYTES + MALLOC_ARENA_BYTES);
    return memory < addresses ? memory : addresses;
}

bool attempt_lacks_memory(attempt *current, const recording_options *options, const char *for_what) {
    current->is_hopeless = true;
    return fail(current->error, HL_NO_MEMORY, "not enough memory: %s need more than the %s %s", for_what,
                size_text(current->spare_bytes).text,
                options->max_memory == UNLIMITED ? "that the machine, its cgroup or ulimit can spare; raise "
                                                   "the limit, or set max-memory to overrule this"
                                                 : "of max-memory; raise it");
}

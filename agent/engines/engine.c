#include "agent/engines/engine.h"

#include "base/os/spare_memory.h"
#include "base/text/quantity.h"

enum { OWN_BUFFER_BYTES = 32 << 20 };

uint64_t spare_native_bytes(const recording_options *options, const heap_usage *heap) {
    if (options->max_memory != UNLIMITED) return options->max_memory;
    uint64_t spare = spare_memory("");
    /* The heap may yet grow into some of it. */
    uint64_t resident = resident_memory() < heap->committed ? resident_memory() : heap->committed;
    uint64_t growth = heap->max > resident ? heap->max - resident : 0;
    uint64_t kept_back = OWN_BUFFER_BYTES + (growth < spare / 8 * 7 ? growth : spare / 8 * 7);
    return spare > kept_back ? spare - kept_back : 0;
}

bool attempt_lacks_memory(attempt *current, const recording_options *options, const char *for_what) {
    current->is_hopeless = true;
    return fail(
        current->error, HL_NO_MEMORY, "not enough memory: %s need more than the %s %s", for_what,
        size_text(current->spare_bytes).text,
        options->max_memory == UNLIMITED
            ? "that the machine or its cgroup can spare; raise the limit, or set max-memory to overrule this"
            : "of max-memory; raise it");
}

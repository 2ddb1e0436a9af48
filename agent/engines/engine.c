#include "agent/engines/engine.h"

#include "base/text/quantity.h"

bool attempt_lacks_memory(attempt *current, const recording_options *options, const char *for_what) {
    current->is_hopeless = true;
    return fail(
        current->error, HL_NO_MEMORY, "not enough memory: %s need more than the %s %s", for_what,
        size_text(current->spare_bytes).text,
        options->max_memory == UNLIMITED
            ? "that the machine or its cgroup can spare; raise the limit, or set max-memory to overrule this"
            : "of max-memory; raise it");
}

#include "gclog/details.h"

#include "gclog/scan.h"

static const char beginnings[] =
    /* The heap's layout */
    "Heap|{Heap|}|PSYoungGen|PSOldGen|ParOldGen|PSPermGen|par new gen|def new gen|tenured gen|concurrent "
    "mark-sweep|"
    "concurrent-mark-sweep|compacting perm|garbage-first|eden space|from space|to   space|the space|object "
    "space|"
    "class space|Metaspace|region size|No shared spaces|Shenandoah|ZHeap|"
    /* Around a collection */
    "[Times|Desired survivor|- age|AdaptiveSize|PSAdaptiveSize|UseAdaptiveSize|GC locker|CMS: "
    "|avg_survived|"
    "Free: |Pacer |Using |Adaptive CSet|Collectable Garbage|Cancelling |Failed to allocate|Safepoint "
    "\"|Uncommitted|"
    /* As the JVM starts */
    "Memory: |/proc/meminfo|Version: |CPUs: |CardTable|Large Page|NUMA |Compressed |Narrow klass|CDS "
    "|Pre-touch|"
    "Parallel Workers|Concurrent Workers|Concurrent Refinement|Periodic GC|Alignments|Heuristics|Mode: "
    "|Initializing The Z";

static bool begins_known(const char *at) {
    return begins_with_any(at, beginnings) ||
           (*at == '[' && (strstr(at, " ms") || strstr(at, "(ms)") || strstr(at, "Sum: ") ||
                           begins_with_any(at, "[Eden|[Humongous|[G1")));
}

bool is_known_detail(const char *line) {
    enum { LONGEST_PREFIX = 120 };
    if (begins_known(after_spaces(line))) return true;
    /* A stamp ends with a colon, and so does a container's prefix, or with a bar or CRI's F. */
    for (const char *at = line; (at = strpbrk(at, ":|F]")) && at - line < LONGEST_PREFIX; at++) {
        if (at[1] == ' ' && begins_known(after_spaces(at + 1))) return true;
    }
    return false;
}

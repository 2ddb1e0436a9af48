#include "control/direct_verdict.h"

const char *direct_refusal(direct_verdict verdict) {
    switch (verdict) {
    case DIRECT_WRONG_PROCESSOR: return "it needs an x86-64 or aarch64 processor";
    case DIRECT_WRONG_VERSION: return "it needs JDK 17, 21, 25 or 26";
    case DIRECT_WRONG_COLLECTOR:
        return "it needs a collector whose threads rest in a pause: G1, Parallel, Serial, generational ZGC, "
               "or "
               "Shenandoah with ShenandoahSuspendibleWorkers";
    case DIRECT_NO_TIME:
        return "its check of the JVM's layout did not fit in max-pause, or found no still heap";
    case DIRECT_NO_ADDRESSES: return "ZGC's heap is not one range of addresses, so set addresses to off";
    case DIRECT_BIASED_LOCKING: return "-XX:+UseBiasedLocking leaves no room in object headers";
    case DIRECT_OTHER_COMPILER:
        return "it does not know how a JVMCI compiler, such as Graal, treats object headers";
    case DIRECT_NO_ROOM: return "the heap has no room for the few objects that it checks itself against";
    case DIRECT_NO_REGISTRY: return "it needs /proc and memfd_create, to find the ids of earlier recordings";
    case DIRECT_OTHER_REGISTRY: return "another release of heaplapse has left its ids in this JVM's headers";
    default: return "this JVM does not lay out its objects as expected";
    }
}

bool fail_direct(hl_error *error, direct_verdict verdict) {
    return fail(error, HL_UNSUPPORTED, "the direct engine cannot run in this JVM: %s%s",
                direct_refusal(verdict),
                verdict == DIRECT_NO_ADDRESSES ? "" : "; set engine to tags, which can");
}

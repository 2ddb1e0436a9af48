#include "control/direct_verdict.h"

static const char *refusal_of(direct_verdict verdict) {
    switch (verdict) {
    case DIRECT_WRONG_PROCESSOR: return "it needs an x86-64 processor";
    case DIRECT_WRONG_VERSION: return "it needs JDK 17, 21 or 25";
    case DIRECT_WRONG_COLLECTOR: return "it needs the G1, Parallel or Serial collector";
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
    return fail(error, HL_UNSUPPORTED,
                "the direct engine cannot run in this JVM: %s; set engine to tags, which can",
                refusal_of(verdict));
}

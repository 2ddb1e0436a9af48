/* Why the direct engine refuses a JVM. An attach gets only the number, added to START_ENGINE_REFUSED, and the
 * two sides may be of different releases: add to the end of the list. */
#ifndef CONTROL_DIRECT_VERDICT_H
#define CONTROL_DIRECT_VERDICT_H

#include "base/text/error.h"

typedef enum direct_verdict {
    DIRECT_FITS,
    DIRECT_WRONG_PROCESSOR,
    DIRECT_WRONG_VERSION,
    DIRECT_WRONG_COLLECTOR,
    DIRECT_BIASED_LOCKING,
    DIRECT_OTHER_COMPILER,
    DIRECT_UNKNOWN_LAYOUT,
    DIRECT_NO_ROOM,
    DIRECT_NO_REGISTRY,
    DIRECT_OTHER_REGISTRY,
    DIRECT_NO_TIME,
    DIRECT_NO_ADDRESSES
} direct_verdict;

/* A clause that says what the engine lacks. */
const char *direct_refusal(direct_verdict verdict);

/* Sets the error to the reason, and returns false. */
bool fail_direct(hl_error *error, direct_verdict verdict);

#endif

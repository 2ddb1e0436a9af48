/* What must be settled before the direct engine may write to a header. */
#ifndef AGENT_DIRECT_PERMIT_H
#define AGENT_DIRECT_PERMIT_H

#include "agent/direct/ledger.h"
#include "agent/hotspot/proof.h"

typedef struct direct_permit {
    proven_layout layout;
    ledger *book;
} direct_permit;

/* `thread` is the recorder's, not yet started. Both leave local references in the current frame. */
direct_verdict direct_permit_seek(direct_permit *permit, const jvm *vm, jthread thread);

/* Whether the heap is large, and the JVM's version and flags suit the engine. */
bool direct_would_help(const jvm *vm);

#endif

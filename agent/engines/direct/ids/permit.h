/* What must be settled before the direct engine may write to a header. */
#ifndef AGENT_ENGINES_DIRECT_IDS_PERMIT_H
#define AGENT_ENGINES_DIRECT_IDS_PERMIT_H

#include "agent/engines/direct/hotspot/proof.h"
#include "agent/engines/direct/ids/ledger.h"

typedef struct direct_permit {
    proven_layout layout;
    ledger *book;
} direct_permit;

/* `thread` is the recorder's, not yet started. Both leave local references in the current frame. */
direct_verdict direct_permit_seek(direct_permit *permit, const jvm *vm, jthread thread);

/* Whether the heap is large, and the JVM's version and flags suit the engine. */
bool direct_would_help(const jvm *vm);

#endif

/* Checks the layout against objects whose address, size, hash and pointers are known through JNI and JVMTI.
 */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_PROOF_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_PROOF_H

#include "agent/engines/direct/hotspot/class_links.h"
#include "agent/jvm/pause.h"

enum { MAX_THREAD_FIELDS = 32 };

/* What the proof finds out on its way. */
typedef struct proven_layout {
    hotspot spot;
    mirror_layout mirrors;
    uint32_t thread_field_count;
    uint32_t thread_fields[MAX_THREAD_FIELDS]; /* the offsets of java.lang.Thread's references */
    address own_root_store;
} proven_layout;

/* It takes one short pause. `thread` is a plain java.lang.Thread. Leaves local references in the current
 * frame. */
direct_verdict hotspot_prove(proven_layout *proven, const jvm *vm, jthread thread, pause_meter *meter);

#endif

/* JDK 17 ends a walk with a pass over the whole heap, garbage included, unless the walk is aborted among the
 * roots (ObjectMarker::done in prims/jvmtiTagMap.cpp). So it pays to know which root is the last. The last to
 * be reported are the JVM's own, as HL_ROOT_OTHER, from its store of handles named "VM Global". */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_LAST_ROOT_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_LAST_ROOT_H

#include "agent/engines/direct/hotspot/oop_storage.h"
#include "agent/jvm/walk.h"

/* Zeroed for each walk. */
typedef struct root_countdown {
    uint64_t left;
    address last;
} root_countdown;

static inline address own_roots_find(const hotspot *spot, const jvm *vm) {
    return spot->version == 17 ? oop_storage_find(vm, "VM Global") : 0;
}

static inline void count_own_root(void *context, address object) {
    root_countdown *roots = context;
    *roots = (root_countdown){roots->left + 1, object};
}

/* For each root in turn. Without the store it is never true. */
static inline bool is_last_root(root_countdown *roots, address store, const walk_root *root, address object) {
    if (store == 0 || root->kind != HL_ROOT_OTHER) return false;
    if (roots->last == 0) oop_storage_visit(store, count_own_root, roots);
    return --roots->left == 0 && object == roots->last;
}

#endif

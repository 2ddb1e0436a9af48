/* The pointers from a java.lang.Class: those that JVMTI reports (iterate_over_class in
 * prims/jvmtiTagMap.cpp), and its instance fields. */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_CLASS_LINKS_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_CLASS_LINKS_H

#include "agent/engines/direct/hotspot/shape.h"

#include <heaplapse/events.h>

enum { MAX_MIRROR_FIELDS = 64 };

typedef struct mirror_layout {
    uint32_t loader_at;
    uint32_t domain_at;
    uint32_t signers_at;
    uint32_t field_count;
    reference_field fields[MAX_MIRROR_FIELDS];
} mirror_layout;

/* `class_klass` is that of java.lang.Class. False if it lacks a field. */
bool mirror_layout_learn(mirror_layout *layout, const hotspot *spot, address class_klass);

/* A name is the address of a Symbol: equal names have equal addresses. */
typedef struct link_visitor {
    void *context;
    void (*link)(void *context, hl_pointer_kind kind, uint32_t index, address target);
    /* JVMTI reports such a constant too if the class's loader knows a class of that name. JDK 17
     * also wants the protection domain to have been checked, which we cannot see, so we may report more. */
    void (*unresolved_class)(void *context, uint32_t index, address name);
} link_visitor;

/* 0 for an array, a primitive type, and a class that is not linked, whose statics JVMTI leaves out. */
address linked_klass_of(const hotspot *spot, address mirror);

/* Returns the class's name, or 0 for an array, a primitive type or a class that is not loaded. */
address class_links_visit(const hotspot *spot, const mirror_layout *layout, address mirror,
                          const link_visitor *visitor);

#endif

/* What can be told about a class from its name and its ancestry. */
#ifndef SNAPSHOT_CLASSES_CLASS_TRAITS_H
#define SNAPSHOT_CLASSES_CLASS_TRAITS_H

#include <heaplapse/events.h>

enum {
    TRAIT_JDK = 1,
    TRAIT_CONTAINER =
        2,           /* an array of references, a collection or a part of one: it holds for someone else */
    TRAIT_ENTRY = 4, /* a collection's node for one element */
    TRAIT_REFERENCE = 8,
    TRAIT_LOADER = 16,
    TRAIT_PRIMITIVE_ARRAY = 32,
    TRAIT_MIRROR = 64,          /* java.lang.Class itself */
    TRAIT_NEVER_UNLOADED = 128, /* by the boot, platform or application loader */
    TRAIT_LIBRARY =
        256 /* of the JDK or a library of collections, so that its fields are not the user's to fix */
};

uint16_t class_traits(const hl_class *type);
bool is_jdk_name(const char *name);

/* The class of the application loader or of the platform loader. */
bool is_jdk_loader(const hl_class *type);

bool is_class_value_map(const hl_class *type);

/* Or is that class. */
bool class_descends_from(const hl_class *type, const char *name);

/* The class that declares the field with this index; null if its fields are unknown. */
const hl_class *class_declaring(const hl_class *type, uint32_t index);

/* Without its package. */
const char *short_class_name(const char *name);

static inline bool is_virtual_thread_class(const hl_class *type) {
    return class_descends_from(type, "java.lang.BaseVirtualThread");
}

#endif
